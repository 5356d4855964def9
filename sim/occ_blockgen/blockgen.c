#include "occ_blockgen/blockgen.h"

/* Fans, storage and the like, which belong to no socket. */
static const double board_watts = 170;

const struct ppl_blockgen_setup ppl_blockgen_default_setup = {
    .occ_count = 2,
    .chip = {.firmware = PPL_BLOCKGEN_OP920, .absent_cores = 0xFFC0C3C0},
    .uptime_ns = 3600 * PPL_NS_PER_SECOND,
};

static uint64_t clock_at(uint64_t nanoseconds)
{
    return nanoseconds / 125 * 64 + nanoseconds % 125 * 64 / 125;
}

static const struct ppl_blockgen_family *node_family(void)
{
    const struct ppl_blockgen_family *family = ppl_blockgen_families;
    while (family->driver != PPL_BLOCKGEN_NODE)
        family++;
    return family;
}

static double between(const struct ppl_blockgen_family *family, double share)
{
    return family->low + (family->high - family->low) * share;
}

/* A cap below the idle power cannot be held. */
static double effort_of(const struct ppl_blockgen *node, const struct ppl_blockgen_family *socket)
{
    double allowed_watts = (node->cap - board_watts) / node->occ_count;
    double allowed = (allowed_watts - socket->low) / (socket->high - socket->low);
    return allowed < 0 ? 0 : allowed < node->load ? allowed : node->load;
}

static void set_levels(const struct ppl_blockgen *node, struct ppl_blockgen_occ *occ)
{
    const struct ppl_blockgen_family *socket = node_family();
    double effort = effort_of(node, socket);
    double node_watts = board_watts + node->occ_count * between(socket, effort);
    const double shares[] = {
        [PPL_BLOCKGEN_LOAD] = node->load,
        [PPL_BLOCKGEN_EFFORT] = effort,
        [PPL_BLOCKGEN_THROTTLE] = effort < node->load ? 1 - effort / node->load : 0,
    };
    for (unsigned i = 0; i < occ->sensor_count; i++) {
        struct ppl_blockgen_sensor *sensor = &occ->sensors[i];
        const struct ppl_blockgen_family *family = sensor->family;
        if (sensor->is_pinned)
            continue;
        if (family == socket || family->unit == PPL_BLOCKGEN_METER)
            sensor->level = node_watts;
        else
            sensor->level = between(family, shares[family->driver]) /
                            (ppl_blockgen_is_counter(sensor) ? 1000 : 1);
    }
}

void ppl_blockgen_run(struct ppl_blockgen *node, uint64_t nanoseconds)
{
    node->uptime_ns += nanoseconds;
    uint64_t time = clock_at(node->uptime_ns);
    for (struct ppl_blockgen_occ *occ = node->occs; occ < node->occs + node->occ_count; occ++) {
        if (time <= occ->now)
            continue;
        set_levels(node, occ);
        ppl_blockgen_occ_run(occ, time);
    }
}

bool ppl_blockgen_writes_within(const struct ppl_blockgen *node, uint64_t nanoseconds)
{
    bool writes = false;
    for (unsigned i = 0; i < node->occ_count; i++)
        writes |= node->occs[i].next_step <= clock_at(node->uptime_ns + nanoseconds);
    return writes;
}

void ppl_blockgen_init(struct ppl_blockgen *node, const struct ppl_blockgen_setup *setup)
{
    /* OCCs are not in step with each other. */
    const uint64_t stagger_ns = 3300000;
    node->occ_count = setup->occ_count;
    node->uptime_ns = 0;
    node->load = 0;
    node->cap = PPL_BLOCKGEN_MAX_CAP;
    memset(node->image, 0, ppl_blockgen_size(node));
    for (unsigned i = 0; i < node->occ_count; i++) {
        struct ppl_blockgen_occ *occ = &node->occs[i];
        memset(occ, 0, offsetof(struct ppl_blockgen_occ, sensors));
        occ->block = node->image + (size_t)i * PPL_BLOCKGEN_BLOCK_BYTES;
        occ->chip = setup->chip;
        occ->chip.is_master = i == setup->master;
        occ->now = clock_at(i * stagger_ns);
        ppl_blockgen_occ_start(occ);
    }
    ppl_blockgen_run(node, setup->uptime_ns);
}

void ppl_blockgen_restart(struct ppl_blockgen *node, unsigned occ)
{
    struct ppl_blockgen_occ before = node->occs[occ];
    ppl_blockgen_occ_start(&node->occs[occ]);
    for (const struct ppl_blockgen_sensor *old = before.sensors;
         old < before.sensors + before.sensor_count; old++) {
        struct ppl_blockgen_sensor *sensor =
            old->is_pinned ? ppl_blockgen_occ_find(&node->occs[occ], old->name) : NULL;
        if (sensor) {
            sensor->is_pinned = true;
            sensor->level = old->level;
        }
    }
}
