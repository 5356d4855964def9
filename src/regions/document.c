#include "regions/document.h"

#include "common/quality.h"
#include "hal/system.h"
#include "hal/task.h"
#include "regions/events.h"
#include "regions/json.h"
#include "regions/notes.h"

#include <stdio.h>

enum { FORMAT_VERSION = 1 };

/* The parts of a record's values in aggregate mode. */
enum part { VALUE, MINIMUM, MAXIMUM, TAIL };

static struct ppl_json json;
static struct ppl_json_label metric_labels[PPL_FIRST_EVENT + PPL_MAX_REGION_EVENTS];

static void put_text(const char *key, const char *text)
{
    ppl_json_key(&json, key);
    ppl_json_text(&json, text);
}

static void put_whole(const char *key, long long number)
{
    ppl_json_key(&json, key);
    ppl_json_whole(&json, number);
}

static void open_object(const char *key)
{
    ppl_json_key(&json, key);
    ppl_json_object(&json);
}

static void open_list(const char *key)
{
    ppl_json_key(&json, key);
    ppl_json_list(&json);
}

static void open_numbered(long long number)
{
    ppl_json_numbered_key(&json, "", number);
    ppl_json_object(&json);
}

static long long rounded(double number)
{
    const double limit = 9e18;
    return (long long)(number > limit    ? limit
                       : number < -limit ? -limit
                                         : number + (number < 0 ? -0.5 : 0.5));
}

static inline union ppl_value stored_part(const struct ppl_log *log,
                                          const struct ppl_record *record, enum part part,
                                          unsigned metric)
{
    union ppl_value value = record->values[part * ppl_metrics.count + metric];
    if (part != VALUE || !log->aggregate || !ppl_metrics.items[metric].instant ||
        ppl_is_absent(value))
        return value;
    value.real /= (double)record->visits;
    if (!ppl_log_is_real(log, metric))
        value.whole = rounded(value.real);
    return value;
}

static inline union ppl_value part_of(const struct ppl_log *log, const struct ppl_record *record,
                                      enum part part, unsigned metric)
{
    if (!ppl_metrics.items[metric].formula || part != VALUE || !log->aggregate)
        return stored_part(log, record, part, metric);
    union ppl_value operands[PAPI_MAX_INFO_TERMS];
    for (unsigned i = 0; i < ppl_metrics.items[metric].operand_count; i++)
        operands[i] = stored_part(log, record, VALUE, metric + 1 + i);
    return ppl_log_apply_formula(log, metric, operands);
}

/*
 * PAPI's script needs the same keys in all of a thread's visits, so there an absent value is 0.
 * Our member then has the event's true values.
 */
static bool has_key(const struct ppl_log *log, unsigned metric)
{
    const struct ppl_metric *event = &ppl_metrics.items[metric];
    unsigned counted = event->formula ? metric + 1 : metric;
    return !event->is_operand &&
           (ppl_metrics.is_multiplexed || log->latest.qualities[counted].status != PAPILLON_ABSENT);
}

static void find_stand_ins(const struct ppl_snapshot *shown, bool *has_stand_ins)
{
    unsigned count = ppl_metrics.count;
    memset(has_stand_ins, 0, count);
    PPL_EACH_RECORD (record, shown) {
        const union ppl_value *values = record->values;
        for (unsigned metric = PPL_FIRST_EVENT; metric < count; metric++)
            if (PPL_UNLIKELY(ppl_is_absent(values[metric])))
                has_stand_ins[metric] = has_key(&shown->log, metric);
    }
}

/* ---- PAPI's members ---- */

/* Readers of PAPI's files take whole numbers only. */
static long long as_whole(union ppl_value value, bool real)
{
    return ppl_is_absent(value) ? 0 : real ? rounded(value.real) : value.whole;
}

