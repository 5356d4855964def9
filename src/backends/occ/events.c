#include "backends/occ/events.h"

#include "backends/occ/decimal.h"
#include "backends/occ/node.h"
#include "common/error.h"

#include <stdio.h>
#include <strings.h>

#define WHOLE ", truncated to an integer"

static const struct qualifier {
    const char *spelling;
    const char *text;         /* for a full sensor */
    const char *counter_text; /* NULL if counters lack it */
} qualifiers[PPL_OCC_QUALIFIERS] = {
    {"", "the latest sample" WHOLE, NULL},
    {":min", "the lowest sample since the OCC last started" WHOLE, NULL},
    {":max", "the highest sample since the OCC last started" WHOLE, NULL},
    {":csm_min", "the lowest sample since the CSM group was cleared" WHOLE, NULL},
    {":csm_max", "the highest sample since the CSM group was cleared" WHOLE, NULL},
    {":profiler_min", "the lowest sample since the profiler group was cleared" WHOLE, NULL},
    {":profiler_max", "the highest sample since the profiler group was cleared" WHOLE, NULL},
    {":job_scheduler_min", "the lowest sample since the job scheduler group was cleared" WHOLE,
     NULL},
    {":job_scheduler_max", "the highest sample since the job scheduler group was cleared" WHOLE,
     NULL},
    {":accumulator",
     "the sum of the raw samples since the OCC last started, over the advertised rate; this is "
     "not energy, for which power sensors have :energy",
     "the count since the set was started"},
    {":value", "the latest sample, as a double", "the count since the OCC last started"},
    {":mean", "the mean of all samples since the set was started, as a double", NULL},
    {":energy", "the energy since the set was started, in microjoules", NULL},
};

struct ppl_occ_event ppl_occ_event_of(const struct ppl_event *event)
{
    return (struct ppl_occ_event){.occ = (unsigned)(event->id >> 24),
                                  .sensor = (unsigned)(event->id >> 8 & 0xFFFF),
                                  .qualifier = (unsigned)(event->id & 0xFF)};
}

static const struct ppl_occ_sensor *sensor_of(struct ppl_occ_event event)
{
    return &ppl_occ_node.blocks[event.occ].sensors[event.sensor];
}

static unsigned sensors_in(unsigned occ)
{
    const struct ppl_occ_block *block = &ppl_occ_node.blocks[occ];
    return block->sensors ? block->header.sensor_count : 0;
}

static bool has_qualifier(const struct ppl_occ_sensor *sensor, unsigned qualifier)
{
    if (sensor->is_counter)
        return qualifiers[qualifier].counter_text != NULL;
    return qualifier != PPL_OCC_ENERGY || sensor->is_power;
}

/* PAPI's events for a sensor run from this qualifier to the accumulator. */
static unsigned first_qualifier(const struct ppl_occ_sensor *sensor)
{
    return sensor->is_counter ? PPL_OCC_ACCUMULATOR : PPL_OCC_SAMPLE;
}

bool ppl_occ_spans_interval(const struct ppl_occ_sensor *sensor, unsigned qualifier)
{
    return qualifier == PPL_OCC_MEAN || qualifier == PPL_OCC_ENERGY ||
           (qualifier == PPL_OCC_ACCUMULATOR && sensor->is_counter);
}

int ppl_occ_event_count(void)
{
    unsigned count = 0;
    for (unsigned occ = 0; occ < ppl_occ_node.block_count; occ++) {
        for (unsigned i = 0; i < sensors_in(occ); i++)
            count +=
                PPL_OCC_ACCUMULATOR + 1 - first_qualifier(&ppl_occ_node.blocks[occ].sensors[i]);
    }
    return (int)count;
}

/* ---- Names ---- */

static int find_in(unsigned occ, const char *name)
{
    return ppl_occ_find_sensor(ppl_occ_node.blocks[occ].sensors, sensors_in(occ), name,
                               strcspn(name, ":"));
}

/* The first OCC that lists the sensor, or -1. */
static int find_owner(const char *name)
{
    for (unsigned occ = 0; occ < ppl_occ_node.block_count; occ++) {
        if (find_in(occ, name) >= 0)
            return (int)occ;
    }
    return -1;
}

/* The number in ":occ=N", if that is all of the first qualifier; or -1. */
static int parse_occ(const char *suffix)
{
    bool is_well_formed = strncasecmp(suffix, ":occ=", 5) == 0 && suffix[5] >= '0' &&
                          suffix[5] <= '9' && (suffix[6] == '\0' || suffix[6] == ':');
    return is_well_formed ? suffix[5] - '0' : -1;
}

static int explain_missing(const char *name, int occ)
{
    if (occ >= 0 && (unsigned)occ < ppl_occ_node.block_count && sensors_in((unsigned)occ) == 0)
        return ppl_fail(PAPI_EATTR, "OCC %d is disabled: %s", occ,
                        ppl_occ_node.blocks[occ].refusal);
    int owner = find_owner(name);
    if (owner < 0)
        return ppl_fail(PAPI_ENOEVNT, "no OCC has such a sensor; 'papillon sensors' lists them");
    const char *sensor = ppl_occ_node.blocks[owner].sensors[find_in((unsigned)owner, name)].name;
    const char *cause = "that OCC lacks the sensor";
    if (occ < 0)
        cause = "the first qualifier must be :occ=N, with one digit";
    else if ((unsigned)occ >= ppl_occ_node.block_count)
        cause = "the node has no such OCC";
    return ppl_fail(PAPI_EATTR, "%s; write %s:occ=%d, for example (OCCs here: 0 to %u)", cause,
                    sensor, owner, ppl_occ_node.block_count - 1);
}

