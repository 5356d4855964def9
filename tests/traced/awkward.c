/* A program that is hard on Valgrind: awkward WORK AMOUNT. */
#include "kernels.h"

#include <alloca.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MB = 1 << 20, PAGE = 4096 };

#ifdef STATIC_MB
volatile char arrays[(size_t)STATIC_MB * MB];
#endif

static void *use_stack(void *megabytes)
{
    size_t size = (size_t)megabytes * MB;
    volatile char *array = alloca(size);
    for (size_t at = size; at > 0; at -= PAGE)
        array[at - 1] = 1;
    return NULL;
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

static void start_threads(long count, size_t stack, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack);
    for (long i = 0; i < count; i++)
        if (pthread_create(&thread, &attributes, work, argument))
            exit(3);
    if (count == 1)
        pthread_join(thread, NULL);
}

/* Neighbours differ, so that they stay apart. */
static void make_mappings(long count)
{
    char *pages = mmap(NULL, (size_t)count * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < count; i += 2)
        mprotect(pages + i * PAGE, PAGE, PROT_READ);
}

/* Valgrind would see it coming if the child killed itself. */
static void kill_child(void)
{
    int ready[2];
    pid_t child = pipe(ready) ? -1 : fork();
    if (child == 0 && write(ready[1], "", 1) == 1)
        pause();
    if (child <= 0 || read(ready[0], &(char){0}, 1) != 1)
        exit(3);
    kill(child, SIGKILL);
    wait(NULL);
}

static long open_counter(void)
{
    struct perf_event_attr clock = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof clock,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .exclude_kernel = 1};
    return syscall(SYS_perf_event_open, &clock, 0, -1, -1, 0);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const char *work = argv[1];
    long amount = strtol(argv[2], NULL, 10);
    if (!strcmp(work, "stack"))
        use_stack((void *)amount);
    else if (!strcmp(work, "thread-stack"))
        start_threads(1, (size_t)(amount + 1) * MB, use_stack, (void *)amount);
    else if (!strcmp(work, "threads"))
        start_threads(amount, MB / 8, idle, NULL);
    else if (!strcmp(work, "mappings"))
        make_mappings(amount);
    else if (!strcmp(work, "avx-512"))
        __asm__ volatile(".byte 0x62, 0xf1, 0xfd, 0x48, 0x58, 0xc0"); /* vaddpd on zmm0 */
    else if (!strcmp(work, "kill-child"))
        kill_child();
    else if (!strcmp(work, "trap"))
        __builtin_trap();
    else if (!strcmp(work, "call"))
        syscall(amount);
    else if (!strcmp(work, "counter") && open_counter() >= 0)
        return 4;
#ifdef STATIC_MB
    arrays[(size_t)amount * MB - 1] = 1;
#endif
    vectors(1000, NULL);
    return 0;
}
