#include "cli/profile/views.h"

#include "cli/profile/grouping.h"
#include "cli/results/metrics.h"

#include <math.h>

/* With the metrics, a view then takes about 250 MB at most. */
enum { MOST_ROWS = 250000, MOST_VALUES = 800000 };

static char *copy_or_null(const char *text)
{
    return text ? cli_copy(text) : NULL;
}

static void put(struct place *place, struct quantity *event, uint64_t self, uint64_t inclusive)
{
    place_put(place, event, inclusive, event->quality);
    if (event->quality.status != PAPILLON_ABSENT)
        value_edit_parts(place_edit(place, event))->exclusive = (double)self;
}

struct result *profile_view_begin(const struct profile *profile, enum view_by by)
{
    const struct result *run = profile->run;
    struct result *view = result_new(RESULT_OF_CODE);
    view->by = by;
    view->is_flat = by != BY_TREE;
    view->is_sampled = profile->is_sampled;
    view->conditions = run->conditions;
    view->origin = run->origin;
    view->ranks = run->ranks;
    view->definitions = json_incref(run->definitions);
    view->command = copy_or_null(run->command);
    for (size_t i = 0; i < run->note_count; i++)
        result_note(view, cli_copy(run->notes[i]));
    struct place *whole = result_place(view, NULL, "total");
    EACH_QUANTITY (event, run) {
        struct quantity *copy = result_add(view, ROLE_EVENT, event->name, event->unit);
        copy->error = copy_or_null(event->error);
        copy->quality = event->quality;
        copy->sampling = event->sampling;
        copy->scope.kind = PAPILLON_PROCESS;
        uint64_t total = profile_total(profile, event->index);
        put(whole, copy, total, total);
    }
    return view;
}

char *profile_view_title(const struct site *site, enum view_by by)
{
    const char *function = *site->function ? site->function : "(unknown)";
    if (by == BY_FILE)
        return *site->file     ? cli_copy(site->file)
               : *site->module ? cli_print("%s (no source)", site->module)
                               : cli_copy(function);
    if (by != BY_LINE)
        return cli_copy(function);
    return site->line ? cli_print("%s:%u", basename(site->file), site->line)
                      : cli_print("%s (no line)", function);
}

/* A group's largest share of any event. In a tree, none then outweighs its parent. */
static double *weigh(struct grouping *grouping)
{
    double *weights = cli_allocate(grouping->count, sizeof *weights);
    for (size_t event = 0; event < grouping->profile->event_count; event++) {
        double total = (double)grouping_tally(grouping, event);
        for (size_t i = 0; total > 0 && i < grouping->count; i++) {
            const struct group *group = &grouping->groups[i];
            double self = grouping->by == BY_TREE ? 0 : (double)group->self;
            /* Any number of callers may have all of it in them, and must not crowd out the work. */
            weights[i] = fmax(weights[i], (self + (double)group->inclusive / 1024) / total);
        }
    }
    return weights;
}

static int by_weight(const void *a, const void *b, void *weights)
{
    uint32_t one = *(const uint32_t *)a, two = *(const uint32_t *)b;
    int order = CLI_ORDER(((double *)weights)[two], ((double *)weights)[one]);
    return order ? order : CLI_ORDER(one, two);
}

/* The costliest first. Gives the place of each group, or NULL. */
static struct place **add_places(struct result *view, struct grouping *grouping)
{
    double *weights = weigh(grouping);
    uint32_t *order = cli_allocate(grouping->count, sizeof *order), count = 0;
    for (uint32_t i = 0; i < grouping->count; i++)
        if (weights[i] > 0)
            order[count++] = i;
    qsort_r(order, count, sizeof *order, by_weight, weights);
    free(weights);

    size_t most = MOST_VALUES / view->quantity_count;
    most = most < MOST_ROWS ? most : MOST_ROWS;
    view->omitted_places = count > most ? count - most : 0;
    struct place **places = cli_allocate(grouping->count, sizeof(struct place *));
    for (size_t i = 0; i < count - view->omitted_places; i++) {
        uint32_t parent = grouping->groups[order[i]].parent;
        struct site site = grouping_site(grouping, order[i]);
        char *title = profile_view_title(&site, grouping->by);
        places[order[i]] =
            result_add_site(view, parent == PPL_VACANT ? NULL : places[parent], title, &site);
        free(title);
    }
    free(order);
    return places;
}

struct result *profile_view(const struct profile *profile, enum view_by by)
{
    struct result *view = profile_view_begin(profile, by);
    struct grouping grouping = grouping_begin(profile, by);
    struct place **places = add_places(view, &grouping);
    /* From the last, so that each place gets its room at once. */
    for (size_t event = profile->event_count; event-- > 0;) {
        grouping_tally(&grouping, event);
        for (size_t i = 0; i < grouping.count; i++)
            if (places[i])
                put(places[i], view->quantities[event], grouping.groups[i].self,
                    grouping.groups[i].inclusive);
    }
    free(places);
    grouping_end(&grouping);
    metrics_derive(view);
    return view;
}

static void print_view(const struct format *format, struct printer *printer,
                       const struct profile *profile, enum view_by by)
{
    struct result *view = profile_view(profile, by);
    format_print(format, printer, view);
    result_free(view);
}

static bool has_lines(const struct profile *profile)
{
    for (size_t i = 0; i < profile->node_count; i++)
        if (profile->nodes[i].frame.line)
            return true;
    return false;
}

void profile_print(const struct format *format, struct printer *printer,
                   const struct profile *profile)
{
    enum view_by by = printer->view.by;
    printer->is_overview = !by && !printer->view.is_flat && format == &table_format;
    print_view(format, printer, profile, by ? by : BY_FUNCTION);
    if (printer->is_overview && !printer->failed && has_lines(profile))
        print_view(format, printer, profile, BY_LINE);
    format_end(format, printer);
}
