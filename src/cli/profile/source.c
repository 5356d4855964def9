#include "cli/profile/source.h"

void source_add(struct profile *profile, uint32_t file, uint32_t line, uint32_t text)
{
    profile->lines = cli_grow(profile->lines, profile->line_count, sizeof *profile->lines);
    profile->lines[profile->line_count++] = (struct profile_line){file, line, text};
}

static int by_place(const void *a, const void *b)
{
    const struct profile_line *one = a, *two = b;
    return one->file != two->file ? CLI_ORDER(one->file, two->file)
                                  : CLI_ORDER(one->line, two->line);
}

void source_settle(struct profile *profile)
{
    struct profile_line *lines = profile->lines;
    size_t count = profile->line_count, kept = 0;
    if (!count)
        return;
    qsort(lines, count, sizeof *lines, by_place);
    for (size_t i = 0, first = 0; i < count; i++) {
        if (!kept || lines[i].file != lines[first].file) {
            first = kept;
            lines[kept++] = lines[i];
        } else if (lines[first].line == 0) {
            continue;
        } else if (lines[i].line != lines[kept - 1].line) {
            lines[kept++] = lines[i];
        } else if (lines[i].text != lines[kept - 1].text) {
            lines[first].line = 0;
            lines[first].text = profile_text(profile, "it differs between the profiles");
            kept = first + 1;
        }
    }
    profile->line_count = kept;
}

static const char *find(const struct profile *profile, struct profile_line place)
{
    const struct profile_line *found =
        profile->line_count
            ? bsearch(&place, profile->lines, profile->line_count, sizeof place, by_place)
            : NULL;
    return found ? profile->texts[found->text] : NULL;
}

const char *source_text(const struct profile *profile, uint32_t file, uint32_t line)
{
    return line ? find(profile, (struct profile_line){file, .line = line}) : NULL;
}

const char *source_problem(const struct profile *profile, uint32_t file)
{
    return find(profile, (struct profile_line){.file = file});
}

void source_put(struct cli_json *json, const struct profile *profile)
{
    cli_json_list(json, "source");
    for (size_t i = 0; i < profile->line_count; i++) {
        cli_json_list(json, NULL);
        cli_json_number(json, NULL, profile->lines[i].file);
        cli_json_number(json, NULL, profile->lines[i].line);
        cli_json_number(json, NULL, profile->lines[i].text);
        cli_json_close(json);
    }
    cli_json_close(json);
}
