/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Notes in the ledger how each process fares. A process that never says that it has ended was
 * killed, left the tool, or still runs. The linker sends some of the core's calls here.
 */
#include "tool.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_vkiscnums.h>

/* The core has these, though its headers for tools do not. */
extern Int VG_(check_executable)(Bool *is_privileged, const HChar *path, Bool allow_privileged);
extern SysRes VG_(mk_SysRes_Error)(UWord number);

static struct ppl_trace_process spare, *own;

/* The core may fail to load the program, which is before the tool has had its options. */
static struct ppl_trace_ledger *early_ledger(void)
{
    static const HChar name[] = "--ledger=";
    for (Word i = 0; VG_(args_for_valgrind) && i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        const HChar *argument = *(HChar **)VG_(indexXA)(VG_(args_for_valgrind), i);
        if (VG_(strncmp)(argument, name, sizeof name - 1) == 0)
            return map_ledger(argument + sizeof name - 1);
    }
    return NULL;
}

static void set_program(const HChar *path)
{
    if (path && !own->trouble)
        VG_(strncpy)(own->program, VG_(basename)(path), sizeof own->program - 1);
}

static struct ppl_trace_process *new_entry(void)
{
    int32_t index = __atomic_fetch_add(&ledger->processes_used, 1, __ATOMIC_ACQ_REL);
    return index < PPL_TRACE_MAX_RECORDS ? &ledger->processes[index] : &spare;
}

static void take_entry(struct ppl_trace_process *entry)
{
    own = entry;
    own->pid = VG_(getpid)();
    own->stage = PPL_TRACE_RUNS;
    set_program(VG_(args_the_exename));
}

static struct ppl_trace_process *entry_after_exec(void)
{
    Int pid = VG_(getpid)();
    for (int32_t i = ppl_trace_process_count(ledger); i-- > 0;)
        if (ledger->processes[i].pid == pid && ledger->processes[i].stage == PPL_TRACE_EXECS)
            return &ledger->processes[i];
    return new_entry();
}

static void in_child(ThreadId tid)
{
    (void)tid;
    take_entry(new_entry());
}

void gaps_start(void)
{
    if (!own)
        take_entry(entry_after_exec());
    VG_(atfork)(NULL, NULL, in_child);
}

/* Such a program ends as it starts, with few mappings, and for all the tool can see by its own
 * will. */
static Bool has_sanitizer(void)
{
    Addr starts[128];
    Int count = VG_(am_get_segment_starts)(SkFileC, starts, COUNT_OF(starts));
    for (Int i = 0; i < count; i++) {
        const HChar *path = VG_(am_get_filename)(VG_(am_find_nsegment)(starts[i]));
        if (path && (VG_(strstr)(path, "/libasan.so") || VG_(strstr)(path, "/libtsan.so")))
            return True;
    }
    return False;
}

void gaps_finish(void)
{
    if (has_sanitizer())
        note_trouble(PPL_TRACE_SANITIZED, "");
    own->stage = PPL_TRACE_HAS_ENDED;
}

void note_library(void)
{
    own->uses_library = true;
}

void note_trouble(enum ppl_trace_trouble trouble, const HChar *detail)
{
    if (!own && (ledger || (ledger = early_ledger())))
        take_entry(entry_after_exec());
    if (!own || trouble <= own->trouble)
        return;
    own->trouble = PPL_TRACE_NO_TROUBLE;
    set_program(VG_(args_the_exename));
    own->trouble = (uint8_t)trouble;
    VG_(strncpy)(own->detail, detail, sizeof own->detail - 1);
}

static Bool is_foreign(const UChar *header)
{
    enum { CLASS = 4, MACHINE = 18, BITS_64 = 2, X86_64 = 62 };
    return VG_(memcmp)(header, "\177ELF", 4) == 0 &&
           (header[CLASS] != BITS_64 || header[MACHINE] != X86_64);
}

static enum ppl_trace_trouble obstacle_in(const HChar *path)
{
    Bool is_privileged = False;
    VG_(check_executable)(&is_privileged, path, False);
    UChar header[20] = {0};
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd >= 0) {
        VG_(read)(fd, header, sizeof header);
        VG_(close)(fd);
    }
    return is_privileged        ? PPL_TRACE_PRIVILEGED
           : is_foreign(header) ? PPL_TRACE_FOREIGN
                                : PPL_TRACE_NO_TROUBLE;
}

/* A program that Valgrind cannot run is left to run natively, so that its script goes on. */
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **words);
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **words)
{
    (void)words;
    return !obstacle_in(path);
}

/* Once this check has passed, the core does not come back from the exec. */
SysRes __real_vgPlain_pre_exec_check(const HChar *path, Int *fd, Bool allow_privileged);
SysRes __wrap_vgPlain_pre_exec_check(const HChar *path, Int *fd, Bool allow_privileged);
SysRes __wrap_vgPlain_pre_exec_check(const HChar *path, Int *fd, Bool allow_privileged)
{
    SysRes result = __real_vgPlain_pre_exec_check(path, fd, allow_privileged);
    if (sr_isError(result))
        return result;
    pass_on_stack_limit();
    own->stage = PPL_TRACE_EXECS;
    enum ppl_trace_trouble obstacle = obstacle_in(path);
    if (obstacle)
        own->trouble = PPL_TRACE_NO_TROUBLE;
    set_program(path);
    if (obstacle)
        own->trouble = (uint8_t)obstacle;
    return result;
}

/* The kernel's counters would count Valgrind, for PAPI's own library or any other. */
typedef SysRes system_call(UWord number, RegWord a, RegWord b, RegWord c, RegWord d, RegWord e,
                           RegWord f, RegWord g, RegWord h);
system_call __real_vgPlain_do_syscall, __wrap_vgPlain_do_syscall;
SysRes __wrap_vgPlain_do_syscall(UWord number, RegWord a, RegWord b, RegWord c, RegWord d,
                                 RegWord e, RegWord f, RegWord g, RegWord h)
{
    if (number != __NR_perf_event_open)
        return __real_vgPlain_do_syscall(number, a, b, c, d, e, f, g, h);
    note_trouble(PPL_TRACE_REAL_COUNTERS, "");
    return VG_(mk_SysRes_Error)(VKI_ENOSYS);
}
