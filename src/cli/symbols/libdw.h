/* The calls of libdw and libelf. They are loaded on demand, so that other commands do without. */
#ifndef CLI_SYMBOLS_LIBDW_H
#define CLI_SYMBOLS_LIBDW_H

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <stdbool.h>

/* clang-format off */
#define LIBDW_CALLS(X)                                                                           \
    X(elf_version) X(elf_begin) X(elf_memory) X(elf_end) X(elf_rawfile) X(elf_nextscn)           \
    X(elf_getscn) X(elf_getdata) X(elf_strptr) X(elf_getshdrstrndx) X(gelf_getehdr)              \
    X(gelf_getphdr) X(gelf_getshdr) X(gelf_getsym) X(gelf_getrela) X(dwelf_elf_gnu_build_id)     \
    X(dwelf_elf_gnu_debuglink) X(dwarf_begin_elf) X(dwarf_end) X(dwarf_get_units)                \
    X(dwarf_ranges) X(dwarf_child) X(dwarf_siblingof) X(dwarf_tag) X(dwarf_attr)  \
    X(dwarf_attr_integrate) X(dwarf_formstring) X(dwarf_formudata) X(dwarf_cu_die)               \
    X(dwarf_getsrcfiles) X(dwarf_filesrc) X(dwarf_getsrc_die) X(dwarf_linesrc) X(dwarf_lineno)   \
    X(dwarf_getcfi) X(dwarf_getcfi_elf) X(dwarf_cfi_end) X(dwarf_cfi_addrframe)                  \
    X(dwarf_frame_info) X(dwarf_frame_cfa) X(dwarf_frame_register)
/* clang-format on */

extern struct libdw {
#define LIBDW_MEMBER(name) __typeof__(name) *(name);
    LIBDW_CALLS(LIBDW_MEMBER)
#undef LIBDW_MEMBER
} libdw;

/** False, with a message. */
bool libdw_load(void);

#endif
