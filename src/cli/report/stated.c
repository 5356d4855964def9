#include "cli/report/stated.h"

#include "cli/support/text.h"

#include <fnmatch.h>
#include <stdlib.h>

/* For files that state no scope: PAPI's, and those of Papillon 0.1. */
static const struct guess {
    const char *components;
    papillon_scope_kind_t kind;
} guesses[] = {
    {"@(sensors_ppc|powercap*|rapl|*uncore|nvml|rocm_smi|coretemp|lmsensors|net|infiniband|"
     "?(bgpm/)@(L2|IO|NW)unit)",
     PAPILLON_NODE},
    {"@(sde|io|stealtime)", PAPILLON_PROCESS},
};

void stated_read(struct scanner *scanner, struct stated *stated)
{
    SCANNER_READ(scanner, {"name", MEMBER_COPY, &stated->name, 0}, MEMBER_TEXT_OF(stated, unit),
                 MEMBER_TEXT_OF(stated, type), MEMBER_TEXT_OF(stated, component),
                 MEMBER_TEXT_OF(stated, quality), MEMBER_TEXT_OF(stated, status),
                 MEMBER_TEXT_OF(stated, origin), MEMBER_TEXT_OF(stated, scope),
                 MEMBER_TEXT_OF(stated, formula), {"share", MEMBER_NUMBER, &stated->share, 0},
                 {"value", MEMBER_NUMBER, &stated->value, 0}, MEMBER_WHOLE_OF(stated, instance));
}

char *stated_command(struct scanner *scanner, const char *at)
{
    enum { LONGEST = 4096 };
    char *command = cli_copy("");
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        char *word = cli_shell_text((char *[]){(char *)scanner_text(scanner), NULL});
        if (strnlen(command, LONGEST) < LONGEST)
            cli_append(&command, "%s%s", *command ? " " : "", word);
        free(word);
    }
    return command;
}

/* The word's position among the names, or else @p otherwise. */
static unsigned position(const char *const *names, const char *word, unsigned otherwise)
{
    for (unsigned i = 0; names[i]; i++)
        if (strcmp(names[i], word) == 0)
            return i;
    return otherwise;
}

papillon_status_t stated_status(const char *word, papillon_status_t status)
{
    papillon_quality_t quality = {.status = position(ppl_status_names, word, PAPILLON_EXACT)};
    ppl_quality_worsen(&quality, &(papillon_quality_t){.status = status});
    return quality.status;
}

papillon_quality_t stated_quality(const struct stated *stated, const char *origin)
{
    bool has_share = stated->share > 0 && stated->share < 1;
    papillon_status_t status = has_share ? PAPILLON_SCALED : PAPILLON_EXACT;
    origin = *stated->origin ? stated->origin : origin;
    return (papillon_quality_t){
        .status = stated_status(stated->status, stated_status(stated->quality, status)),
        .origin = position(ppl_origin_names, stated->quality,
                           position(ppl_origin_names, origin, PAPILLON_MEASURED)),
        .share = has_share ? stated->share : 1};
}

papillon_scope_t stated_scope(const struct stated *stated)
{
    papillon_scope_kind_t kind = strcmp(stated->scope, "host") ? PAPILLON_THREAD : PAPILLON_NODE;
    for (size_t i = 0; i < CLI_COUNT_OF(guesses); i++)
        if (fnmatch(guesses[i].components, stated->component, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            kind = guesses[i].kind;
    return (papillon_scope_t){position(ppl_scope_names, stated->scope, kind),
                              (int)stated->instance};
}

struct quantity *stated_add(struct result *result, enum role role, const struct stated *stated,
                            const char *origin, size_t operands)
{
    struct quantity *quantity =
        result_add(result, role, stated->name ? stated->name : "", stated->unit);
    quantity->is_level = strcmp(stated->type, "instant") == 0;
    quantity->scope = stated_scope(stated);
    quantity->is_scope_guessed = !*stated->status;
    quantity->quality = stated_quality(stated, origin);
    quantity->is_unstated = !*stated->quality || strcmp(stated->quality, "unstated") == 0;
    struct ppl_formula formula;
    struct ppl_formula_flaw flaw;
    if (*stated->formula &&
        ppl_formula_compile(&formula, PPL_POSTFIX, stated->formula, operands, &flaw)) {
        quantity->formula = cli_allocate(1, sizeof formula);
        *quantity->formula = formula;
    }
    return quantity;
}
