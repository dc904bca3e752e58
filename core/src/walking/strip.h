/* Gathering what lies near a line. */
#ifndef SL_STRIP_H
#define SL_STRIP_H

#include "walking/walker.h"

/* A face whose unit normal points up by less is a wall: the cosine of 80 degrees. */
#define SL_SHEER_UPNESS 0.17364817766

static inline sl_vec3 sl_line_point(const sl_line *line, double distance, double height) {
    return (sl_vec3){line->origin.x + line->direction.x * distance,
                     line->origin.y + line->direction.y * distance, height};
}

/* Takes a level vector from the line's frame to the plan. */
static inline sl_vec3 sl_line_unturn(const sl_line *line, sl_vec3 v) {
    return (sl_vec3){v.x * line->direction.x - v.y * line->direction.y,
                     v.x * line->direction.y + v.y * line->direction.x, 0};
}

static inline void sl_line_take(sl_vec3 corners[3], const sl_line *line, sl_plan_axes axes,
                                const sl_triangle *triangle) {
    for (int i = 0; i < 3; i++) {
        sl_vec3 corner = sl_to_plan(axes, triangle->vertices[i]);
        double x = corner.x - line->origin.x;
        double y = corner.y - line->origin.y;
        corners[i] = (sl_vec3){x * line->direction.x + y * line->direction.y,
                               y * line->direction.x - x * line->direction.y, corner.z};
    }
}

static inline sl_vec3 sl_corners_normal(const sl_vec3 corners[3]) {
    return sl_cross(sl_sub(corners[1], corners[0]), sl_sub(corners[2], corners[0]));
}

void sl_strip_begin(sl_strip *strip, const sl_walker *walker, sl_line line, double radius);

/* Makes the strip hold what matters to feet at that place, and for some way on toward the goal.
 * It may hold less if the walker is spent. */
void sl_strip_cover(sl_strip *strip, sl_walker *walker, double distance, double height,
                    double goal);

#endif
