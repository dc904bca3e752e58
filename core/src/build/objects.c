/* Objects and their placed triangles. */
#include "build/build.h"
#include "math/plan.h"

static sl_status place_box(sl_build *build, sl_part part, const sl_box *box,
                           const sl_placement *placement, sl_box *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] > box->max[axis]) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "has a box whose minimum %c, %g, is above its maximum, %g", 'x' + axis,
                             box->min[axis], box->max[axis]);
        }
    }
    for (int corner = 0; corner < 8; corner++) {
        float placed[3];
        SL_TRY(sl_build_point(build, part, placement, sl_box_corner(box, corner), placed));
        sl_box_add_point(bounds, placed);
    }
    return SL_OK;
}

static sl_status place_mesh(sl_build *build, sl_part part, const sl_placement *placement,
                            sl_object_info *info) {
    const sl_object *object = &build->scene->objects[part.index];
    sl_world_data *world = build->world;
    SL_TRY(sl_build_triangles(build, part, &object->mesh, placement,
                              &world->mesh.triangles[info->first_triangle]));
    for (size_t i = 0; i < info->triangle_count; i++) {
        size_t triangle = info->first_triangle + i;
        uint16_t surface = object->surfaces ? object->surfaces[i] : object->surface;
        if (surface >= world->description.surface_count) {
            return SL_REFUSE(build, SL_INVALID, part, "uses surface %d of %zu in triangle %zu",
                             surface, world->description.surface_count, i);
        }
        world->mesh.owners[triangle] = (int32_t)part.index;
        world->mesh.surfaces[triangle] = surface;
        if (object->translucent) {
            world->mesh.translucent[triangle] = object->translucent[i] != 0;
        }
        if (object->flags & SL_OBJECT_TWO_SIDED) {
            sl_triangle_face_up(&world->mesh.triangles[triangle], world->description.up);
        }
        sl_box box = sl_triangle_box(&world->mesh.triangles[triangle]);
        sl_box_add_box(&info->bounds, &box);
    }
    return SL_OK;
}

static sl_status check_object(sl_build *build, sl_part part, const sl_object *object) {
    size_t system_count = build->world->description.system_count;
    if (object->flags & ~SL_KNOWN_OBJECT_FLAGS) {
        return SL_REFUSE(build, SL_UNSUPPORTED, part, "has unknown flags, 0x%x",
                         object->flags & ~SL_KNOWN_OBJECT_FLAGS);
    }
    if ((object->flags & SL_OBJECT_MOVABLE) &&
        object->mesh.triangle_count > SL_MAX_MOVER_TRIANGLES) {
        return SL_REFUSE(build, SL_LIMIT, part,
                         "has %zu triangles; the limit for a movable object is %d",
                         object->mesh.triangle_count, SL_MAX_MOVER_TRIANGLES);
    }
    if (object->ground_of.set && (object->ground_of.value < SL_OUTDOORS ||
                                  object->ground_of.value >= (int32_t)system_count)) {
        return SL_REFUSE(build, SL_INVALID, part, "is the ground of system %d of %zu",
                         object->ground_of.value, system_count);
    }
    for (size_t i = 0; i < object->cluster_count; i++) {
        int32_t cluster = object->clusters ? object->clusters[i] : SL_NONE;
        if (cluster < 0 || cluster >= (int32_t)build->scene->cluster_count) {
            return SL_REFUSE(build, SL_INVALID, part, "names cluster %d of %zu", cluster,
                             build->scene->cluster_count);
        }
    }
    return SL_OK;
}

static sl_status add_object(sl_build *build, size_t index, sl_object_info *info) {
    const sl_object *object = &build->scene->objects[index];
    sl_description *description = &build->world->description;
    sl_part part = SL_PART("object", build->scene->objects, index);
    SL_TRY(check_object(build, part, object));
    build->world->has_tied_ground |= object->ground_of.set;
    *info = (sl_object_info){
        .system = object->system,
        .flags = object->flags,
        .layers = object->layers ? object->layers : 1,
        .bounds = sl_box_empty(),
        .first_triangle = (uint32_t)description->triangle_count,
        .triangle_count = (uint32_t)object->mesh.triangle_count,
        .ground_of = object->ground_of.set ? object->ground_of : (sl_optional_index){0},
    };
    sl_placement placement;
    SL_TRY(sl_build_name(build, part, object->name, &info->name));
    SL_TRY(sl_build_placement(build, part, object->system, object->placement, &placement));
    SL_TRY(info->triangle_count > 0
               ? place_mesh(build, part, &placement, info)
               : place_box(build, part, &object->box, &placement, &info->bounds));
    description->triangle_count += info->triangle_count;
    sl_box_add_box(&description->bounds, &info->bounds);
    return SL_OK;
}

sl_status sl_build_objects(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world_data *world = build->world;
    size_t total = 0;
    bool any_translucent = false;
    for (size_t i = 0; i < scene->object_count; i++) {
        if (scene->objects[i].mesh.triangle_count > SL_MAX_TRIANGLES - total) {
            return SL_REFUSE(build, SL_LIMIT, SL_PART("object", scene->objects, i),
                             "takes the world past the limit of %d triangles", SL_MAX_TRIANGLES);
        }
        total += scene->objects[i].mesh.triangle_count;
        any_translucent |= scene->objects[i].translucent != NULL;
    }
    sl_pool *pool = &world->pool;
    sl_object_info *infos = sl_pool_allocate(pool, scene->object_count, sizeof *infos);
    world->mesh.triangles = sl_pool_allocate(pool, total, sizeof *world->mesh.triangles);
    world->mesh.owners = sl_pool_allocate(pool, total, sizeof *world->mesh.owners);
    world->mesh.surfaces = sl_pool_allocate(pool, total, sizeof *world->mesh.surfaces);
    world->mesh.translucent = any_translucent ? sl_pool_allocate(pool, total, 1) : NULL;
    if (!infos || (any_translucent && !world->mesh.translucent) || !world->mesh.triangles ||
        !world->mesh.owners || !world->mesh.surfaces) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->description.objects = infos;
    world->description.object_count = scene->object_count;
    for (size_t i = 0; i < scene->object_count; i++) {
        SL_TRY(sl_build_go_on(build, add_object(build, i, &infos[i]), NULL));
    }
    world->mesh.triangle_count = world->description.triangle_count;
    return SL_OK;
}
