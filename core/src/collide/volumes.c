/* A point is inside a mesh if the faces over it that look up and those that look down differ in
 * number. So shells may be concave, may overlap, and may all be inside out. */
#include "collide/volumes.h"

#include "math/distance.h"
#include "math/plan.h"

/* One volume, while it is asked about. */
typedef struct volume_view {
    const sl_volume_info *info;
    const sl_volume_mesh *mesh;
    const sl_triangle *triangles;
    sl_plan_axes axes;
    sl_work *work;
} volume_view;

static volume_view view_of(const sl_context *context, int32_t volume) {
    const sl_world_data *world = context->world;
    const sl_volume_info *info = &world->description.volumes[volume];
    return (volume_view){info, &world->volumes.meshes[volume],
                         world->volumes.triangles + info->first_triangle,
                         sl_plan_axes_for(world->description.up), &context->scratch->work};
}

/* The search's next leaf. SL_NONE at the end, or once the call is stopped. */
static int32_t next_counted(sl_box_search *search, sl_work *work) {
    int32_t leaf = sl_box_search_next(search);
    uint32_t steps = search->cursor.steps + 1;
    search->cursor.steps = 0;
    return sl_work_add(work, steps) ? leaf : SL_NONE;
}

/* The faces over a point. */

typedef struct faces_over {
    int winding;
    float lowest; /* Of their heights there. */
} faces_over;

/* 1 if the triangle covers the point from above and looks up, -1 if it looks down, and else 0. A
 * point on an edge counts as moved slightly across, and then far less along. It is thus in exactly
 * one of two triangles that meet there. */
static int coverage(const sl_triangle *triangle, sl_plan_axes axes, const float point[3]) {
    int x = axes.across;
    int y = axes.along;
    int sides = 0;
    for (int i = 0, last = 2; i < 3; last = i++) {
        const float *a = triangle->vertices[last];
        const float *b = triangle->vertices[i];
        double side = sl_area(a[x], a[y], b[x], b[y], point[x], point[y]);
        side = side != 0 ? side : a[y] != b[y] ? (double)a[y] - b[y] : (double)b[x] - a[x];
        sides += (side > 0) - (side < 0);
    }
    return sides / 3;
}

static faces_over look_up(const volume_view *volume, const float point[3]) {
    int up = volume->axes.up;
    sl_box column = sl_box_around(sl_vec3_load(point));
    column.max[up] = SL_MAX_COORDINATE;
    faces_over over = {0, INFINITY};
    sl_box_search search;
    sl_box_search_begin(&search, volume->mesh->is_flat ? NULL : volume->mesh->tree, &column);
    for (int32_t next; (next = next_counted(&search, volume->work)) != SL_NONE;) {
        sl_triangle triangle = volume->triangles[next];
        int facing = coverage(&triangle, volume->axes, point);
        if (facing == 0) {
            continue;
        }
        sl_triangle_face_up(&triangle, up == 1 ? SL_AXIS_Y : SL_AXIS_Z);
        float height = sl_floor_height(&triangle, volume->axes, point);
        if (height > point[up]) {
            over.winding += facing;
            over.lowest = sl_minf(over.lowest, height);
        }
    }
    return over;
}

/* Bodies. */

/* Whatever is within `reach` of a parallelogram, which is the capsule's axis swept along its way.
 */
typedef struct swept_shape {
    sl_vec3
        corners[4]; /* The axis's foot and top at the start, then its top and foot at the end. */
    bool has_length;
    bool has_height;
    double reach;
    sl_box box;
} swept_shape;

static swept_shape shape_of(const sl_swept_body *body, sl_axis up) {
    sl_vec3 upward = {0, up == SL_AXIS_Y, up == SL_AXIS_Z};
    sl_vec3 foot = sl_scale(upward, body->radius);
    sl_vec3 top = sl_scale(upward, sl_max(body->radius, (double)body->height - body->radius));
    sl_vec3 from = sl_vec3_load(body->from);
    sl_vec3 to = sl_vec3_load(body->to);
    swept_shape shape = {
        .corners = {sl_add(from, foot), sl_add(from, top), sl_add(to, top), sl_add(to, foot)},
        .has_length = sl_largest_coordinate(sl_sub(to, from)) > 0,
        .has_height = body->height > 2 * body->radius,
        .box = sl_box_empty(),
    };
    for (int i = 0; i < 4; i++) {
        sl_box_add_vec3(&shape.box, shape.corners[i]);
    }
    double slack = sl_rounding_slack(sl_box_size(&shape.box) + body->radius);
    shape.reach = body->radius + slack;
    shape.box = sl_box_padded(shape.box, shape.reach + slack);
    return shape;
}

