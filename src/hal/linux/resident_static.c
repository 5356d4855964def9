/* libpapi.a may be part of a plugin, which is then made to stay as libpapi.so does. */
#include "hal/linux/loader.h"
#include "hal/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

void ppl_hal_stay_loaded(void)
{
    Dl_info symbol;
    struct link_map *object = NULL;
    /* The program itself has no name here. */
    if (!dladdr1((void *)ppl_hal_stay_loaded, &symbol, (void **)&object, RTLD_DL_LINKMAP) ||
        !*object->l_name)
        return;
    ppl_hal_open_library(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
