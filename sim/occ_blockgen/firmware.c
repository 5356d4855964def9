#include "occ_blockgen/firmware.h"

#include "occ_blockgen/writer.h"

/* As measured on real nodes: 1996.2 ticks a second, not 2000. */
static const uint64_t tick = 256490;
static const uint64_t step = 16 * UINT64_C(256490);

enum { STEPS_TO_START = 2 };

/* ---- The list ---- */

static void write_name(char *name, const char *pattern, unsigned member, unsigned digits)
{
    for (; *pattern; pattern++) {
        if (*pattern != '#') {
            *name++ = *pattern;
            continue;
        }
        if (digits == 2 || member >= 10)
            *name++ = (char)('0' + member / 10);
        *name++ = (char)('0' + member % 10);
    }
}

/* The board has 8 DIMMs, 8 memory channels and 2 GPUs for each socket, and one meter channel. */
static bool is_present(const struct ppl_blockgen_chip *chip, enum ppl_blockgen_unit unit,
                       unsigned member)
{
    static const unsigned fitted[PPL_BLOCKGEN_UNITS] = {
        [PPL_BLOCKGEN_CHIP] = 1, [PPL_BLOCKGEN_QUAD] = 6,    [PPL_BLOCKGEN_DIMM] = 8,
        [PPL_BLOCKGEN_GPU] = 2,  [PPL_BLOCKGEN_CHANNEL] = 8, [PPL_BLOCKGEN_METER] = 1,
    };
    return unit == PPL_BLOCKGEN_CORE ? !(chip->absent_cores >> member & 1) : member < fitted[unit];
}

static bool is_listed(const struct ppl_blockgen_chip *chip,
                      const struct ppl_blockgen_family *family)
{
    bool is_masters = family->driver == PPL_BLOCKGEN_NODE || family->unit == PPL_BLOCKGEN_METER;
    const char *mention = chip->only ? strstr(chip->only, family->name) : NULL;
    return family->gsid[chip->firmware] != 0 && (chip->is_master || !is_masters) &&
           (!chip->only || (mention && mention[strlen(family->name)] == ' '));
}

static void list_family(struct ppl_blockgen_occ *occ, const struct ppl_blockgen_family *family)
{
    const struct ppl_blockgen_release *release = &ppl_blockgen_releases[occ->chip.firmware];
    for (unsigned member = 0; member < release->units[family->unit].count; member++) {
        struct ppl_blockgen_sensor *sensor = &occ->sensors[occ->sensor_count++];
        *sensor = (struct ppl_blockgen_sensor){
            .family = family,
            .member = member,
            .gsid = (uint16_t)(family->gsid[occ->chip.firmware] + member),
            .is_present = is_present(&occ->chip, family->unit, member),
            .sampled_at = occ->now,
        };
        write_name(sensor->name, family->name, member, release->units[family->unit].digits);
    }
}

void ppl_blockgen_occ_start(struct ppl_blockgen_occ *occ)
{
    occ->sensor_count = 0;
    for (const struct ppl_blockgen_family *family = ppl_blockgen_families; family->name; family++) {
        if (is_listed(&occ->chip, family))
            list_family(occ, family);
    }
    ppl_blockgen_lay_out(occ);
    ppl_blockgen_invalidate_header(occ);
    occ->is_frozen = false;
    occ->buffer = occ->cursor = 0;
    occ->steps_to_names = STEPS_TO_START;
    occ->next_step = occ->now + step;
}

struct ppl_blockgen_sensor *ppl_blockgen_occ_find(struct ppl_blockgen_occ *occ, const char *name)
{
    for (unsigned i = 0; i < occ->sensor_count; i++) {
        if (strcmp(occ->sensors[i].name, name) == 0)
            return &occ->sensors[i];
    }
    return NULL;
}

/* ---- Sampling ---- */

static void clear_extremes(struct ppl_blockgen_totals *totals, unsigned first_pair)
{
    for (unsigned pair = first_pair; pair < 4; pair++) {
        totals->extremes[pair][0] = UINT16_MAX;
        totals->extremes[pair][1] = 0;
    }
}

