/* A character in small scenes that stand still, with the faults that other engines' users report.
 */
#include "characters.h"

#define FALL (-0.01F)

static const float speeds[] = {0.004F, 0.03F, 0.11F, 0.29F, 1};

static void add_ground(void) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
}

static void add_wall(float x0, float y0, float x1, float y1, float z0, float z1) {
    builder_polygon(&builder, FLOATS(x0, y0, z0, x1, y1, z0, x1, y1, z1, x0, y0, z1), 4);
}

static float tangent(double degrees) {
    return (float)tan(degrees * acos(0) / 90);
}

/* Goes that far along x, at that speed. */
static void cross(character *self, float distance, float speed, sl_move_status expected) {
    int count = (int)ceilf(fabsf(distance) / speed);
    ticks(self, count, FLOATS(distance / (float)count, 0, FALL), expected);
}

static void it_falls_lands_walks_and_jumps(void **state) {
    add_ground();
    builder_floor(&builder, -50, 50, -50, 50, 3);
    character one = person_at(builder_world(&builder), 0, 0, 1);
    assert_int_equal(tick(&one, 0.5F, 0, -0.25F), SL_MOVE_AIRBORNE);
    assert_point(one.feet, 0.5F, 0, 0.75F);
    assert_true(one.result.objects[0] == SL_NONE && one.result.contact_count == 0);
    assert_int_equal(tick(&one, 2, 0, -3), SL_MOVE_GROUNDED);
    assert_point(one.feet, 2.5F, 0, 0);
    assert_true(one.feet[2] == 0 && one.result.objects[0] == 0);
    assert_point(one.result.normals, 0, 0, 1);
    assert_int_equal(tick(&one, 0, 0, 0), SL_MOVE_GROUNDED);
    assert_int_equal(tick(&one, 0, 0, 0.01F), SL_MOVE_AIRBORNE);
    assert_int_equal(tick(&one, 0, 1, 5), SL_MOVE_AIRBORNE);
    assert_point(one.feet, 2.5F, 1, 1.2F);
    assert_true(touched(&one, 0, 0, -1));
    assert_int_equal(one.result.contact_objects[0], 1);
}

