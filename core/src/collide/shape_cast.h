/* The first face that a moving shape touches. Points are in plan. */
#ifndef SL_COLLIDE_SHAPE_CAST_H
#define SL_COLLIDE_SHAPE_CAST_H

#include "collide/filter.h"
#include "math/convex.h"

typedef struct sl_shape_hit {
    double fraction; /* As sl_convex_cast gives it. 1 if there is no face. */
    sl_face face;
    sl_vec3 normal;
    bool is_on_face;
} sl_shape_hit;

#define SL_NO_SHAPE_HIT ((sl_shape_hit){1, SL_NO_FACE, {0, 0, 0}, false})

/* Of hits that tie, one on a face comes before one on an edge that lies in that face. */
static inline bool sl_shape_hit_precedes(const sl_shape_hit *a, const sl_shape_hit *b) {
    if (a->fraction != b->fraction || b->face.triangle == SL_NONE) {
        return a->fraction <= b->fraction;
    }
    return a->is_on_face != b->is_on_face ? a->is_on_face : sl_face_precedes(a->face, b->face);
}

typedef struct sl_shape_cast {
    const sl_context *context;
    const sl_filter *filter; /* Its bodies are those of its first item. */
    sl_plan_axes axes;
    sl_convex_motion motion;
    sl_shape_hit hit;
    sl_facet facet; /* Of the hit. */
} sl_shape_cast;

/* Sets the hit. If the shape starts in any faces, that is the one which it overlaps most. */
void sl_cast_shape(sl_shape_cast *cast);

#endif
