/* A plugin with its own copy of libpapi.a, of libsde.a, or of both. */
#include <papi.h>
#include <sde_lib.h>
#include <stddef.h>

int work(void)
{
    int status = 0;
#ifdef WITH_SDE
    void *counter;
    status |= papi_sde_create_counter(papi_sde_init("Plugin"), "tasks", PAPI_SDE_DELTA, &counter);
#endif
#ifdef WITH_PAPI
    status |= PAPI_hl_region_end(NULL) != PAPI_EINVAL; /* which gives the thread a message */
#endif
    status |= PAPI_hl_region_begin("plugin");
#ifdef WITH_SDE
    status |= papi_sde_inc_counter(counter, 5);
#endif
    return status | PAPI_hl_region_end("plugin");
}
