/* Any bytes, read as a region file or a series and printed in every format; and read as by diff. */
#include "fuzz.h"

#include "cli/report/command_reader.h"
#include "cli/report/runs.h"
#include "cli/report/saved.h"
#include "cli/report/series.h"
#include "cli/report/series_csv.h"

#include <jansson.h>
#include <locale.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* A NULL format is the trace. */
static void print(const struct format *format, struct view view, struct sources *sources)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool is_printed =
        format ? runs_print(sources, format, view, out) : runs_print_trace(sources, out);
    fclose(out);

    FUZZ_CHECK(!strchr(text, '\033'));
    if (is_printed && (format == &json_format || !format)) {
        json_t *document = json_loadb(text, size, 0, NULL);
        FUZZ_CHECK(document);
        json_decref(document);
    }
    if (is_printed && format == &html_format) {
        const char *data = strstr(text, "application/json\">");
        FUZZ_CHECK(data && strstr(data, "]</script>\n<script>") + 1 == strchr(data, '<'));
    }
    free(text);
}

static void print_series(const struct format *format, const struct mapping *bytes)
{
    char *text = NULL;
    size_t size;
    struct printer printer = {.out = open_memstream(&text, &size)};
    char *error = series_csv_is_saved(bytes) ? series_csv_print(bytes, "series", format, &printer)
                                             : series_print(bytes, format, &printer);
    fclose(printer.out);

    FUZZ_CHECK(!strchr(text, '\033'));
    if (!error && format == &json_format) {
        json_t *document = json_loadb(text, size, 0, NULL);
        FUZZ_CHECK(document);
        json_decref(document);
    }
    if (!error && format == &html_format) {
        const char *data = strstr(text, "application/json\">");
        FUZZ_CHECK(data && strstr(data, "}</script>\n<script>") + 1 == strchr(data, '<'));
    }
    free(error);
    free(text);
}

static void compare(struct result *one, struct result *same)
{
    if (one && same) {
        struct comparison comparison = {.results = {one, same}, .limit = 0};
        comparison_begin(&comparison);
        for (struct change change = {0}; comparison_next(&comparison, &change);)
            FUZZ_CHECK(change.amounts[OLD] == change.amounts[NEW] ||
                       (isnan(change.amounts[OLD]) && isnan(change.amounts[NEW])));
        comparison_end(&comparison);
    }
    result_free(one);
    result_free(same);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct format *const formats[] = {&table_format, &csv_format, &json_format, NULL,
                                                   &html_format};
    static bool has_locale;
    has_locale = has_locale || setlocale(LC_CTYPE, "C.UTF-8");

    /* On the heap, where the sanitizer sees a read past the end. */
    struct mapping bytes = {.bytes = (const char *)data, .length = size};
    struct region_file file;
    bool is_saved = saved_is_result(&bytes);
    char *error = (is_saved ? command_file_read : region_file_read)(&file, &bytes);
    FUZZ_CHECK(!error || *error);
    if (is_saved)
        compare(saved_read(&bytes, "old"), saved_read(&bytes, "new"));

    bool is_series = series_is_saved(&bytes) || series_csv_is_saved(&bytes);
    for (size_t i = 0; is_series && i < CLI_COUNT_OF(formats); i++)
        if (formats[i])
            print_series(formats[i], &bytes);

    char path[32];
    int fd = memfd_create("regions", MFD_CLOEXEC);
    FUZZ_CHECK(fd >= 0 && write(fd, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    struct source twins[] = {{path, "run", file.header, 0}, {path, "run", file.header, 1}};
    struct sources sources = {.files = twins, .count = 2};
    for (size_t i = 0; !error && i < CLI_COUNT_OF(formats); i++)
        print(formats[i], (struct view){0}, &sources);
    if (!error)
        print(&table_format, (struct view){.is_flat = true, .is_full = true}, &sources);
    if (!error)
        compare(runs_merge(&sources, 0, 2, 0), runs_merge(&sources, 0, 2, 0));
    close(fd);
    free(error);
    region_file_free(&file);
    return 0;
}
