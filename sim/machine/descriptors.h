/*
 * Descriptors of simulated files and events. Each takes a real one, so that the numbers are unique
 * and the process's limit applies. Callers hold the machine's lock.
 */
#ifndef PPL_SIM_DESCRIPTORS_H
#define PPL_SIM_DESCRIPTORS_H

#include "machine/part.h"

struct ppl_sim_descriptor {
    int fd;
    const struct ppl_sim_file *file; /* either this */
    bool writable;
    void *event; /* or this, while it has this serial */
    uint64_t serial;
};

/** Gives the new descriptor, or a negative errno. */
int ppl_sim_descriptor_open(struct ppl_sim_descriptor descriptor);

/** NULL if @p fd is not simulated. */
const struct ppl_sim_descriptor *ppl_sim_descriptor(int fd);

/** False if the program has closed the real descriptor behind a simulated one. */
bool ppl_sim_descriptor_is_open(int fd);

/** Closes the number @p fd, which is simulated, and goes on with its @p copy. */
void ppl_sim_descriptor_move(int fd, int copy);

/** False if @p fd is not simulated. */
bool ppl_sim_descriptor_close(int fd);

/** As if closed. For a number that the kernel hands out again, since the program closed it. */
bool ppl_sim_descriptor_forget(int fd);

#endif
