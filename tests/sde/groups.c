#include "library.h"

#include <math.h>

static void extremes_start_from_the_first_member(void **state)
{
    long long five = 5, seven = 7, minus_four = -4;
    add_variable("5", INSTANT, &five);
    add_variable("7", INSTANT, &seven);
    add_variable("-4", INSTANT, &minus_four);
    add_to_group("5", "min", PAPI_SDE_MIN);
    add_to_group("7", "min", PAPI_SDE_MIN);
    add_to_group("-4", "max", PAPI_SDE_MAX);
    assert_reads(running_set_named("min", "max"), 5, -4);
}

static void a_double_makes_every_group_above_it_a_double(void **state)
{
    double real = 0.5;
    long long two = 2;
    assert_ok(papi_sde_register_counter(library, "real", INSTANT, PAPI_SDE_double, &real));
    add_variable("two", INSTANT, &two);
    add_to_group("real", "inner", PAPI_SDE_SUM);
    add_to_group("real", "inner", PAPI_SDE_SUM);
    add_to_group("two", "outer", PAPI_SDE_MAX);
    add_to_group("inner", "outer", PAPI_SDE_MAX);
    int set = running_set_named("outer");
    assert_true(read_double(set) == 2.0);
    real = 1.25;
    assert_true(read_double(set) == 2.5);
    real = NAN;
    assert_true(isnan(read_double(set)));
}

static void a_negative_integer_keeps_its_sign_beside_a_double(void **state)
{
    double real = 0.5;
    long long minus_four = -4;
    assert_ok(papi_sde_register_counter(library, "real", INSTANT, PAPI_SDE_double, &real));
    add_variable("-4", INSTANT, &minus_four);
    add_to_group("real", "sum", PAPI_SDE_SUM);
    add_to_group("-4", "sum", PAPI_SDE_SUM);
    assert_near(read_double(running_set_named("sum")), -3.5, 0);
}

static void start_and_reset_rebase_the_members_for_that_set_alone(void **state)
{
    long long value = 100;
    add_variable("v", DELTA, &value);
    add_to_group("v", "inner", PAPI_SDE_SUM);
    add_to_group("inner", "outer", PAPI_SDE_SUM);
    int first = running_set_named("outer");
    value += 1;
    int second = running_set_named("outer");
    value += 2;
    assert_reads(first, 3);
    assert_ok(PAPI_reset(first));
    assert_reads(first, 0);
    assert_reads(second, 2);
}

static void a_placeholder_becomes_a_group_with_any_operation(void **state)
{
    long long three = 3, nine = 9;
    int set = running_set_named("max", "min");
    add_variable("3", INSTANT, &three);
    add_variable("9", INSTANT, &nine);
    add_to_group("3", "max", PAPI_SDE_MAX);
    add_to_group("9", "max", PAPI_SDE_MAX);
    add_to_group("max", "min", PAPI_SDE_MIN);
    add_to_group("3", "min", PAPI_SDE_MIN);
    assert_reads(set, 9, 3);
}

static void a_group_cannot_contain_itself_or_change_its_kind(void **state)
{
    long long one = 1;
    add_variable("v", INSTANT, &one);
    add_to_group("v", "a", PAPI_SDE_SUM);
    add_to_group("a", "b", PAPI_SDE_SUM);
    code_of("placeholder");
    add_to_group("placeholder", "a", PAPI_SDE_SUM);
    const struct {
        const char *member, *group;
        uint32_t operation;
    } refused[] = {
        {"a", "a", PAPI_SDE_SUM}, {"b", "a", PAPI_SDE_SUM},  {"b", "placeholder", PAPI_SDE_SUM},
        {"a", "v", PAPI_SDE_SUM}, {"v", "a", PAPI_SDE_MAX},  {"unknown", "new", PAPI_SDE_SUM},
        {"v", "new", 3},          {"v", NULL, PAPI_SDE_SUM}, {NULL, "a", PAPI_SDE_SUM},
    };
    for (size_t i = 0; i < LENGTH(refused); i++)
        assert_int_equal(papi_sde_add_counter_to_group(library, refused[i].member, refused[i].group,
                                                       refused[i].operation),
                         SDE_EINVAL);
    assert_string_equal(listing(), "v a b placeholder ");
    assert_int_equal(read_now("b"), 1);
}

static void only_numbers_count_and_a_group_without_any_is_absent(void **state)
{
    void *recorder = new_recorder("r");
    new_counting_set("s");
    code_of("later");
    const char *members[] = {"r", "r:MAX", "s", "later"};
    for (size_t i = 0; i < LENGTH(members); i++)
        add_to_group(members[i], "g", PAPI_SDE_SUM);
    int set = running_set_named("g");
    record(recorder, 500);
    assert_reads(set, 0);
    assert_int_equal(quality_of(set, 0).status, PAPILLON_ABSENT);

    add_to_group("r:CNT", "g", PAPI_SDE_SUM);
    assert_ok(papi_sde_inc_counter(new_counter("later", DELTA), 20));
    assert_reads(set, 21);
}

