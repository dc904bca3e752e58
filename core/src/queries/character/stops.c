/* The status and normal of a stop at the edge of walkable ground. */
#include "queries/character/course.h"

/* The normal, turned against the line, of the edge at which it leaves or else enters the span. */
static sl_vec3 edge_normal(const sl_walker *walker, const sl_strip *strip, const sl_span *span,
                           bool leaving) {
    sl_vec3 corners[3];
    sl_line_transform_face(corners, &strip->line, walker->axes, span->face);
    double side = leaving ? 1 : -1;
    double first = INFINITY;
    sl_vec3 normal = {-1, 0, 0};
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_vec3 edge = sl_plan_direction(sl_sub(corners[i], corners[last]));
        /* The skin keeps an edge that the line runs along from counting as crossed. */
        double inside = edge.y * corners[i].x - edge.x * corners[i].y + walker->skin / 4;
        if (side * edge.y > 0 && inside / fabs(edge.y) < first) {
            first = inside / fabs(edge.y);
            normal = (sl_vec3){-side * edge.y, side * edge.x, 0};
        }
    }
    return normal;
}

sl_vec3 sl_span_gradient(const sl_walker *walker, const sl_strip *strip, const sl_span *span) {
    sl_vec3 corners[3];
    sl_line_transform_face(corners, &strip->line, walker->axes, span->face);
    sl_vec3 normal = sl_corners_normal(corners);
    return sl_scale(normal, -1 / normal.z);
}

sl_stop sl_course_refuse(const sl_walker *walker, const sl_strip *strip, const sl_span *from,
                         const sl_span *onto, double distance) {
    sl_stop stop = {SL_WALK_LEDGE, distance, SL_NO_FACE, {-1, 0, 0}};
    if (onto && (onto->footing != SL_FOOTING_WALL || onto->rise > 0)) {
        stop.cause = onto->face;
        stop.status = onto->footing == SL_FOOTING_FORBIDDEN ? SL_WALK_SURFACE
                      : onto->footing == SL_FOOTING_STEEP   ? SL_WALK_SLOPE
                                                            : SL_WALK_WALL;
    }
    if (!onto || (distance >= from->last && !from->is_bridge)) {
        stop.normal = edge_normal(walker, strip, from, true);
    } else if (distance > onto->first && onto->rise > from->rise && !from->is_bridge) {
        /* It comes up through this floor. */
        stop.normal = sl_plan_direction(
            sl_sub(sl_span_gradient(walker, strip, from), sl_span_gradient(walker, strip, onto)));
    } else if (!sl_face_equals(onto->face, from->face)) {
        stop.normal = edge_normal(walker, strip, onto, false);
    }
    return stop;
}
