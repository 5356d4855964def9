#include "machine/host.h"

#include "common/base.h"
#include "hal/linux/lines.h"

static void read_proc(long tid, const char *file, char text[PPL_LINE_SIZE])
{
    char digits[24], *first = digits + sizeof digits - 1, path[64];
    *first = '\0';
    for (; tid > 0; tid /= 10)
        *--first = (char)('0' + tid % 10);
    stpcpy(stpcpy(stpcpy(path, "/proc/"), first), file);
    ppl_read_text(path, text);
}

uint64_t ppl_sim_host_thread_ns(long tid)
{
    char text[PPL_LINE_SIZE];
    read_proc(tid, "/schedstat", text);
    const char *cursor = text;
    return ppl_next_number(&cursor);
}

uint64_t ppl_sim_host_program(long tid)
{
    enum { PARENT_COLUMN = 4, FLAGS_COLUMN = 9, FORKED_WITHOUT_EXEC = 0x40 };
    char text[PPL_LINE_SIZE];
    read_proc(tid, "/stat", text);
    const char *name_end = strrchr(text, ')'), *cursor = name_end;
    if (!name_end)
        return 0;
    uint64_t flags = 0, program = 0;
    for (int column = PARENT_COLUMN; column <= FLAGS_COLUMN; column++)
        flags = ppl_next_number(&cursor);
    if (flags & FORKED_WITHOUT_EXEC)
        return 1;
    for (const char *letter = text; letter < name_end; letter++)
        program = program * 131 + (unsigned char)*letter;
    return program | 2;
}
