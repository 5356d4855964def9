#include "cli/report/runs.h"

#include "cli/report/run_notes.h"
#include "cli/report/visits.h"
#include "cli/results/metrics.h"

#include <stdlib.h>

/*
 * A simulated machine and its clock begin anew with each program. Ranks stand for a job that starts
 * at once; other programs take turns, as a simulator's threads do.
 */
static void set_offset(const struct result *result, struct visits *visits,
                       const struct source *source, const struct source *before)
{
    const struct region_header *header = &source->header;
    /* The time of stat is the host's, whatever the machine. */
    papillon_origin_t origin = header->is_of_command
                                   ? result->origin
                                   : stated_quality(&visits->file->metrics[REGION_TIME], "").origin;
    if (origin == PAPILLON_MEASURED)
        visits->offset_ns = (double)((long double)header->start_ns - visits->origin_ns);
    else if (header->rank < 0 && before && before->header.start_ns != header->start_ns)
        visits->offset_ns = visits->latest_ns + 1;
}

static bool add_file(struct merge *merge, const struct source *source, const struct source *before,
                     struct visits *visits)
{
    if (!visits_place(visits, merge->result))
        return false;
    if (before && strcmp(before->header.host, source->header.host) != 0)
        merge_end_host(merge);
    run_notes_of_file(merge->result, source, before, visits->file);
    metrics_define(merge->result, visits->file->metric_definitions);
    merge->result->mixes_passes |= visits->file->is_of_passes;
    set_offset(merge->result, visits, source, before);
    source_label(source, merge->worker.process, sizeof merge->worker.process);
    visits_merge(visits, merge, source->place);
    return true;
}

/* The merge has taken each command for one thread. */
static void forget_threads(struct result *result)
{
    result->threads = 0;
    EACH_QUANTITY (quantity, result)
        if (place_value(result->places[0], quantity)->parts)
            place_value(result->places[0], quantity)->parts->threads = (struct series){0};
}

/* A file has each event's first pass, so two operands may be of different runs. */
static void doubt_formulas(struct result *result)
{
    EACH_QUANTITY (quantity, result) {
        if (!quantity->formula)
            continue;
        quantity->is_estimate |= quantity->operand_count > 1;
        merge_apply_formula(result, quantity);
        if (quantity->operand_count > 1)
            result_note(result, cli_copy("what is computed here from the totals of several passes "
                                         "is an estimate; each file has its own metrics"));
    }
}

static void finish(struct merge *merge, const struct source *latest, const char *missing)
{
    struct result *result = merge->result;
    struct quantity *time = result_find(result, ROLE_CLOCK, REGION_TIME_NAME);
    time->label = "time";
    result->busy->quality = result->busy_on_hosts->quality = time->quality;
    merge_end_host(merge);
    merge_end(merge);
    result->host = cli_copy(result->hosts == 1 ? latest->header.host : "");
    run_notes_of_whole(result, &latest->header, missing);
    /* A traced command's elapsed time is Valgrind's, which suits no rate. */
    struct quantity *busy = result->busy;
    if (result->is_of_commands && result->origin == PAPILLON_TRACED)
        result->busy = result->busy_on_hosts = NULL;
    metrics_derive(result);
    if (result->mixes_passes)
        doubt_formulas(result);
    result->busy = busy;
    if (result->is_of_commands)
        forget_threads(result);
}

struct result *runs_merge(struct sources *sources, size_t first, size_t count, unsigned ways)
{
    struct merge merge = {0};
    struct result *result = result_new(RESULT_OF_PATHS);
    const struct source *latest = NULL;
    struct region_file file;
    struct visits visits = {&file, .origin_ns = sources_earliest_start(sources, first, count)};
    bool wants_bars = ways & RUNS_WITH_BARS;
    result->bars_are_threads = count == 1;
    result->is_flat = ways & RUNS_FLAT;
    for (const struct source *source = &sources->files[first];
         source < &sources->files[first + count]; source++) {
        if (!sources_load(sources, source, &file))
            continue;
        if (!merge.result)
            merge_begin(&merge, result, !wants_bars ? 0 : count > 1 ? count : file.thread_count);
        if (add_file(&merge, source, latest, &visits))
            latest = source;
        else
            sources_reject(sources, source->path,
                           "the run is past the limit of 1,000,000 call paths times metrics, or "
                           "of 384 events; --format trace has no such limit");
        region_file_free(&file);
    }
    sources_clear_progress();
    char *missing = sources_missing_ranks(sources, first, count);
    if (latest)
        finish(&merge, latest, missing);
    else
        result_free(result);
    free(missing);
    return latest ? result : NULL;
}

bool runs_print(struct sources *sources, const struct format *format, struct view view, FILE *out)
{
    struct printer printer = {out, .view = view};
    unsigned ways = (format->wants_bars ? RUNS_WITH_BARS : 0) | (view.is_flat ? RUNS_FLAT : 0);
    for (size_t first = 0, count; first < sources->count; first += count) {
        count = sources_run_length(sources, first);
        struct result *result = runs_merge(sources, first, count, ways);
        if (result)
            format_print(format, &printer, result);
        result_free(result);
    }
    sources->failed |= printer.failed;
    return format_end(format, &printer);
}
