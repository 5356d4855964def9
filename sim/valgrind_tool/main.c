/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's interface to Valgrind's core: options and client requests. */
#include "tool.h"

#include <pub_tool_options.h>

static const HChar *ledger_path = "";

static Bool read_option(const HChar *argument)
{
    static const HChar name[] = "--ledger=";
    if (VG_(strncmp)(argument, name, sizeof name - 1) != 0)
        return False;
    ledger_path = argument + sizeof name - 1;
    return True;
}

static void print_usage(void)
{
    VG_(printf)("    --ledger=FILE    where the counts go; 'papillon --source traced' makes it\n");
}

static Bool serve_request(ThreadId tid, UWord *words, UWord *result)
{
    switch (words[0]) {
    case PPL_TRACE_GET_LEDGER:
        *result = (UWord)ledger;
        return True;
    case PPL_TRACE_GET_RECORD:
        note_library();
        *result = (UWord)running->record;
        return True;
    case PPL_TRACE_REAL_LIBRARY:
        note_trouble(PPL_TRACE_REAL_COUNTERS, "");
        *result = 1;
        return True;
    case PPL_TRACE_SET_GOALS:
        set_goals((const struct ppl_trace_goal *)words[1], words[2], words[3]);
        *result = 1;
        return True;
    case PPL_TRACE_RESUME:
        *result = resume(tid);
        return True;
    default:
        return False;
    }
}

static void start(void)
{
    /* A block must hold each instruction once, and only those that run. */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    /* With every goal in use, a longer block could outgrow the translator's buffers. */
    VG_(clo_vex_control).guest_max_insns = 40;
    /* Otherwise a load is dropped if its register is overwritten before it is used. */
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
    threads_start(ledger_path);
    gaps_start();
}

static void finish(Int status)
{
    (void)status;
    gaps_finish();
}

/*
 * The linker sends the core's reading of symbols here. The tool has no use for them, reading them
 * is most of the start-up time, and a format that the core does not know can end the program.
 */
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_own_files, Int fd);
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_own_files, Int fd)
{
    (void)address, (void)allow_own_files, (void)fd;
    return 0;
}

static void describe(void)
{
    VG_(details_name)("Papillon");
    VG_(details_version)(PPL_VERSION);
    VG_(details_description)("the traced source of Papillon's simulated machines");
    VG_(details_copyright_author)("Licensed under the GNU GPL, version 2 or later.");
    VG_(details_bug_reports_to)("the Papillon project");
    VG_(details_avg_translation_sizeB)(500);
    VG_(basic_tool_funcs)(start, instrument, finish);
    VG_(needs_command_line_options)(read_option, print_usage, print_usage);
    VG_(needs_client_requests)(serve_request);
    threads_follow();
}

VG_DETERMINE_INTERFACE_VERSION(describe)
