/* Views that the NeL engine's own code answered. */
#include "support/agree.h"
#include "support/files.h"
#include "support/paths.h"

#include <sightline/formats.h>

#include <jansson.h>

static float number_at(const json_t *array, size_t index) {
    return (float)json_number_value(json_array_get(array, index));
}

/* The planes are near, far, left, top, right and bottom, with normals that point out. */
static sl_camera camera_of(const json_t *view) {
    const json_t *planes = json_object_get(view, "frustum");
    sl_camera camera = {
        .aspect = {true, 4.0F / 3}, .near_distance = 0.1F, .far_distance = {true, 1000}};
    for (size_t axis = 0; axis < 3; axis++) {
        camera.eye[axis] = number_at(json_object_get(view, "eye"), axis);
        camera.forward[axis] = number_at(json_array_get(planes, 1), axis);
        camera.up[axis] =
            number_at(json_array_get(planes, 3), axis) - number_at(json_array_get(planes, 5), axis);
    }
    return camera;
}

static void assert_view(const sl_world *world, const json_t *view) {
    sl_visible_query query = {.camera = camera_of(view)};
    sl_visible_result result;
    assert_int_equal(sl_world_visible(world, scratch, &query, &result, NULL), SL_OK);
    uint64_t differences[2] = {0, 0};
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(view, "visits"), i, entry) {
        differences[0] |= 1U << (json_integer_value(json_array_get(entry, 0)) + 1);
    }
    json_array_foreach(json_object_get(view, "start"), i, entry) {
        differences[1] |= 1U << (json_integer_value(entry) + 1);
    }
    for (i = 0; i < result.cluster_count; i++) {
        differences[0] ^= 1U << (result.clusters[i] + 1);
    }
    for (i = 0; i < result.start_cluster_count; i++) {
        differences[1] ^= 1U << (result.start_clusters[i] + 1);
    }
    assert_int_equal(differences[0], 0);
    assert_int_equal(differences[1], 0);
}

static void the_clusters_reached_are_the_engines(void **state) {
    json_t *files =
        json_load_file(outside_path("SIGHTLINE_TEST_DATA", "nel/walk_vectors.json"), 0, 0);
    size_t compared = 0;
    const char *file;
    json_t *views;
    json_object_foreach(files, file, views) {
        char path[256];
        snprintf(path, sizeof path, "nel/%s", file);
        sl_scene *scene;
        sl_world *world;
        sl_error error;
        assert_ok(sl_scene_read(outside_path("SIGHTLINE_TEST_DATA", path), NULL, &scene, &error),
                  &error);
        assert_ok(sl_world_create(scene, &world, &error), &error);
        for (size_t i = 0; i < json_array_size(views); i++, compared++) {
            assert_view(world, json_array_get(views, i));
        }
        sl_world_release(world);
        sl_scene_destroy(scene);
    }
    json_decref(files);
    assert_int_equal(compared, 140);
}

int main(void) {
    outside_path("SIGHTLINE_TEST_DATA", "nel");
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_clusters_reached_are_the_engines)};
    return run_on_every_path(tests);
}
