#include "cli/profile/file.h"
#include "cli/profile/source.h"
#include "cli/report/stated.h"
#include "cli/results/metrics.h"
#include "cli/support/text.h"

enum { MOST_EVENTS = 256 };

/* From the file's numbers to the profile's, which has no item twice. */
struct numbering {
    const char *noun;
    uint32_t *numbers;
    size_t count;
};

struct reader {
    struct scanner scanner;
    struct profile *profile;
    struct numbering texts, functions, nodes;
    uint64_t totals[MOST_EVENTS];
};

struct members {
    long long format;
    char profile[16], origin[16];
    const char *command, *notes, *events, *texts, *functions, *nodes, *source;
    const char *metric_definitions;
};

bool profile_is_saved(const struct mapping *mapping)
{
    struct scanner scanner;
    bool found = false;
    scanner_begin(&scanner, mapping);
    /* The other files are long too, and have one of these ahead of their bulk. */
    for (scanner_object(&scanner); scanner_member(&scanner); scanner_skip(&scanner))
        if ((found = scanner_key_is(&scanner, "profile")) || scanner_key_is(&scanner, "threads") ||
            scanner_key_is(&scanner, "runs"))
            break;
    free(scanner_end(&scanner));
    return found;
}

/* ---- The run ---- */

static void read_event(struct scanner *scanner, struct result *run, const char *origin)
{
    const char *start = scanner->at;
    struct stated stated = {0};
    stated_read(scanner, &stated);
    if (!stated.name || result_find(run, ROLE_EVENT, stated.name))
        scanner_fail(scanner, "an event lacks its name, or is listed twice");
    else if (run->quantity_count == MOST_EVENTS)
        scanner_fail(scanner, "it has more than %d events", MOST_EVENTS);
    struct quantity *event = stated_add(run, ROLE_EVENT, &stated, origin, 0);
    free(stated.name);
    struct sampling *sampling = &event->sampling;
    event->is_scope_guessed = event->is_level = false;
    if (scanner_seek(scanner, start))
        SCANNER_READ(scanner, {"error", MEMBER_COPY, &event->error, 0},
                     MEMBER_WHOLE_OF(sampling, samples), MEMBER_WHOLE_OF(sampling, lost),
                     MEMBER_WHOLE_OF(sampling, throttled));
    const long long numbers[] = {sampling->samples, sampling->lost, sampling->throttled};
    for (size_t i = 0; i < CLI_COUNT_OF(numbers); i++)
        if (numbers[i] < 0 || numbers[i] > UINT32_MAX * 256LL)
            scanner_fail(scanner, "%lld is no number of samples", numbers[i]);
}

static void read_run(struct scanner *scanner, const struct members *members, struct result *run)
{
    run->origin = stated_quality(&(struct stated){0}, members->origin).origin;
    run->command = stated_command(scanner, members->command);
    for (bool found = scanner_list_at(scanner, members->notes); found && scanner_item(scanner);)
        result_note(run, cli_copy(scanner_text(scanner)));
    if (scanner_seek(scanner, members->metric_definitions))
        metrics_define(run, scanner_text(scanner));
    for (scanner_list_at(scanner, members->events); scanner_item(scanner);)
        read_event(scanner, run, members->origin);
    if (!run->quantity_count)
        scanner_fail(scanner, "it has no events");
}

/* ---- The tree. A row is a list of numbers, to which a later release may add. ---- */

static long long take(struct scanner *scanner, long long least, long long most, const char *noun)
{
    if (!scanner_item(scanner))
        scanner_fail(scanner, "a row lacks its %s", noun);
    long long number = scanner_whole(scanner);
    if (number < least || number > most)
        scanner_fail(scanner, "the %s %lld is out of range", noun, number);
    return scanner->error ? 0 : number;
}

static uint32_t take_item(struct scanner *scanner, const struct numbering *of)
{
    long long number = take(scanner, 0, (long long)of->count - 1, of->noun);
    return scanner->error ? 0 : of->numbers[number];
}

static void end_row(struct scanner *scanner, struct numbering *numbering, uint32_t number)
{
    numbering->numbers = cli_grow(numbering->numbers, numbering->count, sizeof number);
    numbering->numbers[numbering->count++] = number;
    while (scanner && scanner_item(scanner))
        scanner_skip(scanner);
}

static void read_function(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct profile_function function;
    scanner_list(scanner);
    function.name = take_item(scanner, &reader->texts);
    function.module = take_item(scanner, &reader->texts);
    function.file = take_item(scanner, &reader->texts);
    end_row(scanner, &reader->functions, profile_function(reader->profile, function));
}

