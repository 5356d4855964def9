#include "cli/symbols/lines.h"

#include "cli/support/memory.h"
#include "cli/symbols/spans.h"

#include <stdlib.h>

enum { MAX_NESTING = 1024 }; /* against a damaged file */

/* libdw's own searches miss nested functions, and walk a whole unit for each address. */
struct unit {
    Dwarf_Die die;
    Dwarf_Die tree; /* the same, or that in a split file */
    bool is_indexed;
    struct spans spans;
    Dwarf_Die *functions;
    size_t function_count;
};

struct lines {
    struct spans spans;
    struct unit *units;
    size_t unit_count;
};

static bool add_ranges(struct spans *spans, Dwarf_Die *die, size_t item)
{
    size_t before = spans->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = libdw.dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start > 1) /* the linker puts there what it discards */
            spans_add(spans, (struct span){.start = start, .end = end, .item = (uint32_t)item});
    return spans->count > before;
}

struct lines *lines_new(Dwarf *dwarf)
{
    struct lines *lines = cli_allocate(1, sizeof *lines);
    Dwarf_Die die, split;
    uint8_t type;
    for (Dwarf_CU *at = NULL; !libdw.dwarf_get_units(dwarf, at, &at, NULL, &type, &die, &split);) {
        if (!die.addr || !add_ranges(&lines->spans, &die, lines->unit_count))
            continue;
        lines->units = cli_grow(lines->units, lines->unit_count, sizeof *lines->units);
        lines->units[lines->unit_count++] =
            (struct unit){.die = die, .tree = type == DW_UT_skeleton && split.addr ? split : die};
    }
    spans_sort(&lines->spans);
    return lines;
}

void lines_free(struct lines *lines)
{
    if (!lines)
        return;
    for (size_t i = 0; i < lines->unit_count; i++) {
        free(lines->units[i].spans.list);
        free(lines->units[i].functions);
    }
    free(lines->units);
    free(lines->spans.list);
    free(lines);
}

static void index_functions(struct unit *unit, Dwarf_Die *parent, int depth)
{
    Dwarf_Die die;
    if (depth == MAX_NESTING || libdw.dwarf_child(parent, &die))
        return;
    do {
        if (libdw.dwarf_tag(&die) == DW_TAG_subprogram &&
            add_ranges(&unit->spans, &die, unit->function_count)) {
            unit->functions = cli_grow(unit->functions, unit->function_count, sizeof die);
            unit->functions[unit->function_count++] = die;
        }
        index_functions(unit, &die, depth + 1);
    } while (!libdw.dwarf_siblingof(&die, &die));
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return libdw.dwarf_formstring(libdw.dwarf_attr_integrate(die, name, &attribute));
}

static struct source_file file_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (libdw.dwarf_formudata(libdw.dwarf_attr_integrate(die, name, &attribute), &index) ||
        !libdw.dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        libdw.dwarf_getsrcfiles(&unit, &files, NULL))
        return (struct source_file){0};
    return (struct source_file){libdw.dwarf_filesrc(files, index, NULL, NULL),
                                text_of(&unit, DW_AT_comp_dir)};
}

static struct scope scope_of(Dwarf_Die *function)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    struct scope scope = {.defined_in = file_of(function, DW_AT_decl_file)};
    for (size_t i = 0; i < CLI_COUNT_OF(names) && !scope.symbol; i++)
        scope.symbol = text_of(function, names[i]);
    return scope;
}

/** Finds, through any blocks, the call that is inlined into @p parent at @p address. */
static bool find_inlined(Dwarf_Die parent, uint64_t address, Dwarf_Die *die, int depth)
{
    Dwarf_Die child;
    if (depth == MAX_NESTING || libdw.dwarf_child(&parent, &child))
        return false;
    do {
        int tag = libdw.dwarf_tag(&child);
        if (tag == DW_TAG_inlined_subroutine && libdw.dwarf_haspc(&child, address) > 0) {
            *die = child;
            return true;
        }
        if (tag == DW_TAG_lexical_block && find_inlined(child, address, die, depth + 1))
            return true;
    } while (!libdw.dwarf_siblingof(&child, &child));
    return false;
}

static size_t find_scopes(Dwarf_Die die, uint64_t address, struct scope scopes[LINES_MAX_SCOPES])
{
    size_t count = 1;
    scopes[0] = scope_of(&die);
    for (; count < LINES_MAX_SCOPES && find_inlined(die, address, &die, 0); count++) {
        Dwarf_Attribute attribute;
        Dwarf_Word line = 0;
        libdw.dwarf_formudata(libdw.dwarf_attr(&die, DW_AT_call_line, &attribute), &line);
        scopes[count - 1].file = file_of(&die, DW_AT_call_file);
        scopes[count - 1].line = (uint32_t)line;
        scopes[count] = scope_of(&die);
    }
    return count;
}

size_t lines_find(struct lines *lines, uint64_t address, struct scope scopes[LINES_MAX_SCOPES])
{
    scopes[0] = (struct scope){0};
    const struct span *span = spans_find(&lines->spans, address);
    if (!span)
        return 1;
    struct unit *unit = &lines->units[span->item];
    if (!unit->is_indexed) {
        index_functions(unit, &unit->tree, 0);
        spans_sort(&unit->spans);
        unit->is_indexed = true;
    }
    span = spans_find(&unit->spans, address);
    size_t count = span ? find_scopes(unit->functions[span->item], address, scopes) : 1;

    int number;
    Dwarf_Line *line = libdw.dwarf_getsrc_die(&unit->die, address);
    if (!libdw.dwarf_lineno(line, &number)) {
        scopes[count - 1].file = (struct source_file){libdw.dwarf_linesrc(line, NULL, NULL),
                                                      text_of(&unit->die, DW_AT_comp_dir)};
        scopes[count - 1].line = (uint32_t)number;
    }
    return count;
}
