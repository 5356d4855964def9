/* Choosing between the two buffers, and reading them while the OCC rewrites them. */
#include "simulated.h"

static void the_newest_valid_buffer_is_read_at_every_step(void **state)
{
    int set = running_set_named("PWRSYS:occ=0", "VOLTVDD:occ=0", "PWRPROC:occ=1");
    for (int step = 0; step < 30; step++) {
        assert_int_equal(papillon_sim_occ_pin(0, "PWRSYS", 600 + step), 0);
        assert_int_equal(papillon_sim_occ_pin(0, "VOLTVDD", 9000 + 10 * step), 0);
        assert_int_equal(papillon_sim_occ_pin(1, "PWRPROC", 100 + step), 0);
        idle(STEP);
        struct set_reading reading = read_set(set);
        assert_int_equal(reading.raw[0], published(0, "PWRSYS").sample);
        assert_int_equal(reading.raw[1], published(0, "VOLTVDD").sample / 10);
        assert_int_equal(reading.raw[2], published(1, "PWRPROC").sample);
    }
}

static void an_invalid_buffer_is_ignored_though_it_is_newer_and_complete(void **state)
{
    hold(0, "PWRSYS", 653);
    await_valid_bytes(0, 1);
    assert_int_equal(papillon_sim_occ_pin(0, "PWRSYS", 648), 0);
    idle(3 * STEP);
    uint64_t record = record_of(0, "PWRSYS");
    assert_int_equal(big_endian(image() + PING + record + 10, 2), 648);
    int set = running_set_named("PWRSYS:occ=0");
    assert_int_equal(read_set(set).raw[0], 653);
    idle(STEP);
    assert_int_equal(read_set(set).raw[0], 648);
}

static void without_a_valid_buffer_a_read_fails_and_the_next_may_succeed(void **state)
{
    int samples = set_named("PWRSYS:occ=0"), energy = set_named("PWRSYS:occ=0:energy");
    await_valid_bytes(0, 1);
    poke(PONG, 1, 2);
    assert_int_equal(PAPI_start(energy), PAPI_ECLOST);
    started(samples);
    long long value = -7;
    assert_int_equal(PAPI_read(samples, &value), PAPI_ECLOST);
    assert_contains(papillon_last_error(), "OCC 0: neither buffer");
    assert_int_equal(value, -7);
    idle(SETTLE);
    assert_int_equal(read_set(samples).raw[0], 554);
}

static void a_record_with_another_gsid_is_an_error(void **state)
{
    long long value;
    int set = running_set_named("PWRSYS:occ=0");
    await_valid_bytes(0, 1);
    poke(PONG + record_of(0, "PWRSYS"), 2, 21);
    assert_int_equal(PAPI_read(set, &value), PAPI_ECLOST);
    assert_contains(papillon_last_error(), "gsid of PWRSYS's record is 21 but must be 20");
    poke(NAME_TABLE + 34, 1, 0);
    assert_int_equal(PAPI_read(set, &value), PAPI_ECMP);
    assert_contains(papillon_last_error(), "structure type");
    poke(0, 1, 0);
    assert_int_equal(PAPI_read(set, &value), PAPI_ECMP);
    assert_contains(papillon_last_error(), "valid byte");
}

static void short_reads_are_completed_and_failed_ones_reported(void **state)
{
    long long value;
    int set = running_set_named("PWRSYS:occ=0");
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 7);
    hold(0, "PWRSYS", 777);
    assert_int_equal(read_set(set).raw[0], 777);
    papillon_sim_clear_faults();
    papillon_sim_fail(PAPILLON_SIM_FILE_READ, 2, EIO);
    assert_int_equal(PAPI_read(set, &value), PAPI_ESYS);
    assert_int_equal(papillon_sim_occ_truncate(PING + 100), 0);
    assert_int_equal(PAPI_read(set, &value), PAPI_ESYS);
    assert_contains(papillon_last_error(), "now ends inside");
}

static uint64_t file_reads_for(int set)
{
    uint64_t before = papillon_sim_call_count(PAPILLON_SIM_FILE_READ);
    read_set(set);
    return papillon_sim_call_count(PAPILLON_SIM_FILE_READ) - before;
}

