/* The names of a file's functions, from its tables of symbols and relocations. */
#ifndef CLI_SYMBOLS_NAMES_H
#define CLI_SYMBOLS_NAMES_H

#include "cli/symbols/image.h"
#include "cli/symbols/spans.h"

/** All zero is an empty one. */
struct names {
    struct spans spans;
    struct name {
        const char *symbol;
        bool is_stub; /* that calls the symbol */
    } * list;
    bool are_complete; /* not only the exported ones */
};

/** They last as long as the images; @p debug may be closed. */
void names_read(struct names *names, const struct image *image, const struct image *debug);
void names_clear(struct names *names);

/** The name of the function at @p address as people read it, for free(); or NULL. */
char *names_find(const struct names *names, uint64_t address);

/** Demangled, and without its version or the suffix of a compiler's clone. For free(). */
char *readable_name(const char *symbol);

#endif
