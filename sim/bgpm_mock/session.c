/* The life of the node's state, of a thread's and of a handle. */
#include "machine/faults.h"
#include "machine/part.h"
#include "mock.h"

#include <errno.h>
#include <stdlib.h>

struct bgpm_node *ppl_mock_node;

static unsigned machine_number = 1;

static void delete_set(struct bgpm_set *set)
{
    if (set->unit && set->unit->close)
        set->unit->close(set);
    for (BgpmUnitTypes unit = BGPMUnitType_PUNIT; unit <= BGPMUnitType_IO; unit++)
        if (*ppl_mock_applied(unit) == set)
            *ppl_mock_applied(unit) = NULL;
    ppl_mock_node->sets[set->handle] = NULL;
    ppl_mock_free(set->layout.slots);
    ppl_mock_free(set->kernel_counters);
    ppl_mock_free(set);
}

static void free_node(void)
{
    struct bgpm_node *node = ppl_mock_node;
    for (unsigned handle = 0; handle < node->set_limit; handle++) {
        if (node->sets[handle]) {
            node->sets[handle]->unit = NULL; /* there is nothing left to give back to */
            delete_set(node->sets[handle]);
        }
    }
    ppl_mock_free(node);
    ppl_mock_node = NULL;
}

/* A reset has dropped the alarms already; the last Bgpm_Disable() must. */
static void cancel_alarms(struct bgpm_counter *counters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (counters[i].watcher)
            ppl_sim_alarm_cancel(&counters[i].alarm);
}

static void forget_machine(void)
{
    __atomic_add_fetch(&machine_number, 1, __ATOMIC_RELAXED);
    if (ppl_mock_node)
        free_node();
}

static const struct ppl_sim_part bgpm_part = {.reset = forget_machine};
PPL_SIM_JOIN(bgpm_part);

struct bgpm_thread *ppl_mock_self(void)
{
    static PPL_THREAD_LOCAL struct bgpm_thread self;
    ppl_sim_machine(); /* the first use of a machine resets its parts */
    unsigned machine = __atomic_load_n(&machine_number, __ATOMIC_RELAXED);
    if (self.machine != machine)
        self = (struct bgpm_thread){
            .machine = machine,
            .reactions = {[BGPM_PRINTS] = !getenv("BGPM_NO_PRINT_ON_ERR"),
                          [BGPM_EXITS] = !getenv("BGPM_NO_EXIT_ON_ERR"),
                          [BGPM_DUMPS] = getenv("BGPM_DUMP_ON_ERR") != NULL},
        };
    return &self;
}

static int begin_call(unsigned needs)
{
    int fault = 0;
    if (needs & BGPM_NO_FAULT)
        ppl_sim_interpose(PAPILLON_SIM_BGPM);
    else
        fault = ppl_sim_fault(PAPILLON_SIM_BGPM);
    /* Interrupts that are due come now, since none can under the lock. */
    struct ppl_sim_totals totals;
    ppl_sim_thread_totals(&totals);
    ppl_sim_lock();
    return fault;
}

static int begin_initialised_call(unsigned needs)
{
    int fault = begin_call(needs);
    return ppl_mock_self()->initialised ? fault : BGPM_ENOT_INIT;
}

int ppl_mock_enter(unsigned handle, unsigned needs, struct bgpm_set **set)
{
    int refusal = begin_initialised_call(needs);
    if (refusal)
        return refusal;
    *set = handle < ppl_mock_node->set_limit ? ppl_mock_node->sets[handle] : NULL;
    if (!*set)
        return BGPM_EINV_SET_HANDLE;
    if (needs & BGPM_OWNER && (*set)->cpu != ppl_mock_self()->cpu)
        return BGPM_ENOT_CONTROL_THREAD;
    return needs & BGPM_ASSIGNED && !(*set)->unit ? BGPM_EEVT_SET_UNASSIGNED : 0;
}

int ppl_mock_leave(const char *function, int result)
{
    ppl_sim_unlock();
    return ppl_mock_report(function, result);
}

unsigned ppl_mock_setting(const char *variable, unsigned limit, unsigned otherwise)
{
    const char *text = getenv(variable);
    unsigned long value = text ? strtoul(text, NULL, 10) : 0;
    return value >= 1 && value <= limit ? (unsigned)value : otherwise;
}

