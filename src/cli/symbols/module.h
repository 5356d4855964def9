/* A program or library that was mapped into a process. Its parts are read when first needed. */
#ifndef CLI_SYMBOLS_MODULE_H
#define CLI_SYMBOLS_MODULE_H

#include "cli/symbols/lines.h"

#include <time.h>

/** What tells the file that was mapped from one that has since taken its place. 0 is unknown. */
struct file_mark {
    uint64_t inode;
    uint32_t build_id_size;
    unsigned char build_id[20];
};

/** What a profile lacks for a module's sake. */
enum lack { LACK_NOTHING, LACK_LINES, LACK_SYMBOLS, LACK_FILE, LACK_SAME_FILE, LACK_ANY_FILE };

struct module;

/** @p began is when the run did. See symbols_module(). */
struct module *module_open(const char *path, const struct file_mark *mark, time_t began);
void module_close(struct module *module);

const char *module_path(const struct module *module);

/** Whether it is code that was made at run time. */
bool module_is_fileless(const struct module *module);

/** Whether it is what module_open() would give now. */
bool module_is(const struct module *module, const char *path, const struct file_mark *mark);

/** LACK_NOTHING until it has been asked to describe something. */
enum lack module_lack(const struct module *module);

/** The offset in its file of @p address, as the file states addresses. Itself, if it is in none. */
uint64_t module_offset(const struct module *module, uint64_t address);

/** As lines_find(), with the name of the outermost function in @p name, for free(). */
size_t module_describe(struct module *module, uint64_t offset, char **name,
                       struct scope scopes[LINES_MAX_SCOPES]);

/** Whether @p offset is in the few instructions with which the dynamic loader starts a program. */
bool module_is_loaders_entry(const struct module *module, uint64_t offset);

/** How to get from @p offset to the caller, for free(); or NULL. */
Dwarf_Frame *module_frame(struct module *module, uint64_t offset);

#endif
