#include "hal/perf.h"

#include "hal/files.h"
#include "hal/linux/calls.h"
#include "hal/perf_pages.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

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
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, result __asm__("x0") = first;
    register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
    __asm__ volatile("svc 0" : "+r"(result) : "r"(x8), "r"(x1), "r"(x2) : "memory");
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

int ppl_hal_perf_keep(int fd)
{
    int copy = ppl_copy_high(fd);
    if (copy < 0)
        return fd;
    ppl_hal_perf_close(fd);
    return copy;
}

uint64_t ppl_hal_perf_id(int fd)
{
    uint64_t id = 0;
    return ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_ID, (uintptr_t)&id) == 0 ? id : 0;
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

/* Arm's kernels would map the page all the same, and write it at every start and switch. */
static bool allows_user_reads(void)
{
#if defined(__x86_64__)
    return true;
#elif defined(__aarch64__)
    static char setting[2];
    if (!setting[0] &&
        ppl_hal_file_text("/proc/sys/kernel/perf_user_access", setting, sizeof setting) == -ENOENT)
        setting[0] = '0';
    return setting[0] == '1';
#else
    return false;
#endif
}

const volatile struct perf_event_mmap_page *ppl_hal_perf_map(int fd)
{
    if (!allows_user_reads())
        return NULL;
    void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
    return page == MAP_FAILED ? NULL : page;
}

void ppl_hal_perf_unmap(const volatile struct perf_event_mmap_page *page)
{
    munmap((void *)page, (size_t)getpagesize());
}

uint64_t ppl_hal_perf_user_read_flag(void)
{
#ifdef __aarch64__
    return allows_user_reads() ? 1 << 1 : 0; /* "rdpmc" in the PMU's format folder */
#else
    return 0;
#endif
}

/* On Arm the counter is part of the instruction. */
/* clang-format off */
#define ARM_REGISTER(counter, name) \
    case counter: __asm__ volatile("mrs %0, " name : "=r"(value) : : "memory"); break;
#define ARM_COUNTER(n) ARM_REGISTER(n, "pmevcntr" #n "_el0")
#define ARM_TEN_COUNTERS(tens) \
    ARM_COUNTER(tens##0) ARM_COUNTER(tens##1) ARM_COUNTER(tens##2) ARM_COUNTER(tens##3) \
    ARM_COUNTER(tens##4) ARM_COUNTER(tens##5) ARM_COUNTER(tens##6) ARM_COUNTER(tens##7) \
    ARM_COUNTER(tens##8) ARM_COUNTER(tens##9)

static inline uint64_t read_counter(uint32_t counter)
{
#if defined(__x86_64__)
    uint32_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(counter) : "memory");
    return (uint64_t)high << 32 | low;
#elif defined(__aarch64__)
    uint64_t value;
    switch (counter) {
    ARM_TEN_COUNTERS() ARM_TEN_COUNTERS(1) ARM_TEN_COUNTERS(2) ARM_COUNTER(30)
    ARM_REGISTER(31, "pmccntr_el0")
    ARM_REGISTER(32, "s3_3_c9_c4_0") /* pmicntr_el0, which older assemblers do not know */
    default: __builtin_trap();
    }
    return value;
#else
    (void)counter;
    __builtin_trap();
#endif
}
/* clang-format on */

bool ppl_hal_perf_read_pages(const struct ppl_hal_perf_page *pages, uint64_t *values, size_t stride)
{
    return ppl_read_pages_with(read_counter, pages, values, stride);
}

struct ppl_hal_perf_ring ppl_hal_perf_map_ring(int fd)
{
    size_t size = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * size, PROT_READ, MAP_SHARED, fd, 0);
    if (pages == MAP_FAILED)
        return (struct ppl_hal_perf_ring){NULL, NULL, 0};
    /* A count would otherwise include their first faults. */
    struct ppl_hal_perf_ring ring = {(void *)pages, (void *)(pages + size), size};
    (void)ring.page->data_head;
    (void)ring.words[0];
    return ring;
}

void ppl_hal_perf_unmap_ring(struct ppl_hal_perf_ring ring)
{
    munmap((void *)ring.page, 2 * ring.size);
}

void ppl_hal_perf_close(int fd)
{
    system_call(SYS_close, fd, 0, 0);
}
