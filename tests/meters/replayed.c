/* The components that read files, on trees that the tests write. */
#include "tree.h"

int main(void)
{
    return run_energy_tests() + run_table_tests();
}
