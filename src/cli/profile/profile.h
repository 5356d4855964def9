/*
 * A profile: a tree of call paths, with the counts of each path's own work.
 *
 * It holds only names and numbers, so it needs no binaries. Each view of it, such as that by
 * function, is a struct result.
 */
#ifndef CLI_PROFILE_PROFILE_H
#define CLI_PROFILE_PROFILE_H

#include "cli/results/result.h"
#include "common/index.h"

/** Node 0 is the root, which is in no function. Text 0 is "", which stands for an unknown one. */
enum { PROFILE_ROOT = 0, PROFILE_NO_TEXT = 0 };

/** Its members are texts, by number. */
struct profile_function {
    uint32_t name;   /* demangled; for code without a symbol, its module's name and an offset */
    uint32_t module; /* the path of the program or library */
    uint32_t file;   /* in which it is defined */
};

/** A function at one of its lines: where it made the call to a child, or did its own work. */
struct profile_frame {
    uint32_t function;
    uint32_t file, line; /* both 0 if unknown */
    bool is_inlined;     /* into its parent's function */
};

struct profile_node {
    uint32_t parent; /* which comes earlier */
    struct profile_frame frame;
};

/** A line of source; see source.h. */
struct profile_line {
    uint32_t file, line, text; /* line 0 has the reason why the file has no others */
};

struct profile {
    /*
     * The events, as its quantities in the order of the counts; the notes; and the conditions.
     * A collector sets an event's `sampling`, and its `error` if it could not be counted.
     */
    struct result *run;
    bool is_sampled;
    struct timespec start;

    char **texts;
    struct profile_function *functions;
    struct profile_node *nodes;
    uint64_t *counts; /* event_count for each node, without those of its children */
    size_t text_count, function_count, node_count, event_count;
    struct ppl_index text_index, function_index, node_index;

    double *threads; /* at work side by side in each function, or NULL; it is not saved */

    struct profile_line *lines;
    size_t line_count;
};

/** Takes over @p run, whose quantities are all there. For profile_free(). */
struct profile *profile_new(struct result *run);
void profile_free(struct profile *profile);

/** Frees its nodes and their counts, for a caller that needs only its texts from now on. */
void profile_drop_tree(struct profile *profile);

/** Gives each event its quality: absent if it has an error, and never exact if it is sampled. */
void profile_conclude(struct profile *profile);

uint64_t profile_total(const struct profile *profile, size_t event);

/**
 * Adds @p own, but for its notes, to @p all. Gives NULL; or why they are not alike, for free(), and
 * adds nothing.
 */
char *profile_merge(struct profile *all, const struct profile *own);

static inline const char *profile_method(const struct profile *profile)
{
    return profile->is_sampled ? "sampled" : "traced";
}

/* These three give the number of the item, which is appended if it is new. */
uint32_t profile_text(struct profile *profile, const char *text);
uint32_t profile_function(struct profile *profile, struct profile_function function);
uint32_t profile_node(struct profile *profile, uint32_t parent, struct profile_frame frame);

/** They last until the next node is made. */
static inline uint64_t *profile_counts(const struct profile *profile, uint32_t node)
{
    return &profile->counts[node * profile->event_count];
}

#endif
