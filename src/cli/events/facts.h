/* The lines that explain prints below a name. */
#ifndef CLI_EVENTS_FACTS_H
#define CLI_EVENTS_FACTS_H

#include "cli/support/text.h"

/** Prints nothing for a @p text that is NULL or empty. */
static inline void cli_print_fact(const char *label, const char *text)
{
    if (!text || !*text)
        return;
    printf("  %-11s", label);
    cli_put_text(stdout, text);
    putchar('\n');
}

#endif
