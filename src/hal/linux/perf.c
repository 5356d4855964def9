#include "hal/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define READS_COUNTERS 1
#else
#define READS_COUNTERS 0
#endif

/*
 * Without libc's wrappers: they write errno, which a signal handler must not, read() is a
 * cancellation point, and after a system call the processor mispredicts every return.
 */
static inline long system_call(long number, long first, long second, long third)
{
#ifdef __x86_64__
    long result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
#else
    int saved = errno;
    long result = syscall(number, first, second, third);
    result = result < 0 ? -errno : result;
    errno = saved;
#endif
    return result;
}

int ppl_hal_perf_open(const struct perf_event_attr *attr, long task, int cpu, int group_fd)
{
    /* The kernel writes its own size into an attr that it finds too large. */
    struct perf_event_attr copy = *attr;
    long fd =
        syscall(SYS_perf_event_open, &copy, task, (long)cpu, (long)group_fd, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? -errno : (int)fd;
}

long ppl_hal_perf_read(int fd, void *bytes, size_t size)
{
    return system_call(SYS_read, fd, (long)bytes, (long)size);
}

int ppl_hal_perf_ioctl(int fd, unsigned long request, unsigned long argument)
{
    return (int)system_call(SYS_ioctl, fd, (long)request, (long)argument);
}

int ppl_hal_perf_route_signal(int fd, long task, int signal)
{
    struct f_owner_ex owner = {.type = F_OWNER_TID, .pid = (pid_t)task};
    if (fcntl(fd, F_SETOWN_EX, &owner) < 0 || fcntl(fd, F_SETSIG, signal) < 0 ||
        fcntl(fd, F_SETFL, O_ASYNC) < 0)
        return -errno;
    return 0;
}

const volatile struct perf_event_mmap_page *ppl_hal_perf_map(int fd)
{
    if (!READS_COUNTERS)
        return NULL;
    void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
    return page == MAP_FAILED ? NULL : page;
}

void ppl_hal_perf_unmap(const volatile struct perf_event_mmap_page *page)
{
    munmap((void *)page, (size_t)getpagesize());
}

uint64_t ppl_hal_perf_read_counter(uint32_t counter)
{
#if READS_COUNTERS
    uint32_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(counter) : "memory");
    return (uint64_t)high << 32 | low;
#else
    (void)counter;
    __builtin_trap();
#endif
}

void ppl_hal_perf_close(int fd)
{
    system_call(SYS_close, fd, 0, 0);
}
