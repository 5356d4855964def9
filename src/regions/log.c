#include "regions/log.h"

#include "common/quality.h"
#include "regions/events.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_NAME_SLOTS = 32, PRESENCES = 4096 };

/* In aggregate mode, a call path. Otherwise a name, so that the records can share one copy. */
struct ppl_name {
    struct ppl_name *next;
    uint64_t hash;
    long long parent, position;
    struct ppl_record *record;
    uint64_t *presence;
    char text[];
};

/*
 * Sums do not show whether threads were in a region at once or took turns, so these tell: the lower
 * half counts those inside, and the upper their entries. Names that share one only lose precision.
 */
static uint64_t presences[PRESENCES + 1]; /* the last is for a second log */
static const uint64_t ENTRY = (UINT64_C(1) << 32) + 1;

static size_t values_size(void)
{
    return ppl_metrics.count * sizeof(union ppl_value);
}

size_t ppl_log_record_size(const struct ppl_log *log)
{
    return sizeof(struct ppl_record) +
           (log->aggregate ? 3 * values_size() + sizeof(struct ppl_record_tail) : values_size());
}

bool ppl_log_init(struct ppl_log *log, const struct ppl_arena *arena, bool aggregate)
{
    *log = (struct ppl_log){.arena = *arena, .aggregate = aggregate, .next_record = &log->first};
    size_t qualities_size = ppl_metrics.count * sizeof(papillon_quality_t);
    if (!(log->top = ppl_arena_take(&log->arena, sizeof *log->top)) ||
        !(log->preview = ppl_arena_take(&log->arena, ppl_log_record_size(log))) ||
        !(log->latest.values = ppl_arena_take(&log->arena, values_size())) ||
        !(log->latest.qualities = ppl_arena_take(&log->arena, qualities_size)))
        return false;
    log->top->position = -1;
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++)
        log->latest.qualities[i] = (papillon_quality_t){
            .status = PAPILLON_ABSENT, .is_double = ppl_metrics.items[i].formula != NULL};
    return true;
}

static void insert_name(struct ppl_name **names, size_t slots, struct ppl_name *name)
{
    struct ppl_name **slot = &names[name->hash & (slots - 1)];
    name->next = *slot;
    *slot = name;
}

static bool grow_names(struct ppl_log *log)
{
    size_t slots = log->name_slots ? 4 * log->name_slots : FIRST_NAME_SLOTS;
    struct ppl_name **names = ppl_arena_take(&log->arena, slots * sizeof(struct ppl_name *));
    if (!names)
        return false;
    for (size_t i = 0; i < log->name_slots; i++) {
        for (struct ppl_name *name = log->names[i], *next; name; name = next) {
            next = name->next;
            insert_name(names, slots, name);
        }
    }
    log->names = names;
    log->name_slots = slots;
    return true;
}

static struct ppl_name *intern(struct ppl_log *log, long long parent, const char *text,
                               size_t length)
{
    if (log->name_count == log->name_slots && !grow_names(log))
        return NULL;
    uint64_t hash = XXH3_64bits_withSeed(text, length, (uint64_t)parent);
    struct ppl_name *name = log->names[hash & (log->name_slots - 1)];
    for (; name; name = name->next)
        if (name->hash == hash && name->parent == parent && strcmp(name->text, text) == 0)
            return name;

    name = ppl_arena_take(&log->arena, sizeof *name + length + 1);
    if (!name)
        return NULL;
    size_t slot = log->is_second ? PRESENCES : XXH3_64bits(text, length) % PRESENCES;
    *name = (struct ppl_name){.hash = hash, .parent = parent, .presence = &presences[slot]};
    memcpy(name->text, text, length + 1);
    insert_name(log->names, log->name_slots, name);
    log->name_count++;
    return name;
}

struct ppl_frame *ppl_log_prepare(struct ppl_log *log, const char *text, size_t length)
{
    struct ppl_frame *outer = log->top;
    if (!outer->inner)
        outer->inner = ppl_arena_take(&log->arena, sizeof *outer + values_size());
    struct ppl_frame *frame = outer->inner;
    struct ppl_name *name =
        frame ? intern(log, log->aggregate ? outer->position : -1, text, length) : NULL;
    if (!name)
        return NULL;

    if (!log->aggregate || !name->record) {
        struct ppl_record *record = ppl_arena_take(&log->arena, ppl_log_record_size(log));
        if (!record)
            return NULL;
        /* Touches its end now, so that a page fault does not fall inside the region. */
        *((volatile char *)record + ppl_log_record_size(log) - 1) = 0;
        record->name = name->text;
        record->parent = outer->position;
        name->record = record;
        name->position = log->record_count;
    }
    frame->outer = outer;
    frame->record = name->record;
    frame->position = name->position;
    frame->next_interim = &name->record->interims;
    frame->presence = name->presence;
    if (log->aggregate)
        frame->presence_before = __atomic_fetch_add(frame->presence, ENTRY, __ATOMIC_SEQ_CST);
    return frame;
}

