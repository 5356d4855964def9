/* An image from a real two-socket node, against the values that another decoder found in it. */
#include "sysroot.h"

enum { OCC, NAME = 2, STRUCTURE = 7, RATE = 9, SCALE = 11, STATE = 14, SAMPLE = 17 };
enum { ACCUMULATOR = 26, VALUE = 28, COLUMNS };

static const char *data_path(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/occ/%s", getenv("PAPILLON_TEST_DATA"), name);
    return path;
}

static struct set_reading read_sensor(char **row, const char *const *qualifiers, size_t count)
{
    char names[11][PAPI_MAX_STR_LEN];
    const char *list[LENGTH(names) + 1] = {NULL};
    for (size_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "%s:occ=%s%s", row[NAME], row[OCC], qualifiers[i]);
        list[i] = names[i];
    }
    int set = add_names(empty_set(), list);
    struct set_reading reading = read_set(started(set));
    assert_ok(PAPI_stop(set, NULL));
    return reading;
}

static void check_row(char **row)
{
    static const char *const qualifiers[] = {":value",
                                             ":accumulator",
                                             "",
                                             ":min",
                                             ":max",
                                             ":csm_min",
                                             ":csm_max",
                                             ":profiler_min",
                                             ":profiler_max",
                                             ":job_scheduler_min",
                                             ":job_scheduler_max"};
    int is_full = strcmp(row[STRUCTURE], "1") == 0, is_sampled = strcmp(row[STATE], "ok") == 0;
    struct set_reading reading = read_sensor(row, qualifiers, is_full ? LENGTH(qualifiers) : 2);
    assert_int_equal(reading.quality[0].status == PAPILLON_ABSENT, !is_sampled);
    assert_near(reading.value[0], is_sampled ? strtod(row[VALUE], NULL) : 0, 0);

    long double rate = strtold(row[RATE], NULL), scale = strtold(row[SCALE], NULL);
    long long accumulated = (long long)(strtold(row[ACCUMULATOR], NULL) / rate + 1e-5L);
    assert_int_equal(reading.raw[1], is_full ? accumulated : 0);
    for (int i = 0; i < 9 && is_full; i++)
        assert_int_equal(reading.raw[2 + i],
                         (long long)(strtold(row[SAMPLE + i], NULL) * scale + 1e-9L));
}

static void every_sensor_equals_the_expected_table(void **state)
{
    copy_image(data_path("p9-2socket.bin"));
    init_library();
    char *table = file_text(data_path("p9-2socket.expected.tsv"));
    int rows = 0;
    for (strsep(&table, "\n"); table && *table; rows++) {
        char *row[COLUMNS];
        for (int i = 0; i < COLUMNS; i++)
            row[i] = strsep(&table, "\t\n");
        check_row(row);
    }
    assert_int_equal(rows, 657);
    assert_int_equal(component_named("sensors_ppc")->num_native_events, 5958);
    struct set_reading reading = read_set(running_set_named("PWRSYS:occ=0", "VOLTVDD:occ=0"));
    assert_int_equal(reading.raw[0], 653);
    assert_int_equal(reading.raw[1], 952);
}

/* In both blocks ping holds the update after pong's, so marking it valid replays that update. */
static void the_two_buffers_give_the_known_differences(void **state)
{
    copy_image(data_path("p9-2socket.bin"));
    overwrite(IMAGE_PATH, BLOCK + PING, "\0", 1);
    init_library();
    int set = running_set_named("PWRPROC:occ=1:energy", "PWRPROC:occ=1:mean", "PWRSYS:occ=0:energy",
                                "PWRSYS:occ=0:mean", "PWRVDD:occ=0:energy", "PWRVDD:occ=0:mean");
    overwrite(IMAGE_PATH, PING, "\1", 1);
    overwrite(IMAGE_PATH, BLOCK + PING, "\1", 1);
    struct set_reading reading = read_set(set);
    static const double expected[] = {4.637e6, 115.7125, 26.024e6, 649.3625, 2.573e6, 64.2};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        assert_near(reading.value[i], expected[i], i % 2 ? 0 : 500 / expected[i]);
        assert_int_not_equal(reading.quality[i].status, PAPILLON_SCALED);
    }
}

static void the_generator_writes_the_same_names_as_the_real_firmware(void **state)
{
    skip_if_emulated("cannot start the generator");
    static uint8_t blocks[2][2 * BLOCK];
    const char *paths[] = {data_path("p9-2socket.bin"), "generated"};
    assert_runs("'" BLOCKGEN "' image=generated");
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(paths[i], "r");
        assert_true(file && fread(blocks[i], BLOCK, 2, file) == 2);
        fclose(file);
    }
    for (size_t start = 0; start < sizeof blocks[0]; start += BLOCK) {
        assert_memory_equal(blocks[0] + start, blocks[1] + start, NAME_TABLE);
        /* The byte after these tells how the board is wired. */
        for (size_t entry = start + NAME_TABLE; entry < start + PING; entry += ENTRY)
            assert_memory_equal(blocks[0] + entry, blocks[1] + entry, 39);
    }
}

int main(void)
{
    if (!getenv("PAPILLON_TEST_DATA"))
        skip_program("PAPILLON_TEST_DATA does not name a folder with occ/p9-2socket.bin");
    const struct CMUnitTest tests[] = {
        TEST(every_sensor_equals_the_expected_table),
        TEST(the_two_buffers_give_the_known_differences),
        TEST(the_generator_writes_the_same_names_as_the_real_firmware),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
