/*
 * The topdown component: the shares of a core's issue slots, from Intel's metrics register. A group
 * wraps one of perf_event, whose counts are the slots of each kind, and keeps its own baselines.
 */
#include "backends/perf/backend.h"
#include "backends/perf/counting/group.h"
#include "common/error.h"
#include "hal/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* In the register's order. Each of the second level is a part of the one that is four before it. */
enum { LEVEL_1 = 4, METRICS = 2 * LEVEL_1 };
static const char aliases[METRICS][16] = {"retiring",  "bad-spec",      "fe-bound",  "be-bound",
                                          "heavy-ops", "br-mispredict", "fetch-lat", "mem-bound"};

/* The metrics, and then what each of the second level leaves of its whole. */
static const struct {
    char name[32], slots[64];
} shares[] = {
    {"TOPDOWN_RETIRING_PERC", "whose operation retired"},
    {"TOPDOWN_BAD_SPEC_PERC", "lost to wrong speculation"},
    {"TOPDOWN_FE_BOUND_PERC", "that the front end left empty"},
    {"TOPDOWN_BE_BOUND_PERC", "for which the back end had no room"},
    {"TOPDOWN_HEAVY_OPS_PERC", "retired for instructions of several operations"},
    {"TOPDOWN_BR_MISPREDICT_PERC", "lost to mispredicted branches"},
    {"TOPDOWN_FETCH_LAT_PERC", "lost in waiting for instructions"},
    {"TOPDOWN_MEM_BOUND_PERC", "lost in waiting for data"},
    {"TOPDOWN_LIGHT_OPS_PERC", "retired for instructions of one operation"},
    {"TOPDOWN_MACHINE_CLEARS_PERC", "lost to wrong speculation other than of branches"},
    {"TOPDOWN_FETCH_BAND_PERC", "lost because the front end delivered too little"},
    {"TOPDOWN_CORE_BOUND_PERC", "lost in waiting for execution units"},
};

static struct ppl_event metrics[METRICS];
static size_t metric_count;

static size_t share_count(void)
{
    return metric_count == METRICS ? PPL_COUNT_OF(shares) : LEVEL_1;
}

/* ---- Events ---- */

static void forget_metrics(void)
{
    while (metric_count > 0)
        free(metrics[--metric_count].data);
}

static void shut_down(void)
{
    forget_metrics();
    ppl_perf_shut_down();
}

/* Efficiency cores have events of these names too, but on general counters. */
static int find_metrics(const char *pmu)
{
    for (; metric_count < METRICS; metric_count++) {
        char name[64];
        snprintf(name, sizeof name, "%s/topdown-%.15s/", pmu, aliases[metric_count]);
        struct ppl_event *metric = &metrics[metric_count];
        *metric = (struct ppl_event){.name = shares[metric_count].name};
        int status = ppl_perf_resolve(name, metric);
        if (status != PAPI_OK)
            return status == PAPI_ENOEVNT || status == PAPI_EATTR ? PAPI_OK : status;
        if (!ppl_perf_code_at(metric->data, 0).needs_slots) {
            free(metric->data);
            break;
        }
    }
    return PAPI_OK;
}

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    int status = find_metrics("cpu_core");
    if (status == PAPI_OK && metric_count == 0)
        status = find_metrics("cpu");
    if (status == PAPI_OK && metric_count < LEVEL_1)
        status = ppl_fail(PAPI_ENOSUPP,
                          "the kernel shows no top-down metrics, which Intel's performance cores "
                          "have from Ice Lake on; try 'papillon stat -g topdown'");
    if (status != PAPI_OK) {
        forget_metrics();
        return status;
    }
    info->num_native_events = info->num_cntrs = (int)share_count();
    info->available_domains = PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR;
    info->attach = info->attach_must_ptrace = info->inherit = 1;
    return PAPI_OK;
}

static int inspect(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    return ppl_perf_inspect_domains(info);
}

static int resolve(const char *name, struct ppl_event *event)
{
    while (event->id < PPL_COUNT_OF(shares) && strcasecmp(name, shares[event->id].name) != 0)
        event->id++;
    if (event->id == PPL_COUNT_OF(shares))
        return ppl_fail(PAPI_ENOEVNT, "topdown has no event '%.200s'; see 'papillon list topdown'",
                        name);
    if (event->id >= share_count())
        return ppl_fail(PAPI_EATTR,
                        "%s is of the second level, which begins with Sapphire Rapids and Alder "
                        "Lake; 'papillon list topdown' shows the first",
                        name);
    event->is_gauge = true;
    return PAPI_OK;
}

