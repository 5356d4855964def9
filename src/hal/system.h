/* What the machine and the running program are. Each call looks anew, and none is signal-safe. */
#ifndef PPL_HAL_SYSTEM_H
#define PPL_HAL_SYSTEM_H

#include <papi.h>
#include <papillon.h>
#include <stdbool.h>

/** Where this machine's values come from. Cheap, and safe in a signal handler. */
papillon_origin_t ppl_hal_origin(void);

/** As papillon_models(). */
const char *ppl_hal_models(void);

/**
 * Whether each thread has a clock of its own, as under the traced source. Two threads' times then
 * do not tell which came first. Safe in a signal handler.
 */
bool ppl_hal_has_thread_clocks(void);

/** Gives all threads one clock from now on, for the sake of a counter that they share. */
void ppl_hal_need_one_clock(void);

/**
 * 0 if the machine can be used. A simulator that is set up wrongly, or a real machine under the
 * traced source's tool, gives -EINVAL, and in @p why a lasting text with the cause and the remedy.
 */
int ppl_hal_machine_check(const char **why);

/** Fills in @p info, which comes zeroed. What the machine does not tell stays 0. */
int ppl_hal_hardware_info(PAPI_hw_info_t *info);

int ppl_hal_executable_info(PAPI_exe_info_t *info);

/** The caller frees info->map. */
int ppl_hal_library_info(PAPI_shlib_info_t *info);

int ppl_hal_memory_info(PAPI_dmem_info_t *info);

#endif
