#include "cli/sampling/registers.h"

#define FIRST_32                                                                                  \
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, \
        26, 27, 28, 29, 30, 31

const struct sampled_registers sampled_registers = {
#if defined __x86_64__
    .mask = 0xff01ff,
    .count = 17,
    .numbers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15},
    .stack_pointer = 7,
    .program_counter = 16,
#elif defined __aarch64__
    .mask = 0x1ffffffff,
    .count = 33,
    .numbers = {FIRST_32, 32},
    .stack_pointer = 31,
    .program_counter = 32,
    .signature = 0xffff000000000000,
#elif defined __powerpc64__
    /* DWARF has no number for the program counter, so it borrows one. 65 is the link register. */
    .mask = 0x11ffffffff, .count = 34,           .numbers = {FIRST_32, 32, 65},
    .stack_pointer = 1,   .program_counter = 32,
#else
    .mask = 0,
#endif
};
