/* Objects and their placed triangles. */
#include "accel/triangle_bounds.h"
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

/* Puts the object's triangles, with their surfaces, after those that the mesh has. */
static sl_status copy_triangles(sl_build *build, sl_part part, const sl_placement *placement,
                                sl_collision_mesh *mesh) {
    const sl_object *object = &build->scene->objects[part.index];
    size_t surface_count = build->world->description.surface_count;
    size_t first = mesh->triangle_count;
    SL_TRY(sl_build_triangles(build, part, &object->mesh, placement, &mesh->triangles[first]));
    for (size_t i = 0; i < object->mesh.triangle_count; i++) {
        uint16_t surface = object->surfaces ? object->surfaces[i] : object->surface;
        if (surface >= surface_count) {
            return SL_REFUSE(build, SL_INVALID, part, "uses surface %d of %zu in triangle %zu",
                             surface, surface_count, i);
        }
        mesh->surfaces[first + i] = surface;
        if (object->translucent) {
            mesh->translucent[first + i] = object->translucent[i] != 0;
        }
    }
    mesh->triangle_count += object->mesh.triangle_count;
    return SL_OK;
}

static sl_status flatten_mesh(sl_build *build, sl_part part, const sl_placement *placement,
                              sl_object_info *info) {
    sl_collision_mesh *mesh = &build->world->mesh;
    size_t first = mesh->triangle_count;
    SL_TRY(copy_triangles(build, part, placement, mesh));
    for (size_t i = first; i < mesh->triangle_count; i++) {
        mesh->owners[i] = (int32_t)part.index;
        if (info->flags & SL_OBJECT_TWO_SIDED) {
            sl_triangle_face_up(&mesh->triangles[i], build->world->description.up);
        }
    }
    info->bounds = sl_bounds_of_triangles(&build->team, &mesh->triangles[first], NULL,
                                          mesh->triangle_count - first);
    return SL_OK;
}

static bool allocate_mesh(sl_pool *pool, sl_collision_mesh *mesh, size_t count, bool translucent) {
    mesh->triangles = sl_pool_allocate(pool, count, sizeof *mesh->triangles);
    mesh->surfaces = sl_pool_allocate(pool, count, sizeof *mesh->surfaces);
    mesh->translucent = translucent ? sl_pool_allocate(pool, count, 1) : NULL;
    return mesh->triangles && mesh->surfaces && (mesh->translucent || !translucent);
}

/* The first object that has a shared mesh fills it. */
static sl_status place_shared_mesh(sl_build *build, sl_part part, const sl_placement *placement,
                                   sl_object_info *info) {
    sl_world_data *world = build->world;
    sl_collision_mesh *mesh = &world->shared_meshes[build->shared_mesh_of[part.index]];
    if (mesh->triangle_count == 0) {
        sl_placement in_place = sl_placement_compose(NULL, NULL);
        SL_TRY(copy_triangles(build, part, &in_place, mesh));
        mesh->bounds =
            sl_bounds_of_triangles(&build->team, mesh->triangles, NULL, mesh->triangle_count);
    }
    return sl_build_fixed(build, part, mesh, placement, info);
}

