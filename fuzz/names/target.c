/* Event names, on each machine. The first byte chooses the machine and the rest is the name. */
#include "fuzz.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <string.h>

static void check_known(int code)
{
    static PAPI_event_info_t info;
    const char *listed = papillon_event_name(code);
    int again = 0, set = PAPI_NULL;
    FUZZ_CHECK(listed && PAPI_event_name_to_code(listed, &again) == PAPI_OK);
    FUZZ_CHECK(again == code);
    FUZZ_CHECK(PAPI_get_event_info(code, &info) == PAPI_OK);
    FUZZ_CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    int answer = PAPI_query_event(code);
    FUZZ_CHECK(PAPI_add_event(set, code) == answer);
    PAPI_enum_event(&again, PAPI_NTV_ENUM_UMASKS);
    PAPI_enum_event(&code, PAPI_ENUM_EVENTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const machines[] = {"linux", "power9", "bgq"};
    if (size == 0)
        return 0;
    /* grace has the GPUs, but an unknown name takes several times as long there. */
    const char *machine = data[0] == 'g' ? "grace" : machines[data[0] % 3];
    FUZZ_CHECK(papillon_sim_reset(machine, "scripted") == 0);
    FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);

    char *name = strndup((const char *)data + 1, size - 1);
    int code = 0, result = PAPI_event_name_to_code(name, &code);
    free(name);
    if (result == PAPI_OK)
        check_known(code);
    else
        FUZZ_CHECK((result == PAPI_ENOEVNT || result == PAPI_EINVAL) && *papillon_last_error());
    PAPI_shutdown();
    FUZZ_CHECK(papillon_sim_resources().descriptors == 0);
    return 0;
}
