/* The generator against figures from the firmware's source and from real nodes. */
#include "simulated.h"

static void lists_the_sensors_of_each_firmware(void **state)
{
    static const struct {
        const char *firmware;
        unsigned master_count, other_count, bytes_used, pwrsys_gsid;
    } releases[] = {{"op920", 337, 320, 15368, 20},
                    {"master", 353, 336, 16136, 12},
                    {"p10", 415, 398, 19088, 12}};
    for (size_t i = 0; i < LENGTH(releases); i++) {
        papillon_sim_occ_node_t node = {releases[i].firmware, 2, 0, 0, SECOND};
        assert_int_equal(papillon_sim_occ_replace(&node), 0);
        uint64_t pwrsys = entry_of(0, "PWRSYS");
        const uint8_t *bytes = image();
        assert_int_equal(big_endian(bytes + 2, 2), releases[i].master_count);
        assert_int_equal(big_endian(bytes + BLOCK + 2, 2), releases[i].other_count);
        const uint8_t *last = bytes + NAME_TABLE + (size_t)(releases[i].master_count - 1) * ENTRY;
        assert_int_equal(big_endian(last + 35, 4) + 48, releases[i].bytes_used);
        assert_int_equal(big_endian(bytes + pwrsys + 20, 2), releases[i].pwrsys_gsid);
    }
}

static void fills_a_buffer_in_four_copies_and_then_marks_it_valid(void **state)
{
    static const unsigned first_of_copy[] = {0, 100, 182, 265};
    await_valid_bytes(0, 1);
    for (size_t done = 1; done <= LENGTH(first_of_copy); done++, idle(STEP)) {
        const uint8_t *bytes = image();
        assert_int_equal(bytes[PING], 0);
        if (done == LENGTH(first_of_copy))
            continue;
        /* The padding of a copy wipes the gsid of the next record. */
        const uint8_t *entry = bytes + NAME_TABLE + (size_t)first_of_copy[done] * ENTRY;
        assert_int_equal(big_endian(bytes + PING + big_endian(entry + 35, 4), 2), 0);
        assert_int_equal(big_endian(bytes + PING + big_endian(entry - ENTRY + 35, 4), 2),
                         big_endian(entry - ENTRY + 20, 2));
    }
    assert_int_equal(image()[PING] + image()[PONG], 2);
    idle(STEP);
    assert_int_equal(image()[PONG], 0);
}

static void samples_at_the_true_rates(void **state)
{
    static const struct {
        const char *sensor;
        unsigned samples;
    } rates[] = {{"PWRSYS", 80}, {"PWRVDD", 20}, {"CURVDD", 20}, {"MEMSPSTATM0", 0}};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        papillon_sim_occ_record_t before = published(0, rates[i].sensor);
        idle(5 * STEP);
        papillon_sim_occ_record_t after = published(0, rates[i].sensor);
        assert_int_equal(after.tag - before.tag, rates[i].samples);
        assert_near((double)(after.sampled_ns - before.sampled_ns), rates[i].samples ? 40.077e6 : 0,
                    1e-4);
        assert_int_equal(after.timestamp % 16, 0);
    }
}

static void a_long_run_leaves_what_many_short_ones_do(void **state)
{
    static uint8_t in_steps[2 * BLOCK];
    image();
    for (int i = 0; i < 100; i++) {
        idle(10 * MILLISECOND);
        published(0, "PWRSYS");
    }
    memcpy(in_steps, image(), sizeof in_steps);
    assert_int_equal(shut_down(state) + fresh_library(state), 0);
    image();
    idle(SECOND);
    uint64_t record = record_of(0, "PWRVDD");
    assert_memory_equal(image() + PING + record, in_steps + PING + record, 48);
    assert_memory_equal(image() + PONG + record, in_steps + PONG + record, 48);
    assert_int_equal(image()[PING], in_steps[PING]);
}

static void controls_refuse_what_the_machine_lacks(void **state)
{
    papillon_sim_occ_record_t record;
    assert_int_equal(papillon_sim_occ_pin(2, "PWRVDD", 1), -EINVAL);
    assert_int_equal(papillon_sim_occ_pin(1, "PWRSYS", 1), -EINVAL);
    assert_int_equal(papillon_sim_occ_pin(0, "PWRSYS", 65536), -EINVAL);
    assert_int_equal(papillon_sim_occ_published(0, NULL, &record), -EINVAL);
    assert_int_equal(papillon_sim_occ_restart(0, "p8", 1), -EINVAL);
    assert_int_equal(papillon_sim_occ_corrupt(2 * BLOCK - 1, "ab", 2), -EINVAL);
    assert_int_equal(papillon_sim_occ_truncate(2 * BLOCK + 1), -EINVAL);
    assert_int_equal(papillon_sim_occ_replace(&(papillon_sim_occ_node_t){"p10", 9}), -EINVAL);
    PAPI_shutdown();
    use_machine("linux");
    assert_int_equal(papillon_sim_occ_freeze(0, 1), -ENODEV);
}

int run_generator_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lists_the_sensors_of_each_firmware),
        TEST(fills_a_buffer_in_four_copies_and_then_marks_it_valid),
        TEST(samples_at_the_true_rates),
        TEST(a_long_run_leaves_what_many_short_ones_do),
        TEST(controls_refuse_what_the_machine_lacks),
    };
    return cmocka_run_group_tests_name("generator", tests, NULL, NULL);
}
