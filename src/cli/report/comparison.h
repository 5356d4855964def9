/* The values of two results, paired by call path and metric. Problems are printed. */
#ifndef CLI_REPORT_COMPARISON_H
#define CLI_REPORT_COMPARISON_H

#include <jansson.h>
#include <stdbool.h>

enum side { OLD, NEW, SIDES };

/** A call path; or the whole command, for results of stat. */
struct place {
    char *path; /* "" for a whole command */
    bool exists[SIDES];
    struct pair *first, *last;
};

enum pair_kind { PAIR_EVENT, PAIR_CLOCK, PAIR_DERIVED };

struct pair {
    struct pair *next;
    const char *metric, *unit;
    enum pair_kind kind;
    double values[SIDES];         /* NAN if there is none */
    const char *qualities[SIDES]; /* NULL if that side does not list the metric */
};

struct comparison {
    json_t *documents[SIDES];
    bool of_regions;
    struct place *places;
    size_t count;
    json_t *index; /* the position of each place, by its parent's and its name */
};

/** Each path is region files, or the JSON of report or stat. Either way call comparison_free(). */
bool comparison_read(struct comparison *comparison, char *const paths[SIDES]);
void comparison_free(struct comparison *comparison);

#endif
