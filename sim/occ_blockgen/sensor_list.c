#include "occ_blockgen/sensor_list.h"

/* Short names, so that each family fits on a line. */
#define CHIP PPL_BLOCKGEN_CHIP
#define CORE PPL_BLOCKGEN_CORE
#define QUAD PPL_BLOCKGEN_QUAD
#define DIMM PPL_BLOCKGEN_DIMM
#define GPU PPL_BLOCKGEN_GPU
#define CHANNEL PPL_BLOCKGEN_CHANNEL
#define METER PPL_BLOCKGEN_METER
#define LOAD PPL_BLOCKGEN_LOAD
#define EFFORT PPL_BLOCKGEN_EFFORT
#define THROTTLE PPL_BLOCKGEN_THROTTLE
#define NODE PPL_BLOCKGEN_NODE

enum { CURRENT = 2, VOLTAGE = 4, HEAT = 8, USE = 0x10, CLOCK = 0x40, POWER = 0x80, PERF = 0x200 };
enum { SYSTEM = 1, PROC = 2, MEM = 8, VRM = 0x10, CORES = 0x40, GPUS = 0x80, QUADS = 0x100 };

#define DECIMAL(mantissa, exponent) ((mantissa) << 8 | ((exponent)&0xFF))

enum {
    HZ_2000 = DECIMAL(2, 3),
    HZ_1000 = DECIMAL(1, 3),
    HZ_500 = DECIMAL(5, 2),
    HZ_250 = DECIMAL(25, 1),
    HZ_125 = DECIMAL(125, 0),
    HZ_31 = DECIMAL(3125, -2),
    HZ_16 = DECIMAL(15625, -3),
    HZ_1 = DECIMAL(1, 0),
    HZ_THIRD = DECIMAL(333, -3),
    ONES = DECIMAL(1, 0),
    DECI = DECIMAL(1, -1),
    CENTI = DECIMAL(1, -2),
    LINES = DECIMAL(64, -5),
};

/* Of chips, cores, quads, DIMMs, GPUs, memory channels and meter channels. */
const struct ppl_blockgen_release ppl_blockgen_releases[PPL_BLOCKGEN_FIRMWARES] = {
    {"op920", {{1, 1}, {24, 2}, {6, 1}, {16, 2}, {3, 1}, {8, 1}, {16, 1}}},
    {"master", {{1, 1}, {24, 2}, {6, 1}, {16, 2}, {3, 1}, {12, 1}, {16, 1}}},
    {"p10", {{1, 1}, {32, 2}, {0, 1}, {0, 2}, {3, 1}, {16, 2}, {16, 2}}},
};