static void one_read_fetches_all_neighbours_at_once(void **state)
{
    int one = running_set_named("PWRSYS:occ=0");
    int many = running_set_named("PWRSYS:occ=0", "PWRSYS:occ=0:max", "PWRSYS:occ=0:energy",
                                 "PWRGPU:occ=0", "PWRPROC:occ=0", "PWRMEM:occ=0", "VOLTVDD:occ=0");
    idle(SETTLE);
    await_valid_bytes(0, 1);
    /* Ping's valid byte, pong's, the records, and pong's valid byte again if they are new. */
    assert_int_equal(file_reads_for(one), 4);
    assert_int_equal(file_reads_for(many), 4);
    assert_int_equal(file_reads_for(many), 3);
    /* A read that asked for a whole buffer would need many pieces of this size. */
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 56);
    assert_int_equal(file_reads_for(one), 3);
}

/* ---- A rewrite between two reads ---- */

struct rewrite {
    unsigned steps;
    int moves_clock, is_endless, has_run;
    unsigned *level;
};

/* Records written from now on hold a new level in every field, so a mix of two records shows. */
static void take_steps(const struct rewrite *rewrite, unsigned steps)
{
    *rewrite->level = *rewrite->level % 250 + 1;
    papillon_sim_occ_pin(0, "PWRPROC", *rewrite->level * 0x101);
    papillon_sim_occ_clear_extremes(0);
    if (rewrite->moves_clock)
        papillon_sim_sleep(steps * STEP);
    else
        papillon_sim_occ_hurry(steps * STEP);
}

static void interfere(void *argument)
{
    struct rewrite *rewrite = argument;
    rewrite->has_run = 1;
    take_steps(rewrite, rewrite->steps);
    if (rewrite->is_endless)
        papillon_sim_during(PAPILLON_SIM_FILE_READ, 1, interfere, rewrite);
}

#define RECORD_FIELDS                                                            \
    "PWRPROC:occ=0", "PWRPROC:occ=0:csm_min", "PWRPROC:occ=0:job_scheduler_max", \
        "PWRPROC:occ=0:accumulator"

/* Reads with the rewrite before the nth file read; false if there were not so many. */
static int survives_rewrite(int set, struct rewrite rewrite, unsigned nth)
{
    papillon_sim_occ_record_t before = published(0, "PWRPROC");
    papillon_sim_during(PAPILLON_SIM_FILE_READ, nth, interfere, &rewrite);
    struct set_reading reading = read_set(set);
    papillon_sim_during(PAPILLON_SIM_FILE_READ, UINT32_MAX, interfere, NULL);
    assert_true(reading.raw[0] > 0 && reading.raw[0] % 0x101 == 0);
    assert_int_equal(reading.raw[1], reading.raw[0]);
    assert_int_equal(reading.raw[2], reading.raw[0]);
    assert_in_range(reading.raw[3], before.accumulator / 2000,
                    published(0, "PWRPROC").accumulator / 2000);
    return rewrite.has_run;
}

static void rewrite_between_every_pair_of_reads(int moves_clock)
{
    static const unsigned lengths[] = {1, 2, 5, 10};
    unsigned level = 0, cases = 0;
    struct rewrite rewrite = {.moves_clock = moves_clock, .level = &level};
    take_steps(&rewrite, 15);
    int set = running_set_named(RECORD_FIELDS);
    /* In pieces of 19 bytes, the sample, its extremes and the accumulator arrive apart. */
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 19);
    for (unsigned phase = 0; phase < 10; phase++, take_steps(&rewrite, 1)) {
        for (size_t i = 0; i < LENGTH(lengths); i++) {
            rewrite.steps = lengths[i];
            /* Each round is 10 steps, so it ends in the phase in which it began. */
            for (unsigned nth = 1; survives_rewrite(set, rewrite, nth); nth++, cases++)
                take_steps(&rewrite, 10 - lengths[i]);
        }
    }
    assert_true(cases >= 10 * LENGTH(lengths) * 7);
}

