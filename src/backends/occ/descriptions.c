/* What the firmware's sensors mean, which their blocks do not say. */
#include "backends/occ/events.h"

#include <stdio.h>

/* A # stands for a number, of any width: POWER9 and POWER10 pad them differently. */
static const struct meaning {
    const char *pattern, *text;
} meanings[] = {
    {"PWRSYS", "Power of the whole node"},
    {"PWRPROC", "Power of the processor, Vdd and Vdn included"},
    {"PWRVDD", "Power of the core rail (Vdd)"},
    {"PWRVDN", "Power of the nest rail (Vdn)"},
    {"PWRMEM", "Power of the socket's memory"},
    {"PWRGPU", "Power of the socket's GPUs"},
    {"PWRAPSSCH#", "Power on board meter channel #"},
    {"CURVDD", "Current of the core rail (Vdd)"},
    {"CURVDN", "Current of the nest rail (Vdn)"},
    {"VOLTVDD", "Voltage of the core rail (Vdd) at the regulator"},
    {"VOLTVDN", "Voltage of the nest rail (Vdn) at the regulator"},
    {"VOLTVDDSENSE", "Voltage of the core rail (Vdd) after load-line correction"},
    {"VOLTVDNSENSE", "Voltage of the nest rail (Vdn) after load-line correction"},
    {"VOLTVCSSENSE", "Voltage of the cache rail (Vcs) after load-line correction"},
    {"VOLTDROOPCNTC#", "Small voltage droops in core #"},
    {"VOLTDROOPCNTQ#", "Large voltage droops in quad #"},
    {"DDSAVG", "Mean of the cores' digital droop sensors"},
    {"DDSMIN", "Lowest of the cores' digital droop sensors"},
    {"TEMPNEST", "Temperature of the nest"},
    {"TEMPNEST#", "Temperature at nest sensor #"},
    {"TEMPVDD", "Temperature of the core rail's regulator"},
    {"TEMPPROCTHRMC#", "Temperature of core #"},
    {"TEMPPROCIOTHRM", "Temperature of the processor's I/O"},
    {"TEMPDIMM#", "Temperature of DIMM #"},
    {"TEMPDIMMTHRM", "Temperature of the hottest DIMM"},
    {"TEMPMEMBUF#", "Temperature of memory buffer #"},
    {"TEMPGPU#", "Temperature of GPU #"},
    {"TEMPGPU#MEM", "Temperature of the memory of GPU #"},
    {"FREQA", "Mean clock of the cores"},
    {"FREQAC#", "Clock of core #"},
    {"UTIL", "Utilisation of the processor"},
    {"UTILC#", "Utilisation of core #"},
    {"NUTILC#", "Normalised rolling utilisation of core #"},
    {"IPS", "Instruction rate of the processor"},
    {"IPSC#", "Instruction rate of core #"},
    {"NOTBZEC#", "Cycles in which core # was not busy"},
    {"NOTFINC#", "Cycles in which core # finished no instruction"},
    {"STOPDEEPREQC#", "Deepest stop state requested for core #"},
    {"STOPDEEPACTC#", "Deepest stop state entered by core #"},
    {"PROCPWRTHROT", "Samples with the processor throttled for power"},
    {"PROCOTTHROT", "Samples with the processor throttled for heat"},
    {"MEMPWRTHROT", "Samples with the memory throttled for power"},
    {"MEMOTTHROT", "Samples with the memory throttled for heat"},
    {"MRDM#", "Read bandwidth of memory channel #"},
    {"MWRM#", "Write bandwidth of memory channel #"},
    {"MEMSPM#", "Current throttle setting of memory channel #"},
    {"MEMSPSTATM#", "Static throttle setting of memory channel #"},
    {"MEMUTILM#", "Utilisation of memory channel #"},
    {"MEMUTILP1M#", "Utilisation of port 1 of memory channel #"},
};

/* What a board wires to a channel of its meter, by the APSS function id at which a run ends. */
static const struct channel_use {
    uint8_t last;
    const char *text;
} channel_uses[] = {
    {0, "unused"},
    {4, "memory"},
    {8, "a core rail"},
    {12, "cache, I/O and PCIe"},
    {15, "I/O"},
    {17, "fans"},
    {19, "storage"},
    {20, "12 V sense"},
    {21, "ground sense"},
    {22, "the whole node"},
    {23, "memory cache"},
    {24, "a GPU"},
    {27, "memory"},
    {28, "standby"},
    {33, "a GPU"},
    {39, "second supply voltage"},
    {UINT8_MAX, "use unknown"},
};

static bool matches(const char *pattern, const char *name, unsigned *number)
{
    *number = 0;
    for (; *pattern; pattern++) {
        size_t digits = *pattern == '#' ? strspn(name, "0123456789") : 0;
        if (*pattern == '#' ? digits == 0 : *name++ != *pattern)
            return false;
        for (; digits > 0; digits--)
            *number = *number * 10 + (unsigned)(*name++ - '0');
    }
    return *name == '\0';
}

static void add_channel_use(const struct ppl_occ_sensor *sensor, char *text, size_t size)
{
    const struct channel_use *use = channel_uses;
    while (use->last < sensor->channel_use)
        use++;
    size_t length = strlen(text);
    snprintf(text + length, size - length, " (%s)", use->text);
}

void ppl_occ_describe_sensor(const struct ppl_occ_sensor *sensor, char *text, size_t size)
{
    ppl_copy_text(text, size, "A sensor that this release does not know");
    for (const struct meaning *row = meanings; row < meanings + PPL_COUNT_OF(meanings); row++) {
        unsigned number;
        if (!matches(row->pattern, sensor->name, &number))
            continue;
        const char *mark = strchr(row->text, '#');
        if (mark)
            snprintf(text, size, "%.*s%u%s", (int)(mark - row->text), row->text, number, mark + 1);
        else
            ppl_copy_text(text, size, row->text);
        if (mark && sensor->is_power)
            add_channel_use(sensor, text, size);
        return;
    }
}
