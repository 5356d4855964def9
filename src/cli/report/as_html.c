/* The report as one page that needs nothing else: page.html, with the runs as JSON inside it. */
#include "cli/report/formats.h"
#include "cli/support/base.h"
#include "cli/support/json.h"

#include <stdlib.h>
#include <string.h>

#define PLACE_OF_RUNS "RUNS GO HERE"

static const char page[] =
#include "page.inc"
    ;

/* With no '<' in it, the data cannot end its script element or open a comment. */
static int print_inert(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", out);
        else
            fputc(bytes[i], out);
    }
    return 0;
}

/* Of the first process or thread of each bar. */
static json_t *bar_labels(const struct tree *tree)
{
    char **labels = cli_allocate(tree->bar_count + 1, sizeof *labels);
    for (size_t i = 0; tree->source_count > 1 && i < tree->source_count; i++)
        if (tree->sources[i].place % tree->bar_span == 0)
            labels[tree->sources[i].place / tree->bar_span] = source_label(&tree->sources[i]);
    json_t *json = json_array();
    for (size_t i = 0; i < tree->bar_count; i++) {
        json_array_append_new(json, labels[i] ? json_string(labels[i])
                                              : json_sprintf("thread %zu", i * tree->bar_span));
        free(labels[i]);
    }
    free(labels);
    return json;
}

static void print_run(struct printer *printer, const struct tree *tree)
{
    json_t *run = format_run_json(tree);
    char *extent = format_extent(tree);
    json_object_update_new(
        run, json_pack("{so so sI ss}", "extent", cli_json_text(extent), "bar_labels",
                       bar_labels(tree), "bar_span", (json_int_t)tree->bar_span, "bar_word",
                       tree->source_count > 1 ? format_process_word(tree) : "threads"));
    free(extent);
    if (printer->printed)
        fputc(',', printer->out);
    json_dump_callback(run, print_inert, printer->out, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(run);
}

static void begin(struct printer *printer)
{
    fwrite(page, 1, (size_t)(strstr(page, PLACE_OF_RUNS) - page), printer->out);
}

static void end(struct printer *printer)
{
    fputs(strstr(page, PLACE_OF_RUNS) + strlen(PLACE_OF_RUNS), printer->out);
}

const struct format html_format = {
    .begin = begin, .run = print_run, .end = end, .wants_bars = true};
