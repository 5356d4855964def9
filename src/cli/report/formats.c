#include "cli/report/formats.h"

#include "cli/support/base.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 1000 };

static long long earliest_start(const struct source *files, size_t count)
{
    long long earliest = files->header.start_ns;
    for (size_t i = 1; i < count; i++)
        if (files[i].header.start_ns > 0 && (files[i].header.start_ns < earliest || !earliest))
            earliest = files[i].header.start_ns;
    return earliest;
}

static void before_output(const struct format *format, struct printer *printer)
{
    if (printer->printed == 0 && format->begin)
        format->begin(printer);
}

static void print_run(const struct format *format, struct printer *printer, struct sources *sources,
                      size_t first, size_t count)
{
    struct tree tree;
    tree_begin(&tree, &sources->files[first], count, format->wants_bars);
    long long origin_ns = earliest_start(&sources->files[first], count);
    for (size_t i = first; i < first + count; i++) {
        struct profile profile;
        if (!sources_load(sources, i, &profile))
            continue;
        if (format->file) {
            before_output(format, printer);
            format->file(printer, &sources->files[i], &profile, origin_ns);
            printer->printed++;
        } else if (!tree_add(&tree, &sources->files[i], &profile)) {
            sources_reject(sources, sources->files[i].path,
                           "the run is past the limit of 1,000,000 call paths times metrics, or "
                           "of 384 events; --format trace has no such limit");
        }
        profile_free(&profile);
    }
    sources_clear_progress();
    if (tree.processes) {
        tree_finish(&tree);
        before_output(format, printer);
        format->run(printer, &tree);
        printer->printed++;
    }
    tree_free(&tree);
}

bool format_print(const struct format *format, struct printer *printer, struct sources *sources)
{
    for (size_t first = 0, count; first < sources->count; first += count) {
        count = sources_run_length(sources, first);
        print_run(format, printer, sources, first, count);
    }
    if (printer->printed && format->end)
        format->end(printer);
    return printer->printed;
}

char *format_path_text(const char *parent, const char *name)
{
    if (!parent)
        return cli_copy(name);
    size_t length = strlen(parent);
    const char *kept =
        length > LONGEST_PATH ? strchrnul(parent + length - LONGEST_PATH, '/') : parent;
    return cli_print("%s%s/%s", kept == parent ? "" : "...", kept, name);
}

void format_quantity_cell(struct cli_table *table, double value, const char *unit)
{
    /* The event's name says that already. */
    bool is_count = !*unit || strcmp(unit, "cycles") == 0;
    struct cli_number number = cli_quantity(value, unit);
    if (is_count || !isfinite(value))
        cli_table_cell(table, "%s", number.text);
    else
        cli_table_cell(table, "%s %s", number.text, number.unit);
}

const char *format_process_word(const struct tree *tree)
{
    return tree->ranks == tree->processes ? "ranks" : "processes";
}

char *format_extent(const struct tree *tree)
{
    char processes[64] = "", hosts[sizeof tree->latest->header.host + 8] = "";
    if (tree->processes > 1)
        snprintf(processes, sizeof processes, "%zu %s, ", tree->processes,
                 format_process_word(tree));
    if (tree->hosts > 1)
        snprintf(hosts, sizeof hosts, " on %zu hosts", tree->hosts);
    else if (tree->latest->header.host[0])
        snprintf(hosts, sizeof hosts, " on %s", tree->latest->header.host);
    return cli_print("%s%zu thread%s%s", processes, tree->threads, tree->threads == 1 ? "" : "s",
                     hosts);
}
