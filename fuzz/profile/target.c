/* Any bytes, read as a profile, compared with itself, merged, and printed in every view. */
#include "fuzz.h"

#include "cli/profile/changes.h"
#include "cli/profile/file.h"
#include "cli/profile/views.h"

#include <jansson.h>

static void print(const struct format *format, enum view_by by, const struct profile *profile)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    profile_print(format, &(struct printer){out, .view.by = by}, profile);
    fclose(out);
    FUZZ_CHECK(!strchr(text, '\033'));
    if (format == &json_format) {
        json_t *document = json_loadb(text, size, 0, NULL);
        FUZZ_CHECK(document);
        json_decref(document);
    }
    free(text);
}

static void compare(struct profile *const twins[SIDES])
{
    struct comparison comparison = {.limit = 0};
    profile_find_changes(&comparison, twins, SIZE_MAX);
    FUZZ_CHECK(comparison.results[OLD]->place_count == 1);
    result_free(comparison.results[OLD]);
    result_free(comparison.results[NEW]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mapping bytes = {.bytes = (const char *)data, .length = size};
    char *error;
    struct profile *twins[SIDES] = {profile_read(&bytes, &error)};
    FUZZ_CHECK(!twins[OLD] != !error);
    if (error) {
        free(error);
        return 0;
    }
    twins[NEW] = profile_read(&bytes, &error);
    compare(twins);
    free(profile_merge(twins[OLD], twins[NEW]));
    for (enum view_by by = BY_DEFAULT; by <= BY_TREE; by++) {
        print(&table_format, by, twins[OLD]);
        print(&csv_format, by, twins[OLD]);
        print(&json_format, by, twins[OLD]);
    }
    profile_free(twins[OLD]);
    profile_free(twins[NEW]);
    return 0;
}
