/* Any text as PAPI_EVENTS: what is chosen from it must be countable together. */
#include "fuzz.h"

#include "regions/events.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *list = strndup((const char *)data, size);
    FUZZ_CHECK(list && setenv("PAPI_EVENTS", list, 1) == 0);
    FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    FUZZ_CHECK(ppl_metrics_choose(true) == PAPI_OK);

    /* There is always the rusage component to fall back on. */
    FUZZ_CHECK(ppl_metrics.count > PPL_FIRST_EVENT);
    struct ppl_hidden_set set = {0};
    FUZZ_CHECK(ppl_metrics_new_set(&set) == PAPI_OK);
    for (unsigned i = PPL_FIRST_EVENT; i < ppl_metrics.count; i++) {
        const char *name = ppl_metrics.items[i].name;
        if (ppl_metrics.items[i].is_operand)
            continue;
        FUZZ_CHECK(!strpbrk(name, ", ") && PAPI_add_named_event(set.handle, name) == PAPI_OK);
        /* The file has one member for each metric. */
        for (unsigned earlier = 0; earlier < i; earlier++)
            FUZZ_CHECK(strcmp(name, ppl_metrics.items[earlier].name) != 0);
    }
    PAPI_shutdown();
    free(list);
    return 0;
}
