/* Places to stand in OpenArena's maps, whose outer walls and buried faces are ground too. */
#include "oracle/standing.h"
#include "places.h"
#include "support/check.h"
#include "support/files.h"

#include <sightline/formats.h>

#include <string.h>

static void check_in_map(level *map, const float feet[3]) {
    oracle_point middle = raised(map, point_at(feet), map->query.height / 2);
    int32_t clusters[ORACLE_MAX_STARTS];
    oracle_start(&map->reference, raised(map, point_at(feet), map->query.step + 1), clusters);
    bool is_outside = clusters[0] == SL_OUTDOORS;
    oracle_start(&map->reference, middle, clusters);
    if (is_outside || clusters[0] == SL_OUTDOORS || oracle_is_in_brush(&map->reference, middle)) {
        fail_msg("%.9g,%.9g,%.9g is outside the map or in a solid", feet[0], feet[1], feet[2]);
    }
    check_place(map, feet);
}

static void check_random_points(level *map) {
    sl_random_points_query query = random_points_for(map);
    query.distance = 1000;
    query.points_each = 20;
    sl_random_points_result result;
    assert_int_equal(sl_world_random_points(map->world, map->scratch, &query, &result, NULL),
                     SL_OK);
    for (size_t i = 0; i < result.point_count; i++) {
        check_in_map(map, &result.points[3 * i]);
    }
    assert_int_equal(result.point_count, query.points_each);
}

static void snap_all_over(const char *name, size_t count) {
    sl_scene *scene;
    sl_error error;
    assert_ok(sl_scene_read(outside_path("SIGHTLINE_TEST_MAPS", name), NULL, &scene, &error),
              &error);
    rng random = rng_seeded(1);
    level map;
    level_open(&map, scene, 56, &random);
    map.query =
        (sl_walk_query){.step = 18, .height = 56, .radius = 15, .max_slope_degrees = {true, 46}};
    const sl_box *bounds = &sl_world_describe(map.world)->bounds;
    size_t found = 0;
    count = level_step_count(count);
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            map.start[axis] = rng_between(&random, bounds->min[axis], bounds->max[axis]);
        }
        sl_snap_query query = snap_for(&map);
        sl_snap_result result;
        assert_ok(sl_world_snap(map.world, map.scratch, &query, &result, &error), &error);
        if (result.statuses[0] == SL_GROUND_FOUND) {
            memcpy(map.start, result.points, sizeof map.start);
            check_in_map(&map, map.start);
            if (found++ % 200 == 0) {
                check_random_points(&map);
            }
        }
    }
    /* The rest are in hollows that are too small for the body. */
    assert_true(5 * found > 4 * count);
    level_close(&map);
    sl_scene_destroy(scene);
}

static void no_body_is_put_outside_the_map_or_in_a_solid(void **state) {
    snap_all_over("oa_dm1.bsp", 2000);
    snap_all_over("am_galmevish.bsp", 300);
    snap_all_over("oa_dm5.bsp", 300);
    snap_all_over("oa_dm2.bsp", 100);
    snap_all_over("oa_koth1.bsp", 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_body_is_put_outside_the_map_or_in_a_solid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
