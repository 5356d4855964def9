/* Making and destroying sets. */
#ifndef PPL_CORE_SETS_LIFETIME_H
#define PPL_CORE_SETS_LIFETIME_H

#include "core/sets/set.h"

int ppl_set_create(int *handle);
int ppl_set_cleanup(struct ppl_set *set);
int ppl_set_destroy(struct ppl_set *set);

/** Stops, empties and destroys it. */
int ppl_set_discard(int handle);

/** The same for every set of one thread, or of all for NULL. Needs the lock, as does the next. */
void ppl_sets_destroy(const struct ppl_self *creator);
void ppl_sets_forked(void);

#endif
