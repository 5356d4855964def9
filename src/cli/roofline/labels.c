#include "cli/roofline/labels.h"

#include <math.h>

enum { POINT_RADIUS = 7, NEAREST = 10, STEP = 9, RINGS = 30, DIRECTIONS = 24 };

/* What a flaw is worth, in pixels of distance. */
enum {
    LINE_UNDER_LABEL = 25,
    LEADER_UPRIGHT = 60,
    BESIDE_OTHER_POINT = 60,
    LEADER_THROUGH_LABEL = 150,
    LEADER_OVER_POINT = 40
};

static bool overlap(struct box one, struct box two)
{
    return one.left < two.right && two.left < one.right && one.top < two.bottom &&
           two.top < one.bottom;
}

static struct box around(struct spot spot, double radius)
{
    return (struct box){spot.x - radius, spot.y - radius, spot.x + radius, spot.y + radius};
}

/* It does if their extents meet, and the box has corners on both sides of it. */
static bool crosses(struct line line, struct box box)
{
    struct spot from = line.from, to = line.to;
    struct box extent = {fmin(from.x, to.x), fmin(from.y, to.y), fmax(from.x, to.x),
                         fmax(from.y, to.y)};
    int on_one_side = 0;
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? box.right : box.left, y = corner & 2 ? box.bottom : box.top;
        on_one_side += (to.x - from.x) * (y - from.y) > (to.y - from.y) * (x - from.x);
    }
    return overlap(extent, box) && on_one_side % 4;
}

struct line label_leader(const struct label *label)
{
    struct spot point = label->point;
    return (struct line){point,
                         {fmin(fmax(point.x, label->box.left), label->box.right),
                          fmin(fmax(point.y, label->box.top), label->box.bottom)}};
}

/* The box lies beyond the spot that is @p distance away, as seen from the point. */
static struct box box_at(const struct label *label, double distance, double angle)
{
    double across = cos(angle), down = sin(angle);
    double left =
        label->point.x + distance * across + label->width * (fmin(fmax(3 * across, -1), 1) - 1) / 2;
    double top =
        label->point.y + distance * down + label->height * (fmin(fmax(3 * down, -1), 1) - 1) / 2;
    return (struct box){left, top, left + label->width, top + label->height};
}

static double cost_among(const struct label *tried, const struct label *labels, size_t count)
{
    double cost = 0;
    for (const struct label *other = labels; other < labels + count; other++) {
        if (overlap(tried->box, around(other->point, POINT_RADIUS)) ||
            (other->has_room && overlap(tried->box, other->box)))
            return INFINITY;
        cost += LEADER_OVER_POINT * crosses(label_leader(tried), around(other->point, 3));
        if (other->point.x != tried->point.x || other->point.y != tried->point.y)
            cost += BESIDE_OTHER_POINT * overlap(tried->box, around(other->point, NEAREST + 2));
        if (other->has_room)
            cost += LEADER_THROUGH_LABEL * (crosses(label_leader(tried), other->box) +
                                            crosses(label_leader(other), tried->box));
    }
    return cost;
}

static bool is_inside(struct box box, struct box frame)
{
    return box.left >= frame.left && box.right <= frame.right && box.top >= frame.top &&
           box.bottom <= frame.bottom;
}

void labels_place(struct label *labels, size_t count, const struct line *lines, size_t line_count,
                  struct box frame)
{
    for (size_t i = 0; i < count; i++) {
        struct label tried = labels[i];
        double least = INFINITY;
        for (int n = 0; n < RINGS * DIRECTIONS; n++) {
            int ring = n / DIRECTIONS;
            double distance = NEAREST + STEP * ring;
            tried.box = box_at(&tried, distance, 2 * M_PI * n / DIRECTIONS);
            double cost = distance + cost_among(&tried, labels, count);
            /* It would be lost among the lines from points to their bounds. */
            cost +=
                ring && fabs(label_leader(&tried).to.x - tried.point.x) < 3 ? LEADER_UPRIGHT : 0;
            for (size_t k = 0; k < line_count; k++)
                cost += LINE_UNDER_LABEL * crosses(lines[k], tried.box);
            if (cost < least && is_inside(tried.box, frame)) {
                least = cost;
                labels[i].box = tried.box;
            }
        }
        labels[i].has_room = isfinite(least);
    }
}
