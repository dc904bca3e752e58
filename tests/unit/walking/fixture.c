#include "fixture.h"

#include <sightline/formats.h>

scene_builder builder;

static SL_ARRAY(sl_instance *) instances;
static sl_world *loaded;

void box_triangles(sl_box box, float vertices[12 * 9]) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const int fan[6] = {0, 1, 2, 0, 2, 3};

    for (int i = 0; i < 36; i++) {
        for (int axis = 0; axis < 3; axis++) {
            vertices[3 * i + axis] =
                (faces[i / 6][fan[i % 6]] >> axis & 1 ? box.max : box.min)[axis];
        }
    }
}

sl_object *builder_box(sl_box box) {
    float vertices[12 * 9];
    box_triangles(box, vertices);
    return builder_triangles(&builder, vertices, 12);
}

void assert_same_walks(const sl_walk_result *a, const sl_walk_result *b) {
#define SAME(column, width)                                                                        \
    assert_memory_equal(a->column, b->column, (width)*a->count * sizeof *a->column)
    SAME(statuses, 1);
    SAME(ends, 3);
    SAME(objects, 1);
    SAME(triangles, 1);
    SAME(stop_normals, 3);
    SAME(stop_objects, 1);
    SAME(memories, SL_MEMORY_WORDS);
    SAME(stale, 1);
    if (a->movers) {
        SAME(movers, 1);
    }
}

sl_instance *new_instance(sl_world *world) {
    sl_instance *instance;
    assert_int_equal(sl_instance_create(world, NULL, &instance, NULL), SL_OK);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    require(SL_PUSH(instances, instance));
    return instance;
}

void put_mover(sl_instance *instance, uint64_t id, uint32_t flags, sl_box box) {
    sl_movers_update update = {.count = 1, .ids = &id, .boxes = box.min, .flags = &flags};
    sl_update_result result;
    assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &result, NULL), SL_OK);
    assert_int_equal(result.statuses[0], SL_UPDATE_DONE);
}

sl_world *load_world(const char *path) {
    sl_scene *scene;
    sl_error error;
    sl_world_release(loaded);
    loaded = NULL;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    assert_ok(sl_world_create(scene, &loaded, &error), &error);
    sl_scene_destroy(scene);
    return loaded;
}

int clear_scene(void **state) {
    while (instances.count > 0) {
        sl_instance_destroy(instances.items[--instances.count]);
    }
    sl_world_release(loaded);
    loaded = NULL;
    builder_free(&builder);
    builder = (scene_builder){0};
    return 0;
}
