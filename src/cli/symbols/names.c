#include "cli/symbols/names.h"

#include "cli/support/memory.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void add(struct names *names, struct name name, struct span span)
{
    span.item = (uint32_t)names->spans.count;
    names->list = cli_grow(names->list, span.item, sizeof name);
    names->list[span.item] = name;
    spans_add(&names->spans, span);
}

/* Of aliases, programmers know the one with the fewest underscores, and then the shortest. */
static uint32_t rank_of(const char *name)
{
    return UINT32_MAX - (uint32_t)(strspn(name, "_") << 16) - (uint32_t)strcspn(name, "@");
}

static bool read_symbols(struct names *names, const struct image *image, const char *table)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Data *data = libdw.elf_getdata(image_section(image, table, &header), NULL);
    for (int i = 0; data && libdw.gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
            symbol.st_shndx == SHN_UNDEF || (type == STT_NOTYPE && !symbol.st_size))
            continue;
        const char *name = libdw.elf_strptr(image->elf, header.sh_link, symbol.st_name);
        /* One without a size still names the function that starts there. */
        uint64_t end = symbol.st_value + (symbol.st_size ? symbol.st_size : 1);
        if (name && *name)
            add(names, (struct name){.symbol = name},
                (struct span){.start = symbol.st_value, .end = end, .rank = rank_of(name)});
    }
    return data != NULL;
}

static const struct stub_layout {
    unsigned machine, relocation;
    const char *section;
    uint64_t header_size;
} stub_layouts[] = {
    {EM_X86_64, R_X86_64_JUMP_SLOT, ".plt.sec", 0},
    {EM_X86_64, R_X86_64_JUMP_SLOT, ".plt", 16},
    {EM_AARCH64, R_AARCH64_JUMP_SLOT, ".plt", 32},
};

/* Stubs are in the order of their slots in the table of addresses. */
static void read_stubs(struct names *names, const struct image *image,
                       const struct stub_layout *layout)
{
    enum { STUB_SIZE = 16, SLOT_SIZE = 8 };
    GElf_Shdr stubs, header;
    GElf_Rela slot;
    GElf_Sym symbol;
    Elf_Data *slots = libdw.elf_getdata(image_section(image, ".rela.plt", &header), NULL);
    Elf_Data *symbols = libdw.elf_getdata(image_section(image, ".dynsym", &header), NULL);
    if (!slots || !symbols || !image_section(image, layout->section, &stubs))
        return;
    uint64_t first = UINT64_MAX, size = layout->header_size;
    for (int i = 0; libdw.gelf_getrela(slots, i, &slot); i++, size += STUB_SIZE)
        first = slot.r_offset < first ? slot.r_offset : first;

    for (int i = 0; size == stubs.sh_size && libdw.gelf_getrela(slots, i, &slot); i++) {
        uint64_t offset = layout->header_size + (slot.r_offset - first) / SLOT_SIZE * STUB_SIZE;
        if (GELF_R_TYPE(slot.r_info) != layout->relocation || offset >= size ||
            !libdw.gelf_getsym(symbols, (int)GELF_R_SYM(slot.r_info), &symbol))
            continue;
        const char *name = libdw.elf_strptr(image->elf, header.sh_link, symbol.st_name);
        uint64_t start = stubs.sh_addr + offset;
        if (name)
            add(names, (struct name){name, .is_stub = true},
                (struct span){.start = start, .end = start + STUB_SIZE, .rank = 1});
    }
}

void names_read(struct names *names, const struct image *image, const struct image *debug)
{
    static const char *const stub_sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    names->are_complete =
        read_symbols(names, debug, ".symtab") || read_symbols(names, image, ".symtab");
    if (!names->are_complete)
        read_symbols(names, image, ".dynsym");

    GElf_Ehdr file;
    GElf_Shdr header;
    libdw.gelf_getehdr(image->elf, &file);
    for (size_t i = 0; i < CLI_COUNT_OF(stub_layouts); i++)
        if (stub_layouts[i].machine == file.e_machine)
            read_stubs(names, image, &stub_layouts[i]);
    for (size_t i = 0; i < CLI_COUNT_OF(stub_sections); i++)
        if (image_section(image, stub_sections[i], &header))
            add(names, (struct name){.symbol = "[plt]"},
                (struct span){.start = header.sh_addr, .end = header.sh_addr + header.sh_size});
    spans_sort(&names->spans);
}

void names_clear(struct names *names)
{
    free(names->spans.list);
    free(names->list);
    *names = (struct names){0};
}

char *names_find(const struct names *names, uint64_t address)
{
    const struct span *span = spans_find(&names->spans, address);
    if (!span)
        return NULL;
    char *name = readable_name(names->list[span->item].symbol);
    if (names->list[span->item].is_stub)
        cli_append(&name, "@plt");
    return name;
}

/** For free(); or NULL. Only a profile of C++ pays for loading its library. */
static char *demangled(const char *symbol)
{
    static char *(*demangle)(const char *symbol, char *buffer, size_t *size, int *status);
    static bool was_sought;
    if (!was_sought) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
        void *call = library ? dlsym(library, "__cxa_demangle") : NULL;
        memcpy(&demangle, &call, sizeof call);
        was_sought = true;
    }
    return demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
}

char *readable_name(const char *symbol)
{
    /* The numbers of clones change from build to build. OpenMP's outlined bodies keep theirs. */
    static const char *const suffixes[] = {"@",      ".cold",      ".constprop.", ".isra.",
                                           ".part.", ".lto_priv.", ".localalias", ".llvm."};
    char *name = cli_copy(symbol);
    for (size_t i = 0; i < CLI_COUNT_OF(suffixes); i++) {
        char *suffix = strstr(name, suffixes[i]);
        if (suffix && suffix != name)
            *suffix = '\0';
    }
    char *plain = strncmp(name, "_Z", 2) == 0 ? demangled(name) : NULL;
    if (!plain)
        return name;
    free(name);
    return plain;
}
