/*
 * A roofline: what each hot function or region did and how long it took, beside the ceilings of the
 * machine. It holds only what was measured or counted; verdict.h draws the conclusions.
 */
#ifndef CLI_ROOFLINE_ROOFLINE_H
#define CLI_ROOFLINE_ROOFLINE_H

#include "cli/ceilings/ceilings.h"
#include "cli/results/result.h"

#define ROOFLINE_USUAL_FILE "papillon-roofline.json"

enum level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_MEMORY, LEVELS };

/** Where the flops and bytes come from. With none there are only ceilings. */
enum method { METHOD_NONE, METHOD_COUNTERS, METHOD_TRACED, METHOD_SIMULATED };

/* By value, and ending in NULL. The levels' are those of the ceilings. */
extern const char *const level_names[], *const method_names[], *const width_names[],
                                                                   *const precision_names[];

enum { ROOFLINE_MOST_ROWS = 100, ROOFLINE_MOST_TEAMS = 16 };

struct work {
    double flops[CEILINGS_WIDTHS][CEILINGS_PRECISIONS];
    double bytes[LEVELS]; /* as ceilings.h counts them; NAN where they are not known */
};

extern const struct work unknown_work; /* all NAN */

struct roofline_row {
    char *name, *module;
    char *doubt;    /* why it gets no verdict, in a word or two; or NULL */
    double cpu_ns;  /* of all its threads */
    double threads; /* that were at work in it side by side, on average; at least 1 */
    struct work work;
};

struct roofline {
    struct result *run; /* with the command, the machine and the notes */
    enum method method;
    bool is_of_regions;
    bool lacks_widths;        /* the counters do not tell scalar flops, so all stand as vectors' */
    bool has_measured_memory; /* at its controllers; the caches' bytes are estimates even so */
    double cpu_ns;            /* of the whole run; NAN if it is not known */

    struct roofline_row rows[ROOFLINE_MOST_ROWS]; /* the costliest first */
    size_t row_count;

    /* A team is the ceilings for one number of threads. The smallest comes first. */
    struct ceilings teams[ROOFLINE_MOST_TEAMS];
    size_t team_count;
    bool has_saved_teams; /* which were not measured along with the rows */

    char **texts; /* those of teams that were read from a file */
    size_t text_count;
};

/** For roofline_free(). */
struct roofline *roofline_new(void);
void roofline_free(struct roofline *roofline);

/** A copy that lasts as long as the roofline. */
const char *roofline_keep(struct roofline *roofline, const char *text);

/** Puts a copy in its place, if there is room and no team of its size. */
bool roofline_add_team(struct roofline *roofline, const struct ceilings *team);

/** How many rows to show for a @p limit, which is 0 for the usual number. */
size_t roofline_rows_shown(const struct roofline *roofline, size_t limit);

/** The threads of the team for a row that has this many on average. */
int roofline_team_size(double threads);

/** NULL if the team has none. */
const struct ceilings_level *team_level(const struct ceilings *team, enum level level);

double work_flops(const struct work *work);

/** In percent of its flops. */
double work_vector_share(const struct work *work);

#endif
