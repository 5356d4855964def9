/*
 * The simulated library holds the Linux HAL too. The linker's --wrap sends the library's calls of
 * a function to __wrap_NAME, and __real_NAME reaches the Linux one. The build finds the names to
 * wrap by looking for this macro.
 */
#ifndef PPL_SIM_WRAP_H
#define PPL_SIM_WRAP_H

#include "hal/background.h"
#include "hal/clock.h"
#include "hal/environment.h"
#include "hal/files.h"
#include "hal/memory.h"
#include "hal/signals.h"
#include "hal/system.h"
#include "hal/task.h"
#include "hal/timer.h"

#define PPL_SIM_WRAP(name) __typeof__(name) __wrap_##name, __real_##name

PPL_SIM_WRAP(ppl_hal_alloc);
PPL_SIM_WRAP(ppl_hal_resize);
PPL_SIM_WRAP(ppl_hal_copy_text);
PPL_SIM_WRAP(ppl_hal_map_pages);
PPL_SIM_WRAP(ppl_hal_unmap_pages);
PPL_SIM_WRAP(ppl_hal_env_set);
PPL_SIM_WRAP(ppl_hal_file_text);
PPL_SIM_WRAP(ppl_hal_folder_list);
PPL_SIM_WRAP(ppl_hal_file_open);
PPL_SIM_WRAP(ppl_hal_file_keep);
PPL_SIM_WRAP(ppl_hal_file_is_replayed);
PPL_SIM_WRAP(ppl_hal_file_read);
PPL_SIM_WRAP(ppl_hal_file_write);
PPL_SIM_WRAP(ppl_hal_file_size);
PPL_SIM_WRAP(ppl_hal_file_close);
PPL_SIM_WRAP(ppl_hal_file_load);
PPL_SIM_WRAP(ppl_hal_background_start);
PPL_SIM_WRAP(ppl_hal_real_ns);
PPL_SIM_WRAP(ppl_hal_steady_ns);
PPL_SIM_WRAP(ppl_hal_uptime_ns);
PPL_SIM_WRAP(ppl_hal_cycles);
PPL_SIM_WRAP(ppl_hal_cpu_ns);
PPL_SIM_WRAP(ppl_hal_process_cpu_ns);
PPL_SIM_WRAP(ppl_hal_task_check);
PPL_SIM_WRAP(ppl_hal_current_cpu);
PPL_SIM_WRAP(ppl_hal_on_fork);
PPL_SIM_WRAP(ppl_hal_task_usage);
PPL_SIM_WRAP(ppl_hal_signal_claim);
PPL_SIM_WRAP(ppl_hal_signal_release);
PPL_SIM_WRAP(ppl_hal_timer_open);
PPL_SIM_WRAP(ppl_hal_timer_set);
PPL_SIM_WRAP(ppl_hal_timer_close);
PPL_SIM_WRAP(ppl_hal_executable_info);
PPL_SIM_WRAP(ppl_hal_library_info);
PPL_SIM_WRAP(ppl_hal_memory_info);

#endif
