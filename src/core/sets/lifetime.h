/* Making and destroying sets. */
#ifndef PPL_CORE_SETS_LIFETIME_H
#define PPL_CORE_SETS_LIFETIME_H

#include "core/runtime/thread.h"
#include "core/sets/set.h"

int ppl_set_create(int *handle);
int ppl_set_cleanup(struct ppl_set *set);
int ppl_set_destroy(struct ppl_set *set);

/** A set that the library makes for one thread's rates, regions or PAPI 5 calls. */
struct ppl_hidden_set {
    int handle;
    unsigned epoch; /* the thread's when the set was made; 0 without a set */
};

/** A shutdown, a fork or PAPI_unregister_thread() takes the set away, and its handle is reused. */
static inline bool ppl_hidden_set_exists(const struct ppl_hidden_set *hidden)
{
    return hidden->epoch && hidden->epoch == ppl_thread_epoch();
}

/** Makes an empty set, in place of any earlier one. */
int ppl_hidden_set_renew(struct ppl_hidden_set *hidden);

/** Stops, empties and destroys it. False if there was none. */
bool ppl_hidden_set_discard(struct ppl_hidden_set *hidden);

/** The same for every set of one thread, or of all for NULL. Needs the lock, as do the next. */
void ppl_sets_destroy(const struct ppl_self *creator);
void ppl_sets_forked(void);

/** Reads the sets that outlive the calling thread, whose end would hide a loss of its counters. */
void ppl_sets_take_last_look(void);

#endif
