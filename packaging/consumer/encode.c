/* encode EVENT: prints the kernel's code for one of the CPU's events. It needs no counters. */
#include <linux/perf_event.h>
#include <papi.h>
#include <papillon.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int code;
    struct perf_event_attr attr = {.size = sizeof attr};
    if (argc != 2 || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_event_name_to_code(argv[1], &code) != PAPI_OK ||
        papillon_get_perf_attr(code, PAPI_DOM_USER, 0, &attr) != PAPI_OK)
        puts(papillon_last_error());
    else
        printf("%#llx\n", attr.config);
    return 0;
}
