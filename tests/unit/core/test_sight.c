/* Small scenes, one for each way that line of sight is known to go wrong. */
#include "support/paths.h"
#include "support/random.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

#define CLEAR NAN

static sl_sight_result ask(const sl_world *world, sl_sight_query query) {
    sl_sight_result result;
    sl_error error;
    assert_ok(sl_world_sight(world, scratch, &query, &result, &error), &error);
    return result;
}

/* In both directions, alone and in a batch, with and without the hit. */
static void assert_line(const sl_world *world, const float ends[6], double fraction) {
    enum {
        COPIES = 70
    };
    float origins[COPIES][3];
    float targets[COPIES][3];
    for (int i = 0; i < COPIES; i++) {
        memcpy(origins[i], &ends[i % 2 ? 3 : 0], sizeof origins[i]);
        memcpy(targets[i], &ends[i % 2 ? 0 : 3], sizeof targets[i]);
    }
    for (int way = 0; way < 6; way++) {
        size_t first = way % 3 == 1;
        sl_sight_query query = {.origins = origins[first],
                                .targets = targets[first],
                                .count = way % 3 == 2 ? COPIES : 1,
                                .hits = way >= 3};
        sl_sight_result result = ask(world, query);
        for (size_t i = 0; i < query.count; i++) {
            assert_int_equal(result.statuses[i],
                             isnan(fraction) ? SL_SIGHT_CLEAR : SL_SIGHT_BLOCKED);
            if (query.hits && !isnan(fraction)) {
                assert_near(result.fractions[i], (first + i) % 2 ? 1 - fraction : fraction, 1e-5);
            }
        }
    }
}

static void a_ceiling_blocks_from_below(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 0, 10, 10, 0, 3);
    assert_line(builder_world(&builder), FLOATS(5, 5, 1, 5, 5, 4), 2.0 / 3);
    builder_free(&builder);
}

static void a_wall_far_from_the_origin_blocks_one_way(void **state) {
    const float x = 100000;
    scene_builder builder = {0};
    builder_floor(&builder, x - 8, x, 0, 8, 10);
    builder_floor(&builder, x, x + 8, 0, 8, 10);
    builder_wall(&builder, x + 0.5F, 0, 8, 10, 13);
    assert_line(builder_world(&builder), FLOATS(x, 4, 11, x + 4, 4, 11), 0.125);
    assert_line(builder.world, FLOATS(x, 4, 11, x - 4, 4, 11), CLEAR);
    builder_free(&builder);
}

static void a_line_passes_through_a_hole(void **state) {
    scene_builder builder = {0};
    for (int cell = 0; cell < 16; cell++) {
        float x = (float)(cell % 4 * 4);
        float y = (float)(cell - cell % 4);
        if (cell != 5) {
            builder_floor(&builder, x, x + 4, y, y + 4, 10);
        }
    }
    builder_floor(&builder, 2, 10, 2, 10, 2);
    assert_line(builder_world(&builder), FLOATS(6, 6, 12, 6, 6, 3), CLEAR);
    assert_line(builder.world, FLOATS(9, 6, 12, 9, 6, 3), 2.0 / 9);
    builder_free(&builder);
}

