#include "likeness.h"

#include "corrections.h"
#include "support/printed.h"

#include <stdbool.h>

#define GONE "(none)"

static enum likeness wanted;
static int differences;

/* ---- Values ---- */

static const char *spelt(json_t *value, char number[32])
{
    snprintf(number, 32, "%.15g", json_number_value(value));
    return json_is_number(value)    ? number
           : json_is_string(value)  ? json_string_value(value)
           : json_is_null(value)    ? ""
           : json_is_boolean(value) ? (json_is_true(value) ? "true" : "false")
           : value                  ? "(more)"
                                    : GONE;
}

static bool same_type(json_t *old, json_t *now)
{
    return now &&
           (json_typeof(old) == json_typeof(now) || (json_is_number(old) && json_is_number(now)));
}

static void compare_values(struct place place, json_t *old, json_t *now)
{
    char numbers[2][32];
    const char *stored = spelt(old, numbers[0]), *printed = spelt(now, numbers[1]);
    const char *expected = corrected(place, stored);
    /* Sensors are dated by the reader's clock. */
    bool may_vary = wanted == SAME_SHAPE || !strcmp(place.column, "time");
    if ((expected != stored || same_type(old, now)) && (may_vary || !strcmp(expected, printed)))
        return;
    print_error("%s, region '%s', metric '%s', column '%s': '%s', not '%s'\n", place.fixture,
                place.region, place.metric, place.column, printed, expected);
    differences++;
}

/* ---- Lists and objects ---- */

static bool same_subject(json_t *old, json_t *now)
{
    static const char *const keys[] = {"path", "metric", "name", "occ", "sensor"};
    if (json_is_string(old))
        return wanted == SAME_SHAPE || json_equal(old, now);
    for (size_t i = 0; i < LENGTH(keys); i++) {
        json_t *key = json_object_get(old, keys[i]);
        if (key && !json_equal(key, json_object_get(now, keys[i])))
            return false;
    }
    return true;
}

static struct place place_of_item(struct place place, json_t *item)
{
    if (json_object_get(item, "metric")) {
        place.region = text_of(item, "path");
        place.metric = text_of(item, "metric");
    } else if (json_object_get(item, "visits")) {
        place.region = text_of(item, "name");
    } else if (json_is_object(item)) {
        place.metric = text_of(item, json_object_get(item, "sensor") ? "sensor" : "name");
    }
    return place;
}

static struct place place_of_member(struct place place, const char *key, char column[64])
{
    const char *parent = place.column;
    place.column = key;
    if (!strcmp(parent, "values") || !strcmp(parent, "derived")) {
        place.metric = key;
        place.column = "inclusive";
    } else if (!strcmp(parent, "threads") || !strcmp(parent, "ranks")) {
        snprintf(column, 64, "%.*s_%s", (int)strlen(parent) - 1, parent, key);
        place.column = strcmp(key, "count") != 0 ? column : parent;
    }
    return place;
}

static void compare(struct place place, json_t *old, json_t *now);

/* Items keep their order, and new ones may stand between them. */
static void compare_lists(struct place place, json_t *old, json_t *now)
{
    size_t next = 0;
    for (size_t i = 0; i < json_array_size(old); i++) {
        json_t *item = json_array_get(old, i);
        size_t found = next;
        while (found < json_array_size(now) && !same_subject(item, json_array_get(now, found)))
            found++;
        if (found < json_array_size(now))
            next = found + 1;
        struct place inside = place_of_item(place, item);
        inside.column = json_is_object(item) ? "" : place.column;
        compare(inside, item, json_array_get(now, found));
    }
}

static void compare(struct place place, json_t *old, json_t *now)
{
    const char *key;
    json_t *member;
    char column[64];
    if (json_is_object(old)) {
        json_object_foreach (old, key, member)
            compare(place_of_member(place, key, column), member, json_object_get(now, key));
    } else if (json_is_array(old) && json_is_array(now)) {
        compare_lists(place, old, now);
    } else {
        compare_values(place, old, now);
    }
}

/* ---- CSV ---- */

/* Fields keep their quotes, which are part of what a reader sees. */
static json_t *take_record(const char **text)
{
    json_t *fields = json_array();
    for (char end = ','; end == ',';) {
        const char *start = *text;
        for (bool quoted = false; **text && (quoted || !strchr(",\n", **text)); ++*text)
            quoted ^= **text == '"';
        json_array_append_new(fields, json_stringn(start, (size_t)(*text - start)));
        end = **text;
        *text += end != '\0';
    }
    return fields;
}

/* A list with an object for each record, whose members are named by the header. */
static json_t *records_of(const char *text)
{
    json_t *header = take_record(&text), *records = json_array();
    while (*text) {
        json_t *fields = take_record(&text), *record = json_object();
        assert_int_equal(json_array_size(fields), json_array_size(header));
        for (size_t i = 0; i < json_array_size(header); i++)
            json_object_set(record, json_string_value(json_array_get(header, i)),
                            json_array_get(fields, i));
        json_array_append_new(records, record);
        json_decref(fields);
    }
    json_decref(header);
    return records;
}

static void assert_header_starts_with(const char *stored)
{
    size_t length = strcspn(stored, "\n");
    if (strncmp(last.out, stored, length) != 0 || !strchr(",\n", last.out[length]))
        fail_msg("the header does not start with %.*s:\n%s", (int)length, stored, last.out);
}

void assert_printed(enum likeness likeness, const char *fixture, const char *file)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s/%s", STORED, fixture, file);
    char *stored = read_whole(path);
    bool is_csv = strstr(file, ".csv");
    if (is_csv)
        assert_header_starts_with(stored);
    json_t *old = is_csv ? records_of(stored) : json_loads(stored, 0, NULL);
    json_t *now = is_csv ? records_of(last.out) : json_incref(out_json());
    assert_true(json_array_size(old) + json_object_size(old) > 0);

    wanted = likeness;
    differences = 0;
    compare((struct place){fixture, "", "", ""}, old, now);
    json_decref(old);
    json_decref(now);
    free(stored);
    if (differences)
        fail_msg("%d differences from %s/%s", differences, fixture, file);
}
