#include "hal/process.h"

#include "common/base.h"
#include "hal/linux/lines.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static struct ppl_hal_ancestor ancestor;

/* Early, so that a program's own constructors can mark regions when it is linked statically. */
__attribute__((constructor(101))) static void remember_ancestor(void)
{
    ancestor = (struct ppl_hal_ancestor){getpid(), ppl_hal_calendar_ns()};
}

struct ppl_hal_ancestor ppl_hal_ancestor(void)
{
    return ancestor;
}

uint64_t ppl_hal_calendar_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * PPL_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void ppl_hal_host_name(char *name, size_t size)
{
    memset(name, 0, size);
    gethostname(name, size - 1);
}

void ppl_hal_command_line(char *line, size_t size)
{
    long length = ppl_read_text("/proc/self/cmdline", line, size);
    if (length <= 0) {
        ppl_copy_text(line, size, program_invocation_name);
        return;
    }
    for (long i = 0; i < length - 1; i++)
        if (line[i] == '\0')
            line[i] = ' ';
}

int ppl_hal_working_folder(char *path, size_t size)
{
    return getcwd(path, size) ? 0 : -errno;
}

void ppl_hal_populate(void *pages, size_t bytes)
{
    /* MADV_POPULATE_WRITE, from Linux 5.14. Older kernels refuse it, and older headers lack it. */
    enum { POPULATE_WRITE = 23 };
    int saved_errno = errno;
    madvise(pages, bytes, POPULATE_WRITE);
    errno = saved_errno;
}

static size_t soft_limit(unsigned resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

size_t ppl_hal_memory_limit(void)
{
    size_t space = soft_limit(RLIMIT_AS), data = soft_limit(RLIMIT_DATA);
    return space < data ? space : data;
}

size_t ppl_hal_descriptor_limit(void)
{
    return soft_limit(RLIMIT_NOFILE);
}

int ppl_hal_set_descriptor_limit(size_t limit)
{
    struct rlimit both = {0, 0};
    getrlimit(RLIMIT_NOFILE, &both);
    both.rlim_cur = limit;
    return setrlimit(RLIMIT_NOFILE, &both) ? -errno : 0;
}

int ppl_hal_list_threads(void (*visit)(long task, void *argument), void *argument)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return -errno;
    for (const struct dirent *entry; (entry = readdir(threads));)
        if (entry->d_name[0] != '.')
            visit(strtol(entry->d_name, NULL, 10), argument);
    closedir(threads);
    return 0;
}
