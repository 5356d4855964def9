/* Another PAPI, for programs to be linked with. No test should reach it. */
#include <stdlib.h>

#define CALL(name)  \
    void name(void) \
    {               \
        abort();    \
    }

/* clang-format off */
CALL(PAPI_library_init) CALL(PAPI_shutdown) CALL(PAPI_get_event_info) CALL(PAPI_enum_event)
CALL(PAPI_enum_cmp_event) CALL(PAPI_get_component_info) CALL(PAPI_get_opt) CALL(PAPI_get_cmp_opt)
CALL(PAPI_num_components) CALL(PAPI_event_name_to_code) CALL(PAPI_query_event) CALL(PAPI_ipc)
CALL(PAPI_epc) CALL(PAPI_stop_counters) CALL(PAPI_hl_region_begin)
CALL(PAPI_hl_region_end) CALL(papif_library_init_) CALL(papif_enum_event_)
CALL(papif_get_event_info_) CALL(papif_ipc_) CALL(papif_epc_) CALL(papillon_sim_reset)
CALL(papillon_sim_run) CALL(papillon_sim_fail) CALL(papillon_sim_clear_faults)
