/* The registers that a sample holds on this kind of CPU. */
#ifndef CLI_SAMPLING_REGISTERS_H
#define CLI_SAMPLING_REGISTERS_H

#include <stdint.h>

enum { REGISTERS_MOST_SAMPLED = 34, REGISTER_NUMBERS = 66 };

extern const struct sampled_registers {
    uint64_t mask; /* as the kernel numbers them; 0 where stacks cannot be unwound */
    unsigned count;
    uint8_t numbers[REGISTERS_MOST_SAMPLED]; /* DWARF's, in the order of a sample */
    uint8_t stack_pointer, program_counter;
    uint64_t signature; /* the bits of a return address that are not the address */
} sampled_registers;

#endif
