#include "collide/enclosure.h"

#include "collide/overlap.h"
#include "collide/segment.h"
#include "math/crossing.h"
#include "math/plan.h"

/* In plan: along the axes, and toward the corners. Down is first, since it most often fails. */
static const sl_vec3 directions[] = {
    {0, 0, -1}, {0, 0, 1},   {-1, 0, 0}, {1, 0, 0},   {0, -1, 0}, {0, 1, 0},   {-1, -1, -1},
    {1, 1, 1},  {-1, -1, 1}, {1, 1, -1}, {-1, 1, -1}, {1, -1, 1}, {1, -1, -1}, {-1, 1, 1}};

typedef struct crossing {
    double distance;
    sl_face face;
    bool is_behind;
} crossing;

/* A line out of one object. */
typedef struct line {
    const float *from;
    float to[3];
    const sl_placed_mesh *moved; /* NULL for an object that is where it was loaded. */
    int32_t object;
    crossing nearest;
} line;

/* Of a sheet that has faces on both sides, the front is seen. */
static bool is_nearer(crossing a, crossing b) {
    if (a.distance != b.distance) {
        return a.distance < b.distance;
    }
    return a.is_behind != b.is_behind ? !a.is_behind : sl_face_precedes(a.face, b.face);
}

static bool cross(void *data, const sl_candidate *candidate) {
    line *out = data;
    sl_face face = candidate->face;
    if (out->moved ? face.placed != out->moved
                   : face.placed->kind > SL_PLACED_FIXED || sl_face_object(face) != out->object) {
        return true;
    }
    sl_triangle triangle = sl_face_triangle_as_wound(face);
    sl_vec3 way = sl_sub(sl_vec3_load(out->to), sl_vec3_load(out->from));
    crossing found = {sl_line_crosses(&triangle, face.placed->up, out->from, out->to).fraction *
                          sl_length(way),
                      face, sl_dot(sl_triangle_normal(&triangle), way) > 0};
    if (!isnan(found.distance) && is_nearer(found, out->nearest)) {
        out->nearest = found;
    }
    return true;
}

static crossing enclose(const sl_context *context, const sl_filter *filter, const float point[3],
                        const sl_placed_mesh *moved, int32_t object) {
    const crossing none = {INFINITY, SL_NO_FACE, false};
    const sl_description *world = &context->world->description;
    const sl_box *bounds = moved ? &moved->bounds : &world->objects[object].bounds;
    double length = 3 * sl_largest_coordinate(sl_box_half_size(bounds));
    sl_filter own = *filter;
    own.without_static_mesh = moved != NULL;
    crossing nearest = none;
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        line out = {point, {0}, moved, object, none};
        sl_vec3 way = sl_vec3_from_plan(sl_plan_axes_for(world->up), directions[i]);
        sl_vec3_store(out.to, sl_add(sl_vec3_load(point), sl_scale(way, length)));
        sl_overlap_segment(context, &own, point, out.to, 0, cross, &out);
        if (!out.nearest.is_behind) {
            return none;
        }
        nearest = is_nearer(out.nearest, nearest) ? out.nearest : nearest;
    }
    return nearest;
}

typedef struct mover_search {
    const sl_context *context;
    const sl_filter *filter;
    const float *point;
    bool with_meshes;
    sl_face found;
} mover_search;

static bool try_mover(void *data, const sl_placed_mesh *placed) {
    mover_search *search = data;
    if ((placed->flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
        (search->with_meshes || placed->first_triangle == SL_NONE)) {
        sl_face face =
            enclose(search->context, search->filter, search->point, placed, placed->object).face;
        if (face.triangle != SL_NONE &&
            (search->found.triangle == SL_NONE || sl_face_precedes(face, search->found))) {
            search->found = face;
        }
    }
    return true;
}

sl_face sl_find_enclosing_mover(const sl_context *context, const sl_filter *filter,
                                const float point[3], bool with_meshes) {
    mover_search search = {context, filter, point, with_meshes, SL_NO_FACE};
    if (sl_has_colliding_movers(context->state)) {
        sl_overlap_movers(context, filter, sl_box_around(sl_vec3_load(point)), try_mover, &search);
    }
    return search.found;
}

sl_face sl_find_enclosing_object(const sl_context *context, const sl_filter *filter,
                                 const float point[3]) {
    const sl_description *world = &context->world->description;
    int up = sl_plan_axes_for(world->up).up;
    float above[3] = {point[0], point[1], point[2]};
    above[up] = sl_minf(world->bounds.max[up] + sl_box_size(&world->bounds), SL_MAX_COORDINATE);
    sl_face roof = SL_NO_FACE;
    sl_hit_columns hit = {
        &(uint8_t){0}, &(float){0}, (float[3]){0}, {&roof.placed, &roof.triangle}};
    if (!(point[up] < world->bounds.max[up])) {
        return SL_NO_FACE;
    }
    context->scratch->columns.out_of_memory |=
        !sl_cast_nearest(context, filter, (sl_segments){point, 0, above, 1}, &hit);
    if (roof.triangle == SL_NONE || roof.placed->kind > SL_PLACED_FIXED) {
        return SL_NO_FACE;
    }
    sl_triangle triangle = sl_face_triangle(roof);
    return sl_triangle_upness(&triangle, world->up) > 0
               ? enclose(context, filter, point, NULL, sl_face_object(roof)).face
               : SL_NO_FACE;
}
