/* Folded stacks, which flame-graph tools read: "main;solve;step 1200". */
#include "cli/profile/pictures.h"
#include "cli/profile/tally.h"
#include "cli/support/text.h"

#include <inttypes.h>

/* Spells out what a reader would take for the end of the name, or for a count. */
static char *frame_name(const char *name)
{
    char *safe = cli_terminal_text(*name ? name : PROFILE_UNKNOWN);
    char *spelt = cli_allocate(strlen(safe) + 1, strlen("\\xNN")), *to = spelt;
    for (const char *at = safe; *at; at++) {
        if (*at == ';' || (*at == ' ' && !at[1 + strspn(at + 1, "0123456789.")]))
            to += sprintf(to, "\\x%02x", *at);
        else
            *to++ = *at;
    }
    free(safe);
    return cli_resize(spelt, (size_t)(to - spelt) + 1, 1);
}

void picture_as_folded(const struct picture *picture)
{
    FILE *out = picture->out;
    const struct profile *profile = picture->profile;
    size_t event = picture->event;
    /* The format has no place for these. */
    format_warn(profile->run);
    if (profile->run->origin == PAPILLON_SIMULATED)
        cli_warn("these values are simulated");

    struct tally paths = tally_of(profile, TALLY_FUNCTION | TALLY_CALLERS);
    char **names = cli_allocate(profile->function_count, sizeof *names);
    for (size_t i = 0; i < profile->function_count; i++)
        names[i] = frame_name(profile->texts[profile->functions[i].name]);

    uint32_t *stack = cli_allocate(paths.count, sizeof *stack);
    for (uint32_t row = 0; row < paths.count; row++) {
        if (!tally_own(&paths, row)[event])
            continue;
        size_t depth = 0;
        uint32_t at = row;
        do {
            stack[depth++] = tally_frame(&paths, at).function;
            at = paths.rows->nodes[at].parent;
        } while (row != PROFILE_ROOT && at != PROFILE_ROOT);
        while (depth--) {
            fputs(names[stack[depth]], out);
            fputc(depth ? ';' : ' ', out);
        }
        fprintf(out, "%" PRIu64 "\n", tally_own(&paths, row)[event]);
    }
    for (size_t i = 0; i < profile->function_count; i++)
        free(names[i]);
    free(names);
    free(stack);
    tally_free(&paths);
}
