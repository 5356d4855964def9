/*
 * Arm's common events have the same code on every core, and each core implements some of them. The
 * kernel takes the code of any other too, which then reads 0.
 */
#ifndef PPL_BACKENDS_PERF_ARM_COMMON_H
#define PPL_BACKENDS_PERF_ARM_COMMON_H

#include "common/base.h"

/** What one PMU lacks. It starts zeroed. */
struct ppl_perf_arm_common {
    uint64_t lacking[2]; /* a bit for each code from 0, and from 0x4000 */
    bool lacks_others;   /* the codes that sysfs never shows */
    bool is_read;
};

bool ppl_perf_is_arm_pmu(const char *name);
bool ppl_perf_is_arm_common(uint64_t config);

/** 1 if sysfs shows that @p pmu lacks the event, 0 if not, or a PAPI error. */
int ppl_perf_arm_lacks(const char *pmu, struct ppl_perf_arm_common *known, uint64_t config);

#endif
