/* Libraries, and sources: what a library has put behind an event. Handles point to these. */
#ifndef PPL_LIBSDE_SOURCE_H
#define PPL_LIBSDE_SOURCE_H

#include "libsde/registry.h"

struct sde_number;
struct sde_reading;

/** What one kind of source can do. Up to `forget`, calls run in a section. Absent ones are NULL. */
struct sde_kind {
    const char *name;
    bool is_dependent; /* it is a struct sde_dependent */
    bool is_length;    /* and its value is the length of the block that its whole gives */
    bool is_created;   /* it announces its increments to the event's listeners */

    /** For a variable: where it is. */
    const void *(*address)(const struct sde_source *source);

    /** Its value now, as a long long or the bits of a double. */
    uint64_t (*number)(const struct sde_source *source, struct sde_thread *self);
    void (*store)(struct sde_source *source, uint64_t value);
    /** For a group, in place of `number`. It lies inside @p depth others. */
    int (*combine)(struct sde_reading *reading, struct sde_source *source,
                   struct sde_number *number, int depth);

    /** Its value as memory for the reader to free, and the number of elements; both come as 0. */
    int (*copy)(struct sde_source *source, void **block, size_t *length);
    void (*free_copy)(void *block);

    /** Begins a new interval: without what was copied, or else empty. */
    int (*forget)(struct sde_source *source, bool was_copied, const void *copy);

    /** Around a fork, so that the child finds it neither half-changed nor locked. */
    void (*set_locked)(struct sde_source *source, bool is_locked);

    /** Without the lock: it has been put behind a placeholder that a stock PAPI had armed. */
    void (*found_armed)(void);

    /** Under the lock: it is being removed. */
    void (*detached)(struct sde_source *source);

    /** Frees what it owns besides itself. Nothing can reach it. */
    void (*destroy)(struct sde_source *source);
};

extern const struct sde_kind ppl_sde_library_kind PPL_HIDDEN;

/** A name with nothing behind it. It keeps a placeholder listed, and gives way to any source. */
extern const struct sde_kind ppl_sde_announcement_kind PPL_HIDDEN;

struct sde_library {
    const struct sde_kind *kind; /* first, as in a source, so that a wrong handle shows */
    struct sde_garbage garbage;
    struct sde_library *next;
    struct sde_source *sources;
    bool is_disabled;
    bool is_muted; /* it is disabled, or all are; read without the lock */
    char name[];
};

/** The first member of a struct whose rest depends on the kind. */
struct sde_source {
    const struct sde_kind *kind;
    struct sde_library *library;
    struct sde_event *event;
    union {
        struct {
            struct sde_source *next, **link; /* in the library's list */
        };
        struct sde_garbage garbage; /* once it is removed */
    };
    uint64_t shared_baseline; /* for sde_ti_*, which cannot tell one reader from another */
    uint32_t removals;        /* of its event, before it came */
    uint8_t type;             /* PAPI_SDE_long_long or the like, or SDE_UNKNOWN_TYPE */
    bool is_delta, is_writable, is_removed;
};

enum { SDE_UNKNOWN_TYPE = PAPI_SDE_float + 1 };

static inline bool sde_is_double(const struct sde_source *source)
{
    return source->type == PAPI_SDE_double || source->type == PAPI_SDE_float;
}

/** Never 0, and never the same for two sources. */
static inline uint64_t sde_serial(const struct sde_source *source)
{
    return (uint64_t)source->removals << 32 | (source->event->id + 1);
}

/** A source that lies in the block of another, and goes with that. */
struct sde_dependent {
    struct sde_source source;
    struct sde_source *whole;
};

/** A source to be named by appending @p suffix to a name. */
struct sde_part {
    struct sde_source *source;
    const char *suffix;
};

static inline bool sde_is_library(const struct sde_library *library)
{
    return library && library->kind == &ppl_sde_library_kind;
}

/** Whether to go on with a call on a library that names an event; if not, its result. */
bool ppl_sde_admit(papi_handle_t handle, const char *name, int *status);

/** The result of a call on a source that sde_is_usable() has turned down. */
int ppl_sde_turn_down(const void *handle, const struct sde_kind *kind) __attribute__((cold));

static inline bool sde_is_usable(const void *handle, const struct sde_kind *kind)
{
    const struct sde_source *source = handle;
    return PPL_LIKELY(source && source->kind == kind && !SDE_PEEK(source->library->is_muted));
}

static inline void sde_give_handle(void **out, void *handle)
{
    if (out)
        *out = handle;
}

/** A zeroed source in a block of @p size bytes, with a mode that has been checked; or NULL. */
void *ppl_sde_new_source(const struct sde_kind *kind, size_t size, int mode);

int ppl_sde_check_mode(const char *name, int mode);

/**
 * Puts new sources, all in the block of the first, behind their names; or frees that block if the
 * first name is taken or the call fails. Takes the lock. @p out, if given, gets the handle.
 */
int ppl_sde_define(struct sde_library *library, const char *name, const struct sde_part *parts,
                   size_t count, void **out);

/** All of a call that makes one source, which needs nothing but zeros to start. */
int ppl_sde_create(papi_handle_t handle, const char *name, const struct sde_kind *kind, size_t size,
                   int mode, void **out);

/* ---- Under the lock ---- */

/** NULL if the library has no such event or placeholder. */
struct sde_event *ppl_sde_event_of(const struct sde_library *library, const char *name);

/** As ppl_sde_define(), but frees nothing. *first gets the source behind the first name. */
int ppl_sde_attach(struct sde_library *library, const char *name, const struct sde_part *parts,
                   size_t count, struct sde_source **first);

void ppl_sde_remove(struct sde_source *source);

#endif
