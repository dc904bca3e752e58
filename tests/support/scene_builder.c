#include "support/scene_builder.h"

#include "support/check.h"

#include <string.h>

static void *keep(scene_builder *builder, const void *items, size_t count, size_t item_bytes) {
    void *copy = sl_pool_copy(&builder->pool, items, count, item_bytes);
    require(copy);
    return copy;
}

static sl_object *add_object(scene_builder *builder, sl_object object) {
    object.system = builder->system;
    require(SL_PUSH(builder->objects, object));
    builder->scene.objects = builder->objects.items;
    return &builder->objects.items[builder->scene.object_count++];
}

sl_object *builder_triangles(scene_builder *builder, const float *vertices, size_t triangle_count) {
    sl_mesh mesh = {.vertices = keep(builder, vertices, 9 * triangle_count, sizeof(float)),
                    .vertex_count = 3 * triangle_count,
                    .triangle_count = triangle_count};
    return add_object(builder, (sl_object){.flags = SL_OBJECT_SOLID, .mesh = mesh});
}

sl_object *builder_polygon(scene_builder *builder, const float *corners, size_t corner_count) {
    uint32_t *fan = sl_pool_allocate(&builder->pool, 3 * corner_count, sizeof *fan);
    require(fan);
    for (uint32_t i = 0; i + 2 < corner_count; i++) {
        fan[3 * i + 1] = i + 1;
        fan[3 * i + 2] = i + 2;
    }
    sl_mesh mesh = {.vertices = keep(builder, corners, 3 * corner_count, sizeof(float)),
                    .vertex_count = corner_count,
                    .indices = fan,
                    .triangle_count = corner_count - 2};
    return add_object(builder, (sl_object){.flags = SL_OBJECT_SOLID, .mesh = mesh});
}

sl_object *builder_ramp(scene_builder *builder, float x0, float x1, float y0, float y1, float z0,
                        float z1) {
    return builder_polygon(builder, FLOATS(x0, y0, z0, x1, y0, z1, x1, y1, z1, x0, y1, z0), 4);
}

sl_object *builder_floor(scene_builder *builder, float x0, float x1, float y0, float y1, float z) {
    return builder_ramp(builder, x0, x1, y0, y1, z, z);
}

sl_object *builder_wall(scene_builder *builder, float x, float y0, float y1, float z0, float z1) {
    return builder_polygon(builder, FLOATS(x, y0, z0, x, y1, z0, x, y1, z1, x, y0, z1), 4);
}

sl_object *builder_marker(scene_builder *builder, const char *name, float x, float y, float z) {
    return add_object(builder, (sl_object){.name = name, .box = {{x, y, z}, {x, y, z}}});
}

sl_cluster *builder_room(scene_builder *builder, const char *name, sl_box box) {
    double planes[6][4] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        planes[axis][axis] = 1;
        planes[axis][3] = -box.max[axis];
        planes[3 + axis][axis] = -1;
        planes[3 + axis][3] = box.min[axis];
    }
    sl_cluster room = {.name = name,
                       .system = builder->system,
                       .planes = keep(builder, planes, 6, sizeof planes[0]),
                       .plane_count = 6};
    require(SL_PUSH(builder->clusters, room));
    builder->scene.clusters = builder->clusters.items;
    return &builder->clusters.items[builder->scene.cluster_count++];
}

sl_portal *builder_portal(scene_builder *builder, const char *name, uint32_t flags, sl_box box) {
    int flat = box.min[0] == box.max[0] ? 0 : box.min[1] == box.max[1] ? 1 : 2;
    float corners[4][3];
    for (int i = 0; i < 4; i++) {
        corners[i][flat] = box.min[flat];
        corners[i][(flat + 1) % 3] = (i == 1 || i == 2 ? box.max : box.min)[(flat + 1) % 3];
        corners[i][(flat + 2) % 3] = (i >= 2 ? box.max : box.min)[(flat + 2) % 3];
    }
    sl_portal portal = {
        .name = name,
        .system = builder->system,
        .flags = flags,
        .mesh = {.vertices = keep(builder, corners, 4, sizeof corners[0]), .vertex_count = 4}};
    require(SL_PUSH(builder->portals, portal));
    builder->scene.portals = builder->portals.items;
    return &builder->portals.items[builder->scene.portal_count++];
}

sl_system *builder_system(scene_builder *builder, const char *name, int32_t parent) {
    require(SL_PUSH(builder->systems, (sl_system){.name = name, .parent = parent}));
    builder->scene.systems = builder->systems.items;
    builder->system = (int32_t)builder->scene.system_count++;
    return &builder->systems.items[builder->system];
}

void builder_surfaces(scene_builder *builder, size_t count) {
    const char **names = sl_pool_allocate(&builder->pool, count, sizeof *names);
    require(names);
    for (size_t i = 0; i < count; i++) {
        names[i] = sl_pool_format(&builder->pool, "surface %zu", i);
    }
    builder->scene.surface_names = names;
    builder->scene.surface_count = count;
}

sl_world *builder_world(scene_builder *builder) {
    sl_error error;
    sl_world_release(builder->world);
    assert_ok(sl_world_create(&builder->scene, &builder->world, &error), &error);
    return builder->world;
}

const char *builder_refusal(scene_builder *builder, sl_status expected) {
    sl_world *world = NULL;
    sl_error error = {0};
    assert_int_equal(sl_world_create(&builder->scene, &world, &error), expected);
    assert_null(world);
    return keep(builder, error.message, strlen(error.message) + 1, 1);
}

void builder_free(scene_builder *builder) {
    sl_world_release(builder->world);
    sl_pool_free(&builder->pool);
    free(builder->objects.items);
    free(builder->clusters.items);
    free(builder->portals.items);
    free(builder->systems.items);
    *builder = (scene_builder){0};
}
