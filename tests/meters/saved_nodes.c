/* Every row of the tables that come with real machines' files, in PAPILLON_TEST_DATA/nodes. */
#include "tree.h"

#include <glob.h>
#include <limits.h>
#include <stdbool.h>

#define TABLE ".expected.tsv"

enum { NAME, KIND, FILE_NAME, VALUE, UNIT, FIELDS };
enum { GROWTH = 3 };

/* A counter with a file to itself must follow that file and no other. */
static void grow(int set, char *const field[FIELDS])
{
    long long before = strtoll(line_of(field[FILE_NAME]), NULL, 10);
    put(field[FILE_NAME], "%lld\n", before + GROWTH);
    assert_reads(set, strcmp(field[UNIT], "nJ") == 0 ? 1000 * GROWTH : GROWTH);
}

static void check_row(char *row)
{
    char *field[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        assert_non_null(field[i] = strsep(&row, "\t\n"));
    bool is_level = strcmp(field[KIND], "level") == 0;
    PAPI_event_info_t info = info_of(field[NAME]);
    assert_string_equal(info.units, field[UNIT]);
    assert_int_equal(info.value_type,
                     is_level ? PAPI_VALUETYPE_ABSOLUTE : PAPI_VALUETYPE_RUNNING_SUM);
    assert_int_equal(PAPI_get_event_component(code_of(strstr(field[NAME], ":::") + 3)),
                     info.component_index);

    int set = running_set_named(field[NAME]);
    long long value = read_one(set);
    if (value != strtoll(field[VALUE], NULL, 10))
        fail_msg("%s reads %lld, not '%s'", field[NAME], value, field[VALUE]);
    if (!is_level && strncmp(field[FILE_NAME], "sys/", 4) == 0)
        grow(set, field);
    assert_ok(PAPI_stop(set, NULL));
    discard(set);
}

static void every_row_holds(void **state)
{
    const char *table = *state;
    char text[PATH_MAX];
    snprintf(text, sizeof text, "tar -xzf '%.*s.tar.gz'", (int)(strlen(table) - strlen(TABLE)),
             table);
    assert_ok(system(text)); /* NOLINT(cert-env33-c) */
    FILE *rows = fopen(table, "r");
    assert_non_null(rows);
    size_t count = 0;
    for (; fgets(text, sizeof text, rows); count++)
        check_row(text);
    fclose(rows);
    print_message("%zu rows\n", count);
    assert_true(count > 0);
}

int main(void)
{
    char pattern[PATH_MAX];
    const char *data = getenv("PAPILLON_TEST_DATA");
    snprintf(pattern, sizeof pattern, "%s/nodes/*" TABLE, data ? data : "");
    glob_t tables;
    if (!data || glob(pattern, 0, NULL, &tables) != 0)
        skip_program("PAPILLON_TEST_DATA does not name a folder with saved nodes");
    int failures = 0;
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        char *table = tables.gl_pathv[i];
        const struct CMUnitTest tests[] = {
            {strrchr(table, '/') + 1, every_row_holds, empty_tree, remove_tree, table}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&tables);
    return failures;
}
