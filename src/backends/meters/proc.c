/* The net, io and stealtime components, each of which is a table in /proc. */
#include "backends/meters/backend.h"

/* Takes the next line off *text, without its leading blanks; NULL after the last. */
static char *next_line(char **text)
{
    char *line = strsep(text, "\n");
    return line ? line + strspn(line, " ") : NULL;
}

static void add_cell(struct ppl_catalog *catalog, struct ppl_meter *meter, const char *path,
                     const char *key, unsigned column)
{
    struct ppl_source *source = ppl_catalog_add_source(catalog, meter, path, "");
    if (source) {
        PPL_SET_TEXT(source->key, key);
        source->column = column;
    }
}

/* ---- net ---- */

#define NET "/proc/net/dev"

/* In the order of the columns. */
static const struct ppl_meter_row traffic[] = {
    {"rx:bytes", NET, PPL_COUNTER, "bytes", "Bytes received"},
    {"rx:packets", NET, PPL_COUNTER, "", "Packets received"},
    {"rx:errors", NET, PPL_COUNTER, "", "Errors in receiving"},
    {"rx:dropped", NET, PPL_COUNTER, "", "Incoming packets dropped"},
    {"rx:fifo", NET, PPL_COUNTER, "", "Overruns of the receiver's queue"},
    {"rx:frame", NET, PPL_COUNTER, "", "Bad frames received"},
    {"rx:compressed", NET, PPL_COUNTER, "", "Compressed packets received"},
    {"rx:multicast", NET, PPL_COUNTER, "", "Multicast packets received"},
    {"tx:bytes", NET, PPL_COUNTER, "bytes", "Bytes sent"},
    {"tx:packets", NET, PPL_COUNTER, "", "Packets sent"},
    {"tx:errors", NET, PPL_COUNTER, "", "Errors in sending"},
    {"tx:dropped", NET, PPL_COUNTER, "", "Outgoing packets dropped"},
    {"tx:fifo", NET, PPL_COUNTER, "", "Underruns of the sender's queue"},
    {"tx:colls", NET, PPL_COUNTER, "", "Collisions"},
    {"tx:carrier", NET, PPL_COUNTER, "", "Losses of the carrier"},
    {"tx:compressed", NET, PPL_COUNTER, "", "Compressed packets sent"},
};

static void find_interfaces(struct ppl_catalog *catalog)
{
    char *text = ppl_catalog_load(catalog, NET), *rest = text;
    for (char *line; (line = next_line(&rest));) {
        size_t length = strcspn(line, ": ");
        if (line[length] != ':' || length == 0 || length + 1 >= PPL_METER_KEY)
            continue;
        line[length + 1] = '\0';
        PPL_EACH_ROW (row, traffic) {
            struct ppl_meter *meter = ppl_catalog_add(catalog, row, "%s%s", line, row->name);
            if (!meter)
                break;
            add_cell(catalog, meter, NET, line, (unsigned)(row - traffic));
            /* PAPI drops the last letter. */
            ppl_copy_text(meter->alias, strlen(meter->name), meter->name);
            ppl_copy_text(meter->device, length + 1, line);
            meter->scope = (papillon_scope_t){PAPILLON_DEVICE, -1};
        }
    }
    free(text);
}

const struct ppl_backend_ops ppl_net_backend = {
    PPL_METERS("net", find_interfaces, NET " lists no interface; check that /proc is mounted"),
    .description = "Traffic of the network interfaces, but for RDMA",
    .bare_names = "*:[rt]x:*",
};

/* ---- io ---- */

#define IO "/proc/self/io"

static const struct ppl_meter_row transfers[] = {
    {"rchar", "rchar:", PPL_LEVEL, "bytes", "Bytes that the process has read by system calls"},
    {"wchar", "wchar:", PPL_LEVEL, "bytes", "Bytes that the process has written by system calls"},
    {"syscr", "syscr:", PPL_LEVEL, "", "Calls by which the process has read"},
    {"syscw", "syscw:", PPL_LEVEL, "", "Calls by which the process has written"},
    {"read_bytes", "read_bytes:", PPL_LEVEL, "bytes",
     "Bytes that the process has fetched from storage"},
    {"write_bytes", "write_bytes:", PPL_LEVEL, "bytes",
     "Bytes that the process has sent to storage"},
    {"cancelled_write_bytes", "cancelled_write_bytes:", PPL_LEVEL, "bytes",
     "Bytes that truncation kept from being sent to storage"},
};

static void find_transfers(struct ppl_catalog *catalog)
{
    PPL_EACH_ROW (row, transfers) {
        struct ppl_meter *meter = ppl_catalog_add(catalog, row, "%s", row->name);
        add_cell(catalog, meter, IO, row->file, 0);
        if (meter)
            meter->scope.kind = PAPILLON_PROCESS;
    }
}

const struct ppl_backend_ops ppl_io_backend = {
    PPL_METERS("io", find_transfers,
               "there is no " IO "; it needs a kernel with CONFIG_TASK_IO_ACCOUNTING",
               "count a process of your own"),
    .description = "Input and output of the process since it began",
    .bare_names = "[rw]char sysc[rw] read_bytes write_bytes cancelled_write_bytes",
    .inherits_all = true,
};

/* ---- stealtime ---- */

#define STAT "/proc/stat"

static void find_cpus(struct ppl_catalog *catalog)
{
    enum { STEAL_COLUMN = 7, US_PER_TICK = 10000, MOST_DIGITS = 6 };
    static const struct ppl_meter_row row = {"", STAT, PPL_COUNTER, "us",
                                             "Time that the hypervisor gave to others"};
    char *text = ppl_catalog_load(catalog, STAT), *rest = text;
    for (char *line; (line = next_line(&rest)) && strncmp(line, "cpu", strlen("cpu")) == 0;) {
        char *number = line + strlen("cpu");
        size_t digits = strspn(number, "0123456789");
        if (number[digits] != ' ' || digits > MOST_DIGITS)
            continue;
        number[digits + 1] = '\0';
        /* PAPI numbers the CPUs from 1. */
        struct ppl_meter *meter =
            digits ? ppl_catalog_add(catalog, &row, "CPU%ld", strtol(number, NULL, 10) + 1)
                   : ppl_catalog_add(catalog, &row, "TOTAL");
        if (!meter)
            continue;
        add_cell(catalog, meter, STAT, line, STEAL_COLUMN);
        meter->times = US_PER_TICK;
        ppl_copy_text(meter->device, digits ? strlen(line) : sizeof meter->device,
                      digits ? line : "all CPUs");
    }
    free(text);
}

const struct ppl_backend_ops ppl_stealtime_backend = {
    PPL_METERS("stealtime", find_cpus, STAT " has no steal time; check that /proc is mounted"),
    .description = "CPU time that the hypervisor took from a virtual machine",
    .bare_names = "TOTAL CPU[1-9] CPU[1-9]*[0-9]",
};
