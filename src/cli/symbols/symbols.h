/*
 * From a place in a program's code to the frames of a profile.
 *
 * A site is one such place. Numbering a site is cheap; its functions and lines are worked out when
 * it is first entered, and only then is debug information read.
 */
#ifndef CLI_SYMBOLS_SYMBOLS_H
#define CLI_SYMBOLS_SYMBOLS_H

#include "cli/profile/profile.h"
#include "cli/symbols/module.h"

struct symbols;

/** Loads libdw. Call it first, and before the program runs. False, with a message. */
bool symbols_load(void);

struct symbols *symbols_new(struct profile *profile);

/** Notes in the profile which of the entered modules lacked symbols, lines or their file. */
void symbols_note(const struct symbols *symbols);
void symbols_free(struct symbols *symbols);

/**
 * The module that was mapped from @p path, which may also be "[vdso]", or "" for memory without a
 * file. Ask early: the file is opened now. @p mark may be NULL. It never fails.
 */
struct module *symbols_module(struct symbols *symbols, const char *path,
                              const struct file_mark *mark);

/**
 * Numbers the byte at @p offset of the module's file, from 0 up. For a call, give a byte of the
 * calling instruction, such as the one before the return address.
 */
uint32_t symbols_site(struct symbols *symbols, struct module *module, uint64_t offset);

/** A site that is no code but a remark, such as "[kernel]". @p name must last. */
uint32_t symbols_remark(struct symbols *symbols, const char *name);

/** Its frames, outermost first: one, and then those inlined. They last until the next call. */
const struct profile_frame *symbols_frames(struct symbols *symbols, uint32_t site, size_t *count);

/** Puts those frames below the node @p parent, and returns the node of the innermost. */
uint32_t symbols_enter(struct symbols *symbols, uint32_t parent, uint32_t site);

#endif
