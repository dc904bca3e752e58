#include "hull.h"

#include <string.h>

/* Just above the rounding of doubles. With a real tolerance, two faces could disagree on whether
 * a plane cuts their shared edge, and the hull would not close. */
#define ROUNDING 1e-6

void sl_q3_polygon_on(sl_q3_polygon *polygon, sl_plane plane) {
    sl_polygon_square(polygon->vertices, plane, (sl_vec3){0, 0, 0}, 2 * SL_Q3_MAX_COORDINATE);
    polygon->count = 4;
}

void sl_q3_polygon_clip(sl_q3_map *map, sl_q3_polygon *result, const sl_q3_polygon *polygon,
                        sl_plane plane, double epsilon) {
    sl_vec3 clipped[SL_MAX_PORTAL_VERTICES + 1];
    const sl_vec3 *kept = polygon->vertices;
    size_t count = polygon->count;
    sl_side side = sl_polygon_side(kept, count, plane, epsilon);
    if (side == SL_SIDE_BOTH) {
        count = sl_polygon_clip(clipped, kept, count, plane, epsilon);
        kept = clipped;
    }
    if (count > SL_MAX_PORTAL_VERTICES) {
        sl_report(&map->draft->error, SL_LIMIT, map->draft->scene.source,
                  "a brush or cell has a face with more than %d corners", SL_MAX_PORTAL_VERTICES);
    }
    result->count = sl_q3_spend(map, 1 + count / 8) && side != SL_SIDE_FRONT ? count : 0;
    if (kept != result->vertices) {
        memcpy(result->vertices, kept, result->count * sizeof *kept);
    }
}

/* Moves one plane outward, and cuts from it what lies within the others that are marked. */
static void cut_face(sl_q3_map *map, sl_q3_polygon *face, const bool *marked,
                     const sl_plane *planes, size_t count, size_t index, double outward) {
    sl_q3_polygon_on(face, (sl_plane){planes[index].normal, planes[index].offset - outward});
    /* The last planes of a cell are the nearest, so they empty a polygon soonest. */
    for (size_t i = count; i-- > 0 && face->count > 0;) {
        if (i != index && (!marked || marked[i])) {
            sl_q3_polygon_clip(map, face, face, planes[i], ROUNDING);
        }
    }
}

void sl_q3_hull_face(sl_q3_map *map, sl_q3_polygon *face, const sl_plane *planes, size_t count,
                     size_t index) {
    cut_face(map, face, NULL, planes, count, index, 0);
}

bool sl_q3_hull_mark(sl_q3_map *map, bool *bounding, const sl_plane *planes, size_t count,
                     double margin) {
    sl_q3_polygon face;
    face.count = 0;
    for (size_t i = count; i-- > 0;) {
        bounding[i] = true;
        if (face.count == 0) {
            sl_q3_hull_face(map, &face, planes, count, i);
        }
    }
    if (face.count == 0) {
        return false;
    }
    for (size_t i = count; i-- > 0;) {
        cut_face(map, &face, bounding, planes, count, i, margin);
        bounding[i] = face.count > 0;
    }
    return true;
}