static void put_metric(const struct ppl_log *log, const struct ppl_record *record, unsigned metric)
{
    union ppl_value value = part_of(log, record, VALUE, metric);
    bool real = ppl_log_is_real(log, metric);
    if (ppl_is_absent(value) ? !has_key(log, metric) : ppl_metrics.items[metric].is_operand)
        return;
    if (log->aggregate || !record->interims) {
        ppl_json_whole_member(&json, &metric_labels[metric], as_whole(value, real));
        return;
    }
    open_object(ppl_metrics.items[metric].name);
    put_whole("region_value", as_whole(value, real));
    long long number = 1;
    for (const struct ppl_interim *read = record->interims; read; read = read->next, number++) {
        if (ppl_is_absent(read->values[metric]))
            continue;
        ppl_json_numbered_key(&json, "read_", number);
        ppl_json_whole(&json, as_whole(read->values[metric], real));
    }
    ppl_json_close(&json);
}

static void put_regions(const struct ppl_document *document, const struct ppl_region_thread *thread)
{
    (void)document;
    const struct ppl_log *log = &thread->shown.log;
    long long position = 0;
    struct ppl_json_label name_key, parent_key, name = {0};
    ppl_json_label(&name_key, "name");
    ppl_json_label(&parent_key, "parent_region_id");
    bool are_counts = !log->aggregate; /* an event with operands has a real value */
    for (unsigned metric = 0; metric < ppl_metrics.count; metric++)
        are_counts = are_counts && !ppl_log_is_real(log, metric);
    open_object("regions");
    PPL_EACH_RECORD (closed, &thread->shown) {
        open_numbered(position++);
        if (name.text != closed->name)
            ppl_json_label(&name, closed->name);
        ppl_json_text_member(&json, &name_key, &name);
        ppl_json_whole_member(&json, &parent_key, closed->parent < 0 ? -1 : closed->parent);
        /* Nearly all of a large file is plain counts. */
        bool is_plain = are_counts && !closed->interims;
        for (unsigned metric = 0, count = ppl_metrics.count; metric < count; metric++) {
            if (!is_plain || ppl_is_absent(closed->values[metric]))
                put_metric(log, closed, metric);
            else
                ppl_json_whole_member(&json, &metric_labels[metric], closed->values[metric].whole);
        }
        ppl_json_close(&json);
    }
    ppl_json_close(&json);
}

static void put_threads(const struct ppl_document *document,
                        void (*put)(const struct ppl_document *, const struct ppl_region_thread *))
{
    long long position = 0;
    open_object("threads");
    for (const struct ppl_region_thread *thread = document->first; thread; thread = thread->next) {
        open_numbered(position++);
        put(document, thread);
        ppl_json_close(&json);
    }
    ppl_json_close(&json);
}

static void put_papi_members(const struct ppl_document *document)
{
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
             PAPI_VERSION_MINOR(PAPI_VERSION), PAPI_VERSION_REVISION(PAPI_VERSION),
             PAPI_VERSION_INCREMENT(PAPI_VERSION));
    put_text("papi_version", version);
    put_text("cpu_info", document->cpu);
    put_whole("max_cpu_rate_mhz", document->max_mhz);
    put_whole("min_cpu_rate_mhz", document->min_mhz);
    open_object("event_definitions");
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++) {
        const struct ppl_metric *event = &ppl_metrics.items[i];
        if (event->is_operand)
            continue;
        open_object(event->name);
        put_text("component", event->component);
        put_text("type", event->instant ? "instant" : "delta");
        ppl_json_close(&json);
    }
    ppl_json_close(&json);
    for (unsigned i = 0; i < ppl_metrics.count; i++)
        ppl_json_label(&metric_labels[i], ppl_metrics.items[i].name);
    put_threads(document, put_regions);
}

/* ---- Our member. What it says of regions is in lists, since PAPI's readers would take any
 * further member of a region for an event. ---- */

