/* Loops in assembly, so that what one turn does is known. Each takes its turns and some memory. */
#ifndef TESTS_TRACED_KERNELS_H
#define TESTS_TRACED_KERNELS_H

typedef void kernel(long turns, void *memory);

kernel spin, branches, calls, moves, integers, strings, atomics, scalars, vectors, x87, odd_modes,
    fused, system_calls, split_loads, eight_lines, nine_lines, fills, reads_then_writes, updates,
    atomic_updates, split_stores, coin_flips, two_targets, keeps_state;

/* These walk a square matrix of doubles with that many rows. */
kernel by_rows, by_columns;

/* The load of each walk, and the end of spin. */
extern const char by_columns_load[], spin_end[];

#endif
