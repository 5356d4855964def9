/*
 * The one model of a measurement: a value of each quantity at each place.
 *
 * A quantity is an event, a clock or something computed from them. A place is where values belong:
 * the whole command, a call path, a piece of code, or a moment of a series.
 */
#ifndef CLI_RESULTS_RESULT_H
#define CLI_RESULTS_RESULT_H

#include "cli/support/base.h"
#include "common/formula.h"
#include "common/quality.h"

#include <time.h>

enum { RESULT_MAX_VALUES = 1000000, RESULT_MAX_NOTES = 40, RESULT_MAX_MOMENTS = 24 };

/** From this part of its length on, an interval is whole. It is short if the last was late. */
#define WHOLE_INTERVAL 0.9

/** The clock that every result of regions has. */
#define REGION_TIME_NAME "real_time_nsec"

enum role {
    ROLE_EVENT,
    ROLE_CLOCK,
    ROLE_METRIC,
    ROLE_OPERAND, /* it serves another quantity, and is not shown */
};

/** What an event of a sampled profile was estimated from. */
struct sampling {
    long long samples, lost;
    long long throttled; /* how often the kernel held them back */
};

struct quantity {
    size_t index;
    char *name, *unit;
    const char *label; /* what people read; the name, unless it is set to a lasting text */
    char *error;       /* why it has no value, or NULL */
    enum role role;
    bool is_level; /* visits give its mean, not their sum */
    bool is_ratio; /* it does not add up, and its formula was not saved */
    papillon_scope_t scope;
    papillon_quality_t quality; /* its origin, and the worst status of its values */
    bool is_scope_guessed;      /* its file is PAPI's, or of Papillon 0.1 */
    bool is_unstated;           /* its file, which PAPI wrote, says nothing of quality */

    /* If it has a formula, that is applied last, to the merged values of these. */
    struct ppl_formula *formula;
    const struct quantity *operands[PAPI_MAX_INFO_TERMS];
    size_t operand_count;
    double least_ns;   /* over a time that is no longer, the formula would mislead */
    bool is_estimate;  /* however exact the operands are */
    bool is_asked_for; /* a metric of a group that the user named */
    bool is_by_thread; /* under stat --per-thread, each thread has a value of it */

    struct sampling sampling;

    /* Of a sensor. */
    char *description;
    int occ;
    const struct quantity *energy; /* since the first reading; or NULL */
    const char *component;         /* a lasting text; NULL for a sensor of an OCC */
    const struct quantity *total;  /* of a counter, since the device's or its own start; or NULL */
    const char *part_of;           /* a lasting word for the meter that includes it; or NULL */
    bool is_detail;                /* a brief table leaves it out */
    bool is_setting;               /* a limit or a rating */
};

/** A summary of numbers, one from each visit, thread or process. */
struct series {
    double sum, least, most;
    double squares; /* of the distances from the mean */
    uint32_t count;
    uint32_t highest; /* the worker that gave the most */
};

/** Passes over NAN. */
void series_add(struct series *series, double number, size_t worker);

/** Each is NAN if the series is too short for it. */
struct summary {
    double least, mean, most;
    double deviation; /* of a sample */
    double imbalance; /* by how many percent the most lies above the mean */
} series_summary(const struct series *series);

struct amount {
    double inclusive, exclusive;
};

static inline void amount_add(struct amount *sum, double share, struct amount part)
{
    sum->inclusive += share * part.inclusive;
    sum->exclusive += share * part.exclusive;
}

/** What a total is made of. */
struct parts {
    double exclusive;
    struct series visits, threads, processes;
    float *bars; /* result.bar_count of them, or NULL */

    struct amount thread, process; /* of those that are being merged */
};

struct value {
    long double amount; /* which holds every 64-bit count exactly; NAN if it is absent */
    papillon_status_t status;
    struct parts *parts; /* see value_parts() */
};

/** Where a row of a profile is in the code. Texts are not owned, and are "" if they do not apply.
 */
struct site {
    const char *function, *module, *file;
    unsigned line;    /* or 0 */
    bool is_inlined;  /* wherever it ran */
    const char *text; /* of the line, without its indent; or NULL */
};

struct place {
    struct place *parent; /* or NULL */
    char *name;
    size_t id; /* its position in result.places */
    unsigned depth;
    struct timespec time; /* of a moment, or when a command last began */
    double visits, unfinished;
    size_t threads; /* that entered it */
    struct value *values;
    size_t value_count;
    struct site *site; /* or NULL */

    double thread_visits, thread_ns, process_visits; /* of those that are being merged */
};

/** A thread of a process, such as "rank 3". */
struct worker {
    char process[32];
    long long thread;
};

/** Two results are compared only if these agree. "" and -1 say nothing. */
struct conditions {
    char machine[128], models[16], domain[24];
    char ended[16]; /* "exit", or what cut the run short */
    long long exit_status;
    char threads_counted[8]; /* "all"; here "" means that each region counted its own thread */
    char counted[16];        /* "processes" or "CPUs"; here "" means a command */
    long long lost_visits;
    char uncounted[400]; /* a part of the run that the values lack, and why */
};

enum result_kind {
    RESULT_OF_COMMAND, /* or of processes or CPUs; any places after the first are threads */
    RESULT_OF_PATHS,
    RESULT_OF_SENSORS,
    RESULT_OF_CODE, /* a view of a profile; its first place has the totals, and the others a site */
    RESULT_KINDS
};

