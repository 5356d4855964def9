#include "cli/stat/orphans.h"

#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Such as " 12 34 ", for free(). */
static char *list_children(void)
{
    char *path = cli_print("/proc/self/task/%d/children", getpid()), *line = NULL;
    FILE *file = fopen(path, "re");
    char *list = cli_print(" %s", file && getline(&line, &(size_t){0}, file) > 0 ? line : "");
    if (file)
        fclose(file);
    free(line);
    free(path);
    return list;
}

/* A shell may hand us children, as for 2> >(tee log). The command is among these too. */
static bool is_earlier(const struct stat_orphans *orphans, pid_t child)
{
    char word[16];
    snprintf(word, sizeof word, " %d ", child);
    return strstr(orphans->earlier, word);
}

void stat_orphans_expect(struct stat_orphans *orphans)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1UL);
    free(orphans->earlier);
    orphans->earlier = list_children();
}

bool stat_orphans_wait(struct stat_orphans *orphans, const struct cli_child *command,
                       long long deadline)
{
    pid_t ended;
    while ((ended = cli_child_wait_for_any(deadline)) > 0 && ended != command->pid) {
        orphans->any |= !is_earlier(orphans, ended);
        waitpid(ended, NULL, 0);
    }
    return ended || cli_steady_ns() < deadline;
}

void stat_orphans_collect(struct stat_orphans *orphans)
{
    char *children = list_children(), *rest = children;
    for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;) {
        if (is_earlier(orphans, child))
            continue;
        orphans->any = true;
        if (waitpid(child, NULL, WNOHANG) == 0)
            orphans->running = child;
    }
    free(children);
}

void stat_orphans_conclude(struct stat_orphans *orphans, struct stat_events *events)
{
    /* The CPU's counters follow every descendant, but its accounts pass only through a wait. */
    for (size_t i = 0; orphans->any && i < events->count; i++) {
        const struct stat_event *event = &events->items[i];
        struct quantity *quantity = event->quantity;
        double amount = (double)place_value(events->result->places[0], quantity)->amount;
        if (!isnan(amount) && stat_event_is_counted_by(event, PAPI_get_component_index("rusage")))
            quantity->error = cli_print("it misses processes that the command did not wait for, "
                                        "and is %.0f%s%s without them; end a script with 'wait'",
                                        amount, *quantity->unit ? " " : "", quantity->unit);
    }
    if (orphans->running)
        result_note(events->result,
                    cli_print("the command left process %d running; work after the command's "
                              "end is not counted",
                              orphans->running));
    free(orphans->earlier);
}
