#include "regions/process.h"

#include "common/error.h"
#include "core/library.h"
#include "core/runtime/lock.h"
#include "hal/clock.h"
#include "hal/environment.h"
#include "hal/output.h"
#include "hal/process.h"
#include "hal/task.h"
#include "regions/events.h"
#include "regions/folder.h"
#include "regions/notes.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

PPL_THREAD_LOCAL struct ppl_region_caller ppl_region_caller;

static pthread_mutex_t setup_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool set_up;

static ppl_spin document_lock; /* over the list of threads, and over saving */
static struct ppl_document document;
static struct ppl_folder folder;

/* ---- Saving ---- */

/* strerror() may allocate, which a signal handler must not. */
static void warn_of_file(const char *what, const char *path, int status)
{
    static const struct {
        int number;
        const char *text;
    } causes[] = {
        {EACCES, "permission denied"},           {EPERM, "permission denied"},
        {EROFS, "the file system is read-only"}, {ENOSPC, "the disk is full"},
        {EDQUOT, "the disk quota is used up"},   {EFBIG, "the file is over the size limit"},
        {ENOTDIR, "it is not a folder"},         {ENOENT, "the folder cannot be made"},
        {ENAMETOOLONG, "the path is too long"},
    };
    const char *cause = "system error";
    for (size_t i = 0; i < PPL_COUNT_OF(causes); i++)
        if (causes[i].number == -status)
            cause = causes[i].text;
    ppl_note(PPL_NOTE_STDERR,
             "%s '%.400s': %s (errno %d); set PAPI_OUTPUT_DIRECTORY to a writable folder", what,
             path, cause, -status);
}

static int write_draft(const char *ended)
{
    int fd = ppl_folder_draft(&folder);
    if (fd < 0)
        return fd;
    int status = ppl_document_write(&document, PPL_BLANK_RUN_ID, ended, fd);
    int closed = ppl_hal_output_close(fd);
    if (status == 0 && closed == 0)
        return 0;
    ppl_hal_path_remove(folder.draft);
    return status < 0 ? status : closed;
}

static void save(const char *ended)
{
    int status = write_draft(ended);
    if (status < 0)
        warn_of_file("the region report was not written to", folder.parent, status);
    else if ((status = ppl_folder_publish(&folder)) < 0)
        warn_of_file("the region report could not be moved into papi_hl_output, and stays in",
                     folder.draft, status);
}

/* The caller's open regions end now. Other threads' end at the last reading that they took. */
static void freeze_logs(bool may_read)
{
    struct ppl_region_thread *own = ppl_region_caller.thread;
    if (may_read && own && own->log.top->record) {
        ppl_counters_read(&own->counters);
        ppl_log_advance(&own->log, &own->counters.reading);
    }
    for (struct ppl_region_thread *thread = document.first; thread; thread = thread->next)
        ppl_regions_lock(&thread->lock);
}

static void thaw_logs(void)
{
    for (struct ppl_region_thread *thread = document.first; thread; thread = thread->next)
        ppl_spin_unlock(&thread->lock);
    ppl_spin_unlock(&document_lock);
}

static bool save_on_signal(int number, bool fatal)
{
    if (!ppl_regions_enter()) {
        ppl_region_caller.waiting = number;
        return false;
    }
    ppl_regions_lock(&document_lock);
    freeze_logs(true);
    if (document.first)
        save(number == SIGINT ? "SIGINT" : "SIGTERM");
    /* Kept locked, so that a second signal cannot begin a draft that would never be finished. */
    if (!fatal) {
        thaw_logs();
        ppl_regions_leave();
    }
    return true;
}

static void report_at_exit(void)
{
    for (const struct ppl_region_thread *thread = document.first; thread; thread = thread->next) {
        const struct ppl_record *open = thread->log.top->record;
        if (open) {
            ppl_note(PPL_NOTE_STDERR,
                     "region '%.100s' is still open at exit, and is reported as unfinished; "
                     "call PAPI_hl_region_end for it",
                     open->name);
            break;
        }
    }
    save("exit");
    if (folder.file[0])
        ppl_note_verbose("the report is in", folder.file);
    if (ppl_hal_env("PAPI_REPORT")) {
        fputs("\n\nPAPI-HL Output:\n", stdout);
        fflush(stdout);
        ppl_document_write(&document, folder.file[0] ? folder.run : PPL_BLANK_RUN_ID, "exit",
                           STDOUT_FILENO);
    }
}

static void note_exit_status(int status, void *unused)
{
    (void)unused;
    document.exit_status = status & 0xff;
}

/* Later than atexit() handlers and the program's destructors, which may still end regions. */
__attribute__((destructor(101))) static void save_at_exit(void)
{
    if (!__atomic_load_n(&set_up, __ATOMIC_ACQUIRE))
        return;
    /* It fails if a signal handler has called exit() in the middle of a region call. */
    bool entered = ppl_regions_enter();
    if (!ppl_regions_lock(&document_lock))
        return;
    freeze_logs(entered);
    if (document.first)
        report_at_exit();
    thaw_logs();
    ppl_regions_leave();
}

/* ---- Set-up ---- */

static void forget_parent(void)
{
    pthread_mutex_init(&setup_mutex, NULL);
    document_lock = NULL;
    document.first = document.last = NULL;
    folder.file[0] = '\0';
    ppl_notes_forked();
    if (ppl_region_caller.thread)
        ppl_region_caller.inherited = ppl_region_caller.thread->log.top;
    ppl_region_caller.thread = NULL;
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
    if (status != PAPI_OK)
        return status;

    describe_machine();
    document.aggregate = wants_aggregate();
    document.calendar_ns = ppl_hal_calendar_ns();
    document.steady_ns = ppl_hal_steady_ns();
    status = ppl_folder_prepare(&folder, &document.identity);
    if (status < 0)
        warn_of_file("the region report will not be written to", folder.parent, status);
    ppl_notes_settle();
    document.exit_status = -1;
    if (ppl_hal_env_path("PAPILLON_SAVE_ON_SIGNAL")) {
        ppl_hal_on_termination(save_on_signal);
        on_exit(note_exit_status, NULL);
    }
    __atomic_store_n(&set_up, true, __ATOMIC_RELEASE);
    return PAPI_OK;
}

static void insert_thread(struct ppl_region_thread *thread)
{
    ppl_regions_lock(&document_lock);
    struct ppl_region_thread *before = document.last;
    while (before && before->task > thread->task)
        before = before->previous;
    struct ppl_region_thread **link = before ? &before->next : &document.first;
    thread->previous = before;
    thread->next = *link;
    *(thread->next ? &thread->next->previous : &document.last) = thread;
    *link = thread;
    ppl_spin_unlock(&document_lock);
}

int ppl_regions_add_thread(void)
{
    static struct ppl_hook forked = {PPL_IN_FORKED_CHILD, .run = forget_parent};
    ppl_lock();
    ppl_hook_add(&forked);
    ppl_unlock();
    pthread_mutex_lock(&setup_mutex);
    int status = set_up ? PAPI_OK : set_up_process();
    pthread_mutex_unlock(&setup_mutex);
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
    insert_thread(thread);
    ppl_region_caller.thread = thread;
    return PAPI_OK;
}
