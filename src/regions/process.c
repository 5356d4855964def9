#include "regions/process.h"

#include "common/error.h"
#include "core/library.h"
#include "core/runtime/errands.h"
#include "hal/clock.h"
#include "hal/environment.h"
#include "hal/process.h"
#include "hal/system.h"
#include "hal/task.h"
#include "regions/events.h"
#include "regions/notes.h"
#include "regions/saving.h"
#include "regions/team.h"

#include <pthread.h>
#include <strings.h>

static pthread_mutex_t setup_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool set_up;
static struct ppl_document document;

static void forget_parent(void)
{
    pthread_mutex_init(&setup_mutex, NULL);
    ppl_saving_forked();
    ppl_notes_forked();
    ppl_team_forked();
    const struct ppl_region_thread *parents =
        ppl_region_caller.thread ? ppl_region_caller.thread : ppl_region_caller.aside;
    if (parents)
        ppl_region_caller.inherited = parents->log.top;
    ppl_region_caller.thread = ppl_region_caller.aside = NULL;
    if (document.all_threads)
        ppl_note(PPL_NOTE_REPORT, "under --all-threads, a forked child's regions are counted again "
                                  "in any region that its parent has open meanwhile");
}

static bool wants_aggregate(void)
{
    const char *mode = ppl_hal_env("PAPILLON_REGIONS");
    if (!mode || !*mode || strcasecmp(mode, "detail") == 0)
        return false;
    if (strcasecmp(mode, "aggregate") == 0)
        return true;
    ppl_note(PPL_NOTE_BOTH, "PAPILLON_REGIONS: '%.100s' is ignored; use detail or aggregate", mode);
    return false;
}

static bool wants_all_threads(void)
{
    const char *choice = ppl_hal_env("PAPILLON_ALL_THREADS");
    return choice && *choice && strcmp(choice, "0") != 0 && ppl_team_is_possible();
}

static void describe_machine(void)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (hardware) {
        PPL_SET_TEXT(document.cpu, hardware->model_string);
        document.max_mhz = hardware->cpu_max_mhz;
        document.min_mhz = hardware->cpu_min_mhz;
    }
}

static int set_up_process(void)
{
    int status = ppl_library_auto_init();
    if (status != PAPI_OK)
        return status;
    ppl_identity_learn(&document.identity);
    /* Every rank would say the same. */
    status = ppl_metrics_choose(document.identity.rank > 0);
    if (ppl_errand_is_wanted())
        return PAPI_ENOMEM;
    if (status != PAPI_OK)
        return status;

    describe_machine();
    document.aggregate = wants_aggregate();
    document.all_threads = wants_all_threads();
    /* The report counts shared activity once, by which visits were at the same time. */
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++)
        if (ppl_metrics.items[i].scope.kind != PAPILLON_THREAD)
            ppl_hal_need_one_clock();
    document.calendar_ns = ppl_hal_calendar_ns();
    document.steady_ns = ppl_hal_steady_ns();
    ppl_saving_begin(&document);
    ppl_notes_settle();
    __atomic_store_n(&set_up, true, __ATOMIC_RELEASE);
    return PAPI_OK;
}

static int set_up_once(void)
{
    pthread_mutex_lock(&setup_mutex);
    int status = set_up ? PAPI_OK : set_up_process();
    pthread_mutex_unlock(&setup_mutex);
    return status;
}

static void set_up_with_errands(void *status)
{
    *(int *)status = PPL_WITH_ERRANDS(true, set_up_once());
}

int ppl_regions_add_thread(void)
{
    static struct ppl_hook forked = {PPL_IN_FORKED_CHILD, .run = forget_parent};
    ppl_lock();
    ppl_hook_add(&forked);
    ppl_unlock();
    int status = PAPI_OK;
    if (!__atomic_load_n(&set_up, __ATOMIC_ACQUIRE))
        ppl_hal_run_in_new_shelter(set_up_with_errands, &status);
    if (status != PAPI_OK) {
        ppl_note(PPL_NOTE_BOTH, "a region was not recorded: %s", papillon_last_error());
        return status;
    }
    struct ppl_arena arena = {0};
    struct ppl_region_thread *thread = ppl_arena_take(&arena, sizeof *thread);
    if (!thread || !ppl_counters_init(&thread->counters, &arena) ||
        !ppl_log_init(&thread->log, &arena, document.aggregate))
        return ppl_out_of_memory();
    thread->task = ppl_hal_task_id();
    if (document.all_threads && !ppl_team_join(thread))
        return ppl_out_of_memory();
    ppl_saving_add_thread(thread);
    ppl_region_caller.thread = thread;
    return PAPI_OK;
}

void ppl_regions_lose_visit(void)
{
    if (ppl_region_caller.lost_depth++ == 0) {
        ppl_region_caller.aside = ppl_region_caller.thread;
        ppl_region_caller.thread = NULL;
        ppl_note(PPL_NOTE_BOTH,
                 "some visits are not recorded, for lack of memory or at an eighth of "
                 "the limit on it; PAPILLON_REGIONS=aggregate needs far less");
    }
    __atomic_add_fetch(&document.lost_visits, 1, __ATOMIC_RELAXED);
}
