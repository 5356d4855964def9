/* The saved profile, whose format is in docs/formats.md. */
#ifndef CLI_PROFILE_FILE_H
#define CLI_PROFILE_FILE_H

#include "cli/profile/profile.h"
#include "cli/report/mapping.h"

#define PROFILE_USUAL_FILE "papillon-profile.json"

/** Its run has the words of the command, its job and its host. */
void profile_write(FILE *out, const struct profile *profile);

/** Whether the bytes claim to be a profile. */
bool profile_is_saved(const struct mapping *mapping);

/** NULL unless they are a whole one; @p error then says what is wrong, for free(). */
struct profile *profile_read(const struct mapping *mapping, char **error);

#endif
