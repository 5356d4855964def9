/* A scripted machine and a known piece of work, for the tests in every language. */
#ifndef TESTS_BINDINGS_WORKLOAD_H
#define TESTS_BINDINGS_WORKLOAD_H

void use_scripted_machine(void);

/**
 * Each unit takes 1 ms and 2,000,000 cycles. It has 1,000,000 instructions, of which 250,000 are
 * fused multiply-adds, and 10 page faults.
 */
void work(int units);

#endif
