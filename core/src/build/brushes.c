/* Places the objects' brushes, and builds their tree. */
#include "build/build.h"

typedef struct brush_builder {
    sl_brush *brushes;
    sl_box *boxes;
    size_t count;
} brush_builder;

static sl_status place_planes(sl_build *build, sl_part part, const sl_placement *placement,
                              const sl_brushes *given, sl_plane *planes) {
    for (size_t i = 0; i < given->plane_count; i++) {
        const double *plane = &given->planes[4 * i];
        planes[i] =
            sl_placement_plane(placement, (sl_plane){{plane[0], plane[1], plane[2]}, plane[3]});
        if (!isfinite(sl_length(planes[i].normal) + planes[i].offset)) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "has a brush with a plane that is not finite");
        }
    }
    sl_build_mix(build, planes, given->plane_count * sizeof *planes);
    return SL_OK;
}

static sl_status add_brushes(sl_build *build, size_t index, brush_builder *builder) {
    const sl_object *object = &build->scene->objects[index];
    const sl_brushes *given = &object->brushes;
    sl_part part = SL_PART("object", build->scene->objects, index);
    if (!given->bounds || !given->plane_counts || (given->plane_count > 0 && !given->planes)) {
        return SL_REFUSE(build, SL_INVALID, part, "counts %zu brushes but points to none",
                         given->count);
    }
    sl_plane *planes = sl_pool_allocate(&build->world->pool, given->plane_count, sizeof *planes);
    if (!planes) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_placement placement;
    SL_TRY(sl_build_placement(build, part, object->system, object->placement, &placement));
    SL_TRY(place_planes(build, part, &placement, given, planes));
    size_t used = 0;
    for (size_t i = 0; i < given->count; used += given->plane_counts[i++]) {
        if (given->plane_counts[i] > given->plane_count - used) {
            return SL_REFUSE(build, SL_INVALID, part, "has brushes with more than its %zu planes",
                             given->plane_count);
        }
        sl_box own;
        memcpy(&own, &given->bounds[6 * i], sizeof own);
        sl_box placed = sl_placement_box(&placement, &own);
        if (!sl_point_is_valid(own.min) || !sl_point_is_valid(own.max) ||
            !sl_point_is_valid(placed.min) || !sl_point_is_valid(placed.max)) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "has a brush whose bounds are not finite, or are beyond 2^30");
        }
        builder->boxes[builder->count] = placed;
        builder->brushes[builder->count++] =
            (sl_brush){&planes[used], given->plane_counts[i], (int32_t)index};
    }
    return SL_OK;
}

sl_status sl_build_brushes(sl_build *build) {
    const sl_scene *scene = build->scene;
    size_t count = 0;
    size_t plane_count = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        const sl_brushes *given = &scene->objects[i].brushes;
        if (given->count > SL_MAX_BRUSH_PLANES - count ||
            given->plane_count > SL_MAX_BRUSH_PLANES - plane_count) {
            return SL_REFUSE(build, SL_LIMIT, SL_PART("object", scene->objects, i),
                             "takes the brushes or their planes past the limit of %d",
                             SL_MAX_BRUSH_PLANES);
        }
        count += given->count;
        plane_count += given->plane_count;
    }
    if (count == 0) {
        return SL_OK;
    }
    brush_builder builder = {sl_pool_allocate(&build->world->pool, count, sizeof(sl_brush)),
                             sl_pool_allocate(&build->temporary, count, sizeof(sl_box)), 0};
    if (!builder.brushes || !builder.boxes) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        SL_TRY(scene->objects[i].brushes.count > 0 ? add_brushes(build, i, &builder) : SL_OK);
    }
    build->world->brushes.brushes = builder.brushes;
    return sl_build_box_tree(build, builder.boxes, count, &build->world->brushes.tree);
}
