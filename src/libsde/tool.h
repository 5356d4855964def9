/*
 * What libsde offers Papillon's sde component, which sde_ti_* cannot: baselines for each reader,
 * types, and many events in one call. A change to a layout or a meaning here needs a new
 * PPL_SDE_TOOL symbol.
 */
#ifndef PPL_LIBSDE_TOOL_H
#define PPL_LIBSDE_TOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** What an event is at the moment. */
struct ppl_sde_traits {
    bool is_absent;  /* nothing is registered under the name, or nothing readable is in the group */
    bool is_double;  /* the value holds the bits of a double */
    bool is_block;   /* the value is the address of memory that the reader frees */
    bool is_created; /* it announces its increments, so it need not be polled */
};

/** Reads a list of events, with baselines of its own. Each event set has one. */
struct ppl_sde_reader {
    struct ppl_sde_traits *traits; /* of each event, as of the latest read */
    size_t culprit;                /* after a failure but SDE_ENOMEM: which event */
    const char *problem;           /* and "cause; remedy" */

    /**
     * Optional, set by its owner. Ends a read that has failed or may have changed the traits, and
     * gives its result. That lets the usual read be the owner's tail call.
     */
    int (*finish)(struct ppl_sde_reader *reader, uint64_t *values, int status);
    void *owner;
};

/** Why a reader reads. With neither reason, the numbers are read and blocks are left out. */
enum {
    PPL_SDE_REPORT = 1,  /* the caller takes over the blocks */
    PPL_SDE_REBASE = 2,  /* afterwards DELTA events count from here, and counting sets are empty */
    PPL_SDE_DISCARD = 4, /* nobody wants the values, so no callback runs */
    PPL_SDE_BLOCKS_ONLY = 8, /* keep the numbers of the last read, but for a block's :CNT */
};

/** The @p index th of values that lie @p stride bytes apart. */
static inline uint64_t *ppl_sde_value_at(uint64_t *values, size_t stride, size_t index)
{
    return (uint64_t *)((char *)values + index * stride);
}

/** Calls that return int give SDE_OK or an SDE error. */
struct ppl_sde_tool {
    /* ---- The caller sees to it that the process does not fork during these. ---- */

    /** The id of "library::event", which is kept from now on whether or not it is registered. */
    int (*resolve)(const char *name, uint32_t *id);

    /** Ends what resolve began, for every event. No reader is open. */
    void (*release)(void);

    /** Moves *id up to the next listed event, if there is one, and copies its name. */
    bool (*name_from)(uint32_t *id, char *name, size_t size);

    /** Copies the description. */
    struct ppl_sde_traits (*describe)(uint32_t id, char *text, size_t size);

    /** While an event has listeners, a created counter calls @p hook after each increment. */
    void (*listen)(uint32_t id, int change, void (*hook)(uint32_t id, long long value));

    /** NULL without memory. */
    struct ppl_sde_reader *(*open)(const uint32_t *ids, size_t count);
    void (*close)(struct ppl_sde_reader *reader);

    /* ---- One call at a time for each reader, all or nothing. Only blocks lock or allocate. ----
     */

    int (*read)(struct ppl_sde_reader *reader, uint64_t *values, size_t stride, unsigned reasons);
    int (*write)(struct ppl_sde_reader *reader, const long long *values);
};

/* The one that libsde exports. */
#define PPL_SDE_TOOL papillon_sde_tool_1
#define PPL_SDE_TOOL_NAME "papillon_sde_tool_1"
extern const struct ppl_sde_tool PPL_SDE_TOOL;

#endif
