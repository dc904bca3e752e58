#include "support/stage.h"

#include "support/check.h"

#include <string.h>

static void *keep(stage *set, const void *items, size_t count, size_t item_bytes) {
    void *copy = sl_pool_copy(&set->pool, items, count, item_bytes);
    require(copy);
    return copy;
}

static sl_object *add_object(stage *set, sl_object object) {
    object.system = set->system;
    require(SL_PUSH(set->objects, object));
    set->scene.objects = set->objects.items;
    return &set->objects.items[set->scene.object_count++];
}

sl_object *stage_triangles(stage *set, const float *vertices, size_t triangle_count) {
    sl_mesh mesh = {.vertices = keep(set, vertices, 9 * triangle_count, sizeof(float)),
                    .vertex_count = 3 * triangle_count,
                    .triangle_count = triangle_count};
    return add_object(set, (sl_object){.flags = SL_OBJECT_SOLID, .mesh = mesh});
}

sl_object *stage_polygon(stage *set, const float *corners, size_t corner_count) {
    uint32_t *fan = sl_pool_allocate(&set->pool, 3 * corner_count, sizeof *fan);
    require(fan);
    for (uint32_t i = 0; i + 2 < corner_count; i++) {
        fan[3 * i + 1] = i + 1;
        fan[3 * i + 2] = i + 2;
    }
    sl_mesh mesh = {.vertices = keep(set, corners, 3 * corner_count, sizeof(float)),
                    .vertex_count = corner_count,
                    .indices = fan,
                    .triangle_count = corner_count - 2};
    return add_object(set, (sl_object){.flags = SL_OBJECT_SOLID, .mesh = mesh});
}

sl_object *stage_ramp(stage *set, float x0, float x1, float y0, float y1, float z0, float z1) {
    return stage_polygon(set, FLOATS(x0, y0, z0, x1, y0, z1, x1, y1, z1, x0, y1, z0), 4);
}

sl_object *stage_floor(stage *set, float x0, float x1, float y0, float y1, float z) {
    return stage_ramp(set, x0, x1, y0, y1, z, z);
}

sl_object *stage_wall(stage *set, float x, float y0, float y1, float z0, float z1) {
    return stage_polygon(set, FLOATS(x, y0, z0, x, y1, z0, x, y1, z1, x, y0, z1), 4);
}

sl_object *stage_marker(stage *set, const char *name, float x, float y, float z) {
    return add_object(set, (sl_object){.name = name, .box = {{x, y, z}, {x, y, z}}});
}

sl_cluster *stage_room(stage *set, const char *name, sl_box box) {
    double planes[6][4] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        planes[axis][axis] = 1;
        planes[axis][3] = -box.max[axis];
        planes[3 + axis][axis] = -1;
        planes[3 + axis][3] = box.min[axis];
    }
    sl_cluster room = {.name = name,
                       .system = set->system,
                       .planes = keep(set, planes, 6, sizeof planes[0]),
                       .plane_count = 6};
    require(SL_PUSH(set->clusters, room));
    set->scene.clusters = set->clusters.items;
    return &set->clusters.items[set->scene.cluster_count++];
}

sl_portal *stage_portal(stage *set, const char *name, uint32_t flags, sl_box box) {
    int flat = box.min[0] == box.max[0] ? 0 : box.min[1] == box.max[1] ? 1 : 2;
    float corners[4][3];
    for (int i = 0; i < 4; i++) {
        corners[i][flat] = box.min[flat];
        corners[i][(flat + 1) % 3] = (i == 1 || i == 2 ? box.max : box.min)[(flat + 1) % 3];
        corners[i][(flat + 2) % 3] = (i >= 2 ? box.max : box.min)[(flat + 2) % 3];
    }
    sl_portal portal = {
        .name = name,
        .system = set->system,
        .flags = flags,
        .mesh = {.vertices = keep(set, corners, 4, sizeof corners[0]), .vertex_count = 4}};
    require(SL_PUSH(set->portals, portal));
    set->scene.portals = set->portals.items;
    return &set->portals.items[set->scene.portal_count++];
}

sl_system *stage_system(stage *set, const char *name, int32_t parent) {
    require(SL_PUSH(set->systems, (sl_system){.name = name, .parent = parent}));
    set->scene.systems = set->systems.items;
    set->system = (int32_t)set->scene.system_count++;
    return &set->systems.items[set->system];
}

void stage_surfaces(stage *set, size_t count) {
    const char **names = sl_pool_allocate(&set->pool, count, sizeof *names);
    require(names);
    for (size_t i = 0; i < count; i++) {
        names[i] = sl_pool_format(&set->pool, "surface %zu", i);
    }
    set->scene.surface_names = names;
    set->scene.surface_count = count;
}

sl_world *stage_world(stage *set) {
    sl_error error;
    sl_world_release(set->world);
    assert_ok(sl_world_create(&set->scene, &set->world, &error), &error);
    return set->world;
}

const char *stage_refusal(stage *set, sl_status expected) {
    sl_world *world = NULL;
    sl_error error = {0};
    assert_int_equal(sl_world_create(&set->scene, &world, &error), expected);
    assert_null(world);
    return keep(set, error.message, strlen(error.message) + 1, 1);
}

void stage_free(stage *set) {
    sl_world_release(set->world);
    sl_pool_free(&set->pool);
    free(set->objects.items);
    free(set->clusters.items);
    free(set->portals.items);
    free(set->systems.items);
    *set = (stage){0};
}
