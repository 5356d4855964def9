/* The sensors that each release of the OCC firmware publishes, and how the model drives them. */
#ifndef PPL_BLOCKGEN_SENSOR_LIST_H
#define PPL_BLOCKGEN_SENSOR_LIST_H

#include "common/base.h"

enum ppl_blockgen_firmware {
    PPL_BLOCKGEN_OP920,
    PPL_BLOCKGEN_MASTER,
    PPL_BLOCKGEN_P10,
    PPL_BLOCKGEN_FIRMWARES
};

/** What the members of a family are numbered by. */
enum ppl_blockgen_unit {
    PPL_BLOCKGEN_CHIP,
    PPL_BLOCKGEN_CORE,
    PPL_BLOCKGEN_QUAD,
    PPL_BLOCKGEN_DIMM,
    PPL_BLOCKGEN_GPU,
    PPL_BLOCKGEN_CHANNEL,
    PPL_BLOCKGEN_METER, /* a channel of the board's power meter */
    PPL_BLOCKGEN_UNITS
};

/** What moves a sensor from its low level to its high one. */
enum ppl_blockgen_driver {
    PPL_BLOCKGEN_LOAD,
    PPL_BLOCKGEN_EFFORT,   /* the load, as far as the power cap allows it */
    PPL_BLOCKGEN_THROTTLE, /* the share of the load that the cap holds back */
    PPL_BLOCKGEN_NODE,     /* the effort; the levels are one socket's part of the node's power */
};

struct ppl_blockgen_family {
    const char *name;                      /* a # is the member's number */
    uint16_t gsid[PPL_BLOCKGEN_FIRMWARES]; /* of the first member; 0 if the release lacks it */
    char units[4];
    enum ppl_blockgen_unit unit;
    uint16_t type, location;
    uint32_t rate, scale; /* as advertised, in the firmware's encoding */
    uint16_t period;      /* the true ticks between samples; 0 if only one is ever taken */
    enum ppl_blockgen_driver driver;
    uint16_t low, high; /* raw; for a counter, events in a thousand samples */
};

struct ppl_blockgen_release {
    const char *name;
    struct {
        uint8_t count, digits;
    } units[PPL_BLOCKGEN_UNITS];
};

extern const struct ppl_blockgen_release ppl_blockgen_releases[PPL_BLOCKGEN_FIRMWARES];

/** In block order, ending in one without a name. */
extern const struct ppl_blockgen_family ppl_blockgen_families[];

/** The release of that name, or -1. */
int ppl_blockgen_find_firmware(const char *name);

#endif
