#include "queries/character/enclosures.h"

#include "collide/enclosure.h"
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

/* Where the segment crosses one mover. */
typedef struct crossing {
    const enclosure_search *search;
    float height; /* Of the highest face, or NaN. */
} crossing;

static bool cross_face(void *data, const sl_candidate *candidate) {
    crossing *highest = data;
    const sl_box *segment = &highest->search->segment;
    sl_plan_axes axes = highest->search->axes;
    sl_triangle triangle = *candidate->triangle;
    sl_triangle_face_up(&triangle, candidate->face.placed->up);
    float height = sl_triangle_upness(&triangle, candidate->face.placed->up) == 0
                       ? NAN
                       : sl_floor_height(&triangle, axes, segment->min);
    if (height >= segment->min[axes.up] && height <= segment->max[axes.up]) {
        highest->height = fmaxf(highest->height, height);
    }
    return true;
}

/* Its sides are not looked at, since it is worse to trap a walker than to let one out. */
static bool try_mover(void *data, const sl_placed_mesh *placed) {
    enclosure_search *search = data;
    crossing within = {search, NAN};
    float inside[3];
    memcpy(inside, search->segment.min, sizeof inside);
    if (!(placed->flags & SL_OBJECT_BLOCKS_MOVEMENT) ||
        !sl_overlap_mesh(search->context, search->filter, placed, search->segment, cross_face,
                         &within) ||
        (isnan(within.height) &&
         !sl_is_under_top_of(search->context, search->filter, placed, inside))) {
        return true;
    }
    inside[search->axes.up] = fmaxf(inside[search->axes.up], within.height);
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
