#include "backends/meters/group.h"

#include "backends/meters/component.h"
#include "backends/meters/dial.h"
#include "backends/meters/limits.h"
#include "backends/meters/power_pmu.h"
#include "common/error.h"
#include "hal/clock.h"
#include "hal/files.h"
#include "hal/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* Further files are opened for each read, so that a whole node fits under 'ulimit -n'. */
enum { MOST_HELD = 32 };

/* One source of one member. The first part of each file reads it for all. */
struct part {
    struct ppl_reading reading;
    bool leads;
    int fd; /* of a leader, or -1 */
    struct ppl_hal_file_id id;
    const char *path;
    struct ppl_dial *dial;
    uint64_t last, moved_ns;
    unsigned gaps;
};

struct member {
    const struct ppl_meter *meter;
    bool is_gauge, is_energy, has_moved;
    papillon_status_t doubt; /* about the present interval */
    uint64_t total;          /* since the start, before scaling */
    struct part *parts_end;
};

struct group {
    const struct ppl_meters *meters;
    bool is_reading, uses_dials, has_energy;
    int64_t suspended_ns; /* with energy: the most that the machine can have been suspended */
    char task_path[PAPI_MIN_STR_LEN];
    struct part *parts, *parts_end;
    size_t count;
    struct member members[];
};

#define EACH_PART(part, group) \
    for (struct part * (part) = (group)->parts; (part) < (group)->parts_end; (part)++)

static struct ppl_hal_file_id identify(const struct part *part)
{
    return part->reading.source->pmu_type ? (struct ppl_hal_file_id){0, ppl_hal_perf_id(part->fd)}
                                          : ppl_hal_file_identify(part->fd);
}

/* The program may have closed it, and given its number to a file of its own. */
static bool is_ours(const struct part *part)
{
    struct ppl_hal_file_id id = identify(part);
    return id.device == part->id.device && id.inode == part->id.inode;
}

static void release(struct part *part)
{
    if (part->fd >= 0 && is_ours(part))
        (part->reading.source->pmu_type ? ppl_hal_perf_close : ppl_hal_file_close)(part->fd);
    part->fd = -1;
}

static void release_all(struct group *group)
{
    EACH_PART (part, group)
        release(part);
}

static bool has_lost_descriptor(const struct group *group)
{
    EACH_PART (part, group)
        if (part->fd >= 0 && !is_ours(part))
            return true;
    return false;
}

static void use_dials(struct group *group, bool uses)
{
    EACH_PART (part, group) {
        if (part->dial && uses != group->uses_dials)
            __atomic_add_fetch(&part->dial->users, uses ? 1U : -1U, __ATOMIC_RELEASE);
    }
    group->uses_dials = uses;
}

void ppl_meters_close(void *handle)
{
    struct group *group = handle;
    use_dials(group, false);
    release_all(group);
    free(group->parts);
    free(group);
}

/* Two processes that read one open file would mix up each other's lines. */
void ppl_meters_forked(void *handle)
{
    struct group *group = handle;
    group->is_reading = false;
    EACH_PART (part, group) {
        if (!part->reading.source->pmu_type)
            release(part);
    }
}

static int hold(const struct group *group, struct part *part, size_t *held)
{
    const struct ppl_source *source = part->reading.source;
    /* A replayed file may be replaced or removed, which an open one would not show. */
    if (!source->pmu_type && (*held == MOST_HELD || ppl_hal_file_is_replayed(part->path)))
        return PAPI_OK;
    int fd = source->pmu_type ? ppl_power_pmu_open(source) : ppl_hal_file_open(part->path, false);
    if (fd < 0)
        return ppl_source_fail(part->path, fd, group->meters->if_refused);
    *held += !source->pmu_type;
    part->fd = (source->pmu_type ? ppl_hal_perf_keep : ppl_hal_file_keep)(fd);
    part->id = identify(part);
    return PAPI_OK;
}

static int add_part(struct group *group, const struct ppl_source *source, const char *path,
                    size_t *held)
{
    struct part *part = group->parts_end++, *leader = group->parts;
    *part = (struct part){.reading.source = source, .fd = -1, .path = path};
    int status = source->range ? ppl_dial_find(source, &part->dial) : PAPI_OK;
    if (status != PAPI_OK)
        return status;
    /* Only a table has several numbers to give. */
    while (leader < part && (!source->key[0] || strcmp(leader->path, path) != 0))
        leader++;
    part->leads = leader == part;
    if (part->leads)
        return hold(group, part, held);
    part->reading.next = leader->reading.next;
    leader->reading.next = &part->reading;
    return PAPI_OK;
}

