/* Visibility against the exact traversal, in random buildings. */
#include "support/agree.h"
#include "support/maze.h"
#include "support/paths.h"

#include <string.h>

enum {
    BUILDINGS = 30,
    MARKERS = 600
};

static maze furnished(rng *random, scene_builder *builder) {
    maze building = maze_build(random, builder);
    for (int i = 0; i < MARKERS; i++) {
        float point[3];
        maze_point(&building, random, point);
        builder_marker(builder, NULL, point[0], point[1], point[2]);
    }
    builder_world(builder);
    return building;
}

static sl_visible_result ask(const scene_builder *builder, const sl_visible_query *query) {
    sl_visible_result result;
    assert_int_equal(sl_world_visible(builder->world, scratch, query, &result, NULL), SL_OK);
    return result;
}

static void views_agree_with_the_exact_walk(void **state) {
    rng random = rng_seeded(6);
    size_t views = 0;
    size_t exact = 0;
    size_t objects = 0;
    for (int round = 0; round < BUILDINGS; round++) {
        scene_builder builder = {0};
        maze building = furnished(&random, &builder);
        oracle reference = oracle_create(&builder.scene);
        for (int i = 0; i < 100; i++, views++) {
            sl_visible_query query = {.camera = maze_camera(&building, &random),
                                      .shut = {.portals = building.doors,
                                               .portal_count = i % 2 ? building.door_count : 0}};
            int32_t starts[ORACLE_MAX_STARTS];
            /* Between two rooms, a shut door decides the start, which NeL's walk does not model. */
            if (oracle_start(&reference, oracle_camera_from(&query.camera, SL_AXIS_Z).eye, starts) >
                1) {
                query.shut.portal_count = 0;
            }
            sl_visible_result result = ask(&builder, &query);
            assert_visible_agrees(&reference, &query, &result, true);
            exact += !result.widened;
            objects += result.object_count;
        }
        oracle_destroy(&reference);
        builder_free(&builder);
    }
    assert_in_range(exact, views * 3 / 4, views - 1);
    assert_true(objects > 5 * views);
}

static void an_all_round_view_holds_every_other(void **state) {
    rng random = rng_seeded(7);
    size_t compared = 0;
    for (int round = 0; round < BUILDINGS; round++) {
        scene_builder builder = {0};
        maze building = furnished(&random, &builder);
        for (int i = 0; i < 30; i++) {
            sl_visible_query query = {.camera = maze_camera(&building, &random)};
            sl_visible_result result = ask(&builder, &query);
            int32_t ahead[MARKERS];
            size_t count = result.widened ? 0 : result.object_count;
            memcpy(ahead, result.objects, count * sizeof *ahead);
            query.camera.kind = SL_CAMERA_ALL_ROUND;
            result = ask(&builder, &query);
            for (size_t j = 0; j < count; j++, compared++) {
                assert_true(lists(result.objects, result.object_count, ahead[j]));
            }
            assert_true(result.object_count < MARKERS);
        }
        builder_free(&builder);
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
