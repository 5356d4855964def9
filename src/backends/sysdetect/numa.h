/*
 * NUMA nodes. Callers use the numbers as array indices, and the kernel's have gaps, so the nodes
 * that have CPUs are numbered from 0, and so are the hardware threads that are online. A machine
 * that does not describe its nodes has equal ones, each a run of threads.
 */
#ifndef PPL_BACKENDS_SYSDETECT_NUMA_H
#define PPL_BACKENDS_SYSDETECT_NUMA_H

#include <papi.h>

int ppl_numa_node_of_thread(const PAPI_hw_info_t *hardware, int thread);
int ppl_numa_thread_count(const PAPI_hw_info_t *hardware, int node);

/** 0 if the machine does not tell. */
int ppl_numa_memory_mib(int node);

#endif
