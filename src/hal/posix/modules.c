#include "hal/modules.h"

#include <link.h>
#include <stddef.h>

struct search {
    uintptr_t address;
    void (*visit)(const char *soname, void *argument);
    void *argument;
    bool is_past_program;
    struct ppl_hal_module found;
};

static void visit_needs(const ElfW(Dyn) * entries, uintptr_t base, const struct search *search)
{
    uintptr_t names = 0;
    for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr;
    if (names < base) /* the loader does not relocate a table that is read-only */
        names += base;
    for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            search->visit((const char *)(names + entry->d_un.d_val), search->argument);
}

static int look_at(struct dl_phdr_info *loaded, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    struct ppl_hal_module module = {.start = UINTPTR_MAX, .is_program = !search->is_past_program};
    search->is_past_program = true;

    const ElfW(Dyn) *entries = NULL;
    for (size_t i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        uintptr_t start = loaded->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            entries = (const ElfW(Dyn) *)start;
        if (segment->p_type == PT_LOAD) { /* these come in the order of their addresses */
            module.start = start < module.start ? start : module.start;
            module.end = start + segment->p_memsz;
        }
    }
    bool is_found = module.start <= search->address && search->address < module.end;
    if (entries && (is_found || !search->address))
        visit_needs(entries, loaded->dlpi_addr, search);
    if (is_found)
        search->found = module;
    return is_found;
}

struct ppl_hal_module ppl_hal_list_needs(const void *address,
                                         void (*visit)(const char *soname, void *argument),
                                         void *argument)
{
    struct search search = {.address = (uintptr_t)address, .visit = visit, .argument = argument};
    dl_iterate_phdr(look_at, &search);
    return search.found;
}
