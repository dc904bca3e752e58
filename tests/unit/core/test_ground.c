/* Small scenes, one for each way that ground height is known to go wrong. */
#include "support/paths.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

static const sl_ground_query usual = {.above = {true, 0.5F}, .below = {true, 50}};
static const sl_ground_query every_floor = {.pick = SL_PICK_ALL};

static sl_ground_result ask(const scene_builder *builder, sl_ground_query query,
                            const float point[3]) {
    sl_ground_result result;
    sl_error error;
    query.points = point;
    query.count = 1;
    assert_ok(sl_world_ground(builder->world, scratch, &query, &result, &error), &error);
    return result;
}

static void assert_height(const scene_builder *builder, sl_ground_query query, const float point[3],
                          double height) {
    sl_ground_result result = ask(builder, query, point);
    assert_int_equal(result.statuses[0], SL_GROUND_FOUND);
    assert_int_equal(result.floor_count, 1);
    assert_near(result.heights[0], height, 0);
}

static void assert_none(const scene_builder *builder, sl_ground_query query, const float point[3]) {
    assert_int_equal(ask(builder, query, point).statuses[0], SL_GROUND_NONE);
}

static void assert_two_floors(const scene_builder *builder, const float point[3],
                              const float heights[2]) {
    sl_ground_result result = ask(builder, every_floor, point);
    assert_int_equal(result.floor_count, 2);
    assert_memory_equal(result.heights, heights, 2 * sizeof *heights);
}

static sl_ground_query with_slope(float degrees) {
    sl_ground_query query = usual;
    query.max_slope_degrees = (sl_optional_float){true, degrees};
    query.normals = true;
    return query;
}

static void the_storey_is_the_one_underfoot(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 4, 6, 0, 10, 1.75F);
    builder_world(&builder);
    assert_height(&builder, usual, FLOATS(5, 5, 0), 0);
    assert_height(&builder, usual, FLOATS(5, 5, 1.5F), 1.75);
    assert_height(&builder, usual, FLOATS(5, 5, 1.75F), 1.75);
    assert_height(&builder, (sl_ground_query){.above = {true, 2}}, FLOATS(5, 5, 0), 1.75);
    assert_height(&builder, (sl_ground_query){.pick = SL_PICK_LOWEST}, FLOATS(5, 5, 9), 0);
    assert_height(&builder, (sl_ground_query){.pick = SL_PICK_NEAREST}, FLOATS(5, 5, 1), 1.75);
    assert_two_floors(&builder, FLOATS(5, 5, 0), FLOATS(1.75F, 0));
    builder_free(&builder);
}

static void a_point_rounded_to_under_its_floor_keeps_its_storey(void **state) {
    const sl_ground_query defaults = {0};
    scene_builder builder = {0};
    builder_floor(&builder, 0, 10, 0, 10, 0.3F);
    builder_floor(&builder, 0, 10, 0, 10, 3.3F);
    builder_floor(&builder, 4, 6, 4, 6, 3.302F);
    builder_world(&builder);
    assert_height(&builder, defaults, FLOATS(1, 1, 3.299F), 3.3F);
    assert_height(&builder, defaults, FLOATS(1, 1, 0.296F), 0.3F);
    assert_height(&builder, defaults, FLOATS(1, 1, 3.294F), 0.3F);
    assert_height(&builder, (sl_ground_query){.above = {true, 0}}, FLOATS(1, 1, 3.299F), 0.3F);
    /* Under a rug that is thinner than the tolerance, each floor still gives itself. */
    assert_height(&builder, defaults, FLOATS(5, 5, 3.299F), 3.3F);
    assert_height(&builder, defaults, FLOATS(5, 5, 3.3F), 3.3F);
    assert_height(&builder, defaults, FLOATS(5, 5, 3.302F), 3.302F);
    builder.scene.tolerance = 0.5F;
    builder_world(&builder);
    assert_height(&builder, defaults, FLOATS(1, 1, 2.9F), 3.3F);
    builder_free(&builder);
}

