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

    enum { PEAK, SIZE, RESIDENT, MARK, TEXT, LIBRARY, HEAP, LOCKED, STACK, TABLES, FIGURES };
    static const char *const keys[FIGURES] = {"VmPeak", "VmSize", "VmRSS", "VmHWM", "VmExe",
                                              "VmLib",  "VmData", "VmLck", "VmStk", "VmPTE"};
    uint64_t kib[FIGURES] = {0};
    struct ppl_numbered_line wanted[FIGURES + 1] = {{NULL, NULL}};
    for (size_t i = 0; i < FIGURES; i++)
        wanted[i] = (struct ppl_numbered_line){keys[i], &kib[i]};
    int result = ppl_read_numbers("/proc/self/status", wanted);

    long page_size = sysconf(_SC_PAGESIZE);
    *info = (PAPI_dmem_info_t){.peak = (long long)kib[PEAK],
                               .size = (long long)kib[SIZE],
                               .resident = (long long)kib[RESIDENT],
                               .high_water_mark = (long long)kib[MARK],
                               .shared = (long long)shared_pages * (page_size / 1024),
                               .text = (long long)kib[TEXT],
                               .library = (long long)kib[LIBRARY],
                               .heap = (long long)kib[HEAP],
                               .locked = (long long)kib[LOCKED],
                               .stack = (long long)kib[STACK],
                               .pagesize = page_size,
                               .pte = (long long)kib[TABLES]};
    return result;
}
