/*
 * A traced profile, as the tool writes it and the simulated library reads it: a hash table in
 * shared memory, to which all processes add without a lock. It therefore outlasts a crash or an
 * exec, and processes that run the same code share its entries.
 */
#ifndef PPL_TRACE_STORE_H
#define PPL_TRACE_STORE_H

#include <stdint.h>

enum { PPL_STORE_BUCKETS = 1 << 20, PPL_STORE_WORDS = 1 << 25 };

/* An entry's number is its position in words. No entry has one of these. */
enum {
    PPL_STORE_NONE,   /* as a path, the start of a thread; as a site, code that no file holds */
    PPL_STORE_SIGNAL, /* the path at the start of a signal handler */
    PPL_STORE_OTHER,  /* the path that stands for all for which there was no room */
    PPL_STORE_FIRST_ENTRY
};

enum ppl_store_kind {
    PPL_STORE_FILE,
    PPL_STORE_SITE,
    PPL_STORE_STRETCH, /* its key is an array of tallies */
    PPL_STORE_PATH,
    PPL_STORE_RUNS,   /* a cell, whose subject is a stretch */
    PPL_STORE_MISSES, /* a cell, whose subject is a site */
};

struct ppl_store_file {
    uint64_t inode, changed_s, changed_ns;
    char path[];
};

/** An instruction. */
struct ppl_store_site {
    uint64_t file, offset;
};

/** A part of what one run of a stretch of code adds to the counts. */
struct ppl_store_tally {
    uint32_t site;
    uint16_t activity;
    int16_t amount; /* negative where it corrects the stretch before it */
};

struct ppl_store_path {
    uint32_t parent, site; /* of the call */
    uint64_t callee;       /* its address, by which recursion is told */
};

/** Something that is counted on one path. */
struct ppl_store_cell {
    uint32_t path, subject;
    uint64_t activity; /* of misses */
};

struct ppl_store_entry {
    uint32_t next; /* in its bucket */
    uint16_t kind, key_size;
    uint64_t value; /* a cell's count; in the others, it is the reader's */
    uint64_t key[];
};

struct ppl_store {
    uint32_t used;   /* words, from the first entry on */
    uint32_t spread; /* how many paths and cells there are */
    uint32_t is_full;
    uint32_t buckets[PPL_STORE_BUCKETS];
    uint64_t words[PPL_STORE_WORDS];
};

static inline struct ppl_store_entry *ppl_store_entry(struct ppl_store *store, uint32_t number)
{
    return (struct ppl_store_entry *)&store->words[number];
}

#endif
