/* The kernel's calls are inline on a real node. Here each has a name in the simulated library. */
#ifndef BGPM_MOCK_CALLS_H
#define BGPM_MOCK_CALLS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

int papillon_sim_cnk_personality(void *personality, size_t size);
int papillon_sim_cnk_memory_size(int kind, uint64_t *bytes);
uint32_t papillon_sim_cnk_process_count(void);
uint32_t papillon_sim_cnk_processor_id(void);
uint64_t papillon_sim_cnk_timebase(void);
int papillon_sim_cnk_power(int mode, uint8_t *version, uint64_t *millivolts, uint64_t *milliamps);

/** For tests: until the next reset, the node board has an FPGA that lacks the seventh domain. */
void papillon_sim_cnk_use_old_fpga(void);

#ifdef __cplusplus
}
#endif

#endif
