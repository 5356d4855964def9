/* Making and destroying sets. */
#ifndef PPL_CORE_SETS_LIFETIME_H
#define PPL_CORE_SETS_LIFETIME_H

#include "core/runtime/lock.h"

int ppl_set_create(int *handle);
int ppl_set_cleanup(int handle);
int ppl_set_destroy(int handle);

/** Stops, empties and destroys it. */
int ppl_set_discard(int handle);

/** The same for every set of one thread, or of all for NULL. Needs the lock, as does the next. */
void ppl_sets_destroy(const struct ppl_self *creator);
void ppl_sets_forked(void);

#endif
