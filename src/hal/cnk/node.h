/* What the kernel of a Blue Gene/Q node tells about it. */
#ifndef PPL_HAL_CNK_NODE_H
#define PPL_HAL_CNK_NODE_H

#include <papi.h>

/** The clock rate; the nominal one if the kernel does not tell. Safe in a signal handler. */
unsigned ppl_cnk_mhz(void);

/** As ppl_hal_hardware_info() and ppl_hal_memory_info(). */
int ppl_cnk_hardware_info(PAPI_hw_info_t *info);
int ppl_cnk_memory_info(PAPI_dmem_info_t *info);

#endif