static bool touches_triangle(const swept_shape *shape, const sl_triangle *triangle) {
    sl_vec3 face[3];
    sl_triangle_load(face, triangle);
    const sl_vec3 *corners = shape->corners;
    double limit = shape->reach * shape->reach;
    if (!shape->has_length || !shape->has_height) {
        return sl_segment_triangle_distance_squared(corners[0], corners[2], face) <= limit;
    }
    /* Two polygons are nearest at an edge of one of them. */
    const sl_vec3 other_half[3] = {corners[2], corners[3], corners[0]};
    for (int i = 0, last = 3; i < 4; last = i++) {
        if (sl_segment_triangle_distance_squared(corners[last], corners[i], face) <= limit) {
            return true;
        }
    }
    for (int i = 0, last = 2; i < 3; last = i++) {
        if (sl_segment_triangle_distance_squared(face[last], face[i], corners) <= limit ||
            sl_segment_triangle_distance_squared(face[last], face[i], other_half) <= limit) {
            return true;
        }
    }
    return false;
}

/* A shape that touches no face is wholly inside or wholly outside, so one point of it decides. */
static bool touches(const volume_view *volume, const swept_shape *shape, const float point[3]) {
    sl_box spot = sl_box_around(sl_vec3_load(point));
    if (sl_box_contains(&volume->info->bounds, &spot) && look_up(volume, point).winding != 0) {
        return true;
    }
    sl_box_search search;
    sl_box_search_begin(&search, volume->mesh->tree, &shape->box);
    for (int32_t next; (next = next_counted(&search, volume->work)) != SL_NONE;) {
        if (touches_triangle(shape, &volume->triangles[next])) {
            return true;
        }
    }
    return false;
}

void sl_find_volumes(const sl_context *context, const sl_swept_body *body, sl_sparse_set *found) {
    swept_shape shape = shape_of(body, context->world->description.up);
    sl_box_search search;
    sl_box_search_begin(&search, context->world->volumes.tree, &shape.box);
    for (int32_t next; (next = next_counted(&search, &context->scratch->work)) != SL_NONE;) {
        volume_view volume = view_of(context, next);
        if (!sl_sparse_set_has(found, (uint32_t)next) && touches(&volume, &shape, body->from)) {
            sl_sparse_set_add(found, (uint32_t)next);
        }
    }
}

/* Liquids. */

/* The most harmful liquid that holds the point, and a height up to which some liquid goes on. */
static sl_liquid liquid_at(const sl_context *context, const float point[3]) {
    sl_liquid liquid = {SL_NONE, SL_VOLUME_NONE, -INFINITY};
    sl_box spot = sl_box_around(sl_vec3_load(point));
    sl_box_search search;
    sl_box_search_begin(&search, context->world->volumes.tree, &spot);
    for (int32_t next; (next = next_counted(&search, &context->scratch->work)) != SL_NONE;) {
        volume_view volume = view_of(context, next);
        sl_volume_kind kind = volume.info->kind;
        faces_over over = kind == SL_VOLUME_TRIGGER ? (faces_over){0} : look_up(&volume, point);
        if (over.winding == 0) {
            continue;
        }
        liquid.surface = sl_maxf(liquid.surface, over.lowest);
        if (kind > liquid.kind || (kind == liquid.kind && next < liquid.volume)) {
            liquid.volume = next;
            liquid.kind = kind;
        }
    }
    return liquid;
}

/* The same, just over a height. */
static sl_liquid liquid_above(const sl_context *context, const float floor[3], float height) {
    const sl_description *world = &context->world->description;
    float point[3] = {floor[0], floor[1], floor[2]};
    point[sl_plan_axes_for(world->up).up] =
        (float)(height + sl_max(world->tolerance, sl_rounding_slack(fabsf(height))));
    return liquid_at(context, point);
}

