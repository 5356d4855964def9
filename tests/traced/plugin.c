/* A library that does COUNT flops in a function called NAME. */
void start(void);

__attribute__((noinline)) static void NAME(void)
{
    for (int i = 0; i < COUNT; i++)
        __asm__ volatile("addsd %%xmm0, %%xmm0" ::: "xmm0");
}

void start(void)
{
    NAME();
}
