#include "machine/host.h"

#include "common/base.h"
#include "hal/linux/lines.h"
#include "machine/wrap.h"

static void read_proc(long tid, const char *file, char text[PPL_LINE_SIZE])
{
    char path[96];
    char *end = ppl_put_decimal(stpcpy(path, "/proc/"), (uint64_t)tid);
    stpcpy(ppl_put_decimal(stpcpy(end, "/task/"), (uint64_t)tid), file);
    ppl_read_text(path, text, PPL_LINE_SIZE);
}

/* Only the children of each process's first thread are found. */
uint64_t ppl_sim_host_busy_ns(void)
{
    enum { MAX_PROCESSES = 128 };
    long processes[MAX_PROCESSES] = {ppl_hal_process_id()};
    uint64_t ns = 0;
    for (size_t done = 0, found = 1; done < found; done++) {
        struct ppl_hal_usage usage;
        if (__real_ppl_hal_task_usage(processes[done], true, &usage))
            continue;
        ns += usage.user_ns + usage.system_ns;
        char text[PPL_LINE_SIZE];
        read_proc(processes[done], "/children", text);
        const char *cursor = text;
        while (found < MAX_PROCESSES && (processes[found] = (long)ppl_next_number(&cursor)))
            found++;
    }
    return ns;
}

long ppl_sim_host_process_of(long tid)
{
    char text[PPL_LINE_SIZE];
    read_proc(tid, "/status", text);
    const char *cursor = strstr(text, "\nTgid:");
    return cursor ? (long)ppl_next_number(&cursor) : tid;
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