static sl_status check_object(sl_build *build, sl_part part, const sl_object *object,
                              size_t triangle_count) {
    size_t system_count = build->world->description.system_count;
    if (object->flags & ~SL_KNOWN_OBJECT_FLAGS) {
        return SL_REFUSE(build, SL_UNSUPPORTED, part, "has unknown flags, 0x%x",
                         object->flags & ~SL_KNOWN_OBJECT_FLAGS);
    }
    if ((object->flags & SL_OBJECT_MOVABLE) && triangle_count > SL_MAX_MOVER_TRIANGLES) {
        return SL_REFUSE(build, SL_LIMIT, part,
                         "has %zu triangles; the limit for a movable object is %d", triangle_count,
                         SL_MAX_MOVER_TRIANGLES);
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
    const sl_height_tree *heights = NULL;
    SL_TRY(object->height_field ? sl_build_heights(build, part, &heights) : SL_OK);
    size_t triangle_count = heights ? heights->triangle_count : object->mesh.triangle_count;
    SL_TRY(check_object(build, part, object, triangle_count));
    build->world->has_tied_ground |= object->ground_of.set;
    build->world->has_indoor_ground |= (object->flags & SL_OBJECT_INDOORS) != 0;
    build->world->has_movable_objects |= (object->flags & SL_OBJECT_MOVABLE) != 0;
    size_t first = description->triangle_count;
    *info = (sl_object_info){
        .system = object->system,
        .flags = object->flags,
        .layers = object->layers ? object->layers : 1,
        .bounds = sl_box_empty(),
        .first_triangle = first < UINT32_MAX ? (uint32_t)first : UINT32_MAX,
        .triangle_count = (uint32_t)triangle_count,
        .ground_of = object->ground_of.set ? object->ground_of : (sl_optional_index){0},
    };
    sl_placement placement;
    SL_TRY(sl_build_name(build, part, object->name, &info->name));
    SL_TRY(sl_build_placement(build, part, object->system, object->placement, &placement));
    if (info->triangle_count == 0) {
        SL_TRY(place_box(build, part, &object->box, &placement, &info->bounds));
    } else if (heights) {
        SL_TRY(sl_build_tile(build, part, heights, &placement, info));
    } else if (build->shared_mesh_of[index] == SL_NONE) {
        SL_TRY(flatten_mesh(build, part, &placement, info));
    } else {
        SL_TRY(place_shared_mesh(build, part, &placement, info));
    }
    description->triangle_count += info->triangle_count;
    sl_box_add_box(&description->bounds, &info->bounds);
    return SL_OK;
}

/* Makes room for the triangles that are stored, and for the fixed meshes. */
static sl_status allocate_meshes(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world_data *world = build->world;
    sl_pool *pool = &world->pool;
    world->shared_meshes =
        sl_pool_allocate(pool, world->shared_mesh_count, sizeof *world->shared_meshes);
    bool allocated = world->shared_meshes;
    size_t stored = 0;
    size_t flattened = 0;
    size_t fixed_count = 0;
    bool any_translucent = false;
    for (size_t i = 0; allocated && i < scene->object_count; i++) {
        const sl_object *object = &scene->objects[i];
        if (object->height_field) {
            fixed_count++;
            continue;
        }
        int32_t index = build->shared_mesh_of[i];
        sl_collision_mesh *shared = index == SL_NONE ? NULL : &world->shared_meshes[index];
        size_t count = shared && shared->triangles ? 0 : object->mesh.triangle_count;
        if (count > SL_MAX_TRIANGLES - stored) {
            return SL_REFUSE(build, SL_LIMIT, SL_PART("object", scene->objects, i),
                             "takes the world past the limit of %d triangles", SL_MAX_TRIANGLES);
        }
        stored += count;
        if (shared) {
            fixed_count++;
            allocated = count == 0 || allocate_mesh(pool, shared, count, true);
        } else {
            flattened += count;
            any_translucent |= object->translucent != NULL;
        }
    }
    build->team.expected_work = stored + flattened; /* For trees, and for the ground's grid. */
    world->fixed.meshes = sl_pool_allocate(pool, fixed_count, sizeof *world->fixed.meshes);
    world->welded.firsts = sl_pool_allocate(pool, fixed_count, sizeof *world->welded.firsts);
    world->mesh.owners = sl_pool_allocate(pool, flattened, sizeof *world->mesh.owners);
    return allocated && world->fixed.meshes && world->welded.firsts && world->mesh.owners &&
                   allocate_mesh(pool, &world->mesh, flattened, any_translucent)
               ? SL_OK
               : SL_FAIL_MEMORY(build->error);
}

typedef struct tree_job {
    sl_build *build;
    sl_pool *pools; /* By shared mesh. */
} tree_job;

static bool build_trees(void *data, size_t first, size_t end) {
    const tree_job *job = data;
    sl_world_data *world = job->build->world;
    bool built = true;
    for (size_t i = first; built && i < end; i++) {
        sl_collision_mesh *mesh = &world->shared_meshes[i];
        built = sl_triangle_tree_build(mesh->trees, &job->pools[first], &job->build->team,
                                       world->description.up, mesh->triangles, NULL,
                                       mesh->triangle_count);
    }
    return built;
}

static sl_status build_shared_trees(sl_build *build) {
    size_t count = build->world->shared_mesh_count;
    tree_job job = {build, sl_pool_allocate(&build->temporary, count, sizeof *job.pools)};
    bool built =
        job.pools && sl_parallel_for(&build->team, count, count / 64 + 1, build_trees, &job);
    for (size_t i = 0; job.pools && i < count; i++) {
        sl_pool_merge(&build->world->pool, &job.pools[i]);
    }
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}

sl_status sl_build_objects(sl_build *build) {
    size_t count = build->scene->object_count;
    sl_world_data *world = build->world;
    SL_TRY(allocate_meshes(build));
    sl_object_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    world->storage = sl_pool_allocate(&world->pool, count, sizeof *world->storage);
    if (!infos || !world->storage) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->placed_static =
        (sl_placed_mesh){&world->mesh, SL_PLACED_STATIC, .up = world->description.up};
    world->description.objects = infos;
    world->description.object_count = count;
    for (size_t i = 0; i < count; i++) {
        world->storage[i] = (sl_object_storage){(int64_t)world->description.triangle_count,
                                                (int32_t)world->mesh.triangle_count, SL_NONE};
        SL_TRY(sl_build_go_on(build, add_object(build, i, &infos[i]), NULL));
    }
    SL_TRY(build_shared_trees(build));
    return sl_build_fixed_tree(build, infos);
}
