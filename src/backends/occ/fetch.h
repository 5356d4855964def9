/* Untorn records from buffers that the OCC rewrites without a lock. */
#ifndef PPL_OCC_FETCH_H
#define PPL_OCC_FETCH_H

#include "backends/occ/interval.h"

/** What the valid buffers hold where a sensor's record should be, worst first. */
enum ppl_occ_finding {
    PPL_OCC_FOREIGN, /* another gsid */
    PPL_OCC_BLANK,   /* zeros: its group is switched off */
    PPL_OCC_FOUND,
};

struct ppl_occ_fetched {
    struct ppl_occ_record record;
    enum ppl_occ_finding finding;
    unsigned buffer;
};

struct ppl_occ_track {
    struct ppl_occ_sensor sensor;
    bool is_listed;             /* false once a restarted OCC no longer names it */
    bool is_wanted;             /* false for a heartbeat that no event reads */
    bool is_sampled_every_tick; /* whatever rate it advertises */
    double quiet_ticks;         /* how long it may go without a sample while the OCC runs */
    struct ppl_occ_fetched fetched, checked; /* by the latest attempt, and the latest good one */
    struct ppl_occ_record record;            /* the last that held a sample, or zeros */
    struct ppl_occ_interval interval;
};

/** Follows some sensors of one OCC, with a track for each. */
struct ppl_occ_tracker {
    unsigned occ;
    struct ppl_occ_header header;
    size_t count;
    struct ppl_occ_track *tracks;     /* the first is the heartbeat: the block's first sensor */
    struct ppl_occ_track **by_offset; /* the listed ones */
    size_t listed;
    bool has_read_names;   /* the OCC may have restarted since the node was opened */
    uint64_t newest_ticks; /* the latest timestamp of any track */
    uint64_t updated_ns;   /* when a record was last seen to change */
    bool came_late;        /* and by then the OCC's clock had fallen behind the host's */
    uint64_t refreshed_ns;
};

/** Room for the bytes of one read. */
struct ppl_occ_window {
    uint8_t bytes[8192];
};

/**
 * Leaves in each listed track's `fetched` its newest record from a valid buffer, and in *now_ns the
 * time of the fetch. Safe in a signal handler.
 */
int ppl_occ_fetch(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window, uint64_t *now_ns);

/** Whether the latest attempt found anything but what is in `checked`. */
static inline bool ppl_occ_track_changed(const struct ppl_occ_track *track)
{
    return track->fetched.finding != track->checked.finding ||
           memcmp(&track->fetched.record, &track->checked.record, sizeof track->record) != 0;
}

#endif
