/* The profile that some files hold together. */
#ifndef CLI_PROFILE_LOADING_H
#define CLI_PROFILE_LOADING_H

#include "cli/profile/profile.h"
#include "cli/report/sources.h"

/** Whether any of the files claims to be a profile. */
bool profile_is_among(const struct sources *sources);

/**
 * Merges the ranks of one run, from sorted @p sources. A damaged file is named and left out, which
 * sets their `failed`. NULL, with a message, if none is left or they are not alike.
 */
struct profile *profile_load(struct sources *sources);

#endif
