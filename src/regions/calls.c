/* PAPI_hl_*: a mistake is reported, and costs no other region its values. */
#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/lock.h"
#include "regions/notes.h"
#include "regions/process.h"
#include "regions/team.h"

#include <errno.h>

/* Programs seldom check these calls, so the cause also goes to stderr and into the report. */
static int warn(int status)
{
    ppl_note(PPL_NOTE_BOTH, "%s", papillon_last_error());
    return status;
}

/* A program that checks its calls would end, so a lack of memory is no failure. */
static int lose_visit(void)
{
    ppl_regions_lose_visit();
    return PAPI_OK;
}

/* Leaves the log locked. The read comes first, since it may run the program's own callbacks. */
static inline void read_and_lock(struct ppl_region_thread *thread)
{
    ppl_counters_read(&thread->counters);
    ppl_regions_lock(&thread->lock);
}

/* The same, and the log takes in the reading. @p frame is the open region that it is for. */
static inline void advance_and_lock(struct ppl_region_thread *thread, const struct ppl_frame *frame)
{
    if (PPL_UNLIKELY(thread->role == PPL_LEADER)) {
        ppl_team_advance(thread, frame);
        return;
    }
    read_and_lock(thread);
    ppl_log_advance(&thread->log, &thread->counters.reading);
}

static PPL_NOT_INLINED int start_counters(void)
{
    if (ppl_region_caller.lost_depth)
        return PAPI_ENOMEM;
    int saved_errno = errno;
    ppl_notice_fork(); /* which takes the thread's log away */
    int status = ppl_region_caller.thread ? PAPI_OK : ppl_regions_add_thread();
    struct ppl_region_thread *thread = ppl_region_caller.thread;
    if (status == PAPI_OK && thread->role == PPL_LEADER)
        ppl_team_start(thread);
    else if (status == PAPI_OK)
        ppl_counters_start(&thread->counters);
    errno = saved_errno;
    return status;
}

static int begin_region(const char *name)
{
    size_t length = strnlen(name, PAPILLON_MAX_NAME_LENGTH + 1);
    if (length > PAPILLON_MAX_NAME_LENGTH)
        return warn(ppl_fail(PAPI_EINVAL,
                             "region '%.40s...' has over %d bytes in its name; "
                             "shorten it",
                             name, PAPILLON_MAX_NAME_LENGTH));
    struct ppl_region_thread *thread = ppl_region_caller.thread;
    if (PPL_UNLIKELY(!thread || !ppl_counters_are_current(&thread->counters))) {
        int status = start_counters();
        if (status != PAPI_OK)
            return status == PAPI_ENOMEM ? lose_visit() : status;
        thread = ppl_region_caller.thread;
    }
    if (PPL_UNLIKELY(thread->role != PPL_ALONE)) {
        if (thread->role == PPL_LEADER)
            return ppl_team_open(thread, name, length) ? PAPI_OK : lose_visit();
        ppl_team_anchor(thread);
    }
    /* Without the lock: this touches nothing that a report shows. */
    if (!ppl_log_prepare(&thread->log, name, length))
        return lose_visit();
    read_and_lock(thread);
    ppl_log_open(&thread->log, &thread->counters.reading);
    ppl_spin_unlock(&thread->lock);
    return PAPI_OK;
}

static int not_open(const char *call, const char *name)
{
    return warn(ppl_fail(ppl_region_caller.thread ? PAPI_EINVAL : PAPI_EMISC,
                         "%s('%.100s') is ignored, since this thread has no such region open; "
                         "begin and end a region on one thread, under one name",
                         call, name));
}

