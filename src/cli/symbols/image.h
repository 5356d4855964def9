/* An ELF file in memory, and the way to its separate debug file. */
#ifndef CLI_SYMBOLS_IMAGE_H
#define CLI_SYMBOLS_IMAGE_H

#include "cli/symbols/libdw.h"

#include <sys/stat.h>

/** All zero is a closed one. */
struct image {
    Elf *elf;
    void *copy; /* of the vDSO, which has no file */
    int fd;
    struct stat status; /* when it was opened */
};

/** False, with errno, unless it is a regular file in ELF. */
bool image_open(struct image *image, const char *path);

/** Our own vDSO, which is that of each process of our kind. */
bool image_open_vdso(struct image *image);

/** Opens the debug file of @p image, which is at @p path. It looks on this machine only. */
bool image_open_debug(struct image *debug, const struct image *image, const char *path);

void image_close(struct image *image);

/** Whether nothing has written to the open file. Otherwise its memory must not be touched. */
bool image_is_intact(const struct image *image);

bool image_has_build_id(const struct image *image, const void *id, size_t size);

/** The section of this name and its header; NULL if it is absent or empty. */
Elf_Scn *image_section(const struct image *image, const char *name, GElf_Shdr *header);

#endif
