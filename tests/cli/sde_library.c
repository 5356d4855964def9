/* A library with software-defined events, for listing. */
#include <sde_lib.h>

static long long jobs;

papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *fptr_struct)
{
    papi_handle_t handle = fptr_struct->init("Queue");
    fptr_struct->register_counter(handle, "jobs", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long,
                                  &jobs);
    fptr_struct->describe_counter(handle, "jobs", "=Jobs <done> & \"gone\" \033[2J \xff");
    return handle;
}
