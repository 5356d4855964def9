/* PAPI_hl_*: a mistake is reported, and costs no other region its values. */
#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/lock.h"
#include "regions/notes.h"
#include "regions/process.h"

/* Programs seldom check these calls, so the cause also goes to stderr and into the report. */
static int warn(int status)
{
    ppl_note(PPL_NOTE_BOTH, "%s", papillon_last_error());
    return status;
}

static int no_memory(const char *name)
{
    return warn(ppl_fail(PAPI_ENOMEM,
                         "no memory to record region '%.100s'; PAPILLON_REGIONS=aggregate needs "
                         "far less",
                         name));
}

/* Leaves the log locked. The read comes first, since it may run the program's own callbacks. */
static inline void read_and_lock(struct ppl_region_thread *thread)
{
    ppl_counters_read(&thread->counters);
    ppl_regions_lock(&thread->lock);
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
        ppl_notice_fork(); /* which takes the thread's log away */
        int status = ppl_region_caller.thread ? PAPI_OK : ppl_regions_add_thread();
        if (status != PAPI_OK)
            return status;
        thread = ppl_region_caller.thread;
        ppl_counters_start(&thread->counters);
    }
    /* Without the lock: this touches nothing that a report shows. */
    if (!ppl_log_prepare(&thread->log, name, length))
        return no_memory(name);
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
    if (!frame && ppl_frame_find(ppl_region_caller.inherited, name))
        return PAPI_OK;
    if (!thread)
        return not_open("PAPI_hl_read", name);
    if (frame != thread->log.top) {
        /* PAPI succeeds here, and programs may check. */
        ppl_note(PPL_NOTE_BOTH, "PAPI_hl_read('%.100s') is ignored; name the innermost open region",
                 name);
        return PAPI_OK;
    }
    read_and_lock(thread);
    ppl_log_advance(&thread->log, &thread->counters.reading);
    bool kept = ppl_log_interim(&thread->log);
    ppl_spin_unlock(&thread->lock);
    return kept ? PAPI_OK : no_memory(name);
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

static int end_region(const char *name)
{
    struct ppl_region_thread *thread = ppl_region_caller.thread;
    const struct ppl_frame *frame = thread ? ppl_frame_find(thread->log.top, name) : NULL;
    if (PPL_UNLIKELY(!frame))
        return end_inherited(name);

    const struct ppl_frame *innermost = thread->log.top;
    read_and_lock(thread);
    ppl_log_advance(&thread->log, &thread->counters.reading);
    while (thread->log.top != frame)
        ppl_log_close(&thread->log, false);
    ppl_log_close(&thread->log, true);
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
    struct ppl_region_thread *thread = ppl_region_caller.thread;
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
