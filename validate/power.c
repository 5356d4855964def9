/* POWER9's sensors and power cap. Nothing here writes the cap. */
#include "checks.h"
#include "subject.h"
#include "tap.h"

#include <string.h>

/* Records come every 40 ms and lag by up to 64, which is 3 % of the 2 s that are watched. */
enum { MOST_OCCS = 8, SAMPLES = 100, SAMPLE_NS = 20000000, SETTLING_NS = 200000000 };

static const struct sensor {
    const char *name, *unit;
    double least, most;
    bool has_energy, is_on_every_board;
} sensors[] = {
    {"PWRPROC", " W", 5, 600, true, true},      {"PWRSYS", " W", 50, 6000, true, false},
    {"TEMPNEST", " C", 5, 120, false, false},   {"TEMPNEST0", " C", 5, 120, false, false},
    {"FREQA", " MHz", 1000, 5000, false, true},
};

/** A sensor of one OCC, in a set of its own: its value, and its energy if it has one. */
struct watch {
    const struct sensor *sensor;
    int occ, set, status;
    char error[PAPI_HUGE_STR_LEN];
    long long values[2];
    papillon_quality_t qualities[2];
    double sum, seconds;
    uint64_t start;
};

static bool goes_on(struct watch *watch, int status)
{
    watch->status = status;
    if (status != PAPI_OK)
        snprintf(watch->error, sizeof watch->error, "%s", papillon_last_error());
    return status == PAPI_OK;
}

static int add_event(struct watch *watch, const char *qualifier)
{
    char name[PAPI_MAX_STR_LEN];
    snprintf(name, sizeof name, "sensors_ppc:::%s:occ=%d:%s", watch->sensor->name, watch->occ,
             qualifier);
    return subject_add(&watch->set, name);
}

/** @return false if that OCC has no such sensor. */
static bool begin_watch(struct watch *watch, const struct sensor *sensor, int occ)
{
    *watch = (struct watch){.sensor = sensor, .occ = occ, .set = PAPI_NULL};
    int status = add_event(watch, "value");
    if (status == PAPI_ENOEVNT) {
        subject_close(&watch->set);
        return false;
    }
    if (status == PAPI_OK && sensor->has_energy)
        status = add_event(watch, "energy");
    goes_on(watch, status == PAPI_OK ? PAPI_start(watch->set) : status);
    watch->start = work_now();
    return true;
}

static void take_sample(struct watch *watch)
{
    if (watch->status != PAPI_OK || !goes_on(watch, PAPI_read(watch->set, watch->values)))
        return;
    double value;
    memcpy(&value, watch->values, sizeof value);
    watch->sum += value;
    watch->seconds = (double)(work_now() - watch->start) / 1e9;
    goes_on(watch, papillon_get_quality(watch->set, watch->qualities));
}

/** Begins a check of the sensor. False if it has its result already. */
static bool can_check(const struct watch *watch, const char *claim)
{
    if (!tap_check("%s:occ=%d %s", watch->sensor->name, watch->occ, claim))
        return false;
    bool is_absent = watch->qualities[0].status == PAPILLON_ABSENT;
    if (watch->status != PAPI_OK)
        tap_result(false, "error %d: %s", watch->status, watch->error);
    else if (is_absent && watch->sensor->is_on_every_board)
        tap_result(false, "the OCC has never sampled it");
    else if (is_absent)
        tap_skip("the OCC does not sample it on this board");
    return watch->status == PAPI_OK && !is_absent;
}

static void report(const struct watch *watch)
{
    const struct sensor *sensor = watch->sensor;
    double mean = watch->sum / SAMPLES;
    bool is_stale = watch->qualities[0].status == PAPILLON_STALE;
    if (can_check(watch, "advances"))
        tap_result(!is_stale, "%s after %.1f s", is_stale ? "stale" : "fresh", watch->seconds);
    if (can_check(watch, "is plausible"))
        tap_range(mean, sensor->least, sensor->most, sensor->unit);
    if (sensor->has_energy && can_check(watch, "has the energy of its sampled power"))
        tap_range((double)watch->values[1] / 1e6, 0.9 * mean * watch->seconds,
                  1.1 * mean * watch->seconds, " J");
}

void check_sensors(void)
{
    const PAPI_component_info_t *info = usable("sensors_ppc", "reads every OCC");
    if (!info || !keeps_time())
        return;
    /* The latest records still show the load of the checks before this one. */
    work_sleep(SETTLING_NS);
    struct watch watches[MOST_OCCS * CLI_COUNT_OF(sensors)];
    size_t count = 0;
    for (int occ = 0; occ < MOST_OCCS; occ++)
        for (size_t i = 0; i < CLI_COUNT_OF(sensors); i++)
            count += begin_watch(&watches[count], &sensors[i], occ);
    if (info->partially_disabled)
        tap_result(false, "%s", info->partially_disabled_reason);
    else
        tap_result(count > 0, "%zu sensors to watch", count);

    for (int sample = 0; sample < SAMPLES; sample++) {
        work_sleep(SAMPLE_NS);
        for (size_t i = 0; i < count; i++)
            take_sample(&watches[i]);
    }
    for (size_t i = 0; i < count; i++) {
        report(&watches[i]);
        subject_close(&watches[i].set);
    }
}

void check_power_cap(void)
{
    enum { LEAST, CURRENT, MOST, EVENTS };
    int set = PAPI_NULL;
    long long watts[EVENTS];
    /* A cap of 0 is none. */
    if (usable("powercap_ppc", "has its cap within its limits") &&
        succeeded(subject_add(&set, "powercap_ppc:::MIN_POWER")) &&
        succeeded(subject_add(&set, "powercap_ppc:::CURRENT_POWER")) &&
        succeeded(subject_add(&set, "powercap_ppc:::MAX_POWER")) &&
        subject_count(set, work_naps, 1, watts))
        tap_result(
            watts[LEAST] > 0 && watts[LEAST] <= watts[MOST] && watts[CURRENT] <= watts[MOST] &&
                (!watts[CURRENT] || watts[CURRENT] >= watts[LEAST]),
            "%lld W, with limits of %lld and %lld", watts[CURRENT], watts[LEAST], watts[MOST]);
    subject_close(&set);
}
