/*
 * The source text that a profile keeps. It is read once, when the profile is taken: nothing that
 * shows a profile opens a path which that names.
 */
#ifndef CLI_PROFILE_SOURCE_H
#define CLI_PROFILE_SOURCE_H

#include "cli/profile/profile.h"
#include "cli/support/json.h"

enum { SOURCE_CONTEXT = 4 }; /* the lines that are kept on each side of a hot one */

/** Keeps the hottest lines, and those around them. */
void source_keep(struct profile *profile);

/** Appends a line or, with @p line 0, why the file has none. Then call source_settle(). */
void source_add(struct profile *profile, uint32_t file, uint32_t line, uint32_t text);

/** Sorts the lines and drops repeats. A file with two texts for a line loses all of them. */
void source_settle(struct profile *profile);

/** NULL if the line was not kept. */
const char *source_text(const struct profile *profile, uint32_t file, uint32_t line);

/** Why none of the file is shown, such as "it was missing"; or NULL. */
const char *source_problem(const struct profile *profile, uint32_t file);

/** The member "source": a list of the lines, each a list of its numbers. */
void source_put(struct cli_json *json, const struct profile *profile);

#endif
