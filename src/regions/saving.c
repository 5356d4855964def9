#include "regions/saving.h"

#include "common/seconds.h"
#include "hal/background.h"
#include "hal/environment.h"
#include "hal/output.h"
#include "hal/process.h"
#include "hal/task.h"
#include "regions/allowance.h"
#include "regions/caller.h"
#include "regions/folder.h"
#include "regions/notes.h"
#include "regions/team.h"
#include "regions/unseen.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct ppl_document *document;
static ppl_spin document_lock; /* over the list of threads, and over saving */
static struct ppl_folder folder;
static bool was_signalled; /* and so, most likely, were the other ranks */
static uint64_t interval_ns;
static bool has_exited;

/* The process whose document it is; 0 before there is one. A child of vfork() shares its memory. */
static long owner;

static bool is_owner(void)
{
    long known = __atomic_load_n(&owner, __ATOMIC_ACQUIRE);
    return known && known == ppl_hal_process_id();
}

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
        {ENAMETOOLONG, "the path is too long"},  {EMFILE, "no file descriptor is left"},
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
    ppl_unseen_check(document);
    int fd = ppl_folder_draft(&folder);
    if (fd < 0)
        return fd;
    int status = ppl_document_write(document, PPL_BLANK_RUN_ID, ended, fd);
    int closed = ppl_hal_output_close(fd);
    if (status == 0 && closed == 0)
        return 0;
    ppl_hal_path_remove(folder.draft);
    return status < 0 ? status : closed;
}

static void save(void *ended)
{
    ppl_hal_output_free_spare();
    int status = write_draft(ended);
    if (status < 0)
        warn_of_file("the region report was not written to", folder.parent, status);
    else if ((status = ppl_folder_publish(&folder)) < 0)
        warn_of_file("the region report could not be moved into papi_hl_output, and stays in",
                     folder.draft, status);
}

/*
 * The caller's open regions end now, if it may read. Other threads' end at the last reading that
 * they took. False if the caller has interrupted its own saving.
 */
static bool freeze_logs(bool may_read)
{
    if (!ppl_regions_lock(&document_lock))
        return false;
    struct ppl_region_thread *own = ppl_region_caller.thread;
    if (may_read && own && own->log.top->record && own->role == PPL_LEADER) {
        ppl_team_advance(own, own->log.top);
    } else if (may_read && own && own->log.top->record) {
        ppl_counters_read(&own->counters);
        ppl_log_advance(&own->log, &own->counters.reading);
    }
    for (struct ppl_region_thread *thread = document->first; thread; thread = thread->next) {
        ppl_regions_lock(&thread->lock);
        ppl_snapshot_of_frozen(&thread->shown, &thread->log);
        ppl_snapshot_of_frozen(&thread->own_shown, thread->own_log);
    }
    return true;
}

static void thaw_logs(void)
{
    for (struct ppl_region_thread *thread = document->first; thread; thread = thread->next)
        ppl_spin_unlock(&thread->lock);
    ppl_spin_unlock(&document_lock);
}

static bool is_changing_own_log(void)
{
    const struct ppl_region_thread *own = ppl_region_caller.thread;
    return own && __atomic_load_n(&own->lock, __ATOMIC_RELAXED) == &ppl_region_caller;
}

static void await_ranks(void *unused)
{
    (void)unused;
    ppl_folder_await_ranks(&folder);
}

static bool save_on_signal(const struct ppl_hal_ending *ending)
{
    if (!is_owner())
        return true;
    bool entered = ppl_regions_enter();
    if (!entered && ending->can_wait) {
        ppl_region_caller.waiting = true;
        return false;
    }
    if ((!entered && is_changing_own_log()) || !freeze_logs(entered))
        return true;
    if (document->first)
        ppl_hal_run_sheltered(save, (void *)ending->signal);
    was_signalled = true;
    if (ending->is_certain && ending->can_wait)
        ppl_hal_run_sheltered(await_ranks, NULL);
    /* Kept locked, so that a second signal cannot begin a draft that would never be finished. */
    if (ending->is_certain)
        return true;
    thaw_logs();
    if (entered)
        ppl_regions_leave();
    return true;
}

static void save_and_warn_of_open_regions(void *ended)
{
    const struct ppl_region_thread *thread = document->first;
    while (thread && !thread->log.top->record)
        thread = thread->next;
    if (thread)
        ppl_note(PPL_NOTE_STDERR,
                 "region '%.100s' is still open at exit, and is reported as unfinished; "
                 "call PAPI_hl_region_end for it",
                 thread->log.top->record->name);
    save(ended);
}

static void report_at_exit(void)
{
    static const char heading[] = "\n\nPAPI-HL Output:\n";
    ppl_hal_run_sheltered(save_and_warn_of_open_regions, (void *)"exit");
    if (was_signalled)
        ppl_hal_run_sheltered(await_ranks, NULL);
    if (folder.file[0])
        ppl_note_verbose("the report is in", folder.file);
    if (ppl_hal_env("PAPI_REPORT")) {
        fflush(stdout);
        ppl_hal_output_write(STDOUT_FILENO, heading, strlen(heading));
        ppl_document_write(document, folder.file[0] ? folder.run : PPL_BLANK_RUN_ID, "exit",
                           STDOUT_FILENO);
    }
}

