/* A log as it was at one moment, which can be read at leisure while its thread goes on. */
#ifndef PPL_REGIONS_SNAPSHOT_H
#define PPL_REGIONS_SNAPSHOT_H

#include "regions/log.h"

/** A record that may yet change, as it would have been if it had been closed. */
struct ppl_still {
    const struct ppl_still *next; /* by position */
    long long position;
    struct ppl_record *record;
};

/** What a report shows of a log. Without stills it is the log itself, whose lock is then needed. */
struct ppl_snapshot {
    struct ppl_log log;
    const struct ppl_still *stills;
    void *pages;
    size_t size;
};

/** For a log that stays locked. Here and in the next call, NULL is a log without records. */
void ppl_snapshot_of_frozen(struct ppl_snapshot *snapshot, const struct ppl_log *log);

/** Needs the lock, for a time that does not grow with the visits. False without memory. */
bool ppl_snapshot_take(struct ppl_snapshot *snapshot, const struct ppl_log *log);
void ppl_snapshot_release(struct ppl_snapshot *snapshot);

/** All zero is before the first record. */
struct ppl_cursor {
    long long count; /* of the records so far */
    const struct ppl_record *record;
    const struct ppl_still *still; /* the next one */
};

/** The next record, closed; it lasts until the next call. NULL after the last. */
static inline const struct ppl_record *ppl_snapshot_next(const struct ppl_snapshot *snapshot,
                                                         struct ppl_cursor *cursor)
{
    long long position = cursor->count++;
    if (position == snapshot->log.record_count)
        return NULL;
    cursor->record = position ? cursor->record->next : snapshot->log.first;
    const struct ppl_still *still = position ? cursor->still : snapshot->stills;
    bool is_still = still && still->position == position;
    cursor->still = is_still ? still->next : still;
    return is_still ? still->record : ppl_log_as_closed(&snapshot->log, cursor->record);
}

#define PPL_EACH_RECORD(record, snapshot)                      \
    for (struct ppl_cursor cursor_ = {0}; cursor_.count == 0;) \
        for (const struct ppl_record *(record); ((record) = ppl_snapshot_next(snapshot, &cursor_));)

#endif