/* POWER10 samples the rails at every tick, but advertises the rates of POWER9. */
const struct ppl_blockgen_family ppl_blockgen_families[] = {
    {"CURVDD", {74, 63, 0}, "A", CHIP, CURRENT, VRM, HZ_500, CENTI, 4, EFFORT, 3750, 15750},
    {"CURVDD", {0, 0, 75}, "A", CHIP, CURRENT, VRM, HZ_500, CENTI, 1, EFFORT, 3750, 15750},
    {"CURVDN", {75, 64, 0}, "A", CHIP, CURRENT, VRM, HZ_500, CENTI, 4, EFFORT, 2444, 3111},
    {"CURVDN", {0, 0, 76}, "A", CHIP, CURRENT, VRM, HZ_500, CENTI, 1, EFFORT, 2444, 3111},
    {"VOLTVDD", {72, 61, 0}, "mV", CHIP, VOLTAGE, VRM, HZ_500, DECI, 4, EFFORT, 8000, 9525},
    {"VOLTVDD", {0, 0, 71}, "mV", CHIP, VOLTAGE, VRM, HZ_500, DECI, 1, EFFORT, 8000, 9525},
    {"VOLTVDDSENSE", {54, 43, 0}, "mV", CHIP, VOLTAGE, PROC, HZ_500, DECI, 4, EFFORT, 7905, 9335},
    {"VOLTVDDSENSE", {0, 0, 47}, "mV", CHIP, VOLTAGE, PROC, HZ_500, DECI, 1, EFFORT, 7905, 9335},
    {"VOLTVDN", {73, 62, 0}, "mV", CHIP, VOLTAGE, VRM, HZ_500, DECI, 4, EFFORT, 9000, 9000},
    {"VOLTVDN", {0, 0, 72}, "mV", CHIP, VOLTAGE, VRM, HZ_500, DECI, 1, EFFORT, 9000, 9000},
    {"VOLTVDNSENSE", {55, 44, 0}, "mV", CHIP, VOLTAGE, PROC, HZ_500, DECI, 4, EFFORT, 8985, 8980},
    {"VOLTVCSSENSE", {0, 0, 49}, "mV", CHIP, VOLTAGE, PROC, HZ_500, DECI, 1, EFFORT, 9500, 9480},
    {"VOLTDROOPCNTC#", {341, 306, 400}, "#", CORE, VOLTAGE, CORES, HZ_125, ONES, 16, EFFORT, 1, 20},
    {"VOLTDROOPCNTQ#", {66, 55, 0}, "#", QUAD, VOLTAGE, QUADS, HZ_125, ONES, 16, EFFORT, 0, 0},
    {"TEMPNEST", {53, 42, 0}, "C", CHIP, HEAT, PROC, HZ_125, ONES, 16, EFFORT, 38, 55},
    {"TEMPNEST0", {0, 0, 45}, "C", CHIP, HEAT, PROC, HZ_125, ONES, 16, EFFORT, 38, 55},
    {"TEMPNEST1", {0, 0, 46}, "C", CHIP, HEAT, PROC, HZ_125, ONES, 16, EFFORT, 39, 56},
    {"TEMPPROCIOTHRM", {0, 0, 42}, "C", CHIP, HEAT, PROC, HZ_125, ONES, 16, EFFORT, 37, 48},
    {"TEMPVDD", {76, 65, 79}, "C", CHIP, HEAT, VRM, HZ_500, ONES, 4, EFFORT, 34, 50},
    {"TEMPPROCTHRMC#", {197, 162, 208}, "C", CORE, HEAT, CORES, HZ_125, ONES, 16, EFFORT, 36, 68},
    {"TEMPDIMM#", {413, 378, 0}, "C", DIMM, HEAT, MEM, HZ_16, ONES, 128, EFFORT, 30, 41},
    {"TEMPMEMBUF#", {0, 0, 496}, "C", CHANNEL, HEAT, MEM, HZ_16, ONES, 128, EFFORT, 40, 52},
    {"TEMPDIMMTHRM", {0, 0, 514}, "C", CHIP, HEAT, MEM, HZ_16, ONES, 128, EFFORT, 30, 41},
    {"TEMPGPU#", {593, 417, 518}, "C", GPU, HEAT, GPUS, HZ_1, ONES, 2000, EFFORT, 35, 35},
    {"TEMPGPU#MEM", {596, 420, 521}, "C", GPU, HEAT, GPUS, HZ_1, ONES, 2000, EFFORT, 32, 32},
    {"UTILC#", {221, 186, 240}, "%", CORE, USE, CORES, HZ_125, CENTI, 16, LOAD, 25, 10000},
    {"UTIL", {52, 41, 43}, "%", CHIP, USE, PROC, HZ_125, CENTI, 8, LOAD, 25, 10000},
    {"NUTILC#", {245, 210, 272}, "%", CORE, USE, CORES, HZ_THIRD, CENTI, 16, EFFORT, 25, 10000},
    {"FREQA", {46, 35, 0}, "MHz", CHIP, CLOCK, PROC, HZ_125, ONES, 8, THROTTLE, 3000, 2000},
    {"FREQA", {0, 0, 36}, "MHz", CHIP, CLOCK, PROC, HZ_2000, ONES, 1, THROTTLE, 3000, 2000},
    {"FREQAC#", {101, 66, 0}, "MHz", CORE, CLOCK, CORES, HZ_125, ONES, 16, THROTTLE, 3000, 2000},
    {"PWRSYS", {20, 12, 12}, "W", CHIP, POWER, SYSTEM, HZ_2000, ONES, 1, NODE, 192, 345},
    {"PWRGPU", {24, 13, 13}, "W", CHIP, POWER, GPUS, HZ_2000, ONES, 1, EFFORT, 80, 80},
    {"PWRAPSSCH#", {25, 14, 14}, "W", METER, POWER, SYSTEM, HZ_2000, ONES, 1, EFFORT, 0, 0},
    {"PWRPROC", {48, 37, 38}, "W", CHIP, POWER, PROC, HZ_2000, ONES, 1, EFFORT, 90, 220},
    {"PWRVDD", {56, 45, 0}, "W", CHIP, POWER, PROC, HZ_1000, ONES, 4, EFFORT, 30, 150},
    {"PWRVDD", {0, 0, 51}, "W", CHIP, POWER, PROC, HZ_1000, ONES, 1, EFFORT, 30, 150},
    {"PWRVDN", {57, 46, 0}, "W", CHIP, POWER, PROC, HZ_1000, ONES, 4, EFFORT, 22, 28},
    {"PWRVDN", {0, 0, 52}, "W", CHIP, POWER, PROC, HZ_1000, ONES, 1, EFFORT, 22, 28},
    {"PWRMEM", {49, 38, 39}, "W", CHIP, POWER, MEM, HZ_2000, ONES, 1, EFFORT, 22, 45},
    {"IPS", {47, 36, 37}, "MIP", CHIP, PERF, PROC, HZ_125, ONES, 8, EFFORT, 16, 48000},
    {"STOPDEEPACTC#", {317, 282, 368}, "ss", CORE, PERF, CORES, HZ_125, ONES, 0, LOAD, 2, 0},
    {"STOPDEEPREQC#", {293, 258, 336}, "ss", CORE, PERF, CORES, HZ_125, ONES, 0, LOAD, 2, 0},
    {"IPSC#", {125, 90, 112}, "MIP", CORE, PERF, CORES, HZ_125, ONES, 16, EFFORT, 1, 3000},
    {"NOTBZEC#", {149, 114, 144}, "cyc", CORE, PERF, CORES, HZ_125, ONES, 16, EFFORT, 0, 400},
    {"NOTFINC#", {173, 138, 176}, "cyc", CORE, PERF, CORES, HZ_125, ONES, 16, EFFORT, 0, 900},
    {"PROCPWRTHROT", {58, 47, 55}, "#", CHIP, PERF, PROC, HZ_2000, ONES, 1, THROTTLE, 0, 1000},
    {"PROCOTTHROT", {59, 48, 56}, "#", CHIP, PERF, PROC, HZ_31, ONES, 64, EFFORT, 0, 0},
    {"MEMPWRTHROT", {445, 410, 0}, "#", CHIP, PERF, MEM, HZ_2000, ONES, 1, EFFORT, 0, 0},
    {"MEMOTTHROT", {446, 411, 512}, "#", CHIP, PERF, MEM, HZ_31, ONES, 64, EFFORT, 0, 0},
    {"MRDM#", {365, 330, 432}, "GBs", CHANNEL, PERF, MEM, HZ_250, LINES, 8, EFFORT, 25, 12000},
    {"MWRM#", {373, 342, 448}, "GBs", CHANNEL, PERF, MEM, HZ_250, LINES, 8, EFFORT, 5, 5000},
    {"MEMSPSTATM#", {389, 366, 0}, "%", CHANNEL, USE, MEM, HZ_250, DECI, 0, EFFORT, 1000, 1000},
    {"MEMSPM#", {381, 354, 0}, "%", CHANNEL, USE, MEM, HZ_250, DECI, 8, EFFORT, 1000, 1000},
    {"MEMUTILM#", {0, 0, 464}, "%", CHANNEL, USE, MEM, HZ_250, CENTI, 8, EFFORT, 10, 5000},
    {"MEMUTILP1M#", {0, 0, 480}, "%", CHANNEL, USE, MEM, HZ_250, CENTI, 8, EFFORT, 10, 5000},
    {"DDSAVG", {0, 0, 57}, " ", CHIP, PERF, PROC, HZ_125, ONES, 16, EFFORT, 14, 11},
    {"DDSMIN", {0, 0, 58}, " ", CHIP, PERF, PROC, HZ_125, ONES, 16, EFFORT, 12, 8},
    {.name = NULL},
};

int ppl_blockgen_find_firmware(const char *name)
{
    for (int i = 0; i < PPL_BLOCKGEN_FIRMWARES; i++) {
        if (strcmp(name, ppl_blockgen_releases[i].name) == 0)
            return i;
    }
    return -1;
}
