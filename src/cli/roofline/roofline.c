#include "cli/roofline/roofline.h"

#include <math.h>
#include <stdlib.h>

const char *const level_names[] = {"L1", "L2", "L3", "memory", NULL};
const char *const method_names[] = {"none", "counters", "traced", "simulated", NULL};
const char *const width_names[] = {"scalar", "vector", NULL};
const char *const precision_names[] = {"double", "single", NULL};

const struct work unknown_work = {{{NAN, NAN}, {NAN, NAN}}, {NAN, NAN, NAN, NAN}};

struct roofline *roofline_new(void)
{
    struct roofline *roofline = cli_allocate(1, sizeof *roofline);
    roofline->run = result_new(RESULT_OF_CODE);
    roofline->cpu_ns = NAN;
    return roofline;
}

void roofline_free(struct roofline *roofline)
{
    if (!roofline)
        return;
    for (size_t i = 0; i < roofline->row_count; i++) {
        free(roofline->rows[i].name);
        free(roofline->rows[i].module);
        free(roofline->rows[i].doubt);
    }
    for (size_t i = 0; i < roofline->text_count; i++)
        free(roofline->texts[i]);
    free(roofline->texts);
    result_free(roofline->run);
    free(roofline);
}

const char *roofline_keep(struct roofline *roofline, const char *text)
{
    roofline->texts = cli_grow(roofline->texts, roofline->text_count, sizeof(char *));
    return roofline->texts[roofline->text_count++] = cli_copy(text);
}

bool roofline_add_team(struct roofline *roofline, const struct ceilings *team)
{
    struct ceilings *at = roofline->teams, *end = at + roofline->team_count;
    while (at < end && at->threads < team->threads)
        at++;
    if (roofline->team_count == ROOFLINE_MOST_TEAMS || (at < end && at->threads == team->threads))
        return false;
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = *team;
    roofline->team_count++;
    return true;
}

size_t roofline_rows_shown(const struct roofline *roofline, size_t limit)
{
    enum { USUAL_ROWS = 10, MINOR = 20 };
    const struct roofline_row *rows = roofline->rows;
    size_t count = limit ? limit : USUAL_ROWS;
    count = count < roofline->row_count ? count : roofline->row_count;
    /* A tail of minor rows without a verdict says nothing. */
    while (!limit && count && rows[count - 1].doubt &&
           MINOR * rows[count - 1].cpu_ns < rows->cpu_ns)
        count--;
    return count;
}

int roofline_team_size(double threads)
{
    /* A helper thread that wakes now and then is no reason to measure with one more. */
    return (int)ceil(threads - 0.15);
}

const struct ceilings_level *team_level(const struct ceilings *team, enum level level)
{
    for (int i = 0; i < team->level_count; i++)
        if (!strcmp(team->levels[i].name, level_names[level]))
            return &team->levels[i];
    return NULL;
}

static double flops_of_width(const struct work *work, enum ceilings_width width)
{
    return work->flops[width][CEILINGS_DOUBLE] + work->flops[width][CEILINGS_SINGLE];
}

double work_flops(const struct work *work)
{
    return flops_of_width(work, CEILINGS_SCALAR) + flops_of_width(work, CEILINGS_VECTOR);
}

double work_vector_share(const struct work *work)
{
    return 100 * flops_of_width(work, CEILINGS_VECTOR) / work_flops(work);
}