static void note_exit_status(int status, void *unused)
{
    (void)unused;
    __atomic_store_n(&document->exit_status, status & 0xff, __ATOMIC_RELAXED);
}

/* Later than atexit() handlers and the program's destructors, which may still end regions. */
__attribute__((destructor(101))) static void save_at_exit(void)
{
    /* It cannot enter if a signal handler has called exit() in the middle of a region call. */
    if (!is_owner() || !freeze_logs(ppl_regions_enter()))
        return;
    has_exited = true;
    if (document->first)
        report_at_exit();
    thaw_logs();
    ppl_regions_leave();
}

/* ---- At an interval. The other threads wait only for their own snapshots, and hear of no
 * failure, which the last save reports. ---- */

static void save_quietly(void *ended)
{
    if (write_draft(ended) == 0 && ppl_folder_publish(&folder) < 0)
        ppl_hal_path_remove(folder.draft);
}

/* Its thread may be in a signal handler that calls exit(), and so waits for the caller. */
static bool lock_unless_stuck(struct ppl_region_thread *thread)
{
    enum { PATIENCE_MS = 100 };
    for (int waited = 0; waited < PATIENCE_MS; waited++) {
        if (ppl_spin_try(&thread->lock, &ppl_region_caller))
            return true;
        ppl_hal_linger(1);
    }
    return false;
}

static void save_meanwhile(void)
{
    static uint64_t saved_progress;
    uint64_t progress = 0; /* which changes with every region call */
    bool is_whole = true;
    ppl_regions_lock(&document_lock);
    /* The leader comes last, since the others' regions name its. */
    for (enum ppl_role role = PPL_ALONE; role <= PPL_LEADER; role++) {
        for (struct ppl_region_thread *thread = document->first; thread; thread = thread->next) {
            if (thread->role != role || !(is_whole = is_whole && lock_unless_stuck(thread)))
                continue;
            is_whole &= ppl_snapshot_take(&thread->shown, &thread->log);
            is_whole &= ppl_snapshot_take(&thread->own_shown, thread->own_log);
            progress += (uint64_t)(thread->log.latest.values[PPL_REAL_TIME].whole +
                                   thread->log.record_count);
            ppl_spin_unlock(&thread->lock);
        }
    }
    if (is_whole && !has_exited && progress != saved_progress) {
        ppl_hal_run_sheltered(save_quietly, (void *)"running");
        saved_progress = folder.file[0] ? progress : 0;
    }
    for (struct ppl_region_thread *thread = document->first; thread; thread = thread->next) {
        ppl_snapshot_release(&thread->shown);
        ppl_snapshot_release(&thread->own_shown);
    }
    ppl_spin_unlock(&document_lock);
}

static uint64_t wanted_interval_ns(void)
{
    const char *text = ppl_hal_env("PAPILLON_SAVE_INTERVAL");
    uint64_t ns = text && *text ? ppl_parse_seconds(text) : 0;
    if (text && *text && !ns)
        ppl_note(PPL_NOTE_BOTH,
                 "PAPILLON_SAVE_INTERVAL: '%.100s' is ignored; give " PPL_SECONDS_RULE, text);
    return ns;
}

/* ---- Set-up ---- */

void ppl_saving_begin(struct ppl_document *own)
{
    document = own;
    document->exit_status = -1;
    int status = ppl_folder_prepare(&folder, &document->identity);
    if (status < 0)
        warn_of_file("the region report will not be written to", folder.parent, status);
    if (ppl_hal_descriptor_limit() > PPL_FEW_DESCRIPTORS)
        ppl_hal_output_keep_spare();
    interval_ns = wanted_interval_ns();
    __atomic_store_n(&owner, ppl_hal_process_id(), __ATOMIC_RELEASE);
    if (ppl_hal_env_path("PAPILLON_SAVE_ON_SIGNAL")) {
        ppl_hal_on_ending(save_on_signal);
        on_exit(note_exit_status, NULL);
    }
}

void ppl_saving_add_thread(struct ppl_region_thread *thread)
{
    ppl_regions_lock(&document_lock);
    bool is_first = !document->first;
    if (is_first)
        ppl_unseen_begin();
    int status = is_first && interval_ns
                     ? ppl_hal_background_start(PPL_HAL_SAVING, interval_ns, save_meanwhile)
                     : 0;
    if (status < 0)
        ppl_note(PPL_NOTE_BOTH,
                 "the report is saved only at the end, since no thread can be started (errno %d); "
                 "raise 'ulimit -u'",
                 -status);
    struct ppl_region_thread *before = document->last;
    while (before && before->task > thread->task)
        before = before->previous;
    struct ppl_region_thread **link = before ? &before->next : &document->first;
    thread->previous = before;
    thread->next = *link;
    *(thread->next ? &thread->next->previous : &document->last) = thread;
    *link = thread;
    ppl_spin_unlock(&document_lock);
}

void ppl_saving_forked(void)
{
    if (!document)
        return;
    document_lock = NULL;
    document->first = document->last = NULL;
    document->lost_visits = 0;
    has_exited = false;
    folder.file[0] = '\0';
    owner = ppl_hal_process_id();
}