/** What a row of a profile is. A symbol is a function with what was inlined into it. */
enum view_by { BY_DEFAULT, BY_FUNCTION, BY_SYMBOL, BY_LINE, BY_FILE, BY_TREE };

/** By value, from BY_FUNCTION on, and ending in NULL. */
extern const char *const view_by_names[];

struct result {
    enum result_kind kind;
    bool is_saved;       /* its totals were read, not merged */
    bool is_flat;        /* a place is a name, whatever its call path */
    bool is_of_commands; /* its one place is each rank's whole command; threads are not known */
    bool mixes_passes;   /* it is merged from results of stat that took several passes */
    papillon_job_t job;  /* of a counted command */
    size_t passes;       /* the same: the runs that one value of each event took */
    struct conditions conditions;
    papillon_origin_t origin;
    char *run, *command, *host; /* the last is "" unless there is just one */
    char *const *words;         /* of a counted command; not owned */
    char *notice;               /* what the values are, if they are not this machine's; or NULL */
    char *notes[RESULT_MAX_NOTES];
    size_t note_count;

    struct json_t *definitions; /* of the metrics of groups; or NULL. See metrics.h. */
    struct quantity **quantities;
    size_t quantity_count;
    /* What rates are over: the time in which any thread was at work, and its sum over hosts. */
    struct quantity *busy, *busy_on_hosts;

    struct place **places; /* parents before their children */
    size_t place_count;
    void *index; /* of places, by parent and name */

    /* Of stat. See intervals.h. */
    char *target;              /* the processes or CPUs that were counted; NULL for a command */
    long long interval_ns;     /* 0 unless it is a series */
    long long interval_end_ns; /* since the start */

    /* Of a profile. */
    enum view_by by;
    bool is_sampled;
    size_t omitted_places; /* the cheapest, for which there was no room */

    size_t hosts, processes, ranks, threads;
    struct worker *workers; /* those that a series names */
    /* A bar is the highest of bar_span processes; of threads, if there is only one process. */
    size_t bar_count, bar_span;
    struct worker *bar_workers; /* the first of each bar */
    bool bars_are_threads;
};

#define EACH_QUANTITY(each, result)                                                              \
    for (struct quantity * (each), **next_ = (result)->quantities;                               \
         (size_t)(next_ - (result)->quantities) < (result)->quantity_count && ((each) = *next_); \
         next_++)

/** An empty result, for result_free(). */
struct result *result_new(enum result_kind kind);
void result_free(struct result *result);

/** Takes over @p text, a remark on the whole result. */
void result_note(struct result *result, char *text);

/** Records and notes a part of the run that the values lack, unless @p text is "". */
void result_lacks(struct result *result, const char *text);

/** Appends a quantity, which is absent until it gets a value. */
struct quantity *result_add(struct result *result, enum role role, const char *name,
                            const char *unit);

/** NULL if there is none. */
struct quantity *result_find(const struct result *result, enum role role, const char *name);

/** Takes back the latest quantity, which has no values. */
void result_drop_last(struct result *result);

/** The place of this name inside @p parent, which may be NULL. It is appended if it is new. */
struct place *result_place(struct result *result, struct place *parent, const char *name);

/** Appends a place, whose name need not be new, with a copy of @p site. */
struct place *result_add_site(struct result *result, struct place *parent, const char *name,
                              const struct site *site);

/** Appends a moment, and drops the oldest if there are too many. */
struct place *result_moment(struct result *result, struct timespec time);

/** Takes back the latest places, so that @p count remain. */
void result_truncate(struct result *result, size_t count);

/** Puts each of @p count places below its parent, which comes earlier. Siblings keep their order.
 */
void result_order_depth_first(const struct result *result, const struct place **places,
                              size_t count);

/** The visits that had no end of their own. */
double result_unfinished(const struct result *result);

/** Frees what a comparison does not need. */
void result_drop_parts(struct result *result);

/** "outer/inner", cut at the front if it is long. For free(). */
char *place_path(const struct place *place);

const struct value *place_value(const struct place *place, const struct quantity *quantity);

/** The same, for changing it. It lasts until the place gets another value. */
struct value *place_edit(struct place *place, const struct quantity *quantity);

/** Sets a value, and includes its quality in the quantity's. */
void place_put(struct place *place, struct quantity *quantity, long double amount,
               papillon_quality_t quality);

/** Never NULL. */
const struct parts *value_parts(const struct value *value);
struct parts *value_edit_parts(struct value *value);

papillon_quality_t value_quality(const struct value *value, const struct quantity *quantity);

/** The one word for a value or, if that is NULL, for the whole quantity. */
const char *quality_word(const struct value *value, const struct quantity *quantity);

/** Whether two of one name mean the same, as far as can be told. */
bool quantity_is_like(const struct quantity *one, const struct quantity *two);

/** Whether it is a metric that only gives an event another name, which short tables leave out. */
static inline bool quantity_repeats_event(const struct quantity *quantity)
{
    return quantity->is_asked_for && quantity->operand_count && quantity->formula->length == 1;
}

/** Whether it is a metric that nobody asked for, and only gives an event in another unit. */
static inline bool quantity_only_converts_event(const struct quantity *metric)
{
    return !metric->is_asked_for && metric->operand_count == 1;
}

/** Whether it is a group's metric that rests on an event of a socket or wider. */
static inline bool quantity_is_shared_metric(const struct quantity *quantity)
{
    return quantity->is_asked_for && quantity->scope.kind > PAPILLON_PROCESS;
}

/** Whether its values over several times or threads add up. */
bool quantity_adds_up(const struct quantity *quantity);

#endif
