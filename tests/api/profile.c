/* Histograms by PAPI_profil() and PAPI_sprofil(). */
#include "support/scripted.h"

enum { BASE = 0x10000, EACH_ADDRESS = 131072, EVERY_FOUR = 32768 };

static void sample_at(uintptr_t address, int samples)
{
    run(DO(LOADS) = 10ULL * samples, .address = (void *)address);
}

static int profiling(void *buffer, unsigned size, uintptr_t offset, unsigned scale, int flags)
{
    int set = set_of(PAPI_LD_INS);
    assert_ok(PAPI_profil(buffer, size, (void *)offset, scale, set, PAPI_LD_INS, 10, flags));
    return started(set);
}

static void a_sample_goes_to_the_bucket_of_its_address(void **state)
{
    uint16_t buckets[5] = {0, 0, 7, 65535, 0};
    int set = profiling(buckets, 4 * sizeof *buckets, BASE, EVERY_FOUR, PAPI_PROFIL_POSIX);
    assert_int_equal(state_of(set), PAPI_RUNNING | PAPI_PROFILING | PAPI_OVERFLOWING);
    sample_at(BASE - 1, 9);
    sample_at(BASE, 1);
    sample_at(BASE + 3, 2);
    sample_at(BASE + 8, 4);
    sample_at(BASE + 15, 2);
    sample_at(BASE + 16, 9);
    sample_at(BASE + (1ULL << 49), 9);
    assert_ok(PAPI_stop(set, NULL));
    assert_memory_equal(buckets, ((uint16_t[]){3, 0, 11, 1, 0}), sizeof buckets);

    assert_ok(PAPI_profil(NULL, 0, NULL, 0, set, PAPI_LD_INS, 0, 0));
    assert_int_equal(state_of(set), PAPI_STOPPED);
}

static void the_bucket_size_does_not_enter_the_index(void **state)
{
    uint32_t narrow[3] = {0};
    uint64_t wide[3] = {0};
    uint16_t all = 0;
    profiling(narrow, 11, BASE, EACH_ADDRESS, PAPI_PROFIL_BUCKET_32);
    profiling(wide, 23, BASE, EACH_ADDRESS, PAPI_PROFIL_BUCKET_64);
    profiling(&all, sizeof all, 0, 2, PAPI_PROFIL_BUCKET_16);
    sample_at(BASE + 1, 5);
    sample_at(BASE + 2, 6);
    assert_memory_equal(narrow, ((uint32_t[]){0, 5, 0}), sizeof narrow);
    assert_memory_equal(wide, ((uint64_t[]){0, 5, 0}), sizeof wide);
    assert_int_equal(all, 11);
}

static void each_event_and_region_has_its_own_buffer(void **state)
{
    uint16_t low[1] = {0}, high[1] = {0}, rest[1] = {0}, stores[1] = {0};
    PAPI_sprofil_t regions[] = {{high, 2, (void *)(BASE + 100), EVERY_FOUR},
                                {low, 2, (void *)BASE, EVERY_FOUR},
                                {rest, 2, NULL, 2}};
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    assert_ok(PAPI_sprofil(regions, 3, set, PAPI_LD_INS, 10, 0));
    assert_ok(PAPI_profil(stores, 2, NULL, 2, set, PAPI_SR_INS, 3, 0));
    assert_ok(PAPI_start(set));
    sample_at(BASE, 1);
    sample_at(BASE + 50, 9);
    sample_at(BASE + 101, 2);
    sample_at(BASE - 1, 3);
    run(DO(STORES) = 12);
    assert_memory_equal(((int[]){*low, *high, *rest, *stores}), ((int[]){1, 2, 3, 4}),
                        4 * sizeof(int));
}

static void random_and_compress_drop_their_shares(void **state)
{
    uint32_t random = 0, compressed[2] = {0, 49152};
    profiling(&random, 4, 0, 2, PAPI_PROFIL_BUCKET_32 | PAPI_PROFIL_RANDOM | PAPI_PROFIL_FORCE_SW);
    profiling(compressed, 8, BASE, EACH_ADDRESS, PAPI_PROFIL_BUCKET_32 | PAPI_PROFIL_COMPRESS);
    sample_at(BASE, 1000);
    sample_at(BASE + 1, 1000);
    assert_in_range(random, 1440, 1560);
    assert_in_range(compressed[0], 980, 1000);
    assert_in_range(compressed[1] - 49152, 200, 300);
}

static void a_timed_sample_is_weighted_by_its_excess(void **state)
{
    static const int cases[][3] = {/* threshold, faults in one tick, weight */
                                   {2550, 2551, 1},
                                   {2550, 2650, 10},
                                   {2550, 9000, 255},
                                   {51, 61, 50}};
    int faults = code_of("rusage:::minor_faults");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        uint16_t bucket = 0;
        int set = set_of(faults);
        assert_ok(PAPI_profil(&bucket, 2, NULL, 2, set, faults, cases[i][0], PAPI_PROFIL_WEIGHTED));
        assert_ok(PAPI_start(set));
        run(DO(MINOR_FAULTS) = cases[i][1], DO(NANOSECONDS) = 10 * MILLISECOND);
        assert_ok(PAPI_stop(set, NULL));
        assert_int_equal(bucket, cases[i][2]);
    }
}

static void bad_requests_are_refused(void **state)
{
    static const int cases[][3] = {
        /* scale, flags, error */
        {1, 0, PAPI_EINVAL},
        {65537, 0, PAPI_EINVAL},
        {65536, PAPI_PROFIL_BUCKET_16 | PAPI_PROFIL_BUCKET_32, PAPI_EINVAL},
        {65536, 512, PAPI_EINVAL},
        {65536, PAPI_PROFIL_RANDOM, PAPI_ENOSUPP},
        {65536, PAPI_PROFIL_INST_EAR, PAPI_ENOSUPP},
    };
    uint16_t bucket = 0;
    int set = set_of(PAPI_LD_INS, PAPI_SR_INS);
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_int_equal(
            PAPI_profil(&bucket, 2, NULL, cases[i][0], set, PAPI_LD_INS, 10, cases[i][1]),
            cases[i][2]);
    assert_int_equal(PAPI_profil(NULL, 2, NULL, 2, set, PAPI_LD_INS, 10, 0), PAPI_EINVAL);
    assert_int_equal(PAPI_sprofil(NULL, 1, set, PAPI_LD_INS, 10, 0), PAPI_EINVAL);
    assert_int_equal(state_of(set), PAPI_STOPPED);
    assert_ok(PAPI_profil(&bucket, 2, NULL, 2, set, PAPI_LD_INS, 10, 0));
    assert_int_equal(PAPI_profil(&bucket, 2, NULL, 2, set, PAPI_SR_INS, 10, PAPI_PROFIL_FORCE_SW),
                     PAPI_ECNFLCT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(a_sample_goes_to_the_bucket_of_its_address),
        scripted_test(the_bucket_size_does_not_enter_the_index),
        scripted_test(each_event_and_region_has_its_own_buffer),
        scripted_test(random_and_compress_drop_their_shares),
        scripted_test(a_timed_sample_is_weighted_by_its_excess),
        scripted_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
