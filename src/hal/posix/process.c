#include "hal/process.h"

#include "common/base.h"
#include "hal/linux/lines.h"

#include <errno.h>
#include <sys/mman.h>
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