void ppl_blockgen_occ_clear_extremes(struct ppl_blockgen_occ *occ)
{
    for (unsigned i = 0; i < occ->sensor_count; i++) {
        if (occ->sensors[i].live.timestamp)
            clear_extremes(&occ->sensors[i].live, 1);
    }
}

static uint16_t next_sample(const struct ppl_blockgen_sensor *sensor)
{
    uint16_t whole = (uint16_t)sensor->level;
    return (uint16_t)(whole + (sensor->level - whole >= 0.5));
}

static void take_samples(struct ppl_blockgen_sensor *sensor, uint64_t count)
{
    struct ppl_blockgen_totals *live = &sensor->live;
    double sum = sensor->level * (double)count + sensor->carry;
    uint16_t lowest = (uint16_t)sensor->level;
    uint16_t highest = (uint16_t)(lowest + (sensor->level > lowest));
    sensor->carry = sum - (double)(uint64_t)sum;
    live->accumulator += (uint64_t)sum;
    live->tag += (uint32_t)count;
    live->sample = next_sample(sensor);
    if (!live->timestamp)
        clear_extremes(live, 0);
    for (unsigned pair = 0; pair < 4; pair++) {
        if (lowest < live->extremes[pair][0])
            live->extremes[pair][0] = lowest;
        if (highest > live->extremes[pair][1])
            live->extremes[pair][1] = highest;
    }
}

static void sample_until(struct ppl_blockgen_occ *occ, struct ppl_blockgen_sensor *sensor,
                         uint64_t time)
{
    const struct ppl_blockgen_family *family = sensor->family;
    uint64_t period = family->period ? family->period * tick : tick;
    uint64_t count = (time - sensor->sampled_at) / period;
    uint64_t first_at = sensor->sampled_at + period;
    sensor->sampled_at += count * period;
    bool is_idle = occ->is_frozen || ((occ->frozen_types | occ->blank_types) & family->type);
    bool awaits_change =
        !family->period && sensor->live.timestamp && sensor->live.sample == next_sample(sensor);
    if (count == 0 || !sensor->is_present || is_idle || awaits_change)
        return;
    take_samples(sensor, family->period ? count : 1);
    uint64_t taken_at = family->period ? sensor->sampled_at : first_at;
    sensor->live.timestamp = occ->has_no_clock ? UINT64_MAX : taken_at & ~UINT64_C(15);
}

/* ---- Publishing ---- */

static void take_step(struct ppl_blockgen_occ *occ)
{
    if (occ->steps_to_names > 0) {
        if (--occ->steps_to_names == 0)
            ppl_blockgen_write_names(occ);
    } else if (occ->cursor < occ->sensor_count) {
        unsigned end = ppl_blockgen_copy_end(occ, occ->cursor);
        for (unsigned i = occ->cursor; i < end; i++) {
            sample_until(occ, &occ->sensors[i], occ->next_step);
            occ->sensors[i].copied = occ->sensors[i].live;
        }
        ppl_blockgen_write_copy(occ, occ->cursor, end);
        occ->cursor = end;
    } else {
        ppl_blockgen_validate_buffer(occ);
        for (unsigned i = 0; i < occ->sensor_count; i++)
            occ->sensors[i].published = occ->sensors[i].copied;
        occ->buffer ^= 1;
        occ->cursor = 0;
    }
}

/* Rounds in which both buffers are written leave no trace once two more have followed. */
static void skip_overwritten_steps(struct ppl_blockgen_occ *occ, uint64_t time)
{
    uint64_t round = 2 * step;
    for (unsigned first = 0; first < occ->sensor_count; first = ppl_blockgen_copy_end(occ, first))
        round += 2 * step;
    uint64_t rounds = (time - occ->next_step) / round;
    if (rounds > 2)
        occ->next_step += (rounds - 2) * round;
}

void ppl_blockgen_occ_run(struct ppl_blockgen_occ *occ, uint64_t time)
{
    if (occ->is_frozen)
        occ->next_step += time - occ->now;
    for (; occ->next_step <= time; occ->next_step += step) {
        if (occ->steps_to_names == 0)
            skip_overwritten_steps(occ, time);
        take_step(occ);
    }
    for (unsigned i = 0; i < occ->sensor_count; i++)
        sample_until(occ, &occ->sensors[i], time);
    occ->now = time;
}
