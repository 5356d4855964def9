/* sde_lib.hpp, as C++11. */
#include <memory>
#include <sde_lib.hpp>

extern "C" {
#include "library.h"
}

using papi_sde::PapiSde;

static long long twice(int *value)
{
    return 2LL * *value;
}

static double half(int *value)
{
    return *value / 2.0;
}

static void variables_and_callbacks_get_their_type(void **)
{
    PapiSde sde("L");
    int integer = -3;
    long long wide = 1LL << 40;
    const float single = 1.5F;
    double real = 0.25;
    short unsupported = 0;
    assert_ok(sde.register_counter("i", INSTANT, integer));
    assert_ok(sde.register_counter("w", INSTANT, wide));
    assert_ok(sde.register_counter("f", INSTANT, single));
    assert_ok(sde.register_counter("d", INSTANT, real));
    assert_ok(sde.register_counter_cb("twice", INSTANT, twice, integer));
    assert_int_equal(sde.register_counter("s", INSTANT, unsupported), SDE_EINVAL);
    assert_int_equal(sde.register_counter_cb("half", INSTANT, half, integer), SDE_EINVAL);
    assert_ok(sde.add_counter_to_group("f", "g", PAPI_SDE_SUM));
    assert_ok(sde.add_counter_to_group("d", "g", PAPI_SDE_SUM));
    assert_ok(sde.describe_counter("g", "text"));
    assert_true(read_now("i") == -3 && read_now("w") == wide && read_now("twice") == -6);
    long long sum = read_now("g");
    assert_true(GET_DOUBLE_SDE(sum) == 1.75);
    assert_ok(sde.unregister_counter("w"));
    assert_string_equal(listing(), "i f d twice g ");
}

static void objects_update_their_events_and_leave_them_behind(void **)
{
    PapiSde sde("L");
    const char *const names[] = {"s", nullptr};
    int set = started(add_names(empty_set(), names));
    {
        std::unique_ptr<PapiSde::CreatedCounter> counter(sde.create_counter("c", INSTANT));
        assert_ok(counter->increment(50));
        assert_ok(counter->reset());
        --(++(++(*counter += 10)));

        std::unique_ptr<PapiSde::Recorder> recorder(
            sde.create_recorder("r", sizeof(long long), papi_sde_compare_long_long));
        assert_ok(recorder->record(99LL));
        assert_ok(recorder->reset());
        assert_ok(recorder->record(5LL));
        assert_int_equal(recorder->record('x'), SDE_EINVAL);

        std::unique_ptr<PapiSde::CountingSet> elements(sde.create_counting_set("s"));
        assert_ok(elements->insert(1.0, 0));
        assert_ok(elements->insert(1, "ab", 0));
        assert_ok(elements->remove(1, "ac", 0));
        assert_int_equal(elements->remove(9, 1.0, 0), SDE_EINVAL);
    }
    assert_int_equal(read_now("c"), 11);
    assert_int_equal(take_element(read_now("r:MAX")), 5);
    assert_int_equal(take_list(read_one(set)), 1);
}

static void failures_give_no_object_and_muted_objects_say_so(void **)
{
    PapiSde sde("L");
    std::unique_ptr<PapiSde::CreatedCounter> nameless(sde.create_counter(nullptr, INSTANT));
    assert_null(nameless.get());
    assert_ok(papi_sde_disable(library));
    std::unique_ptr<PapiSde::CreatedCounter> counter(sde.create_counter("c", INSTANT));
    assert_int_equal(counter->increment(1), SDE_EINVAL);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SDE_TEST(variables_and_callbacks_get_their_type),
        SDE_TEST(objects_update_their_events_and_leave_them_behind),
        SDE_TEST(failures_give_no_object_and_muted_objects_say_so),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
