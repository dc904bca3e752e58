#include "queries/character/sweep.h"

#include "collide/brushes.h"
#include "collide/enclosure.h"
#include "collide/shape_cast.h"
#include "fail.h"
#include "queries/character/skin.h"
#include "queries/options.h"
#include "queries/results.h"

typedef struct sweeper {
    sl_convex shape;
    sl_vec3 offset; /* Of its centre, from the query's points. */
    bool has_feet;
    sl_filter filter;
    sl_shape_cast cast;
} sweeper;

typedef struct sweep_end {
    sl_sweep_status status;
    float fraction;
    sl_vec3 point, normal;
    sl_face face;
    const sl_brush *brush; /* In place of a face. */
} sweep_end;

sl_status sl_capsule_from(float radius, float height, sl_convex *capsule, sl_error *error) {
    if (!(radius > 0 && radius <= SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID, "the radius is %g; it must be above 0 and at most 2^30",
                       radius);
    }
    if (!(height >= 2 * radius && height <= 2 * SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID,
                       "the height is %g; it must be from twice the radius, %g, to 2^31", height,
                       2 * radius);
    }
    *capsule = (sl_convex){{0, 0, height / 2.0 - radius}, radius};
    return SL_OK;
}

static sl_status take_box(sweeper *sweep, const sl_sweep_query *query, sl_error *error) {
    if (query->radius != 0 || query->height != 0) {
        return SL_FAIL(error, SL_INVALID, "the query has a box, and also a %s; give one shape",
                       query->radius != 0 ? "radius" : "height");
    }
    if (query->box_count != 6 || !query->box) {
        return SL_FAIL(error, SL_INVALID,
                       "the box has %zu numbers; it needs its least x, y and z, and its greatest",
                       query->box ? query->box_count : 0);
    }
    const float *min = query->box;
    const float *max = query->box + 3;
    for (int axis = 0; axis < 3; axis++) {
        if (!(-SL_MAX_COORDINATE <= min[axis] && min[axis] <= max[axis] &&
              max[axis] <= SL_MAX_COORDINATE)) {
            return SL_FAIL(error, SL_INVALID,
                           "the box's %c runs from %g to %g; it must rise, and stay within 2^30",
                           'x' + axis, min[axis], max[axis]);
        }
    }
    sl_vec3 low = sl_to_plan(sweep->cast.axes, min);
    sweep->shape = (sl_convex){sl_scale(sl_sub(sl_to_plan(sweep->cast.axes, max), low), 0.5), 0};
    sweep->offset = sl_add(low, sweep->shape.half);
    return SL_OK;
}

static sl_status take_shape(sweeper *sweep, const sl_sweep_query *query, sl_error *error) {
    sweep->has_feet = query->height != 0;
    if (query->box_count > 0) {
        return take_box(sweep, query, error);
    }
    if (query->radius == 0 && query->height == 0) {
        return SL_FAIL(error, SL_INVALID, "the query has no shape; give a radius or a box");
    }
    sweep->offset = (sl_vec3){0, 0, query->height / 2.0};
    return sl_capsule_from(query->radius, query->height != 0 ? query->height : 2 * query->radius,
                           &sweep->shape, error);
}

static sl_status begin(sweeper *sweep, const sl_context *context, const sl_sweep_query *query,
                       sl_error *error) {
    sl_filter *filter = &sweep->filter;
    *filter =
        (sl_filter){.flags = SL_OBJECT_BLOCKS_MOVEMENT, .layers = sl_layers_or_all(query->layers)};
    sweep->cast =
        (sl_shape_cast){context, filter, .axes = sl_plan_axes_for(context->world->description.up)};
    SL_TRY(sl_check_points(query->origins, query->count, error));
    SL_TRY(sl_check_points(query->targets, query->count, error));
    SL_TRY(take_shape(sweep, query, error));
    SL_TRY(sl_bodies_take(&filter->bodies[0], &query->at_origins, query->count, "origins",
                          "to ignore at them", error));
    SL_TRY(sl_bodies_take(&filter->bodies[1], &query->at_targets, query->count, "targets",
                          "to ignore at them", error));
    return sl_filter_prepare(context, filter, &query->shut, &query->ignored, error);
}

