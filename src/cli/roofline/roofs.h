/* Gets a roofline its ceilings. Failures have been printed. */
#ifndef CLI_ROOFLINE_ROOFS_H
#define CLI_ROOFLINE_ROOFS_H

#include "cli/roofline/roofline.h"

/** Takes those of a saved roofline, unless that is of another machine. */
bool roofs_reuse(struct roofline *roofline, const char *path);

/** Measures those that its rows need and it lacks; without rows, for one thread and for all. */
bool roofs_complete(struct roofline *roofline);

#endif
