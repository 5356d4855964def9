/* The perf_event component on the simulated Linux machine. */
#include "simulated.h"

int main(void)
{
    return test_names() + test_counting() + test_losses() + test_refusals() + test_presets();
}
