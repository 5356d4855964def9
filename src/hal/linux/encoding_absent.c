/* For a build without libpfm4's headers, which has the kernel's generic events only. */
#include "hal/encoding.h"

#include <errno.h>

#define UNUSED __attribute__((unused))

int ppl_hal_encoding_pmu(size_t pmu UNUSED, struct ppl_hal_pmu *out UNUSED)
{
    return -ELIBACC;
}

int ppl_hal_encoding_event(size_t pmu UNUSED, size_t index UNUSED, struct ppl_hal_event *out UNUSED)
{
    return -ELIBACC;
}

int ppl_hal_encoding_mask(const struct ppl_hal_event *event UNUSED, size_t index UNUSED,
                          struct ppl_hal_mask *out UNUSED)
{
    return -ELIBACC;
}

int ppl_hal_encode(const char *name UNUSED, struct perf_event_attr *attr UNUSED,
                   struct ppl_hal_event *event UNUSED)
{
    return -ELIBACC;
}
