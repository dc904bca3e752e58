/* Visibility against the exact walk, in random buildings. */
#include "support/agree.h"
#include "support/maze.h"
#include "support/paths.h"

#include <string.h>

enum {
    BUILDINGS = 30,
    MARKERS = 600
};

static maze furnished(rng *random, stage *set) {
    maze building = maze_build(random, set);
    for (int i = 0; i < MARKERS; i++) {
        float point[3];
        maze_point(&building, random, point);
        stage_marker(set, NULL, point[0], point[1], point[2]);
    }
    stage_world(set);
    return building;
}

static sl_visible_result ask(const stage *set, const sl_visible_query *query) {
    sl_visible_result result;
    assert_int_equal(sl_world_visible(set->world, scratch, query, &result, NULL), SL_OK);
    return result;
}

static void views_agree_with_the_exact_walk(void **state) {
    rng random = rng_seeded(6);
    size_t views = 0;
    size_t exact = 0;
    size_t objects = 0;
    for (int round = 0; round < BUILDINGS; round++) {
        stage set = {0};
        maze building = furnished(&random, &set);
        oracle twin = oracle_create(&set.scene);
        for (int i = 0; i < 100; i++, views++) {
            sl_visible_query query = {.camera = maze_camera(&building, &random),
                                      .shut = {.portals = building.doors,
                                               .portal_count = i % 2 ? building.door_count : 0}};
            int32_t starts[ORACLE_MAX_STARTS];
            /* Between two rooms, a shut door decides the start, which NeL's walk does not model. */
            if (oracle_start(&twin, oracle_camera_from(&query.camera, SL_AXIS_Z).eye, starts) > 1) {
                query.shut.portal_count = 0;
            }
            sl_visible_result result = ask(&set, &query);
            assert_visible_agrees(&twin, &query, &result, true);
            exact += !result.widened;
            objects += result.object_count;
        }
        oracle_destroy(&twin);
        stage_free(&set);
    }
    assert_in_range(exact, views * 3 / 4, views - 1);
    assert_true(objects > 5 * views);
}

static void an_all_round_view_holds_every_other(void **state) {
    rng random = rng_seeded(7);
    size_t compared = 0;
    for (int round = 0; round < BUILDINGS; round++) {
        stage set = {0};
        maze building = furnished(&random, &set);
        for (int i = 0; i < 30; i++) {
            sl_visible_query query = {.camera = maze_camera(&building, &random)};
            sl_visible_result result = ask(&set, &query);
            int32_t ahead[MARKERS];
            size_t count = result.widened ? 0 : result.object_count;
            memcpy(ahead, result.objects, count * sizeof *ahead);
            query.camera.kind = SL_CAMERA_ALL_ROUND;
            result = ask(&set, &query);
            for (size_t j = 0; j < count; j++, compared++) {
                assert_true(lists(result.objects, result.object_count, ahead[j]));
            }
            assert_true(result.object_count < MARKERS);
        }
        stage_free(&set);
    }
    assert_true(compared > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_agree_with_the_exact_walk),
        cmocka_unit_test(an_all_round_view_holds_every_other),
    };
    return run_on_every_path(tests);
}
