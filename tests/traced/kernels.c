#include "kernels.h"

#define FUNCTION(name, code) __asm__(".text\n.p2align 6\n.globl " #name "\n" #name ":\n" code)

/* Each turn ends with a decrement and a conditional branch. */
#define LOOP(name, body) FUNCTION(name, "9:" body "; dec %rdi; jnz 9b; ret\n")

FUNCTION(spin, "1: dec %rdi; jnz 1b; ret; .globl spin_end; spin_end:\n");

/* Valgrind can work out the first two conditions beforehand, and not the others. */
LOOP(branches, "xor %eax, %eax; jz 1f; ud2; 1: xor %eax, %eax; jnz 2f; 2: jmp 3f; ud2;"
               "3: test %rdi, %rdi; js 4f; 4: jns 5f; 5: jg 6f; ud2;"
               "6: mov $3, %ecx; 7: loop 7b");

LOOP(calls,
     "call 1f; lea 1f(%rip), %rax; call *%rax; lea 2f(%rip), %rax; jmp *%rax; 1: ret; 2: nop");

/* Nothing uses the first load. */
LOOP(moves, "mov (%rsi), %rax; mov 8(%rsi), %rax; mov %rax, 16(%rsi); add %rax, 24(%rsi);"
            "push %rax; pop %rax; movsd (%rsi), %xmm0; movsd %xmm0, 32(%rsi);"
            "movups (%rsi), %xmm1; movdqa %xmm1, 48(%rsi); prefetcht0 (%rsi)");

LOOP(integers, "mov $7, %eax; xor %edx, %edx; div %rdi; imul %rax, %rax; shl $2, %rax;"
               "cmp $3, %rax; lea 1(%rax), %rax; sub $1, %rax");

LOOP(strings, "mov %rdi, %r8; mov %rsi, %r9; lea 256(%rsi), %rdi; mov $100, %ecx; rep movsb;"
              "rep stosb; mov %r9, %rsi; mov %r9, %rdi; mov $10, %ecx; repe cmpsb;"
              "mov %r9, %rsi; mov %r8, %rdi");

LOOP(atomics, "lock incq (%rsi); mov (%rsi), %rax; lock cmpxchg %rax, (%rsi); inc %rax;"
              "lock cmpxchg %rax, (%rsi); xchg %rax, 8(%rsi); mfence");

LOOP(scalars,
     "addsd %xmm1, %xmm0; subss %xmm1, %xmm2; mulsd (%rsi), %xmm0; divsd %xmm1, %xmm3;"
     "sqrtss %xmm4, %xmm4; ucomisd %xmm0, %xmm1; cvtsi2sd %edi, %xmm5; xorps %xmm6, %xmm6");

LOOP(vectors, "addpd %xmm1, %xmm0; mulps %xmm1, %xmm2; paddd %xmm3, %xmm3");

LOOP(x87, "fldl (%rsi); fadd %st(0), %st; fmull (%rsi); fsqrt; fstpl 8(%rsi)");

/* Single precision and flushing to zero, neither of which Valgrind has. */
LOOP(odd_modes, "fnstcw (%rsi); movw $0x7f, 2(%rsi); fldcw 2(%rsi); fldcw (%rsi);"
                "stmxcsr 4(%rsi); movl $0x9f80, 8(%rsi); ldmxcsr 8(%rsi); ldmxcsr 4(%rsi)");

LOOP(fused, "vfmadd231pd (%rsi), %ymm1, %ymm0; vfnmsub213ss %xmm1, %xmm1, %xmm2;"
            "vaddps %ymm3, %ymm3, %ymm3");

LOOP(system_calls, "mov $39, %eax; syscall");

LOOP(split_loads, "mov 60(%rsi), %rax; add $128, %rsi");

/* Their lines all fall into one set of the first level. The second loads one in between each. */
LOOP(eight_lines, ".irp page,0,1,2,3,4,5,6,7; mov \\page*4096(%rsi), %rax; .endr");
LOOP(nine_lines, ".irp page,1,2,3,4,5,6,7,8; mov (%rsi), %rax; mov \\page*4096(%rsi), %rax; .endr");

/* Each makes one line dirty in each turn, but the last, whose store lies across two. */
LOOP(fills, "mov %rax, (%rsi); mov %rax, 8(%rsi); add $64, %rsi");
LOOP(reads_then_writes, "mov (%rsi), %rax; mov %rax, 8(%rsi); add $64, %rsi");
LOOP(updates, "incq (%rsi); add $64, %rsi");
LOOP(atomic_updates, "lock incq (%rsi); add $64, %rsi");
LOOP(split_stores, "mov %rax, 60(%rsi); add $128, %rsi");

/* Branches on the bytes of the memory. */
LOOP(coin_flips, "testb $1, (%rsi,%rdi); jz 1f; nop; 1:");

LOOP(two_targets, "mov %edi, %edx; and $1, %edx; lea 1f(%rip), %rax; add %rdx, %rax; jmp *%rax;"
                  "1: nop; nop");

/* Leaves turns in memory[0] and memory[1], by way of the carry flag, a vector and the red zone. */
FUNCTION(keeps_state, "movq $0, -8(%rsp); pxor %xmm0, %xmm0; pcmpeqd %xmm1, %xmm1; xor %edx, %edx;"
                      "1: stc; jmp 2f; 2: adc $0, %rdx; psubq %xmm1, %xmm0; incq -8(%rsp);"
                      "dec %rdi; jnz 1b; add -8(%rsp), %rdx; shr %rdx; mov %rdx, (%rsi);"
                      "movq %xmm0, 8(%rsi); ret\n");

FUNCTION(by_rows, "imul %rdi, %rdi; 1: addsd (%rsi), %xmm0; add $8, %rsi; dec %rdi; jnz 1b; ret\n");

FUNCTION(by_columns,
         "mov %rdi, %r8; 1: mov %rsi, %rax; mov %rdi, %rcx;"
         "2: nop; .globl by_columns_load; by_columns_load: addsd (%rax), %xmm0;"
         "lea (%rax,%rdi,8), %rax; dec %rcx; jnz 2b; add $8, %rsi; dec %r8; jnz 1b; ret\n");
