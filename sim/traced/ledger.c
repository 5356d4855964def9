#include "hal/task.h"
#include "traced/traced.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static struct ppl_trace_ledger *own_ledger;

struct ppl_trace_ledger *ppl_trace_ledger(void)
{
    /* A request is slow, and the answer holds until an exec. */
    static uintptr_t tools;
    if (!__atomic_load_n(&tools, __ATOMIC_RELAXED))
        __atomic_store_n(&tools, PPL_TRACE_ASK(PPL_TRACE_GET_LEDGER, 0, 0, 0), __ATOMIC_RELAXED);
    return tools ? (struct ppl_trace_ledger *)tools : own_ledger;
}

static void describe_caches(const struct ppl_sim_machine *machine, struct ppl_trace_cache *caches)
{
    for (int i = 0; i < PPL_TRACE_CACHES; i++) {
        const struct ppl_sim_cache *cache = &machine->caches[i];
        caches[i] = (struct ppl_trace_cache){cache->bytes, cache->ways, cache->line_bytes};
    }
}

bool ppl_trace_models_machine(const struct ppl_sim_machine *machine)
{
    struct ppl_trace_cache caches[PPL_TRACE_CACHES];
    describe_caches(machine, caches);
    return memcmp(caches, ppl_trace_ledger()->caches, sizeof caches) == 0;
}

/* Whether it is the ancestor, or comes from a thread that this made after record @p after. */
static bool descends(const struct ppl_trace_record *records, int32_t index, int32_t ancestor,
                     int32_t after)
{
    while (index > ancestor && index > after)
        index = records[index].maker;
    return index == ancestor;
}

static void add_record(const struct ppl_trace_record *record, uint64_t *count)
{
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
        count[i] += __atomic_load_n(&record->count[i], __ATOMIC_RELAXED);
}

static int32_t record_of(const struct ppl_trace_ledger *ledger, const struct ppl_sim_task *task)
{
    uintptr_t own =
        task->tid == ppl_hal_task_id() ? PPL_TRACE_ASK(PPL_TRACE_GET_RECORD, 0, 0, 0) : 0;
    return own ? (int32_t)((const struct ppl_trace_record *)own - ledger->records)
               : ppl_trace_find(ledger, task->tid);
}

int ppl_trace_latest_birth(const struct ppl_sim_task *task)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    int32_t head = ledger ? record_of(ledger, task) : -1;
    for (int32_t i = head < 0 ? head : ppl_trace_record_count(ledger) - 1; i > head; i--)
        if (ledger->records[i].maker == head)
            return i;
    return 0;
}

uint64_t ppl_trace_birth_ns(const struct ppl_sim_task *task)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    int32_t index = ledger && ledger->format == PPL_TRACE_FORMAT ? record_of(ledger, task) : -1;
    return index < 0 ? 0
                     : ppl_sim_scale(ledger->records[index].birth, 1000, ppl_sim_machine()->mhz);
}

void ppl_trace_add_counts(const struct ppl_sim_task *task, uint64_t *count)
{
    const struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    int32_t head = record_of(ledger, task);
    if (head < 0)
        return;
    int32_t end = task->is_family ? ppl_trace_record_count(ledger) : head + 1;
    for (int32_t i = head; i < end; i++)
        if (descends(ledger->records, i, head, task->heirs_after))
            add_record(&ledger->records[i], count);
}

/* The descriptor stays open, since each traced program finds the memory through it. */
void *ppl_trace_share(const char *name, size_t size, char *path, size_t path_size)
{
    int fd = memfd_create(name, MFD_CLOEXEC);
    if (fd < 0)
        return NULL;
    void *pages = ftruncate(fd, (off_t)size)
                      ? MAP_FAILED
                      : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (pages == MAP_FAILED) {
        int errnum = errno;
        close(fd);
        errno = errnum;
        return NULL;
    }
    snprintf(path, path_size, "/proc/%d/fd/%d", getpid(), fd);
    return pages;
}

int papillon_sim_open_ledger(char *path, size_t size)
{
    if (ppl_trace_ledger())
        return -EALREADY;
    own_ledger = ppl_trace_share("papillon-ledger", sizeof *own_ledger, path, size);
    if (!own_ledger)
        return -errno;
    own_ledger->format = PPL_TRACE_FORMAT;
    own_ledger->models = PAPILLON_SIM_ALL_MODELS;
    describe_caches(ppl_sim_machine(), own_ledger->caches);
    ppl_trace_list_costs(own_ledger->cycles_of);
    return papillon_sim_reset(ppl_sim_machine()->name, "traced");
}

void papillon_sim_set_models(unsigned models)
{
    if (own_ledger)
        own_ledger->models = models & PAPILLON_SIM_ALL_MODELS;
}

void papillon_sim_lift_counter_limit(void)
{
    if (own_ledger)
        own_ledger->counts_all = true;
}

int papillon_sim_was_traced(long task)
{
    return ppl_trace_ledger() && ppl_trace_find(ppl_trace_ledger(), task) >= 0;
}
