/* What debug information says of an address: its line, and the functions inlined there. */
#ifndef CLI_SYMBOLS_LINES_H
#define CLI_SYMBOLS_LINES_H

#include "cli/symbols/libdw.h"

enum { LINES_MAX_SCOPES = 256 };

/** The texts last as long as the debug information. */
struct source_file {
    const char *name;   /* NULL if it is unknown */
    const char *folder; /* of the compilation; or NULL */
};

/** A function, and the line in it that leads to the address. */
struct scope {
    const char *symbol; /* or NULL */
    struct source_file defined_in, file;
    uint32_t line;
};

struct lines;

/** Indexes @p dwarf, which may be NULL, and must outlast the result. */
struct lines *lines_new(Dwarf *dwarf);
void lines_free(struct lines *lines);

/** Gives the number of scopes, which is at least one. The outermost comes first. */
size_t lines_find(struct lines *lines, uint64_t address, struct scope scopes[LINES_MAX_SCOPES]);

#endif
