/* The formats that only a profile has. */
#ifndef CLI_PROFILE_PICTURES_H
#define CLI_PROFILE_PICTURES_H

#include "cli/profile/profile.h"
#include "cli/results/formats.h"

#define PROFILE_UNKNOWN "(unknown)"

struct picture {
    FILE *out;
    const struct profile *profile;
    size_t event; /* that matters most */
    size_t limit; /* on the hot lines; 0 for those that matter */
    /* Lines that are safe for a terminal: the command, the origin, the totals and any notes. */
    const char *heading;
};

typedef void picture_writer(const struct picture *picture);
picture_writer picture_as_source, picture_as_folded, picture_as_callgrind, picture_as_page;

/** False, with a message, if the view asks for an event that has no counts. */
bool picture_print(picture_writer *writer, FILE *out, const struct profile *profile,
                   const struct view *view);

static inline bool picture_shows(const struct quantity *event)
{
    return !event->error;
}

#endif
