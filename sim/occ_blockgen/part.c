/* Runs the OCCs on the machine's clock and load, and serves their files. */
#include "occ_blockgen/part.h"

#include "hal/system.h"
#include "machine/part.h"
#include "machine/source.h"

#include <errno.h>
#include <stdlib.h>

enum { PAGE_BYTES = 65536 };

static struct ppl_sim_occs occs;

void ppl_sim_occs_replace(const struct ppl_blockgen_setup *setup)
{
    ppl_hal_need_one_clock();
    ppl_blockgen_init(&occs.node, setup);
    occs.is_running = true;
    occs.file_size = ppl_blockgen_size(&occs.node);
    occs.now_ns = ppl_sim_now_ns();
    occs.busy_ns = ppl_sim_busy_ns();
}

static void run(uint64_t nanoseconds, uint64_t busy_ns)
{
    /* One busy thread loads the node fully; its true share would not show. */
    occs.node.load = busy_ns >= nanoseconds ? 1 : (double)busy_ns / (double)nanoseconds;
    ppl_blockgen_run(&occs.node, nanoseconds);
    occs.now_ns += nanoseconds;
    occs.busy_ns += busy_ns;
}

/* A script comes here before each piece of work, so any sleep came after the work. */
static void catch_up(void)
{
    uint64_t now_ns = ppl_sim_now_ns(), all_busy_ns = ppl_sim_busy_ns();
    uint64_t busy_ns = all_busy_ns > occs.busy_ns ? all_busy_ns - occs.busy_ns : 0;
    if (ppl_sim_source()->virtual_time && busy_ns > 0 && busy_ns < now_ns - occs.now_ns) {
        run(busy_ns, busy_ns);
        busy_ns = 0;
    }
    if (now_ns > occs.now_ns)
        run(now_ns - occs.now_ns, busy_ns);
}

struct ppl_sim_occs *ppl_sim_occs(void)
{
    if (ppl_sim_machine()->kind != PPL_SIM_POWER9)
        return NULL;
    if (occs.is_running)
        catch_up();
    else
        ppl_sim_occs_replace(&ppl_blockgen_default_setup);
    return &occs;
}

static void reset(void)
{
    occs.is_running = occs.forbids_capping = false;
}

static void count(struct ppl_sim_task *task, const struct ppl_sim_totals *work)
{
    (void)task, (void)work;
    if (occs.is_running && ppl_sim_source()->virtual_time)
        catch_up();
}

/* ---- Files ---- */

static long read_sensors(const struct ppl_sim_file *file, void *bytes, size_t size, uint64_t offset)
{
    (void)file;
    /* On the host's clock, the time spent on simulating counts against the reader's 8 ms. */
    if (ppl_sim_source()->virtual_time ||
        ppl_blockgen_writes_within(&occs.node, ppl_sim_now_ns() - occs.now_ns))
        catch_up();
    return ppl_sim_copy_out(bytes, size < PAGE_BYTES ? size : PAGE_BYTES, offset, occs.node.image,
                            occs.file_size);
}

static int64_t size_of_sensors(const struct ppl_sim_file *file)
{
    (void)file;
    return (int64_t)occs.file_size;
}

static bool master_is_down(void)
{
    for (unsigned i = 0; i < occs.node.occ_count; i++) {
        if (occs.node.occs[i].chip.is_master)
            return occs.node.occs[i].is_frozen;
    }
    return true;
}

struct occ_file {
    struct ppl_sim_file file;
    unsigned watts; /* 0 for the cap in force */
};

static long read_cap(const struct ppl_sim_file *file, void *bytes, size_t size, uint64_t offset)
{
    if (master_is_down())
        return -EIO;
    unsigned fixed = ((const struct occ_file *)file)->watts;
    char text[16];
    char *end = stpcpy(ppl_put_decimal(text, fixed ? fixed : occs.node.cap), "\n");
    return ppl_sim_copy_out(bytes, size, offset, text, (size_t)(end - text));
}

/* As the kernel does, this takes a leading 0 to mean octal. */
static long write_cap(const struct ppl_sim_file *file, const void *bytes, size_t size,
                      uint64_t offset)
{
    (void)file, (void)offset;
    char text[32] = "", *end;
    memcpy(text, bytes, size < sizeof text ? size : 0);
    unsigned long watts = strtoul(text, &end, 0);
    if (end == text || end[*end == '\n'] != '\0')
        return -EINVAL;
    if (master_is_down())
        return -EIO;
    if (watts != 0 && (watts < PPL_BLOCKGEN_MIN_CAP || watts > PPL_BLOCKGEN_MAX_CAP))
        return -EINVAL;
    catch_up();
    occs.node.cap = watts ? (unsigned)watts : PPL_BLOCKGEN_MAX_CAP;
    return (long)size;
}

/* The first open starts the OCCs. */
static int open_file(bool writable)
{
    return ppl_sim_occs()->forbids_capping && writable ? -EACCES : 0;
}

#define CAP_FILE(name) "/sys/firmware/opal/powercap/system-powercap/powercap-" name

static const struct occ_file files[] = {
    {{"/sys/firmware/opal/exports/occ_inband_sensors", read_sensors, .size = size_of_sensors,
      .open = open_file},
     0},
    {{CAP_FILE("min"), read_cap, .open = open_file}, PPL_BLOCKGEN_MIN_CAP},
    {{CAP_FILE("max"), read_cap, .open = open_file}, PPL_BLOCKGEN_MAX_CAP},
    {{CAP_FILE("current"), read_cap, write_cap, .open = open_file}, 0},
};

static const struct ppl_sim_file *file_at(size_t index)
{
    return index < PPL_COUNT_OF(files) && ppl_sim_machine()->kind == PPL_SIM_POWER9
               ? &files[index].file
               : NULL;
}

static const struct ppl_sim_part occ_part = {.reset = reset, .file = file_at, .count = count};
PPL_SIM_JOIN(occ_part);
