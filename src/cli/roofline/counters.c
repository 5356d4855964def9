#include "cli/roofline/counters.h"

#include "cli/groups/catalog.h"
#include "cli/groups/groups.h"
#include "cli/profile/collector.h"
#include "cli/roofline/work.h"

#include <math.h>

/* A build without libdw has none. */
#pragma weak sampled_collector

enum { FLOPS, MEMORY_BYTES, NEEDED, VECTOR_SHARE = NEEDED, SINGLE_FLOPS };
static const char *const metrics[] = {"flops", "memory_bytes", "vector_share", "sp_flops", NULL};

/* The lines that a cache gives are those that the one before it misses. */
static const char *const fetches[LEVELS] = {[LEVEL_L2] = "PAPI_L1_DCM", [LEVEL_L3] = "PAPI_L2_TCM"};

static bool can_take(const char *event, const struct recipe_limits *limits)
{
    int code;
    if (PAPI_event_name_to_code(event, &code) != PAPI_OK || PAPI_query_event(code) != PAPI_OK)
        return false;
    char *why = limits->refusal ? limits->refusal(event, code) : NULL;
    bool is_refused = why;
    free(why);
    return !is_refused;
}

char *counters_plan(bool are_sampled, char **events, char **why_not)
{
    struct recipe_limits limits = {0};
    if (are_sampled && &sampled_collector)
        limits = (struct recipe_limits){.no_node = "the memory controllers know no functions",
                                        .needs_natives = true,
                                        .refusal = sampled_collector.refusal};
    *why_not = NULL;
    for (size_t i = 0; i < NEEDED && !*why_not; i++) {
        struct recipe *recipe = recipe_find(catalog_metric(metrics[i], NULL), &limits);
        if (recipe->why_missing)
            *why_not = cli_print("no %s: %s", metrics[i], recipe->why_missing);
        recipe_free(recipe);
    }
    if (*why_not)
        return NULL;
    for (enum level level = 0; level < LEVELS; level++)
        if (fetches[level] && can_take(fetches[level], &limits))
            cli_append(events, ",%s", fetches[level]);
    return groups_plan_metrics(metrics, &limits, events);
}

static const struct quantity *metric_of(const struct result *result, size_t which)
{
    return result_find(result, ROLE_METRIC, metrics[which]);
}

void counters_describe(struct roofline *roofline, const struct result *result)
{
    const struct quantity *bytes = metric_of(result, MEMORY_BYTES);
    roofline->lacks_widths = !metric_of(result, VECTOR_SHARE);
    roofline->has_measured_memory = bytes && !bytes->is_estimate;
    if (roofline->lacks_widths)
        result_note(roofline->run, cli_copy("all flops are held to the peak of vectors"));
    if (!metric_of(result, SINGLE_FLOPS))
        result_note(roofline->run, cli_copy("all flops are held to the peaks of double precision"));
    EACH_QUANTITY (event, result)
        if (roofline->is_of_regions && event->role == ROLE_EVENT &&
            event->quality.status == PAPILLON_SCALED)
            result_note(roofline->run, cli_copy("the events took turns on the counters, so flops "
                                                "and bytes are scaled up"));
}

static double line_size(void)
{
    int size = PAPI_get_hardware_info()->mem_hierarchy.level[0].cache[0].line_size;
    return size > 0 ? (double)size : NAN;
}

/* @p share is a fraction, or NAN for the @p usual one. */
static double within_one(double share, double usual)
{
    return isnan(share) ? usual : fmin(fmax(share, 0), 1);
}

struct work counters_work(const struct result *result, const struct place *place)
{
    double n[SINGLE_FLOPS + 1];
    for (size_t i = 0; i < CLI_COUNT_OF(n); i++)
        n[i] = work_amount(result, place, metric_of(result, i));
    struct work work = unknown_work;
    if (!(n[FLOPS] >= 0 && n[MEMORY_BYTES] >= 0))
        return work;
    double vector = within_one(n[VECTOR_SHARE] / 100, 1);
    double single = within_one(n[SINGLE_FLOPS] / n[FLOPS], 0);
    for (int width = 0; width < CEILINGS_WIDTHS; width++) {
        double flops = n[FLOPS] * (width == CEILINGS_VECTOR ? vector : 1 - vector);
        work.flops[width][CEILINGS_SINGLE] = round(flops * single);
        work.flops[width][CEILINGS_DOUBLE] = round(flops * (1 - single));
    }
    for (enum level level = 0; level < LEVELS; level++)
        if (fetches[level])
            work.bytes[level] =
                line_size() *
                work_amount(result, place, result_find(result, ROLE_EVENT, fetches[level]));
    work.bytes[LEVEL_MEMORY] = round(n[MEMORY_BYTES]);
    return work;
}