static void turn(float *points, size_t count, const double angles[3]) {
    for (size_t i = 0; i < count; i++) {
        double p[3] = {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
        for (int axis = 0; axis < 3; axis++) {
            double a = p[axis];
            double b = p[(axis + 1) % 3];
            p[axis] = a * cos(angles[axis]) - b * sin(angles[axis]);
            p[(axis + 1) % 3] = a * sin(angles[axis]) + b * cos(angles[axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            points[3 * i + (size_t)axis] = (float)p[axis];
        }
    }
}

static void nothing_leaks_between_triangles(void **state) {
    rng random = rng_seeded(1);
    double angles[3] = {0, 0, 0};
    for (int round = 0; round <= 1000; round++) {
        float fan[] = {3, 3, 0, 0, 0, 0, 7, 1, 0, 6, 8, 0, -1, 5, 0, 0, 0, 0};
        float lines[] = {3, 3, 2, 3, 3, -2, 1, 0, 2, 5, 6, -2, 4, 4, 1, 6, 0, -1};
        turn(fan, 6, angles);
        turn(lines, 6, angles);
        scene_builder builder = {0};
        builder_polygon(&builder, fan, 6);
        builder_world(&builder);
        for (int i = 0; i < 3; i++) {
            assert_line(builder.world, &lines[6 * i], 0.5);
            angles[i] = rng_between(&random, 0, 7);
        }
        builder_free(&builder);
    }
}

static void negative_zero_finds_the_seam(void **state) {
    scene_builder builder = {0};
    builder_wall(&builder, 5, -4, 0, 0, 4);
    builder_wall(&builder, 5, 0, 4, 0, 4);
    assert_line(builder_world(&builder), FLOATS(0, 0.0F, 2, 10, -0.0F, 2), 0.5);
    builder_free(&builder);
}

static void vertical_lines_cost_no_more_than_tilted_ones(void **state) {
    enum {
        SIDE = 512
    };
    float(*cells)[18] = malloc(sizeof(float[SIDE * SIDE][18]));
    require(cells);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float x = (float)(i % SIDE);
        float y = floorf((float)i / SIDE);
        memcpy(cells[i],
               FLOATS(x, y, 0, x + 1, y, 0, x + 1, y + 1, 0, x, y, 0, x + 1, y + 1, 0, x, y + 1, 0),
               sizeof cells[i]);
    }
    scene_builder builder = {0};
    builder_triangles(&builder, (const float *)cells, 2 * SIDE * SIDE)->flags =
        SL_OBJECT_BLOCKS_SIGHT;
    free(cells);
    builder_world(&builder);
    rng random = rng_seeded(2);
    uint64_t steps[2] = {0, 0};
    for (int i = 0; i < 400; i++) {
        float x = (float)rng_below(&random, SIDE);
        float y = (float)rng_below(&random, SIDE);
        float tilt = i % 2 ? 0.01F : 0;
        uint64_t before = sl_scratch_steps(scratch);
        assert_line(builder.world, FLOATS(x, y, 1, x + tilt, y + tilt, -1), 0.5);
        steps[i % 2] += sl_scratch_steps(scratch) - before;
    }
    assert_in_range(steps[0], 1, 4 * steps[1]);
    builder_free(&builder);
}

static void no_unit_is_assumed(void **state) {
    for (int power = -14; power <= 14; power += 14) {
        float s = ldexpf(1, power);
        scene_builder builder = {0};
        builder_wall(&builder, 5 * s, -s, s, 0, 3 * s);
        assert_line(builder_world(&builder), FLOATS(0, 0, s, 10 * s, 0, s), 0.5);
        assert_line(builder.world, FLOATS(0, 2 * s, s, 10 * s, 2 * s, s), CLEAR);
        builder_free(&builder);
    }
}

static void a_returned_ground_point_can_be_seen(void **state) {
    scene_builder builder = {0};
    builder_ramp(&builder, 0, 9, -2, 2, 0, 3);
    sl_ground_result ground;
    sl_ground_query query = {.points = FLOATS(7, 0, 5), .count = 1};
    assert_int_equal(sl_world_ground(builder_world(&builder), scratch, &query, &ground, NULL),
                     SL_OK);
    float z = ground.heights[0];
    assert_true(z < 7.0 / 3);
    assert_line(builder.world, FLOATS(0, 0, 1.5F, 7, 0, z), CLEAR);
    assert_line(builder.world, FLOATS(0, 0, 1.5F, 7, 0, z - 0.25F), 1.5 / 1.75);
    builder_free(&builder);
}

static void a_point_on_a_sheet_is_hidden_from_below(void **state) {
    rng random = rng_seeded(8);
    for (int far = 0; far < 2; far++) {
        float x = far ? 100000 : 0;
        scene_builder builder = {0};
        builder_ramp(&builder, x, x + 9, -2, 2, 3, 6);
        builder_world(&builder);
        for (int i = 0; i < 100; i++) {
            float ends[6] = {
                x + rng_between(&random, 1, 8),   rng_between(&random, -1.9, 1.9), 9,
                x + rng_between(&random, -9, 18), rng_between(&random, -9, 9),     -40};
            sl_ground_result ground;
            sl_ground_query query = {.points = ends, .count = 1};
            assert_int_equal(sl_world_ground(builder.world, scratch, &query, &ground, NULL), SL_OK);
            ends[2] = ground.heights[0];
            assert_line(builder.world, ends, 0);
            ends[5] = 40;
            assert_line(builder.world, ends, CLEAR);
        }
        builder_free(&builder);
    }
}

static void only_ground_hides_a_point_that_is_on_it(void **state) {
    const float *line = FLOATS(5, 4, 0, 6, 5, 3);
    scene_builder builder = {0};
    builder_floor(&builder, 0, 10, 0, 10, 3)->flags = SL_OBJECT_BLOCKS_SIGHT;
    assert_line(builder_world(&builder), line, CLEAR);
    builder_floor(&builder, 0, 10, 0, 10, 3)->flags = SL_OBJECT_GROUND;
    assert_line(builder_world(&builder), line, 1);
    builder_free(&builder);

    builder_floor(&builder, 0, 10, 10, 0, 3);
    assert_line(builder_world(&builder), line, CLEAR);
    builder.objects.items[0].flags |= SL_OBJECT_TWO_SIDED;
    assert_line(builder_world(&builder), line, 1);
    builder_free(&builder);
}

static void a_ridge_and_a_ledge_are_seen_from_lower_down(void **state) {
    scene_builder builder = {0};
    builder_ramp(&builder, 0, 4, -2, 2, 0, 4);
    builder_ramp(&builder, 4, 8, -2, 2, 4, 0);
    builder_floor(&builder, 20, 24, -2, 2, 4);
    assert_line(builder_world(&builder), FLOATS(0, 1, 1, 4, 0, 4), CLEAR);
    assert_line(builder.world, FLOATS(8, 1, 1, 4, 0, 4), CLEAR);
    assert_line(builder.world, FLOATS(4, 1, 1, 4, 0, 4), 1);
    assert_line(builder.world, FLOATS(18, 0, 1, 20, 0, 4), CLEAR);
    assert_line(builder.world, FLOATS(22, 0, 1, 20, 0, 4), 1);
    builder_free(&builder);
}

static void each_end_has_its_own_height(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 10, -2, 2, 0);
    builder_floor(&builder, 0, 10, -2, 2, 1.5F);
    assert_line(builder_world(&builder), FLOATS(2, 0, 1, 8, 0, 1), CLEAR);
    assert_line(builder.world, FLOATS(2, 0, 1, 8, 0, 3.25F), 0.5 / 2.25);
    builder_free(&builder);
}

static void a_bad_item_fails_alone(void **state) {
    scene_builder builder = {0};
    builder_wall(&builder, 5, -2, 2, 0, 3);
    sl_sight_query query = {
        .form = SL_SIGHT_ONE_TO_MANY,
        .origins = FLOATS(0, 0, 1),
        .targets = FLOATS(10, 0, 1, NAN, 0, 1, 0, 0, 1, INFINITY, 0, 1, 3e38F, 0, 1, 4, 0, 1),
        .count = 6};
    const uint8_t expected[] = {SL_SIGHT_BLOCKED, SL_SIGHT_INVALID, SL_SIGHT_CLEAR,
                                SL_SIGHT_INVALID, SL_SIGHT_INVALID, SL_SIGHT_CLEAR};
    assert_memory_equal(ask(builder_world(&builder), query).statuses, expected, 6);
    query.hits = true;
    assert_memory_equal(ask(builder.world, query).statuses, expected, 6);
    builder_free(&builder);
}

static void layers_choose_what_blocks(void **state) {
    enum {
        PROP = 1,
        TERRAIN = 2
    };
    scene_builder builder = {0};
    builder_wall(&builder, 3, -2, 2, 0, 3)->layers = PROP;
    builder_ramp(&builder, 5, 6, -2, 2, 0, 2)->layers = TERRAIN;
    builder_ramp(&builder, 6, 7, -2, 2, 2, 0)->layers = TERRAIN;
    sl_sight_query query = {
        .origins = FLOATS(0, 0, 1), .targets = FLOATS(10, 0, 1), .count = 1, .hits = true};
    assert_near(ask(builder_world(&builder), query).fractions[0], 0.3, 1e-7);
    query.layers = (sl_optional_mask){true, TERRAIN};
    assert_near(ask(builder.world, query).fractions[0], 0.55, 1e-7);
    query.layers.value = ~(uint32_t)(PROP | TERRAIN);
    assert_int_equal(ask(builder.world, query).statuses[0], SL_SIGHT_CLEAR);
    builder_free(&builder);
}

static void a_triangle_with_no_area_is_never_hit(void **state) {
    scene_builder builder = {0};
    builder_triangles(&builder, FLOATS(5, -1, 1, 5, 0, 1, 5, 1, 1, 5, 0, 1, 5, 0, 1, 5, 0, 1), 2);
    assert_line(builder_world(&builder), FLOATS(0, 0, 1, 10, 0, 1), CLEAR);
    assert_int_equal(sl_world_describe(builder.world)->triangle_count, 2);
    builder_free(&builder);
}

static void a_shut_door_blocks_and_is_named(void **state) {
    scene_builder builder = {0};
    builder_room(&builder, "A", (sl_box){{-10, -5, 0}, {0, 5, 3}});
    builder_room(&builder, "B", (sl_box){{0, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "arch", 0, (sl_box){{0, 3, 0}, {0, 4, 2}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    assert_line(builder_world(&builder), FLOATS(-5, 0, 1, 5, 0, 1), CLEAR);
    sl_sight_query query = {.origins = FLOATS(-5, 0, 1),
                            .targets = FLOATS(5, 0, 1),
                            .count = 1,
                            .hits = true,
                            .shut = {.names = (const char *[]){"gate"}, .name_count = 1}};
    sl_sight_result result = ask(builder.world, query);
    assert_int_equal(result.doors[0], 1);
    assert_int_equal(result.objects[0], SL_NONE);
    assert_near(result.normals[0], -1, 0);

    sl_error error;
    query.shut.names = (const char *[]){"arch"};
    assert_int_equal(sl_world_sight(builder.world, scratch, &query, &result, &error), SL_NOT_FOUND);
    assert_contains(error.message, "no door \"arch\"");
    query.shut = (sl_doors){.portals = (int32_t[]){0}, .portal_count = 1};
    assert_int_equal(sl_world_sight(builder.world, scratch, &query, &result, &error), SL_INVALID);
    assert_contains(error.message, "is not a door");
    builder_free(&builder);
}

static void a_normal_has_no_negative_zero(void **state) {
    scene_builder builder = {0};
    builder_wall(&builder, 5, -2, 2, 0, 3);
    sl_sight_query query = {.origins = FLOATS(0, 1, 1, 9, 1, 1),
                            .targets = FLOATS(9, 1, 1, 0, 1, 1),
                            .count = 2,
                            .hits = true};
    assert_memory_equal(ask(builder_world(&builder), query).normals, FLOATS(-1, 0, 0, 1, 0, 0),
                        sizeof(float[6]));
    builder_free(&builder);
}

/* Sizes that double each time make every split by area peel off only a few triangles. */
static void a_lopsided_scene_is_answered_in_full(void **state) {
    enum {
        SCALES = 140,
        COPIES = 40
    };
    scene_builder builder = {0};
    for (int i = 0; i < SCALES * COPIES; i++) {
        float s = ldexpf(1, i / COPIES - 112);
        builder_wall(&builder, s, -s, s, -s, s);
    }
    builder_world(&builder);
    for (int i = 0; i < SCALES; i++) {
        float s = ldexpf(1, i - 112);
        assert_line(builder.world, FLOATS(0.75F * s, 0, 0, 1.25F * s, 0, 0), 0.5);
    }
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ceiling_blocks_from_below),
        cmocka_unit_test(a_wall_far_from_the_origin_blocks_one_way),
        cmocka_unit_test(a_line_passes_through_a_hole),
        cmocka_unit_test(nothing_leaks_between_triangles),
        cmocka_unit_test(negative_zero_finds_the_seam),
        cmocka_unit_test(vertical_lines_cost_no_more_than_tilted_ones),
        cmocka_unit_test(no_unit_is_assumed),
        cmocka_unit_test(a_returned_ground_point_can_be_seen),
        cmocka_unit_test(a_point_on_a_sheet_is_hidden_from_below),
        cmocka_unit_test(only_ground_hides_a_point_that_is_on_it),
        cmocka_unit_test(a_ridge_and_a_ledge_are_seen_from_lower_down),
        cmocka_unit_test(each_end_has_its_own_height),
        cmocka_unit_test(a_bad_item_fails_alone),
        cmocka_unit_test(layers_choose_what_blocks),
        cmocka_unit_test(a_triangle_with_no_area_is_never_hit),
        cmocka_unit_test(a_shut_door_blocks_and_is_named),
        cmocka_unit_test(a_normal_has_no_negative_zero),
        cmocka_unit_test(a_lopsided_scene_is_answered_in_full),
    };
    return run_on_every_path(tests);
}