static void put_part(const struct ppl_snapshot *shown, const char *key, enum part part,
                     bool of_operands)
{
    const struct ppl_log *log = &shown->log;
    bool opened = false, has_stand_ins[PPL_FIRST_EVENT + PPL_MAX_REGION_EVENTS];
    bool is_second_copy = part == VALUE && !of_operands;
    if (is_second_copy)
        find_stand_ins(shown, has_stand_ins);
    for (unsigned metric = 0; metric < ppl_metrics.count; metric++) {
        bool real = ppl_log_is_real(log, metric);
        if (ppl_metrics.items[metric].is_operand != of_operands ||
            (is_second_copy && !real && !has_stand_ins[metric] && !log->is_second))
            continue;
        if (!opened)
            open_object(key);
        opened = true;
        open_list(ppl_metrics.items[metric].name);
        PPL_EACH_RECORD (record, shown) {
            union ppl_value value = part_of(log, record, part, metric);
            if (ppl_is_absent(value))
                ppl_json_text(&json, "");
            else if (real)
                ppl_json_real(&json, value.real);
            else
                ppl_json_whole(&json, value.whole);
        }
        ppl_json_close(&json);
    }
    if (opened)
        ppl_json_close(&json);
}

static void put_column(const struct ppl_snapshot *shown, const char *key, size_t offset,
                       long long origin)
{
    open_list(key);
    PPL_EACH_RECORD (record, shown) {
        long long number;
        memcpy(&number, (const char *)record + offset, sizeof number);
        ppl_json_whole(&json, number - origin);
    }
    ppl_json_close(&json);
}

static bool has_pool(const struct ppl_document *document)
{
    const struct ppl_region_thread *thread = document->first;
    while (thread && !__atomic_load_n(&thread->is_of_pool, __ATOMIC_RELAXED))
        thread = thread->next;
    return thread != NULL;
}

static void put_role(const struct ppl_document *document, const struct ppl_region_thread *thread)
{
    const struct ppl_snapshot *own = &thread->own_shown;
    if (thread->role == PPL_WORKER) {
        put_text("role",
                 __atomic_load_n(&thread->is_of_pool, __ATOMIC_RELAXED) ? "pool" : "openmp");
        open_list("anchors");
        PPL_EACH_RECORD (record, &thread->shown)
            ppl_json_whole(&json, record->parent < 0 ? ppl_anchored_parent(record->parent) : -1);
        ppl_json_close(&json);
        return;
    }
    put_text("role", "leader");
    if (!own->log.record_count || !has_pool(document))
        return;
    put_part(own, "own_values", VALUE, false);
    put_part(own, "own_operands", VALUE, true);
    if (own->log.aggregate) {
        put_part(own, "own_minima", MINIMUM, false);
        put_part(own, "own_maxima", MAXIMUM, false);
    }
}

static void put_thread_details(const struct ppl_document *document,
                               const struct ppl_region_thread *thread)
{
    const struct ppl_snapshot *shown = &thread->shown;
    const struct ppl_log *log = &shown->log;
    long long origin = (long long)document->steady_ns;
    put_whole("task", thread->task);
    int core = __atomic_load_n(&thread->counters.core, __ATOMIC_RELAXED);
    if (core >= 0)
        put_whole("core", core);
    if (thread->role != PPL_ALONE)
        put_role(document, thread);
    put_column(shown, log->aggregate ? "first_starts" : "starts",
               offsetof(struct ppl_record, start_ns), origin);
    if (log->has_unfinished)
        put_column(shown, "unfinished", offsetof(struct ppl_record, unfinished), 0);
    put_part(shown, "unrounded", VALUE, false);
    put_part(shown, "operands", VALUE, true);
    if (log->aggregate) {
        size_t tail = offsetof(struct ppl_record, values) +
                      (size_t)TAIL * ppl_metrics.count * sizeof(union ppl_value);
        put_column(shown, "last_ends", tail + offsetof(struct ppl_record_tail, end_ns), origin);
        put_column(shown, "alone", tail + offsetof(struct ppl_record_tail, alone), 0);
        put_column(shown, "visits", offsetof(struct ppl_record, visits), 0);
        put_part(shown, "minima", MINIMUM, false);
        put_part(shown, "maxima", MAXIMUM, false);
    }
}

