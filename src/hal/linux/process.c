/* The running program: its segments and libraries. */
#include "hal/system.h"

#include "common/base.h"
#include "hal/linux/calls.h"
#include "hal/memory.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>

static void note_segments(const struct dl_phdr_info *object, PAPI_address_map_t *map)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        char *start = (char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type != PT_LOAD)
            continue;
        /* Segments come in order of address, and a linker may make several of a kind. */
        if (segment->p_flags & PF_X) {
            map->text_start = map->text_start ? map->text_start : start;
            map->text_end = start + segment->p_memsz;
        } else if (segment->p_flags & PF_W) {
            map->data_start = map->data_start ? map->data_start : start;
            map->data_end = map->bss_start = start + segment->p_filesz;
            map->bss_end = start + segment->p_memsz;
        }
    }
}

/* The loader lists the program first. */
static int note_program(struct dl_phdr_info *object, size_t size, void *map)
{
    (void)size;
    note_segments(object, map);
    return 1;
}

int ppl_hal_executable_info(PAPI_exe_info_t *info)
{
    memset(info, 0, sizeof *info);
    if (readlink("/proc/self/exe", info->fullname, sizeof info->fullname - 1) < 0)
        return -errno;
    PPL_SET_TEXT(info->address_info.name, basename(info->fullname));
    dl_iterate_phdr(note_program, &info->address_info);
    return 0;
}

static int note_library(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    PAPI_shlib_info_t *info = data;
    if (!strchr(object->dlpi_name, '/')) /* the program, or the kernel's vDSO */
        return 0;
    PAPI_address_map_t *maps = ppl_hal_resize(info->map, (size_t)info->count + 1, sizeof *maps);
    if (!maps)
        return -ENOMEM;
    info->map = maps;
    PAPI_address_map_t *map = memset(&maps[info->count++], 0, sizeof *map);
    char path[PATH_MAX];
    PPL_SET_TEXT(map->name, realpath(object->dlpi_name, path) ? path : object->dlpi_name);
    note_segments(object, map);
    return 0;
}

int ppl_hal_library_info(PAPI_shlib_info_t *info)
{
    PAPI_shlib_info_t found = {0};
    int result = dl_iterate_phdr(note_library, &found);
    if (result)
        free(found.map);
    else
        *info = found;
    return result;
}
