/* What an event's name stands for, and the operations on names. */
#ifndef PPL_BACKENDS_PERF_EVENT_H
#define PPL_BACKENDS_PERF_EVENT_H

#include "backends/backend.h"
#include "hal/encoding.h"

/** A piece of a name; it is not terminated. */
struct ppl_perf_word {
    const char *text;
    size_t length;
};

bool ppl_perf_word_is(struct ppl_perf_word word, const char *text);

/** Takes the next ":word" off @p rest. False at the end of the name. */
bool ppl_perf_take_word(const char **rest, struct ppl_perf_word *word);

/* ---- Qualifiers that any event takes ---- */

enum ppl_perf_qualifier {
    PPL_PERF_USER,
    PPL_PERF_KERNEL,
    PPL_PERF_HYPERVISOR,
    PPL_PERF_PERIOD,
    PPL_PERF_FREQUENCY,
    PPL_PERF_PRECISE,
    PPL_PERF_EXCLUSIVE,
    PPL_PERF_GUEST,
    PPL_PERF_HOST,
    PPL_PERF_CPU,
    PPL_PERF_PINNED,
    PPL_PERF_OWN_CORES,
    PPL_PERF_QUALIFIERS
};

struct ppl_perf_qualifiers {
    unsigned given;        /* bit q: values[q] comes from the name */
    bool only_these_modes; /* ":u", ":k" or ":h" without a value, which is how perf selects modes */
    uint64_t values[PPL_PERF_QUALIFIERS];
};

/** Stores @p word and gives 1 if it is such a qualifier, 0 if not; PAPI_EATTR for a bad value. */
int ppl_perf_parse_qualifier(struct ppl_perf_word word, struct ppl_perf_qualifiers *qualifiers);

/** For what follows "pmu/terms/": perf's letters, such as "uk", then qualifiers. */
int ppl_perf_parse_modifiers(const char *text, struct ppl_perf_qualifiers *qualifiers);

/** For listings. False past the last one. */
bool ppl_perf_qualifier_at(size_t index, struct ppl_hal_mask *out);

static inline uint64_t ppl_perf_qualifier_or(const struct ppl_perf_qualifiers *qualifiers,
                                             enum ppl_perf_qualifier which, uint64_t otherwise)
{
    return qualifiers->given & (1U << which) ? qualifiers->values[which] : otherwise;
}

/* ---- Events ---- */

enum ppl_perf_source {
    PPL_PERF_GENERIC,
    PPL_PERF_RAW,
    PPL_PERF_BUILT_IN,
    PPL_PERF_ENCODED, /* by libpfm4 */
    PPL_PERF_SYSFS,
    PPL_PERF_TRACEPOINT,
    PPL_PERF_TRACEPOINT_HEAD,
};

enum ppl_perf_unit {
    PPL_PERF_IN_KERNEL, /* it takes no counter: a software event, a tracepoint, a register */
    PPL_PERF_IN_CORE,
    PPL_PERF_IN_UNCORE,
};

/** One kernel event. An event is the sum of several on a hybrid CPU, or over a socket's units. */
struct ppl_perf_code {
    uint64_t config, config1, config2;
    uint32_t type;
    int cpu;            /* that stands for its socket, as the PMU's cpumask says; or -1 */
    uint32_t core_kind; /* on a hybrid CPU, the type of the core PMU that counts it; or 0 */
    bool needs_slots;   /* a top-down event, which counts only in a group led by "slots" */
};

/** The data of a struct ppl_event. */
struct ppl_perf_event {
    enum ppl_perf_source source;
    struct ppl_hal_event entry;     /* a generic event's index is its row; its pmu is not used */
    const struct ppl_perf_row *row; /* if a built-in event has this name, whoever encoded it */
    unsigned row_models;            /* the bits of the models that the name stands for */
    const char *units;
    uint32_t type; /* with the configs, its one code, unless it has a list of them */
    uint64_t config, config1, config2;
    struct ppl_perf_code *codes; /* that list, or NULL; see ppl_perf_code_at() */
    size_t code_count;
    const char *why_lacking; /* see struct ppl_event */
    enum ppl_perf_unit unit;
    double scale;         /* the units in one count; 0 stands for 1 */
    bool ignores_modes;   /* its PMU counts all of them, and refuses to leave any out */
    bool lacks_core_kind; /* it has no code for some kind of core of a hybrid CPU */
    bool needs_mask;      /* it can be listed and described, but not counted */
    bool kernel_only;     /* it never happens in user mode */
    struct ppl_perf_qualifiers qualifiers;
};

struct ppl_perf_code ppl_perf_code_at(const struct ppl_perf_event *event, size_t index);

/** Whether it is one of those that perf_event_uncore lists, in place of perf_event. */
static inline bool ppl_perf_is_encoded_uncore(const struct ppl_perf_event *event)
{
    return event->source == PPL_PERF_ENCODED && event->unit == PPL_PERF_IN_UNCORE;
}

/** Adds to the event's list, which lasts until another event gets one; resolving copies it. */
int ppl_perf_add_code(struct ppl_perf_event *event, struct ppl_perf_code code);

/* The kernel's generic events, which need no libpfm4. */

/** The name of row @p index, or NULL past the last. */
const char *ppl_perf_generic_name(size_t index);

bool ppl_perf_find_generic(struct ppl_perf_word name, struct ppl_perf_event *event);

bool ppl_perf_software_is_kernel_only(uint64_t config);

/** Applies the masks in @p masks, which is "" or like ":READ:MISS". */
int ppl_perf_apply_generic_masks(struct ppl_perf_event *event, const char *masks);

/** One of the event's entry.masks. */
void ppl_perf_generic_mask(const struct ppl_perf_event *event, size_t index,
                           struct ppl_hal_mask *out);

/** Where the masks and qualifiers of "[pmu::]EVENT[:word]..." begin. */
const char *ppl_perf_name_suffix(const char *name);

int ppl_perf_parse_name(const char *name, struct ppl_perf_event *event);

/** Forgets what has been read about this machine's events. */
void ppl_perf_forget_names(void);
void ppl_perf_forget_listing(void);

/* The backend's operations. */
int ppl_perf_resolve(const char *name, struct ppl_event *event);
int ppl_perf_describe(const struct ppl_event *event, PAPI_event_info_t *info);
int ppl_perf_count_events(const struct ppl_backend_ops *self);
bool ppl_perf_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                   enum ppl_listing step, char *name, size_t size);
bool ppl_perf_next_uncore(const struct ppl_backend_ops *self, const struct ppl_event *after,
                          enum ppl_listing step, char *name, size_t size);

#endif
