#include "work.h"

#include <stdbool.h>

// clang-format off
static const papillon_sim_work_t plain_work = {
    DO(NANOSECONDS) = 4000037, DO(CYCLES) = 9000011,
    DO(FRONTEND_STALLS) = 700001, DO(BACKEND_STALLS) = 1300021,
    DO(OTHER_INSTRUCTIONS) = 50021, DO(INTEGER_ADDS) = 410009, DO(INTEGER_MULTIPLIES) = 31013,
    DO(INTEGER_DIVIDES) = 2003, DO(INTEGER_COMPARES) = 120011, DO(INTEGER_LOGIC) = 83003,
    DO(INTEGER_MOVES) = 97001,
    DO(LOADS) = 610031, DO(FP_LOADS) = 230003, DO(VECTOR_LOADS) = 71011, DO(OPERAND_LOADS) = 43003,
    DO(STORES) = 190027, DO(FP_STORES) = 59009, DO(VECTOR_STORES) = 27011,
    DO(OPERAND_STORES) = 11003,
    DO(BRANCHES_TAKEN) = 170003, DO(BRANCHES_NOT_TAKEN) = 101009, DO(JUMPS) = 19001,
    DO(INDIRECT_JUMPS) = 3001, DO(CALLS) = 13001, DO(RETURNS) = 12007,
    DO(WRONG_DIRECTIONS) = 5003, DO(WRONG_TARGETS) = 601,
    DO(PREFETCHES) = 7001, DO(BARRIERS) = 211, DO(ATOMICS) = 307, DO(FAILED_ATOMICS) = 17,
    DO(LOADS_FROM_L2) = 37003, DO(LOADS_FROM_L3) = 8009, DO(LOADS_FROM_MEMORY) = 1511,
    DO(STORES_FROM_L2) = 15013, DO(STORES_FROM_L3) = 2503, DO(STORES_FROM_MEMORY) = 809,
    DO(FETCHES_FROM_L2) = 4001, DO(FETCHES_FROM_L3) = 401, DO(FETCHES_FROM_MEMORY) = 53,
    DO(LOAD_TLB_MISSES) = 1009, DO(STORE_TLB_MISSES) = 149, DO(FETCH_TLB_MISSES) = 29,
    DO(INTERRUPTS) = 7, DO(SYSTEM_CALLS) = 11, DO(MINOR_FAULTS) = 23};
// clang-format on

/* The classes of floating-point instruction follow a cubic, so that sums of them differ too. */
static long long done(int activity)
{
    long long n = activity - PAPILLON_SIM_FIRST_FP;
    bool is_fp = n >= 0 && activity <= PAPILLON_SIM_LAST_FP;
    return is_fp ? 1013 + n * n * n / 7 + 31 * n : (long long)plain_work.count[activity];
}

void do_the_work(void)
{
    papillon_sim_work_t work = {0};
    for (int i = 0; i < PAPILLON_SIM_ACTIVITIES; i++)
        work.count[i] = (uint64_t)done(i);
    assert_int_equal(papillon_sim_run(&work), 0);
}

long long done_between(int first, int last)
{
    long long sum = 0;
    for (int i = first; i <= last; i++)
        sum += done(i);
    return sum;
}

long long fp_instructions(int kinds, int precisions, int widths)
{
    long long sum = 0;
    for (int kind = 0; kind < PAPILLON_SIM_FP_KINDS; kind++)
        for (int precision = 0; precision < 2; precision++)
            for (int width = 0; width < 4; width++)
                if (kinds >> kind & precisions >> precision & widths >> width & 1)
                    sum += done(PAPILLON_SIM_FP(kind, precision, width));
    return sum;
}

long long flops(int precisions, int widths)
{
    static const int lanes[2][4] = {{1, 4, 8, 16}, {1, 2, 4, 8}};
    long long sum = 0;
    for (int precision = 0; precision < 2; precision++) {
        int chosen = precisions & 1 << precision;
        for (int width = 0; width < 4; width++)
            sum += lanes[precision][width] *
                   (fp_instructions(ARITHMETIC, chosen, widths & 1 << width) +
                    fp_instructions(FUSED, chosen, widths & 1 << width));
    }
    return sum;
}
