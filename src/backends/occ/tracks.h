/* A tracker follows some sensors of one OCC, with a track for each. */
#ifndef PPL_OCC_TRACKS_H
#define PPL_OCC_TRACKS_H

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
    bool is_listed;     /* false once a restarted OCC no longer names it */
    bool is_wanted;     /* false for a heartbeat that no event reads */
    double quiet_ticks; /* how long it may go without a sample while the OCC runs */
    struct ppl_occ_fetched fetched, checked; /* by the latest attempt, and the latest good one */
    struct ppl_occ_record record;            /* the last that held a sample, or zeros */
    struct ppl_occ_interval interval;
};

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

#endif
