#include "cli/symbols/lines.h"

#include "cli/support/memory.h"
#include "cli/symbols/spans.h"

#include <stdlib.h>

enum { MAX_NESTING = 1024 }; /* against a damaged file */

/*
 * The functions of a unit, or the calls that are inlined into one, by address. libdw's own searches
 * miss nested functions, and walk a whole unit for each address.
 */
struct index {
    bool is_made;
    struct spans spans;
    struct function *functions;
    size_t count;
};

struct function {
    Dwarf_Die die;
    struct index calls;
};

struct unit {
    Dwarf_Die die;
    Dwarf_Die tree; /* the same, or that in a split file */
    struct index index;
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

static void free_index(struct index *index)
{
    for (size_t i = 0; i < index->count; i++)
        free_index(&index->functions[i].calls);
    free(index->functions);
    free(index->spans.list);
}

void lines_free(struct lines *lines)
{
    if (!lines)
        return;
    for (size_t i = 0; i < lines->unit_count; i++)
        free_index(&lines->units[i].index);
    free(lines->units);
    free(lines->spans.list);
    free(lines);
}

/* A function may lie within anything, and an inlined call only within blocks. */
static void add_functions(struct index *index, Dwarf_Die *parent, int wanted_tag, int depth)
{
    Dwarf_Die die;
    if (depth == MAX_NESTING || libdw.dwarf_child(parent, &die))
        return;
    do {
        int tag = libdw.dwarf_tag(&die);
        if (tag == wanted_tag && add_ranges(&index->spans, &die, index->count)) {
            index->functions = cli_grow(index->functions, index->count, sizeof *index->functions);
            index->functions[index->count++] = (struct function){.die = die};
        }
        if (wanted_tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            add_functions(index, &die, wanted_tag, depth + 1);
    } while (!libdw.dwarf_siblingof(&die, &die));
}

/** The one with this tag in @p parent that holds @p address; or NULL. */
static struct function *find_function(struct index *index, Dwarf_Die *parent, int tag,
                                      uint64_t address)
{
    if (!index->is_made) {
        add_functions(index, parent, tag, 0);
        spans_sort(&index->spans);
        index->is_made = true;
    }
    const struct span *span = spans_find(&index->spans, address);
    return span ? &index->functions[span->item] : NULL;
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

static size_t find_scopes(struct function *function, uint64_t address,
                          struct scope scopes[LINES_MAX_SCOPES])
{
    size_t count = 1;
    scopes[0] = scope_of(&function->die);
    for (; count < LINES_MAX_SCOPES; count++) {
        function =
            find_function(&function->calls, &function->die, DW_TAG_inlined_subroutine, address);
        if (!function)
            break;
        Dwarf_Attribute attribute;
        Dwarf_Word line = 0;
        libdw.dwarf_formudata(libdw.dwarf_attr(&function->die, DW_AT_call_line, &attribute), &line);
        scopes[count - 1].file = file_of(&function->die, DW_AT_call_file);
        scopes[count - 1].line = (uint32_t)line;
        scopes[count] = scope_of(&function->die);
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
    struct function *function =
        find_function(&unit->index, &unit->tree, DW_TAG_subprogram, address);
    size_t count = function ? find_scopes(function, address, scopes) : 1;

    int number;
    Dwarf_Line *line = libdw.dwarf_getsrc_die(&unit->die, address);
    if (!libdw.dwarf_lineno(line, &number)) {
        scopes[count - 1].file = (struct source_file){libdw.dwarf_linesrc(line, NULL, NULL),
                                                      text_of(&unit->die, DW_AT_comp_dir)};
        scopes[count - 1].line = (uint32_t)number;
    }
    return count;
}