static void groups_nest_64_deep(void **state)
{
    long long one = 1;
    char inner[16], outer[16];
    add_variable("0", INSTANT, &one);
    for (int depth = 1; depth <= 65; depth++) {
        snprintf(inner, sizeof inner, "%d", depth - 1);
        snprintf(outer, sizeof outer, "%d", depth);
        assert_int_equal(papi_sde_add_counter_to_group(library, inner, outer, PAPI_SDE_SUM),
                         depth <= 64 ? SDE_OK : SDE_EINVAL);
    }
    int set = running_set_named("64");
    assert_reads(set, 1);

    add_to_group("0", "below", PAPI_SDE_SUM);
    add_to_group("below", "1", PAPI_SDE_SUM);
    assert_int_equal(PAPI_read(set, &one), PAPI_EINVAL);
    assert_contains(papillon_last_error(), "64 deep");
}

/* ---- Against a model ---- */

enum { LEAVES = 6, NODES = 12, MOST_MEMBERS = 6, READERS = 2 };

static struct node {
    char name[8];
    long long value, baselines[READERS];
    int member_count, members[MOST_MEMBERS];
    bool exists, is_delta;
} nodes[NODES];

static uint32_t operation_of(int group)
{
    return (uint32_t)group % 3;
}

static bool model_value(int index, int reader, long long *result)
{
    const struct node *node = &nodes[index];
    if (index < LEAVES) {
        *result = node->value - (node->is_delta ? node->baselines[reader] : 0);
        return node->exists;
    }
    bool any = false;
    *result = 0;
    for (int i = 0; i < node->member_count; i++) {
        long long part;
        if (!model_value(node->members[i], reader, &part))
            continue;
        if (operation_of(index) == PAPI_SDE_SUM)
            *result += part;
        else if (!any || (operation_of(index) == PAPI_SDE_MAX ? part > *result : part < *result))
            *result = part;
        any = true;
    }
    return any;
}

static bool model_contains(int outer, int inner)
{
    bool found = outer == inner;
    for (int i = 0; i < nodes[outer].member_count; i++)
        found |= model_contains(nodes[outer].members[i], inner);
    return found;
}

static void unregister(int index)
{
    assert_int_equal(papi_sde_unregister_counter(library, nodes[index].name),
                     nodes[index].exists ? SDE_OK : SDE_EINVAL);
    nodes[index].exists = false;
    nodes[index].member_count = 0;
    memset(nodes[index].baselines, 0, sizeof nodes[index].baselines);
    for (struct node *group = nodes; group < nodes + NODES; group++)
        for (int i = group->member_count; i-- > 0;)
            if (group->members[i] == index)
                group->members[i] = group->members[--group->member_count];
}

static void add_member(int member, int index)
{
    struct node *group = &nodes[index];
    if (!nodes[member].exists || group->member_count == MOST_MEMBERS)
        return;
    bool is_cycle = model_contains(member, index);
    assert_int_equal(papi_sde_add_counter_to_group(library, nodes[member].name, group->name,
                                                   operation_of(index)),
                     is_cycle ? SDE_EINVAL : SDE_OK);
    if (!is_cycle) {
        group->exists = true;
        group->members[group->member_count++] = member;
    }
}

static void change_something(uint64_t *seed)
{
    int any = (int)(next_random(seed) % NODES), choice = (int)(next_random(seed) % 10);
    struct node *leaf = &nodes[any % LEAVES];
    if (choice == 0) {
        unregister(any);
    } else if (choice < 5) {
        add_member(any, LEAVES + (int)(next_random(seed) % (NODES - LEAVES)));
    } else if (leaf->exists) {
        leaf->value += (long long)(next_random(seed) % 200) - 100;
    } else {
        leaf->exists = true;
        leaf->is_delta = next_random(seed) % 3;
        add_variable(leaf->name, leaf->is_delta ? DELTA : INSTANT, &leaf->value);
    }
}

static void random_groups_agree_with_a_model(void **state)
{
    const char *names[NODES + 1] = {NULL};
    for (int i = 0; i < NODES; i++) {
        snprintf(nodes[i].name, sizeof nodes[i].name, "n%d", i);
        names[i] = nodes[i].name;
    }
    int sets[READERS] = {started(add_names(empty_set(), names)),
                         started(add_names(empty_set(), names))};
    uint64_t seed = 1;
    for (int step = 0; step < 5000; step++) {
        change_something(&seed);
        int reader = (int)(next_random(&seed) % READERS);
        bool accumulates = next_random(&seed) % 4 == 0;
        long long values[NODES] = {0}, expected;
        assert_ok((accumulates ? PAPI_accum : PAPI_read)(sets[reader], values));
        for (int i = 0; i < NODES; i++) {
            model_value(i, reader, &expected);
            assert_int_equal(values[i], nodes[i].exists ? expected : -1);
        }
        for (int i = 0; accumulates && i < LEAVES; i++)
            nodes[i].baselines[reader] = nodes[i].exists ? nodes[i].value : 0;
    }
}

int test_groups(void)
{
    const struct CMUnitTest groups[] = {
        SDE_TEST(extremes_start_from_the_first_member),
        SDE_TEST(a_double_makes_every_group_above_it_a_double),
        SDE_TEST(a_negative_integer_keeps_its_sign_beside_a_double),
        SDE_TEST(start_and_reset_rebase_the_members_for_that_set_alone),
        SDE_TEST(a_placeholder_becomes_a_group_with_any_operation),
        SDE_TEST(a_group_cannot_contain_itself_or_change_its_kind),
        SDE_TEST(only_numbers_count_and_a_group_without_any_is_absent),
        SDE_TEST(groups_nest_64_deep),
        SDE_TEST(random_groups_agree_with_a_model),
    };
    return cmocka_run_group_tests(groups, NULL, NULL);
}
