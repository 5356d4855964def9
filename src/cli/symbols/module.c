#include "cli/symbols/module.h"

#include "cli/support/memory.h"
#include "cli/symbols/names.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct module {
    char *path;
    struct file_mark mark;
    enum lack lack;
    bool is_described, has_sought_debug;

    struct image image, debug;
    GElf_Phdr *segments;
    size_t segment_count;
    Dwarf_CFI *frames;
    Dwarf *dwarf;
    struct names names;
    struct lines *lines;
};

/* The kernel's names for memory that no file on a disk backs. */
static bool is_fileless(const char *path)
{
    static const char *const starts[] = {"//anon", "/memfd:", "/dev/zero", "/anon_hugepage",
                                         "/SYSV"};
    for (size_t i = 0; i < CLI_COUNT_OF(starts); i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return true;
    return path[0] != '/';
}

static bool is_marked(const struct image *image, const struct file_mark *mark, time_t began)
{
    if (mark->build_id_size)
        return image_has_build_id(image, mark->build_id, mark->build_id_size);
    /* Layered file systems give a file more than one inode, so that alone proves nothing. */
    return !mark->inode || mark->inode == image->status.st_ino ||
           image->status.st_ctime < began - 1;
}

static enum lack open_image(struct module *module, time_t began)
{
    if (strcmp(module->path, "[vdso]") == 0 && image_open_vdso(&module->image))
        return LACK_NOTHING;
    if (is_fileless(module->path))
        return LACK_ANY_FILE;
    if (!image_open(&module->image, module->path))
        return errno == ENOENT ? LACK_SAME_FILE : LACK_FILE;
    if (is_marked(&module->image, &module->mark, began))
        return LACK_NOTHING;
    image_close(&module->image);
    return LACK_SAME_FILE;
}

struct module *module_open(const char *path, const struct file_mark *mark, time_t began)
{
    struct module *module = cli_allocate(1, sizeof *module);
    *module = (struct module){.path = cli_copy(path), .mark = *mark};
    module->lack = open_image(module, began);
    GElf_Phdr segment;
    for (int i = 0; libdw.gelf_getphdr(module->image.elf, i, &segment); i++) {
        module->segments = cli_grow(module->segments, module->segment_count, sizeof segment);
        module->segments[module->segment_count++] = segment;
    }
    return module;
}

void module_close(struct module *module)
{
    lines_free(module->lines);
    names_clear(&module->names);
    libdw.dwarf_end(module->dwarf);
    libdw.dwarf_cfi_end(module->frames);
    image_close(&module->debug);
    image_close(&module->image);
    free(module->segments);
    free(module->path);
    free(module);
}

const char *module_path(const struct module *module)
{
    return module->path;
}

bool module_is_fileless(const struct module *module)
{
    return module->lack == LACK_ANY_FILE;
}

bool module_is(const struct module *module, const char *path, const struct file_mark *mark)
{
    return !memcmp(&module->mark, mark, sizeof *mark) && strcmp(module->path, path) == 0;
}

enum lack module_lack(const struct module *module)
{
    return module->is_described ? module->lack : LACK_NOTHING;
}

uint64_t module_offset(const struct module *module, uint64_t address)
{
    for (size_t i = 0; i < module->segment_count; i++) {
        const GElf_Phdr *segment = &module->segments[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return address - segment->p_vaddr + segment->p_offset;
    }
    return address;
}

static uint64_t address_of(const struct module *module, uint64_t offset)
{
    for (size_t i = 0; i < module->segment_count; i++) {
        const GElf_Phdr *segment = &module->segments[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    }
    return offset;
}

static bool is_readable(struct module *module)
{
    if (module->lack < LACK_FILE &&
        !(image_is_intact(&module->image) && image_is_intact(&module->debug)))
        module->lack = LACK_SAME_FILE;
    return module->lack < LACK_FILE;
}

static const struct image *debug_image(struct module *module)
{
    GElf_Shdr header;
    if (!module->has_sought_debug && !image_section(&module->image, ".debug_info", &header))
        image_open_debug(&module->debug, &module->image, module->path);
    module->has_sought_debug = true;
    return module->debug.elf ? &module->debug : &module->image;
}

static Dwarf *dwarf_of(struct module *module)
{
    if (!module->dwarf)
        module->dwarf = libdw.dwarf_begin_elf(debug_image(module)->elf, DWARF_C_READ, NULL);
    return module->dwarf;
}

static Dwarf_Frame *frame_at(struct module *module, uint64_t address)
{
    Dwarf_Frame *frame;
    GElf_Shdr header;
    if (!module->frames)
        module->frames = libdw.dwarf_getcfi_elf(module->image.elf);
    if (!libdw.dwarf_cfi_addrframe(module->frames, address, &frame) ||
        (image_section(debug_image(module), ".debug_frame", &header) &&
         !libdw.dwarf_cfi_addrframe(libdw.dwarf_getcfi(dwarf_of(module)), address, &frame)))
        return frame;
    return NULL;
}

Dwarf_Frame *module_frame(struct module *module, uint64_t offset)
{
    return is_readable(module) ? frame_at(module, address_of(module, offset)) : NULL;
}

bool module_is_loaders_entry(const struct module *module, uint64_t offset)
{
    enum { ENTRY_SIZE = 256 };
    GElf_Ehdr header;
    /* Older linkers give any library an entry: the start of its code. */
    const char *name = basename(module->path);
    return (!strncmp(name, "ld-", 3) || !strncmp(name, "ld64.so", 7)) && module->lack < LACK_FILE &&
           libdw.gelf_getehdr(module->image.elf, &header) &&
           address_of(module, offset) - header.e_entry < ENTRY_SIZE;
}

/** By the index of .eh_frame, which stripping leaves. @p address itself, if that does not tell. */
static uint64_t start_of_function(struct module *module, uint64_t address)
{
    static const unsigned char usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                          DW_EH_PE_datarel | DW_EH_PE_sdata4};
    enum { HEADER_SIZE = 12, ROW_SIZE = 8 };
    GElf_Shdr header;
    Elf_Data *index =
        libdw.elf_getdata(image_section(&module->image, ".eh_frame_hdr", &header), NULL);
    Dwarf_Frame *frame = frame_at(module, address);
    bool is_covered = frame != NULL;
    free(frame);
    if (!is_covered || !index || index->d_size < HEADER_SIZE ||
        memcmp(index->d_buf, usual, sizeof usual) != 0)
        return address;

    uint64_t found = address;
    for (size_t low = 0, high = (index->d_size - HEADER_SIZE) / ROW_SIZE; low < high;) {
        size_t middle = (low + high) / 2;
        int32_t distance;
        memcpy(&distance, (char *)index->d_buf + HEADER_SIZE + middle * ROW_SIZE, sizeof distance);
        uint64_t start = header.sh_addr + (uint64_t)distance;
        if (start <= address) {
            found = start;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

static void read_contents(struct module *module)
{
    GElf_Shdr header;
    const struct image *debug = debug_image(module);
    names_read(&module->names, &module->image, &module->debug);
    module->lines = lines_new(dwarf_of(module));
    if (module->image.copy)
        return;
    if (!module->names.are_complete)
        module->lack = LACK_SYMBOLS;
    else if (!image_section(debug, ".debug_line", &header))
        module->lack = LACK_LINES;
}

static char *name_at(struct module *module, uint64_t address, const struct scope *scope)
{
    char *name = names_find(&module->names, address);
    if (name || scope->symbol)
        return name ? name : readable_name(scope->symbol);
    uint64_t start = start_of_function(module, address);
    name = names_find(&module->names, start);
    return name ? name : cli_print("%s+0x%" PRIx64, basename(module->path), start);
}

size_t module_describe(struct module *module, uint64_t offset, char **name,
                       struct scope scopes[LINES_MAX_SCOPES])
{
    module->is_described = true;
    if (!is_readable(module)) {
        scopes[0] = (struct scope){0};
        *name = module->lack == LACK_ANY_FILE
                    ? cli_copy("[code made at run time]")
                    : cli_print("%s+0x%" PRIx64, basename(module->path), offset);
        return 1;
    }
    if (!module->lines)
        read_contents(module);
    uint64_t address = address_of(module, offset);
    size_t count = lines_find(module->lines, address, scopes);
    *name = name_at(module, address, &scopes[0]);
    return count;
}
