#include "library.h"

int use_fortran_module(void);
void list_by_name(const papi_sde_fptr_struct_t *calls, void *pointers);

static void a_fortran_library_exports_every_kind_of_event(void **state)
{
    int elements = running_set_named("s");
    assert_int_equal(use_fortran_module(), SDE_EINVAL);
    assert_reads(running_set_named("answer", "steps", "least", "r:CNT"), 42, 7, 7, 3);
    assert_true(read_double(running_set_named("residual")) == 0.125);
    assert_int_equal(take_list(read_one(elements)), 4);
    int *median = block_of(read_now("r:MED"));
    assert_int_equal(*median, 4);
    free(median);

    PAPI_event_info_t info;
    assert_ok(PAPI_get_event_info(code_of("steps"), &info));
    assert_string_equal(info.long_descr, "Steps taken");
    assert_null(strstr(listing(), "gone"));
}

static void the_table_of_calls_has_the_layout_that_it_has_in_c(void **state)
{
    papi_sde_fptr_struct_t calls, by_name;
    POPULATE_SDE_FPTR_STRUCT(calls);
    list_by_name(&calls, &by_name);
    assert_memory_equal(&by_name, &calls, sizeof calls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SDE_TEST(a_fortran_library_exports_every_kind_of_event),
        SDE_TEST(the_table_of_calls_has_the_layout_that_it_has_in_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
