#include "backends/perf/cpus/presets_hybrid.h"

#include <stdarg.h>
#include <stdio.h>

static struct {
    char operands[PPL_MAX_OPERANDS * PAPI_MAX_STR_LEN], formula[PAPI_MAX_STR_LEN];
    char note[PAPI_2MAX_STR_LEN];
    int count;
} joined;

#define APPEND(text, ...) append(text, sizeof(text), __VA_ARGS__)

PPL_PRINTF(3) static void append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

/** Adds one kind's row to the sum. */
static void add_row(const struct ppl_preset_row *row, const char *pmu, const char *qualifier)
{
    const int first = joined.count;
    for (const char *name = row->operands; *name; joined.count++) {
        int length = (int)strcspn(name, ",");
        APPEND(joined.operands, "%s%s::%.*s%s", joined.count ? "," : "", pmu, length, name,
               qualifier);
        name += length + (name[length] == ',');
    }

    APPEND(joined.formula, "%s", first ? "+" : "");
    for (int i = first; !row->formula && i < joined.count; i++)
        APPEND(joined.formula, "%sN%d",
               i == first                   ? ""
               : row->derivation == PPL_SUB ? "-"
                                            : "+",
               i);
    /* An operand's number is one digit. */
    for (const char *at = row->formula; at && *at; at++)
        APPEND(joined.formula, "%c", at > row->formula && at[-1] == 'N' ? *at + first : *at);
}

static bool are_equal(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

struct ppl_preset_row ppl_perf_join_rows(const struct ppl_perf_cpu *cpu,
                                         const struct ppl_preset_row *large,
                                         const struct ppl_preset_row *small)
{
    /* A name without a prefix counts on both kinds. */
    if (small && small->derivation == large->derivation &&
        are_equal(small->operands, large->operands) && are_equal(small->formula, large->formula))
        return *large;

    memset(&joined, 0, sizeof joined);
    APPEND(joined.note, "%s", large->note ? large->note : "");
    const char *stop = large->note ? ". " : "";
    if (!small) {
        /* Without the qualifier, time on a small core makes the value inexact. */
        add_row(large, cpu->models[0]->pmu, "");
        APPEND(joined.note, "%sEfficiency cores cannot count it", stop);
        return (struct ppl_preset_row){large->code, large->derivation, joined.operands,
                                       large->formula, joined.note};
    }
    add_row(large, cpu->models[0]->pmu, ":own_cores=1");
    add_row(small, cpu->models[1]->pmu, ":own_cores=1");
    if (small->note && !are_equal(small->note, large->note))
        APPEND(joined.note, "%sOn efficiency cores: %s", stop, small->note);
    return (struct ppl_preset_row){large->code, PPL_INFIX, joined.operands, joined.formula,
                                   joined.note};
}
