#include "regions/whole.h"

#include "common/error.h"
#include "common/quality.h"
#include "hal/background.h"
#include "hal/process.h"
#include "regions/notes.h"

enum { MOST_ATTEMPTS = 20 };

struct ppl_part {
    struct ppl_part *next;
    struct ppl_counters counters;
};

bool ppl_whole_init(struct ppl_whole *whole)
{
    size_t count = ppl_metrics.count;
    struct ppl_reading *reading = &whole->reading;
    return (reading->values = ppl_arena_take(&whole->arena, count * sizeof(union ppl_value))) &&
           (reading->qualities = ppl_arena_take(&whole->arena, count * sizeof(papillon_quality_t)));
}

void ppl_whole_stop(struct ppl_whole *whole)
{
    for (struct ppl_part *part = whole->parts; part; part = part->next)
        ppl_counters_stop(&part->counters);
    whole->running = 0;
}

static bool has_events(enum ppl_reach reach)
{
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++)
        if (ppl_metrics.items[i].counted && ppl_metrics.items[i].reach == reach)
            return true;
    return false;
}

/* A start that is under way. */
struct attempt {
    struct ppl_whole *whole;
    struct ppl_part **next;
    int status;
    uint64_t threads; /* a digest of those that were listed */
};

static void start_part(struct attempt *attempt, enum ppl_reach reach, long task)
{
    struct ppl_whole *whole = attempt->whole;
    if (attempt->status != PAPI_OK || !has_events(reach))
        return;
    struct ppl_part *part = *attempt->next;
    if (!part && (!(part = ppl_arena_take(&whole->arena, sizeof *part)) ||
                  !ppl_counters_init(&part->counters, &whole->arena))) {
        attempt->status = ppl_out_of_memory();
        return;
    }
    *attempt->next = part;
    attempt->next = &part->next;
    part->counters.reach = reach;
    part->counters.task = task;
    attempt->status = ppl_counters_try_start(&part->counters);
    whole->running++;
}

static void note_thread(long task, void *argument)
{
    struct attempt *attempt = argument;
    attempt->threads = attempt->threads * 1000003 + (uint64_t)task;
}

static void follow_thread(long task, void *argument)
{
    note_thread(task, argument);
    if (task != ppl_hal_background_task())
        start_part(argument, PPL_EACH_THREAD, task);
}

static uint64_t list_threads(struct attempt *attempt, void (*visit)(long, void *))
{
    attempt->threads = 0;
    int result = has_events(PPL_EACH_THREAD) ? ppl_hal_list_threads(visit, attempt) : 0;
    if (result < 0)
        attempt->status =
            ppl_fail(PAPI_ESYS, "cannot list the threads in /proc/self/task (errno %d)", -result);
    return attempt->threads;
}

/* A thread that is born meanwhile would be missed, or be counted with its maker and by itself. */
static int start_parts(struct ppl_whole *whole)
{
    for (int i = 0; i < MOST_ATTEMPTS; i++) {
        ppl_whole_stop(whole);
        struct attempt attempt = {whole, &whole->parts, PAPI_OK, 0};
        uint64_t before = list_threads(&attempt, note_thread);
        start_part(&attempt, PPL_ALL_AT_ONCE, 0);
        start_part(&attempt, PPL_SHARED, 0);
        if (list_threads(&attempt, follow_thread) == before &&
            list_threads(&attempt, note_thread) == before)
            return attempt.status;
    }
    return ppl_fail(PAPI_EMISC, "threads came and went each time that they were listed; begin the "
                                "first region before they start");
}

void ppl_whole_start(struct ppl_whole *whole)
{
    ppl_trial_begin();
    if (start_parts(whole) != PAPI_OK) {
        ppl_note(PPL_NOTE_BOTH, "the regions of the whole process record time alone: %s",
                 papillon_last_error());
        ppl_whole_stop(whole);
    }
    ppl_trial_end();
}

static void add_part(struct ppl_reading *sum, const struct ppl_counters *part)
{
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++) {
        const papillon_quality_t *quality = &part->reading.qualities[i];
        if (ppl_metrics.items[i].reach != part->reach)
            continue;
        sum->values[i] =
            ppl_value_add(sum->values[i], 1, part->reading.values[i], quality->is_double);
        sum->qualities[i].is_double = quality->is_double;
        ppl_quality_worsen(&sum->qualities[i], quality);
    }
}

void ppl_whole_read(struct ppl_whole *whole)
{
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++) {
        bool is_counted = whole->running && ppl_metrics.items[i].counted;
        whole->reading.values[i] = is_counted ? (union ppl_value){.whole = 0} : PPL_ABSENT;
        whole->reading.qualities[i] = (papillon_quality_t){.status = PAPILLON_EXACT, .share = 1};
    }
    struct ppl_part *part = whole->parts;
    for (size_t i = 0; i < whole->running; i++, part = part->next) {
        ppl_counters_read(&part->counters);
        add_part(&whole->reading, &part->counters);
    }
}
