/* Reads the events of the TaskPool library through PAPI. */
#include "taskpool.h"

#include <papi.h>
#include <sde_lib.h>
#include <stdio.h>
#include <stdlib.h>

enum { TASKS, KIB, MEDIAN, DISTINCT, EVENTS };

static const char *const names[EVENTS] = {
    "sde:::TaskPool::tasks",
    "sde:::TaskPool::KiB",
    "sde:::TaskPool::sizes:MED",
    "sde:::TaskPool::distinct_sizes",
};

static void check(int status)
{
    if (status < PAPI_OK) {
        fprintf(stderr, "PAPI: %s\n", PAPI_strerror(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    int set = PAPI_NULL;
    long long values[EVENTS];
    taskpool_open();
    check(PAPI_library_init(PAPI_VER_CURRENT));
    check(PAPI_create_eventset(&set));
    for (int i = 0; i < EVENTS; i++)
        check(PAPI_add_named_event(set, names[i]));

    check(PAPI_start(set));
    for (int i = 0; i < 300; i++)
        if (taskpool_run(512 << i % 3) != 0)
            return EXIT_FAILURE;
    check(PAPI_stop(set, values));

    /* Order statistics and counting sets come as memory that the reader frees. */
    int *median = GET_SDE_RECORDER_ADDRESS(values[MEDIAN], int);
    printf("%lld tasks used %.1f KiB; the median size was %d\n", values[TASKS],
           GET_DOUBLE_SDE(values[KIB]), *median);
    free(median);
    cset_list_object_t *size = GET_SDE_RECORDER_ADDRESS(values[DISTINCT], cset_list_object_t);
    while (size) {
        cset_list_object_t *next = size->next;
        printf("%u of size %d\n", size->count, *(int *)size->ptr);
        free(size->ptr);
        free(size);
        size = next;
    }

    taskpool_close();
    PAPI_shutdown();
    return EXIT_SUCCESS;
}
