#include "scripted.h"

int fresh_library(void **state)
{
    return fresh_machine(state) || start_library(state);
}

int shut_down(void **state)
{
    papillon_sim_clear_faults();
    stop_library(state);
    dismiss_all();
    assert_nothing_open();
    return 0;
}
