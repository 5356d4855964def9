/* The regions' share of what the process may have. The rest is the program's. */
#ifndef PPL_REGIONS_ALLOWANCE_H
#define PPL_REGIONS_ALLOWANCE_H

#include <stdbool.h>
#include <stddef.h>

/** A program that is left no more than these needs them all. */
enum { PPL_FEW_DESCRIPTORS = 16 };

/** Takes that much for good. False if it is past an eighth of the limit on memory. */
bool ppl_allowance_take_memory(size_t bytes);

/**
 * Takes them for the calling thread, until it leaves the library or gives them back. Past a quarter
 * of the limit, the limit is raised by as much; where it cannot be, the call fails.
 */
int ppl_allowance_take_descriptors(size_t count);

void ppl_allowance_return_descriptors(size_t count);

#endif
