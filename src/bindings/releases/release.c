#include "bindings/releases/release.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/lock.h"
#include "hal/modules.h"

/* As PAPI_OLDER_VERSIONS in cmake/Libraries.cmake, with this release last. */
static const struct release {
    char soname[16];
    int version;
} releases[] = {
    {"libpapi.so.5", PPL_PAPI_5},
    {"libpapi.so.5.7", PPL_PAPI_5}, /* Debian's */
    {"libpapi.so.6.0", PPL_PAPI_6},
    {"libpapi.so.7.0", PAPI_VERSION_NUMBER(7, 0, 0, 0)},
    {"libpapi.so.7.1", PAPI_VERSION_NUMBER(7, 1, 0, 0)},
    {"libpapi.so.7.2", PAPI_VER_CURRENT},
};

/* ---- What callers have given to PAPI_library_init() ---- */

/* The latest first; under the lock. Their modules are looked up later, so init pays nothing. */
static struct declaration {
    uintptr_t caller;
    int version;
} declarations[8];
static unsigned declaration_count;

static void declare(struct declaration latest)
{
    ppl_lock();
    size_t replaced = 0;
    while (replaced < PPL_COUNT_OF(declarations) - 1 && declarations[replaced].caller &&
           declarations[replaced].caller != latest.caller)
        replaced++;
    for (; replaced > 0; replaced--)
        declarations[replaced] = declarations[replaced - 1];
    declarations[0] = latest;
    __atomic_add_fetch(&declaration_count, 1, __ATOMIC_RELAXED);
    ppl_unlock();
}

static int refuse(unsigned version)
{
    int result = ppl_fail(PAPI_EINVAL,
                          "the program asks for PAPI %u.%u.%u (%#x), and this library is PAPI "
                          "%d.%d, which also runs programs for 5.7, 6.0, 7.0 and 7.1; recompile it "
                          "with this library's papi.h, and pass PAPI_VER_CURRENT",
                          PAPI_VERSION_MAJOR(version), PAPI_VERSION_MINOR(version),
                          PAPI_VERSION_REVISION(version), version, PAPI_VERSION_MAJOR(PAPI_VERSION),
                          PAPI_VERSION_MINOR(PAPI_VERSION));
    /* Such a program cannot know of papillon_last_error(), nor can its user change it. */
    if (!PPL_TRACING(PPL_TRACE_VERBOSE))
        ppl_print_line("PAPI Error: PAPI_library_init: %s", ppl_error_message());
    return result;
}

int ppl_release_declare(const void *caller, int version)
{
    bool is_known = version == PAPI_VER_CURRENT;
    for (size_t i = 0; !is_known && i < PPL_COUNT_OF(releases); i++)
        is_known = releases[i].version == version;
    if (!is_known)
        return refuse((unsigned)version);
    declare((struct declaration){(uintptr_t)caller, version});
    return PAPI_OK;
}

/* ---- Looking a caller up. A version of 0 stands for no evidence. ---- */

/* The thread's latest answer. */
static PPL_THREAD_LOCAL struct {
    const void *caller;
    struct ppl_hal_module module;
    unsigned declaration_count;
    int version;
} latest;

static int older(int one, int other)
{
    return one && (!other || one < other) ? one : other;
}

static bool is_in_module(uintptr_t address)
{
    return latest.module.start <= address && address < latest.module.end;
}

static void note_soname(const char *soname, void *version)
{
    for (size_t i = 0; i < PPL_COUNT_OF(releases); i++)
        if (strcmp(soname, releases[i].soname) == 0)
            *(int *)version = older(*(int *)version, releases[i].version);
}

static void look_up(void)
{
    int linked = 0, declared = 0, oldest = PAPI_VER_CURRENT;
    latest.module = ppl_hal_list_needs(latest.caller, note_soname, &linked);

    ppl_lock();
    latest.declaration_count = declaration_count;
    for (size_t i = 0; i < PPL_COUNT_OF(declarations); i++) {
        oldest = older(oldest, declarations[i].version);
        if (!declared && is_in_module(declarations[i].caller))
            declared = declarations[i].version;
    }
    ppl_unlock();

    /* A declaration may be that of a module which has been unloaded from this address. */
    latest.version = declared && declared != PAPI_VER_CURRENT ? declared : older(declared, linked);
    if (latest.version)
        return;
    /* It is not the true caller, which ended in a jump to us; or it uses dlsym(). The oldest
     * release has the smallest structures, so they overrun nothing. */
    ppl_hal_list_needs(NULL, note_soname, &oldest);
    latest.version = oldest;
    latest.module.is_program = false; /* a library that is loaded later may change the answer */
}

static int find(const void *caller, bool trusts_libraries)
{
    ppl_hold_handlers();
    if (!is_in_module((uintptr_t)caller) || !(trusts_libraries || latest.module.is_program) ||
        latest.declaration_count != __atomic_load_n(&declaration_count, __ATOMIC_RELAXED)) {
        latest.caller = caller;
        ppl_run_before_any_fork(look_up);
    }
    int version = latest.version;
    ppl_allow_handlers();
    return version;
}

int ppl_release_of(const void *caller)
{
    return find(caller, false);
}

int ppl_release_as_before(const void *caller)
{
    return find(caller, true);
}
