/* How much of the memory that a user may lock goes to the buffer of each CPU. */
#ifndef CLI_SAMPLING_BUDGET_H
#define CLI_SAMPLING_BUDGET_H

#include <stddef.h>
#include <stdint.h>

struct budget {
    size_t page_size;
    size_t user_bytes_per_cpu; /* which all of a user's processes share */
    size_t process_bytes;      /* on top of that */
    size_t cpus;               /* online */
    size_t home_cpus;          /* on which the command starts out */
    size_t other_cpus;         /* to which it could move */
    size_t ranks;              /* that may be on this node */
};

/** Bytes of records: a power of two, from one page up; 0 for no buffer. */
struct buffer_sizes {
    size_t home, other;
};

struct buffer_sizes budget_divide(const struct budget *budget);

/** How much of the stack a sample takes along, in a buffer of this size. */
uint32_t budget_stack_size(size_t buffer_size);

#endif
