/* A link with a list of its own: Linux's components, and after them 18 made-up ones. */
#include "support/test.h"

#include "backends/all.h"

enum { MADE_UP = 18 };

/* The one event of made-up component i counts the ticks, i + 1 times over. */
static struct meter {
    char name[16];
    struct ppl_backend_ops ops;
    PAPI_component_info_t info;
    int probes, open_groups;
} meters[MADE_UP];

static uint64_t ticks;

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    ((struct meter *)self->variant)->probes++;
    return PAPI_OK;
}

static int resolve(const char *name, struct ppl_event *event)
{
    return strcmp(name, "ticks") == 0 ? PAPI_OK : PAPI_ENOEVNT;
}

static int configure(void **group, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    struct meter *meter = (struct meter *)counters->event->backend->variant;
    meter->open_groups += !*group;
    *group = meter;
    return PAPI_OK;
}

static void close_group(void *group)
{
    ((struct meter *)group)->open_groups--;
}

static int sample(void *group, struct ppl_sample *samples, unsigned reasons)
{
    samples->value = ticks * (uint64_t)((struct meter *)group - meters + 1);
    return PAPI_OK;
}

static int start(void *group, struct ppl_sample *samples)
{
    return sample(group, samples, 0);
}

static struct ppl_component of_linux[] = {PPL_LINUX_BACKENDS(PPL_COMPONENT)};
static struct ppl_component list[LENGTH(of_linux) + MADE_UP + 1];

struct ppl_component *ppl_linked_components(void)
{
    return list;
}

static int make_list(void **state)
{
    memcpy(list, of_linux, sizeof of_linux);
    for (int i = 0; i < MADE_UP; i++) {
        struct meter *meter = &meters[i];
        snprintf(meter->name, sizeof meter->name, "meter%d", i);
        meter->ops = (struct ppl_backend_ops){.name = meter->name,
                                              .short_name = meter->name,
                                              .description = "",
                                              .variant = meter,
                                              .needs_prefix = true,
                                              .probe = probe,
                                              .resolve = resolve,
                                              .configure = configure,
                                              .close = close_group,
                                              .start = start,
                                              .read = sample,
                                              .stop = sample};
        list[LENGTH(of_linux) + i] = (struct ppl_component){&meter->ops, &meter->info};
    }
    return 0;
}

static const char *event_of(int meter)
{
    static char name[32];
    snprintf(name, sizeof name, "meter%d:::ticks", meter);
    return name;
}

static int init(void **state)
{
    for (int i = 0; i < MADE_UP; i++)
        meters[i].probes = 0;
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

static int shut_down(void **state)
{
    PAPI_shutdown();
    for (int i = 0; i < MADE_UP; i++)
        assert_int_equal(meters[i].open_groups, 0);
    return 0;
}

static void released_components_keep_their_indexes(void **state)
{
    static const char *const released[] = {"perf_event",   "rusage", "sensors_ppc",
                                           "powercap_ppc", "sde",    "sysdetect"};
    for (size_t i = 0; i < LENGTH(released); i++)
        assert_int_equal(PAPI_get_component_index(released[i]), i);
    assert_int_equal(PAPI_num_components(), LENGTH(list) - 1);
    assert_int_equal(PAPI_get_component_index("meter17"), LENGTH(list) - 2);
    assert_int_equal(PAPI_get_component_index("meter18"), PAPI_ENOCMP);
    assert_contains(papillon_last_error(), "meter16, meter17");
}

static void one_set_counts_them_all(void **state)
{
    int set = PAPI_NULL;
    long long values[MADE_UP];
    assert_int_equal(PAPI_create_eventset(&set), PAPI_OK);
    for (int i = 0; i < MADE_UP; i++)
        assert_int_equal(PAPI_add_named_event(set, event_of(i)), PAPI_OK);
    ticks += 7;
    assert_int_equal(PAPI_start(set), PAPI_OK);
    ticks += 100;
    assert_int_equal(PAPI_stop(set, values), PAPI_OK);
    for (int i = 0; i < MADE_UP; i++)
        assert_int_equal(values[i], 100 * (i + 1));

    assert_int_equal(PAPI_remove_named_event(set, event_of(0)), PAPI_OK);
    assert_int_equal(meters[0].open_groups, 0);
    assert_int_equal(PAPI_start(set), PAPI_OK);
    ticks += 3;
    assert_int_equal(PAPI_read(set, values), PAPI_OK);
    for (int i = 1; i < MADE_UP; i++)
        assert_int_equal(values[i - 1], 3 * (i + 1));
}

static void only_the_one_in_use_is_started(void **state)
{
    assert_int_equal(PAPI_query_named_event(event_of(11)), PAPI_OK);
    for (int i = 0; i < MADE_UP; i++)
        assert_int_equal(meters[i].probes, i == 11);
}

static void the_last_can_be_disabled_alone(void **state)
{
    PAPI_shutdown();
    assert_int_equal(PAPI_disable_component_by_name("meter17"), PAPI_OK);
    assert_int_equal(init(state), 0);
    assert_int_equal(PAPI_query_named_event(event_of(17)), PAPI_ENOEVNT);
    assert_contains(papillon_last_error(), "the program disabled it");
    assert_int_equal(PAPI_query_named_event(event_of(16)), PAPI_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(released_components_keep_their_indexes, init, shut_down),
        cmocka_unit_test_setup_teardown(one_set_counts_them_all, init, shut_down),
        cmocka_unit_test_setup_teardown(only_the_one_in_use_is_started, init, shut_down),
        cmocka_unit_test_setup_teardown(the_last_can_be_disabled_alone, init, shut_down),
    };
    return cmocka_run_group_tests(tests, make_list, NULL);
}
