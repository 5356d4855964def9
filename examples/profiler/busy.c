/* A program to profile: it spends three times as long in one function as in the other. */
#include <stdio.h>

enum { STEPS = 20000000 };

static unsigned long state = 1;

#define STIR(steps)                    \
    for (long i = 0; i < (steps); i++) \
    (state = (state ^ state >> 7) * 6364136223846793005UL + 1)

__attribute__((noinline)) static void heavy(void)
{
    STIR(3L * STEPS);
}

__attribute__((noinline)) static void light(void)
{
    STIR(STEPS);
}

int main(void)
{
    heavy();
    light();
    printf("%lx\n", state);
    return 0;
}
