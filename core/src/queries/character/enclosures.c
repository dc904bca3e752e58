#include "queries/character/enclosures.h"

#include "collide/overlap.h"
#include "math/plan.h"

#include <stdlib.h>

static int by_mover(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const sl_enclosure *)left)->mover;
    uintptr_t b = (uintptr_t)((const sl_enclosure *)right)->mover;
    return (a > b) - (a < b);
}

/* A face with the inside point behind it is on the way out. The others still block, so leaving one
 * part of a concave mesh does not lead through another. */
bool sl_is_exit(const sl_enclosures *enclosures, sl_face face) {
    const sl_enclosure *found = bsearch(&(sl_enclosure){.mover = face.placed}, enclosures->items,
                                        enclosures->count, sizeof *found, by_mover);
    if (!found) {
        return false;
    }
    sl_triangle triangle = sl_place_triangle_as_wound(face.placed, face.triangle);
    sl_vec3 offset = sl_sub(found->inside, sl_vec3_load(triangle.vertices[0]));
    return sl_dot(sl_normalize(sl_triangle_normal(&triangle)), offset) <= found->tolerance;
}

typedef struct enclosure_search {
    const sl_context *context;
    const sl_filter *filter;
    sl_enclosures *found;
    sl_plan_axes axes;
    sl_box segment;
    bool out_of_memory;
} enclosure_search;

/* Where the upright line through the segment crosses one mover. */
typedef struct crossings {
    const enclosure_search *search;
    double above, below; /* The heights of the nearest faces over and under the segment. */
    bool above_faces_up, below_faces_up;
    double within; /* The height of a face that crosses the segment, or NaN. */
} crossings;

static bool cross_face(void *data, const sl_candidate *candidate) {
    crossings *line = data;
    const sl_box *segment = &line->search->segment;
    sl_plan_axes axes = line->search->axes;
    const sl_placed_mesh *placed = candidate->face.placed;
    sl_triangle triangle = sl_place_triangle_as_wound(placed, candidate->face.triangle);
    double upness = sl_triangle_upness(&triangle, placed->up);
    sl_triangle_face_up(&triangle, placed->up);
    float height = upness == 0 ? NAN : sl_floor_height(&triangle, axes, segment->min);
    if (height > segment->max[axes.up]) {
        line->above_faces_up = height < line->above ? upness > 0 : line->above_faces_up;
        line->above = sl_min(line->above, height);
    } else if (height < segment->min[axes.up]) {
        line->below_faces_up = height > line->below ? upness > 0 : line->below_faces_up;
        line->below = sl_max(line->below, height);
    } else if (!isnan(height) && !(height >= line->within)) {
        line->within = height;
    }
    return true;
}

/* From inside a solid, the nearest face each way is seen from behind. It may lack a bottom. */
static bool try_mover(void *data, const sl_placed_mesh *placed) {
    enclosure_search *search = data;
    int up = search->axes.up;
    sl_box column = search->segment;
    column.min[up] = -INFINITY;
    column.max[up] = INFINITY;
    crossings line = {search, INFINITY, -INFINITY, .within = NAN};
    if (!(placed->flags & SL_OBJECT_BLOCKS_MOVEMENT) ||
        !sl_overlap_mesh(search->context, search->filter, placed, column, cross_face, &line) ||
        (isnan(line.within) && (!line.above_faces_up || line.below_faces_up))) {
        return true;
    }
    float inside[3];
    memcpy(inside, search->segment.min, sizeof inside);
    inside[up] = isnan(line.within) ? inside[up] : (float)line.within;
    sl_enclosure found = {placed, sl_vec3_load(inside),
                          sl_rounding_slack(sl_box_size(&placed->bounds))};
    search->out_of_memory = !SL_PUSH(*search->found, found);
    return !search->out_of_memory;
}

bool sl_find_enclosures(sl_enclosures *enclosures, const sl_context *context,
                        const sl_filter *filter, sl_vec3 point, double low, double high) {
    enclosures->count = 0;
    if (!sl_has_colliding_movers(context->state)) {
        return true;
    }
    enclosure_search search = {context, filter, enclosures,
                               .axes = sl_plan_axes_for(context->world->description.up)};
    sl_from_plan(search.segment.min, search.axes, (sl_vec3){point.x, point.y, low});
    sl_from_plan(search.segment.max, search.axes, (sl_vec3){point.x, point.y, high});
    sl_overlap_movers(context, filter, search.segment, try_mover, &search);
    if (enclosures->count > 1) {
        qsort(enclosures->items, enclosures->count, sizeof *enclosures->items, by_mover);
    }
    return !search.out_of_memory;
}
