/* The library's state, and shutdown. */
#include "api/entry.h"

#include "core/events/warning.h"
#include "core/library.h"
#include "core/runtime/thread.h"
#include "hal/system.h"

int PAPI_is_initialized(void)
{
    if (!ppl_library_is_up())
        return PAPI_NOT_INITED;
    return PAPI_LOW_LEVEL_INITED | (ppl_threads_identifier() ? PAPI_THREAD_LEVEL_INITED : 0);
}

void PAPI_shutdown(void)
{
    PPL_TRACE("ENTER:");
    ppl_library_shutdown();
    PPL_TRACE("EXIT:");
}

const char *papillon_version(void)
{
    return PPL_VERSION;
}

const char *papillon_warning(int index)
{
    ppl_lock();
    const char *text = ppl_warning_at(index);
    ppl_unlock();
    return text;
}

papillon_origin_t papillon_origin(void)
{
    return ppl_hal_origin();
}

const char *papillon_models(void)
{
    return ppl_hal_models();
}
