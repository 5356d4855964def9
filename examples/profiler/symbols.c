/* From an address to a function, by the ELF symbol table, which knows static functions too. */
#include "symbols.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Addresses come sorted, so each file is mapped once. */
static const char *image_of(const struct link_map *object)
{
    static const struct link_map *mapped;
    static const char *image;
    if (object == mapped)
        return image;
    mapped = object;
    image = NULL;

    int fd = open(object->l_name[0] ? object->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat file;
    void *bytes = fstat(fd, &file)
                      ? MAP_FAILED
                      : mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    image = bytes == MAP_FAILED ? NULL : bytes;
    return image;
}

static const char *find_in(const char *image, ElfW(Addr) address)
{
    const ElfW(Ehdr) *header = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
                address - symbols[i].st_value < symbols[i].st_size)
                return image + sections[table->sh_link].sh_offset + symbols[i].st_name;
    }
    return NULL;
}

const char *function_at(const void *address)
{
    Dl_info place;
    struct link_map *object = NULL;
    if (!dladdr1(address, &place, (void **)&object, RTLD_DL_LINKMAP))
        return "(unknown)";
    const char *image = image_of(object);
    const char *name = image ? find_in(image, (ElfW(Addr))address - object->l_addr) : NULL;
    return name ? name : place.dli_sname ? place.dli_sname : basename(place.dli_fname);
}
