/* The one writer for each format. Each takes any kind of result that the format suits. */
#ifndef CLI_RESULTS_FORMATS_H
#define CLI_RESULTS_FORMATS_H

#include "cli/results/comparison.h"
#include "cli/support/json.h"
#include "cli/support/table.h"

/** What to show of call paths. All zero is the default. */
struct view {
    const char *sort; /* the cost: "time", "self", "inclusive" or an event */
    size_t limit;     /* on the rows */
    bool is_flat;     /* a place for each name, not for each call path */
    bool is_full;
    enum view_by by;
};

/** Several results may go to one printer: the runs of a report, or a series as it grows. */
struct printer {
    FILE *out;
    size_t printed;
    bool is_series;   /* a sensor's latest moment is one of many */
    bool with_absent; /* show sensors that were never sampled */
    bool is_brief;    /* of a node's meters, show the main ones */
    bool is_overview; /* several short views of one profile */
    struct view view;
    bool failed; /* the view could not be had, which has been said */
    struct cli_json json;
};

struct format {
    void (*print[RESULT_KINDS])(struct printer *printer, const struct result *result);
    void (*end)(struct printer *printer); /* after the last of one or more; may be NULL */
    void (*print_changes)(FILE *out, const struct comparison *comparison);
    /* A series takes the first once, the second for each interval, and then print for its totals.
     */
    void (*begin_intervals)(struct printer *printer, const struct result *result);
    void (*print_interval)(struct printer *printer, const struct result *result);
    bool wants_bars;
};

extern const struct format table_format, csv_format, json_format, html_format, prometheus_format,
    markdown_format;

void format_print(const struct format *format, struct printer *printer,
                  const struct result *result);

/** False if nothing was printed. */
bool format_end(const struct format *format, struct printer *printer);

/** Says on stderr what a table says in words, beside a format for programs. */
void format_warn(const struct result *result);

/* ---- What the writers share ---- */

/** What stands before a value of this status in a table, such as "~". */
const char *format_sign(papillon_status_t status);

/** Appends what the signs mean, of the @p statuses whose bits are set. */
void format_explain_signs(char **text, unsigned statuses);

/** A value after @p sign, in a unit that suits it; or "-". For free(). */
char *format_amount(const char *sign, long double amount, const char *unit, bool is_rounded);

/** Fills a cell with that, whole and without a sign. */
void format_quantity_cell(struct cli_table *table, long double amount, const char *unit);

/** Its name without the component or the PMU. */
const char *format_short_name(const struct quantity *quantity);

/** Why a quantity has no value, with its name. For free(). */
char *format_error(const struct quantity *quantity);

/** "4 ranks, 8 threads on 2 hosts", for free(). */
char *format_extent(const struct result *result);

/** "ranks", or "processes" unless each is a rank. */
const char *format_process_word(const struct result *result);

/** Of a whole command: its quantities in turn, of which the elapsed time is shown last. */
static inline const struct quantity *format_in_turn(const struct result *result, size_t turn)
{
    return result->quantities[(turn + 1) % result->quantity_count];
}

/** The same for its places: the threads, and then the whole. */
static inline const struct place *format_place_in_turn(const struct result *result, size_t turn)
{
    return result->places[(turn + 1) % result->place_count];
}

/** The command, or else the processes or CPUs, that stat counted. For free(). */
char *format_subject(const struct result *result);

/** Of a series: the moment that is printed. */
static inline const struct place *format_latest(const struct result *result)
{
    return result->places[result->place_count - 1];
}

/** Never NULL: that of the totals is empty. */
const struct site *format_site(const struct place *place);

/** The name of its file or, failing that, its module, without the folder. */
const char *format_site_file(const struct site *site);

/** Whether a result of sensors is of any node's meters, rather than of POWER9's OCCs. */
static inline bool format_has_meters(const struct result *result)
{
    return result->quantities[0]->component != NULL;
}

bool format_shows_sensor(const struct printer *printer, const struct result *result,
                         const struct quantity *sensor);

/** In its own unit; NAN if the sensor is no counter. */
long double format_total(const struct result *result, const struct quantity *sensor);

/** In joules; NAN if the sensor has none. */
long double format_energy(const struct result *result, const struct quantity *sensor);

/** Its status if it is an estimate, which its origin would hide; "" if the sensor has none. */
const char *format_energy_quality(const struct result *result, const struct quantity *sensor);

#endif
