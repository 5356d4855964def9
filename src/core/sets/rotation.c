#include "core/sets/rotation.h"

#include "common/error.h"
#include "common/trace.h"
#include "hal/clock.h"
#include "hal/memory.h"

#include <stdlib.h>

enum { MAX_CONTENDERS = 32 };

/* One event that takes turns on the counters, alone in a group of the wrapped backend. */
struct contender {
    void *group;
    struct ppl_sample sample;
    bool has_turn;
    uint64_t seen_value, seen_time; /* up to where its turn has been added to the totals */
    uint64_t value, running;
};

struct rotation {
    const struct ppl_backend_ops *inner;
    long task;
    bool in_real_time, is_inherited;
    bool is_whole; /* every event got a counter at the start, so there is nothing to share */
    uint64_t seen_time, enabled;
    size_t count, next;
    struct contender contenders[];
};

static void rotation_close(void *group)
{
    struct rotation *rotation = group;
    for (size_t i = 0; i < rotation->count; i++)
        rotation->inner->close(rotation->contenders[i].group);
    free(rotation);
}

static int rotation_configure(void **group, const struct ppl_group_config *config,
                              const struct ppl_counter *counters, size_t count)
{
    if (count > MAX_CONTENDERS)
        return ppl_fail(PAPI_ECOUNT,
                        "software multiplexing takes at most %d events; count fewer, or "
                        "leave out PAPI_MULTIPLEX_FORCE_SW",
                        MAX_CONTENDERS);
    if (config->on_exec)
        return ppl_fail(PAPI_ENOSUPP, "software multiplexing cannot wait for an exec; leave out "
                                      "PAPI_MULTIPLEX_FORCE_SW");
    struct rotation *rotation =
        ppl_hal_alloc(1, sizeof *rotation + count * sizeof(struct contender));
    if (!rotation)
        return ppl_out_of_memory();
    const struct ppl_backend_ops *inner = rotation->inner = counters->event->backend;
    rotation->task = config->task;
    rotation->in_real_time = ppl_rotates_in_real_time(config);

    struct ppl_group_config alone = *config;
    alone.multiplex = false;
    for (; rotation->count < count; rotation->count++) {
        int result = inner->configure(&rotation->contenders[rotation->count].group, &alone,
                                      &counters[rotation->count], 1);
        if (result != PAPI_OK) {
            rotation_close(rotation);
            return result;
        }
    }
    if (*group)
        rotation_close(*group);
    *group = rotation;
    return PAPI_OK;
}

static void rotation_forked(void *group)
{
    struct rotation *rotation = group;
    rotation->is_inherited = true;
    for (size_t i = 0; rotation->inner->forked && i < rotation->count; i++)
        rotation->inner->forked(rotation->contenders[i].group);
}

static uint64_t now(const struct rotation *rotation)
{
    uint64_t time = rotation->in_real_time ? ppl_hal_steady_ns() : ppl_hal_cpu_ns(rotation->task);
    return time > rotation->seen_time ? time : rotation->seen_time; /* the thread may be gone */
}

/* Starts events from the next in turn until one does not fit. Fails if none runs. */
static int begin_turn(struct rotation *rotation)
{
    int result = PAPI_OK;
    size_t started = 0;
    for (size_t tried = 0; tried < rotation->count; tried++) {
        struct contender *contender = &rotation->contenders[rotation->next];
        result = rotation->inner->start(contender->group, &contender->sample);
        if (result != PAPI_OK && started > 0)
            break;
        rotation->next = (rotation->next + 1) % rotation->count;
        contender->has_turn = result == PAPI_OK;
        contender->seen_value = contender->sample.value;
        contender->seen_time = now(rotation);
        started += contender->has_turn;
    }
    return started > 0 ? PAPI_OK : result;
}

/* Brings the totals up to date. A contender that fails loses that stretch of time with its count.
 */
static int collect(struct rotation *rotation, bool end_turn)
{
    int first_failure = PAPI_OK;
    uint64_t time = now(rotation);
    for (struct contender *contender = rotation->contenders;
         contender < rotation->contenders + rotation->count; contender++) {
        if (!contender->has_turn)
            continue;
        int result = (end_turn ? rotation->inner->stop : rotation->inner->read)(
            contender->group, &contender->sample, PPL_READ_REPORT);
        contender->has_turn = !end_turn;
        if (result != PAPI_OK) {
            first_failure = first_failure == PAPI_OK ? result : first_failure;
            continue;
        }
        time = now(rotation);
        contender->value += contender->sample.value - contender->seen_value;
        contender->running += time - contender->seen_time;
        contender->seen_value = contender->sample.value;
        contender->seen_time = time;
    }
    rotation->enabled += time - rotation->seen_time;
    rotation->seen_time = time;
    return first_failure;
}

static void report(const struct rotation *rotation, struct ppl_sample *samples)
{
    for (size_t i = 0; i < rotation->count; i++) {
        const struct contender *contender = &rotation->contenders[i];
        samples[i] = (struct ppl_sample){.value = contender->value,
                                         .status = contender->sample.status,
                                         .enabled = rotation->enabled,
                                         .running = rotation->is_whole ? rotation->enabled
                                                                       : contender->running};
    }
}

static int rotation_start(void *group, struct ppl_sample *samples)
{
    struct rotation *rotation = group;
    rotation->next = 0;
    rotation->seen_time = now(rotation);
    int result = PPL_TRIAL(begin_turn(rotation));
    if (result != PAPI_OK)
        return ppl_fail(result, "none of the set's events can start; stop the sets that hold the "
                                "counters");
    rotation->is_whole = true;
    for (size_t i = 0; i < rotation->count; i++)
        rotation->is_whole &= rotation->contenders[i].has_turn;
    report(rotation, samples);
    return PAPI_OK;
}

static int finish_reading(struct rotation *rotation, struct ppl_sample *samples, bool end_turn)
{
    if (rotation->is_inherited)
        return ppl_fail(PAPI_ECLOST, "this set is multiplexed by the process that forked this one; "
                                     "stop it and start it again here");
    int result = collect(rotation, end_turn);
    report(rotation, samples);
    return result;
}

static int rotation_read(void *group, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    return finish_reading(group, samples, false);
}

static int rotation_stop(void *group, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    return finish_reading(group, samples, true);
}

void ppl_rotate(void *group)
{
    struct rotation *rotation = group;
    if (rotation->is_whole)
        return;
    ppl_trial_begin();
    collect(rotation, true);
    begin_turn(rotation);
    ppl_trial_end();
    PPL_TRACE_TOPIC(PPL_TRACE_MULTIPLEX, "event %zu is next in turn", rotation->next);
}

const struct ppl_backend_ops ppl_rotation_ops = {
    .configure = rotation_configure,
    .close = rotation_close,
    .forked = rotation_forked,
    .start = rotation_start,
    .read = rotation_read,
    .stop = rotation_stop,
};
