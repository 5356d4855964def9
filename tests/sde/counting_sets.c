#include "library.h"

#include <sys/mman.h>

static void an_element_is_its_key_and_type_and_the_first_copy_stays(void **state)
{
    void *elements = new_counting_set("s");
    int set = running_set_named("s");
    assert_reads(set, 0);
    assert_ok(papi_sde_counting_set_remove(elements, 3, "key", 1));
    assert_ok(papi_sde_counting_set_insert(elements, 10, 3, "key first", 1));
    assert_ok(papi_sde_counting_set_insert(elements, 10, 3, "key later", 1));
    assert_ok(papi_sde_counting_set_remove(elements, 3, "key", 2));
    assert_ok(papi_sde_counting_set_remove(elements, 2, "key", 1));

    long long value = read_one(set);
    const cset_list_object_t *only = block_of(value);
    assert_true(only->count == 2 && only->type_id == 1 && only->type_size == 10 && !only->next);
    assert_string_equal(only->ptr, "key first");
    take_list(value);
}

static void start_reset_and_accum_empty_it_and_a_read_does_not(void **state)
{
    void *elements = new_counting_set("s");
    assert_ok(papi_sde_counting_set_insert(elements, 20, 1, "a long enough element", 0));
    int set = running_set_named("s");
    assert_reads(set, 0);

    assert_ok(papi_sde_counting_set_insert(elements, 0, 0, "", 0));
    assert_int_equal(take_list(read_one(set)), 1);
    long long value = 0;
    assert_ok(PAPI_accum(set, &value));
    assert_int_equal(take_list(value), 1);
    assert_reads(set, 0);

    assert_ok(papi_sde_counting_set_insert(elements, 1, 1, "c", 0));
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0);
}

static void a_removal_from_a_large_set_takes_one_element(void **state)
{
    void *elements = new_counting_set("s");
    int set = running_set_named("s");
    for (int i = 0; i < 10000; i++)
        assert_ok(papi_sde_counting_set_insert(elements, sizeof i, sizeof i, &i, 0));
    assert_ok(papi_sde_counting_set_remove(elements, sizeof(int), &(int){9999}, 0));
    assert_int_equal(take_list(read_one(set)), 9999);
}

static void nothing_past_a_key_is_read(void **state)
{
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ok(mprotect(pages + page, page, PROT_NONE));
    void *elements = new_counting_set("s");
    int set = running_set_named("s");
    for (size_t size = 1; size <= 300; size++) {
        assert_ok(papi_sde_counting_set_insert(elements, size, size, pages + page - size, 0));
        assert_ok(papi_sde_counting_set_insert(elements, size, size, pages + page - size, 0));
        assert_ok(papi_sde_counting_set_remove(elements, size, pages + page - size, 0));
    }
    assert_int_equal(take_list(read_one(set)), 300);
    assert_ok(munmap(pages, 2 * page));
}

enum { KEYS = 400, TYPE_IDS = 2 };

struct element {
    int key;
    int step; /* at which it was inserted */
    char rest[32];
};

static struct model {
    uint32_t count;
    int step;
} model[TYPE_IDS][KEYS];

static size_t size_for(int key)
{
    return offsetof(struct element, rest) + (size_t)key % 33;
}

static void check_against_model(long long value)
{
    uint32_t seen[TYPE_IDS][KEYS] = {{0}};
    for (const cset_list_object_t *node = block_of(value); node; node = node->next) {
        int fields[2];
        memcpy(fields, node->ptr, sizeof fields);
        assert_int_equal(seen[node->type_id][fields[0]], 0);
        assert_int_equal(fields[1], model[node->type_id][fields[0]].step);
        assert_int_equal(node->type_size, size_for(fields[0]));
        assert_int_not_equal(node->count, 0);
        seen[node->type_id][fields[0]] = node->count;
    }
    for (int i = 0; i < TYPE_IDS * KEYS; i++)
        assert_int_equal(seen[i / KEYS][i % KEYS], model[i / KEYS][i % KEYS].count);
    take_list(value);
}

static void random_changes_agree_with_a_model(void **state)
{
    void *elements = new_counting_set("s");
    int set = running_set_named("s");
    uint64_t seed = 3;
    for (int step = 0; step < 40000; step++) {
        struct element element = {.key = (int)(next_random(&seed) % KEYS), .step = step};
        uint32_t type_id = next_random(&seed) % TYPE_IDS;
        struct model *entry = &model[type_id][element.key];
        /* Phases in which the set fills and drains. */
        if (next_random(&seed) % 10 < (step / 5000 % 2 ? 1 : 6)) {
            assert_ok(papi_sde_counting_set_insert(elements, size_for(element.key), sizeof(int),
                                                   &element, type_id));
            entry->step = entry->count++ ? entry->step : step;
        } else {
            assert_ok(papi_sde_counting_set_remove(elements, sizeof(int), &element, type_id));
            entry->count -= entry->count > 0;
        }
        if (step % 400 == 0)
            check_against_model(read_one(set));
    }
}

int test_counting_sets(void)
{
    const struct CMUnitTest counting_sets[] = {
        SDE_TEST(an_element_is_its_key_and_type_and_the_first_copy_stays),
        SDE_TEST(start_reset_and_accum_empty_it_and_a_read_does_not),
        SDE_TEST(a_removal_from_a_large_set_takes_one_element),
        SDE_TEST(nothing_past_a_key_is_read),
        SDE_TEST(random_changes_agree_with_a_model),
    };
    return cmocka_run_group_tests(counting_sets, NULL, NULL);
}