static int explain_qualifier(const struct ppl_occ_sensor *sensor)
{
    if (sensor->is_counter)
        return ppl_fail(PAPI_EATTR, "%s is a counter; end its name in :accumulator or :value",
                        sensor->name);
    return ppl_fail(PAPI_EATTR,
                    "%s has no such qualifier; use at most one of %s:mean, :value, :accumulator, "
                    ":min and :max, the last two also with csm_, profiler_ or job_scheduler_",
                    sensor->name, sensor->is_power ? ":energy, " : "");
}

int ppl_occ_resolve(const char *name, struct ppl_event *event)
{
    const char *suffix = name + strcspn(name, ":");
    int occ = parse_occ(suffix);
    int index =
        occ >= 0 && (unsigned)occ < ppl_occ_node.block_count ? find_in((unsigned)occ, name) : -1;
    if (index < 0)
        return explain_missing(name, occ);

    const struct ppl_occ_sensor *sensor = &ppl_occ_node.blocks[occ].sensors[index];
    for (unsigned qualifier = 0; qualifier < PPL_OCC_QUALIFIERS; qualifier++) {
        if (has_qualifier(sensor, qualifier) &&
            strcasecmp(suffix + strlen(":occ=N"), qualifiers[qualifier].spelling) == 0) {
            event->id = (uint64_t)occ << 24 | (uint64_t)index << 8 | qualifier;
            event->is_gauge = true;
            event->scope = sensor->is_of_node ? (papillon_scope_t){PAPILLON_NODE, 0}
                                              : (papillon_scope_t){PAPILLON_SOCKET, occ};
            return PAPI_OK;
        }
    }
    return explain_qualifier(sensor);
}

/* ---- Listing: PAPI's events in PAPI's order, and ours as qualifiers of a sensor's first ---- */

static bool first_event_from(struct ppl_occ_event *event)
{
    for (; event->occ < ppl_occ_node.block_count; event->occ++, event->sensor = 0) {
        if (event->sensor < sensors_in(event->occ)) {
            event->qualifier = first_qualifier(sensor_of(*event));
            return true;
        }
    }
    return false;
}

static bool next_event(struct ppl_occ_event *event)
{
    if (++event->qualifier <= PPL_OCC_ACCUMULATOR)
        return true;
    event->sensor++;
    return first_event_from(event);
}

static bool next_qualifier(struct ppl_occ_event *event)
{
    const struct ppl_occ_sensor *sensor = sensor_of(*event);
    if (event->qualifier == first_qualifier(sensor))
        event->qualifier = PPL_OCC_ACCUMULATOR;
    else if (event->qualifier <= PPL_OCC_ACCUMULATOR)
        return false;
    return ++event->qualifier < PPL_OCC_QUALIFIERS && has_qualifier(sensor, event->qualifier);
}

bool ppl_occ_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                  enum ppl_listing step, char *name, size_t size)
{
    (void)self;
    struct ppl_occ_event event = {0, 0, 0};
    if (after)
        event = ppl_occ_event_of(after);
    bool (*advance)(struct ppl_occ_event *) = step == PPL_NEXT_EVENT ? next_event : next_qualifier;
    if (!(after ? advance(&event) : first_event_from(&event)))
        return false;
    snprintf(name, size, "%s:occ=%u%s", sensor_of(event)->name, event.occ,
             qualifiers[event.qualifier].spelling);
    return true;
}

int ppl_occ_describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    struct ppl_occ_event which = ppl_occ_event_of(event);
    const struct ppl_occ_sensor *sensor = sensor_of(which);
    const struct qualifier *qualifier = &qualifiers[which.qualifier];
    ppl_occ_describe_sensor(sensor, info->short_descr, sizeof info->short_descr);
    snprintf(info->long_descr, sizeof info->long_descr,
             "%s, from OCC %u: %s. The firmware advertises %g samples a second, and publishes "
             "about every 40 ms.",
             info->short_descr, which.occ,
             sensor->is_counter ? qualifier->counter_text : qualifier->text,
             ppl_occ_scale(1, sensor->rate));
    snprintf(info->units, sizeof info->units, "%s",
             which.qualifier == PPL_OCC_ENERGY ? "uJ" : sensor->units);

    bool spans_interval = ppl_occ_spans_interval(sensor, which.qualifier);
    bool is_double = which.qualifier == PPL_OCC_VALUE || which.qualifier == PPL_OCC_MEAN;
    info->data_type = is_double ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64;
    info->value_type =
        spans_interval && !is_double ? PAPI_VALUETYPE_RUNNING_SUM : PAPI_VALUETYPE_ABSOLUTE;
    info->timescope = spans_interval ? PAPI_TIMESCOPE_SINCE_START : PAPI_TIMESCOPE_POINT;
    info->location = PAPI_LOCATION_PACKAGE;
    return PAPI_OK;
}