static int add_member(struct group *group, const struct ppl_group_config *config,
                      const struct ppl_event *event, size_t *held)
{
    struct ppl_meter *meter = ppl_meter_of(event);
    int status = ppl_meter_check(event->backend, meter);
    for (const struct ppl_source *source = meter->sources; source && status == PAPI_OK;
         source = source->next) {
        bool is_anothers = config->attached && meter->scope.kind == PAPILLON_PROCESS;
        if (is_anothers)
            snprintf(group->task_path, sizeof group->task_path, "/proc/%ld%s", config->task,
                     strrchr(source->path, '/'));
        status = add_part(group, source, is_anothers ? group->task_path : source->path, held);
    }
    bool is_energy = meter->row->kind == PPL_ENERGY && !event->is_gauge;
    group->has_energy |= is_energy;
    group->members[group->count++] = (struct member){.meter = meter,
                                                     .is_gauge = event->is_gauge,
                                                     .is_energy = is_energy,
                                                     .parts_end = group->parts_end};
    return status;
}

int ppl_meters_configure(void **handle, const struct ppl_group_config *config,
                         const struct ppl_counter *counters, size_t count)
{
    /* Or else a new descriptor of the same file could get a lost one's number, and pass for it. */
    if (*handle && has_lost_descriptor(*handle))
        release_all(*handle);
    size_t part_count = 1, held = 0;
    for (size_t i = 0; i < count; i++)
        for (const struct ppl_source *source = ppl_meter_of(counters[i].event)->sources; source;
             source = source->next)
            part_count++;
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof group->members[0]);
    if (!group)
        return ppl_out_of_memory();
    group->meters = counters[0].event->backend->variant;
    group->parts_end = group->parts = ppl_hal_alloc(part_count, sizeof *group->parts);
    int status = group->parts ? PAPI_OK : ppl_out_of_memory();
    for (size_t i = 0; i < count && status == PAPI_OK; i++)
        status = add_member(group, config, counters[i].event, &held);
    void *unused = status == PAPI_OK ? *handle : group;
    if (status == PAPI_OK)
        *handle = group;
    if (unused)
        ppl_meters_close(unused);
    return status;
}

/* ---- Values ---- */

static int read_parts(struct group *group)
{
    EACH_PART (part, group) {
        if (part->reading.source->pmu_type) {
            ppl_power_pmu_read(part->fd, &part->reading);
        } else if (part->dial) {
            struct ppl_dial_mark mark = ppl_dial_mark(part->dial);
            ppl_sources_read(part->fd, part->path, &part->reading);
            ppl_dial_advance(part->dial, mark, &part->reading);
        } else if (part->leads) {
            ppl_sources_read(part->fd, part->path, &part->reading);
        }
        if (PPL_UNLIKELY(part->reading.result))
            return ppl_source_fail(part->path, part->reading.result, group->meters->if_refused);
    }
    return PAPI_OK;
}

static void doubt(struct member *member, papillon_status_t status)
{
    if (status > member->doubt)
        member->doubt = status;
}

/*
 * A meter may begin again after a suspend, which would pass for a wrap. The order of the clocks'
 * readings keeps a delay between them from passing for a suspend.
 */
static uint64_t read_clocks(struct group *group)
{
    uint64_t uptime_ns = ppl_hal_uptime_ns();
    uint64_t now_ns = ppl_hal_steady_ns();
    if (PPL_LIKELY((int64_t)(uptime_ns - now_ns) <= group->suspended_ns))
        return now_ns;
    group->suspended_ns = (int64_t)(ppl_hal_uptime_ns() - now_ns);
    for (size_t i = 0; i < group->count; i++)
        if (group->members[i].is_energy)
            doubt(&group->members[i], PAPILLON_ABSENT);
    return now_ns;
}

/* The slowest meters of energy move ten times a second. */
static bool is_frozen(struct part *part, uint64_t now_ns)
{
    if ((uint64_t)part->reading.value != part->last || !part->moved_ns)
        part->moved_ns = now_ns + 1; /* 0 is for a part that has yet to be read */
    return now_ns > part->moved_ns + 2 * PPL_NS_PER_SECOND;
}

