#include "queries/character/open_floor/body_box.h"

#include "math/polygon.h"

/* Whether a convex polygon may be within a distance of the line, as seen from above. */
static bool is_near_line(const sl_vec3 *corners, int count, double length, double distance) {
    int sides = 0;
    for (int i = 0; i < count; i++) {
        sl_vec3 corner = corners[i];
        sides |= (corner.x >= 0) | (corner.x <= length) << 1 | (corner.y >= 0) << 2 |
                 (corner.y <= 0) << 3;
        corner.x -= sl_min(sl_max(corner.x, 0), length);
        if (sl_plan_length(corner) <= distance) {
            return true;
        }
    }
    sl_vec3 end = {length, 0, 0};
    return sides == 15 || /* Its bounds touch the line. */
           sl_plan_length(sl_nearest_on_outline(corners, count, (sl_vec3){0, 0, 0})) <= distance ||
           sl_plan_length(sl_sub(sl_nearest_on_outline(corners, count, end), end)) <= distance;
}

bool sl_touches_body(const sl_walker *walker, const sl_open_step *step,
                     const sl_triangle *triangle) {
    const sl_body_box *body = &step->body;
    sl_vec3 whole[5];
    sl_vec3 lower[4];
    sl_line_transform(whole, &step->line, walker->axes, triangle);
    sl_plane middle = {{-body->rise, 0, 1},
                       (double)body->rise * body->middle - body->height - step->line.origin.z};
    double half = body->half_height + 0x1p-20 * (fabsf(body->height) + body->half_length);
    size_t count =
        sl_polygon_clip(lower, whole, 3, (sl_plane){middle.normal, middle.offset - half}, 0);
    count = sl_polygon_clip(whole, lower, count,
                            sl_plane_flip((sl_plane){middle.normal, middle.offset + half}), 0);
    return count > 0 && is_near_line(whole, (int)count, step->line.length, step->rounded.radius);
}
