/* The rings into which the kernel writes its records, read together in the order of time. */
#ifndef CLI_SAMPLING_RING_H
#define CLI_SAMPLING_RING_H

#include "cli/sampling/tally.h"

/** All zero is one that is not mapped. */
struct ring {
    int fd;
    struct perf_event_mmap_page *header;
    const unsigned char *records;
    size_t size;
    struct ring_source {
        uint64_t id; /* the kernel's */
        struct sample_source source;
    } * sources;
    size_t source_count;
};

/** @p size is a power of two, of whole pages. The descriptor stays the caller's. */
bool ring_map(struct ring *ring, int fd, size_t size);
void ring_unmap(struct ring *ring);

void ring_add_source(struct ring *ring, uint64_t id, struct sample_source source);

/** Gives @p tally at least the records that were there at the call. */
void rings_drain(struct ring *rings, size_t count, struct tally *tally);

#endif
