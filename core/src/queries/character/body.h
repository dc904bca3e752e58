/* Moving a walker's body along a line until it touches something. */
#ifndef SL_QUERIES_CHARACTER_BODY_H
#define SL_QUERIES_CHARACTER_BODY_H

#include "queries/character/strip.h"

/* An upright cylinder, sheared to follow the ground. All is in the line's frame. */
typedef struct sl_sweep {
    double from, to;
    double height, rise; /* Of the feet, as in sl_span. */
    double bottom, top;  /* Above the feet. */
    double radius;
    bool passes_climbable;
    bool at_start; /* Of the whole walk, which the caller may have put right on a wall. */
} sl_sweep;

typedef struct sl_contact {
    sl_obstacle *obstacle; /* NULL if the way is free. */
    double distance;       /* Of the centre, when it touches. */
    double stop;           /* A little earlier, so that rounding cannot take it inside. */
    sl_vec3 point;
    sl_vec3 normal;
    double gap; /* From the centre to the point. */
} sl_contact;

/* A body that already overlaps something may move so long as it gets no nearer to it. `opposite`
 * may be NULL. It gets the nearest obstacle on the other side that the body still overlaps. */
sl_contact sl_body_sweep(sl_walker *walker, sl_strip *strip, const sl_sweep *sweep,
                         sl_contact *opposite);

#endif
