/* Any bytes, read as a roofline and printed in every format. */
#include "fuzz.h"

#include "cli/roofline/formats.h"

/* For free(). */
static char *printed(roofline_writer *writer, const struct roofline *roofline)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    writer(out, roofline, 0);
    fclose(out);
    return text;
}

static void check_chart(const char *chart)
{
    for (const char *at = chart; (at = strstr(at, " d=\"")); at += 4)
        FUZZ_CHECK(at[4 + strspn(at + 4, "MLHVZ0123456789.- ")] == '"');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *error;
    struct roofline *roofline =
        roofline_read(&(struct mapping){.bytes = (const char *)data, .length = size}, &error);
    FUZZ_CHECK(!roofline != !error);
    free(error);
    if (!roofline)
        return 0;
    char *table = printed(roofline_as_table, roofline), *page = printed(roofline_as_page, roofline);
    char *json = printed(roofline_as_json, roofline);
    free(printed(roofline_as_csv, roofline));
    FUZZ_CHECK(!strchr(table, '\033'));
    check_chart(page);
    roofline_free(roofline);
    roofline = roofline_read(&(struct mapping){.bytes = json, .length = strlen(json)}, &error);
    FUZZ_CHECK(roofline);
    roofline_free(roofline);
    free(table);
    free(page);
    free(json);
    return 0;
}
