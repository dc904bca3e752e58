#include "api/handles.h"
#include "build/build.h"

#include <stdlib.h>

static const sl_state unchanged;

sl_status sl_world_create(const sl_scene *scene, sl_world **world, sl_error *error) {
    return sl_world_build(scene, &(sl_build_options){0}, world, error);
}

sl_status sl_world_build(const sl_scene *scene, const sl_build_options *options, sl_world **world,
                         sl_error *error) {
    *world = NULL;
    sl_world_data *data;
    SL_TRY(sl_build_world(scene, options, NULL, NULL, &data, error));
    *world = sl_pool_allocate(&data->pool, 1, sizeof **world);
    if (!*world) {
        sl_world_data_free(data);
        return SL_FAIL_MEMORY(error);
    }
    (*world)->data = data;
    (*world)->state = &unchanged;
    atomic_init(&(*world)->references, 1);
    return SL_OK;
}

sl_status sl_scene_check(const sl_scene *scene, sl_problem_handler *report, void *context) {
    sl_error error;
    sl_world_data *data;
    sl_status status =
        sl_build_world(scene, &(sl_build_options){0}, report, context, &data, &error);
    sl_world_data_free(data);
    return status;
}

sl_status sl_scene_measure(const sl_scene *scene, sl_scene_size *size, sl_error *error) {
    *size = (sl_scene_size){0};
    if (scene->object_count > SL_MAX_OBJECTS || (!scene->objects && scene->object_count > 0)) {
        return SL_OK;
    }
    return sl_measure_scene(scene, size) ? SL_OK : SL_FAIL_MEMORY(error);
}

size_t sl_world_bytes(const sl_world *world) {
    return sizeof *world->data + world->data->pool.total_bytes + world->data->grown_bytes;
}

void sl_world_set_budget(sl_world *world, sl_memory_budget budget) {
    world->data->budget = budget;
}

sl_world *sl_world_retain(sl_world *world) {
    atomic_fetch_add_explicit(&world->references, 1, memory_order_relaxed);
    return world;
}

void sl_world_release(sl_world *world) {
    if (world && atomic_fetch_sub_explicit(&world->references, 1, memory_order_acq_rel) == 1) {
        sl_world_data_free(world->data);
    }
}

const sl_description *sl_world_describe(const sl_world *world) {
    return &world->data->description;
}
