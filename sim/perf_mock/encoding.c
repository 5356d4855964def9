/* The names of the processor's events: libpfm4's on a real processor, or else the sim PMU's. */
#include "cpus/cpu.h"
#include "cpus/names.h"
#include "machine/faults.h"
#include "perf_mock/natives.h"

#include <errno.h>

static const struct ppl_sim_names *names(void)
{
    return ppl_sim_cpu()->libpfm ? &ppl_sim_libpfm_names : &ppl_sim_native_names;
}

int ppl_hal_encoding_pmu(size_t pmu, struct ppl_hal_pmu *out)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_ENCODING);
    return fault ? fault : names()->pmu(pmu, out);
}

int ppl_hal_encoding_event(size_t pmu, size_t index, struct ppl_hal_event *out)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_ENCODING);
    return fault ? fault : names()->event(pmu, index, out);
}

int ppl_hal_encoding_mask(const struct ppl_hal_event *event, size_t index, struct ppl_hal_mask *out)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_ENCODING);
    if (fault || index >= event->masks)
        return fault ? fault : -ENOENT;
    names()->mask(event, index, out);
    return 0;
}

int ppl_hal_encode(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *event)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_ENCODING);
    return fault ? fault : names()->encode(name, attr, event);
}
