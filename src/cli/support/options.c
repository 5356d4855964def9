#include "cli/support/options.h"

#include "cli/support/base.h"
#include "common/event_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void refuse_option(const char *given, bool lacks_value)
{
    if (!strcmp(given, "-h") || !strcmp(given, "--help"))
        cli_show_help();
    if (lacks_value)
        cli_usage_error("%s needs a value", given);
    else if (!strncmp(given, "--sim", 5) || !strncmp(given, "--source", 8))
        cli_usage_error("%s goes right after 'papillon', before the command", given);
    else
        cli_usage_error("unknown option %s", given);
}

int cli_next_option(int argc, char **argv, const char *letters, const struct option *words)
{
    /* The colon silences getopt, and tells a missing value from an unknown option. */
    bool in_order = letters[0] == '+';
    char *quiet = cli_print("%s:%s", in_order ? "+" : "", letters + in_order);
    int before = optind;
    int option = getopt_long(argc, argv, quiet, words ? words : (struct option[]){{0}}, NULL);
    free(quiet);
    if (option != '?' && option != ':')
        return option;

    /* Inside a cluster such as -xy, optind has not moved yet. */
    bool is_word = optind != before && !strncmp(argv[optind - 1], "--", 2);
    char letter[] = {'-', (char)optopt, '\0'};
    refuse_option(is_word ? argv[optind - 1] : letter, option == ':');
    return '?';
}

int cli_parse_choice(const char *option, const char *text, const char *const *choices)
{
    char list[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (!strcasecmp(text, choices[i]))
            return i;
        const char *joint = choices[i + 1] ? ", " : " or ";
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? joint : "", choices[i]);
    }
    cli_usage_error("%s must be %s, not '%s'", option, list, text);
    return -1;
}

bool cli_parse_integer(const char *option, const char *text, long least, long most, long *value)
{
    char *end;
    errno = 0;
    *value = strtol(text, &end, 10);
    if (!errno && end != text && !*end && *value >= least && *value <= most)
        return true;
    cli_usage_error("%s must be a whole number from %ld to %ld, not '%s'", option, least, most,
                    text);
    return false;
}

bool cli_check_braces(const char *list)
{
    char *names = cli_copy(list);
    struct ppl_braced_list reader = {.rest = names};
    while (ppl_braced_list_next(&reader))
        continue;
    free(names);
    if (reader.fault)
        cli_usage_error("-e '%s': %s", list, reader.fault);
    return !reader.fault;
}

bool cli_parse_events(const char *list, char **all)
{
    if (!cli_check_braces(list))
        return false;
    if (!list[strspn(list, ",{} \t\r\n")]) {
        cli_usage_error("-e needs the name of an event; 'papillon list' has them all");
        return false;
    }
    if (*all)
        cli_append(all, ",%s", list);
    else
        *all = cli_copy(list);
    return true;
}
