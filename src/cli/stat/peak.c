#include "cli/stat/peak.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_RANGES = 128 };

struct ranges {
    struct {
        void *start;
        size_t size;
    } items[MOST_RANGES];
    size_t count;
};

/* Code comes back from its file if it is needed. libpfm4's relocated tables never are. */
static int note_spare_pages(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct ranges *spare = data;
    for (size_t i = 0; i < object->dlpi_phnum && spare->count < MOST_RANGES; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        size_t offset = start % (size_t)getpagesize();
        if (segment->p_type != PT_LOAD ||
            (segment->p_flags & PF_W && !strstr(object->dlpi_name, "/libpfm.so")))
            continue;
        spare->items[spare->count].start = (void *)(start - offset);
        spare->items[spare->count++].size = segment->p_memsz + offset;
    }
    return 0;
}

void stat_shrink(void)
{
    /* In two passes, because the search would bring pages back. */
    struct ranges spare = {.count = 0};
    dl_iterate_phdr(note_spare_pages, &spare);
    for (size_t i = 0; i < spare.count; i++)
        madvise(spare.items[i].start, spare.items[i].size, MADV_DONTNEED);
}

/* From outside, or else the write would count as the command's output. */
void stat_reset_peak(pid_t child)
{
    static const char reset_peak = '5';
    char *path = cli_print("/proc/%ld/clear_refs", (long)child);
    int control = open(path, O_WRONLY | O_CLOEXEC);
    free(path);
    if (control < 0)
        return;
    TEMP_FAILURE_RETRY(write(control, &reset_peak, 1));
    close(control);
}

void stat_explain_peak(struct stat_events *events)
{
    int peak = 0;
    PAPI_event_name_to_code("rusage:::peak_memory", &peak);
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].code == peak)
            events->items[i].why_absent = "the command used too little memory to tell it from "
                                          "that of the process which started it";
}
