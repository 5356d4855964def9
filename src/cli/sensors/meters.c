#include "cli/sensors/meters.h"

#include "cli/sensors/overlaps.h"
#include "cli/support/events.h"

#include <math.h>
#include <stdlib.h>

#define NS_PER_SECOND 1e9L
#define UJ_PER_JOULE 1e6L

/* Other units are passed on. */
static const struct conversion {
    const char *from, *to;
    long double times, per;
    double least_seconds; /* of a rate that is no estimate: such meters move ten times a second */
} conversions[] = {
    {"nJ", "J", 1, 1e9, 0},      {"uJ", "J", 1, 1e6, 0},
    {"mJ", "J", 1, 1e3, 2},      {"J", "J", 1, 1, 2},
    {"uW", "W", 1, 1e6, 0},      {"mW", "W", 1, 1e3, 0},
    {"mV", "V", 1, 1e3, 0},      {"mA", "A", 1, 1e3, 0},
    {"Hz", "MHz", 1, 1e6, 0},    {"ns", "s", 1, 1e9, 0},
    {"us", "s", 1, 1e6, 0},      {"4 bytes", "bytes", 4, 1, 0},
    {"degrees C", "C", 1, 1, 0}, {"millidegrees C", "C", 1, 1e3, 0},
};

struct reading {
    long double amount; /* NAN if there is none */
    papillon_quality_t quality;
    long long ns;
};

/* One event. A sensor has one of these, or two if it is a power with its energy. */
struct meter {
    int code;
    bool is_counter, is_energy, is_unsigned;
    bool counts_from_start; /* otherwise it reads the same in any set */
    struct conversion conversion;
    struct quantity *sensor; /* whose value it gives; NULL if it only gives that one's energy */
    struct quantity *total, *energy; /* each may be NULL */

    int set; /* which its neighbours may share; PAPI_NULL if none took it */
    bool has_failed;
    struct reading latest, before;
    long double counted; /* since the first reading */
    long double counted_at_reset;
    papillon_status_t counted_status;
};

/* A script's time passes only on the library's clock, but a real clock of the day may be set. */
static long long now_ns(void)
{
    return papillon_origin() == PAPILLON_MEASURED ? cli_steady_ns() : PAPI_get_real_nsec();
}

/* ---- Reading ---- */

static bool is_running(int set)
{
    int state;
    return PAPI_state(set, &state) == PAPI_OK && state & PAPI_RUNNING;
}

static bool read_set(int set, struct meter *meters, size_t count)
{
    long long *values = cli_allocate(count, sizeof *values), start_ns = now_ns();
    papillon_quality_t *qualities = cli_allocate(count, sizeof *qualities);
    bool is_read = (is_running(set) || PAPI_start(set) == PAPI_OK) &&
                   PAPI_read(set, values) == PAPI_OK &&
                   papillon_get_quality(set, qualities) == PAPI_OK;
    long long ns = start_ns + (now_ns() - start_ns) / 2;
    for (size_t i = 0; i < count && is_read; i++)
        meters[i].latest = (struct reading){
            cli_amount(values[i], &qualities[i], meters[i].is_unsigned), qualities[i], ns};
    free(qualities);
    free(values);
    return is_read;
}

static bool open_set(int *set, int code)
{
    *set = PAPI_NULL;
    if (PAPI_create_eventset(set) == PAPI_OK && PAPI_add_event(*set, code) == PAPI_OK)
        return true;
    if (*set != PAPI_NULL)
        PAPI_destroy_eventset(set);
    return false;
}

/* In a set for the moment, since one for each would need too many descriptors. */
static bool read_alone(struct meter *meter)
{
    if (meter->counts_from_start)
        return meter->set == PAPI_NULL && open_set(&meter->set, meter->code) &&
               read_set(meter->set, meter, 1);
    int set;
    if (!open_set(&set, meter->code))
        return false;
    bool is_read = read_set(set, meter, 1);
    if (is_running(set))
        PAPI_stop(set, NULL);
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
    return is_read;
}

