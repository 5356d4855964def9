#include "core/runtime/state.h"

#include "common/error.h"

#include <sched.h>

static bool is_up;
static unsigned pins;

bool ppl_library_is_up(void)
{
    return __atomic_load_n(&is_up, __ATOMIC_SEQ_CST);
}

static void drop_pins(void)
{
    pins = 0;
}

void ppl_library_mark(bool up)
{
    static struct ppl_hook forked = {PPL_IN_FORKED_CHILD, .run = drop_pins};
    ppl_hook_add(&forked);
    __atomic_store_n(&is_up, up, __ATOMIC_SEQ_CST);
    while (!up && __atomic_load_n(&pins, __ATOMIC_SEQ_CST))
        sched_yield();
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

int ppl_library_pin(void)
{
    if (!ppl_library_is_up()) /* before the first init, no hook would unpin it in a child */
        return refuse_before_init();
    ppl_hold_handlers();
    __atomic_add_fetch(&pins, 1, __ATOMIC_SEQ_CST);
    if (ppl_library_is_up())
        return PAPI_OK;
    ppl_library_unpin();
    return refuse_before_init();
}

void ppl_library_unpin(void)
{
    __atomic_sub_fetch(&pins, 1, __ATOMIC_SEQ_CST);
    ppl_allow_handlers();
}
