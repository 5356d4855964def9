/* Compiled once for each set of instructions, which gives it KERNELS, NAME, BITS and CHAINS. */
#include "cli/ceilings/kernels.h"

typedef double doubles __attribute__((vector_size(BITS / 8), may_alias));
typedef float floats __attribute__((vector_size(BITS / 8)));
typedef uint64_t words __attribute__((vector_size(BITS / 8), may_alias));

enum { LANES = BITS / 64, STEP = 8 }; /* a loop's turn takes STEP vectors of each array */
_Static_assert(KERNELS_GRAIN % (STEP * sizeof(doubles)) == 0, "arrays have no remainder");

/* Unrolled, a small array lives in registers. */
#define UNROLLED _Pragma("GCC unroll 32")

/* Keeps the compiler from merging passes. */
#define FORGET_MEMORY() __asm__ volatile("" ::: "memory")

/* It subtracts, since clang swaps the operands of an addition and then runs out of SSE registers.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot have them
#define ARITHMETIC(name, type, lane_type)                                                    \
    static double name(uint64_t rounds, double factor)                                       \
    {                                                                                        \
        type x[CHAINS], zero = {0}, by = zero - (lane_type)factor;                           \
        UNROLLED for (int chain = 0; chain < CHAINS; chain++) x[chain] =                     \
            zero + (lane_type)(chain + 1);                                                   \
        for (; rounds; rounds--) {                                                           \
            UNROLLED for (int chain = 0; chain < CHAINS; chain++) x[chain] -= x[chain] * by; \
        }                                                                                    \
        union {                                                                              \
            type whole;                                                                      \
            lane_type lanes[BITS / 8 / sizeof(lane_type)];                                   \
        } all = {.lanes = {0}};                                                              \
        UNROLLED for (int chain = 0; chain < CHAINS; chain++) all.whole += x[chain];         \
        double sum = 0;                                                                      \
        for (size_t lane = 0; lane < BITS / 8 / sizeof(lane_type); lane++)                   \
            sum += all.lanes[lane];                                                          \
        return sum;                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

ARITHMETIC(scalar_double, double, double)
ARITHMETIC(scalar_single, float, float)
ARITHMETIC(vector_double, doubles, double)
ARITHMETIC(vector_single, floats, float)

static void fill(double *a, size_t count, double value)
{
    for (size_t i = 0; i < count; i += LANES)
        *(doubles *)&a[i] = (doubles){0} + value;
}

static uint64_t read_all(const double *a, size_t count, uint64_t passes)
{
    words seen[STEP] = {{0}};
    for (; passes; passes--) {
        for (const words *at = (const words *)a; at < (const words *)&a[count]; at += STEP) {
            UNROLLED
            for (int i = 0; i < STEP; i++)
                seen[i] ^= at[i];
        }
        FORGET_MEMORY();
    }
    words all = {0};
    UNROLLED
    for (int i = 0; i < STEP; i++)
        all ^= seen[i];
    uint64_t word = 0;
    for (int lane = 0; lane < LANES; lane++)
        word ^= all[lane];
    return word;
}

static void triad(double *a, const double *b, const double *c, double s, size_t count,
                  uint64_t passes)
{
    for (; passes; passes--) {
        const doubles *from_b = (const doubles *)b, *from_c = (const doubles *)c;
        for (doubles *to = (doubles *)a; to < (doubles *)&a[count]; to += STEP) {
            UNROLLED
            for (int i = 0; i < STEP; i++)
                to[i] = from_b[i] + s * from_c[i];
            from_b += STEP;
            from_c += STEP;
        }
        FORGET_MEMORY();
    }
}

static void update(double *a, double s, size_t count, uint64_t passes)
{
    for (; passes; passes--) {
        for (doubles *at = (doubles *)a; at < (doubles *)&a[count]; at += STEP) {
            UNROLLED
            for (int i = 0; i < STEP; i++)
                at[i] *= s;
        }
        FORGET_MEMORY();
    }
}

const struct kernels KERNELS = {
    .name = NAME,
    .vector_bits = BITS,
    .chains = CHAINS,
    .arithmetic = {{scalar_double, scalar_single}, {vector_double, vector_single}},
    .fill = fill,
    .read = read_all,
    .triad = triad,
    .update = update,
};