/* The wall is a stack of boxes, slanted in plan and far from the origin. */
static void it_does_not_stick_to_a_wall(void **state) {
    const double turn[12] = {0.8, -0.6, 0, 900, 0.6, 0.8, 0, 700, 0, 0, 1, 0};
    builder_floor(&builder, 850, 950, 650, 750, 0);
    for (int i = 0; i < 120; i++) {
        div_t place = div(i, 12);
        float y = (float)place.rem;
        float z = 0.37F * (float)place.quot;
        builder_box((sl_box){{0, y, z}, {1, y + 1, z + 0.37F}})->placement = turn;
    }
    sl_world *world = builder_world(&builder);
    character one = person_at(world, 900 - 0.24F - 0.6F, 700 - 0.18F + 0.8F, 0);
    /* 0.1 into the wall, and 0.05 along it. */
    ticks(&one, 200, FLOATS(0.05F, 0.1F, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, 900 - 0.24F - 6.6F, 700 - 0.18F + 8.8F, 0);
    assert_true(touched(&one, -0.8F, -0.6F, 0));
    one.feet[2] = 3;
    ticks(&one, 99, FLOATS(0.08F, 0.06F, -0.03F), SL_MOVE_AIRBORNE);
    assert_near(one.feet[2], 0.03, 1e-4);
}

static void trim_does_not_catch_a_fall(void **state) {
    add_ground();
    builder_wall(&builder, 1, -5, 5, 0, 9);
    builder_box((sl_box){{0.97F, -5, 3}, {1, 5, 3.1F}});
    character one = person_at(builder_world(&builder), 0.7F, 0, 4);
    one.query.max_slope_degrees.value = 90;
    ticks(&one, 70, FLOATS(0.1F, 0, -0.05F), SL_MOVE_AIRBORNE);
    assert_near(one.feet[2], 0.5, 0.05);
}

static void it_rests_in_a_sharp_corner(void **state) {
    static const double half_angles[] = {1, 5, 22, 45, 70};
    for (size_t i = 0; i < COUNT_OF(half_angles); i++) {
        float width = 40 * tangent(half_angles[i]);
        add_ground();
        add_wall(0, 0, -40, width, 0, 5);
        add_wall(0, 0, -40, -width, 0, 5);
        sl_world *world = builder_world(&builder);
        float apex = -0.3F * hypotf(40, width) / width;
        for (size_t j = 1; j < COUNT_OF(speeds); j++) {
            character one = person_at(world, apex - 2, 0.01F, j % 2 ? 0 : 1);
            const float *by = FLOATS(speeds[j], speeds[j] / 10, j % 2 ? FALL : 0);
            ticks(&one, 120, by, ANY_STATUS);
            assert_near(one.feet[0], apex, -apex / 500);
            character later = one;
            for (int k = 0; k < 10; k++) {
                ticks(&later, 1, by, ANY_STATUS);
                assert_memory_equal(later.feet, one.feet, sizeof one.feet);
            }
            tick(&one, 500, 0, 0);
            assert_near(one.feet[0], apex, -apex / 500);
            tick(&one, -1, 0, 0);
            assert_near(one.feet[0], apex - 1, -apex / 500);
        }
        clear_scene(state);
    }
}

static void it_does_not_creep_down_a_slope(void **state) {
    static const double angles[] = {1, 10, 30, 44.9};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        float rise = tangent(angles[i]);
        builder_ramp(&builder, 0, 20, -5, 5, 0, 20 * rise);
        /* Feet that are put on a slope leave the capsule in it. */
        character one = person_at(builder_world(&builder), 7, 1, 7 * rise);
        assert_int_equal(tick(&one, 0, 0, -0.2F), SL_MOVE_GROUNDED);
        float height = one.feet[2];
        ticks(&one, 200, FLOATS(0, 0, -0.2F), SL_MOVE_GROUNDED);
        assert_true(one.feet[0] == 7 && one.feet[1] == 1 && one.feet[2] == height);
        one.feet[2] += 3;
        assert_int_equal(tick(&one, 0, 0, -9), SL_MOVE_GROUNDED);
        assert_point(one.feet, 7, 1, height);
        clear_scene(state);
    }
}

static void it_keeps_to_hills_at_its_own_speed(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    builder_ramp(&builder, 0, 2, -5, 5, 0, 1.9F);
    builder_ramp(&builder, 2, 4, -5, 5, 1.9F, 2);
    builder_ramp(&builder, 4, 6.1F, -5, 5, 2, 0);
    builder_ramp(&builder, 6.1F, 7, -5, 5, 0, 0.8F);
    builder_floor(&builder, 7, 20, -5, 5, 0.8F);
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        character one = person_at(world, -1, 1, 0);
        one.query.step = i % 2 ? 0 : 0.4F;
        cross(&one, 9, speeds[i / 2], SL_MOVE_GROUNDED);
        assert_point(one.feet, 8, 1, 0.8F);
        cross(&one, -9, speeds[i / 2], SL_MOVE_GROUNDED);
        assert_point(one.feet, -1, 1, 0);
    }
    character rising = person_at(world, 5, 0, 1.2F);
    assert_int_equal(tick(&rising, 0, 0, -1), SL_MOVE_GROUNDED);
    assert_int_equal(tick(&rising, 0.1F, 0, 0.001F), SL_MOVE_AIRBORNE);
}

static void rounded_feet_keep_to_the_ground_downhill(void **state) {
    builder_ramp(&builder, 0, 10, -5, 5, 0, 10 * tangent(30));
    builder.scene.tolerance = 0.005F;
    sl_world *world = builder_world(&builder);
    for (int digits = 2; digits <= 4; digits++) {
        character one = person_at(world, 9, 1, 9 * tangent(30));
        for (int i = 0; i < 80; i++) {
            assert_int_equal(tick(&one, -0.1F, 0, i % 2 ? FALL : 0), SL_MOVE_GROUNDED);
            round_feet(&one, digits);
        }
        assert_near(one.feet[0], 1, 1e-4);
        assert_near(one.feet[2], tangent(30) + 0.3 * (2 / sqrt(3) - 1), 0.005);
    }
}

