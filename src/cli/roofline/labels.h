/* Finds room for the labels of a chart's points. Lengths are in pixels, with y downwards. */
#ifndef CLI_ROOFLINE_LABELS_H
#define CLI_ROOFLINE_LABELS_H

#include <stdbool.h>
#include <stddef.h>

struct spot {
    double x, y;
};

struct box {
    double left, top, right, bottom;
};

struct line {
    struct spot from, to;
};

struct label {
    struct spot point;
    double width, height;
    /* The answer. */
    bool has_room;
    struct box box;
};

/**
 * Puts each label inside @p frame and near its point, the first ones first. None covers another or
 * a point, and they keep off the @p lines where they can.
 */
void labels_place(struct label *labels, size_t count, const struct line *lines, size_t line_count,
                  struct box frame);

/** From its point to the nearest spot of its box. */
struct line label_leader(const struct label *label);

#endif
