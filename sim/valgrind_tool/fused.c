/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Valgrind works out each lane of a fused multiply-add in software, which takes most of the time of
 * numerical code. The host's own instruction gives the same result.
 */
#include <cpuid.h>
#include <stdbool.h>

static bool host_has_fma(void)
{
    static unsigned features;
    unsigned unused;
    if (!features)
        __get_cpuid(1, &unused, &unused, &features, &unused);
    return features & bit_FMA;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names */
#define FUSE(bits, type, instruction)                                                     \
    typedef void fused_##bits(type *result, const type *x, const type *y, const type *z); \
    fused_##bits __real_h_generic_calc_MAddF##bits, __wrap_h_generic_calc_MAddF##bits;    \
    void __wrap_h_generic_calc_MAddF##bits(type *result, const type *x, const type *y,    \
                                           const type *z)                                 \
    {                                                                                     \
        if (!host_has_fma()) {                                                            \
            __real_h_generic_calc_MAddF##bits(result, x, y, z);                           \
            return;                                                                       \
        }                                                                                 \
        type sum = *z;                                                                    \
        __asm__(instruction " %2, %1, %0" : "+x"(sum) : "x"(*x), "m"(*y));                \
        *result = sum;                                                                    \
    }

FUSE(32, float, "vfmadd231ss")
FUSE(64, double, "vfmadd231sd")
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