static void a_ceiling_is_no_floor(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 0, 10, 10, 0, 3);
    builder_world(&builder);
    assert_height(&builder, (sl_ground_query){.above = {true, 2}}, FLOATS(5, 5, 2.75F), 0);
    assert_height(&builder, (sl_ground_query){.pick = SL_PICK_NEAREST}, FLOATS(5, 5, 2.75F), 0);
    builder_free(&builder);
}

static void a_plane_under_the_world_is_out_of_reach(void **state) {
    scene_builder builder = {0};
    builder_ramp(&builder, 0, 20, 0, 10, 0, 10);
    builder_floor(&builder, -100, 100, -100, 100, -200);
    builder_world(&builder);
    assert_none(&builder, usual, FLOATS(12, 5, 1));
    assert_two_floors(&builder, FLOATS(12, 5, 1), FLOATS(6, -200));
    builder_free(&builder);
}

static void edges_and_corners_have_one_floor(void **state) {
    scene_builder builder = {0};
    builder_ramp(&builder, 0, 4, 0, 4, 0, 1);
    builder_ramp(&builder, 4, 8, 0, 4, 1, 2);
    builder_world(&builder);
    const float points[][3] = {{4, 2, 1}, {2, 2, 0.5F}, {8, 2, 2}, {4, 4, 1}, {0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        assert_height(&builder, usual, points[i], points[i][2]);
        assert_height(&builder, every_floor, points[i], points[i][2]);
    }
    assert_none(&builder, every_floor, FLOATS(8.5F, 2, 2));
    builder_free(&builder);
}

static void a_seam_far_from_the_origin_has_one_floor(void **state) {
    const float x = 100000;
    scene_builder builder = {0};
    builder_floor(&builder, x - 8, x, 0, 8, 10);
    builder_floor(&builder, x, x + 8, 0, 8, 10);
    builder_wall(&builder, x + 0.5F, 0, 8, 10, 13);
    builder_world(&builder);
    for (int step = -1; step <= 1; step++) {
        assert_height(&builder, every_floor, FLOATS(x + 0x1p-7F * (float)step, 4, 11), 10);
    }
    builder_free(&builder);
}

static void a_hole_shows_the_cave(void **state) {
    scene_builder builder = {0};
    for (int cell = 0; cell < 16; cell++) {
        float x = (float)(cell % 4 * 4);
        float y = (float)(cell - cell % 4);
        if (cell != 5) {
            builder_floor(&builder, x, x + 4, y, y + 4, 10);
        }
    }
    builder_floor(&builder, 2, 10, 2, 10, 2);
    builder_world(&builder);
    assert_height(&builder, usual, FLOATS(6, 6, 11), 2);
    assert_height(&builder, usual, FLOATS(9, 6, 11), 10);
    assert_height(&builder, usual, FLOATS(9, 6, 3), 2);
    builder_free(&builder);
}

static void the_slope_limit_belongs_to_the_query(void **state) {
    scene_builder builder = {0};
    builder_ramp(&builder, 0, 4, 0, 4, 0, 6);
    builder_world(&builder);
    assert_height(&builder, with_slope(60), FLOATS(2, 1, 4), 3);
    const float *normal = ask(&builder, with_slope(60), FLOATS(2, 1, 4)).normals;
    assert_near(normal[0], -0.832, 1e-3);
    assert_near(normal[1], 0, 0);
    assert_near(normal[2], 0.555, 1e-3);
    assert_none(&builder, with_slope(50), FLOATS(2, 1, 4));
    builder_free(&builder);
}

static void a_mirrored_floor_still_faces_up(void **state) {
    scene_builder builder = {0};
    builder_ramp(&builder, 0, 4, 0, 4, 0, 2)->placement =
        (double[]){-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    builder_world(&builder);
    assert_height(&builder, with_slope(20), FLOATS(-4, 1, 2), 1);
    assert_near(ask(&builder, with_slope(20), FLOATS(-4, 1, 2)).normals[0], 0.243, 1e-3);
    assert_none(&builder, with_slope(10), FLOATS(-4, 1, 2));
    assert_none(&builder, usual, FLOATS(2, 1, 2));
    builder_free(&builder);
}

static void the_first_surface_wins_a_tie_anywhere_in_a_batch(void **state) {
    enum {
        COUNT = 101
    };
    scene_builder builder = {0};
    builder_surfaces(&builder, 2);
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 4, 6, 4, 6, 0)->surface = 1;
    float above[COUNT][3];
    float below[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        memcpy(above[i], FLOATS(5, 4.5F, 1), sizeof above[i]);
        memcpy(below[i], FLOATS(5, 4.5F, -1), sizeof below[i]);
    }
    const int32_t floor_surfaces[COUNT] = {0};
    builder_world(&builder);
    for (sl_ground_pick pick = SL_PICK_HIGHEST; pick <= SL_PICK_ALL; pick++) {
        sl_ground_result ground;
        sl_ground_query query = {
            .points = (float *)above, .count = COUNT, .pick = pick, .ids = true};
        assert_int_equal(sl_world_ground(builder.world, scratch, &query, &ground, NULL), SL_OK);
        assert_int_equal(ground.floor_count, COUNT);
        assert_memory_equal(ground.surfaces, floor_surfaces, sizeof floor_surfaces);
    }
    sl_sight_result sight;
    sl_sight_query lines = {
        .origins = (float *)above, .targets = (float *)below, .count = COUNT, .hits = true};
    assert_int_equal(sl_world_sight(builder.world, scratch, &lines, &sight, NULL), SL_OK);
    assert_memory_equal(sight.surfaces, floor_surfaces, sizeof floor_surfaces);
    assert_near(sight.fractions[COUNT - 1], 0.5, 0);
    builder_free(&builder);
}

static void bad_options_are_named(void **state) {
    const struct {
        sl_ground_query query;
        sl_status status;
        const char *message;
    } cases[] = {
        {{.above = {true, -1}}, SL_INVALID, "above is -1"},
        {{.below = {true, NAN}}, SL_INVALID, "below is nan"},
        {{.max_slope_degrees = {true, 91}}, SL_INVALID, "slope limit is 91"},
        {{.pick = (sl_ground_pick)9}, SL_UNSUPPORTED, "pick 9"},
        {{.surfaces = (int32_t[]){4}, .surface_count = 1}, SL_NOT_FOUND, "no surface 4"},
        {{.count = 1}, SL_INVALID, "no points"},
        {{.count = SL_MAX_ITEMS + 1}, SL_LIMIT, "the limit is"},
    };
    scene_builder builder = {0};
    builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sl_ground_result result;
        sl_error error;
        assert_int_equal(sl_world_ground(builder.world, scratch, &cases[i].query, &result, &error),
                         cases[i].status);
        assert_contains(error.message, cases[i].message);
    }
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_storey_is_the_one_underfoot),
        cmocka_unit_test(a_point_rounded_to_under_its_floor_keeps_its_storey),
        cmocka_unit_test(a_ceiling_is_no_floor),
        cmocka_unit_test(a_plane_under_the_world_is_out_of_reach),
        cmocka_unit_test(edges_and_corners_have_one_floor),
        cmocka_unit_test(a_seam_far_from_the_origin_has_one_floor),
        cmocka_unit_test(a_hole_shows_the_cave),
        cmocka_unit_test(the_slope_limit_belongs_to_the_query),
        cmocka_unit_test(a_mirrored_floor_still_faces_up),
        cmocka_unit_test(the_first_surface_wins_a_tie_anywhere_in_a_batch),
        cmocka_unit_test(bad_options_are_named),
    };
    return run_on_every_path(tests);
}