static struct bgpm_node *new_node(Bgpm_Modes mode)
{
    unsigned limit =
        ppl_mock_setting("BGPM_SETS_PER_THREAD", UINT16_MAX, 10) * Kernel_ProcessorCount();
    if (limit < CONFIG_MAX_HWTHREADS)
        limit = CONFIG_MAX_HWTHREADS;
    struct bgpm_node *node = ppl_mock_grow(NULL, sizeof *node + limit * sizeof(struct bgpm_set *));
    if (node) {
        node->mode = mode;
        node->signal = (int)ppl_mock_setting("BGPM_SIGNAL", NSIG - 1, UPCI_DEFAULT_PM_SIGNAL);
        node->set_limit = limit;
    }
    return node;
}

static int initialise(Bgpm_Modes mode)
{
    struct bgpm_thread *self = ppl_mock_self();
    if (ppl_sim_machine()->kind != PPL_SIM_BGQ)
        return -ENOSYS;
    if (self->initialised)
        return BGPM_EINITED;
    if (mode == BGPM_MODE_DEFAULT)
        mode = (Bgpm_Modes)ppl_mock_setting("BGPM_MODE", BGPM_MODE_HWDISTRIB, BGPM_MODE_SWDISTRIB);
    if ((unsigned)mode >= BGPM_MAX_MODES)
        return BGPM_ENOTIMPL;
    if (!ppl_mock_node)
        ppl_mock_node = new_node(mode);
    if (!ppl_mock_node)
        return BGPM_ENOMEM;

    struct sigaction action = {.sa_sigaction = ppl_mock_handle_signal, .sa_flags = SA_SIGINFO};
    if (sigaction(ppl_mock_node->signal, &action, NULL) < 0)
        return -errno;
    if (mode != ppl_mock_node->mode)
        return BGPM_ECONF_MODE;
    ppl_mock_node->threads++;
    self->initialised = true;
    self->cpu = Kernel_ProcessorID();
    return 0;
}

int Bgpm_Init(Bgpm_Modes mode)
{
    int fault = begin_call(0);
    return ppl_mock_leave(__func__, fault ? fault : initialise(mode));
}

static int disable(void)
{
    struct bgpm_node *node = ppl_mock_node;
    struct bgpm_thread *self = ppl_mock_self();
    for (unsigned handle = 0; handle < node->set_limit; handle++)
        if (node->sets[handle] && node->sets[handle]->cpu == self->cpu)
            delete_set(node->sets[handle]);
    self->initialised = false;
    if (--node->threads == 0) {
        for (size_t core = 0; core < PPL_COUNT_OF(node->cores); core++)
            cancel_alarms(node->cores[core].counters, UPC_P_NUM_COUNTERS);
        cancel_alarms(node->l2.counters, BGPM_SHARED_COUNTERS);
        cancel_alarms(node->io.counters, BGPM_SHARED_COUNTERS);
        free_node();
    }
    return 0;
}

int Bgpm_Disable(void)
{
    if (ppl_mock_self()->in_handler)
        ppl_mock_crash("Bgpm_Disable inside an overflow handler");
    int refusal = begin_initialised_call(BGPM_NO_FAULT);
    return ppl_mock_leave(__func__, refusal ? refusal : disable());
}

static int create_set(void)
{
    unsigned handle = 0;
    while (handle < ppl_mock_node->set_limit && ppl_mock_node->sets[handle])
        handle++;
    if (handle == ppl_mock_node->set_limit)
        return BGPM_EMAX_EVTSETS;
    struct bgpm_set *set = ppl_mock_grow(NULL, sizeof *set);
    if (!set)
        return BGPM_ENOMEM;
    set->handle = handle;
    set->cpu = ppl_mock_self()->cpu;
    ppl_mock_node->sets[handle] = set;
    return (int)handle;
}

int Bgpm_CreateEventSet(void)
{
    int refusal = begin_initialised_call(0);
    return ppl_mock_leave(__func__, refusal ? refusal : create_set());
}

static int delete_on_request(struct bgpm_set *set)
{
    if (ppl_mock_self()->in_handler && set == *ppl_mock_applied(BGPMUnitType_PUNIT))
        ppl_mock_crash("the applied set was deleted inside an overflow handler");
    delete_set(set);
    return 0;
}

int Bgpm_DeleteEventSet(unsigned handle)
{
    return BGPM_CALL(handle, BGPM_OWNER | BGPM_NO_FAULT, delete_on_request(set));
}
