/* A profile as one page: page.html, with the profile's hottest parts inside it as JSON. */
#include "cli/profile/pictures.h"
#include "cli/profile/source.h"
#include "cli/profile/tally.h"
#include "cli/results/page.h"

enum { MOST_PATHS = 100000, MOST_LINES = 25000 };

static const char page[] =
#include "profile_page.inc"
    ;

static void put_counts(struct cli_json *json, const struct profile *profile, const uint64_t *counts)
{
    EACH_QUANTITY (event, profile->run)
        if (picture_shows(event))
            cli_json_number(json, NULL, counts[event->index]);
}

/* A list: what stands for the row, its own counts, and those with its calls. */
static void put_row(struct cli_json *json, const struct tally *tally, uint32_t row,
                    const uint32_t *keys, size_t key_count)
{
    cli_json_list(json, NULL);
    for (size_t i = 0; i < key_count; i++)
        cli_json_number(json, NULL, keys[i]);
    put_counts(json, tally->profile, tally_own(tally, row));
    put_counts(json, tally->profile, tally_total(tally, row));
    cli_json_close(json);
}

static void put_events(struct cli_json *json, const struct result *run, size_t chosen)
{
    cli_json_list(json, "events");
    EACH_QUANTITY (event, run) {
        if (!picture_shows(event))
            continue;
        cli_json_object(json, NULL);
        cli_json_text(json, "name", event->label);
        cli_json_text(json, "unit", event->unit);
        cli_json_truth(json, "chosen", event->index == chosen);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_functions(struct cli_json *json, const struct profile *profile)
{
    struct tally functions = tally_of(profile, TALLY_FUNCTION);
    cli_json_list(json, "functions");
    for (uint32_t row = 1; row < functions.count; row++) {
        uint32_t number = tally_frame(&functions, row).function;
        struct profile_function function = profile->functions[number];
        const uint32_t keys[] = {number, function.name, function.module, function.file};
        put_row(json, &functions, row, keys, CLI_COUNT_OF(keys));
    }
    cli_json_close(json);
    tally_free(&functions);
}

static void put_paths(struct cli_json *json, const struct profile *profile)
{
    struct tally paths = tally_of(profile, TALLY_FUNCTION | TALLY_CALLERS | TALLY_NO_RECURSION);
    bool *is_kept = tally_hottest(&paths, MOST_PATHS, true);
    bool *has_counts = tally_hottest(&paths, SIZE_MAX, true);
    bool *recurs = cli_allocate(paths.count, sizeof *recurs);
    for (uint32_t node = 0; node < profile->node_count; node++)
        recurs[paths.row_of[node]] |= !paths.is_outermost[node];

    uint32_t *position = cli_allocate(paths.count, sizeof *position), kept = 0, left_out = 0;
    cli_json_list(json, "paths");
    for (uint32_t row = 0; row < paths.count; row++) {
        if (row != PROFILE_ROOT && !is_kept[row]) {
            left_out += has_counts[row];
            continue;
        }
        struct profile_node path = paths.rows->nodes[row];
        const uint32_t keys[] = {row ? position[path.parent] : 0, path.frame.function, recurs[row]};
        put_row(json, &paths, row, keys, CLI_COUNT_OF(keys));
        position[row] = kept++;
    }
    cli_json_close(json);
    cli_json_number(json, "paths_left_out", left_out);
    free(position);
    free(recurs);
    free(has_counts);
    free(is_kept);
    tally_free(&paths);
}

static void put_lines(struct cli_json *json, const struct profile *profile)
{
    struct tally lines = tally_of(profile, TALLY_FUNCTION | TALLY_LINE);
    bool *works = tally_hottest(&lines, MOST_LINES, false);
    bool *calls = tally_hottest(&lines, MOST_LINES, true);
    cli_json_list(json, "lines");
    for (uint32_t row = 1; row < lines.count; row++) {
        struct profile_frame frame = tally_frame(&lines, row);
        const uint32_t keys[] = {frame.function, frame.file, frame.line};
        if (works[row] || calls[row])
            put_row(json, &lines, row, keys, CLI_COUNT_OF(keys));
    }
    cli_json_close(json);
    free(works);
    free(calls);
    tally_free(&lines);
}

void picture_as_page(const struct picture *picture)
{
    const struct profile *profile = picture->profile;
    struct cli_json json = page_begin(picture->out, page);
    cli_json_object(&json, NULL);
    cli_json_text(&json, "heading", picture->heading);
    put_events(&json, profile->run, picture->event);
    cli_json_list(&json, "texts");
    for (size_t i = 0; i < profile->text_count; i++)
        cli_json_text(&json, NULL, profile->texts[i]);
    cli_json_close(&json);
    put_functions(&json, profile);
    put_paths(&json, profile);
    put_lines(&json, profile);
    source_put(&json, profile);
    page_end(&json, page);
}