sl_liquid sl_liquid_over(const sl_context *context, const float floor[3]) {
    float height = floor[sl_plan_axes_for(context->world->description.up).up];
    sl_liquid liquid = liquid_above(context, floor, height);
    /* A deep pool is often several shells or volumes, one upon another. */
    float surface = NAN;
    for (sl_liquid layer = liquid; layer.volume != SL_NONE;) {
        surface = layer.surface;
        layer = liquid_above(context, floor, surface);
    }
    liquid.surface = surface;
    return liquid;
}

/* Segments. */

/* NaN unless the segment meets the triangle in one point. Edges, corners and ends count. */
static double fraction_at(const sl_triangle *triangle, const float from[3], const float to[3]) {
    sl_end_heights heights = sl_heights_over(triangle, from, to);
    if (heights.from == heights.to || sl_min(heights.from, heights.to) > 0 ||
        sl_max(heights.from, heights.to) < 0) {
        return NAN;
    }
    for (int i = 0, last = 2; i < 3; last = i++) {
        int turn = sl_volume_sign(from, triangle->vertices[last], triangle->vertices[i], to);
        if (heights.from > heights.to ? turn > 0 : turn < 0) {
            return NAN;
        }
    }
    return heights.from / (heights.from - heights.to);
}

static sl_volume_entry enter(const volume_view *volume, const sl_box *box, const float from[3],
                             const float to[3]) {
    sl_volume_entry entry = {.fraction = INFINITY};
    sl_box_search search;
    sl_box_search_begin(&search, volume->mesh->tree, box);
    for (int32_t next; (next = next_counted(&search, volume->work)) != SL_NONE;) {
        double fraction = fraction_at(&volume->triangles[next], from, to);
        if (fraction < entry.fraction) {
            entry.fraction = fraction;
            entry.normal = sl_triangle_facing(&volume->triangles[next], from);
        }
    }
    return entry;
}

static sl_volume_entry find_first(const sl_context *context, uint32_t kinds, const float from[3],
                                  const float to[3], bool start_counts) {
    swept_shape start =
        shape_of(&(sl_swept_body){from, from, 0, 0}, context->world->description.up);
    sl_box box = start.box;
    sl_box_add_point(&box, to);
    sl_volume_entry first = {.volume = SL_NONE, .fraction = INFINITY};
    sl_box_search search;
    sl_box_search_begin(&search, context->world->volumes.tree, &box);
    for (int32_t next; (next = next_counted(&search, &context->scratch->work)) != SL_NONE;) {
        volume_view volume = view_of(context, next);
        if (!(kinds >> volume.info->kind & 1)) {
            continue;
        }
        sl_volume_entry entry = start_counts && touches(&volume, &start, from)
                                    ? (sl_volume_entry){0}
                                    : enter(&volume, &box, from, to);
        entry.volume = next;
        if (entry.fraction < first.fraction ||
            (entry.fraction == first.fraction && next < first.volume)) {
            first = entry;
        }
    }
    return first;
}

sl_volume_entry sl_find_volume_entry(const sl_context *context, uint32_t kinds, const float from[3],
                                     const float to[3]) {
    return find_first(context, kinds, from, to, true);
}

sl_volume_entry sl_find_volume_face(const sl_context *context, uint32_t kinds, const float from[3],
                                    const float to[3]) {
    return find_first(context, kinds, from, to, false);
}

bool sl_may_touch_volume(const sl_context *context, uint32_t kinds, const sl_box *box) {
    const sl_volume_info *infos = context->world->description.volumes;
    sl_box_search search;
    sl_box_search_begin(&search, context->world->volumes.tree, box);
    int32_t next;
    while ((next = next_counted(&search, &context->scratch->work)) != SL_NONE &&
           !(kinds >> infos[next].kind & 1)) {
    }
    return next != SL_NONE;
}

bool sl_overlap_volume_faces(const sl_context *context, uint32_t kinds, sl_box box,
                             sl_volume_face_visitor *visit, void *data) {
    sl_box_search volumes;
    sl_box_search_begin(&volumes, context->world->volumes.tree, &box);
    for (int32_t next; (next = next_counted(&volumes, &context->scratch->work)) != SL_NONE;) {
        volume_view volume = view_of(context, next);
        sl_box_search faces;
        sl_box_search_begin(&faces, kinds >> volume.info->kind & 1 ? volume.mesh->tree : NULL,
                            &box);
        for (int32_t face; (face = next_counted(&faces, volume.work)) != SL_NONE;) {
            if (!visit(data, &volume.triangles[face])) {
                return false;
            }
        }
    }
    return true;
}
