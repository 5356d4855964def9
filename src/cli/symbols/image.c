#include "cli/symbols/image.h"

#include "cli/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static const char debug_root[] = "/usr/lib/debug";

bool image_open(struct image *image, const char *path)
{
    GElf_Ehdr header;
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    Elf *elf = is_file ? libdw.elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
    if (is_file && libdw.gelf_getehdr(elf, &header)) {
        *image = (struct image){.elf = elf, .fd = fd, .status = status};
        return true;
    }
    libdw.elf_end(elf);
    close(fd);
    errno = ENOEXEC;
    return false;
}

bool image_open_vdso(struct image *image)
{
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return false;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    *image = (struct image){.copy = memcpy(cli_allocate(1, size), header, size), .fd = -1};
    image->elf = cli_need(libdw.elf_memory(image->copy, size));
    return true;
}

void image_close(struct image *image)
{
    if (!image->elf)
        return;
    libdw.elf_end(image->elf);
    if (!image->copy)
        close(image->fd);
    free(image->copy);
    *image = (struct image){.fd = -1};
}

bool image_is_intact(const struct image *image)
{
    struct stat now;
    return !image->elf || image->copy ||
           (fstat(image->fd, &now) == 0 && now.st_size == image->status.st_size &&
            !memcmp(&now.st_mtim, &image->status.st_mtim, sizeof now.st_mtim));
}

bool image_has_build_id(const struct image *image, const void *id, size_t size)
{
    const void *own;
    return libdw.dwelf_elf_gnu_build_id(image->elf, &own) == (ssize_t)size &&
           !memcmp(own, id, size);
}

Elf_Scn *image_section(const struct image *image, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (libdw.elf_getshdrstrndx(image->elf, &names))
        return NULL;
    for (Elf_Scn *section = NULL; (section = libdw.elf_nextscn(image->elf, section));) {
        if (!libdw.gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS)
            continue;
        const char *own = libdw.elf_strptr(image->elf, names, header->sh_name);
        if (own && strcmp(own, name) == 0)
            return section;
    }
    return NULL;
}

/* The CRC-32 of a debug link. */
static uint32_t checksum_of(const struct image *image)
{
    size_t size = 0;
    const char *bytes = libdw.elf_rawfile(image->elf, &size);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        sum ^= (unsigned char)bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return ~sum;
}

/** What the debug file must have: the build id or, without one, the checksum. */
struct wanted {
    const void *id;
    ssize_t id_size;
    GElf_Word checksum;
};

/** Takes over @p path. */
static bool open_if_wanted(struct image *debug, char *path, const struct wanted *wanted)
{
    GElf_Shdr header;
    struct image found = {0};
    bool is_wanted =
        image_open(&found, path) &&
        (image_section(&found, ".symtab", &header) ||
         image_section(&found, ".debug_info", &header)) &&
        (wanted->id_size > 0 ? image_has_build_id(&found, wanted->id, (size_t)wanted->id_size)
                             : checksum_of(&found) == wanted->checksum);
    if (is_wanted)
        *debug = found;
    else
        image_close(&found);
    free(path);
    return is_wanted;
}

static char *path_by_build_id(const unsigned char *id, ssize_t size)
{
    char *path = cli_print("%s/.build-id/%02x/", debug_root, id[0]);
    for (ssize_t i = 1; i < size; i++)
        cli_append(&path, "%02x", id[i]);
    cli_append(&path, ".debug");
    return path;
}

bool image_open_debug(struct image *debug, const struct image *image, const char *path)
{
    static const struct {
        const char *before, *after; /* the folder of the file */
    } places[] = {{"", ""}, {"", ".debug/"}, {debug_root, ""}};
    struct wanted wanted = {0};
    wanted.id_size = libdw.dwelf_elf_gnu_build_id(image->elf, &wanted.id);
    if (wanted.id_size > 0 &&
        open_if_wanted(debug, path_by_build_id(wanted.id, wanted.id_size), &wanted))
        return true;

    const char *link = libdw.dwelf_elf_gnu_debuglink(image->elf, &wanted.checksum);
    int folder = (int)(basename(path) - path);
    for (size_t i = 0; link && i < CLI_COUNT_OF(places); i++) {
        char *place =
            cli_print("%s%.*s%s%s", places[i].before, folder, path, places[i].after, link);
        if (open_if_wanted(debug, place, &wanted))
            return true;
    }
    return false;
}
