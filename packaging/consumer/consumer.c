/* consumer EVENT: counts that event and one of its own, and says where the values came from. */
#include <papi.h>
#include <papillon.h>
#include <sde_lib.h>
#include <stdio.h>

static char memory[1 << 22];

int main(int argc, char **argv)
{
    static long long steps;
    papi_sde_register_counter(papi_sde_init("consumer"), "steps", PAPI_SDE_RO | PAPI_SDE_DELTA,
                              PAPI_SDE_long_long, &steps);

    int set = PAPI_NULL;
    if (argc != 2 || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_create_eventset(&set) != PAPI_OK || PAPI_add_named_event(set, argv[1]) != PAPI_OK ||
        PAPI_add_named_event(set, "sde:::consumer::steps") != PAPI_OK ||
        PAPI_start(set) != PAPI_OK) {
        fprintf(stderr, "consumer: %s\n", papillon_last_error());
        return 1;
    }
    for (; steps < (long long)sizeof memory; steps++)
        ((volatile char *)memory)[steps] = 1;

    long long values[2];
    if (PAPI_stop(set, values) != PAPI_OK || values[0] <= 0 || values[1] != steps)
        return 1;
    printf("%s %lld %s\n", argv[1], values[0],
           papillon_origin() == PAPILLON_MEASURED ? "measured" : "simulated");
    return 0;
}
