#include "machine/tasks.h"

#include "machine/host.h"
#include "machine/node.h"
#include "machine/part.h"
#include "machine/wrap.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static PPL_THREAD_LOCAL struct ppl_sim_task *own_task;
static PPL_THREAD_LOCAL unsigned own_generation;
static PPL_THREAD_LOCAL uint64_t fork_serial;
static PPL_THREAD_LOCAL unsigned binding; /* for a forked child: its CPU plus 1, or 0 */

static struct ppl_sim_birth process_lineage[PPL_SIM_LINEAGE - 1];
static pthread_key_t exit_key;

uint64_t ppl_sim_serial(void)
{
    return ++ppl_sim_node()->serial;
}

static bool exists(long tid)
{
    return __real_ppl_hal_task_check(tid) == 0;
}

/* Slots are reused only when all have been taken, so ended tasks keep their totals for long. */
static struct ppl_sim_task *free_slot(void)
{
    struct ppl_sim_node *node = ppl_sim_node();
    if (node->task_count < PPL_SIM_MAX_TASKS)
        return &node->tasks[node->task_count++];
    struct ppl_sim_task *oldest = NULL;
    PPL_SIM_EACH_TASK (task)
        if ((!oldest || task->id < oldest->id) && !exists(task->tid))
            oldest = task;
    return oldest;
}

/* A Blue Gene/Q kernel fills thread 0 of every core, then threads 2, 1 and 3. */
static unsigned idlest_hardware_thread(void)
{
    enum { CORES = 16, THREADS = 4 };
    static const unsigned order[THREADS] = {0, 2, 1, 3};
    unsigned users[CORES * THREADS] = {0}, best = 0;
    PPL_SIM_EACH_TASK (task)
        users[task->cpu] += task->is_bound && !task->ended && exists(task->tid);
    for (unsigned i = 0; i < CORES * THREADS; i++) {
        unsigned cpu = i % CORES * THREADS + order[i / CORES];
        if (users[cpu] < users[best])
            best = cpu;
    }
    return best;
}

static struct ppl_sim_task *new_task(long tid, long pid, bool is_family)
{
    struct ppl_sim_task *task = free_slot();
    if (!task)
        return NULL;
    memset(task, 0, sizeof *task);
    task->id = ppl_sim_serial();
    task->tid = tid;
    task->pid = pid;
    task->is_family = is_family;
    if (ppl_sim_source()->sample)
        ppl_sim_source()->sample(task, &task->sampled);
    ppl_sim_start_clock(task);
    return task;
}

static void join_this_process(struct ppl_sim_task *task)
{
    task->pid = getpid();
    task->lineage[0] = (struct ppl_sim_birth){.when = task->id, .process = task->pid};
    memcpy(&task->lineage[1], process_lineage, sizeof process_lineage);
}

static struct ppl_sim_task *find_task(long tid)
{
    struct ppl_sim_task *newest = NULL;
    PPL_SIM_EACH_TASK (task)
        if (task->tid == tid && !task->is_family && !task->ended &&
            (!newest || task->id > newest->id))
            newest = task;
    return newest;
}

struct ppl_sim_task *ppl_sim_task_of(long tid)
{
    struct ppl_sim_task *task = exists(tid) ? find_task(tid) : NULL;
    if (task || !exists(tid))
        return task;
    task = new_task(tid, ppl_sim_host_process_of(tid), false);
    if (task && syscall(SYS_tgkill, getpid(), tid, 0) == 0)
        join_this_process(task);
    return task;
}

struct ppl_sim_task *ppl_sim_family_of(struct ppl_sim_task *task)
{
    int birth = ppl_sim_source()->latest_birth ? ppl_sim_source()->latest_birth(task) : 0;
    if (task->family && task->family->heirs_after == birth)
        return task->family;
    struct ppl_sim_task *family = new_task(task->tid, task->pid, true);
    if (!family)
        return NULL;
    family->heirs_after = birth;
    /* Without makers a family is a whole process, which its initial thread's has counted once. */
    const struct ppl_sim_task *initial = find_task(task->pid);
    family->ended = !ppl_sim_source()->latest_birth && initial && initial->family &&
                    task->tid != ppl_hal_task_id();
    family->sampled = (struct ppl_sim_totals){0};
    ppl_sim_source()->sample(family, &family->sampled);
    family->family = task->family;
    task->family = family;
    return family;
}

/* A command that is counted from outside: only its family has the work of all its threads. */
static bool is_known_by_family(const struct ppl_sim_task *task)
{
    return task->family && (!task->family->ended || task->tid != task->pid) &&
           !task->lineage[0].when && !ppl_sim_source()->latest_birth;
}

bool ppl_sim_counts_for_node(const struct ppl_sim_task *task)
{
    if (!task->is_family)
        return !is_known_by_family(task);
    PPL_SIM_EACH_TASK (head)
        if (!head->is_family && head->family == task)
            return is_known_by_family(head);
    return false;
}

