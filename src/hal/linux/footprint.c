/* The running program's memory. */
#include "hal/system.h"

#include "hal/linux/lines.h"

#include <unistd.h>

int ppl_hal_memory_info(PAPI_dmem_info_t *info)
{
    char pages[PPL_LINE_SIZE];
    long length = ppl_read_text("/proc/self/statm", pages, sizeof pages);
    if (length < 0)
        return (int)length;
    const char *cursor = pages;
    ppl_next_number(&cursor); /* size */
    ppl_next_number(&cursor); /* resident */
    uint64_t shared_pages = ppl_next_number(&cursor);

    long page_size = sysconf(_SC_PAGESIZE);
    *info = (PAPI_dmem_info_t){.shared = (long long)shared_pages * (page_size / 1024),
                               .pagesize = page_size};
    struct ppl_numbered_line wanted[] = {{"VmPeak", &info->peak},
                                         {"VmSize", &info->size},
                                         {"VmRSS", &info->resident},
                                         {"VmHWM", &info->high_water_mark},
                                         {"VmExe", &info->text},
                                         {"VmLib", &info->library},
                                         {"VmData", &info->heap},
                                         {"VmLck", &info->locked},
                                         {"VmStk", &info->stack},
                                         {"VmPTE", &info->pte},
                                         {NULL, NULL}};
    return ppl_read_numbers("/proc/self/status", wanted);
}
