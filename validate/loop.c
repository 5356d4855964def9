#include "loop.h"

#if defined __x86_64__
#define FP_REGISTER "x"
#define LOAD "mov (%[memory]), %[word]"
#define STORE "mov %[word], 8(%[memory])"
#define FP_ADD "addsd %[one], %[sum]"
#define FP_MULTIPLY "mulsd %[one], %[product]"
#define COMPARE "cmp $0, %[passes]"
#define BRANCH_IF_ZERO "je"
#define JUMP "jmp"
#define DECREMENT "sub $1, %[passes]"
#define BRANCH_UNLESS_ZERO "jne"
#elif defined __powerpc64__
#define FP_REGISTER "d"
#define LOAD "ld %[word], 0(%[memory])"
#define STORE "std %[word], 8(%[memory])"
#define FP_ADD "fadd %[sum], %[sum], %[one]"
#define FP_MULTIPLY "fmul %[product], %[product], %[one]"
#define COMPARE "cmpdi %[passes], 0"
#define BRANCH_IF_ZERO "beq"
#define JUMP "b"
#define DECREMENT "addic. %[passes], %[passes], -1"
#define BRANCH_UNLESS_ZERO "bne"
#elif defined __aarch64__
#define FP_REGISTER "w"
#define LOAD "ldr %[word], [%[memory]]"
#define STORE "str %[word], [%[memory], 8]"
#define FP_ADD "fadd %d[sum], %d[sum], %d[one]"
#define FP_MULTIPLY "fmul %d[product], %d[product], %d[one]"
#define COMPARE "cmp %[passes], 0"
#define BRANCH_IF_ZERO "b.eq"
#define JUMP "b"
#define DECREMENT "subs %[passes], %[passes], 1"
#define BRANCH_UNLESS_ZERO "b.ne"
#endif

/* On POWER, r0 cannot hold an address, and the decrement sets the carry. */
#ifdef __powerpc64__
#define ADDRESS_REGISTER "b"
#define FLAGS "cr0", "xer"
#else
#define ADDRESS_REGISTER "r"
#define FLAGS "cc"
#endif

#ifdef LOAD
#define REPEAT(count, instruction) ".rept %c[" #count "]\n" instruction "\n.endr\n"

const bool loop_exists = true;

void loop_run(uint64_t passes)
{
    uint64_t memory[2] = {0}, word;
    double sum = 0, product = 1;
    /* The jump goes over an instruction, because some processors drop a jump to the next one. */
    // clang-format off
    __asm__ volatile(
        "1:\n"
        REPEAT(loads, LOAD)
        REPEAT(stores, STORE)
        REPEAT(adds, FP_ADD)
        REPEAT(multiplies, FP_MULTIPLY)
        COMPARE "\n"
        REPEAT(not_taken, BRANCH_IF_ZERO " 3f")
        JUMP " 2f\n"
        "nop\n"
        "2:\n"
        DECREMENT "\n"
        BRANCH_UNLESS_ZERO " 1b\n"
        "3:\n"
        : [passes] "+&r"(passes), [word] "=&r"(word), [sum] "+&" FP_REGISTER(sum),
          [product] "+&" FP_REGISTER(product)
        : [memory] ADDRESS_REGISTER(memory), [one] FP_REGISTER(1.0), [loads] "i"(LOOP_LOADS),
          [stores] "i"(LOOP_STORES), [adds] "i"(LOOP_FP_ADDS), [multiplies] "i"(LOOP_FP_MULTIPLIES),
          [not_taken] "i"(LOOP_NOT_TAKEN)
        : FLAGS, "memory");
    // clang-format on
}
#else
const bool loop_exists = false;

void loop_run(uint64_t passes)
{
    (void)passes;
}
#endif