/* The fraction is not negative. */
static float rounded_down(double fraction) {
    float rounded = (float)fraction;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits -= rounded > fraction;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

static sl_vec3 center_at(const sl_convex_motion *motion, double fraction) {
    return sl_add(motion->from, sl_scale(motion->by, fraction));
}

/* Takes the shape back from the hit, which is a skin deep, to where it touches that face. */
static sweep_end first_touch(const sl_shape_cast *cast, sl_sweep_status status) {
    const sl_shape_hit *hit = &cast->hit;
    sl_convex_motion motion = cast->motion;
    sl_vec3 deep = center_at(&motion, sl_max(hit->fraction, 0));
    /* From a distant origin, the caller's arithmetic can be out by more than the skin. */
    double error = 0x1p-22 * (sl_largest_coordinate(motion.from) + sl_largest_coordinate(deep));
    motion.shrink = sl_min(sl_skin_at(&motion.shape, deep) - error, 0);
    sl_vec3 normal;
    double fraction = sl_convex_cast(&motion, &cast->facet, 1, &normal);
    fraction = sl_max(sl_min(fraction, hit->fraction), 0);
    sweep_end end = {status, rounded_down(fraction), .normal = hit->normal, .face = hit->face};
    if (motion.shape.radius > 0) {
        sl_separation apart =
            sl_capsule_separation(&motion.shape, center_at(&motion, fraction), &cast->facet);
        end.point = apart.point;
        /* A shape that skims a floor touches each triangle first at a seam, which is no edge. */
        end.normal = hit->is_on_face ? hit->normal : apart.normal;
    } else {
        end.point = sl_box_contact_point(motion.shape.half, deep, &cast->facet);
    }
    return end;
}

static sweep_end nothing_met(sl_sweep_status status) {
    return (sweep_end){status, NAN, {NAN, NAN, NAN}, {0, 0, 0}, SL_NO_FACE, NULL};
}

/* The contact is then the nearest point of a side's plane, with the normal pointing out. */
static sweep_end behind(sl_plane side, sl_vec3 center, sl_face face, const sl_brush *brush) {
    sl_vec3 point = sl_sub(center, sl_scale(side.normal, sl_plane_distance(side, center)));
    return (sweep_end){SL_SWEEP_INSIDE, 0, point, side.normal, face, brush};
}

static sl_plane nearest_side(const sl_brush *brush, sl_plan_axes axes, sl_vec3 center) {
    sl_plane nearest = {{0, 0, 1}, -INFINITY};
    for (size_t i = 0; i < brush->plane_count; i++) {
        sl_plane side = {sl_vec3_to_plan(axes, brush->planes[i].normal), brush->planes[i].offset};
        nearest =
            sl_plane_distance(side, center) > sl_plane_distance(nearest, center) ? side : nearest;
    }
    return nearest;
}

/* For a shape that overlaps no face: whether it is wholly within a solid. A mesh that seems closed
 * may have an opening, through which a shape has come and must be able to leave. So only a shape
 * that does not move is tested against meshes. */
static bool is_enclosed(const sl_shape_cast *cast, sweep_end *end) {
    const sl_context *context = cast->context;
    sl_vec3 center = cast->motion.from;
    const sl_brush *brush = sl_find_brush(
        context, cast->filter, sl_vec3_from_plan(cast->axes, center), cast->motion.shrink);
    if (brush) {
        *end = behind(nearest_side(brush, cast->axes, center), center, SL_NO_FACE, brush);
        return true;
    }
    float point[3];
    sl_from_plan(point, cast->axes, center);
    bool stays = sl_largest_coordinate(cast->motion.by) == 0;
    sl_face face = stays ? sl_find_enclosing_mesh(context, cast->filter, point)
                         : sl_find_enclosing_mover(context, cast->filter, point, false);
    if (face.triangle == SL_NONE) {
        return false;
    }
    sl_triangle triangle = sl_face_triangle_as_wound(face);
    sl_facet facet;
    sl_facet_load(&facet, cast->axes, &triangle);
    *end = behind((sl_plane){facet.normal, -sl_dot(facet.normal, facet.corners[0])}, center, face,
                  NULL);
    return true;
}

static sweep_end sweep_one(sweeper *sweep, const float origin[3], const float target[3]) {
    if (!sl_point_is_valid(origin) || !sl_point_is_valid(target)) {
        return nothing_met(SL_SWEEP_INVALID);
    }
    sl_shape_cast *cast = &sweep->cast;
    sl_vec3 point = sl_to_plan(cast->axes, origin);
    sl_vec3 from = sl_add(point, sweep->offset);
    double skin = sl_skin_at(&sweep->shape, from);
    sl_convex shape = sl_thick_enough(sweep->shape, skin);
    from.z = sweep->has_feet ? point.z + (shape.half.z + shape.radius) : from.z;
    cast->motion =
        (sl_convex_motion){shape, from, sl_sub(sl_to_plan(cast->axes, target), point), skin};
    sl_cast_shape(cast);
    /* A shape that is already between one and two skins deep may stay at that depth. */
    double excess = -cast->hit.fraction;
    if (excess > 0 && excess < skin) {
        cast->motion.shrink = skin + sl_min(excess + skin / 8, skin);
        sl_cast_shape(cast);
    }
    if (cast->hit.fraction < 0) {
        return first_touch(cast, SL_SWEEP_INSIDE);
    }
    sweep_end end = nothing_met(SL_SWEEP_CLEAR);
    return is_enclosed(cast, &end) || cast->hit.face.triangle == SL_NONE
               ? end
               : first_touch(cast, SL_SWEEP_BLOCKED);
}

sl_status sl_query_sweep(const sl_context *context, const sl_sweep_query *query,
                         sl_sweep_result *result, sl_error *error) {
    sweeper sweep;
    SL_TRY(begin(&sweep, context, query, error));
    sl_columns *columns = &context->scratch->columns;
    sl_work *work = &context->scratch->work;
    size_t count = query->count;
    uint8_t *statuses = sl_columns_take(columns, count, 1);
    float *fractions = sl_columns_take(columns, count, sizeof *fractions);
    float *points = sl_columns_take(columns, 3 * count, sizeof *points);
    float *normals = sl_columns_take(columns, 3 * count, sizeof *normals);
    sl_face_column faces = sl_face_column_take(columns, count);
    int32_t *brush_objects = sl_columns_take(columns, count, sizeof *brush_objects);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    uint64_t first_step = work->steps;
    for (size_t i = 0; i < count; i++) {
        sweep_end end = sweep_one(&sweep, &query->origins[3 * i], &query->targets[3 * i]);
        statuses[i] = (uint8_t)end.status;
        fractions[i] = end.fraction;
        sl_from_plan(&points[3 * i], sweep.cast.axes, end.point);
        sl_from_plan(&normals[3 * i], sweep.cast.axes, end.normal);
        sl_face_column_set(faces, i, end.face);
        brush_objects[i] = end.brush ? end.brush->object : SL_NONE;
        sweep.filter.bodies[0] = sl_bodies_from(sweep.filter.bodies[0], 1);
        sweep.filter.bodies[1] = sl_bodies_from(sweep.filter.bodies[1], 1);
        sl_work_add(work, 1);
        SL_TRY(sl_check_work(context, work->steps - first_step, error));
    }
    sl_identity_columns ids;
    if (!sl_identify_faces(context, faces, count, true, &ids)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, work) {
        ids.objects[i] = brush_objects[i] != SL_NONE ? brush_objects[i] : ids.objects[i];
    }
    *result = (sl_sweep_result){.count = count,
                                .statuses = statuses,
                                .fractions = fractions,
                                .points = points,
                                .normals = normals,
                                .objects = ids.objects,
                                .triangles = ids.triangles,
                                .object_triangles = ids.object_triangles,
                                .surfaces = ids.surfaces,
                                .doors = ids.doors,
                                .movers = ids.movers};
    return SL_OK;
}