/* Absent only if no thread has a value. */
static papillon_quality_t worst_quality(const struct ppl_document *document, unsigned metric)
{
    const struct ppl_metric *event = &ppl_metrics.items[metric];
    papillon_quality_t worst = {.status = event->formula ? PAPILLON_EXACT : PAPILLON_ABSENT,
                                .share = 1};
    for (const struct ppl_region_thread *thread = document->first; thread; thread = thread->next)
        if (!event->formula)
            ppl_quality_include(&worst, &thread->shown.log.latest.qualities[metric]);
    for (unsigned i = 0; i < event->operand_count; i++) {
        papillon_quality_t operand = worst_quality(document, metric + 1 + i);
        ppl_quality_worsen(&worst, &operand);
    }
    return worst;
}

static void put_events(const struct ppl_document *document, const char *key, bool of_operands)
{
    open_object(key);
    for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++) {
        const struct ppl_metric *event = &ppl_metrics.items[metric];
        if (event->is_operand != of_operands)
            continue;
        papillon_quality_t quality = worst_quality(document, metric);
        open_object(event->name);
        put_text("unit", event->unit);
        if (event->is_operand)
            put_text("type", event->instant ? "instant" : "delta");
        put_text("quality", ppl_quality_name(&quality));
        put_text("status", ppl_status_names[quality.status]);
        if (quality.status == PAPILLON_SCALED) {
            ppl_json_key(&json, "share");
            ppl_json_real(&json, quality.share);
        }
        put_text("scope", ppl_scope_names[event->scope.kind]);
        if (ppl_scope_states_instance(event->scope))
            put_whole("instance", event->scope.instance);
        char formula[4 * PAPI_2MAX_STR_LEN]; /* each # has become a number */
        if (event->formula && ppl_formula_print(event->formula, formula, sizeof formula))
            put_text("formula", formula);
        ppl_json_close(&json);
    }
    ppl_json_close(&json);
}

static void put_our_member(const struct ppl_document *document, const char *run, const char *ended)
{
    const struct ppl_identity *identity = &document->identity;
    papillon_quality_t clocks = {.origin = papillon_origin()};
    open_object("papillon");
    put_text("run", run);
    put_whole("format", FORMAT_VERSION);
    put_text("tag", identity->tag);
    put_text("host", identity->host);
    put_whole("pid", ppl_hal_process_id());
    put_text("command", identity->command);
    put_whole("rank", identity->rank);
    put_whole("ranks", identity->size);
    put_text("mode", document->aggregate ? "aggregate" : "detail");
    if (document->all_threads)
        put_text("threads_counted", "all");
    if (ppl_hal_has_thread_clocks())
        put_text("clocks", "thread");
    long long lost_visits = __atomic_load_n(&document->lost_visits, __ATOMIC_RELAXED);
    if (lost_visits)
        put_whole("lost_visits", lost_visits);
    put_whole("start_ns", (long long)document->calendar_ns);
    put_text("ended", ended);
    int exit_status = __atomic_load_n(&document->exit_status, __ATOMIC_RELAXED);
    if (exit_status >= 0)
        put_whole("exit_status", exit_status);
    put_text("clock_quality", papillon_quality_name(&clocks));
    put_text("origin", ppl_origin_names[clocks.origin]);
    put_text("models", papillon_models());
    put_text("domain", ppl_metrics.domain);
    if (ppl_metrics.definitions)
        put_text("metric_definitions", ppl_metrics.definitions);
    put_events(document, "events", false);
    put_events(document, "operands", true);
    open_list("warnings");
    for (unsigned i = 0; i < PPL_MAX_NOTES && ppl_note_at(i); i++)
        ppl_json_text(&json, ppl_note_at(i));
    ppl_json_close(&json);
    put_threads(document, put_thread_details);
    ppl_json_close(&json);
}

int ppl_document_write(const struct ppl_document *document, const char *run, const char *ended,
                       int fd)
{
    ppl_json_begin(&json, fd);
    put_our_member(document, run, ended);
    put_papi_members(document);
    return ppl_json_finish(&json);
}
