/* Every visit as trace-event JSON, for Perfetto and chrome://tracing. Nothing is merged. */
#include "cli/report/runs.h"

#include <math.h>
#include <stdlib.h>

struct track {
    struct cli_json json;
    long long pid, tid;
    const struct region_file *file;
    char *labels[REGION_FIRST_EVENT + REGION_MAX_EVENTS];
    double offset_ns, latest_ns;
};

static void open_event(struct track *track, const char *phase, const char *name)
{
    cli_json_object(&track->json, NULL);
    cli_json_text(&track->json, "ph", phase);
    cli_json_text(&track->json, "name", name);
    cli_json_number(&track->json, "pid", track->pid);
    cli_json_number(&track->json, "tid", track->tid);
}

/* Takes over @p name. */
static void name_track(struct track *track, const char *kind, char *name)
{
    open_event(track, "M", kind);
    cli_json_object(&track->json, "args");
    cli_json_text(&track->json, "name", name);
    cli_json_close(&track->json);
    cli_json_close(&track->json);
    free(name);
}

static void put_arguments(struct track *track, const struct region_thread *thread,
                          const struct region *region)
{
    struct cli_json *json = &track->json;
    cli_json_object(json, "args");
    for (size_t i = REGION_FIRST_EVENT; i < track->file->width; i++)
        cli_json_number(json, track->labels[i], region_value(track->file, thread, region, i));
    if (region->visits != 1)
        cli_json_number(json, "visits", region->visits);
    if (region->unfinished > 0)
        cli_json_number(json, "unfinished", region->unfinished);
    cli_json_close(json);
}

static void print_thread(struct track *track, const struct region_thread *thread)
{
    /* PAPI's files and aggregated ones have no start times. */
    bool timed = !isnan(thread->regions->start_ns);
    name_track(track, "thread_name",
               cli_print("thread %lld%s", thread->id, timed ? "" : " (regions laid end to end)"));
    /* Where the next child of each region goes; the first is for those without a parent. */
    double *next_start = cli_allocate(thread->count + 1, sizeof *next_start);
    for (size_t i = 0; i < thread->count; i++) {
        const struct region *region = &thread->regions[i];
        double length = fmax(region_value(track->file, thread, region, REGION_TIME), 0);
        double start = timed ? track->offset_ns + region->start_ns : next_start[region->parent + 1];
        next_start[i + 1] = start;
        next_start[region->parent + 1] = start + length;
        track->latest_ns = fmax(track->latest_ns, start + length);
        open_event(track, "X", track->file->names + region->name);
        cli_json_number(&track->json, "ts", start / 1e3);
        cli_json_number(&track->json, "dur", length / 1e3);
        put_arguments(track, thread, region);
        cli_json_close(&track->json);
    }
    free(next_start);
}

static const char *quality_of(const struct stated *metric)
{
    return *metric->quality ? metric->quality : "unstated";
}

static void print_file(struct track *track, const struct source *source)
{
    const struct region_file *file = track->file;
    if (track->pid++ == 0) {
        cli_json_object(&track->json, NULL);
        cli_json_text(&track->json, "displayTimeUnit", "ns");
        cli_json_list(&track->json, "traceEvents");
    }
    char process[32];
    source_label(source, process, sizeof process);
    track->tid = 0;
    name_track(track, "process_name",
               cli_print("%s of run %s (time %s)", process, source->run,
                         quality_of(&file->metrics[REGION_TIME])));
    for (size_t i = 0; i < file->width; i++) {
        const struct stated *metric = &file->metrics[i];
        track->labels[i] = cli_print("%s (%s%s%s)", metric->name, metric->unit,
                                     *metric->unit ? ", " : "", quality_of(metric));
    }
    for (size_t i = 0; i < file->thread_count; i++) {
        track->tid++;
        if (file->threads[i].count)
            print_thread(track, &file->threads[i]);
    }
    for (size_t i = 0; i < file->width; i++)
        free(track->labels[i]);
}

/* Traced time has nothing to do with the host's. As in the merge, only ranks start at once. */
static void set_offset(struct track *track, long long origin_ns, long long start_before)
{
    const struct region_header *header = &track->file->header;
    if (header->is_of_command ||
        stated_quality(&track->file->metrics[REGION_TIME], "").origin != PAPILLON_TRACED)
        track->offset_ns = (double)((long double)header->start_ns - origin_ns);
    else if (header->rank >= 0)
        track->offset_ns = 0;
    else if (header->start_ns != start_before)
        track->offset_ns = track->latest_ns;
}

bool runs_print_trace(struct sources *sources, FILE *out)
{
    struct region_file file;
    struct track track = {{out, .is_compact = true, .line_depth = 2}, .file = &file};
    for (size_t first = 0, count; first < sources->count; first += count) {
        count = sources_run_length(sources, first);
        long long origin_ns = sources_earliest_start(sources, first, count), start_before = -1;
        track.latest_ns = 0;
        for (size_t i = first; i < first + count; i++) {
            if (!sources_load(sources, &sources->files[i], &file))
                continue;
            set_offset(&track, origin_ns, start_before);
            start_before = file.header.start_ns;
            print_file(&track, &sources->files[i]);
            region_file_free(&file);
        }
    }
    sources_clear_progress();
    if (track.pid)
        cli_json_end(&track.json);
    return track.pid;
}
