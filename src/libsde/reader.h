/* Reading and writing a list of events for one reader. */
#ifndef PPL_LIBSDE_READER_H
#define PPL_LIBSDE_READER_H

#include "libsde/number.h"
#include "libsde/tool.h"

/** One of a reader's events. */
struct sde_reader_entry {
    /* If the event is a long long variable, which is the common case. */
    const uint64_t *variable;
    uint64_t baseline;

    struct sde_event *event;
    const struct sde_event *length_of; /* the recorder, if this is its :CNT */
    struct sde_source *source;         /* during a call: of a block, or to be written */
};

struct sde_reader {
    struct ppl_sde_reader shown;
    struct sde_reader_entry *entries;
    size_t count;
    uint64_t plain_epoch; /* while this lasts, every entry has its variable; 0 for never */
    struct sde_baselines baselines;
};

/** As in struct ppl_sde_tool. */
int ppl_sde_reader_read(struct ppl_sde_reader *shown, uint64_t *values, size_t stride,
                        unsigned reasons);

/** Its read and write, for a caller who is in a section. */
int ppl_sde_reader_read_in(struct sde_reader *reader, struct sde_thread *self, uint64_t *values,
                           size_t stride, unsigned reasons);
int ppl_sde_reader_write_in(struct sde_reader *reader, const long long *values);

/** As far as they show without reading it. @p source is the event's, and may be NULL. */
struct ppl_sde_traits ppl_sde_traits_of(const struct sde_event *event,
                                        const struct sde_source *source);

#endif