static void it_crosses_ridges_and_kerbs_at_a_narrow_angle(void **state) {
    builder_ramp(&builder, -5, 0, -50, 50, -2, 0);
    builder_ramp(&builder, 0, 5, -50, 50, 0, -1);
    builder_floor(&builder, 10, 20, -50, 50, 0);
    builder_box((sl_box){{15, -50, 0}, {20, 50, 0.1F}});
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 2; i++) {
        float x = i == 0 ? -0.5F : 14.5F;
        character one = person_at(world, x, -40, 0.2F);
        tick(&one, 0, 0, -1);
        ticks(&one, 500, FLOATS(0.002F, 0.1F, FALL), SL_MOVE_GROUNDED);
        assert_near(one.feet[0], x + 1, 0.002);
    }
}

static void it_slides_off_steep_ground_and_cannot_climb_it(void **state) {
    add_ground();
    builder_ramp(&builder, 0, 4, -5, 5, 0, 6);
    /* The tops of boxes that are buried in the slope have their edges in it. */
    for (int i = 1; i < 10; i++) {
        builder_floor(&builder, 0.2F * (float)i, 4, -5, 5, 0.3F * (float)i);
    }
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        character one = person_at(world, -0.3F, 0, 0);
        ticks(&one, 100, FLOATS(speeds[i], 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, -0.3F * tangent(56.31 / 2), 0, 0);
    }
    character one = person_at(world, 2, 0, 4);
    assert_int_equal(tick(&one, 0, 0, -1), SL_MOVE_STEEP);
    assert_point(one.result.normals, -0.832F, 0, 0.555F);
    assert_int_equal(one.result.objects[0], 1);
    for (int i = 0; i < 30; i++) {
        float before = one.feet[2];
        assert_int_equal(tick(&one, 0.3F, 0, -0.1F), SL_MOVE_STEEP);
        assert_near(before - one.feet[2], 0.1 * 0.832 * 0.832, 1e-3);
    }
    assert_int_equal(ticks(&one, 30, FLOATS(0, 0, -0.1F), ANY_STATUS), SL_MOVE_GROUNDED);
    one.query.max_slope_degrees.value = 60;
    cross(&one, 2, 0.1F, SL_MOVE_GROUNDED);
    assert_true(one.feet[2] > 2.9);
}

static void by_default_it_slides_off_more_than_50_degrees(void **state) {
    builder_ramp(&builder, 0, 4, -5, 0, 0, 4 * tangent(49));
    builder_ramp(&builder, 0, 4, 0, 5, 0, 4 * tangent(51));
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 2; i++) {
        character one = person_at(world, 2, i == 0 ? -2 : 2, 3);
        one.query.max_slope_degrees.set = false;
        assert_int_equal(tick(&one, 0, 0, -1), i == 0 ? SL_MOVE_GROUNDED : SL_MOVE_STEEP);
    }
}

static void it_climbs_and_descends_stairs(void **state) {
    static const float stairs[][2] = {{0.18F, 0.28F}, {0.4F, 0.4F}, {0.15F, 0.12F}, {0.03F, 0.5F}};
    for (size_t i = 0; i < 2 * COUNT_OF(stairs); i++) {
        float riser = stairs[i / 2][0];
        float tread = stairs[i / 2][1];
        add_ground();
        /* Every other flight has no risers. */
        for (int j = 0; j < 6; j++) {
            float x = tread * (float)j;
            float z = riser * (float)(j + 1);
            builder_box((sl_box){{x, -5, i % 2 ? z - 0.02F : 0}, {j < 5 ? x + tread : 9, 5, z}});
        }
        sl_world *world = builder_world(&builder);
        for (size_t j = 0; j < COUNT_OF(speeds); j++) {
            character one = person_at(world, -1, 0, 0);
            cross(&one, 1 + tread, speeds[j], SL_MOVE_GROUNDED);
            character resting = one;
            ticks(&resting, 5, FLOATS(0, 0, -0.1F), SL_MOVE_GROUNDED);
            assert_memory_equal(resting.feet, one.feet, sizeof one.feet);
            cross(&one, 4 - tread, speeds[j], SL_MOVE_GROUNDED);
            assert_point(one.feet, 4, 0, 6 * riser);
            cross(&one, -5, speeds[j], SL_MOVE_GROUNDED);
            assert_point(one.feet, -1, 0, 0);
        }
        character slanting = person_at(world, -0.4F, -4, 0);
        ticks(&slanting, 80, FLOATS(0.04F, 0.1F, FALL), SL_MOVE_GROUNDED);
        assert_point(slanting.feet, 2.8F, 4, fminf(6, ceilf(2.8F / tread)) * riser);
        clear_scene(state);
    }
}

