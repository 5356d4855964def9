/* Setting the machine up, and its lock. */
#include "machine/node.h"

#include "machine/caches.h"
#include "machine/host.h"
#include "machine/part.h"
#include "machine/wrap.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/mman.h>

static struct ppl_sim_node *node;
static pthread_once_t first_use = PTHREAD_ONCE_INIT;

static PPL_THREAD_LOCAL unsigned lock_depth;
static sigset_t holders_mask;

void *ppl_sim_share(char *room, size_t size)
{
    char *pages = room + -(uintptr_t)room % PPL_SIM_LARGEST_PAGE;
    size -= PPL_SIM_LARGEST_PAGE;
    size -= size % PPL_SIM_LARGEST_PAGE;
    /* Private memory serves a process that does not fork. */
    if (mmap(pages, size, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) == MAP_FAILED)
        memset(pages, 0, size);
    return pages;
}

static void block_signals(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

/* Robust, since a child may be killed while it holds the lock. QEMU has no such mutexes. */
static void make_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    if (pthread_mutex_init(lock, &kind)) {
        pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_STALLED);
        pthread_mutex_init(lock, &kind);
    }
    pthread_mutexattr_destroy(&kind);
}

static void take_lock(struct ppl_sim_node *of)
{
    sigset_t before;
    block_signals(&before);
    if (pthread_mutex_lock(&of->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&of->lock);
    holders_mask = before;
    lock_depth = 1;
}

void ppl_sim_lock(void)
{
    if (lock_depth)
        lock_depth++;
    else
        take_lock(ppl_sim_node());
}

void ppl_sim_unlock(void)
{
    if (--lock_depth)
        return;
    sigset_t before = holders_mask;
    pthread_mutex_unlock(&ppl_sim_node()->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool ppl_sim_lock_is_nested(void)
{
    return lock_depth > 1;
}

static const char *lack_tool(const struct ppl_sim_machine *machine)
{
    (void)machine;
    return "this build has no traced source; install Valgrind with its development files and "
           "pkg-config, then build Papillon again";
}

static const struct ppl_sim_source *find_source(const char *name)
{
    static const struct ppl_sim_source left_out = {
        .name = "traced", .origin = PAPILLON_TRACED, .virtual_time = true, .start = lack_tool};
    const struct ppl_sim_source *sources[] = {&ppl_sim_timed_source, &ppl_sim_scripted_source,
                                              &ppl_sim_traced_source ? &ppl_sim_traced_source
                                                                     : &left_out};
    for (size_t i = 0; i < PPL_COUNT_OF(sources); i++)
        if (strcasecmp(name, sources[i]->name) == 0)
            return sources[i];
    return NULL;
}

static const char *setting(const char *given, const char *variable, const char *otherwise)
{
    if (given)
        return given;
    const char *value = ppl_hal_env(variable);
    return value && *value ? value : otherwise;
}

static void set_up(const struct ppl_sim_machine *machine, const struct ppl_sim_source *source,
                   const char *problem)
{
    static char room[PPL_SIM_ROOM_FOR(struct ppl_sim_node)];
    static unsigned generation;
    struct ppl_sim_node *fresh = ppl_sim_share(room, sizeof room);
    fresh->machine = *machine;
    const char *caches = setting(NULL, "PAPILLON_SIM_CACHES", NULL);
    if (caches && !problem)
        problem = ppl_sim_replace_caches(&fresh->machine, caches);
    const char *paranoid = setting(NULL, "PAPILLON_SIM_PARANOID", "-1");
    fresh->first_paranoid =
        *paranoid >= '0' && *paranoid <= '4' && !paranoid[1] ? *paranoid - '0' : -1;
    if (fresh->first_paranoid < 0 && strcmp(paranoid, "-1") != 0)
        problem = "PAPILLON_SIM_PARANOID must be a whole number from -1 to 4";
    const char *dies = setting(NULL, "PAPILLON_SIM_DIES", "1");
    bool is_split = strcmp(dies, "2") == 0 && !machine->efficiency_cores;
    fresh->machine.dies_per_socket = is_split ? 2 : 1;
    if (!is_split && strcmp(dies, "1") != 0)
        problem = "PAPILLON_SIM_DIES must be 1 or, on a machine with one kind of core, 2";
    fresh->source = source;
    fresh->generation = ++generation;
    fresh->start_ns = __real_ppl_hal_steady_ns();
    fresh->start_busy_ns = ppl_sim_host_busy_ns();
    make_lock(&fresh->lock);

    take_lock(fresh);
    __atomic_store_n(&node, fresh, __ATOMIC_RELEASE);
    fresh->problem = problem || !source->start ? problem : source->start(&fresh->machine);
    PPL_SIM_EACH_PART (part)
        if ((*part)->reset)
            (*part)->reset();
    ppl_sim_unlock();
}

static const char *bad_setting(const char *variable, const char *value, const char *choices)
{
    static char text[256];
    snprintf(text, sizeof text, "%s is \"%.40s\", which the simulator does not know; choose %s",
             variable, value, choices);
    return text;
}

static void set_up_from_environment(void)
{
    const char *machine_name = setting(NULL, "PAPILLON_SIM", "linux");
    const char *source_name = setting(NULL, "PAPILLON_SIM_SOURCE", "timed");
    const struct ppl_sim_machine *machine = ppl_sim_find_machine(machine_name);
    const struct ppl_sim_source *source = find_source(source_name);
    const char *problem = NULL;
    if (!machine)
        problem = bad_setting("PAPILLON_SIM", machine_name,
                              "linux, power9, bgq, skylake-sp, sapphire-rapids, alder-lake, zen4 "
                              "or grace");
    else if (!source)
        problem = bad_setting("PAPILLON_SIM_SOURCE", source_name, "timed, scripted or traced");
    set_up(machine ? machine : ppl_sim_find_machine("linux"),
           source ? source : &ppl_sim_timed_source, problem);
}

bool ppl_sim_is_set_up(void)
{
    return __atomic_load_n(&node, __ATOMIC_ACQUIRE) != NULL;
}

struct ppl_sim_node *ppl_sim_node(void)
{
    if (PPL_UNLIKELY(!ppl_sim_is_set_up())) {
        sigset_t before;
        block_signals(&before);
        pthread_once(&first_use, set_up_from_environment);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    return __atomic_load_n(&node, __ATOMIC_ACQUIRE);
}

int papillon_sim_reset(const char *machine_name, const char *source_name)
{
    const struct ppl_sim_machine *machine =
        ppl_sim_find_machine(setting(machine_name, "PAPILLON_SIM", "linux"));
    const struct ppl_sim_source *source =
        find_source(setting(source_name, "PAPILLON_SIM_SOURCE", "timed"));
    if (!machine || !source)
        return -EINVAL;
    /* A tick of the old source must not find a machine that is half built. */
    sigset_t before;
    block_signals(&before);
    set_up(machine, source, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return 0;
}

const struct ppl_sim_machine *ppl_sim_machine(void)
{
    return &ppl_sim_node()->machine;
}

const struct ppl_sim_source *ppl_sim_source(void)
{
    return ppl_sim_node()->source;
}

papillon_origin_t ppl_hal_origin(void)
{
    return ppl_sim_source()->origin;
}

const char *ppl_hal_models(void)
{
    return ppl_sim_source()->models ? ppl_sim_source()->models() : "";
}

int ppl_hal_machine_check(const char **why)
{
    ppl_sim_lock();
    const char *problem = ppl_sim_node()->problem;
    ppl_sim_unlock();
    if (problem)
        *why = problem;
    return problem ? -EINVAL : 0;
}
