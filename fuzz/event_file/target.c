/* Event files and their formulas. Whatever a file defines must describe itself and count. */
#include "fuzz.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void write_file(const uint8_t *data, size_t size)
{
    static int fd = -1;
    if (fd < 0) {
        char path[64];
        fd = memfd_create("events", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
        setenv("PAPI_USER_EVENTS_FILE", path, 1);
    }
    FUZZ_CHECK(ftruncate(fd, 0) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);
}

static void count(int code)
{
    static PAPI_event_info_t info;
    int set = PAPI_NULL, again = 0;
    long long value = 0;
    FUZZ_CHECK(PAPI_get_event_info(code, &info) == PAPI_OK);
    FUZZ_CHECK(info.count >= 1 && info.count <= PAPI_MAX_INFO_TERMS);
    FUZZ_CHECK(PAPI_event_name_to_code(info.symbol, &again) == PAPI_OK && again == code);
    FUZZ_CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    if (PAPI_add_event(set, code) != PAPI_OK || PAPI_start(set) != PAPI_OK)
        return;
    papillon_sim_do(PAPILLON_SIM_LOADS, 1000003);
    FUZZ_CHECK(PAPI_stop(set, &value) == PAPI_OK && PAPI_cleanup_eventset(set) == PAPI_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file(data, size);
    FUZZ_CHECK(papillon_sim_reset("linux", "scripted") == 0);
    FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    int code = PAPI_UE_MASK;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&code, step) == PAPI_OK;
         step = PAPI_ENUM_EVENTS)
        count(code);
    for (int i = 0; papillon_warning(i); i++)
        FUZZ_CHECK(strstr(papillon_warning(i), "/proc/self/fd/") || !papillon_warning(i + 1));
    PAPI_shutdown();
    return 0;
}
