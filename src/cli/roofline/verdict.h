/* What bounds a row, and how near it comes to that. */
#ifndef CLI_ROOFLINE_VERDICT_H
#define CLI_ROOFLINE_VERDICT_H

#include "cli/roofline/roofline.h"

/** The ceilings for any number of threads, also a fraction. Each is for a second. */
struct roofs {
    double flops[CEILINGS_WIDTHS][CEILINGS_PRECISIONS];
    double bytes[LEVELS]; /* NAN for a level that was not measured */
};

/** The roofline has at least one team. */
struct roofs roofs_for(const struct roofline *roofline, double threads);

/** Without one, the numbers are NAN and the bound is NULL. */
struct verdict {
    const char *bound; /* a level's name, or "compute" */
    bool is_compute;
    enum level level;    /* whose bytes take the longest, even if the flops take longer */
    double intensity;    /* flops for each byte of that level; infinite if it moved none */
    double rate;         /* flops a second */
    double vector_share; /* in percent; NAN if it is not known */
    double roof;         /* the rate that the bound allows */
    double share;        /* of that, in percent */
};

struct verdict verdict_of(const struct roofline *roofline, const struct roofline_row *row);

#endif
