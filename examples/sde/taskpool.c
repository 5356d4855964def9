/* A toy library with software-defined events. It links libsde, and knows nothing of libpapi. */
#include "taskpool.h"

#include <sde_lib.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE = 1024 };

static papi_handle_t library;
static long long bytes_used;
static void *small_tasks, *large_tasks, *sizes, *distinct_sizes;

static long long kibibytes_used(void *bytes)
{
    long long bits;
    GET_DOUBLE_SDE(bits) = (double)*(long long *)bytes / 1024;
    return bits;
}

/* Both the listing hook and the library itself call this, so the two always agree. */
static papi_handle_t register_events(const papi_sde_fptr_struct_t *sde)
{
    const int delta = PAPI_SDE_RO | PAPI_SDE_DELTA;
    library = sde->init("TaskPool");

    sde->register_counter(library, "bytes", delta, PAPI_SDE_long_long, &bytes_used);
    sde->describe_counter(library, "bytes", "Scratch memory that tasks have used");
    sde->register_counter_cb(library, "KiB", delta, PAPI_SDE_double, kibibytes_used, &bytes_used);
    sde->describe_counter(library, "KiB", "The same in KiB, as a double");

    sde->create_counter(library, "tasks::size<1024", delta, &small_tasks);
    sde->create_counter(library, "tasks::size>=1024", delta, &large_tasks);
    sde->add_counter_to_group(library, "tasks::size<1024", "tasks", PAPI_SDE_SUM);
    sde->add_counter_to_group(library, "tasks::size>=1024", "tasks", PAPI_SDE_SUM);
    sde->describe_counter(library, "tasks", "Tasks that have run");

    sde->create_recorder(library, "sizes", sizeof(int), papi_sde_compare_int, &sizes);
    sde->describe_counter(library, "sizes", "The size of each task, in order");
    sde->create_counting_set(library, "distinct_sizes", &distinct_sizes);
    sde->describe_counter(library, "distinct_sizes", "How often each size has occurred");
    return library;
}

papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *fptr_struct)
{
    return register_events(fptr_struct);
}

void taskpool_open(void)
{
    papi_sde_fptr_struct_t sde;
    POPULATE_SDE_FPTR_STRUCT(sde);
    register_events(&sde);
}

int taskpool_run(int size)
{
    char *scratch = malloc((size_t)size);
    if (!scratch)
        return -1;
    memset(scratch, 1, (size_t)size);
    free(scratch);

    bytes_used += size;
    papi_sde_inc_counter(size < LARGE ? small_tasks : large_tasks, 1);
    papi_sde_record(sizes, sizeof size, &size);
    papi_sde_counting_set_insert(distinct_sizes, sizeof size, sizeof size, &size, 0);
    return 0;
}

void taskpool_close(void)
{
    papi_sde_shutdown(library);
}
