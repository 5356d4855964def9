/* Takes a profile's hot lines from their files, unless those may differ from what was compiled. */
#include "cli/profile/source.h"
#include "cli/profile/tally.h"
#include "cli/support/text.h"

#include <errno.h>
#include <sys/stat.h>

enum { MOST_LINES = 1000, LONGEST_LINE = 200, TAB_WIDTH = 8, MOST_MIB = 16 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct wanted_file {
    uint32_t *lines, line_count; /* the hot ones */
    uint32_t last_line;          /* of all that have counts */
    uint32_t oldest_module;      /* of those with its code; 0 if none is older than the run */
};

struct dates {
    struct timespec started;
    struct timespec *of_modules; /* by text; 0 until it is asked for */
};

static bool is_later(struct timespec one, struct timespec two)
{
    return one.tv_sec != two.tv_sec ? one.tv_sec > two.tv_sec : one.tv_nsec > two.tv_nsec;
}

static struct timespec built(const struct profile *profile, struct dates *dates, uint32_t module)
{
    struct timespec *date = &dates->of_modules[module];
    struct stat status;
    if (!date->tv_sec)
        *date = stat(profile->texts[module], &status) == 0 ? status.st_mtim : dates->started;
    return *date;
}

/* Gives the problem, for free(); or NULL and the text. */
static char *read_text(const char *path, const struct stat *status, char **text)
{
    if (!S_ISREG(status->st_mode))
        return cli_copy("it is not a regular file");
    if (status->st_size > MOST_MIB << 20)
        return cli_print("it is larger than %d MiB", MOST_MIB);
    FILE *file = fopen(path, "re");
    if (!file)
        return cli_print("it could not be read: %s", strerror(errno));
    *text = cli_allocate((size_t)status->st_size + 1, 1);
    size_t size = fread(*text, 1, (size_t)status->st_size, file);
    fclose(file);
    return strlen(*text) < size ? cli_copy("it is not text, or is in UTF-16") : NULL;
}

static char *load(const struct profile *profile, uint32_t file, uint32_t module,
                  struct dates *dates, char **text)
{
    const char *path = profile->texts[file];
    struct stat status;
    /* The current folder may hold another file of that name. */
    if (*path != '/')
        return cli_copy("the debug information does not say in which folder it was compiled");
    if (stat(path, &status) != 0)
        return errno == ENOENT ? cli_copy("it was missing when the profile was taken")
                               : cli_print("it could not be read: %s", strerror(errno));
    char *problem = read_text(path, &status, text);
    if (problem)
        return problem;
    if (is_later(status.st_mtim, dates->started))
        return cli_copy("it changed while the program ran");
    if (is_later(status.st_mtim, built(profile, dates, module)))
        return cli_print("it changed after %s was built; build that again",
                         basename(profile->texts[module]));
    return NULL;
}

/* Compilers end a line at LF, CR LF and CR. */
static const char *next_line(const char *at)
{
    at += strcspn(at, "\r\n");
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

static void keep_line(struct profile *profile, uint32_t file, uint32_t number, const char *at)
{
    char line[LONGEST_LINE + TAB_WIDTH + sizeof "..."] = "";
    size_t length = 0, column = 0;
    for (; !strchr("\r\n", *at) && length < LONGEST_LINE; at++) {
        do {
            line[length++] = (char)(*at == '\t' || *at == '\f' ? ' ' : *at);
            column += (*at & 0xC0) != 0x80;
        } while (*at == '\t' && column % TAB_WIDTH);
    }
    bool is_cut = !strchr("\r\n", at[strspn(at, " \t")]);
    /* Not inside a character. */
    for (int back = 0; is_cut && length && back < 3 && (at[-back] & 0xC0) == 0x80; back++)
        length--;
    while (length && line[length - 1] == ' ')
        length--;
    stpcpy(line + length, is_cut ? "..." : "");
    char *valid = cli_valid_text(line);
    source_add(profile, file, number, profile_text(profile, valid));
    free(valid);
}

static int by_number(const void *a, const void *b)
{
    return CLI_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Gives the number of the file's lines. */
static uint32_t keep_lines(struct profile *profile, uint32_t file, struct wanted_file *wanted,
                           const char *at)
{
    qsort(wanted->lines, wanted->line_count, sizeof *wanted->lines, by_number);
    if (!strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        at += strlen(BYTE_ORDER_MARK);
    uint32_t number = 0, next = 0;
    for (; *at; at = next_line(at)) {
        number++;
        while (next < wanted->line_count && wanted->lines[next] + (size_t)SOURCE_CONTEXT < number)
            next++;
        if (next < wanted->line_count && wanted->lines[next] <= number + SOURCE_CONTEXT)
            keep_line(profile, file, number, at);
    }
    return number;
}

static void keep_file(struct profile *profile, uint32_t file, struct wanted_file *wanted,
                      struct dates *dates)
{
    char *text = NULL, *problem = load(profile, file, wanted->oldest_module, dates, &text);
    if (text && !problem && keep_lines(profile, file, wanted, text) < wanted->last_line)
        problem = cli_print("it has changed since the build: it has no line %u", wanted->last_line);
    if (problem)
        source_add(profile, file, 0, profile_text(profile, problem));
    free(problem);
    free(text);
}

void source_keep(struct profile *profile)
{
    size_t text_count = profile->text_count;
    struct wanted_file *files = cli_allocate(text_count, sizeof *files);
    struct dates dates = {profile->start, cli_allocate(text_count, sizeof *dates.of_modules)};
    for (uint32_t node = 1; node < profile->node_count; node++) {
        struct profile_frame frame = profile->nodes[node].frame;
        struct wanted_file *file = &files[frame.file];
        uint32_t module = profile->functions[frame.function].module;
        if (frame.line > file->last_line)
            file->last_line = frame.line;
        if (is_later(built(profile, &dates, file->oldest_module), built(profile, &dates, module)))
            file->oldest_module = module;
    }

    /* Either kind could crowd out the other: the calls that lead to the work, or the work. */
    struct tally lines = tally_of(profile, TALLY_LINE);
    bool *works = tally_hottest(&lines, MOST_LINES, false);
    bool *calls = tally_hottest(&lines, MOST_LINES, true);
    for (uint32_t row = 1; row < lines.count; row++) {
        struct profile_frame frame = tally_frame(&lines, row);
        struct wanted_file *file = &files[frame.file];
        if (frame.line && (works[row] || calls[row])) {
            file->lines = cli_grow(file->lines, file->line_count, sizeof *file->lines);
            file->lines[file->line_count++] = frame.line;
        }
    }
    for (uint32_t file = 0; file < text_count; file++) {
        if (file != PROFILE_NO_TEXT && files[file].line_count)
            keep_file(profile, file, &files[file], &dates);
        free(files[file].lines);
    }
    source_settle(profile);
    tally_free(&lines);
    free(works);
    free(calls);
    free(dates.of_modules);
    free(files);
}