static void it_takes_the_same_kerbs_as_a_walker(void **state) {
    static const float steps[] = {0, 0.05F, 0.2F, 0.4F, 0.9F};
    for (size_t i = 0; i < 4 * COUNT_OF(steps); i++) {
        float step = steps[i / 4];
        float kerb = step + (i % 2 ? 0.02F : 0.002F);
        float bevel = i % 4 < 2 ? 0 : kerb / 3;
        add_ground();
        builder_box((sl_box){{bevel, -5, 0}, {5, 5, kerb}});
        builder_ramp(&builder, 0, bevel, -5, 5, 0, kerb);
        sl_world *world = builder_world(&builder);
        sl_walk_query walker = {
            .step = step, .height = 1.8F, .radius = 0.3F, .max_slope_degrees = {true, 45}};
        bool is_passed =
            walk(world, walker, FLOATS(-1, 0, 0), FLOATS(2, 0, 0)).statuses[0] == SL_WALK_REACHED;
        assert_int_equal(is_passed, i % 2 == 0);
        for (size_t j = 0; j < COUNT_OF(speeds); j++) {
            character one = person_at(world, -1, 0, 0);
            one.query.step = step;
            cross(&one, 3, speeds[j], SL_MOVE_GROUNDED);
            assert_near(one.feet[2], is_passed ? kerb : 0, 0.3 / 1024);
            assert_int_equal(one.feet[0] > 1.999, is_passed);
        }
        clear_scene(state);
    }
}

static void it_falls_from_a_ledge_that_is_higher_than_its_step(void **state) {
    add_ground();
    builder_box((sl_box){{-5, -5, 0}, {0, 5, 0.6F}});
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        character one = person_at(world, -0.01F, 0, 0.6F);
        for (int j = 0; j < 100 && tick(&one, speeds[i], 0, FALL) == SL_MOVE_GROUNDED; j++) {
        }
        assert_int_equal(one.result.statuses[0], SL_MOVE_AIRBORNE);
        assert_true(one.feet[2] > 0.45 && one.feet[0] > 0.2);
    }
}

static void it_crosses_a_sill_under_a_low_lintel(void **state) {
    add_ground();
    builder_box((sl_box){{0, -5, 0}, {0.2F, 5, 0.1F}});
    builder_box((sl_box){{-0.2F, -5, 1.92F}, {0.4F, 5, 4}});
    builder_box((sl_box){{3, -5, 1.75F}, {4, 5, 4}});
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        character one = person_at(world, -1, 0, 0);
        cross(&one, 5, speeds[i], SL_MOVE_GROUNDED);
        assert_point(one.feet, 3 - sqrtf(0.09F - 0.0625F), 0, 0);
    }
}

static void it_enters_a_passage_of_just_its_own_size(void **state) {
    add_ground();
    builder_box((sl_box){{0, -2, 0}, {2, -0.3F, 3}});
    builder_box((sl_box){{0, 0.3F, 0}, {2, 2, 3}});
    builder_box((sl_box){{0, -0.3F, 1.8F}, {2, 0.3F, 3}});
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        character one = person_at(world, -0.005F - speeds[i], 0, 0);
        cross(&one, 3, speeds[i], SL_MOVE_GROUNDED);
        assert_point(one.feet, 2.995F - speeds[i], 0, 0);
    }
}

