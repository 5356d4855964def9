/* The calls of the compute node's kernel. */
#include "machine/faults.h"
#include "mock.h"

#include "hal/task.h"

#include <errno.h>
#include <spi/include/kernel/memory.h>

int papillon_sim_cnk_personality(void *personality, size_t size)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_SYSTEM_INFO);
    if (fault)
        return -fault;
    if (!personality)
        return EFAULT;
    if (size != sizeof(Personality_t))
        return EINVAL;
    *(Personality_t *)personality =
        (Personality_t){.Kernel_Config.FreqMHz = ppl_sim_machine()->mhz};
    return 0;
}

int papillon_sim_cnk_memory_size(int kind, uint64_t *bytes)
{
    /* The simulated process always has these sizes. */
    static const struct {
        int kind;
        uint64_t kib;
    } sizes[] = {
        {KERNEL_MEMSIZE_SHARED, 32768},  {KERNEL_MEMSIZE_STACK, 64},
        {KERNEL_MEMSIZE_ESTSTACK, 64},   {KERNEL_MEMSIZE_HEAP, 16384},
        {KERNEL_MEMSIZE_HEAPMAX, 20480}, {KERNEL_MEMSIZE_MMAP, 4096},
    };
    int fault = ppl_sim_fault(PAPILLON_SIM_SYSTEM_INFO);
    if (fault)
        return -fault;
    if (!bytes)
        return EFAULT;
    if (kind == KERNEL_MEMSIZE_STACK && ppl_hal_task_id() != ppl_hal_process_id())
        return EINVAL;
    for (size_t i = 0; i < PPL_COUNT_OF(sizes); i++) {
        if (sizes[i].kind == kind) {
            *bytes = sizes[i].kib * 1024;
            return 0;
        }
    }
    return EINVAL;
}

uint32_t papillon_sim_cnk_process_count(void)
{
    return ppl_mock_setting("BG_PROCESSESPERNODE", CONFIG_MAX_APP_THREADS, 1);
}

uint32_t papillon_sim_cnk_processor_id(void)
{
    return ppl_sim_current_cpu();
}

uint64_t papillon_sim_cnk_timebase(void)
{
    uint64_t ns = ppl_sim_now_ns(), mhz = ppl_sim_machine()->mhz;
    return ns / 1000 * mhz + ns % 1000 * mhz / 1000;
}
