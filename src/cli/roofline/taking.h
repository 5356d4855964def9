/* Gets a roofline its rows: in one run on counters, or else in two. */
#ifndef CLI_ROOFLINE_TAKING_H
#define CLI_ROOFLINE_TAKING_H

#include "cli/roofline/roofline.h"

enum rows_by { ROWS_BY_EITHER = -1, ROWS_BY_FUNCTION, ROWS_BY_REGION };

struct taking {
    char *const *words; /* the command */
    enum rows_by by;
    bool must_trace;
    bool stdout_to_stderr;
};

/** With the library up. @return an exit status, with a message unless it is CLI_OK. */
int take_rows(const struct taking *taking, struct roofline *roofline);

#endif