static struct ppl_sim_task *register_self(void)
{
    struct ppl_sim_node *node = ppl_sim_node();
    long tid = ppl_hal_task_id();
    /* Someone may have attached to this thread already; a task from before the fork is another. */
    struct ppl_sim_task *task = find_task(tid);
    if (!task || task->id < process_lineage[0].when)
        task = new_task(tid, getpid(), false);
    if (!task) /* threads past the limit share a task */
        return &node->tasks[PPL_SIM_MAX_TASKS - 1];
    join_this_process(task);
    if (binding && process_lineage[0].when) {
        task->cpu = binding - 1;
        task->is_bound = true;
    }
    pthread_setspecific(exit_key, (void *)1);
    return task;
}

struct ppl_sim_task *ppl_sim_self(void)
{
    if (own_generation != ppl_sim_node()->generation) {
        own_task = register_self();
        own_generation = ppl_sim_node()->generation;
    }
    struct ppl_sim_task *self = own_task;
    if (self->is_bound)
        return self;
    if (ppl_sim_machine()->kind == PPL_SIM_BGQ) {
        self->cpu = idlest_hardware_thread();
        self->is_bound = true;
    } else if (!ppl_sim_source()->virtual_time) {
        self->cpu =
            (unsigned)__real_ppl_hal_current_cpu() % ppl_sim_performance_cpus(ppl_sim_machine());
    }
    return self;
}

bool ppl_sim_descends(const struct ppl_sim_task *task, uint64_t id, long pid, uint64_t since)
{
    for (size_t i = 0; i < PPL_SIM_LINEAGE && task->lineage[i].when > since; i++) {
        const struct ppl_sim_birth *birth = &task->lineage[i];
        if (birth->maker ? birth->maker == id : birth->process == pid)
            return true;
    }
    return false;
}

void ppl_sim_meet_threads(void)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        ppl_sim_lock();
        ppl_sim_task_of(strtol(entry->d_name, NULL, 10));
        ppl_sim_unlock();
    }
    closedir(threads);
}

unsigned ppl_sim_current_cpu(void)
{
    ppl_sim_lock();
    unsigned cpu = ppl_sim_self()->cpu;
    ppl_sim_unlock();
    return cpu;
}

int __wrap_ppl_hal_current_cpu(void)
{
    return (int)ppl_sim_current_cpu();
}

int papillon_sim_bind(unsigned cpu)
{
    if (cpu >= ppl_sim_cpu_count(ppl_sim_machine()))
        return -EINVAL;
    ppl_sim_lock();
    ppl_sim_catch_up();
    struct ppl_sim_task *self = ppl_sim_self();
    self->cpu = cpu;
    self->is_bound = true;
    /* Other counters may serve the thread there. */
    ppl_sim_catch_up();
    ppl_sim_unlock();
    return 0;
}

/* The library's own destructors run in the first two rounds, and still need the task. */
static void thread_exits(void *round)
{
    if ((uintptr_t)round < 3) {
        pthread_setspecific(exit_key, (void *)((uintptr_t)round + 1));
        return;
    }
    ppl_sim_lock();
    ppl_sim_catch_up();
    ppl_sim_self()->ended = true;
    if (ppl_sim_source()->thread_exit)
        ppl_sim_source()->thread_exit();
    ppl_sim_unlock();
}

/*
 * The lock is not held across the fork: fork() goes on to take the heap's locks, and a thread that
 * has one of them may be waiting for ours in a signal handler.
 */
static void before_fork(void)
{
    fork_serial = 0;
    if (!ppl_sim_is_set_up())
        return;
    ppl_sim_lock();
    const struct ppl_sim_task *self = ppl_sim_self();
    binding = self->is_bound && ppl_sim_machine()->kind != PPL_SIM_BGQ ? self->cpu + 1 : 0;
    fork_serial = ppl_sim_serial();
    ppl_sim_unlock();
}

/* This takes no lock: a parent that stops its new child with ptrace would wait for it for ever. */
static void in_child(void)
{
    if (!ppl_sim_is_set_up())
        return;
    if (fork_serial) {
        const struct ppl_sim_task *parent = own_task;
        process_lineage[0] = (struct ppl_sim_birth){fork_serial, parent->pid, parent->id};
        memcpy(&process_lineage[1], parent->lineage,
               sizeof process_lineage - sizeof process_lineage[0]);
    }
    own_generation = 0;
    PPL_SIM_EACH_PART (part)
        if ((*part)->forked)
            (*part)->forked();
}

/* Before anyone else, so that a child has left its parent's task when other fork handlers run. */
__attribute__((constructor(101))) static void follow_threads(void)
{
    pthread_key_create(&exit_key, thread_exits);
    pthread_atfork(before_fork, NULL, in_child);
}

static void forget_lineage(void)
{
    memset(process_lineage, 0, sizeof process_lineage);
}

static const struct ppl_sim_part tasks_part = {.reset = forget_lineage};
PPL_SIM_JOIN(tasks_part);
