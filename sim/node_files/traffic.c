/* What has gone over the node's links, and the time that was stolen from its CPUs. */
#include "node_files/files.h"
#include "node_files/part.h"

#include "machine/node.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum direction { IN, OUT, DIRECTIONS };

struct flow {
    uint64_t bytes, packets;
};

/* Forked children share it, but begin with no input or output of their own. */
static struct traffic {
    struct flow links[PAPILLON_SIM_DISK][DIRECTIONS];
    uint64_t stolen_ns[PPL_SIM_MAX_CPUS];
} * traffic;
static struct flow disk[DIRECTIONS];

static const struct cluster {
    const char *adapter, *rate;
    uint64_t ceiling; /* of its counters of data and packets */
    const char *lustre;
} clusters[PPL_SIM_MACHINE_KINDS] = {
    [PPL_SIM_SKYLAKE_SP] = {"mlx4_0", "56 Gb/sec (4X FDR)", UINT32_MAX, "/proc/fs"},
    [PPL_SIM_SAPPHIRE_RAPIDS] = {"mlx5_0", "200 Gb/sec (4X HDR)", UINT64_MAX, "/sys/kernel/debug"},
};

static bool has_link(papillon_sim_link_t link)
{
    enum ppl_sim_machine_kind kind = ppl_sim_machine()->kind;
    if (link == PAPILLON_SIM_INFINIBAND || link == PAPILLON_SIM_LUSTRE)
        return clusters[kind].adapter != NULL;
    return (unsigned)link < PAPILLON_SIM_LINKS && kind != PPL_SIM_BGQ;
}

int papillon_sim_transfer(papillon_sim_link_t link, uint64_t bytes_in, uint64_t bytes_out)
{
    static const uint64_t packet_bytes[PAPILLON_SIM_LINKS] = {65536, 1500, 4096, UINT64_MAX,
                                                              UINT64_MAX};
    if (!has_link(link))
        return -ENODEV;
    const uint64_t bytes[DIRECTIONS] = {bytes_in, bytes_out};
    ppl_sim_lock();
    struct flow *flows = link == PAPILLON_SIM_DISK ? disk : traffic->links[link];
    for (int way = IN; way < DIRECTIONS; way++) {
        flows[way].bytes += bytes[way];
        flows[way].packets += bytes[way] ? (bytes[way] - 1) / packet_bytes[link] + 1 : 0;
    }
    ppl_sim_unlock();
    return 0;
}

int papillon_sim_steal(unsigned cpu, uint64_t nanoseconds)
{
    if (cpu >= ppl_sim_cpu_count(ppl_sim_machine()))
        return -EINVAL;
    ppl_sim_lock();
    traffic->stolen_ns[cpu] += nanoseconds;
    ppl_sim_unlock();
    return 0;
}

/* ---- /proc ---- */

static void print_interface(const char *name, const struct flow *flows)
{
    ppl_sim_print("%6s: %7" PRIu64 " %7" PRIu64 "    0    0    0     0          0         0 "
                  "%8" PRIu64 " %7" PRIu64 "    0    0    0     0       0          0\n",
                  name, flows[IN].bytes, flows[IN].packets, flows[OUT].bytes, flows[OUT].packets);
}

static void print_interfaces(const struct ppl_sim_node_file *file, uint64_t number)
{
    (void)file, (void)number;
    ppl_sim_print("Inter-|   Receive                                                |  Transmit\n"
                  " face |bytes    packets errs drop fifo frame compressed multicast"
                  "|bytes    packets errs drop fifo colls carrier compressed\n");
    print_interface("lo", traffic->links[PAPILLON_SIM_LOOPBACK]);
    print_interface("eth0", traffic->links[PAPILLON_SIM_ETHERNET]);
    /* The management network has a packet each way in every millisecond, unasked. */
    uint64_t packets = ppl_sim_meter_ns() / (PPL_NS_PER_SECOND / 1000);
    print_interface("mgmt0", (struct flow[]){{200 * packets, packets}, {100 * packets, packets}});
}

static void print_times(uint64_t stolen_ns)
{
    uint64_t ticks = ppl_sim_scale(stolen_ns, (uint64_t)sysconf(_SC_CLK_TCK), PPL_NS_PER_SECOND);
    ppl_sim_print(" 0 0 0 0 0 0 0 %" PRIu64 " 0 0\n", ticks);
}

static void print_stat(const struct ppl_sim_node_file *file, uint64_t number)
{
    (void)file, (void)number;
    unsigned cpus = ppl_sim_cpu_count(ppl_sim_machine());
    uint64_t all_ns = 0;
    for (unsigned cpu = 0; cpu < cpus; cpu++)
        all_ns += traffic->stolen_ns[cpu];
    ppl_sim_print("cpu ");
    print_times(all_ns);
    for (unsigned cpu = 0; cpu < cpus; cpu++) {
        ppl_sim_print("cpu%u", cpu);
        print_times(traffic->stolen_ns[cpu]);
    }
    ppl_sim_print("intr 0\nctxt 0\n");
}

