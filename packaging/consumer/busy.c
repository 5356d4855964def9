/* Something to profile. */
__attribute__((noinline)) static void spin(void)
{
    for (volatile long i = 0; i < 100000000; i++)
        continue;
}

int main(void)
{
    spin();
    return 0;
}