/* A set fails as a whole, so the meters of one that does are then read one by one. */
static bool read_all(struct node_meters *node)
{
    bool is_whole = true;
    for (struct meter *first = node->each, *end; first < node->each + node->count; first = end) {
        for (end = first; end < node->each + node->count && end->set == first->set; end++) {
            end->before = end->latest;
            end->latest.amount = NAN;
        }
        bool is_read =
            first->set != PAPI_NULL && read_set(first->set, first, (size_t)(end - first));
        for (struct meter *meter = first; meter < end; meter++) {
            bool has_value = is_read || read_alone(meter);
            if (!has_value && !meter->has_failed)
                cli_warn("%s", papillon_last_error());
            meter->has_failed = !has_value;
            is_whole &= has_value;
        }
    }
    return is_whole;
}

/* ---- Values ---- */

static void put(struct place *moment, struct quantity *quantity, long double amount,
                papillon_status_t status)
{
    if (!quantity)
        return;
    place_put(moment, quantity, amount,
              (papillon_quality_t){status, quantity->quality.origin, 1, false});
    /* That says more than "absent" of a counter that stands still. */
    if (status == PAPILLON_STALE)
        place_edit(moment, quantity)->status = status;
}

static long double converted(const struct meter *meter, long double amount)
{
    return amount * meter->conversion.times / meter->conversion.per;
}

static papillon_status_t worse(papillon_status_t one, papillon_status_t other)
{
    return one > other ? one : other;
}

static void put_counter(struct place *moment, struct meter *meter)
{
    papillon_status_t status = meter->latest.quality.status;
    long double step = meter->latest.amount - meter->before.amount;
    long double seconds = (meter->latest.ns - meter->before.ns) / NS_PER_SECOND;
    if (meter->counts_from_start)
        meter->counted = fmaxl(meter->counted, meter->counted_at_reset + meter->latest.amount);
    else if (step >= 0)
        meter->counted += step;
    else /* It failed, or was cleared. */
        meter->counted_status = PAPILLON_SCALED;

    if (meter->has_failed)
        return;
    put(moment, meter->total, converted(meter, meter->latest.amount), status);
    if (meter->is_energy && step == 0)
        status = worse(status, PAPILLON_STALE);
    put(moment, meter->energy, converted(meter, meter->counted) * UJ_PER_JOULE,
        worse(status, meter->counted_status));

    if (seconds < meter->conversion.least_seconds)
        status = worse(status, PAPILLON_SCALED);
    /* No device draws nothing, and a counter that is stuck says nothing of the traffic. */
    put(moment, meter->sensor,
        step >= 0 && status != PAPILLON_STALE ? converted(meter, step) / seconds : NAN, status);
}

/* A count from the start stays absent until a reset, as after a suspend. It has a set to itself. */
static void recover(struct meter *meter)
{
    if (!meter->counts_from_start || meter->has_failed || !isnan(meter->latest.amount) ||
        PAPI_reset(meter->set) != PAPI_OK)
        return;
    meter->latest.amount = 0;
    meter->counted_at_reset = meter->counted;
    meter->counted_status = PAPILLON_SCALED;
}

bool node_meters_read(struct node_meters *node)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct place *moment = result_moment(node->result, now);
    bool is_whole = read_all(node);
    for (struct meter *meter = node->each; meter < node->each + node->count; meter++) {
        if (meter->is_counter)
            put_counter(moment, meter);
        else if (!meter->has_failed)
            put(moment, meter->sensor, converted(meter, meter->latest.amount),
                meter->latest.quality.status);
        recover(meter);
    }
    return is_whole;
}

/* ---- Opening ---- */

