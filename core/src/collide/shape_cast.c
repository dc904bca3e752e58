#include "collide/shape_cast.h"

#include "collide/overlap.h"

enum {
    STEPS_TO_TRY_A_FACE = 4,
    /* A long way is searched in parts, each twice as long as the last, so that it can end early. */
    FIRST_PART_IN_TRIANGLES = 4,
    MAX_PARTS = 16,
};

void sl_shape_cast_try(sl_shape_cast *cast, sl_face face, const sl_triangle *triangle) {
    sl_facet facet;
    sl_facet_load(&facet, cast->axes, triangle);
    sl_shape_hit hit = {.face = face};
    cast->context->scratch->work.steps += STEPS_TO_TRY_A_FACE;
    hit.fraction =
        sl_convex_cast(&cast->motion, &facet, sl_max(cast->hit.fraction, 0), &hit.normal);
    if (hit.fraction > cast->hit.fraction) {
        return;
    }
    hit.is_on_face = sl_is_on_face(&facet, hit.normal);
    if (sl_shape_hit_precedes(&hit, &cast->hit) &&
        (!face.placed->mesh->owners || sl_filter_face(cast->context, cast->filter, 0, face))) {
        cast->hit = hit;
        cast->facet = facet;
    }
}

/* The motion between two fractions. The padding covers the rounding of its ends. */
static sl_thick_segment path_between(const sl_shape_cast *cast, double first, double last) {
    const sl_convex_motion *motion = &cast->motion;
    sl_thick_segment path;
    sl_from_plan(path.from, cast->axes, sl_add(motion->from, sl_scale(motion->by, first)));
    sl_from_plan(path.to, cast->axes, sl_add(motion->from, sl_scale(motion->by, last)));
    sl_vec3 extent = sl_convex_extent(&motion->shape);
    double margin = 0x1p-21 * (sl_maxf(sl_point_size(path.from), sl_point_size(path.to)) +
                               sl_largest_coordinate(extent)) -
                    motion->shrink;
    sl_from_plan(path.padding, cast->axes, sl_add(extent, (sl_vec3){margin, margin, margin}));
    return path;
}

static bool try_candidate(void *cast, const sl_candidate *candidate) {
    sl_shape_cast_try(cast, candidate->face, candidate->triangle);
    return true;
}

/* Whether there is more than the static mesh. */
static bool has_rest(const sl_context *context, const sl_filter *filter) {
    return filter->shut_doors || sl_has_colliding_movers(context->state) ||
           sl_filter_needs_fixed(context, filter);
}

static void cast_among_the_rest(sl_shape_cast *cast) {
    sl_filter rest = *cast->filter;
    rest.without_static_mesh = true;
    const sl_convex_motion *motion = &cast->motion;
    double reach = sl_largest_coordinate(sl_convex_extent(&motion->shape));
    double part = FIRST_PART_IN_TRIANGLES * (cast->context->world->typical_triangle_size + reach) /
                  sl_largest_coordinate(motion->by);
    part = sl_max(part, 1.0 / (1 << MAX_PARTS));
    for (double first = 0;; part *= 2) {
        double last = sl_min(first + part, sl_max(cast->hit.fraction, 0));
        sl_thick_segment path = path_between(cast, first, last);
        if (!sl_overlap_segment(cast->context, &rest, path.from, path.to,
                                sl_point_size(path.padding), try_candidate, cast) ||
            last >= cast->hit.fraction) {
            return;
        }
        first = last;
    }
}

void sl_cast_shape(sl_shape_cast *cast) {
    const sl_context *context = cast->context;
    const sl_placed_mesh *placed = &context->world->placed_static;
    sl_thick_segment path = path_between(cast, 0, 1);
    cast->hit = SL_NO_SHAPE_HIT;
    for (int i = 0; i < SL_MESH_TREES; i++) {
        if (sl_filter_needs_tree(context, cast->filter, placed, i)) {
            SL_KERNEL(context->scratch->path, sl_cast_shape_in_tree)
            (cast, &path, &placed->mesh->trees[i]);
        }
    }
    if (has_rest(context, cast->filter)) {
        cast_among_the_rest(cast);
    }
}
