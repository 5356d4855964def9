#include "core/library.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/component.h"
#include "core/derived.h"
#include "core/event_file.h"
#include "core/hooks.h"
#include "core/lock.h"
#include "core/machine.h"
#include "core/native.h"
#include "core/set.h"
#include "core/thread.h"
#include "core/ticker.h"
#include "core/warning.h"
#include "hal/environment.h"
#include "hal/system.h"

#include <pthread.h>
#include <sched.h>

static unsigned epoch; /* odd while the library is up */
static unsigned visitors;
static bool is_inherited; /* it was brought up by the process that forked this one */
static PAPI_debug_option_t debug_option;

unsigned ppl_library_epoch(void)
{
    return __atomic_load_n(&epoch, __ATOMIC_SEQ_CST);
}

bool ppl_library_is_up(void)
{
    return ppl_library_epoch() & 1;
}

static int refuse_before_init(void)
{
    return ppl_fail(PAPI_ENOINIT, "the library is not initialised, or was shut down; call "
                                  "PAPI_library_init(PAPI_VER_CURRENT) first");
}

int ppl_library_require(void)
{
    return ppl_library_is_up() ? PAPI_OK : refuse_before_init();
}

int ppl_library_enter(void)
{
    ppl_lock();
    return ppl_library_is_up() ? PAPI_OK : ppl_unlock_with(refuse_before_init());
}

int ppl_library_visit(void)
{
    /* Before the first init, no hook would clear the count in a forked child. */
    if (!ppl_library_is_up())
        return refuse_before_init();
    ppl_hold_handlers();
    __atomic_add_fetch(&visitors, 1, __ATOMIC_SEQ_CST);
    if (ppl_library_is_up())
        return PAPI_OK;
    ppl_library_end_visit();
    return refuse_before_init();
}

void ppl_library_end_visit(void)
{
    __atomic_sub_fetch(&visitors, 1, __ATOMIC_SEQ_CST);
    ppl_allow_handlers();
}

static void release_everything(void)
{
    ppl_sets_destroy(NULL);
    ppl_threads_forget();
    ppl_derived_forget();
    ppl_natives_forget();
    ppl_components_reset();
    ppl_machine_forget();
    ppl_warnings_forget();
    ppl_ticker_restore_defaults();
}

void ppl_library_shutdown(void)
{
    ppl_lock();
    if (ppl_library_is_up()) {
        PPL_TRACE("shutting down");
        __atomic_add_fetch(&epoch, 1, __ATOMIC_SEQ_CST);
        while (__atomic_load_n(&visitors, __ATOMIC_SEQ_CST))
            sched_yield();
        release_everything();
    }
    ppl_unlock();
}

static void mark_inherited(void)
{
    visitors = 0;
    is_inherited = true;
    ppl_threads_forked();
    ppl_sets_forked();
}

static void release_thread(void)
{
    ppl_sets_destroy(&ppl_self);
    ppl_components_thread_exit();
}

static int bring_up(void)
{
    static struct ppl_hook forked = {PPL_IN_FORKED_CHILD, .run = mark_inherited},
                           leaves = {PPL_THREAD_LEAVES, .run = release_thread};
    const char *why = NULL;
    ppl_library_read_debug_variables();
    if (ppl_hal_machine_check(&why) < 0)
        return ppl_fail(PAPI_EINVAL, "%s", why);
    if (!ppl_watch_forks())
        return ppl_out_of_memory();
    ppl_hook_add(&forked);
    ppl_hook_add(&leaves);

    /* The machine and the environment may have changed since a look before init. */
    ppl_components_reset();
    int result = ppl_thread_enlist();
    if (result == PAPI_OK)
        result = ppl_event_files_load();
    if (result != PAPI_OK) {
        release_everything();
        return result;
    }
    is_inherited = false;
    __atomic_add_fetch(&epoch, 1, __ATOMIC_SEQ_CST);
    PPL_TRACE("initialised");
    return PAPI_OK;
}

int ppl_library_init(void)
{
    ppl_notice_fork();
    ppl_lock();
    bool steals = ppl_library_is_up() && !is_inherited && ppl_hal_env("PAPI_ALLOW_STOLEN");
    if (steals || is_inherited)
        ppl_library_shutdown();
    if (steals)
        ppl_hal_env_set("PAPI_ALLOW_STOLEN", "stolen");
    return ppl_unlock_with(ppl_library_is_up() ? PAPI_OK : bring_up());
}

static unsigned long posix_thread_id(void)
{
    return (unsigned long)pthread_self();
}

int ppl_library_auto_init(void)
{
    ppl_notice_fork();
    ppl_lock();
    int result = ppl_unlock_with(ppl_library_is_up() ? PAPI_OK : bring_up());
    return result == PAPI_OK ? ppl_threads_identify_by(posix_thread_id) : result;
}

void ppl_library_read_debug_variables(void)
{
    ppl_lock();
    ppl_trace_configure(debug_option.level != PAPI_QUIET);
    ppl_unlock();
}

void ppl_library_set_debug(const PAPI_debug_option_t *debug)
{
    ppl_lock();
    debug_option = *debug;
    ppl_library_read_debug_variables();
    ppl_unlock();
}

void ppl_library_get_debug(PAPI_debug_option_t *debug)
{
    ppl_lock();
    *debug = debug_option;
    ppl_unlock();
}
