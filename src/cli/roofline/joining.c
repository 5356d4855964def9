#include "cli/roofline/joining.h"

#include "cli/profile/views.h"
#include "cli/roofline/counters.h"
#include "cli/roofline/work.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <unistd.h>

/* Some 25 samples, whose number may be off by a fifth; regions are timed exactly. */
static const double shortest_function_ns = 25e6, shortest_region_ns = 1e6;
static const double shortest_visit_ns = 20e3; /* a begin and its end take a few microseconds */
static const double coldest_share = 0.001;
static const double fewest_flops_for_each_byte = 1e-4; /* of the nearest level that is known */

/* ---- Time ---- */

static const struct quantity *cpu_time_of(const struct result *result)
{
    EACH_QUANTITY (quantity, result)
        if (quantity->role == ROLE_EVENT && !strcmp(quantity->unit, "ns"))
            return quantity;
    return NULL;
}

static double cpu_ns_at(const struct result *result, const struct place *place)
{
    double ns = work_amount(result, place, cpu_time_of(result));
    return isnan(ns) ? 0 : ns;
}

static int by_time(const void *a, const void *b, void *result)
{
    const struct place *one = *(struct place *const *)a, *two = *(struct place *const *)b;
    int order = CLI_ORDER(cpu_ns_at(result, two), cpu_ns_at(result, one));
    return order ? order : CLI_ORDER(one->id, two->id);
}

static double threads_in_function(const struct profile *profile, const struct site *site)
{
    for (size_t i = 0; i < profile->function_count; i++) {
        const struct profile_function *function = &profile->functions[i];
        if (profile->texts[function->name] == site->function &&
            profile->texts[function->module] == site->module &&
            profile->texts[function->file] == site->file)
            return profile->threads[i];
    }
    return 1;
}

static void add_row(struct roofline *roofline, const struct run *native,
                    const struct result *result, const struct place *place)
{
    struct roofline_row *row = &roofline->rows[roofline->row_count++];
    *row = (struct roofline_row){cli_copy(place->name),
                                 cli_copy(place->site ? place->site->module : ""),
                                 .cpu_ns = cpu_ns_at(result, place), .work = unknown_work};
    /* Time in which a thread slept or had no CPU counts against no ceiling. */
    row->threads = place->site ? threads_in_function(native->profile, place->site)
                               : fmax(1, row->cpu_ns / work_amount(result, place, result->busy));
    if (roofline->method != METHOD_SIMULATED)
        row->threads = fmin(row->threads, (double)sysconf(_SC_NPROCESSORS_ONLN));
    if (place->site && !strcmp(place->name, "[kernel]"))
        row->doubt = cli_copy("not counted");
    else if (row->cpu_ns < (place->site ? shortest_function_ns : shortest_region_ns) ||
             row->cpu_ns < place->visits * shortest_visit_ns)
        row->doubt = cli_copy("too short");
}

/* The places that can be rows, the costliest first. For free(). */
static struct place **hot_places(const struct result *result, size_t *count)
{
    size_t first = result->kind == RESULT_OF_CODE; /* which has the totals */
    struct place **places = cli_allocate(result->place_count + 1, sizeof(struct place *));
    memcpy(places, result->places + first, (result->place_count - first) * sizeof(struct place *));
    qsort_r(places, result->place_count - first, sizeof(struct place *), by_time, (void *)result);
    double whole = first ? cpu_ns_at(result, result->places[0]) : cpu_ns_at(result, places[0]);
    *count = 0;
    while (places[*count] && *count < ROOFLINE_MOST_ROWS &&
           cpu_ns_at(result, places[*count]) > coldest_share * whole)
        ++*count;
    return places;
}

static bool has_row_to_judge(const struct roofline *roofline)
{
    for (size_t i = 0; i < roofline->row_count; i++)
        if (!roofline->rows[i].doubt)
            return true;
    return false;
}

/* A roofline shows neither lines nor callers. */
static void take_notes(struct roofline *roofline, const struct result *from)
{
    for (size_t i = 0; i < from->note_count; i++)
        if (!strstr(from->notes[i], "no line numbers") && !strstr(from->notes[i], "callers") &&
            strncmp(from->notes[i], "0 % ", strlen("0 % ")) != 0)
            result_note(roofline->run, cli_copy(from->notes[i]));
}

static void note_spinning(struct roofline *roofline)
{
    double ns = 0;
    for (size_t i = 0; i < roofline->row_count; i++)
        if (fnmatch("*/lib?([gi])omp*.so*", roofline->rows[i].module, FNM_EXTMATCH) == 0)
            ns += roofline->rows[i].cpu_ns;
    if (ns > roofline->cpu_ns / 10)
        result_note(
            roofline->run,
            cli_print("%.0f %% of the time is in OpenMP's runtime, where threads spin while "
                      "they wait for each other or for a CPU",
                      100 * ns / roofline->cpu_ns));
}

static struct result *view_of(const struct roofline *roofline, const struct run *run)
{
    return roofline->is_of_regions ? run->regions : profile_view(run->profile, BY_SYMBOL);
}

static void free_view(const struct roofline *roofline, struct result *view)
{
    if (!roofline->is_of_regions)
        result_free(view);
}