static void count_part(struct member *member, struct part *part)
{
    uint64_t now = (uint64_t)part->reading.value;
    unsigned gaps = part->dial ? __atomic_load_n(&part->dial->gaps, __ATOMIC_ACQUIRE) : 0;
    /* It was cleared, or wrapped at an unknown point: what it counted before that is lost. */
    if (now < part->last)
        doubt(member, PAPILLON_ABSENT);
    if (gaps != part->gaps)
        doubt(member, PAPILLON_SCALED);
    member->total += now < part->last ? now : now - part->last;
    member->has_moved |= now != part->last;
    part->last = now;
    part->gaps = gaps;
}

static void take_sample(struct member *member, struct part *part, uint64_t now_ns,
                        struct ppl_sample *sample)
{
    const struct ppl_meter *meter = member->meter;
    bool is_stale = false;
    if (member->is_gauge)
        member->total = 0;
    for (; part < member->parts_end; part++) {
        uint64_t ceiling = part->reading.source->ceiling;
        is_stale |= ceiling && (uint64_t)part->reading.value == ceiling;
        is_stale |= member->is_energy && is_frozen(part, now_ns);
        if (member->is_gauge)
            member->total += (uint64_t)part->reading.value;
        else
            count_part(member, part);
    }
    is_stale |= member->is_energy && !member->has_moved;
    sample->status = is_stale && member->doubt < PAPILLON_STALE ? PAPILLON_STALE : member->doubt;
    sample->is_double = meter->row->kind == PPL_REAL_LEVEL;
    if (sample->is_double)
        sample->value = (uint64_t)ppl_double_to_bits((double)member->total / (double)meter->per);
    else if (meter->per == 1)
        sample->value = member->total * meter->times;
    else
        sample->value =
            (uint64_t)(((unsigned __int128)member->total * meter->times + meter->per / 2) /
                       meter->per);
}

static void take_samples(struct group *group, struct ppl_sample *samples, unsigned reasons)
{
    uint64_t now_ns = group->has_energy ? read_clocks(group) : 0;
    struct part *part = group->parts;
    for (size_t i = 0; i < group->count; i++) {
        struct member *member = &group->members[i];
        take_sample(member, part, now_ns, &samples[i]);
        part = member->parts_end;
        if (reasons & PPL_READ_REBASE) {
            member->doubt = PAPILLON_EXACT;
            member->has_moved = false;
        }
    }
}

int ppl_meters_read(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    struct group *group = handle;
    /* A signal handler that interrupts a read gets the values of the read before. */
    if (__atomic_exchange_n(&group->is_reading, true, __ATOMIC_ACQUIRE))
        return PAPI_OK;
    int status = read_parts(group);
    if (status == PAPI_OK)
        take_samples(group, samples, reasons);
    __atomic_store_n(&group->is_reading, false, __ATOMIC_RELEASE);
    return status;
}

int ppl_meters_start(void *handle, struct ppl_sample *samples)
{
    struct group *group = handle;
    if (has_lost_descriptor(group))
        return ppl_fail(PAPI_ESYS,
                        "the program has closed a descriptor of this set; start it again");
    int status = read_parts(group);
    if (status != PAPI_OK)
        return status;
    EACH_PART (part, group)
        part->moved_ns = 0;
    group->suspended_ns = INT64_MIN;
    /* The first round only forgets what happened while the set was stopped. */
    take_samples(group, samples, PPL_READ_REBASE);
    for (size_t i = 0; i < group->count; i++)
        group->members[i].total = 0;
    take_samples(group, samples, PPL_READ_REBASE);
    use_dials(group, true);
    return PAPI_OK;
}

int ppl_meters_stop(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    int status = ppl_meters_read(handle, samples, reasons);
    use_dials(handle, false);
    return status;
}

/* A write has a value for every event of the set, so only limits that differ are meant. */
int ppl_meters_write(void *handle, const long long *values)
{
    const struct group *group = handle;
    int status = PAPI_OK;
    for (int is_checked = 0; is_checked <= 1; is_checked++)
        for (size_t i = 0; i < group->count && status == PAPI_OK; i++)
            if (group->members[i].meter->row->kind == PPL_LIMIT)
                status = (is_checked ? ppl_limit_set : ppl_limit_check)(group->members[i].meter,
                                                                        values[i]);
    return status;
}
