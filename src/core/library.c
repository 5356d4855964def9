#include "core/library.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/events/component.h"
#include "core/events/derived.h"
#include "core/events/event_file.h"
#include "core/events/native.h"
#include "core/events/warning.h"
#include "core/runtime/machine.h"
#include "core/runtime/state.h"
#include "core/runtime/thread.h"
#include "core/sets/lifetime.h"
#include "core/signals/dispatch.h"
#include "core/signals/ticker.h"
#include "hal/environment.h"
#include "hal/system.h"

#include <pthread.h>

PAPI_debug_option_t ppl_debug_option PPL_USED_AT_START;

static bool is_inherited; /* it was brought up by the process that forked this one */

static void release_everything(void)
{
    ppl_sets_destroy(NULL);
    ppl_threads_forget();
    ppl_derived_forget();
    ppl_natives_forget();
    ppl_components_reset();
    ppl_machine_forget();
    ppl_warnings_forget();
}

void ppl_library_shutdown(void)
{
    ppl_lock();
    if (ppl_library_is_up()) {
        PPL_TRACE("shutting down");
        ppl_library_mark(false);
        release_everything();
    }
    ppl_unlock();
}

static void mark_inherited(void)
{
    is_inherited = true;
    ppl_threads_forked();
    ppl_sets_forked();
}

static void release_thread(void)
{
    ppl_sets_destroy(&ppl_self);
    ppl_sets_take_last_look();
}

static int bring_up(void)
{
    static struct ppl_hook forked = {PPL_IN_FORKED_CHILD, .run = mark_inherited},
                           leaves = {PPL_THREAD_LEAVES, .run = release_thread};
    const char *why = NULL;
    if (ppl_hal_machine_check(&why) < 0)
        return ppl_fail(PAPI_EINVAL, "%s", why);
    if (!ppl_handle_forks())
        return ppl_out_of_memory();
    ppl_hook_add(&forked);
    ppl_hook_add(&leaves);
    ppl_signal_hooks = &ppl_dispatch_hooks;
    ppl_ticker_restore_defaults();

    /* The machine and the environment may have changed since a look before init. */
    ppl_components_reset();
    int result = ppl_thread_enlist();
    if (result == PAPI_OK)
        result = ppl_event_files_load();
    /* Or else the files' warnings would be those of an attempt. */
    if (ppl_errand_is_wanted())
        result = PAPI_ENOMEM;
    if (result != PAPI_OK) {
        release_everything();
        return result;
    }
    is_inherited = false;
    ppl_library_mark(true);
    PPL_TRACE("initialised");
    return PAPI_OK;
}

static int init_once(void)
{
    ppl_lock();
    bool steals = ppl_library_is_up() && !is_inherited && ppl_hal_env("PAPI_ALLOW_STOLEN");
    if (steals || is_inherited)
        ppl_library_shutdown();
    if (steals)
        ppl_hal_env_set("PAPI_ALLOW_STOLEN", "stolen");
    return ppl_unlock_with(ppl_library_is_up() ? PAPI_OK : bring_up());
}

int ppl_library_init(void)
{
    return PPL_WITH_ERRANDS(true, init_once());
}

static unsigned long posix_thread_id(void)
{
    return (unsigned long)pthread_self();
}

static int bring_up_unasked(void)
{
    ppl_library_read_debug_variables();
    return bring_up();
}

int ppl_library_auto_init(void)
{
    ppl_notice_fork();
    int result = PPL_LOCKED_ANY_TIME(ppl_library_is_up() ? PAPI_OK : bring_up_unasked());
    return result == PAPI_OK ? ppl_threads_identify_by(posix_thread_id) : result;
}

void ppl_library_read_debug_variables(void)
{
    ppl_lock();
    ppl_trace_configure(ppl_debug_option.level != PAPI_QUIET);
    ppl_unlock();
}
