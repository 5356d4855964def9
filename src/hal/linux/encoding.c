#include "hal/encoding.h"
#include "hal/linux/encoding_library.h"

#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdint.h>
#include <string.h>

/* A large server has some hundred uncore PMUs. */
enum { MAX_PMUS = 512, MAX_PMU_ID = UINT16_MAX };

static struct ppl_libpfm pfm;
static int load_result = -EAGAIN;

/* libpfm4's numbers of the PMUs that this machine has, in our order. */
static uint16_t pmu_ids[MAX_PMUS];
static size_t pmu_count;

static int pmu_info(unsigned id, pfm_pmu_info_t *info)
{
    *info = (pfm_pmu_info_t){.size = sizeof *info};
    return pfm.get_pmu_info((pfm_pmu_t)id, info);
}

/* The CPU model's own PMU comes before libpfm4's architectural one, and before old names. */
enum rank { OWN_CORE, OTHER_CORE, UNCORE, LEFT_OUT };

static enum rank rank_of(const pfm_pmu_info_t *info)
{
    if (!info->is_present || info->type == PFM_PMU_TYPE_OS_GENERIC)
        return LEFT_OUT;
    if (info->type != PFM_PMU_TYPE_CORE)
        return UNCORE;
    bool superseded = strcmp(info->name, "amd64_fam17h") == 0;
    return info->is_dfl || superseded ? OTHER_CORE : OWN_CORE;
}

static void find_pmus(enum rank rank)
{
    /* The installed library may know more PMUs than the header did. */
    for (unsigned id = 1; id < MAX_PMU_ID && pmu_count < MAX_PMUS; id++) {
        pfm_pmu_info_t info;
        int status = pmu_info(id, &info);
        if (status == PFM_ERR_INVAL)
            break;
        if (status == PFM_SUCCESS && rank_of(&info) == rank)
            pmu_ids[pmu_count++] = (uint16_t)id;
    }
}

/* There is no pfm_terminate(): the program may be using the library too. */
static int load(void)
{
    if (load_result != 0 && load_result != -ELIBACC) {
        load_result = ppl_libpfm_bind(&pfm);
        if (load_result == 0 && pfm.initialize() == PFM_SUCCESS)
            for (enum rank rank = OWN_CORE; rank < LEFT_OUT; rank++)
                find_pmus(rank);
    }
    return load_result;
}

static int our_pmu_info(size_t pmu, pfm_pmu_info_t *info)
{
    if (load() != 0)
        return load_result;
    return pmu < pmu_count && pmu_info(pmu_ids[pmu], info) == PFM_SUCCESS ? 0 : -ENOENT;
}

int ppl_hal_encoding_pmu(size_t pmu, struct ppl_hal_pmu *out)
{
    pfm_pmu_info_t info;
    int status = our_pmu_info(pmu, &info);
    if (status == 0)
        *out = (struct ppl_hal_pmu){.name = info.name,
                                    .counters = info.num_cntrs + info.num_fixed_cntrs,
                                    .events = info.nevents,
                                    .is_core = info.type == PFM_PMU_TYPE_CORE};
    return status;
}

/* With PFM_OS_NONE an event has only its PMU's masks and modifiers, and none of the kernel's. */
static int event_info(int id, pfm_event_info_t *info)
{
    *info = (pfm_event_info_t){.size = sizeof *info};
    return pfm.get_event_info(id, PFM_OS_NONE, info) == PFM_SUCCESS ? 0 : -ENOENT;
}

/** libpfm4's numbers have gaps, where a table holds events of other models. */
static int event_info_at(size_t pmu, size_t index, pfm_event_info_t *info)
{
    pfm_pmu_info_t owner;
    int status = our_pmu_info(pmu, &owner);
    if (status != 0)
        return status;
    int id = owner.first_event;
    for (size_t i = 0; i < index && id >= 0; i++)
        id = pfm.get_event_next(id);
    return event_info(id, info) == 0 && info->pmu == owner.pmu ? 0 : -ENOENT;
}

static struct ppl_hal_event event_from(size_t pmu, size_t index, const pfm_event_info_t *info)
{
    return (struct ppl_hal_event){pmu, index, info->name, info->desc, (size_t)info->nattrs};
}

int ppl_hal_encoding_event(size_t pmu, size_t index, struct ppl_hal_event *out)
{
    pfm_event_info_t info;
    int status = event_info_at(pmu, index, &info);
    if (status == 0)
        *out = event_from(pmu, index, &info);
    return status;
}

int ppl_hal_encoding_mask(const struct ppl_hal_event *event, size_t index, struct ppl_hal_mask *out)
{
    pfm_event_info_t info;
    pfm_event_attr_info_t mask = {.size = sizeof mask};
    int status = event_info_at(event->pmu, event->index, &info);
    if (status != 0)
        return status;
    if (pfm.get_event_attr_info(info.idx, (int)index, PFM_OS_NONE, &mask) != PFM_SUCCESS)
        return -ENOENT;
    *out = (struct ppl_hal_mask){mask.name, mask.desc, mask.type != PFM_ATTR_UMASK};
    return 0;
}

static int locate(int id, struct ppl_hal_event *event)
{
    pfm_event_info_t info;
    pfm_pmu_info_t owner;
    if (event_info(id, &info) != 0)
        return -ENOENT;
    size_t pmu = 0, index = 0;
    while (pmu < pmu_count && pmu_ids[pmu] != info.pmu)
        pmu++;
    if (our_pmu_info(pmu, &owner) != 0)
        return -ENOENT;
    for (int at = owner.first_event; at >= 0 && at != id; at = pfm.get_event_next(at))
        index++;
    *event = event_from(pmu, index, &info);
    return 0;
}

int ppl_hal_encode(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *event)
{
    if (load() != 0)
        return load_result;
    struct perf_event_attr encoded = {.size = sizeof encoded};
    pfm_perf_encode_arg_t argument = {.size = sizeof argument, .attr = &encoded};
    int status = pfm.get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &argument);
    switch (status) {
    case PFM_SUCCESS:
        attr->type = encoded.type;
        attr->config = encoded.config;
        attr->config1 = encoded.config1;
        attr->config2 = encoded.config2;
        return locate(argument.idx, event);
    case PFM_ERR_UMASK:
        return locate(pfm.find_event(name), event) == 0 ? -ENODATA : -ENOENT;
    case PFM_ERR_NOMEM:
        return -ENOMEM;
    case PFM_ERR_ATTR:
    case PFM_ERR_ATTR_VAL:
    case PFM_ERR_ATTR_SET:
    case PFM_ERR_FEATCOMB:
    case PFM_ERR_TOOMANY:
        return -EINVAL;
    default:
        return -ENOENT;
    }
}