/* A parent is an earlier node, which rules out a cycle. */
static void read_node(struct reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct profile *profile = reader->profile;
    bool is_root = !reader->nodes.count;
    scanner_list(scanner);
    uint32_t parent = is_root ? (uint32_t)take(scanner, -1, -1, reader->nodes.noun)
                              : take_item(scanner, &reader->nodes);
    struct profile_frame frame;
    frame.function = take_item(scanner, &reader->functions);
    frame.file = take_item(scanner, &reader->texts);
    frame.line = (uint32_t)take(scanner, 0, UINT32_MAX, "line");
    frame.is_inlined = take(scanner, 0, 1, "mark for inlining");
    uint32_t node = is_root ? PROFILE_ROOT : profile_node(profile, parent, frame);
    for (size_t i = 0; i < profile->event_count; i++) {
        uint64_t count = (uint64_t)take(scanner, 0, INT64_MAX, "count");
        profile_counts(profile, node)[i] += count;
        if ((reader->totals[i] += count) > INT64_MAX)
            scanner_fail(scanner, "its counts add up to more than 63 bits hold");
    }
    end_row(scanner, &reader->nodes, node);
}

static void read_source(struct reader *reader, const char *at)
{
    struct scanner *scanner = &reader->scanner;
    for (bool found = scanner_list_at(scanner, at); found && scanner_item(scanner);) {
        scanner_list(scanner);
        uint32_t file = take_item(scanner, &reader->texts);
        uint32_t line = (uint32_t)take(scanner, 0, UINT32_MAX, "line");
        source_add(reader->profile, file, line, take_item(scanner, &reader->texts));
        while (scanner_item(scanner))
            scanner_skip(scanner);
    }
    source_settle(reader->profile);
}

static void read_tree(struct reader *reader, const struct members *members)
{
    struct scanner *scanner = &reader->scanner;
    for (scanner_list_at(scanner, members->texts); scanner_item(scanner);)
        end_row(NULL, &reader->texts, profile_text(reader->profile, scanner_text(scanner)));
    for (scanner_list_at(scanner, members->functions); scanner_item(scanner);)
        read_function(reader);
    for (scanner_list_at(scanner, members->nodes); scanner_item(scanner);)
        read_node(reader);
    read_source(reader, members->source);
    free(reader->texts.numbers);
    free(reader->functions.numbers);
    free(reader->nodes.numbers);
}

static struct members read_members(struct scanner *scanner, struct conditions *conditions)
{
    struct members found = {0}, *at = &found;
    SCANNER_READ(scanner, MEMBER_WHOLE_OF(at, format), MEMBER_TEXT_OF(at, profile),
                 MEMBER_TEXT_OF(at, origin), MEMBER_LATER_OF(at, command),
                 MEMBER_LATER_OF(at, notes), MEMBER_LATER_OF(at, events),
                 MEMBER_LATER_OF(at, texts), MEMBER_LATER_OF(at, functions),
                 MEMBER_LATER_OF(at, nodes), MEMBER_LATER_OF(at, source),
                 MEMBER_LATER_OF(at, metric_definitions), STATED_CONDITIONS(conditions));
    scanner_expect_end(scanner, "more text follows the profile");
    if (scanner->error)
        return found;
    if (!*found.profile)
        scanner->error = cli_copy("not a profile");
    else if (found.format != 1)
        scanner->error = cli_print("a profile of format %lld; this version reads 1", found.format);
    else if (!found.events || !found.texts || !found.functions || !found.nodes)
        scanner->error = cli_copy("the profile lacks its events, texts, functions or nodes");
    return found;
}

struct profile *profile_read(const struct mapping *mapping, char **error)
{
    struct reader reader = {
        .texts.noun = "text", .functions.noun = "function", .nodes.noun = "parent"};
    struct scanner *scanner = &reader.scanner;
    struct result *run = result_new(RESULT_OF_CODE);
    scanner_begin(scanner, mapping);
    struct members members = read_members(scanner, &run->conditions);
    read_run(scanner, &members, run);
    if (!scanner->error) {
        reader.profile = profile_new(run);
        reader.profile->is_sampled = strcmp(members.profile, "traced") != 0;
        profile_conclude(reader.profile);
        read_tree(&reader, &members);
    } else {
        result_free(run);
    }
    if (!(*error = scanner_end(scanner)))
        return reader.profile;
    profile_free(reader.profile);
    return NULL;
}