static void print_io(const struct ppl_sim_node_file *file, uint64_t number)
{
    (void)file, (void)number;
    ppl_sim_print("rchar: %" PRIu64 "\nwchar: %" PRIu64 "\nsyscr: %" PRIu64 "\nsyscw: %" PRIu64
                  "\nread_bytes: %" PRIu64 "\nwrite_bytes: %" PRIu64 "\ncancelled_write_bytes: 0\n",
                  disk[IN].bytes, disk[OUT].bytes, disk[IN].packets, disk[OUT].packets,
                  disk[IN].bytes, disk[OUT].bytes);
}

/* ---- Lustre ---- */

/* A line comes with its first use. The mean stands for the least and the most. */
static void print_lustre(const struct ppl_sim_node_file *file, uint64_t number)
{
    (void)file, (void)number;
    ppl_sim_print("snapshot_time             1577836800.000000000 secs.nsecs\n");
    for (int way = IN; way < DIRECTIONS; way++) {
        const struct flow *flow = &traffic->links[PAPILLON_SIM_LUSTRE][way];
        if (flow->packets)
            ppl_sim_print("%-25s %" PRIu64 " samples [bytes] %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                          way == IN ? "read_bytes" : "write_bytes", flow->packets,
                          flow->bytes / flow->packets, flow->bytes / flow->packets, flow->bytes);
    }
}

static void print_read_ahead(const struct ppl_sim_node_file *file, uint64_t pages)
{
    (void)file;
    ppl_sim_print("snapshot_time             1577836800.000000000 secs.nsecs\n");
    if (pages)
        ppl_sim_print("read_but_discarded        %" PRIu64 " samples [pages]\n", pages);
}

/* ---- InfiniBand ---- */

static uint64_t port_words(const struct ppl_sim_node_file *file)
{
    return traffic->links[PAPILLON_SIM_INFINIBAND][file->content.which].bytes / 4;
}

static uint64_t port_packets(const struct ppl_sim_node_file *file)
{
    return traffic->links[PAPILLON_SIM_INFINIBAND][file->content.which].packets;
}

/* The adapter's second port has no cable. */
static void add_adapter(const struct cluster *cluster)
{
    static const struct {
        const char *name;
        uint64_t ceiling;
    } errors[] = {{"port_xmit_wait", UINT32_MAX},
                  {"symbol_error", UINT16_MAX},
                  {"port_rcv_errors", UINT16_MAX},
                  {"port_xmit_discards", UINT16_MAX},
                  {"link_downed", UINT8_MAX}};
    ppl_sim_enter("/sys/class/infiniband/%s/ports/2", cluster->adapter);
    ppl_sim_add_label("state", "1: DOWN");
    ppl_sim_add_file(PPL_SIM_NUMBER(0), "counters/port_rcv_data");

    ppl_sim_enter("/sys/class/infiniband/%s/ports/1", cluster->adapter);
    ppl_sim_add_label("state", "4: ACTIVE");
    ppl_sim_add_label("rate", "%s", cluster->rate);
    for (unsigned way = IN; way < DIRECTIONS; way++) {
        struct ppl_sim_content counter = {
            .measure = port_words, .which = way, .sticks_at = cluster->ceiling};
        ppl_sim_add_file(counter, "counters/port_%s_data", way == IN ? "rcv" : "xmit");
        counter.measure = port_packets;
        ppl_sim_add_file(counter, "counters/port_%s_packets", way == IN ? "rcv" : "xmit");
    }
    for (size_t i = 0; i < PPL_COUNT_OF(errors); i++)
        ppl_sim_add_file((struct ppl_sim_content){.sticks_at = errors[i].ceiling}, "counters/%s",
                         errors[i].name);
    if (cluster->ceiling > UINT32_MAX) {
        ppl_sim_add_file(PPL_SIM_NUMBER(10), "hw_counters/lifespan");
        ppl_sim_add_file(PPL_SIM_NUMBER(0), "hw_counters/out_of_buffer");
    }
}

static void forget_own_transfers(void)
{
    memset(disk, 0, sizeof disk);
}

void ppl_sim_add_traffic(void)
{
    static char room[PPL_SIM_ROOM_FOR(struct traffic)];
    traffic = ppl_sim_share(room, sizeof room);
    forget_own_transfers();
    if (!has_link(PAPILLON_SIM_LOOPBACK))
        return;
    ppl_sim_enter("/proc");
    ppl_sim_add_file((struct ppl_sim_content){.print = print_interfaces}, "net/dev");
    ppl_sim_add_file((struct ppl_sim_content){.print = print_stat}, "stat");
    ppl_sim_add_file((struct ppl_sim_content){.print = print_io}, "self/io");

    const struct cluster *cluster = &clusters[ppl_sim_machine()->kind];
    if (!cluster->adapter)
        return;
    add_adapter(cluster);
    ppl_sim_enter("%s/lustre/llite/scratch-ffff8d2c41a7e000", cluster->lustre);
    ppl_sim_add_file((struct ppl_sim_content){.print = print_lustre}, "stats");
    ppl_sim_add_file((struct ppl_sim_content){.print = print_read_ahead}, "read_ahead_stats");
}

static const struct ppl_sim_part traffic_part = {.forked = forget_own_transfers};
PPL_SIM_JOIN(traffic_part);
