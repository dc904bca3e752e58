/* Volumes: from a mesh to a shell with its tree. */
#include "build/build.h"
#include "build/volumes/shell.h"
#include "math/plan.h"

#include <stdlib.h>

static sl_box bounds_from(const sl_triangle_array *triangles, size_t first) {
    sl_box bounds = sl_box_empty();
    for (size_t i = first; i < triangles->count; i++) {
        sl_box box = sl_triangle_box(&triangles->items[i]);
        sl_box_add_box(&bounds, &box);
    }
    return bounds;
}

static sl_status check_room(sl_build *build, sl_part part, size_t used, size_t more) {
    if (used > SL_MAX_VOLUME_TRIANGLES || more > SL_MAX_VOLUME_TRIANGLES - used) {
        return SL_REFUSE(build, SL_LIMIT, part, "takes the volumes past the limit of %d triangles",
                         SL_MAX_VOLUME_TRIANGLES);
    }
    return SL_OK;
}

static sl_status check_volume(sl_build *build, sl_part part, const sl_volume *volume) {
    if ((uint32_t)volume->kind > SL_VOLUME_TRIGGER) {
        return SL_REFUSE(build, SL_UNSUPPORTED, part, "has an unknown kind, %u",
                         (unsigned)volume->kind);
    }
    if (!(volume->depth >= 0)) {
        return SL_REFUSE(build, SL_INVALID, part, "has a depth of %g; it must not be negative",
                         volume->depth);
    }
    return volume->mesh.triangle_count > 0 ? SL_OK
                                           : SL_REFUSE(build, SL_INVALID, part, "has no faces");
}

/* An open mesh is the top of a liquid, or of a trigger that has a depth. */
static sl_status make_shell(sl_build *build, sl_part part, sl_triangle_array *triangles,
                            const sl_volume_info *info, sl_volume_mesh *mesh) {
    sl_axis up = build->world->description.up;
    float depth = build->scene->volumes[part.index].depth;
    size_t first = info->first_triangle;
    sl_shell_shape shape;
    if (!sl_shell_orient(triangles, first, up, &shape)) {
        return SL_FAIL_MEMORY(build->error);
    }
    bool extrudes = !shape.is_closed && (depth > 0 || info->kind != SL_VOLUME_TRIGGER);
    mesh->is_flat = shape.is_flat && !extrudes;
    if (extrudes) {
        float lowest = bounds_from(triangles, first).min[sl_plan_axes_for(up).up];
        float bottom = sl_maxf(depth > 0 ? lowest - depth : -INFINITY, -SL_MAX_COORDINATE);
        if (!sl_shell_extrude(triangles, first, up, bottom + 0.0F)) {
            return SL_FAIL_MEMORY(build->error);
        }
        SL_TRY(check_room(build, part, triangles->count, 0));
    }
    return shape.is_closed || !shape.has_walls
               ? SL_OK
               : sl_build_warn(build, part,
                               "has walls but is not closed, so it holds what lies under its "
                               "faces. Give it a top and a bottom");
}

static sl_status build_tree(sl_build *build, const sl_triangle *triangles, size_t count,
                            const sl_bvh_node **tree) {
    sl_box *boxes = calloc(count, sizeof *boxes);
    for (size_t i = 0; boxes && i < count; i++) {
        boxes[i] = sl_triangle_box(&triangles[i]);
    }
    sl_status status = boxes ? sl_build_box_tree(build, boxes, count, tree)
                             : (sl_status)SL_FAIL_MEMORY(build->error);
    free(boxes);
    return status;
}

static sl_status add_volume(sl_build *build, size_t index, sl_triangle_array *triangles,
                            sl_volume_info *info, sl_volume_mesh *mesh) {
    const sl_volume *volume = &build->scene->volumes[index];
    sl_part part = SL_PART("volume", build->scene->volumes, index);
    size_t first = triangles->count;
    *info = (sl_volume_info){.name = "",
                             .kind = volume->kind ? volume->kind : SL_VOLUME_TRIGGER,
                             .bounds = sl_box_empty(),
                             .first_triangle = (uint32_t)first,
                             .target = {NAN, NAN, NAN}};
    sl_placement placement;
    SL_TRY(check_volume(build, part, volume));
    SL_TRY(check_room(build, part, first, volume->mesh.triangle_count));
    SL_TRY(sl_build_name(build, part, volume->name, &info->name));
    SL_TRY(sl_build_placement(build, part, volume->system, volume->placement, &placement));
    SL_TRY(volume->target
               ? sl_build_point(build, part, &placement, sl_vec3_load(volume->target), info->target)
               : SL_OK);
    if (!SL_RESERVE(*triangles, first + volume->mesh.triangle_count)) {
        return SL_FAIL_MEMORY(build->error);
    }
    SL_TRY(sl_build_triangles(build, part, &volume->mesh, &placement, triangles->items + first));
    triangles->count += volume->mesh.triangle_count;
    SL_TRY(make_shell(build, part, triangles, info, mesh));

    info->triangle_count = (uint32_t)(triangles->count - first);
    info->bounds = bounds_from(triangles, first);
    build->world->volumes.kinds |= 1U << info->kind;
    sl_build_mix(build, info->name, strlen(info->name));
    sl_build_mix(build, &info->kind, sizeof info->kind);
    sl_build_mix(build, info->target, sizeof info->target);
    sl_build_mix(build, triangles->items + first, info->triangle_count * sizeof(sl_triangle));
    return build_tree(build, triangles->items + first, info->triangle_count, &mesh->tree);
}

/* Each volume has a copy of its mesh, so too many placements are refused before any is made. */
static sl_status check_room_for_all(sl_build *build) {
    const sl_volume *volumes = build->scene->volumes;
    for (size_t i = 0, used = 0; i < build->scene->volume_count; i++) {
        SL_TRY(
            check_room(build, SL_PART("volume", volumes, i), used, volumes[i].mesh.triangle_count));
        used += volumes[i].mesh.triangle_count;
    }
    return SL_OK;
}

sl_status sl_build_volumes(sl_build *build) {
    SL_TRY(check_room_for_all(build));
    sl_world_data *world = build->world;
    size_t count = build->scene->volume_count;
    sl_volume_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    sl_volume_mesh *meshes = sl_pool_allocate(&world->pool, count, sizeof *meshes);
    sl_box *boxes = sl_pool_allocate(&build->temporary, count, sizeof *boxes);
    if (!infos || !meshes || !boxes) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_triangle_array triangles = {0};
    sl_status status = SL_OK;
    for (size_t i = 0; i < count && status == SL_OK; i++) {
        status =
            sl_build_go_on(build, add_volume(build, i, &triangles, &infos[i], &meshes[i]), NULL);
        boxes[i] = infos[i].bounds;
    }
    world->description.volumes = infos;
    world->description.volume_count = count;
    world->volumes.meshes = meshes;
    world->volumes.triangle_count = triangles.count;
    world->volumes.triangles =
        sl_pool_copy(&world->pool, triangles.items, triangles.count, sizeof(sl_triangle));
    free(triangles.items);
    SL_TRY(status);
    return world->volumes.triangles ? sl_build_box_tree(build, boxes, count, &world->volumes.tree)
                                    : (sl_status)SL_FAIL_MEMORY(build->error);
}
