#include "cli/roofline/roofs.h"

#include "cli/report/mapping.h"
#include "cli/roofline/formats.h"
#include "cli/roofline/progress.h"
#include "cli/support/child.h"

#include <math.h>
#include <unistd.h>

bool roofs_reuse(struct roofline *roofline, const char *path)
{
    mapping_drain(path);
    struct roofline *saved = roofline_load(path);
    if (!saved)
        return false;
    const char *theirs = saved->run->conditions.machine, *ours = roofline->run->conditions.machine;
    bool fits = !*theirs || !strcmp(theirs, ours) || roofline->method == METHOD_SIMULATED;
    if (!fits)
        cli_warn("%s has the ceilings of %s, and this is %s; measure them here with --measure",
                 path, theirs, ours);
    for (size_t i = 0; fits && i < saved->team_count; i++) {
        struct ceilings team = saved->teams[i];
        team.instructions = roofline_keep(roofline, team.instructions);
        for (int k = 0; k < team.note_count; k++)
            team.notes[k] = roofline_keep(roofline, team.notes[k]);
        roofline->has_saved_teams |= roofline_add_team(roofline, &team);
    }
    roofline_free(saved);
    return fits;
}

static void show(void *context, double done, const char *what)
{
    (void)context;
    /* Since the command ran, signals are only noted. */
    if (cli_interruption()) {
        progress_clear();
        _exit(CLI_BY_SIGNAL + cli_interruption());
    }
    progress_show("%3.0f%%, %s", 100 * done, what);
}

static bool measure(struct roofline *roofline, int threads)
{
    struct ceilings team;
    progress_step("measuring the ceilings for %d thread%s", threads, threads == 1 ? "" : "s");
    bool is_measured = ceilings_measure(threads, show, NULL, &team);
    progress_clear();
    if (is_measured)
        roofline_add_team(roofline, &team);
    return is_measured;
}

/* Rows between the smallest team and the largest are judged by both. */
bool roofs_complete(struct roofline *roofline)
{
    int cpus = ceilings_cpus(), fewest = roofline->row_count ? cpus : 1;
    int most = roofline->row_count ? 1 : cpus;
    for (size_t i = 0; i < roofline->row_count; i++) {
        int threads = (int)fmin(roofline_team_size(roofline->rows[i].threads), cpus);
        if (roofline->rows[i].doubt)
            continue;
        most = threads > most ? threads : most;
        fewest = (int)fmin(fewest, fmax(1, roofline->rows[i].threads * 1.15));
    }
    if (roofline->method == METHOD_SIMULATED)
        return true;
    if ((!roofline->team_count || roofline->teams[roofline->team_count - 1].threads < most) &&
        !measure(roofline, most))
        return false;
    return roofline->teams->threads <= fewest || measure(roofline, 1);
}
