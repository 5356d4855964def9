/* BGPM's types. */
#ifndef BGPM_MOCK_TYPES_H
#define BGPM_MOCK_TYPES_H

#include <spi/include/upci/events.h>
#include <stdint.h>
#include <sys/types.h>
#include <ucontext.h>

#define BGPM_FALSE 0
#define BGPM_TRUE 1
#define BGPM_NOTNORMAL 0
#define BGPM_NORMAL 1
#define BGPM_MAX_OVERFLOW_EVENTS 24
#define BGPM_PERIOD2THRES(period) (period)
#define UPCI_DEFAULT_PM_SIGNAL 34

typedef enum {
    BGPM_MODE_DEFAULT = 0,
    BGPM_MODE_LLDISTRIB = 1,
    BGPM_MODE_SWDISTRIB = 2,
    BGPM_MODE_HWDISTRIB = 3,
    BGPM_MAX_MODES = 4,
} Bgpm_Modes;

typedef enum {
    BGPM_CTX_DEFAULT = 0,
    BGPM_CTX_KERNEL = 1,
    BGPM_CTX_USER = 2,
    BGPM_CTX_BOTH = 3,
} Bgpm_Context;

typedef enum {
    BGPMMuxMinEvts = 5,
    BGPMMuxMedEvts = 11,
    BGPMMuxMaxEvts = 23,
} RsvMuxCtrs;

typedef enum {
    BGPMUnitType_UNDEF = 0,
    BGPMUnitType_PUNIT = 1,
    BGPMUnitType_L2 = 2,
    BGPMUnitType_IO = 3,
    BGPMUnitType_NW = 4,
    BGPMUnitType_CNK = 5,
} BgpmUnitTypes;

typedef struct {
    unsigned evtId;
    const char *label, *desc;
    BgpmUnitTypes unitType;
    UPC_EventSources_t srcType;
    UPC_EventScope_t scope;
    UPC_EventMetric_t metric;
    ushort edge, inverted;
    uint32_t selVal;
} Bgpm_EventInfo_t;

typedef struct {
    int active;
    uint64_t period;
    int normalize;
    unsigned numGrps, maxEvtsPerGrp, numSwitches;
    uint64_t elapsedCycles; /* of all groups together */
} Bgpm_MuxStats_t;

/** @p counters is a mask of hardware counters, which Bgpm_GetOverflowEventIndices() decodes. */
typedef void (*Bgpm_OverflowHandler_t)(int set, uint64_t address, uint64_t counters,
                                       const ucontext_t *context);

#endif
