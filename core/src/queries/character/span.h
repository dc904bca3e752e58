/* One face against a line: where it lies, and the part of the line that it carries. */
#ifndef SL_QUERIES_CHARACTER_SPAN_H
#define SL_QUERIES_CHARACTER_SPAN_H

#include "queries/character/strip.h"

static inline double sl_least(double a, double b, double c) {
    return sl_min(a, sl_min(b, c));
}

static inline double sl_greatest(double a, double b, double c) {
    return sl_max(a, sl_max(b, c));
}

/* How far a span reaches along the line and against it, without the edge margin and with it. */
typedef struct sl_span_reach {
    double exact[2], padded[2];
} sl_span_reach;

/* Narrows a span to the inner side of an edge. An edge along the line gives an infinity or NaN,
 * which leaves all of the span or none. A branch on the edge's side would often be mispredicted. */
static inline void sl_span_cut(sl_span_reach *reach, sl_vec3 from, sl_vec3 to, double rounding,
                               double margin) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double size = fabs(dx) + fabs(dy);
    double inside = dy * from.x - dx * from.y; /* At the origin. It falls by dy for each unit. */
    int way = dy < 0;
    reach->exact[way] = sl_min((inside + rounding * size) / fabs(dy), reach->exact[way]);
    reach->padded[way] = sl_min((inside + margin * size) / fabs(dy), reach->padded[way]);
}

/* Where the line lies over or under a triangle. `normal` is that of its corners, and is not level.
 */
static inline sl_span sl_span_of(const sl_walker *walker, const sl_vec3 corners[3], sl_face face,
                                 sl_vec3 normal) {
    double first = sl_least(corners[0].x, corners[1].x, corners[2].x);
    double farthest = sl_greatest(corners[0].x, corners[1].x, corners[2].x);
    double rounding = walker->skin * 0x1p-20;
    double margin = walker->edge_margin;
    /* Starting from the triangle's extent keeps the margin from reaching far past a sharp corner.
     */
    sl_span_reach reach = {{farthest + rounding, rounding - first},
                           {farthest + margin, margin - first}};
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_span_cut(&reach, corners[normal.z > 0 ? last : i], corners[normal.z > 0 ? i : last],
                    rounding, margin);
    }
    sl_span span = {0 - reach.exact[1], reach.exact[0], 0 - reach.padded[1], reach.padded[0],
                    .face = face};
    if (!(span.padded_first < span.padded_last)) {
        return span;
    }
    double scale = 1 / normal.z;
    span.rise = -normal.x * scale;
    span.height = corners[0].z + sl_plan_dot(normal, corners[0]) * scale;
    span.height_error = 2 * margin * (fabs(normal.x) + fabs(normal.y)) * scale;
    return span;
}

/* A wall is none. */
static inline bool sl_is_ceiling(const sl_vec3 corners[3], bool must_face_down) {
    sl_vec3 normal = sl_corners_normal(corners);
    return (must_face_down ? -normal.z : fabs(normal.z)) > SL_WALL_NORMAL_UP * sl_length(normal);
}

/* The span of a face that is ground. False if it gives no foothold on the line. */
static inline bool sl_find_span(const sl_walker *walker, const sl_vec3 corners[3], sl_face face,
                                sl_span *span) {
    sl_vec3 normal = sl_corners_normal(corners);
    if (normal.z <= 0) {
        return false;
    }
    *span = sl_span_of(walker, corners, face, normal);
    if (!(span->padded_first < span->padded_last)) {
        return false;
    }
    span->footing = sl_walker_footing(walker, normal, sl_face_surface(face));
    /* A sliver that only rounding has given any width is no foothold. A leaning wall must be wider
     * still. The margins of their neighbours cover them. */
    double least_width =
        span->footing == SL_FOOTING_WALL ? walker->edge_margin / 8 : walker->skin / 256;
    double extent = sl_greatest(corners[0].x, corners[1].x, corners[2].x) -
                    sl_least(corners[0].x, corners[1].x, corners[2].x) +
                    fabs(corners[1].y - corners[0].y) + fabs(corners[2].y - corners[0].y);
    if (normal.z < 2 * extent * least_width &&
        normal.z < least_width * (sl_plan_length(sl_sub(corners[1], corners[0])) +
                                  sl_plan_length(sl_sub(corners[2], corners[0])))) {
        return false;
    }
    if (span->footing == SL_FOOTING_STEEP && walker->is_stranded && span->rise <= 0) {
        span->footing = SL_FOOTING_WALKABLE;
    } else if (span->footing == SL_FOOTING_WALL) {
        /* A wall has a margin only at its far edge, so that the walker can get clear of it. */
        span->height_error = 0;
        span->padded_first = span->first;
    }
    return true;
}

#endif