static int read_region(const char *name)
{
    struct ppl_region_thread *thread = ppl_region_caller.thread;
    const struct ppl_frame *frame = thread ? ppl_frame_find(thread->log.top, name) : NULL;
    if (ppl_region_caller.lost_depth ||
        (!frame && ppl_frame_find(ppl_region_caller.inherited, name)))
        return PAPI_OK;
    if (!thread)
        return not_open("PAPI_hl_read", name);
    if (frame != thread->log.top) {
        /* PAPI succeeds here, and programs may check. */
        ppl_note(PPL_NOTE_BOTH, "PAPI_hl_read('%.100s') is ignored; name the innermost open region",
                 name);
        return PAPI_OK;
    }
    advance_and_lock(thread, frame);
    bool kept = ppl_log_interim(&thread->log);
    ppl_spin_unlock(&thread->lock);
    if (!kept)
        ppl_note(PPL_NOTE_BOTH, "some values of PAPI_hl_read are not recorded, for lack of memory");
    return PAPI_OK;
}

/* A forked child goes on through its parent's code, and ends the parent's regions on the way. */
static int end_inherited(const char *name)
{
    const struct ppl_frame *frame = ppl_frame_find(ppl_region_caller.inherited, name);
    if (!frame)
        return not_open("PAPI_hl_region_end", name);
    ppl_region_caller.inherited = frame->outer;
    return PAPI_OK;
}

static int end_lost(void)
{
    if (--ppl_region_caller.lost_depth == 0) {
        ppl_region_caller.thread = ppl_region_caller.aside;
        ppl_region_caller.aside = NULL;
    }
    return PAPI_OK;
}

static int end_region(const char *name)
{
    struct ppl_region_thread *thread = ppl_region_caller.thread;
    const struct ppl_frame *frame = thread ? ppl_frame_find(thread->log.top, name) : NULL;
    if (PPL_UNLIKELY(!frame))
        return ppl_region_caller.lost_depth ? end_lost() : end_inherited(name);

    const struct ppl_frame *innermost = thread->log.top;
    if (PPL_UNLIKELY(thread->role == PPL_LEADER)) {
        ppl_team_close(thread, frame);
    } else {
        advance_and_lock(thread, frame);
        while (thread->log.top != frame)
            ppl_log_close(&thread->log, false);
        ppl_log_close(&thread->log, true);
    }
    ppl_spin_unlock(&thread->lock);

    if (PPL_UNLIKELY(frame->start != thread->counters.reading.start ||
                     !ppl_counters_are_current(&thread->counters)))
        ppl_note(PPL_NOTE_BOTH,
                 "region '%.100s' lacks its counts, since the counters were stopped inside it; "
                 "end it before PAPI_hl_stop or PAPI_shutdown",
                 name);
    if (PPL_UNLIKELY(innermost != frame))
        return warn(ppl_fail(PAPI_EINVAL,
                             "region '%.100s' ended while '%.100s' was open inside it, which is "
                             "reported as unfinished; end regions innermost first",
                             name, innermost->record->name));
    return PAPI_OK;
}

static int stop_counters(const char *unused)
{
    (void)unused;
    struct ppl_region_thread *thread =
        ppl_region_caller.thread ? ppl_region_caller.thread : ppl_region_caller.aside;
    if (thread && thread->role == PPL_LEADER)
        ppl_team_stop();
    if (thread && ppl_counters_stop(&thread->counters))
        return PAPI_OK;
    return ppl_fail(PAPI_ENOEVNT, "this thread has no region counters running; "
                                  "PAPI_hl_region_begin starts them");
}

static inline int call(const char *function, int (*work)(const char *), const char *name)
{
    if (!name)
        return ppl_fail(PAPI_EINVAL, "%s: the name is NULL; give the region's name", function);
    if (!ppl_regions_enter())
        return ppl_fail(PAPI_EMISC,
                        "%s has interrupted another region call; keep these calls out of signal "
                        "handlers and event callbacks",
                        function);
    PPL_TRACE("ENTER: %s(%.100s)", function, name);
    int status = work(name);
    PPL_TRACE("EXIT: %s = %d", function, status);
    ppl_regions_leave();
    return status;
}

int PAPI_hl_region_begin(const char *name)
{
    return call(__func__, begin_region, name);
}

int PAPI_hl_read(const char *name)
{
    return call(__func__, read_region, name);
}

int PAPI_hl_region_end(const char *name)
{
    return call(__func__, end_region, name);
}

int PAPI_hl_stop(void)
{
    return call(__func__, stop_counters, "");
}
