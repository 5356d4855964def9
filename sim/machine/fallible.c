/* The calls that the host answers, unless a fault is planned for them. */
#include "machine/faults.h"
#include "machine/wrap.h"

/* The result of @p answer, or else the planned error. */
#define UNLESS_FAULT(call, answer)                       \
    __extension__({                                      \
        int fault_ = ppl_sim_fault(PAPILLON_SIM_##call); \
        fault_ ? fault_ : (answer);                      \
    })

static bool has_memory(void)
{
    return ppl_sim_fault(PAPILLON_SIM_ALLOCATE) == 0;
}

void *__wrap_ppl_hal_alloc(size_t count, size_t size)
{
    return has_memory() ? __real_ppl_hal_alloc(count, size) : NULL;
}

void *__wrap_ppl_hal_resize(void *block, size_t count, size_t size)
{
    return has_memory() ? __real_ppl_hal_resize(block, count, size) : NULL;
}

char *__wrap_ppl_hal_copy_text(const char *text)
{
    return has_memory() ? __real_ppl_hal_copy_text(text) : NULL;
}

void *__wrap_ppl_hal_map_pages(size_t bytes)
{
    void *pages = has_memory() ? __real_ppl_hal_map_pages(bytes) : NULL;
    PPL_SIM_HOLD(mappings, pages != NULL);
    return pages;
}

void __wrap_ppl_hal_unmap_pages(void *pages, size_t bytes)
{
    __real_ppl_hal_unmap_pages(pages, bytes);
    PPL_SIM_HOLD(mappings, -1);
}

int __wrap_ppl_hal_env_set(const char *name, const char *value)
{
    return UNLESS_FAULT(ENVIRONMENT_SET, __real_ppl_hal_env_set(name, value));
}

long __wrap_ppl_hal_file_load(const char *path, size_t limit, char **text)
{
    return UNLESS_FAULT(FILE_LOAD, __real_ppl_hal_file_load(path, limit, text));
}

int __wrap_ppl_hal_task_check(long task)
{
    return UNLESS_FAULT(TASK_CHECK, __real_ppl_hal_task_check(task));
}

int __wrap_ppl_hal_on_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    return UNLESS_FAULT(ON_FORK, __real_ppl_hal_on_fork(prepare, parent, child));
}

int __wrap_ppl_hal_executable_info(PAPI_exe_info_t *info)
{
    return UNLESS_FAULT(SYSTEM_INFO, __real_ppl_hal_executable_info(info));
}

int __wrap_ppl_hal_library_info(PAPI_shlib_info_t *info)
{
    return UNLESS_FAULT(SYSTEM_INFO, __real_ppl_hal_library_info(info));
}

int __wrap_ppl_hal_memory_info(PAPI_dmem_info_t *info)
{
    return UNLESS_FAULT(SYSTEM_INFO, __real_ppl_hal_memory_info(info));
}
