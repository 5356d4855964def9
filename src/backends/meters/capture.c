/* The calls of papillon_node.h. */
#include "backends/meters/component.h"
#include "common/error.h"
#include "hal/files.h"

#include <papillon_node.h>

struct listing {
    void (*visit)(const char *path, void *argument);
    void *argument;
};

/* The PMU and the CPUs' topology are always the host's. */
static void offer(const char *path, void *argument)
{
    const struct listing *listing = argument;
    if (*path && !strstr(path, "/event_source/") && !strstr(path, "/topology/"))
        listing->visit(path, listing->argument);
}

static int list_component(const struct ppl_meters *meters, struct listing *listing)
{
    struct ppl_catalog catalog = {.status = PAPI_OK, .on_read = offer, .argument = listing};
    meters->find(&catalog);
    for (const struct ppl_meter *meter = catalog.first; meter; meter = meter->next) {
        for (const struct ppl_source *source = meter->sources; source; source = source->next)
            offer(source->path, listing);
        if (meter->row->kind == PPL_LIMIT && meter->sources) {
            offer(ppl_source_beside(meter->sources, meter->lowest).path, listing);
            offer(ppl_source_beside(meter->sources, meter->highest).path, listing);
        }
    }
    /* A folder that may not be listed then fails to be read in the same way. */
    offer(catalog.refused, listing);
    int status = catalog.status;
    ppl_catalog_clear(&catalog);
    return status;
}

int papillon_list_node_files(void (*visit)(const char *path, void *argument), void *argument)
{
    if (!visit)
        return ppl_fail(PAPI_EINVAL, "the function to call for each file is NULL; pass one");
    struct listing listing = {visit, argument};
    int status = PAPI_OK;
    for (const struct ppl_component *each = ppl_linked_components(); each->ops; each++) {
        int result = each->ops->probe == ppl_meters_probe
                         ? list_component(each->ops->variant, &listing)
                         : PAPI_OK;
        status = status == PAPI_OK ? result : status;
    }
    return status;
}

long papillon_read_node_file(const char *path, void *bytes, size_t size)
{
    int fd = path && bytes ? ppl_hal_file_open(path, false) : -EINVAL;
    if (fd < 0)
        return fd;
    long length = ppl_hal_file_read_all(fd, bytes, size, 0);
    ppl_hal_file_close(fd);
    return length;
}
