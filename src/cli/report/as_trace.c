/* Every visit as trace-event JSON, for Perfetto and chrome://tracing. */
#include "cli/report/formats.h"
#include "cli/support/base.h"
#include "cli/support/json.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

struct track {
    FILE *out;
    json_int_t pid, tid;
};

static void print_event(const struct track *track, const char *separator, json_t *event)
{
    json_object_set_new(cli_need(event), "pid", json_integer(track->pid));
    json_object_set_new(event, "tid", json_integer(track->tid));
    fputs(separator, track->out);
    json_dumpf(event, track->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

/* Takes over @p name. */
static void name_track(const struct track *track, const char *separator, const char *kind,
                       char *name)
{
    print_event(
        track, separator,
        json_pack("{ss ss s{so}}", "ph", "M", "name", kind, "args", "name", cli_json_text(name)));
    free(name);
}

static json_t *arguments(const struct profile *profile, const struct profile_thread *thread,
                         const struct profile_region *region, char *const *labels)
{
    json_t *json = json_object();
    for (size_t i = PROFILE_FIRST_EVENT; i < profile->metric_count; i++)
        json_object_set_new(
            json, labels[i],
            cli_json_number(thread->values[region->row * profile->metric_count + i]));
    if (region->visits != 1)
        json_object_set_new(json, "visits", cli_json_number(region->visits));
    if (region->unfinished > 0)
        json_object_set_new(json, "unfinished", cli_json_number(region->unfinished));
    return json;
}

static void print_thread(const struct track *track, const struct profile *profile,
                         const struct profile_thread *thread, double offset_ns, char *const *labels)
{
    /* PAPI's files and aggregated ones have no start times. */
    bool timed = !isnan(thread->regions->start_ns);
    name_track(track, ",\n", "thread_name",
               cli_print("thread %lld%s", thread->id, timed ? "" : " (regions laid end to end)"));
    /* Where the next child of each region goes; the first is for those without a parent. */
    double *next_start = cli_allocate(thread->count + 1, sizeof *next_start);
    for (size_t i = 0; i < thread->count; i++) {
        const struct profile_region *region = &thread->regions[i];
        double length = fmax(thread->values[region->row * profile->metric_count + PROFILE_TIME], 0);
        double start = timed ? offset_ns + region->start_ns : next_start[region->parent + 1];
        next_start[i + 1] = start;
        next_start[region->parent + 1] = start + length;
        print_event(track, ",\n",
                    json_pack("{ss so so so so}", "ph", "X", "name",
                              cli_json_text(profile->names + region->name), "ts",
                              cli_json_number(start / 1e3), "dur", cli_json_number(length / 1e3),
                              "args", arguments(profile, thread, region, labels)));
    }
    free(next_start);
}

static void print_file(struct printer *printer, const struct source *source,
                       const struct profile *profile, long long origin_ns)
{
    struct track track = {printer->out, (json_int_t)printer->printed + 1, 0};
    char *process = source_label(source);
    name_track(&track, printer->printed ? ",\n" : "", "process_name",
               cli_print("%s of run %s (time %s)", process, source->run,
                         profile->metrics[PROFILE_TIME].quality));
    free(process);

    char *labels[PROFILE_FIRST_EVENT + PROFILE_MAX_EVENTS];
    for (size_t i = 0; i < profile->metric_count; i++) {
        const struct profile_metric *metric = &profile->metrics[i];
        char *label = cli_print("%s (%s%s%s)", metric->name, metric->unit,
                                *metric->unit ? ", " : "", metric->quality);
        labels[i] = cli_valid_text(label);
        free(label);
    }
    double offset_ns = (double)((long double)source->header.start_ns - (long double)origin_ns);
    for (size_t i = 0; i < profile->thread_count; i++) {
        track.tid++;
        if (profile->threads[i].count)
            print_thread(&track, profile, &profile->threads[i], offset_ns, labels);
    }
    for (size_t i = 0; i < profile->metric_count; i++)
        free(labels[i]);
}

static void begin(struct printer *printer)
{
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", printer->out);
}

static void end(struct printer *printer)
{
    fputs("\n]}\n", printer->out);
}

const struct format trace_format = {.begin = begin, .file = print_file, .end = end};
