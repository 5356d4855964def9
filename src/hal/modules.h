/* The program and its libraries, as the loader has them. The simulators leave this call alone. */
#ifndef PPL_HAL_MODULES_H
#define PPL_HAL_MODULES_H

#include <stdbool.h>
#include <stdint.h>

struct ppl_hal_module {
    uintptr_t start, end;
    bool is_program; /* and so is never unloaded */
};

/**
 * Visits the soname of each library that was named when the module at @p address was linked; with
 * NULL, those of every module. It waits for the loader's list, so the caller holds no lock.
 * @return that module, or an empty one.
 */
struct ppl_hal_module ppl_hal_list_needs(const void *address,
                                         void (*visit)(const char *soname, void *argument),
                                         void *argument);

#endif
