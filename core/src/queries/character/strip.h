/* Gathering what lies near a line. */
#ifndef SL_QUERIES_CHARACTER_STRIP_H
#define SL_QUERIES_CHARACTER_STRIP_H

#include "queries/character/walker.h"

static inline sl_line sl_line_between(sl_plan_axes axes, const float from[3], const float to[3]) {
    sl_vec3 origin = sl_to_plan(axes, from);
    sl_vec3 way = sl_sub(sl_to_plan(axes, to), origin);
    double length = sl_plan_length(way);
    sl_vec3 direction = {length > 0 ? way.x / length : 1, length > 0 ? way.y / length : 0, 0};
    return (sl_line){origin, direction, length};
}

static inline sl_vec3 sl_line_point(const sl_line *line, double distance, double height) {
    return (sl_vec3){line->origin.x + line->direction.x * distance,
                     line->origin.y + line->direction.y * distance, height};
}

/* Takes a level vector from the line's frame to the plan. */
static inline sl_vec3 sl_line_to_plan(const sl_line *line, sl_vec3 v) {
    return (sl_vec3){v.x * line->direction.x - v.y * line->direction.y,
                     v.x * line->direction.y + v.y * line->direction.x, 0};
}

/* Takes a triangle from the world to the line's frame. */
static inline void sl_line_transform(sl_vec3 corners[3], const sl_line *line, sl_plan_axes axes,
                                     const sl_triangle *triangle) {
    for (int i = 0; i < 3; i++) {
        sl_vec3 corner = sl_to_plan(axes, triangle->vertices[i]);
        double x = corner.x - line->origin.x;
        double y = corner.y - line->origin.y;
        corners[i] = (sl_vec3){x * line->direction.x + y * line->direction.y,
                               y * line->direction.x - x * line->direction.y, corner.z};
    }
}

static inline void sl_line_transform_face(sl_vec3 corners[3], const sl_line *line,
                                          sl_plan_axes axes, sl_face face) {
    sl_triangle triangle = sl_face_triangle(face);
    sl_line_transform(corners, line, axes, &triangle);
}

static inline sl_vec3 sl_corners_normal(const sl_vec3 corners[3]) {
    return sl_cross(sl_sub(corners[1], corners[0]), sl_sub(corners[2], corners[0]));
}

/* The world's box around a part of the line, with a level margin, between two heights. */
static inline sl_box sl_line_box(const sl_line *line, sl_plan_axes axes, double first, double last,
                                 double margin, double lowest, double highest) {
    sl_vec3 a = sl_line_point(line, first, 0);
    sl_vec3 b = sl_line_point(line, last, 0);
    sl_vec3 low = {sl_min(a.x, b.x) - margin, sl_min(a.y, b.y) - margin, lowest};
    sl_vec3 high = {sl_max(a.x, b.x) + margin, sl_max(a.y, b.y) + margin, highest};
    sl_box box;
    sl_vec3_store(box.min, sl_vec3_from_plan(axes, low));
    sl_vec3_store(box.max, sl_vec3_from_plan(axes, high));
    return box;
}

static inline void sl_block_corners(sl_vec3 corners[3], const sl_corner_block *block, size_t lane) {
    for (int i = 0; i < 3; i++) {
        corners[i] = (sl_vec3){block->x[i][lane], block->y[i][lane], block->z[i][lane]};
    }
}

static inline void sl_obstacle_corners(sl_vec3 corners[3], const sl_strip *strip,
                                       const sl_obstacle *obstacle) {
    size_t index = (size_t)(obstacle - strip->obstacles.items);
    sl_block_corners(corners, &strip->corners.items[index / SL_BLOCK_FACES],
                     index % SL_BLOCK_FACES);
}

void sl_strip_begin(sl_strip *strip, const sl_walker *walker, sl_line line, double radius);

/* Makes the strip hold what matters to feet at that place, and for some way on toward the goal.
 * It may hold less if the walker must stop. */
void sl_strip_cover(sl_strip *strip, sl_walker *walker, double distance, double height,
                    double goal);

/* Puts them in the order that settles ties. */
void sl_sort_spans(sl_span *spans, size_t count);

/* Finds the highest floor at a float point that agrees with the height of the span that was walked
 * to it, and sets the point's height to the floor's exact one. Where there is none, the height is
 * that span's, and the result is NULL. */
const sl_span *sl_strip_floor_at(const sl_strip *strip, const sl_walker *walker,
                                 const sl_span *walked, double distance, float point[3]);

/* An obstacle, other than a wall, that is straight over a place on the line. */
typedef struct sl_ceiling {
    double height; /* Infinite if there is none. */
    double last;   /* Where the line comes out from under it. */
} sl_ceiling;

/* The lowest between two heights. */
sl_ceiling sl_strip_ceiling(const sl_strip *strip, sl_walker *walker, double distance,
                            double lowest, double highest, bool must_face_down);

/* The same, at the line's origin. */
static inline bool sl_strip_has_ceiling(const sl_strip *strip, sl_walker *walker, double lowest,
                                        double highest, bool must_face_down) {
    return sl_strip_ceiling(strip, walker, 0, lowest, highest, must_face_down).height < INFINITY;
}

/* Whether an obstacle crosses a short move from a point, in the line's frame. */
bool sl_strip_blocks(const sl_strip *strip, sl_walker *walker, sl_vec3 from, sl_vec3 move);

#endif
