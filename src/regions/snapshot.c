#include "regions/snapshot.h"

#include "hal/memory.h"
#include "regions/events.h"

void ppl_snapshot_of_frozen(struct ppl_snapshot *snapshot, const struct ppl_log *log)
{
    *snapshot = (struct ppl_snapshot){.stills = NULL};
    if (!log)
        return;
    /* Its thread changes the rest without the lock. */
    snapshot->log = (struct ppl_log){.aggregate = log->aggregate,
                                     .is_second = log->is_second,
                                     .has_unfinished = log->has_unfinished || log->top->record,
                                     .first = log->first,
                                     .record_count = log->record_count,
                                     .latest = log->latest,
                                     .preview = log->preview};
}

static struct ppl_still *keep(struct ppl_arena *room, const struct ppl_log *log,
                              const struct ppl_record *record, long long position)
{
    struct ppl_still *still = ppl_arena_take(room, sizeof *still);
    still->position = position;
    still->record = ppl_arena_take(room, ppl_log_record_size(log));
    memcpy(still->record, ppl_log_as_closed(log, record), ppl_log_record_size(log));
    if (!log->aggregate)
        still->record->interims = NULL; /* their list may grow */
    return still;
}

/* A visit never changes once it is closed, but the sums of a call path do. */
bool ppl_snapshot_take(struct ppl_snapshot *snapshot, const struct ppl_log *log)
{
    ppl_snapshot_of_frozen(snapshot, log);
    if (!log)
        return true;
    size_t count = log->aggregate ? (size_t)log->record_count : 0;
    for (const struct ppl_frame *frame = log->top; !log->aggregate && frame->record;
         frame = frame->outer)
        count++;
    size_t qualities_size = ppl_metrics.count * sizeof(papillon_quality_t);
    snapshot->size = qualities_size + count * (sizeof(struct ppl_still) + ppl_log_record_size(log));
    if (!(snapshot->pages = ppl_hal_map_pages(snapshot->size)))
        return false;
    struct ppl_arena room = {snapshot->pages, snapshot->size, 0};
    snapshot->log.latest.qualities =
        memcpy(ppl_arena_take(&room, qualities_size), log->latest.qualities, qualities_size);

    if (log->aggregate) {
        const struct ppl_still **link = &snapshot->stills;
        long long position = 0;
        for (const struct ppl_record *record = log->first; record; record = record->next) {
            struct ppl_still *still = keep(&room, log, record, position++);
            *link = still;
            link = &still->next;
        }
        return true;
    }
    for (const struct ppl_frame *frame = log->top; frame->record; frame = frame->outer) {
        struct ppl_still *still = keep(&room, log, frame->record, frame->position);
        still->next = snapshot->stills;
        snapshot->stills = still;
    }
    return true;
}

void ppl_snapshot_release(struct ppl_snapshot *snapshot)
{
    if (snapshot->pages)
        ppl_hal_unmap_pages(snapshot->pages, snapshot->size);
    snapshot->pages = NULL;
}
