/* What the mock's files share. Unless it says otherwise, a function needs the machine's lock. */
#ifndef PPL_BGPM_MOCK_H
#define PPL_BGPM_MOCK_H

#include "machine/alarm.h"
#include "machine/machine.h"

#include <bgpm/include/bgpm.h>

/* ---- The catalogue ---- */

struct bgpm_event {
    const char *label, *description;
    UPC_EventSources_t source;
    UPC_EventScope_t scope;
    UPC_EventMetric_t metric;
    uint32_t counters, selector; /* see events.h */
};

/** By id. */
extern const struct bgpm_event ppl_mock_events[PEVT_LAST_EVENT + 1];

/** BGPMUnitType_UNDEF for a bad id. */
BgpmUnitTypes ppl_mock_unit_of(unsigned id);

static inline bool ppl_mock_is_a2(unsigned id)
{
    return ppl_mock_events[id].source <= UPC_ES_A2_XU;
}

/* ---- Hardware counters ---- */

enum bgpm_reach { BGPM_THREAD, BGPM_CORE, BGPM_NODE, BGPM_LINK };
enum { BGPM_TORUS_LINKS = 10 };

/** A 64-bit register. One with a period starts at minus that, and interrupts when it wraps. */
struct bgpm_counter {
    struct ppl_sim_meter meter;
    enum bgpm_reach reach;
    long place; /* the task, core or link whose activity it sees */
    bool enabled, will_wrap;
    uint64_t value, mark; /* the register when the activity stood at the mark */
    uint64_t period;
    long watcher; /* the task that its interrupt goes to; 0 for none */
    struct ppl_sim_alarm alarm;
};

#define BGPM_HAS_WRAPPED(value) ((value) < UINT64_C(1) << 63)

uint64_t ppl_mock_counter_read(const struct bgpm_counter *counter);
void ppl_mock_counter_write(struct bgpm_counter *counter, uint64_t value);
void ppl_mock_counter_enable(struct bgpm_counter *counter, bool on);

/** If it has wrapped, starts the next period and gives the events of the last; otherwise 0. */
uint64_t ppl_mock_counter_rearm(struct bgpm_counter *counter);

/* ---- Sets ---- */

/** An event in a set. */
struct bgpm_slot {
    unsigned id;
    unsigned group, counter;
    uint32_t selector; /* the catalogue's, with what the user added */
    bool counts_flops;
    uint64_t period;
    uint64_t overflowed; /* the events up to the last overflow */
    uint64_t saved;      /* the register, while another group has the counters */
    uint64_t user[2];
};

struct bgpm_layout {
    struct bgpm_slot *slots; /* the events, then a hidden cycle counter for each group */
    unsigned count, groups;
    unsigned group_size; /* 0 unless multiplexed */
};

struct bgpm_set {
    const struct bgpm_unit *unit; /* NULL while unassigned */
    unsigned handle, cpu;
    struct bgpm_layout layout;
    bool frozen;
    bool running, counting; /* Bgpm_Apply() ends the second and forgets the first */
    Bgpm_OverflowHandler_t handler;

    struct {
        uint64_t period;
        bool normalize, damaged;
        unsigned active, switches;
    } multiplex;
    unsigned attached_links, controlled_links;
    struct bgpm_counter *kernel_counters;
};

/** What differs between the units. A call without its operation gives BGPM_EINV_OP. */
struct bgpm_unit {
    BgpmUnitTypes type;
    int (*open)(struct bgpm_set *set, unsigned first_id); /* optional, as is close */
    void (*close)(struct bgpm_set *set);
    int (*add)(struct bgpm_set *set, const unsigned *ids, unsigned count);
    int (*apply)(struct bgpm_set *set);
    int (*start)(struct bgpm_set *set);
    int (*stop)(struct bgpm_set *set);
    int (*reset)(struct bgpm_set *set);
    int (*read)(struct bgpm_set *set, unsigned index, uint64_t *value);
    int (*write)(struct bgpm_set *set, unsigned index, uint64_t value);
    int (*arm)(struct bgpm_set *set, struct bgpm_slot *slot, uint64_t period);
};

extern const struct bgpm_unit ppl_mock_punit, ppl_mock_l2, ppl_mock_io, ppl_mock_network,
    ppl_mock_kernel;

/** Gives an unassigned set the unit of that event. */
int ppl_mock_assign(struct bgpm_set *set, unsigned first_id);

/** Appends events, each on the counter that its selector names. */
int ppl_mock_append(struct bgpm_layout *layout, const unsigned *ids, unsigned count);

static inline unsigned ppl_mock_slot_count(const struct bgpm_layout *layout)
{
    return layout->count + (layout->group_size ? layout->groups : 0);
}

/* ---- The node. It exists from the first Bgpm_Init() to the last Bgpm_Disable(). ---- */

enum { BGPM_BANKS = CONFIG_HWTHREADS_PER_CORE, BGPM_SHARED_COUNTERS = 64 };

struct bgpm_core {
    unsigned banks[BGPM_BANKS], sets[BGPM_BANKS]; /* by thread: a mask, and its Punit sets */
    struct bgpm_settings {
        UPC_EventSources_t l1p_mode;
        Bgpm_Context context;
        bool mixed_context, has_sqrt_scale;
        unsigned sqrt_scale;
    } settings;
    struct bgpm_counter counters[UPC_P_NUM_COUNTERS];
};

/** L2 or I/O. */
struct bgpm_shared {
    unsigned sets;
    bool by_slice;
    struct bgpm_counter counters[BGPM_SHARED_COUNTERS];
    uint64_t overflowed[BGPM_SHARED_COUNTERS];
};