static void use_one_occ(void)
{
    papillon_sim_occ_node_t node = {.firmware = "op920", .occs = 1, .uptime_ns = SECOND};
    assert_int_equal(papillon_sim_occ_replace(&node), 0);
}

static void a_rewrite_that_no_clock_shows_never_tears_a_record(void **state)
{
    use_one_occ();
    rewrite_between_every_pair_of_reads(0);
}

/* With the first record frozen, only the valid byte and the time that passed give it away. */
static void a_stalled_reader_never_tears_a_record(void **state)
{
    use_one_occ();
    assert_int_equal(papillon_sim_occ_switch_off(0, CURRENT_GROUP, 0), 0);
    rewrite_between_every_pair_of_reads(1);
}

static void a_rewrite_before_each_read_gives_an_error(void **state)
{
    unsigned level = 0;
    long long values[4];
    struct rewrite rewrite = {.steps = 10, .is_endless = 1, .level = &level};
    int set = running_set_named(RECORD_FIELDS);
    papillon_sim_during(PAPILLON_SIM_FILE_READ, 1, interfere, &rewrite);
    assert_int_equal(PAPI_read(set, values), PAPI_ECLOST);
    assert_contains(papillon_last_error(), "overlapped a rewrite");
}

/* ---- Readers that overlap ---- */

struct inner_read {
    int set, status, reset_status;
    long long value;
};

static void read_inside(void *argument)
{
    struct inner_read *inner = argument;
    inner->status = PAPI_read(inner->set, &inner->value);
    inner->reset_status = PAPI_reset(inner->set);
}

static void a_read_inside_a_read_gives_the_values_from_before(void **state)
{
    struct inner_read inner = {.set = running_set_named("PWRSYS:occ=0"), .status = 1};
    hold(0, "PWRSYS", 700);
    papillon_sim_during(PAPILLON_SIM_FILE_READ, 2, read_inside, &inner);
    assert_int_equal(read_set(inner.set).raw[0], 700);
    assert_int_equal(inner.status, PAPI_OK);
    assert_int_equal(inner.value, 554);
    assert_int_not_equal(inner.reset_status, PAPI_OK);
}

static void *count_wrong_reads(void *argument)
{
    int occ = *(int *)argument, set = PAPI_NULL;
    const char *name = occ ? "sensors_ppc:::PWRMEM:occ=1" : "sensors_ppc:::PWRPROC:occ=0";
    int wrong = PAPI_create_eventset(&set) || PAPI_add_named_event(set, name) || PAPI_start(set);
    for (int i = 0; i < 200; i++) {
        long long value;
        wrong += PAPI_read(set, &value) != PAPI_OK || value != (occ ? 22 : 90);
    }
    *(int *)argument = wrong;
    return NULL;
}

static void threads_share_the_file_without_disturbing_each_other(void **state)
{
    pthread_t threads[2];
    int results[2] = {0, 1};
    for (int i = 0; i < 2; i++)
        threads[i] = spawn(count_wrong_reads, &results[i]);
    for (int i = 0; i < 2; i++)
        join(threads[i]);
    assert_int_equal(results[0] + results[1], 0);
}

int run_tearing_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_newest_valid_buffer_is_read_at_every_step),
        TEST(an_invalid_buffer_is_ignored_though_it_is_newer_and_complete),
        TEST(without_a_valid_buffer_a_read_fails_and_the_next_may_succeed),
        TEST(a_record_with_another_gsid_is_an_error),
        TEST(short_reads_are_completed_and_failed_ones_reported),
        TEST(one_read_fetches_all_neighbours_at_once),
        TEST(a_rewrite_that_no_clock_shows_never_tears_a_record),
        TEST(a_stalled_reader_never_tears_a_record),
        TEST(a_rewrite_before_each_read_gives_an_error),
        TEST(a_read_inside_a_read_gives_the_values_from_before),
        TEST(threads_share_the_file_without_disturbing_each_other),
    };
    return cmocka_run_group_tests_name("tearing", tests, NULL, NULL);
}
