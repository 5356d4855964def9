/* What the machine and the program are: asked of the HAL on first use, and kept until shutdown. */
#ifndef PPL_CORE_RUNTIME_MACHINE_H
#define PPL_CORE_RUNTIME_MACHINE_H

#include <papi.h>

/** Needs the library's lock. */
int ppl_machine_hardware(PAPI_hw_info_t **info);
int ppl_machine_executable(PAPI_exe_info_t **info);

/** The same, but each call looks anew, and ends the life of the earlier list. */
int ppl_machine_libraries(PAPI_shlib_info_t **info);

int ppl_machine_memory(PAPI_dmem_info_t *info);

/** The highest clock rate, or 0 if it is unknown. Takes the lock the first time only. */
int ppl_machine_mhz(void);

void ppl_machine_forget(void);

#endif