static struct meter meter_of(int code, PAPI_event_info_t *info)
{
    cli_describe_event(code, info);
    struct meter meter = {code, .is_counter = info->value_type == PAPI_VALUETYPE_RUNNING_SUM,
                          .conversion = {.to = info->units, .times = 1, .per = 1}, .set = PAPI_NULL,
                          .latest.amount = NAN};
    for (size_t i = 0; i < CLI_COUNT_OF(conversions); i++)
        if (strcmp(info->units, conversions[i].from) == 0)
            meter.conversion = conversions[i];
    meter.is_energy = meter.is_counter && strcmp(meter.conversion.to, "J") == 0;
    meter.is_unsigned = meter.is_counter || info->data_type == PAPI_DATATYPE_UINT64;

    /* The device's own total outlasts this command, and any failure to read it. */
    char *name = cli_print("%s:total", papillon_event_name(code));
    int total;
    if (meter.is_counter && info->update_type == PAPI_UPDATETYPE_PULL &&
        PAPI_event_name_to_code(name, &total) == PAPI_OK)
        meter.code = total;
    else
        meter.counts_from_start = meter.is_counter;
    free(name);
    return meter;
}

static struct quantity *add_quantity(struct result *result, enum role role, const char *name,
                                     const char *unit)
{
    struct quantity *quantity = result_add(result, role, name, unit);
    quantity->is_level = true;
    return quantity;
}

static void add_totals(struct result *result, struct meter *meter, struct quantity *sensor)
{
    sensor->total = meter->total =
        add_quantity(result, ROLE_OPERAND, sensor->name, meter->conversion.to);
    if (meter->is_energy)
        sensor->energy = meter->energy = add_quantity(result, ROLE_OPERAND, sensor->name, "uJ");
}

/* Neighbours of one component share a set, so that a table in /proc is read once for all. */
static void start(struct node_meters *node, struct meter meter)
{
    const struct meter *last = node->count ? &node->each[node->count - 1] : NULL;
    if (last && last->set != PAPI_NULL && !last->counts_from_start && !meter.counts_from_start &&
        PAPI_get_event_component(last->code) == PAPI_get_event_component(meter.code) &&
        PAPI_add_event(last->set, meter.code) == PAPI_OK)
        meter.set = last->set;
    else
        open_set(&meter.set, meter.code);
    node->each = cli_grow(node->each, node->count, sizeof meter);
    node->each[node->count++] = meter;
}

/* Without what it tells programmers of setting a limit. */
static char *summary_of(const char *description)
{
    const char *end = strstr(description, ". PAPI_write");
    return end ? cli_need(strndup(description, (size_t)(end - description)))
               : cli_copy(description);
}

static void add_sensor(struct node_meters *node, const struct choice *choice, bool is_brief)
{
    PAPI_event_info_t info;
    struct meter meter = meter_of(choice->code, &info);
    char *unit = meter.is_energy
                     ? cli_copy("W")
                     : cli_print("%s%s", meter.conversion.to, meter.is_counter ? "/s" : "");
    struct quantity *sensor = meter.sensor =
        add_quantity(node->result, ROLE_EVENT, choice->name, unit);
    free(unit);
    sensor->component = choice->component;
    sensor->description = summary_of(info.long_descr);
    sensor->part_of = choice->part_of;
    sensor->is_detail = meter_is_detail(choice->text);
    sensor->is_setting = meter_is_setting(choice->text);
    papillon_get_scope(choice->code, &sensor->scope);
    if (is_brief && sensor->is_detail)
        return;
    if (meter.is_counter)
        add_totals(node->result, &meter, sensor);
    start(node, meter);
    if (choice->energy_code) {
        meter = meter_of(choice->energy_code, &info);
        add_totals(node->result, &meter, sensor);
        start(node, meter);
    }
}

bool node_meters_open(struct node_meters *node, const struct sensor_filter *filter, bool is_brief)
{
    struct choices choices = choose_meters(filter, node->result);
    for (size_t i = 0; i < choices.count; i++)
        add_sensor(node, &choices.each[i], is_brief);
    node->is_partial = choices.lacks_component;
    choices_free(&choices);
    read_all(node);
    return node->result->quantity_count > 0;
}

void node_meters_close(struct node_meters *node)
{
    free(node->each);
}