bool join_time(struct roofline *roofline, const struct run *native)
{
    struct result *view = view_of(roofline, native);
    size_t count = 0;
    struct place **places = view->place_count ? hot_places(view, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        add_row(roofline, native, view, places[i]);
    free(places);
    take_notes(roofline, view);
    if (!roofline->is_of_regions)
        roofline->cpu_ns = cpu_ns_at(view, view->places[0]);
    note_spinning(roofline);
    free_view(roofline, view);
    if (has_row_to_judge(roofline))
        return true;
    if (roofline->is_of_regions)
        cli_warn("no verdict: no region ran for %.0f ms in all and %.0f us a visit; mark longer "
                 "ones, or try '--by function'",
                 shortest_region_ns / 1e6, shortest_visit_ns / 1e3);
    else
        cli_warn("no verdict: the command is too short to sample, as no function ran for %.0f ms; "
                 "give it more work",
                 shortest_function_ns / 1e6);
    return false;
}

/* ---- Work ---- */

static bool is_of_module(const struct place *place, const char *module)
{
    return !strcmp(place->site ? place->site->module : "", module);
}

static bool is_namesake(const struct place *one, const struct place *two)
{
    return !strcmp(one->name, two->name) && !one->site == !two->site &&
           (!one->site ||
            (is_of_module(one, two->site->module) && !strcmp(one->site->file, two->site->file)));
}

static const struct place *namesake_in(const struct result *result, const struct place *place)
{
    for (size_t i = 0; i < result->place_count; i++)
        if (is_namesake(result->places[i], place))
            return result->places[i];
    return NULL;
}

/* Without the CPU at the end, as of dgemm_kernel_ZEN, __exp_fma or solve.avx512f; or 0. */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    while (length && !strchr("_.", name[length - 1]))
        length--;
    return isalpha((unsigned char)name[length]) && !strchr(name, '+') ? length : 0;
}

/*
 * A library that chooses its code by the CPU sees another one under the tool. The stand-in for a
 * function is the only one of its module and stem that ran there and has no samples.
 */
static const struct place *stand_in(const struct place *place, const struct result *native,
                                    const struct result *traced)
{
    const struct place *found = NULL;
    size_t stem = stem_length(place->name);
    for (size_t i = 0; stem > 2 && place->site && i < traced->place_count; i++) {
        const struct place *other = traced->places[i];
        if (!is_of_module(other, place->site->module) || stem_length(other->name) != stem ||
            strncmp(other->name, place->name, stem) != 0 || namesake_in(native, other))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    return found;
}

static void doubt(struct roofline_row *row, const char *reason)
{
    if (!row->doubt)
        row->doubt = cli_copy(reason);
}

static bool has_flops(const struct work *work)
{
    double bytes = isnan(work->bytes[LEVEL_L1]) ? work->bytes[LEVEL_MEMORY] : work->bytes[LEVEL_L1];
    return work_flops(work) > fewest_flops_for_each_byte * bytes;
}

static void join_traced(struct roofline *roofline, struct roofline_row *row,
                        const struct place *place, const struct result *native,
                        const struct result *traced)
{
    const struct place *other = namesake_in(traced, place);
    bool is_stand_in = !other && (other = stand_in(place, native, traced));
    if (other)
        row->work = work_traced(traced, other);
    if (row->doubt)
        return;
    if (is_stand_in && has_flops(&row->work))
        result_note(
            roofline->run,
            cli_print("%s has the flops and bytes of %s, which ran in its place when traced",
                      place->name, other->name));
    if (other && other->visits == place->visits)
        return;
    doubt(row, "runs differ");
    result_note(roofline->run,
                cli_copy("where the runs differ, the traced one did not enter a function, or "
                         "entered a region another number of times; the command must do the same "
                         "work each time"));
}

/* The tool takes many times as long as the same work does natively. */
static void note_hasty_trace(struct roofline *roofline, const struct run *native,
                             const struct run *traced)
{
    double judged_ns = 0;
    for (size_t i = 0; i < roofline->row_count; i++)
        judged_ns += roofline->rows[i].doubt ? 0 : roofline->rows[i].cpu_ns;
    /* Regions may lie inside each other. */
    if (traced->cpu_ns < 2 * fmin(judged_ns, native->cpu_ns))
        result_note(roofline->run,
                    cli_copy("the traced run took hardly more CPU time than the first; if the "
                             "command limits its work by the clock, or found it done, all rates "
                             "are too low"));
}

bool join_work(struct roofline *roofline, const struct run *native, const struct run *counted)
{
    struct result *timed = view_of(roofline, native), *view = view_of(roofline, counted);
    size_t count;
    struct place **places = hot_places(timed, &count);
    bool is_any_missed = false;
    if (native == counted)
        counters_describe(roofline, view);
    for (size_t i = 0; i < count; i++) {
        struct roofline_row *row = &roofline->rows[i];
        bool was_sound = !row->doubt;
        if (native == counted)
            row->work = counters_work(timed, places[i]);
        else
            join_traced(roofline, row, places[i], timed, view);
        if (isnan(work_flops(&row->work)))
            doubt(row, "not counted");
        is_any_missed |= was_sound && row->doubt;
        if (!has_flops(&row->work))
            doubt(row, "no flops");
    }
    free(places);
    free_view(roofline, timed);
    free_view(roofline, view);
    if (native != counted)
        note_hasty_trace(roofline, native, counted);
    if (has_row_to_judge(roofline))
        return true;
    if (is_any_missed && native == counted)
        cli_warn("no verdict: the hot code's flops or bytes were not counted, as happens if others "
                 "hold the counters; try --traced");
    else if (is_any_missed)
        cli_warn("no verdict: the hot code was not counted as it was timed; the command must do "
                 "the same work each time");
    else
        cli_warn("no verdict: the hot code does next to no floating-point arithmetic, which is "
                 "what a roofline is of; 'papillon profile' shows where the time goes");
    return false;
}
