/* What a file says of a quantity, in the words of any release. */
#ifndef CLI_REPORT_STATED_H
#define CLI_REPORT_STATED_H

#include "cli/report/scanner.h"
#include "cli/results/result.h"

/** Texts are cut to fit, and are "" if the file lacks them. */
struct stated {
    char *name; /* for free() */
    char unit[64], type[16], component[64];
    char quality[16], status[16], origin[16], scope[16];
    char formula[1024]; /* in postfix form */
    double share, value;
    long long instance;
};

/** The members of a saved result's conditions, for SCANNER_READ(). */
#define STATED_CONDITIONS(conditions)                                                          \
    MEMBER_TEXT_OF(conditions, machine), MEMBER_TEXT_OF(conditions, models),                   \
        MEMBER_TEXT_OF(conditions, domain), MEMBER_TEXT_OF(conditions, ended),                 \
        MEMBER_WHOLE_OF(conditions, exit_status), MEMBER_TEXT_OF(conditions, threads_counted), \
        MEMBER_TEXT_OF(conditions, counted), MEMBER_WHOLE_OF(conditions, lost_visits),         \
        MEMBER_TEXT_OF(conditions, uncounted)

/** Reads the members of an object into @p stated, and leaves alone those that it lacks. */
void stated_read(struct scanner *scanner, struct stated *stated);

/** The list of words at @p at, which may be NULL, as a shell would read them. For free(). */
char *stated_command(struct scanner *scanner, const char *at);

/** @p origin is the file's, which a word such as "stale" hides. */
papillon_quality_t stated_quality(const struct stated *stated, const char *origin);

/** Guessed from the component, if the file does not say. */
papillon_scope_t stated_scope(const struct stated *stated);

/** The worse of @p status and the one that @p word may name. */
papillon_status_t stated_status(const char *word, papillon_status_t status);

/** Appends the quantity. A formula that does not compile over @p operands is left out. */
struct quantity *stated_add(struct result *result, enum role role, const struct stated *stated,
                            const char *origin, size_t operands);

#endif
