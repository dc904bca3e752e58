/* A floor carries for the edge margin past its edges, which closes cracks. A ground query has no
 * such margin, so a walk that ends in one is moved onto a floor. */
#include "queries/character/course.h"

enum {
    MAX_TRIES = 4 /* Floors that are tried, in case something is in the way of the best. */
};

/* Whether a walker gets from one point to the other, with a margin that is wide enough to hold the
 * first from any heading. */
static bool can_cross(sl_walker *walker, sl_vec3 from, sl_vec3 to) {
    double margin = walker->edge_margin;
    sl_vec3 way = sl_sub(to, from);
    walker->edge_margin *= 2;
    sl_walk_status status =
        sl_course_try(walker, (sl_line){from, sl_plan_direction(way), sl_plan_length(way)});
    walker->edge_margin = margin;
    return status == SL_WALK_REACHED;
}

/* The float point on the face that is nearest to one just off it. False if the face is too thin. */
static bool find_inside(const sl_walker *walker, sl_face face, sl_vec3 near, float point[3]) {
    sl_triangle floor = sl_face_triangle(face);
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, walker->axes, &floor);
    sl_vec3 edge = sl_nearest_on_outline(corners, 3, near);
    sl_vec3 middle = sl_scale(sl_add(sl_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    /* The first way inward misses at a corner, and the second in a long, thin triangle. */
    const sl_vec3 inward[] = {sl_sub(edge, near), sl_sub(middle, edge), {0, 0, 0}};
    for (size_t i = 0; i < sizeof inward / sizeof *inward; i++) {
        sl_from_plan(point, walker->axes,
                     sl_add(edge, sl_scale(sl_plan_direction(inward[i]), walker->skin / 2)));
        point[walker->axes.up] = sl_floor_height(&floor, walker->axes, point);
        if (!isnan(point[walker->axes.up])) {
            return true;
        }
    }
    return false;
}

typedef struct way_out {
    double cost; /* Infinite for none. */
    sl_face face;
    float point[3];
} way_out;

/* The nearest floor is best. But a walker that reached its target prefers one that lies ahead and
 * within the tolerance, or steps shorter than the crack would never get across. */
static way_out way_onto(const sl_walker *walker, const sl_strip *strip, const sl_walk_end *end,
                        bool prefers_ahead, const sl_span *span) {
    way_out out = {INFINITY, span->face, {0, 0, 0}};
    sl_vec3 here = sl_to_plan(walker->axes, end->point);
    if (span->footing != SL_FOOTING_WALKABLE || !find_inside(walker, span->face, here, out.point)) {
        return out;
    }
    sl_vec3 move = sl_sub(sl_to_plan(walker->axes, out.point), here);
    double length = sl_plan_length(move);
    double tolerance = 2 * walker->edge_margin;
    if (length > 0 && length <= 2 * tolerance &&
        fabs(move.z) <= walker->height_tolerance + 2 * span->height_error) {
        bool is_ahead =
            prefers_ahead && length <= tolerance && sl_plan_dot(move, strip->line.direction) > 0;
        out.cost = is_ahead ? length : tolerance + length;
    }
    return out;
}

bool sl_leave_crack(sl_walker *walker, const sl_strip *strip, bool prefers_ahead,
                    sl_walk_end *end) {
    double tried = 0;
    for (int i = 0; i < MAX_TRIES; i++) {
        way_out best = {.cost = INFINITY};
        sl_walker_add_work(walker, strip->spans.count);
        for (size_t j = 0; j < strip->spans.count; j++) {
            way_out out = way_onto(walker, strip, end, prefers_ahead, &strip->spans.items[j]);
            best = out.cost > tried && out.cost < best.cost ? out : best;
        }
        if (best.cost == INFINITY) {
            return false;
        }
        if (can_cross(walker, sl_to_plan(walker->axes, end->point),
                      sl_to_plan(walker->axes, best.point))) {
            memcpy(end->point, best.point, sizeof best.point);
            end->face = best.face;
            return true;
        }
        tried = best.cost;
    }
    return false;
}
