/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The core tells of trouble only in text, which is meant for those who know Valgrind. The linker
 * sends that here, and papillon later says the cause and the remedy.
 */
#include "tool.h"

#include <pub_tool_libcfile.h>

enum { CANNOT_RUN = 126 }; /* as in the shell */

/* Its first member is the descriptor. */
extern Int VG_(log_output_sink);

Int __real_vgPlain_write(Int fd, const void *bytes, Int count);

/* The first that fits holds. */
static const struct {
    const HChar *text;
    enum ppl_trace_trouble trouble;
} signs[] = {
    {"unhandled amd64-linux syscall", PPL_TRACE_UNKNOWN_SYSTEM_CALL},
    {"unhandled instruction bytes", PPL_TRACE_UNKNOWN_INSTRUCTION},
    {"out of memory", PPL_TRACE_OUT_OF_MEMORY},
    {"failed to allocate space", PPL_TRACE_OUT_OF_MEMORY},
    {"VG_N_SEGMENTS is too low", PPL_TRACE_TOO_MANY_MAPPINGS},
    {"Use --max-threads", PPL_TRACE_TOO_MANY_THREADS},
    {"failed in UME", PPL_TRACE_TOO_LARGE},
    {"wrong ELF executable class", PPL_TRACE_FOREIGN},
    {"not for this architecture", PPL_TRACE_FOREIGN},
    {"cannot execute binary file", PPL_TRACE_FOREIGN},
    {"Can't execute setuid", PPL_TRACE_PRIVILEGED},
    {"valgrind: Unrecognised instruction", PPL_TRACE_NO_TROUBLE}, /* also for a trap */
    {"valgrind: ", PPL_TRACE_GAVE_UP},
    {"impossible' happened", PPL_TRACE_GAVE_UP},
    {"Assertion ", PPL_TRACE_GAVE_UP},
    {"FATAL", PPL_TRACE_GAVE_UP},
    {"fatal error", PPL_TRACE_GAVE_UP},
    {"INTERNAL ERROR", PPL_TRACE_GAVE_UP},
    {"EXEC FAILED", PPL_TRACE_GAVE_UP},
    {"Unsupported clone", PPL_TRACE_GAVE_UP},
};

static Bool is_muted; /* the rest is the core's account of its own state */

/* The core puts "==123== " or "--123-- " before its remarks. */
static const HChar *without_prefix(const HChar *line)
{
    Bool has_prefix = (*line == '=' || *line == '-') && line[1] == *line && VG_(isdigit)(line[2]);
    const HChar *space = has_prefix ? VG_(strchr)(line, ' ') : NULL;
    return space ? space + 1 : line;
}

static void judge(const HChar *line)
{
    const HChar *text = without_prefix(line);
    for (SizeT i = 0; i < COUNT_OF(signs); i++) {
        if (!VG_(strstr)(text, signs[i].text))
            continue;
        note_trouble(signs[i].trouble, text);
        /* The core would go on to try it as a shell script. */
        if (signs[i].trouble == PPL_TRACE_FOREIGN)
            VG_(exit)(CANNOT_RUN);
        /* Without a ledger, nobody else will tell. */
        is_muted |= ledger && signs[i].trouble >= PPL_TRACE_GAVE_UP;
        break;
    }
    if (!is_muted && text == line && *line)
        for (const HChar **part = (const HChar *[]){line, "\n", NULL}; *part; part++)
            __real_vgPlain_write(VG_(log_output_sink), *part, (Int)VG_(strlen)(*part));
}

static void hear(const HChar *text, Int count)
{
    static HChar line[512];
    static SizeT length;
    for (Int i = 0; i < count; i++) {
        if (text[i] == '\n') {
            line[length] = '\0';
            length = 0;
            judge(line);
        } else if (length < sizeof line - 1) {
            line[length++] = text[i];
        }
    }
}

Int __wrap_vgPlain_write(Int fd, const void *bytes, Int count);
Int __wrap_vgPlain_write(Int fd, const void *bytes, Int count)
{
    if (fd != VG_(log_output_sink))
        return __real_vgPlain_write(fd, bytes, count);
    hear(bytes, count);
    return count;
}

/* At level 0 it is the core's last resort, as when memory has run out. */
void __wrap_vgPlain_debugLog(Int level, const HChar *module, const HChar *format, ...)
    PRINTF_CHECK(3, 4);
void __wrap_vgPlain_debugLog(Int level, const HChar *module, const HChar *format, ...)
{
    (void)module;
    if (level > 0)
        return;
    HChar text[256];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(text, sizeof text, format, arguments);
    va_end(arguments);
    is_muted = ledger != NULL;
    hear(text, (Int)VG_(strlen)(text));
}