static PPL_NOT_INLINED void take_qualities(struct ppl_log *log, const struct ppl_reading *reading,
                                           bool opening)
{
    log->latest.start = reading->start;
    log->latest.started_ns = reading->started_ns;
    log->latest.is_plain = reading->is_plain;
    for (unsigned i = PPL_FIRST_EVENT, count = ppl_metrics.count; i < count; i++) {
        papillon_quality_t *worst = &log->latest.qualities[i], quality = reading->qualities[i];
        if (PPL_LIKELY(quality.status == PAPILLON_EXACT && worst->status == PAPILLON_EXACT &&
                       quality.is_double == worst->is_double))
            continue;
        /* A sensor that has not moved since the start is a sound place to count from. */
        if (opening && quality.status == PAPILLON_STALE && reading->values[i].whole == 0)
            quality.status = PAPILLON_EXACT;
        if (ppl_is_absent(reading->values[i]))
            continue;
        /* A share is of the time since the start, so the latest stands for all. */
        worst->share = quality.share;
        worst->is_double = quality.is_double;
        ppl_quality_include(worst, &quality);
    }
}

static inline void take_reading(struct ppl_log *log, const struct ppl_reading *reading,
                                bool opening)
{
    if (PPL_UNLIKELY(!reading->is_plain || !log->latest.is_plain ||
                     log->latest.start != reading->start))
        take_qualities(log, reading, opening);
    union ppl_value *latest = log->latest.values, *from = opening ? log->top->inner->from : NULL;
    const union ppl_value *values = reading->values;
    size_t i = ppl_metrics.count;
    do {
        union ppl_value value = values[--i];
        latest[i] = value;
        if (opening)
            from[i] = value;
    } while (i);
}

void ppl_log_advance(struct ppl_log *log, const struct ppl_reading *reading)
{
    take_reading(log, reading, false);
}

void ppl_log_open(struct ppl_log *log, const struct ppl_reading *reading)
{
    take_reading(log, reading, true);
    struct ppl_frame *frame = log->top->inner;
    struct ppl_record *record = frame->record;
    frame->start = log->latest.start;
    frame->is_plain = reading->is_plain;
    record->open = frame;
    log->top = frame;
    if (frame->position == log->record_count) {
        record->start_ns = frame->from[PPL_REAL_TIME].whole;
        *log->next_record = record;
        log->next_record = &record->next;
        log->record_count++;
    }
}

/* For a multiplexed event that had had no turn at the region's begin, or whose estimate fell. */
static union ppl_value share_by_time(const struct ppl_log *log, const struct ppl_frame *frame,
                                     union ppl_value total)
{
    long long now_ns = log->latest.values[PPL_REAL_TIME].whole;
    double share = (double)(now_ns - frame->from[PPL_REAL_TIME].whole) /
                   (double)(now_ns - log->latest.started_ns + 1);
    return (union ppl_value){.whole = (long long)(share * (double)total.whole)};
}

static inline union ppl_value count_so_far(const struct ppl_log *log, const struct ppl_frame *frame,
                                           unsigned metric)
{
    union ppl_value now = log->latest.values[metric];
    if (ppl_metrics.items[metric].instant)
        return now;
    if (metric >= PPL_FIRST_EVENT && frame->start != log->latest.start)
        return PPL_ABSENT;
    union ppl_value change =
        ppl_value_add(now, -1, frame->from[metric], ppl_log_is_real(log, metric));
    /* Absent is negative too. */
    if (PPL_UNLIKELY(change.whole < 0) && !ppl_is_absent(now) && !ppl_log_is_real(log, metric) &&
        log->latest.qualities[metric].status == PAPILLON_SCALED)
        return share_by_time(log, frame, now);
    return change;
}

union ppl_value ppl_log_apply_formula(const struct ppl_log *log, unsigned metric,
                                      const union ppl_value *operands)
{
    double reals[PAPI_MAX_INFO_TERMS];
    for (unsigned i = 0; i < ppl_metrics.items[metric].operand_count; i++)
        reals[i] = ppl_is_absent(operands[i])
                       ? NAN
                       : ppl_as_real(operands[i], ppl_log_is_real(log, metric + 1 + i));
    double value = ppl_formula_value(ppl_metrics.items[metric].formula, reals);
    return isfinite(value) ? (union ppl_value){.real = value + 0.0} : PPL_ABSENT;
}

