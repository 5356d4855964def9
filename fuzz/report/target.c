/* Any bytes, read as a region file and printed in every format; and read as by diff. */
#include "fuzz.h"

#include "cli/report/comparison.h"
#include "cli/report/formats.h"

#include <locale.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void print(const struct format *format, const struct source *source,
                  const struct profile *profile)
{
    char *text = NULL;
    size_t size;
    struct printer printer = {.out = open_memstream(&text, &size)};
    struct tree tree;
    tree_begin(&tree, source, 2, format->wants_bars);
    if (format->begin)
        format->begin(&printer);
    if (format->file) {
        format->file(&printer, source, profile, 0);
    } else if (tree_add(&tree, source, profile) && tree_add(&tree, source + 1, profile)) {
        tree_finish(&tree);
        format->run(&printer, &tree);
    }
    if (format->end)
        format->end(&printer);
    fclose(printer.out);

    FUZZ_CHECK(!strchr(text, '\033'));
    if (format == &json_format || format == &trace_format) {
        json_t *document = json_loadb(text, size, 0, NULL);
        FUZZ_CHECK(document);
        json_decref(document);
    }
    if (format == &html_format) {
        const char *data = strstr(text, "application/json\">");
        FUZZ_CHECK(data && strstr(data, "]</script>\n<script>") + 1 == strchr(data, '<'));
    }
    tree_free(&tree);
    free(text);
}

static void compare_with_itself(const uint8_t *data, size_t size)
{
    char path[32];
    int fd = memfd_create("result", MFD_CLOEXEC);
    FUZZ_CHECK(fd >= 0 && write(fd, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    struct comparison comparison;
    bool read = comparison_read(&comparison, (char *[]){path, path});
    for (size_t i = 0; read && i < comparison.count; i++)
        for (const struct pair *pair = comparison.places[i].first; pair; pair = pair->next)
            FUZZ_CHECK(pair->values[OLD] == pair->values[NEW] ||
                       (isnan(pair->values[OLD]) && isnan(pair->values[NEW])));
    comparison_free(&comparison);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct format *const formats[] = {&table_format, &csv_format, &json_format,
                                                   &trace_format, &html_format};
    static bool has_locale;
    has_locale = has_locale || setlocale(LC_CTYPE, "C.UTF-8");
    struct source sources[2] = {{.run = "run"}, {.run = "run", .place = 1}};
    profile_read_header(&sources[0].header, (const char *)data, size);
    sources[1].header = sources[0].header;

    struct profile profile;
    char *error = profile_read(&profile, (const char *)data, size);
    FUZZ_CHECK(!error || *error);
    for (size_t i = 0; !error && i < CLI_COUNT_OF(formats); i++)
        print(formats[i], sources, &profile);
    free(error);
    profile_free(&profile);
    compare_with_itself(data, size);
    return 0;
}
