/* The calls between PAPI's own sde component and a libsde. */
#ifndef PPL_LIBSDE_STOCK_TOOL_H
#define PPL_LIBSDE_STOCK_TOOL_H

#include <stdint.h>

/* In libsde. */
int sde_ti_read_counter(uint32_t id, long long *value);
int sde_ti_write_counter(uint32_t id, long long value);
int sde_ti_reset_counter(uint32_t id);
int sde_ti_name_to_code(const char *name, uint32_t *id);
int sde_ti_is_simple_counter(uint32_t id);
int sde_ti_is_counter_set_to_overflow(uint32_t id);
int sde_ti_set_counter_overflow(uint32_t id, int threshold);
char *sde_ti_get_event_name(int id);
char *sde_ti_get_event_description(int id);
int sde_ti_get_num_reg_events(void);
int sde_ti_shutdown(void);

/** Not exported. Tells PAPI that an event which it armed as a placeholder has to be polled. */
void ppl_sde_ask_for_timer(void);

/** From sde_ti_set_counter_overflow(): the caller has to poll the event. */
enum { SDE_TI_NEEDS_TIMER = 255 };

/* In libpapi. */

/** A created counter has been incremented, on this thread, and now holds @p value. */
void papi_sde_check_overflow_status(uint32_t id, long long value);

/** An event that was armed as a placeholder has become one that has to be polled. */
int papi_sde_set_timer_for_overflow(void);

#endif
