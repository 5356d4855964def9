#include "regions/unseen.h"

#include "hal/background.h"
#include "hal/clock.h"
#include "hal/task.h"
#include "regions/notes.h"

/* Less is what starting a helper thread costs, or little beside the initial thread's regions. */
enum { LEAST_NS = 250000, LEAST_PART = 10 };

static long long ns_before;

static long long other_threads_ns(void)
{
    long background = ppl_hal_background_task();
    /* In this order, the initial thread's own time cannot pass for another's. */
    uint64_t all = ppl_hal_process_cpu_ns();
    return (long long)(all - ppl_hal_cpu_ns(ppl_hal_process_id()) -
                       (background ? ppl_hal_cpu_ns(background) : 0));
}

void ppl_unseen_begin(void)
{
    ns_before = other_threads_ns();
}

static long long ns_in_regions(const struct ppl_region_thread *thread)
{
    long long sum = 0;
    PPL_EACH_RECORD (record, &thread->shown)
        sum += record->parent < 0 ? record->values[PPL_REAL_TIME].whole : 0;
    return sum;
}

static bool has_event_of_threads(void)
{
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++)
        if (ppl_metrics.items[i].counted && ppl_metrics.items[i].reach != PPL_SHARED)
            return true;
    return false;
}

void ppl_unseen_check(const struct ppl_document *document)
{
    long long unseen_ns = other_threads_ns() - ns_before, initial_ns = -1;
    if (document->all_threads || unseen_ns < LEAST_NS || !has_event_of_threads())
        return;
    long initial = ppl_hal_process_id();
    for (const struct ppl_region_thread *thread = document->first; thread; thread = thread->next) {
        if (thread->task == initial)
            initial_ns = ns_in_regions(thread);
        else
            unseen_ns -= ns_in_regions(thread);
    }
    /* It may have spent its regions waiting for the others. */
    long long initial_cpu_ns = (long long)ppl_hal_cpu_ns(initial);
    initial_ns = initial_cpu_ns < initial_ns ? initial_cpu_ns : initial_ns;
    if (initial_ns >= 0 && unseen_ns >= LEAST_NS && unseen_ns >= initial_ns / LEAST_PART)
        ppl_note(PPL_NOTE_REPORT,
                 "other threads did work that no region counts, since a region counts only its own "
                 "thread; 'papillon run --all-threads' or PAPILLON_ALL_THREADS=1 counts them all");
}
