/* What any real machine answers. The simulators have answers of their own. */
#include "hal/system.h"

#include <errno.h>

papillon_origin_t ppl_hal_origin(void)
{
    return PAPILLON_MEASURED;
}

const char *ppl_hal_models(void)
{
    return "";
}

bool ppl_hal_has_thread_clocks(void)
{
    return false;
}

void ppl_hal_need_one_clock(void)
{
}

/* A client request of Valgrind's, which does nothing on a processor or under another tool. */
static bool is_under_tracing_tool(void)
{
    unsigned long answer = 0;
#if defined(__x86_64__) && !defined(__ILP32__)
    const unsigned long request[6] = {'P' << 24 | 'N' << 16 | 0xff};
    __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi;"
                     "xchgq %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(request)
                     : "cc", "memory");
#endif
    return answer;
}

int ppl_hal_machine_check(const char **why)
{
    if (!is_under_tracing_tool())
        return 0;
    *why = "this libpapi would count the work of Valgrind, under which the traced source runs the "
           "program; link it with the shared library, or load that by its plain name, and start it "
           "with 'papillon --source traced run'";
    return -EINVAL;
}
