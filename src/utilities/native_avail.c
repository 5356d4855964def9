#include "cli/support/text.h"
#include "utilities/utility.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: papi_native_avail [OPTION...]\n"
    "\n"
    "Lists the native events of every component.\n"
    "\n"
    "  -c, --check   mark with <NA> the events that cannot be added\n"
    "  -e EVENT      describe one event\n"
    "  -i TEXT       list only events whose name contains TEXT\n"
    "  -x TEXT       leave out events whose name contains TEXT\n"
    "  --noqual      leave out the qualifiers\n"
    "  -sde FILE     add the software-defined events of a shared library, or of a program's\n"
    "                libraries; this runs their code\n";

/* Columns between the bars. */
enum { ROOM = UTILITY_WIDTH - 2, NAME_INDENT = 1, QUALIFIER_INDENT = 5, TEXT_INDENT = 12 };

struct listing {
    bool check, no_qualifiers;
    const char *event, *include, *exclude, *sde_library;
    int count;
};

/* A name that is too long overruns the frame, so that it stays in one piece. */
static void print_framed(int indent, const char *text, const char *mark)
{
    char *safe = cli_terminal_text(text);
    int padding = ROOM - indent - (int)cli_text_width(safe) - (int)strlen(mark);
    printf("|%*s%s%*s%s|\n", indent, "", safe, padding > 0 ? padding : 1, "", mark);
    free(safe);
}

/* The bytes of @p text that go on one line: whole words if possible, and whole characters. */
static size_t line_length(const char *text)
{
    size_t length = ROOM - TEXT_INDENT - 1;
    if (strlen(text) <= length)
        return strlen(text);
    const char *blank = memrchr(text, ' ', length + 1);
    if (blank)
        return (size_t)(blank - text);
    while (length > 1 && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

static void print_description(const char *text)
{
    while (*(text += strspn(text, " "))) {
        char *line = cli_need(strndup(text, line_length(text)));
        print_framed(TEXT_INDENT, line, "");
        text += strlen(line);
        free(line);
    }
}

static const char *mark_for(const struct listing *listing, int code)
{
    return listing->check && PAPI_query_event(code) != PAPI_OK ? "<NA>" : "";
}

static void list_event(struct listing *listing, int code)
{
    const char *name = papillon_event_name(code);
    if ((listing->include && !strstr(name, listing->include)) ||
        (listing->exclude && strstr(name, listing->exclude)))
        return;
    listing->count++;
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    print_framed(NAME_INDENT, name, mark_for(listing, code));
    print_description(info.long_descr);
    if (*info.units) {
        char *units = cli_print("Units: %s", info.units);
        print_framed(QUALIFIER_INDENT, units, "");
        free(units);
    }
    while (!listing->no_qualifiers && (code = cli_next_qualifier(code))) {
        cli_describe_event(code, &info);
        print_framed(QUALIFIER_INDENT, cli_qualifier_name(code), mark_for(listing, code));
        print_description(cli_qualifier_meaning(&info));
    }
    utility_rule('-');
}

static void list_events(struct listing *listing)
{
    for (int i = 0; i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *component = PAPI_get_component_info(i);
        if (component->disabled)
            continue;
        char *heading = cli_print(" Native Events in Component: %s", component->name);
        utility_heading(heading);
        free(heading);
        for (int code = cli_first_native(i); code; code = cli_next_event(code))
            list_event(listing, code);
    }
    printf("\nTotal events reported: %d\n", listing->count);
}

static void describe_event(int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    utility_line("Event name:     %s", papillon_event_name(code));
    utility_line("Description:    %s", info.long_descr);
    if (cli_next_qualifier(code))
        puts("\nQualifiers:         Name -- Description");
    while ((code = cli_next_qualifier(code))) {
        cli_describe_event(code, &info);
        utility_line("      Info:   %10s -- %s", cli_qualifier_name(code),
                     cli_qualifier_meaning(&info));
    }
}

static void read_options(struct listing *listing, int argc, char **argv)
{
    static const struct option options[] = {
        {"check", no_argument, NULL, 'c'},
        {"noqual", no_argument, NULL, 'q'},
        {"sde", required_argument, NULL, 's'},
        /* For CPUs that are gone. */
        {"darr", no_argument, NULL, 0},
        {"dear", no_argument, NULL, 0},
        {"iarr", no_argument, NULL, 0},
        {"iear", no_argument, NULL, 0},
        {"opcm", no_argument, NULL, 0},
        {"nogroups", no_argument, NULL, 0},
        {0},
    };
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "-sde"))
            argv[i] = "--sde";
    for (int option; (option = utility_next_option(argc, argv, "ce:i:x:", options)) != -1;) {
        listing->check |= option == 'c';
        listing->no_qualifiers |= option == 'q';
        listing->event = option == 'e' ? optarg : listing->event;
        listing->include = option == 'i' ? optarg : listing->include;
        listing->exclude = option == 'x' ? optarg : listing->exclude;
        listing->sde_library = option == 's' ? optarg : listing->sde_library;
    }
}

static int native_avail(int argc, char **argv)
{
    struct listing listing = {0};
    read_options(&listing, argc, argv);
    utility_start_library();
    if (listing.sde_library && !cli_load_sde_library(listing.sde_library))
        return CLI_FAILURE;
    utility_banner("Available native events and hardware information.");
    if (listing.event)
        describe_event(utility_code_of(listing.event));
    else
        list_events(&listing);
    return CLI_OK;
}

const struct cli_command utility_native_avail = {"papi_native_avail", "list the native events",
                                                 help, native_avail};