static void a_groove_holds_it_up(void **state) {
    builder_ramp(&builder, -2, 0, -5, 5, 5, 0);
    builder_ramp(&builder, 0, 2, -5, 5, 0, 5);
    character one = person_at(builder_world(&builder), 0.5F, 0, 4);
    assert_int_equal(ticks(&one, 60, FLOATS(0, 0, -0.1F), ANY_STATUS), SL_MOVE_GROUNDED);
    ticks(&one, 20, FLOATS(0.1F, 0.1F, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, 0, 2, 0.3F * hypotf(1, 2.5F) - 0.3F);
}

static void it_is_pushed_out_or_crushed(void **state) {
    add_ground();
    builder_wall(&builder, 1, -5, 5, 0, 3);
    add_wall(-5, 5, 1, 5, 0, 3);
    builder_floor(&builder, -20, -10, -5, 5, 1.5F);
    builder_wall(&builder, 1.6F, -5, 5, 0, 3);
    sl_world *world = builder_world(&builder);
    character one = person_at(world, 0.9F, 4.8F, -0.5F);
    assert_int_equal(tick(&one, 0, 0, 0), SL_MOVE_GROUNDED);
    assert_point(one.feet, 0.7F, 4.7F, 0);
    one = person_at(world, -15, 0, 0);
    assert_int_equal(tick(&one, 1, 0, 0), SL_MOVE_CRUSHED);
    assert_point(one.feet, -15, 0, 0);
    assert_true(touched(&one, 0, 0, -1));
    one = person_at(world, 1.25F, -4, 0);
    ticks(&one, 50, FLOATS(0.1F, 0.1F, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, 1.3F, 1, 0);
}

static void it_comes_up_out_of_a_floor_of_one_sheet(void **state) {
    builder_floor(&builder, -5, 5, -5, 5, 0);
    builder_polygon(&builder, FLOATS(10, -5, -4, 20, -5, 4, 20, 5, 4, 10, 5, -4), 4);
    builder_box((sl_box){{30, -5, -0.05F}, {40, 5, 0}});
    builder_box((sl_box){{50, -5, -1.5F}, {60, 5, 0}});
    sl_world *world = builder_world(&builder);
    for (int depth = 1; depth < 18; depth++) {
        for (int place = 0; place < 4; place++) {
            float x = (const float[]){0, 15, 35, 55}[place];
            character one = person_at(world, x, 0, -0.1F * (float)depth);
            assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
            assert_point(one.feet, x, 0, place == 1 ? 0.3F * hypotf(1, 0.8F) - 0.3F : 0);
        }
    }
}

static void it_stays_under_a_sheet_if_it_belongs_to_a_lower_floor(void **state) {
    add_ground();
    builder_floor(&builder, -5, 5, -5, 5, 2);
    builder_floor(&builder, 10, 20, -5, 5, 10);
    sl_world *world = builder_world(&builder);
    character one = person_at(world, 0, 0, 0.8F);
    tick(&one, 0, 0, 0);
    assert_point(one.feet, 0, 0, 0.2F);
    one = person_at(world, 15, 0, 8.3F);
    tick(&one, 0, 0, 0);
    assert_point(one.feet, 15, 0, 8.2F);
    one = person_at(world, 15, 0, 8.8F);
    assert_int_equal(tick(&one, 0, 0, 0), SL_MOVE_GROUNDED);
    assert_point(one.feet, 15, 0, 10);
}

static void it_leaves_a_thick_wall_by_the_near_side(void **state) {
    add_ground();
    builder_box((sl_box){{0, -5, 0}, {3, 5, 3}});
    character one = person_at(builder_world(&builder), 0.1F, 0, 0);
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, -0.3F, 0, 0);
}

static void ground_that_blocks_nothing_is_passed_from_below(void **state) {
    add_ground();
    builder.objects.items[0].flags = SL_OBJECT_GROUND;
    builder_floor(&builder, 0, 5, -5, 5, 1)->flags = SL_OBJECT_GROUND;
    character one = person_at(builder_world(&builder), -1, 0, 0);
    cross(&one, 3, 0.1F, SL_MOVE_GROUNDED);
    assert_point(one.feet, 2, 0, 0);
    ticks(&one, 12, FLOATS(0, 0, 0.1F), ANY_STATUS);
    assert_int_equal(tick(&one, 0, 0, -5), SL_MOVE_GROUNDED);
    assert_point(one.feet, 2, 0, 1);
}

/* A float step is 1/128 here. */
static void it_works_far_from_the_origin(void **state) {
    const float x = 100000;
    builder_floor(&builder, x - 8, x, 0, 8, 10);
    builder_box((sl_box){{x, 0, 9}, {x + 8, 8, 10.25F}});
    builder_wall(&builder, x + 4, 0, 8, 10, 13);
    character one = person_at(builder_world(&builder), x - 4, 1, 10);
    ticks(&one, 100, FLOATS(0.125F, 0.0625F, FALL), SL_MOVE_GROUNDED);
    assert_near(one.feet[0], x + 3.7, 0.05);
    assert_near(one.feet[1], 7.25, 0.01);
    assert_near(one.feet[2], 10.25, 0);
}

static void extreme_sizes_give_answers(void **state) {
    add_ground();
    sl_world *world = builder_world(&builder);
    static const float radii[] = {1e-38F, 1e-9F, 1e-3F, 1e4F, 0x1p29F};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        character one = person_at(world, 3, 4, radii[i]);
        one.query.radius = one.query.step = radii[i];
        one.query.height = 2 * radii[i];
        assert_int_equal(tick(&one, 0, 0, -2 * radii[i]), SL_MOVE_GROUNDED);
        assert_near(one.feet[2], 0, radii[i] / 100);
    }
}

