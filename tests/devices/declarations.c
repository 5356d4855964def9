/* Compiles only if our declarations of NVML agree with NVIDIA's. */
#include "hal/nvml.h"

#include <nvml.h>
#include <stddef.h>

#define SAME_VALUE(name, value) _Static_assert(NVML_##name == (value), #name);
PPL_NVML_CONSTANTS(SAME_VALUE)

#define SAME_SIZE(ours, theirs) \
    _Static_assert(sizeof(struct ppl_nvml_##ours) == sizeof(theirs), #theirs)
#define TYPE_OF(type, member) __typeof__(((type *)0)->member)
#define SAME_MEMBER(ours, member, theirs, their_member)                                          \
    _Static_assert(offsetof(struct ppl_nvml_##ours, member) == offsetof(theirs, their_member) && \
                       __builtin_types_compatible_p(TYPE_OF(struct ppl_nvml_##ours, member),     \
                                                    TYPE_OF(theirs, their_member)),              \
                   #their_member)

SAME_SIZE(memory, nvmlMemory_t);
SAME_MEMBER(memory, total, nvmlMemory_t, total);
SAME_MEMBER(memory, free, nvmlMemory_t, free);
SAME_MEMBER(memory, used, nvmlMemory_t, used);

SAME_SIZE(utilization, nvmlUtilization_t);
SAME_MEMBER(utilization, gpu, nvmlUtilization_t, gpu);
SAME_MEMBER(utilization, memory, nvmlUtilization_t, memory);

SAME_SIZE(ecc_counts, nvmlEccErrorCounts_t);
SAME_MEMBER(ecc_counts, l1, nvmlEccErrorCounts_t, l1Cache);
SAME_MEMBER(ecc_counts, l2, nvmlEccErrorCounts_t, l2Cache);
SAME_MEMBER(ecc_counts, memory, nvmlEccErrorCounts_t, deviceMemory);
SAME_MEMBER(ecc_counts, registers, nvmlEccErrorCounts_t, registerFile);

SAME_SIZE(field, nvmlFieldValue_t);
SAME_MEMBER(field, id, nvmlFieldValue_t, fieldId);
SAME_MEMBER(field, scope, nvmlFieldValue_t, scopeId);
SAME_MEMBER(field, timestamp, nvmlFieldValue_t, timestamp);
SAME_MEMBER(field, latency, nvmlFieldValue_t, latencyUsec);
SAME_MEMBER(field, type, nvmlFieldValue_t, valueType);
SAME_MEMBER(field, status, nvmlFieldValue_t, nvmlReturn);
SAME_MEMBER(field, value.real, nvmlFieldValue_t, value.dVal);
SAME_MEMBER(field, value.unsigned_int, nvmlFieldValue_t, value.uiVal);
SAME_MEMBER(field, value.unsigned_long, nvmlFieldValue_t, value.ulVal);
SAME_MEMBER(field, value.unsigned_long_long, nvmlFieldValue_t, value.ullVal);
SAME_MEMBER(field, value.signed_long_long, nvmlFieldValue_t, value.sllVal);
SAME_MEMBER(field, value.signed_int, nvmlFieldValue_t, value.siVal);
SAME_MEMBER(field, value.unsigned_short, nvmlFieldValue_t, value.usVal);

/* The layouts are alike, so from here on our structures stand for theirs. */
#define ppl_nvml_device nvmlDevice_st
#define ppl_nvml_memory nvmlMemory_st
#define ppl_nvml_utilization nvmlUtilization_st
#define ppl_nvml_ecc_counts nvmlEccErrorCounts_st
#define ppl_nvml_field nvmlFieldValue_st

#define SAME_PROTOTYPE(name, ...)                                                               \
    _Static_assert(__builtin_types_compatible_p(__typeof__(nvml##name), unsigned(__VA_ARGS__)), \
                   #name);
PPL_NVML_FUNCTIONS(SAME_PROTOTYPE)