static int describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    snprintf(info->long_descr, sizeof info->long_descr,
             "The share of the issue slots %s, since the start or the last reset",
             shares[event->id].slots);
    PPL_SET_TEXT(info->units, "%");
    info->data_type = PAPI_DATATYPE_FP64;
    info->value_type = PAPI_VALUETYPE_ABSOLUTE;
    info->timescope = PAPI_TIMESCOPE_SINCE_START;
    return PAPI_OK;
}

static bool next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                 enum ppl_listing step, char *name, size_t size)
{
    (void)self;
    size_t index = after ? after->id + 1 : 0;
    return step == PPL_NEXT_EVENT && index < share_count() &&
           snprintf(name, size, "%s", shares[index].name) > 0;
}

/* ---- Counting ---- */

struct group {
    void *counters;
    struct ppl_sample slots[METRICS], baselines[METRICS];
    size_t count;
    size_t shares[];
};

static int configure(void **handle, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    struct group *old = *handle;
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof *group->shares);
    if (!group)
        return ppl_out_of_memory();
    size_t needed = LEVEL_1;
    for (; group->count < count; group->count++) {
        group->shares[group->count] = counters[group->count].event->id;
        needed = group->shares[group->count] < LEVEL_1 ? needed : METRICS;
    }
    struct ppl_counter wanted[METRICS];
    for (size_t i = 0; i < needed; i++)
        wanted[i] = (struct ppl_counter){.event = &metrics[i]};
    group->counters = old ? old->counters : NULL;
    int status = ppl_perf_configure(&group->counters, config, wanted, needed);
    free(status == PAPI_OK ? old : group);
    *handle = status == PAPI_OK ? group : old;
    return status;
}

static void close_group(void *handle)
{
    ppl_perf_close(((struct group *)handle)->counters);
    free(handle);
}

static void forked(void *handle)
{
    ppl_perf_forked(((struct group *)handle)->counters);
}

/* The kernel takes these counts from rounded fractions, so one may step back a little. */
static double slots_of(const struct group *group, size_t metric)
{
    int64_t slots = (int64_t)(group->slots[metric].value - group->baselines[metric].value);
    return slots > 0 ? (double)slots : 0;
}

static void work_out_shares(const struct group *group, struct ppl_sample *samples)
{
    double all = 0;
    for (size_t metric = 0; metric < LEVEL_1; metric++)
        all += slots_of(group, metric);
    /* They fall apart while the thread is on a core without the register. */
    struct ppl_sample common = {.enabled = group->slots->enabled - group->baselines->enabled,
                                .running = group->slots->running - group->baselines->running,
                                .is_double = true};
    bool is_whole = (int64_t)(common.enabled - common.running) <= 0;
    common.status = all == 0 ? PAPILLON_ABSENT : is_whole ? PAPILLON_EXACT : PAPILLON_SCALED;
    for (size_t i = 0; i < group->count; i++) {
        size_t share = group->shares[i];
        double slots = share < METRICS
                           ? slots_of(group, share)
                           : slots_of(group, share - METRICS) - slots_of(group, share - LEVEL_1);
        samples[i] = common;
        samples[i].value =
            (uint64_t)ppl_double_to_bits(all > 0 && slots > 0 ? 100 * slots / all : 0);
    }
}

static int start(void *handle, struct ppl_sample *samples)
{
    (void)samples;
    struct group *group = handle;
    int status = ppl_perf_start(group->counters, group->slots);
    memcpy(group->baselines, group->slots, sizeof group->slots);
    return status;
}

static int read_group(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = handle;
    int status = ppl_perf_read(group->counters, group->slots, reasons);
    if (status != PAPI_OK)
        return status;
    work_out_shares(group, samples);
    if (reasons & PPL_READ_REBASE)
        memcpy(group->baselines, group->slots, sizeof group->slots);
    return PAPI_OK;
}

static int stop(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = handle;
    int status = ppl_perf_stop(group->counters, group->slots, reasons);
    work_out_shares(group, samples);
    return status;
}

const struct ppl_backend_ops ppl_topdown_backend = {
    .name = "topdown",
    .short_name = "topdown",
    .description = "Shares of the issue slots, from Intel's top-down metrics",
    .needs_prefix = true,
    .bare_names = "TOPDOWN_*_PERC",
    .probe = probe,
    .inspect = inspect,
    .shutdown = shut_down,
    .resolve = resolve,
    .describe = describe,
    .next = next,
    .configure = configure,
    .close = close_group,
    .forked = forked,
    .start = start,
    .read = read_group,
    .stop = stop,
};
