#include "regions/team.h"

#include "common/error.h"
#include "hal/symbols.h"
#include "hal/task.h"
#include "regions/caller.h"
#include "regions/notes.h"
#include "regions/whole.h"

/* Every OpenMP runtime has it. One that is loaded after the first region passes for a pool. */
extern int omp_in_parallel(void) __attribute__((weak));
static int (*ask_openmp)(void);

static long long anchor = -1; /* the position of the leader's innermost region outside a block */

/* The leader's alone. */
static struct lead {
    struct ppl_whole whole;
    /*
     * Whether the leader works side by side with a pool shows only when all threads' regions are
     * known. So it keeps a second log of the same regions, with its own counts.
     */
    struct ppl_log own_log;
    const struct ppl_frame *block; /* the outermost open region inside a parallel block */
    struct ppl_reading in_block;
    union ppl_value *others; /* the other threads' counts, at the latest reading of the whole */
} lead;

bool ppl_team_is_possible(void)
{
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++) {
        const struct ppl_metric *event = &ppl_metrics.items[i];
        if (event->counted && event->reach == PPL_CALLER_ONLY) {
            ppl_note(PPL_NOTE_BOTH,
                     "PAPILLON_ALL_THREADS is ignored, since '%.100s' cannot count other threads; "
                     "mark regions on each thread",
                     event->name);
            return false;
        }
    }
    return true;
}

static bool is_in_parallel_block(void)
{
    int (*ask)(void) = __atomic_load_n(&ask_openmp, __ATOMIC_RELAXED);
    return ask && ask();
}

bool ppl_team_join(struct ppl_region_thread *thread)
{
    static bool has_looked;
    if (omp_in_parallel || !__atomic_exchange_n(&has_looked, true, __ATOMIC_RELAXED))
        __atomic_store_n(&ask_openmp,
                         omp_in_parallel ? omp_in_parallel
                                         : (int (*)(void))ppl_hal_find_symbol("omp_in_parallel"),
                         __ATOMIC_RELAXED);
    thread->role = thread->task == ppl_hal_process_id() ? PPL_LEADER : PPL_WORKER;
    if (thread->role == PPL_WORKER)
        return true;
    struct ppl_arena arena = {0};
    size_t size = ppl_metrics.count * sizeof(union ppl_value);
    lead = (struct lead){.block = NULL};
    if (!ppl_whole_init(&lead.whole) || !(lead.others = ppl_arena_take(&arena, size)) ||
        !(lead.in_block.values = ppl_arena_take(&arena, size)) ||
        !ppl_log_init(&lead.own_log, &arena, thread->log.aggregate))
        return false;
    lead.own_log.is_second = true;
    thread->own_log = &lead.own_log;
    return true;
}

static void warn_if_crowded(const struct ppl_counters *own)
{
    if (!ppl_hidden_set_exists(&own->set) && ppl_metrics.count > PPL_FIRST_EVENT)
        ppl_note(
            PPL_NOTE_BOTH,
            "regions inside a parallel block lack their counts; under --all-threads each event "
            "takes a second counter and descriptor there, so count fewer, or add --multiplex");
}

void ppl_team_anchor(struct ppl_region_thread *worker)
{
    if (worker->log.top->record)
        return;
    warn_if_crowded(&worker->counters);
    worker->log.top->position = ppl_anchored_parent(__atomic_load_n(&anchor, __ATOMIC_RELAXED));
    if (!worker->is_of_pool && !is_in_parallel_block())
        __atomic_store_n(&worker->is_of_pool, true, __ATOMIC_RELAXED);
}

/* The whole comes first where the counters do not suffice for both. */
void ppl_team_start(struct ppl_region_thread *leader)
{
    ppl_whole_start(&lead.whole);
    ppl_trial_begin();
    ppl_counters_try_start(&leader->counters);
    ppl_trial_end();
    memset(lead.others, 0, ppl_metrics.count * sizeof *lead.others);
}

