/*
 * The calls that differ between PAPI's releases, as this release has them. Their public names are
 * in bindings/releases, which traces them and translates for older callers.
 */
#ifndef PPL_API_CALLS_H
#define PPL_API_CALLS_H

#include <papi.h>

int ppl_api_get_event_info(int code, PAPI_event_info_t *info);
int ppl_api_enum_event(int *code, int modifier, int component);
int ppl_api_get_option(int option, PAPI_option_t *value, int component);

/** Where a rate call stores its results. The last two are PAPI_epc()'s. */
struct ppl_rate_outputs {
    float *real_time, *cpu_time;
    long long *count;
    float *rate;
    long long *core, *reference;
};

int ppl_api_ipc(struct ppl_rate_outputs out);
int ppl_api_epc(int code, struct ppl_rate_outputs out);

#endif
