/* A floor carries a little past its edges, by an amount that depends on the heading. So a walker
 * that was left out there could find no ground for its next step, or fall to the storey below. */
#include "walking/course.h"

/* Whether a walker with no radius gets from one point to the other, on a fringe that is wide
 * enough to hold the first from any heading. */
static bool can_cross(sl_walker *walker, sl_vec3 from, sl_vec3 to) {
    double fringe = walker->fringe;
    sl_vec3 way = sl_sub(to, from);
    walker->fringe *= 2;
    sl_walk_status status =
        sl_course_scout(walker, (sl_line){from, sl_plan_direction(way), sl_plan_length(way)});
    walker->fringe = fringe;
    return status == SL_WALK_REACHED;
}

void sl_leave_fringe(sl_walker *walker, sl_walk_end *end) {
    /* A copy, since the scout may add to the moving objects' triangles. */
    sl_triangle floor = *sl_face_triangle(walker->world, walker->scratch, end->face);
    sl_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = sl_to_plan(walker->axes, floor.vertices[i]);
    }
    sl_vec3 here = sl_to_plan(walker->axes, end->point);
    sl_vec3 edge = sl_nearest_on_outline(corners, 3, here);
    double gap = sl_plan_length(sl_sub(edge, here));
    /* A target in a crack is kept to, or small steps would never get across. */
    if (gap > 4 * walker->fringe || (end->status == SL_WALK_REACHED && gap < walker->fringe)) {
        return;
    }
    sl_vec3 middle = sl_scale(sl_add(sl_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    /* The first way inward misses at a corner, and the second in a long, thin triangle. */
    const sl_vec3 inward[] = {sl_sub(edge, here), sl_sub(middle, edge), {0, 0, 0}};
    float point[3];
    float height = NAN;
    for (size_t i = 0; i < sizeof inward / sizeof *inward && isnan(height); i++) {
        sl_from_plan(point, walker->axes,
                     sl_add(edge, sl_scale(sl_plan_direction(inward[i]), walker->skin / 2)));
        height = sl_floor_height(&floor, walker->axes, point);
    }
    point[walker->axes.up] = isnan(height) ? point[walker->axes.up] : height;
    sl_vec3 inside = sl_to_plan(walker->axes, point);
    if (sl_plan_length(sl_sub(inside, here)) > 0 && can_cross(walker, here, inside)) {
        memcpy(end->point, point, sizeof point);
        sl_walker_pass(walker, point);
    }
}