void ppl_team_stop(void)
{
    ppl_whole_stop(&lead.whole);
}

static const struct ppl_reading *read_whole(struct ppl_counters *own)
{
    struct ppl_reading *whole = &lead.whole.reading;
    ppl_whole_read(&lead.whole);
    ppl_counters_read(own);
    memcpy(whole->values, own->reading.values, PPL_FIRST_EVENT * sizeof *whole->values);
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++) {
        union ppl_value others = ppl_value_add(whole->values[i], -1, own->reading.values[i],
                                               whole->qualities[i].is_double);
        if (!ppl_is_absent(others) && !ppl_metrics.items[i].instant)
            lead.others[i] = others;
    }
    whole->start = own->reading.start;
    whole->started_ns = own->reading.started_ns;
    return whole;
}

/* As if the other threads stood still, so that the regions around the block stay in step. */
static const struct ppl_reading *read_in_block(struct ppl_counters *own)
{
    union ppl_value *values = lead.in_block.values;
    ppl_counters_read(own);
    for (unsigned i = 0; i < ppl_metrics.count; i++)
        values[i] = ppl_value_add(own->reading.values[i], 1, lead.others[i],
                                  own->reading.qualities[i].is_double);
    lead.in_block = own->reading;
    lead.in_block.values = values;
    return &lead.in_block;
}

bool ppl_team_open(struct ppl_region_thread *leader, const char *name, size_t length)
{
    if (!ppl_log_prepare(&leader->log, name, length))
        return false;
    struct ppl_log *own_log = leader->own_log;
    if (own_log && !ppl_log_prepare(own_log, name, length))
        own_log = NULL;
    if (!lead.block && is_in_parallel_block()) {
        lead.block = leader->log.top->inner;
        warn_if_crowded(&leader->counters);
    }
    const struct ppl_reading *reading =
        lead.block ? read_in_block(&leader->counters) : read_whole(&leader->counters);
    ppl_regions_lock(&leader->lock);
    ppl_log_open(&leader->log, reading);
    if ((leader->own_log = own_log))
        ppl_log_open(own_log, &leader->counters.reading);
    ppl_spin_unlock(&leader->lock);
    if (!lead.block)
        __atomic_store_n(&anchor, leader->log.top->position, __ATOMIC_RELAXED);
    return true;
}

static bool is_inside_block(const struct ppl_frame *frame)
{
    while (frame && frame != lead.block)
        frame = frame->outer;
    return frame != NULL;
}

static void close_innermost(struct ppl_region_thread *leader, bool finished)
{
    const struct ppl_frame *frame = leader->log.top;
    ppl_log_close(&leader->log, finished);
    if (leader->own_log)
        ppl_log_close(leader->own_log, finished);
    if (frame == lead.block)
        lead.block = NULL;
    else if (!lead.block)
        __atomic_store_n(&anchor, frame->outer->position, __ATOMIC_RELAXED);
}

void ppl_team_advance(struct ppl_region_thread *leader, const struct ppl_frame *frame)
{
    bool is_own = is_inside_block(frame);
    const struct ppl_reading *reading =
        is_own ? read_in_block(&leader->counters) : read_whole(&leader->counters);
    ppl_regions_lock(&leader->lock);
    /* Regions that a block has left open must not get the other threads' counts. */
    while (!is_own && lead.block)
        close_innermost(leader, false);
    ppl_log_advance(&leader->log, reading);
    if (leader->own_log)
        ppl_log_advance(leader->own_log, &leader->counters.reading);
}

void ppl_team_close(struct ppl_region_thread *leader, const struct ppl_frame *frame)
{
    ppl_team_advance(leader, frame);
    while (leader->log.top != frame)
        close_innermost(leader, false);
    close_innermost(leader, true);
}

void ppl_team_forked(void)
{
    anchor = -1;
}
