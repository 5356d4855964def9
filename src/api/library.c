/* Init and shutdown. */
#include "api/entry.h"

#include "core/events/warning.h"
#include "core/library.h"
#include "core/runtime/thread.h"
#include "hal/system.h"

static int init(int version)
{
    unsigned given = (unsigned)version;
    if (given != PAPI_VER_CURRENT)
        return ppl_fail(PAPI_EINVAL,
                        "the program asks for PAPI %u.%u.%u (%#x), and this library is "
                        "PAPI %d.%d; recompile it with this library's papi.h, and pass "
                        "PAPI_VER_CURRENT",
                        PAPI_VERSION_MAJOR(given), PAPI_VERSION_MINOR(given),
                        PAPI_VERSION_REVISION(given), given, PAPI_VERSION_MAJOR(PAPI_VERSION),
                        PAPI_VERSION_MINOR(PAPI_VERSION));
    int result = ppl_library_init();
    return result == PAPI_OK ? version : result;
}

int PAPI_library_init(int version)
{
    ppl_notice_fork();
    ppl_library_read_debug_variables(); /* here, so that this call is traced too */
    return PPL_CALL(init(version), "version %#x", (unsigned)version);
}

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
