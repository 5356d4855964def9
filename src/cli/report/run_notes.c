#include "cli/report/run_notes.h"

#include "cli/results/formats.h"

#include <math.h>

void run_notes_of_file(struct result *result, const struct source *source,
                       const struct source *before, const struct region_file *file)
{
    const struct conditions *own = &file->conditions;
    if (!before) {
        result->run = cli_copy(source->run);
        result->command = cli_copy(file->command);
        result->conditions = *own;
        result->is_of_commands = file->header.is_of_command;
        result->origin = stated_quality(&(struct stated){0}, file->origin).origin;
    } else {
        __builtin_add_overflow(result->conditions.lost_visits, own->lost_visits,
                               &result->conditions.lost_visits);
    }
    if (result->is_of_commands && strcmp(result->command, file->command) != 0)
        result_note(result, cli_copy("the ranks ran different commands"));
    if (result->is_of_commands && before && before->header.rank == source->header.rank)
        result_note(result, cli_copy("a rank is here twice; name the files of one job"));
    if (own->exit_status > 0) {
        result->conditions.exit_status = own->exit_status;
        result_note(result, cli_print("the program ended with status %lld", own->exit_status));
    }
    result_lacks(result, own->uncounted);
    result->ranks +=
        source->header.rank >= 0 && (!before || before->header.rank != source->header.rank);
    for (size_t i = 0; i < file->warning_count; i++)
        result_note(result, cli_copy(file->warnings[i]));
    if (*own->threads_counted && !file->leader)
        result_note(result, cli_copy("the initial thread opened no region, so in spite of "
                                     "--all-threads each region counts only its own thread"));
    if (file->lacks_nesting)
        result_note(result, cli_copy("PAPI 6.0 records neither times nor nesting, so one row may "
                                     "hold another's counts"));
    if (file->has_overlap)
        result_note(result,
                    cli_copy("a worker's region overlaps one that counts the whole process, "
                             "so two rows hold the same counts; begin and end it within "
                             "that one"));
    if (*own->ended && strcmp(own->ended, "exit") != 0) {
        PPL_SET_TEXT(result->conditions.ended, own->ended);
        result_note(result, strcmp(own->ended, "running") == 0
                                ? cli_copy("the program was still running when this was saved, "
                                           "and what it did later is missing")
                                : cli_print("the program was interrupted by %s", own->ended));
    }
}

static void note_partial_events(struct result *result, const struct quantity *time)
{
    EACH_QUANTITY (event, result) {
        for (size_t i = 0; event->role == ROLE_EVENT && i < result->place_count; i++) {
            unsigned some = value_parts(place_value(result->places[i], event))->processes.count;
            unsigned all = value_parts(place_value(result->places[i], time))->processes.count;
            if (some && some < all && isnan(place_value(result->places[i], event)->amount)) {
                result_note(result, cli_print("only %u of %u %s counted %s, so its total is absent",
                                              some, all, format_process_word(result), event->name));
                break;
            }
        }
    }
}

void run_notes_of_whole(struct result *result, const struct region_header *header,
                        const char *missing)
{
    double unfinished = result_unfinished(result);
    if (unfinished > 0)
        result_note(result,
                    cli_print("%.0f unfinished visit%s had no end call, and count%s only as far as "
                              "the thread's last reading",
                              unfinished, unfinished == 1 ? "" : "s", unfinished == 1 ? "s" : ""));
    if (header->ranks > (long long)result->ranks)
        result_note(result,
                    cli_print("only %zu of the job's %lld ranks are here%s%s", result->ranks,
                              header->ranks, missing ? "; there is no file of " : "",
                              missing ? missing : ""));
    EACH_QUANTITY (quantity, result)
        if (quantity->scope.kind > PAPILLON_PROCESS && result->processes > 1 && !*header->host)
            result_note(result, cli_copy("PAPI's files name no host, so events of a whole node are "
                                         "totalled as if all ranks were on one"));
    note_partial_events(result, result_find(result, ROLE_CLOCK, REGION_TIME_NAME));
}