__attribute__((noinline)) static union ppl_value
formula_so_far(const struct ppl_log *log, const struct ppl_frame *frame, unsigned metric)
{
    union ppl_value operands[PAPI_MAX_INFO_TERMS];
    for (unsigned i = 0; i < ppl_metrics.items[metric].operand_count; i++)
        operands[i] = count_so_far(log, frame, metric + 1 + i);
    return ppl_log_apply_formula(log, metric, operands);
}

static inline union ppl_value value_so_far(const struct ppl_log *log, const struct ppl_frame *frame,
                                           unsigned metric)
{
    return PPL_UNLIKELY(ppl_metrics.items[metric].formula) ? formula_so_far(log, frame, metric)
                                                           : count_so_far(log, frame, metric);
}

bool ppl_log_interim(struct ppl_log *log)
{
    if (log->aggregate)
        return true;
    struct ppl_interim *interim = ppl_arena_take(&log->arena, sizeof *interim + values_size());
    if (!interim)
        return false;
    for (unsigned i = 0; i < ppl_metrics.count; i++)
        interim->values[i] = value_so_far(log, log->top, i);
    *log->top->next_interim = interim;
    log->top->next_interim = &interim->next;
    return true;
}

static bool is_less(union ppl_value a, union ppl_value b, bool real)
{
    return real ? a.real < b.real : a.whole < b.whole;
}

static void accumulate(struct ppl_record *record, unsigned metric, union ppl_value value, bool real)
{
    union ppl_value *sum = &record->values[metric];
    union ppl_value *least = sum + ppl_metrics.count, *most = least + ppl_metrics.count;
    if (record->visits == 0)
        *least = *most = value;
    if (ppl_metrics.items[metric].formula) {
        /* It has no sum, and a visit that divides by 0 leaves the others alone. */
        value = ppl_is_absent(value) ? *least : value;
    } else if (ppl_is_absent(value) || ppl_is_absent(*sum)) {
        /* A sum that lacks one visit would be a wrong value. */
        *sum = *least = *most = PPL_ABSENT;
        return;
    } else if (ppl_metrics.items[metric].instant) {
        sum->real += ppl_as_real(value, real);
    } else {
        *sum = ppl_value_add(*sum, 1, value, real);
    }
    if (ppl_is_absent(*least) || is_less(value, *least, real))
        *least = value;
    if (ppl_is_absent(*most) || is_less(*most, value, real))
        *most = value;
}

static PPL_NOT_INLINED void end_visit(const struct ppl_log *log, struct ppl_record *record,
                                      bool finished)
{
    for (unsigned i = 0; i < ppl_metrics.count; i++) {
        union ppl_value value = value_so_far(log, record->open, i);
        if (log->aggregate)
            accumulate(record, i, value, ppl_log_is_real(log, i));
        else
            record->values[i] = value;
    }
    if (log->aggregate) {
        record->visits++;
        struct ppl_record_tail *tail = (void *)&record->values[3 * (size_t)ppl_metrics.count];
        uint64_t before = record->open->presence_before;
        tail->end_ns = log->latest.values[PPL_REAL_TIME].whole;
        tail->alone += (uint32_t)before == 0 &&
                       __atomic_load_n(record->open->presence, __ATOMIC_SEQ_CST) == before + ENTRY;
    }
    record->unfinished += !finished;
    record->open = NULL;
}

static inline void end_plain_visit(const struct ppl_log *log, const struct ppl_frame *frame)
{
    struct ppl_record *record = frame->record;
    const union ppl_value *latest = log->latest.values;
    size_t i = ppl_metrics.count;
    do {
        i--;
        record->values[i].whole =
            (long long)((uint64_t)latest[i].whole - (uint64_t)frame->from[i].whole);
    } while (i);
    record->open = NULL;
}

void ppl_log_close(struct ppl_log *log, bool finished)
{
    const struct ppl_frame *frame = log->top;
    if (finished && !log->aggregate && frame->is_plain && log->latest.is_plain &&
        frame->start == log->latest.start)
        end_plain_visit(log, frame);
    else
        end_visit(log, frame->record, finished);
    log->has_unfinished |= !finished;
    if (log->aggregate)
        __atomic_fetch_sub(log->top->presence, 1, __ATOMIC_SEQ_CST);
    log->top = log->top->outer;
}

const struct ppl_frame *ppl_frame_find(const struct ppl_frame *top, const char *name)
{
    for (; top && top->record; top = top->outer)
        if (strcmp(top->record->name, name) == 0)
            return top;
    return NULL;
}

const struct ppl_record *ppl_log_preview(const struct ppl_log *log, const struct ppl_record *record)
{
    memcpy(log->preview, record, ppl_log_record_size(log));
    end_visit(log, log->preview, false);
    return log->preview;
}
