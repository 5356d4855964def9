/* The powercap_ppc component: the limit on a node's power that its OCCs enforce. */
#include "backends/fixed.h"
#include "backends/occ/opal.h"
#include "common/error.h"
#include "hal/memory.h"

#include <errno.h>
#include <stdlib.h>

#define FOLDER PPL_OPAL_FOLDER "powercap/system-powercap/"

enum limit { MINIMUM, MAXIMUM, CURRENT, LIMITS };
enum { MAX_DIGITS = 10 }; /* the kernel keeps watts in 32 bits */

static const char *const paths[LIMITS] = {FOLDER "powercap-min", FOLDER "powercap-max",
                                          FOLDER "powercap-current"};

static const struct ppl_fixed_event limits[LIMITS] = {
    {"MIN_POWER", MINIMUM, "W", "",
     "The lowest cap on the node's power that the firmware accepts; it may not be able to hold it",
     true, PAPILLON_NODE},
    {"MAX_POWER", MAXIMUM, "W", "", "The highest cap on the node's power that the firmware accepts",
     true, PAPILLON_NODE},
    {"CURRENT_POWER", CURRENT, "W", "",
     "The cap in force on the node's power, not the power drawn. PAPI_write() sets it for all "
     "users, beyond the end of the process; 0 removes it",
     true, PAPILLON_NODE},
};

static struct ppl_opal_file files[LIMITS];

struct group {
    size_t count;
    enum limit limits[];
};

static void close_files(size_t count)
{
    for (size_t i = 0; i < count; i++)
        ppl_opal_close(&files[i]);
}

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    for (size_t i = 0; i < LIMITS; i++) {
        int status = ppl_opal_open(&files[i], paths[i]);
        if (status != PAPI_OK) {
            close_files(i);
            return status;
        }
    }
    ppl_opal_set_capabilities(info, LIMITS);
    return PAPI_OK;
}

static void shut_down(void)
{
    close_files(LIMITS);
}

static int configure(void **handle, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    (void)config;
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof group->limits[0]);
    if (!group)
        return ppl_out_of_memory();
    for (; group->count < count; group->count++)
        group->limits[group->count] = (enum limit)counters[group->count].event->id;
    free(*handle);
    *handle = group;
    return PAPI_OK;
}

/* The kernel asks the firmware only at offset 0, so looking for the end costs little. */
static int read_watts(enum limit limit, uint64_t *watts)
{
    int status = ppl_opal_check(&files[limit]);
    if (status != PAPI_OK)
        return status;
    char text[32] = "";
    long got = ppl_hal_file_read_all(files[limit].fd, text, sizeof text - 1, 0);
    if (got < 0)
        return ppl_opal_fail("read", paths[limit], got);
    /* In a capture, the end of a longer number may follow the line that was written last. */
    text[strcspn(text, "\n")] = '\0';
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > MAX_DIGITS || text[digits + strspn(text + digits, " \t\r")])
        return ppl_fail(PAPI_ESYS, "%s does not hold a number of watts; capture the node again",
                        paths[limit]);
    *watts = 0;
    for (size_t i = 0; i < digits; i++)
        *watts = *watts * 10 + (uint64_t)(text[i] - '0');
    return PAPI_OK;
}

static int read_group(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    const struct group *group = handle;
    int status = PAPI_OK;
    for (size_t i = 0; i < group->count && status == PAPI_OK; i++)
        status = read_watts(group->limits[i], &samples[i].value);
    return status;
}

static int start(void *handle, struct ppl_sample *samples)
{
    (void)handle, (void)samples;
    return PAPI_OK;
}

/* The kernel would keep only the low 32 bits, and so accept some values that are far too large. */
static int check_cap(long long watts)
{
    uint64_t lowest = 0, highest = 0;
    int status = read_watts(MINIMUM, &lowest);
    if (status == PAPI_OK)
        status = read_watts(MAXIMUM, &highest);
    if (status == PAPI_OK && watts != 0 && ((uint64_t)watts < lowest || (uint64_t)watts > highest))
        return ppl_fail(PAPI_EINVAL,
                        "a cap of %lld W is out of range; write %llu to %llu, or 0 to remove it",
                        watts, (unsigned long long)lowest, (unsigned long long)highest);
    return status;
}

/* The file is opened for writing only here, so that users who may not write can still read. */
static int write_cap(uint64_t watts)
{
    int result = ppl_hal_file_put_number(paths[CURRENT], watts);
    return result ? ppl_opal_fail("write", paths[CURRENT], result) : PAPI_OK;
}

/* A write gives a value for every event of the set, so those for the fixed limits are ignored. */
static int write_group(void *handle, const long long *values)
{
    const struct group *group = handle;
    for (size_t i = 0; i < group->count; i++) {
        if (group->limits[i] == CURRENT) {
            int status = check_cap(values[i]);
            return status == PAPI_OK ? write_cap((uint64_t)values[i]) : status;
        }
    }
    return PAPI_OK;
}

const struct ppl_backend_ops ppl_powercap_backend = {
    .name = "powercap_ppc",
    .short_name = "powercap_ppc",
    .description = "The cap on the power of a POWER9 node",
    .needs_prefix = true,
    .probe = probe,
    .shutdown = shut_down,
    PPL_FIXED_EVENTS(limits, LIMITS, .advice = "use MIN_POWER, MAX_POWER or CURRENT_POWER"),
    .configure = configure,
    .close = free,
    .start = start,
    .read = read_group,
    .stop = read_group,
    .write = write_group,
};
