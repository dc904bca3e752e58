/* Every query against the oracle, on real Quake 3 maps. */
#include "oracle/places.h"
#include "support/every_path.h"
#include "support/files.h"
#include "support/paths.h"

#include <sightline/formats.h>

#include <glob.h>

enum {
    ITEMS = 200,
    VIEWS = 25,
    RAYS = 100
};

typedef struct map {
    const sl_world *world;
    oracle reference;
    places level;
    rng random;
    size_t reported_cells;
    size_t exact_cells;
} map;

static void check_sight_and_ground(map *tested) {
    float points[2][3 * ITEMS];
    for (size_t i = 0; i < 2 * ITEMS; i++) {
        places_pick(&tested->level, &tested->random, &points[i % 2][3 * (i / 2)]);
    }
    for (int way = 0; way < 2; way++) {
        sl_sight_query lines = {
            .origins = points[0], .targets = points[1], .count = ITEMS, .hits = way};
        assert_sight_on_every_path(tested->world, &tested->reference, &lines);
        sl_ground_query feet = {.points = points[way],
                                .count = ITEMS,
                                .pick = way ? SL_PICK_ALL : SL_PICK_HIGHEST,
                                .ids = true};
        assert_in_range(assert_ground_on_every_path(tested->world, &tested->reference, &feet),
                        ITEMS - 2, ITEMS);
    }
}

static void check_view(map *tested) {
    sl_visible_query query = {.camera = places_camera(&tested->level, &tested->random)};
    sl_visible_result result;
    assert_int_equal(sl_world_visible(tested->world, scratch, &query, &result, NULL), SL_OK);
    tested->exact_cells += assert_visible_agrees(&tested->reference, &query, &result, false);
    tested->reported_cells += result.cluster_count;

    size_t count = tested->reference.scene->cluster_count;
    oracle_seen seen = {.clusters = calloc(count + 1, sizeof(bool))};
    require(seen.clusters);
    oracle_camera camera = oracle_camera_from(&query.camera, SL_AXIS_Z);
    for (int i = 0; i < RAYS; i++) {
        double x = rng_between(&tested->random, -1, 1);
        double y = rng_between(&tested->random, -1, 1);
        oracle_trace(&tested->reference, camera.eye, oracle_direction(&camera, x, y),
                     result.start_clusters[0], &seen);
    }
    for (int32_t cell = 0; cell < (int32_t)count; cell++) {
        assert_true(!seen.clusters[cell + 1] || lists(result.clusters, result.cluster_count, cell));
    }
    free(seen.clusters);
}

static void every_map_agrees_with_the_oracle(void **state) {
    glob_t files;
    assert_int_equal(glob(outside_path("SIGHTLINE_TEST_MAPS", "*.bsp"), 0, NULL, &files), 0);
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL), SL_OK);
    rng random = rng_seeded(8);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        sl_scene *scene;
        sl_world *world;
        sl_error error;
        assert_ok(sl_scene_read(files.gl_pathv[i], NULL, &scene, &error), &error);
        assert_ok(sl_world_create(scene, &world, &error), &error);
        map tested = {
            .world = world, .reference = oracle_create(scene), .random = {rng_next(&random)}};
        tested.level = places_create(&tested.reference);
        check_sight_and_ground(&tested);
        for (int view = 0; view < VIEWS; view++) {
            check_view(&tested);
        }
        printf("%s: %zu cells reported, %zu exact\n", files.gl_pathv[i], tested.reported_cells,
               tested.exact_cells);
        assert_true(10 * tested.reported_cells <= 11 * tested.exact_cells);
        places_destroy(&tested.level);
        oracle_destroy(&tested.reference);
        sl_world_release(world);
        sl_scene_destroy(scene);
    }
    sl_scratch_destroy(scratch);
    globfree(&files);
}

int main(void) {
    outside_path("SIGHTLINE_TEST_MAPS", "");
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_map_agrees_with_the_oracle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
