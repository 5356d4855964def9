/* The event ids, and the ways to classify an event. */
#ifndef BGPM_MOCK_EVENTS_H
#define BGPM_MOCK_EVENTS_H

typedef enum {
    UPC_ES_Undef = 0,
    UPC_ES_A2_MMU = 1,
    UPC_ES_A2_AXU = 2,
    UPC_ES_A2_IU = 3,
    UPC_ES_A2_LSU = 4,
    UPC_ES_A2_XU = 5,
    UPC_ES_L1P_BASE = 6,
    UPC_ES_L1P_SWITCH = 7,
    UPC_ES_L1P_STREAM = 8,
    UPC_ES_L1P_LIST = 9,
    UPC_ES_WAKEUP = 10,
    UPC_ES_OP_XU = 11,
    UPC_ES_OP_AXU = 12,
    UPC_ES_OP_FP_OPS = 13,
    UPC_ES_OP_FP_INSTR = 14,
    UPC_ES_OP_ALL = 15,
    UPC_ES_L2 = 16,
    UPC_ES_L2_SLICE = 17,
    UPC_ES_PCIE = 18,
    UPC_ES_DEVBUS = 19,
    UPC_ES_MU = 20,
    UPC_ES_NW = 21,
    UPC_ES_CNKNODE = 22,
    UPC_ES_CNKPROC = 23,
    UPC_ES_CNKHWT = 24,
} UPC_EventSources_t;

typedef enum {
    UPC_SCOPE_UNDEF = 0,
    UPC_SCOPE_THREAD = 1,
    UPC_SCOPE_CORE = 2,
    UPC_SCOPE_CORESHARED = 3,
    UPC_SCOPE_NODESHARED = 4,
    UPC_SCOPE_NODE = 5,
    UPC_SCOPE_EXCLUSIVE = 6,
    UPC_SCOPE_SAMPLED = 7,
} UPC_EventScope_t;

typedef enum {
    UPC_METRIC_UNDEF = 0,
    UPC_METRIC_BEVENTS = 1,
    UPC_METRIC_BCYCLES = 2,
    UPC_METRIC_EVENTS = 3,
    UPC_METRIC_CYCLES = 4,
    UPC_METRIC_SINGLE = 5,
    UPC_METRIC_CONSEQ = 6,
} UPC_EventMetric_t;

/*
 * A row is EVENT(label, source, scope, metric, counters, selector, description), in order of id.
 *   counters  Punit: counter c may hold it if bit 0x800000 >> c is set.
 *             Network: 1 any send counter, 4 the receive counter, 5 the FIFO's, 6 the clock.
 *   selector  Opcode events: their groups. L2 and I/O: the counter. Network: the channels.
 */
typedef enum {
    PEVT_UNDEF,
#define EVENT(label, ...) label,
#include "events_a2.def"
#include "events_l1p.def"
#include "events_opcode.def"

#include "events_node.def"
#undef EVENT
} Upci_EventIds;

#define PEVT_PUNIT_LAST_EVENT 277
#define PEVT_L2UNIT_LAST_EVENT 309
#define PEVT_IOUNIT_LAST_EVENT 353
#define PEVT_NWUNIT_LAST_EVENT 384
#define PEVT_CNKUNIT_LAST_EVENT 414
#define PEVT_LAST_EVENT 414

#endif
