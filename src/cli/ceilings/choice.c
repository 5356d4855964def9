/* Which of the builds of kernels.c this CPU can run. CMakeLists.txt has the same list. */
#include "cli/ceilings/kernels.h"
#include "cli/support/memory.h"

#include <sys/auxv.h>
#include <sys/prctl.h>

#define IF_ABLE(condition, kernels) ((condition) ? &(kernels) : NULL)

extern const struct kernels kernels_avx512, kernels_avx2, kernels_avx, kernels_sve512,
    kernels_sve256, kernels_vsx, kernels_plain;

const struct kernels *kernels_usable(size_t index)
{
#if defined(__aarch64__)
    /* Code for one length of SVE runs on no other. At 128 bits, NEON is as fast. */
    int length = prctl(PR_SVE_GET_VL);
    int sve_bits = length < 0 ? 0 : (length & PR_SVE_VL_LEN_MASK) * 8;
#endif
    const struct kernels *const all[] = {
#if defined(__x86_64__)
        /* These also ask whether the kernel saves the registers. */
        IF_ABLE(__builtin_cpu_supports("avx512f"), kernels_avx512),
        IF_ABLE(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"), kernels_avx2),
        IF_ABLE(__builtin_cpu_supports("avx"), kernels_avx),
#elif defined(__aarch64__)
        IF_ABLE(sve_bits == 512, kernels_sve512),
        IF_ABLE(sve_bits == 256, kernels_sve256),
#elif defined(__powerpc64__)
        IF_ABLE(getauxval(AT_HWCAP) & PPC_FEATURE_HAS_VSX, kernels_vsx),
#endif
        &kernels_plain,
    };
    for (size_t i = 0; i < CLI_COUNT_OF(all); i++)
        if (all[i] && index-- == 0)
            return all[i];
    return NULL;
}
