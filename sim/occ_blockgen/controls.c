/* The calls of papillon_sim_occ.h. */
#include "machine/machine.h"
#include "occ_blockgen/part.h"

#include <errno.h>
#include <papillon_sim_occ.h>

struct target {
    struct ppl_sim_occs *all;
    struct ppl_blockgen_occ *occ;
    struct ppl_blockgen_sensor *sensor;
    int status;
};

/* Takes the machine's lock, and finds an OCC and, if @p sensor is not NULL, that sensor. */
static struct target enter(unsigned occ, const char *sensor, bool is_in_range)
{
    ppl_sim_lock();
    struct target target = {.all = ppl_sim_occs(), .status = -EINVAL};
    if (!target.all) {
        target.status = -ENODEV;
    } else if (is_in_range && occ < target.all->node.occ_count) {
        target.occ = &target.all->node.occs[occ];
        target.sensor = sensor ? ppl_blockgen_occ_find(target.occ, sensor) : NULL;
        target.status = sensor && !target.sensor ? -EINVAL : 0;
    }
    return target;
}

static int leave(struct target target)
{
    ppl_sim_unlock();
    return target.status;
}

static int firmware_of(const char *name)
{
    return name ? ppl_blockgen_find_firmware(name) : -1;
}

int papillon_sim_occ_replace(const papillon_sim_occ_node_t *node)
{
    int firmware = firmware_of(node->firmware);
    struct target target = enter(
        0, NULL, firmware >= 0 && node->occs <= PPL_BLOCKGEN_MAX_OCCS && node->master < node->occs);
    if (target.status == 0)
        ppl_sim_occs_replace(&(struct ppl_blockgen_setup){
            .occ_count = node->occs,
            .master = node->master,
            .chip = {.firmware = (enum ppl_blockgen_firmware)firmware,
                     .absent_cores = node->absent_cores},
            .uptime_ns = node->uptime_ns,
        });
    return leave(target);
}

int papillon_sim_occ_pin(unsigned occ, const char *sensor, double raw)
{
    struct target target = enter(occ, sensor, sensor && raw >= 0 && raw <= UINT16_MAX);
    if (target.status == 0) {
        target.sensor->is_pinned = true;
        target.sensor->level = raw;
    }
    return leave(target);
}

int papillon_sim_occ_set_totals(unsigned occ, const char *sensor, uint64_t accumulator,
                                uint32_t tag)
{
    struct target target = enter(occ, sensor, sensor != NULL);
    if (target.status == 0) {
        target.sensor->live.accumulator = accumulator;
        target.sensor->live.tag = tag;
    }
    return leave(target);
}

int papillon_sim_occ_published(unsigned occ, const char *sensor, papillon_sim_occ_record_t *record)
{
    struct target target = enter(occ, sensor, sensor != NULL);
    if (target.status == 0) {
        const struct ppl_blockgen_totals *totals = &target.sensor->published;
        uint64_t age_ns = target.all->node.uptime_ns - ppl_blockgen_ns(totals->timestamp);
        *record = (papillon_sim_occ_record_t){
            .timestamp = totals->timestamp,
            .sampled_ns = (int64_t)(target.all->now_ns - age_ns),
            .accumulator = totals->accumulator,
            .tag = totals->tag,
            .sample = totals->sample,
        };
    }
    return leave(target);
}

int papillon_sim_occ_restart(unsigned occ, const char *firmware, int is_master)
{
    struct target target = enter(occ, NULL, firmware_of(firmware) >= 0);
    if (target.status == 0) {
        target.occ->chip.firmware = (enum ppl_blockgen_firmware)firmware_of(firmware);
        target.occ->chip.is_master = is_master != 0;
        ppl_blockgen_restart(&target.all->node, occ);
    }
    return leave(target);
}

int papillon_sim_occ_freeze(unsigned occ, int frozen)
{
    struct target target = enter(occ, NULL, true);
    if (target.status == 0)
        target.occ->is_frozen = frozen != 0;
    return leave(target);
}

int papillon_sim_occ_switch_off(unsigned occ, uint16_t frozen_types, uint16_t blank_types)
{
    struct target target = enter(occ, NULL, true);
    if (target.status == 0) {
        target.occ->frozen_types = frozen_types;
        target.occ->blank_types = blank_types;
    }
    return leave(target);
}

int papillon_sim_occ_lose_clock(unsigned occ, int lost)
{
    struct target target = enter(occ, NULL, true);
    if (target.status == 0)
        target.occ->has_no_clock = lost != 0;
    return leave(target);
}

int papillon_sim_occ_clear_extremes(unsigned occ)
{
    struct target target = enter(occ, NULL, true);
    if (target.status == 0)
        ppl_blockgen_occ_clear_extremes(target.occ);
    return leave(target);
}

int papillon_sim_occ_hurry(uint64_t nanoseconds)
{
    struct target target = enter(0, NULL, true);
    if (target.status == 0)
        ppl_blockgen_run(&target.all->node, nanoseconds);
    return leave(target);
}

int papillon_sim_occ_corrupt(uint64_t offset, const void *bytes, size_t size)
{
    struct target target = enter(0, NULL, true);
    if (target.status == 0 &&
        (size > target.all->file_size || offset > target.all->file_size - size))
        target.status = -EINVAL;
    if (target.status == 0)
        memcpy(target.all->node.image + offset, bytes, size);
    return leave(target);
}

int papillon_sim_occ_truncate(uint64_t size)
{
    struct target target = enter(0, NULL, true);
    if (target.status == 0 && size > target.all->file_size)
        target.status = -EINVAL;
    if (target.status == 0)
        target.all->file_size = size;
    return leave(target);
}

int papillon_sim_occ_allow_capping(int allowed)
{
    struct target target = enter(0, NULL, true);
    if (target.status == 0)
        target.all->forbids_capping = !allowed;
    return leave(target);
}
