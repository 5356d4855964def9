/* The infiniband component: the counters of each active port. */
#include "backends/meters/backend.h"

static const struct ppl_meter_row words = {"", "", PPL_COUNTER, "4 bytes", "Data through a port"},
                                  events = {"", "", PPL_COUNTER, "", "Counter of a port"},
                                  lifespan = {"", "", PPL_COUNTER, "",
                                              "A setting that PAPI lists as a counter"};

/* The standard's counters stop at their highest value. The others have 32 bits or more. */
static const struct {
    char name[sizeof "port_rcv_remote_physical_errors"];
    unsigned char bits;
} narrow[] = {
    {"local_link_integrity_errors", 4},
    {"excessive_buffer_overrun_errors", 4},
    {"link_error_recovery", 8},
    {"link_downed", 8},
    {"port_xmit_constraint_errors", 8},
    {"port_rcv_constraint_errors", 8},
    {"symbol_error", 16},
    {"port_rcv_errors", 16},
    {"port_rcv_remote_physical_errors", 16},
    {"port_rcv_switch_relay_errors", 16},
    {"port_xmit_discards", 16},
    {"VL15_dropped", 16},
};

static uint64_t ceiling_of(const char *counter)
{
    for (size_t i = 0; i < PPL_COUNT_OF(narrow); i++)
        if (strcmp(counter, narrow[i].name) == 0)
            return (UINT64_C(1) << narrow[i].bits) - 1;
    return UINT32_MAX;
}

static bool is_data(const char *counter)
{
    return strstr(counter, "port_rcv_data") == counter ||
           strstr(counter, "port_xmit_data") == counter;
}

/* @return whether the folder has any. */
static bool add_counters(struct ppl_catalog *catalog, const char *adapter, int index,
                         const struct ppl_entry *port, const char *folder)
{
    bool is_standard = strcmp(folder, "counters") == 0, has_any = false;
    PPL_EACH_ENTRY (file, catalog, port->path, folder, "*") {
        has_any = true;
        const char *counter = file->name;
        /* PAPI calls three of the standard's traffic counters extended, but not the fourth. */
        bool is_extended =
            !is_standard || is_data(counter) || strcmp(counter, "port_rcv_packets") == 0;
        const struct ppl_meter_row *row = is_data(counter)              ? &words
                                          : strcmp(counter, "lifespan") ? &events
                                                                        : &lifespan;
        struct ppl_meter *meter = ppl_catalog_add(catalog, row, "%s_%s%s:%s", adapter, port->name,
                                                  is_extended ? "_ext" : "", counter);
        struct ppl_source *source = ppl_catalog_add_source(catalog, meter, file->path, "");
        if (!source)
            continue;
        source->ceiling = is_standard ? ceiling_of(counter) : 0;
        if (is_standard && (is_extended || strcmp(counter, "port_xmit_packets") == 0))
            snprintf(meter->alias, sizeof meter->alias, "%s_%s%s:%s", adapter, port->name,
                     is_extended ? "" : "_ext", counter);
        snprintf(meter->device, sizeof meter->device, "%s of %s, port %s", counter, adapter,
                 port->name);
        meter->scope = (papillon_scope_t){PAPILLON_DEVICE, index};
    }
    return has_any;
}

static void find(struct ppl_catalog *catalog)
{
    int index = 0;
    PPL_EACH_ENTRY (adapter, catalog, "/sys/class/infiniband", "", "*") {
        PPL_EACH_ENTRY (port, catalog, adapter->path, "ports", "[0-9]*") {
            char state[PAPI_MIN_STR_LEN];
            ppl_catalog_text(catalog, port->path, "state", state, sizeof state);
            if (state[0] != '4') /* ACTIVE */
                continue;
            add_counters(catalog, adapter->name, index, port, "counters");
            if (!add_counters(catalog, adapter->name, index, port, "counters_ext"))
                add_counters(catalog, adapter->name, index, port, "hw_counters");
        }
        index++;
    }
}

const struct ppl_backend_ops ppl_infiniband_backend = {
    PPL_METERS(
        "infiniband", find,
        "/sys/class/infiniband has no active port with counters; check the link with ibstat"),
    .description = "Traffic and errors of InfiniBand, RoCE and Omni-Path ports",
    .bare_names = "[a-z]*_[0-9]:[!:]* [a-z]*_[0-9]_ext:*",
};
