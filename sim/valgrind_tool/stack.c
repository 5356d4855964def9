/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A program's stack starts below its arguments and environment, so their length would decide how
 * its variables fall into cache lines, and which way the string functions go.
 */
#include "tool.h"

#include <pub_tool_libcproc.h>

/* The core has these, though its headers for tools do not. */
extern struct vki_rlimit VG_(client_rlimit_stack);
extern Bool VG_(extend_stack)(ThreadId tid, Addr address);

enum { STEP = 64 * 1024 };

/* The count of arguments, two lists of pointers that end in 0, and pairs that end in one of 0. */
static SizeT size_of_vectors(const UWord *start)
{
    const UWord *word = start + 1 + start[0] + 1;
    while (*word++)
        continue;
    while (*word)
        word += 2;
    return (SizeT)(word + 2 - start) * sizeof *word;
}

void pass_on_stack_limit(void)
{
    VG_(setrlimit)(VKI_RLIMIT_STACK, &VG_(client_rlimit_stack));
}

void settle_stack(ThreadId tid)
{
    Addr old = VG_(get_SP)(tid), top = VG_(thread_get_stack_max)(tid) + 1;
    SizeT size = size_of_vectors((const UWord *)old);
    /* The core goes on using the old vectors, so the copy lies wholly below them. */
    Addr settled = top - VG_ROUNDUP(top - old + size, STEP);
    if (!VG_(extend_stack)(tid, settled - VG_STACK_REDZONE_SZB))
        return;
    VG_(memcpy)((void *)settled, (const void *)old, size);
    VG_(set_shadow_regs_area)
    (tid, 0, offsetof(VexGuestAMD64State, guest_RSP), sizeof settled, (const UChar *)&settled);
}
