/* The box that holds a body all along a step's chain, and what touches that. */
#ifndef SL_QUERIES_CHARACTER_OPEN_FLOOR_BODY_BOX_H
#define SL_QUERIES_CHARACTER_OPEN_FLOOR_BODY_BOX_H

#include "queries/character/open_floor/open_floor.h"
#include "queries/character/span.h"

enum {
    SL_HEIGHT_ERRORS = 40 /* In edge margins: enough for two of the steepest floors. */
};

/* The body is sheared by the rise of each span that it is on. False if it or its floor is not
 * within the box that was searched. */
static inline bool sl_bound_body(const sl_walker *walker, sl_open_step *step,
                                 const sl_box *searched) {
    const sl_chain *chain = &step->chain;
    const sl_span *base = chain->links[0].span;
    const sl_link *last = &chain->links[chain->length - 1];
    double length = step->line.length;
    double radius = step->rounded.radius;
    double below = 0;
    double above = 0;
    double steepest = fabs(base->rise);
    for (const sl_link *link = chain->links + 1; link <= last; link++) {
        double height = link->span->height - base->height;
        double rise = link->span->rise - base->rise;
        double before = height + rise * (link->from - radius);
        double after = height + rise * (link->to + radius);
        below = sl_least(below, before, after);
        above = sl_greatest(above, before, after);
        steepest = sl_max(steepest, fabs(link->span->rise));
    }
    /* At the end, the body is also tried upright on the floor that is really there. */
    double mismatch = fabs(chain->end[walker->axes.up] - sl_span_height(last->span, length));
    double spare = (mismatch > walker->skin / 2 ? mismatch : 0) + 2 * walker->skin * steepest;
    double floor = sl_span_height(base, length / 2);
    double bottom = floor + below + sl_walker_knee(walker) - spare;
    double top = floor + above + sl_walker_head(walker) + spare;
    step->body = (sl_body_box){(float)(length / 2), (float)(length / 2 + radius),
                               (float)((bottom + top) / 2 - step->line.origin.z),
                               (float)((top - bottom) / 2 + 0x1p-20 * (top - floor)),
                               .rise = (float)base->rise};
    double tilt = fabs(base->rise) * length / 2 + SL_HEIGHT_ERRORS * walker->edge_margin;
    double side = fabs(base->rise) * radius;
    return sl_min(floor + below, bottom - side) - tilt >= searched->min[walker->axes.up] &&
           top + side + tilt <= searched->max[walker->axes.up] && steepest <= 2;
}

/* Whether the part of a face that is at the body's heights is within its radius of the line. */
bool sl_touches_body(const sl_walker *walker, const sl_open_step *step,
                     const sl_triangle *triangle);

#endif