struct bgpm_link {
    unsigned sets;
    bool running;
    uint64_t started_at, elapsed; /* in timebase ticks */
    uint32_t channels[UPC_NW_NUM_CTRS];
    struct bgpm_counter counters[UPC_NW_NUM_CTRS];
};

struct bgpm_node {
    Bgpm_Modes mode;
    int signal;
    unsigned threads;
    struct bgpm_core cores[CONFIG_MAX_APP_CORES];
    struct bgpm_shared l2, io;
    struct bgpm_link links[UPC_NW_NUM_LINKS];
    unsigned set_limit;
    struct bgpm_set *sets[]; /* by handle */
};

extern struct bgpm_node *ppl_mock_node PPL_HIDDEN;

static inline struct bgpm_core *ppl_mock_core(const struct bgpm_set *set)
{
    return &ppl_mock_node->cores[set->cpu / BGPM_BANKS];
}

static inline struct bgpm_shared *ppl_mock_shared(const struct bgpm_set *set)
{
    return set->unit == &ppl_mock_l2 ? &ppl_mock_node->l2 : &ppl_mock_node->io;
}

/* ---- The calling thread ---- */

enum bgpm_reaction { BGPM_PRINTS, BGPM_EXITS, BGPM_DUMPS, BGPM_REACTIONS };

struct bgpm_thread {
    unsigned machine; /* a record from before a reset is void */
    int last_error;
    unsigned cpu;
    bool initialised, in_handler;
    bool reactions[BGPM_REACTIONS];
    struct bgpm_set *applied[BGPMUnitType_IO]; /* by unit type, less 1 */
};

/** Needs no lock. */
struct bgpm_thread *ppl_mock_self(void);

static inline struct bgpm_set **ppl_mock_applied(BgpmUnitTypes unit)
{
    return &ppl_mock_self()->applied[unit - 1];
}

/* ---- The way into and out of a call ---- */

enum bgpm_needs {
    BGPM_ANY_SET = 0,
    BGPM_OWNER = 1,    /* the caller is on the hardware thread that made the set */
    BGPM_ASSIGNED = 2, /* the set has a unit */
    BGPM_NO_FAULT = 4, /* the call cannot fail on a real node, so no fault is injected */
};

/** Takes the lock, even if it fails; then injects a fault or finds the set. */
int ppl_mock_enter(unsigned handle, unsigned needs, struct bgpm_set **set);

/** Drops the lock, then as ppl_mock_report(). */
int ppl_mock_leave(const char *function, int result);

/** Gives @p result. If that is an error: records it, and prints and exits if so set. No lock. */
int ppl_mock_report(const char *function, int result);

/** Ends the process, where IBM's library would crash or abort. */
void ppl_mock_crash(const char *misuse) __attribute__((noreturn));

/** The whole of a call: checks the handle, and evaluates @p body with `set` defined. */
#define BGPM_CALL(handle, needs, body)                          \
    __extension__({                                             \
        struct bgpm_set *set = NULL;                            \
        int refusal_ = ppl_mock_enter(handle, needs, &set);     \
        ppl_mock_leave(__func__, refusal_ ? refusal_ : (body)); \
    })

/** The same for a call about one event, which @p body knows as SLOT. */
#define BGPM_EVENT_CALL(handle, index, needs, body) \
    BGPM_CALL(handle, (needs) | BGPM_ASSIGNED,      \
              (index) < set->layout.count ? (body) : BGPM_EINV_EVT_IDX)
#define SLOT (&set->layout.slots[index])

/* ---- Between the files ---- */

/** As realloc(), to a larger size, and free(). What is new is zeroed. */
void *ppl_mock_grow(void *block, size_t bytes);
void ppl_mock_free(void *block);

/** The number in an environment variable, if it is from 1 to @p limit. */
unsigned ppl_mock_setting(const char *variable, unsigned limit, unsigned otherwise);

/** Sets @p meter to what the event counts. */
void ppl_mock_meter(const struct bgpm_slot *slot, unsigned sqrt_scale, struct ppl_sim_meter *meter);

/** Claims a bank for the set's thread; false if another thread has it. */
bool ppl_mock_claim_bank(const struct bgpm_set *set, unsigned bank);

/** Gives every event of @p layout a group and a counter. Its slots have room for twice as many. */
int ppl_mock_lay_out(const struct bgpm_set *set, struct bgpm_layout *layout);

/** Fixes the core's context, unless that is done. False if it is another. */
bool ppl_mock_fix_context(struct bgpm_core *core, Bgpm_Context context);

/** The counters of the active group, as an overflow vector. */
uint64_t ppl_mock_active_counters(const struct bgpm_set *set);

void ppl_mock_enable_counters(struct bgpm_core *core, uint64_t vector, bool on);

/** A slot's count, without normalizing. */
uint64_t ppl_mock_raw_count(const struct bgpm_set *set, const struct bgpm_slot *slot);

/** What BGPM_NORMAL makes of a count. */
uint64_t ppl_mock_normalize(const struct bgpm_set *set, uint64_t count);

/** Hands the counters to the next group, which is left stopped. */
void ppl_mock_switch_group(struct bgpm_set *set);

/** Re-arms the counters of L2 or I/O that have wrapped, and gives them as an overflow vector. */
uint64_t ppl_mock_shared_overflows(struct bgpm_shared *unit);

void ppl_mock_handle_signal(int number, siginfo_t *info, void *context);

static inline uint64_t ppl_mock_punit_bit(unsigned counter)
{
    return UINT64_C(0x80000000) >> counter;
}

static inline uint64_t ppl_mock_shared_bit(unsigned counter)
{
    return UINT64_C(1) << (63 - counter);
}

#endif
