/* Adding events to a set, and removing them. */
#ifndef PPL_CORE_SETS_MEMBERS_H
#define PPL_CORE_SETS_MEMBERS_H

#include "core/sets/set.h"

int ppl_set_add(int handle, int code);
int ppl_set_remove(int handle, int code);

/** An add to a set that is the caller's to change. */
int ppl_set_append(struct ppl_set *set, int code);

/** The same for a scratch set, on paper: nothing is opened until it is planned again. */
int ppl_set_draft(struct ppl_set *set, int code);

/** Whether a new set would take the event, which has a name. Needs the lock. */
int ppl_set_try(int code);

/** Stores up to @p capacity codes. @return the number of events in the set. */
int ppl_set_list(const struct ppl_set *set, int *codes, int capacity);

/** The position of the event among the members, or their count if it is not there. */
size_t ppl_set_find(const struct ppl_set *set, int code);

/** NULL if the event is not there. */
struct ppl_member *ppl_set_member(const struct ppl_set *set, int code);

/** Records that the event is not there, and gives the error. */
int ppl_set_refuse_stranger(const struct ppl_set *set, int code);

/** Applies an edit, if any, and new options to a stopped set, all or nothing. */
int ppl_set_replan(struct ppl_set *set, const struct ppl_edit *edit,
                   const struct ppl_options *options);

/** Binds @p options to a component that has been started. */
void ppl_options_bind(struct ppl_options *options, struct ppl_component *component);

#endif