static void bad_input_is_refused(void **state) {
    add_ground();
    sl_world *world = builder_world(&builder);
    static const float bad[] = {NAN, INFINITY, 3e38F, 1230};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        character one = person_at(world, 0, 0, 0);
        assert_int_equal(tick(&one, 0, bad[i], 0), SL_MOVE_INVALID);
        assert_true(isnan(one.feet[0]));
        assert_int_equal(tick(&one, 0, 0, 0), SL_MOVE_INVALID);
    }
    const struct {
        sl_move_query query;
        const char *message;
    } cases[] = {
        {{.height = 2}, "the radius is 0"},
        {{.radius = 1}, "the height is 0"},
        {{.radius = 1, .height = 2, .step = 3}, "the step is 3"},
        {{.radius = 1, .height = 2, .max_slope_degrees = {true, 91}}, "the slope limit is 91"},
        {{.radius = 1, .height = 2, .bodies = {.mover_count = 2}}, "0 characters, but 2 movers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sl_error error;
        assert_int_equal(
            sl_world_move(world, scratch, &cases[i].query, &(sl_move_result){0}, &error),
            SL_INVALID);
        assert_contains(error.message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_falls_lands_walks_and_jumps),
        scene_test(it_does_not_stick_to_a_wall),
        scene_test(trim_does_not_catch_a_fall),
        scene_test(it_rests_in_a_sharp_corner),
        scene_test(it_does_not_creep_down_a_slope),
        scene_test(it_keeps_to_hills_at_its_own_speed),
        scene_test(rounded_feet_keep_to_the_ground_downhill),
        scene_test(it_crosses_ridges_and_kerbs_at_a_narrow_angle),
        scene_test(it_slides_off_steep_ground_and_cannot_climb_it),
        scene_test(by_default_it_slides_off_more_than_50_degrees),
        scene_test(it_climbs_and_descends_stairs),
        scene_test(it_takes_the_same_kerbs_as_a_walker),
        scene_test(it_falls_from_a_ledge_that_is_higher_than_its_step),
        scene_test(it_crosses_a_sill_under_a_low_lintel),
        scene_test(it_enters_a_passage_of_just_its_own_size),
        scene_test(a_groove_holds_it_up),
        scene_test(it_is_pushed_out_or_crushed),
        scene_test(it_comes_up_out_of_a_floor_of_one_sheet),
        scene_test(it_stays_under_a_sheet_if_it_belongs_to_a_lower_floor),
        scene_test(it_leaves_a_thick_wall_by_the_near_side),
        scene_test(ground_that_blocks_nothing_is_passed_from_below),
        scene_test(it_works_far_from_the_origin),
        scene_test(extreme_sizes_give_answers),
        scene_test(bad_input_is_refused),
    };
    int failures = sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) != SL_OK ||
                   cmocka_run_group_tests(tests, NULL, NULL) != 0;
    sl_scratch_destroy(scratch);
    return failures;
}
