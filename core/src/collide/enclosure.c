#include "collide/enclosure.h"

#include "collide/overlap.h"
#include "collide/segment.h"
#include "math/plan.h"

/* The nearest face in one direction. */
typedef struct crossing {
    double distance;
    sl_face face;
    bool is_behind;
} crossing;

/* The line through the point along `axes.up`. */
typedef struct line {
    const float *point;
    int32_t object;
    sl_plan_axes axes;
    crossing ends[2]; /* Toward less, and toward more. */
} line;

static bool is_nearer(crossing a, crossing b) {
    if (a.distance != b.distance) {
        return a.distance < b.distance;
    }
    return a.is_behind != b.is_behind ? !a.is_behind : sl_face_precedes(a.face, b.face);
}

static bool cross(void *data, const sl_candidate *candidate) {
    line *through = data;
    sl_face face = candidate->face;
    if (sl_face_object(face) != through->object) {
        return true;
    }
    sl_triangle triangle = sl_face_triangle_as_wound(face);
    int x = through->axes.across;
    int y = through->axes.along;
    float(*v)[3] = triangle.vertices;
    double area = sl_area(v[0][x], v[0][y], v[1][x], v[1][y], v[2][x], v[2][y]);
    if (area < 0) {
        sl_triangle given = triangle;
        memcpy(v[1], given.vertices[2], sizeof v[1]);
        memcpy(v[2], given.vertices[1], sizeof v[2]);
    }
    double ahead = area == 0 ? NAN
                             : (double)sl_floor_height(&triangle, through->axes, through->point) -
                                   through->point[through->axes.up];
    /* A point on a face counts as behind it. */
    bool is_ahead = ahead == 0 ? area > 0 : ahead > 0;
    crossing found = {fabs(ahead), face, is_ahead == (area > 0)};
    if (!isnan(ahead) && is_nearer(found, through->ends[is_ahead])) {
        through->ends[is_ahead] = found;
    }
    return true;
}

/* `moved` is NULL for an object that is where it was loaded. */
static crossing enclose(const sl_context *context, const sl_filter *filter, const float point[3],
                        const sl_placed_mesh *moved, int32_t object) {
    const crossing none = {INFINITY, SL_NO_FACE, false};
    const sl_box *bounds =
        moved ? &moved->bounds : &context->world->description.objects[object].bounds;
    int up = sl_plan_axes_for(context->world->description.up).up;
    crossing nearest = none;
    for (int i = 0; i < 3; i++) {
        int axis = (up + i) % 3;
        line through = {point, object, {(axis + 1) % 3, (axis + 2) % 3, axis}, {none, none}};
        sl_box box = sl_box_around(sl_vec3_load(point));
        box.min[axis] = bounds->min[axis];
        box.max[axis] = bounds->max[axis];
        moved ? sl_overlap_mesh(context, filter, moved, box, cross, &through)
              : sl_overlap_static(context, filter, box, cross, &through);
        for (const crossing *end = through.ends; end < through.ends + 2; end++) {
            if (!end->is_behind) {
                return none;
            }
            nearest = is_nearer(*end, nearest) ? *end : nearest;
        }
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
    sl_overlap_movers(context, filter, sl_box_around(sl_vec3_load(point)), try_mover, &search);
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
