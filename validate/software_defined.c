/* That libpapi finds libsde, which depends on how the two are linked and loaded. */
#include "checks.h"
#include "subject.h"
#include "tap.h"

#include <sde_lib.h>

enum { BEFORE = 17, STEPS = 1000 };

static long long steps = BEFORE;

static void take_steps(uint64_t amount)
{
    steps += (long long)amount;
}

void check_software_defined(void)
{
    if (!tap_check("sde:::validate::steps over %d steps", STEPS))
        return;
    papi_handle_t library = papi_sde_init("validate");
    papi_sde_register_counter(library, "steps", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long,
                              &steps);
    int set = PAPI_NULL;
    long long value;
    if (succeeded(subject_add(&set, "sde:::validate::steps")) &&
        subject_count(set, take_steps, STEPS, &value))
        tap_range((double)value, STEPS, STEPS, "");
    subject_close(&set);
    papi_sde_shutdown(library);
}
