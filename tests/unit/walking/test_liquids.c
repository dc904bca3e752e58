/* Walkers and places to stand, among liquids. */
#include "fixture.h"

static const sl_walk_query person = {.step = 0.5F, .height = 1.8F, .radius = 0.3F};

static void add_liquid(sl_volume_kind kind, sl_box box) {
    static sl_volume volumes[4];
    static float vertices[4][12 * 9];
    size_t index = builder.scene.volume_count++;
    require(index < COUNT_OF(volumes));
    box_triangles(box, vertices[index]);
    volumes[index] = (sl_volume){.kind = kind, .mesh = {vertices[index], 36, .triangle_count = 12}};
    builder.scene.volumes = volumes;
}

/* The water is x / 4 deep, from x = 0 to 8. */
static sl_world *beach(void) {
    builder_floor(&builder, -8, 0, -8, 8, 0);
    builder_ramp(&builder, 0, 8, -8, 8, 0, -2);
    add_liquid(SL_VOLUME_WATER, (sl_box){{-1, -9, -5}, {9, 9, 0}});
    return builder_world(&builder);
}

/* Lava stands on one floor from x = 2 to 4, and slime from 6 to 8. */
static sl_world *puddles(void) {
    builder_floor(&builder, -8, 16, -8, 8, 0);
    add_liquid(SL_VOLUME_LAVA, (sl_box){{2, -9, -1}, {4, 9, 0.1F}});
    add_liquid(SL_VOLUME_SLIME, (sl_box){{6, -9, -1}, {8, 9, 0.1F}});
    return builder_world(&builder);
}

static void it_wades_only_so_deep(void **state) {
    sl_world *world = beach();
    sl_walk_query query = person;
    assert_end(walk(world, query, FLOATS(-1, 0, 0), FLOATS(7, 0, 0)), SL_WALK_REACHED, 7, 0,
               -1.75F);
    query.wade = (sl_optional_float){true, 1};
    query.ids = true;
    sl_walk_result result = walk(world, query, FLOATS(-1, 0, 0), FLOATS(7, 0, 0));
    assert_end(result, SL_WALK_LIQUID, 4.02F, 0, -1.005F);
    assert_point(result.stop_normals, -1, 0, 0);
    query.slide = true;
    assert_end(walk(world, query, FLOATS(0, 0, 0), FLOATS(7, 5, 0)), SL_WALK_LIQUID, 4.02F, 5,
               -1.005F);
}

static void small_steps_do_not_take_it_any_deeper(void **state) {
    sl_world *world = beach();
    sl_walk_query query = person;
    query.wade = (sl_optional_float){true, 1};
    float feet[3] = {4, -6, -1};
    for (int i = 0; i < 1000; i++) {
        query.slide = i % 2;
        const float *target = FLOATS(feet[0] + ldexpf(1, -(i % 23)), feet[1] + 0.01F, 0);
        memcpy(feet, walk(world, query, feet, target).ends, sizeof feet);
        assert_true(feet[0] < 4.021F);
    }
    assert_true(feet[1] > -2);
    assert_end(walk(world, query, feet, FLOATS(0, 0, 0)), SL_WALK_REACHED, 0, 0, 0);
}

static void it_enters_lava_and_slime_only_if_allowed(void **state) {
    sl_world *world = puddles();
    sl_walk_query query = person;
    assert_end(walk(world, query, FLOATS(0, 0, 0), FLOATS(5, 0, 0)), SL_WALK_LIQUID, 2, 0, 0);
    assert_end(walk(world, query, FLOATS(9, 0, 0), FLOATS(7, 0, 0)), SL_WALK_LIQUID, 8, 0, 0);
    query.allow_lava = true;
    assert_end(walk(world, query, FLOATS(0, 0, 0), FLOATS(9, 0, 0)), SL_WALK_REACHED, 9, 0, 0);
    query.wade = (sl_optional_float){true, 0.05F};
    assert_end(walk(world, query, FLOATS(0, 0, 0), FLOATS(9, 0, 0)), SL_WALK_LIQUID, 2, 0, 0);
}

static void one_that_starts_in_a_liquid_leaves_it_and_enters_no_other(void **state) {
    sl_world *world = puddles();
    assert_end(walk(world, person, FLOATS(3, 0, 0), FLOATS(3, 2, 0)), SL_WALK_REACHED, 3, 2, 0);
    assert_end(walk(world, person, FLOATS(3, 0, 0), FLOATS(0, 0, 0)), SL_WALK_REACHED, 0, 0, 0);
    assert_end(walk(world, person, FLOATS(3, 0, 0), FLOATS(9, 0, 0)), SL_WALK_LIQUID, 6, 0, 0);
}

static void deep_water_is_no_leave_to_enter_lava(void **state) {
    add_liquid(SL_VOLUME_WATER, (sl_box){{-9, -9, -1}, {9, 9, 3}});
    sl_walk_query query = person;
    query.wade = (sl_optional_float){true, 1};
    assert_end(walk(puddles(), query, FLOATS(0, 0, 0), FLOATS(5, 0, 0)), SL_WALK_LIQUID, 2, 0, 0);
}

static void it_crosses_a_bridge_and_does_not_drop_into_a_pool(void **state) {
    builder_box((sl_box){{-5, -5, -3}, {0, 5, 0}});
    builder_floor(&builder, 0, 9, -1, 1, 0);
    builder_floor(&builder, 0, 9, -5, 5, -2);
    add_liquid(SL_VOLUME_LAVA, (sl_box){{0, -5, -2}, {9, 5, 0}});
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, INFINITY};
    query.slide = true;
    assert_end(walk(world, query, FLOATS(-1, 0, 0), FLOATS(8, 0, 0)), SL_WALK_REACHED, 8, 0, 0);
    assert_end(walk(world, query, FLOATS(-1, 3, 0), FLOATS(8, 4, 0)), SL_WALK_LIQUID, 0, 4, 0);
    assert_end(walk(world, query, FLOATS(2, 0, 0), FLOATS(8, 4, 0)), SL_WALK_LIQUID, 8, 1, 0);
}

static void snap_gives_the_nearest_shore(void **state) {
    sl_world *world = puddles();
    assert_point(snap(world, (sl_snap_query){0}, FLOATS(2.5F, 1, 1)).points, 2, 1, 0);
    assert_point(snap(world, (sl_snap_query){.radius = 0.3F}, FLOATS(7.5F, 1, 0)).points, 8, 1, 0);
    assert_point(snap(world, (sl_snap_query){.allow_lava = true}, FLOATS(3, 1, 1)).points, 3, 1, 0);
    float feet[3];
    memcpy(feet, snap(world, (sl_snap_query){0}, FLOATS(2, 1, 0)).points, sizeof feet);
    assert_end(walk(world, person, feet, FLOATS(3, 1, 0)), SL_WALK_LIQUID, 2, 1, 0);
}

static void random_points_stay_on_their_side_of_a_liquid(void **state) {
    sl_world *world = puddles();
    sl_random_points_query query = {.distance = 30, .points_each = 200, .step = 0.5F};
    const struct { float start, least, most; } cases[] = {{5, 4, 6}, {0, -8, 2}, {3.9F, -8, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sl_random_points_result result = random_points(world, query, FLOATS(cases[i].start, 0, 0));
        assert_int_equal(result.point_count, query.points_each);
        float least = INFINITY;
        float most = -INFINITY;
        for (const float *x = result.points; x < result.points + 3 * result.point_count; x += 3) {
            assert_false(*x >= 2 && *x <= 4);
            least = fminf(least, *x);
            most = fmaxf(most, *x);
        }
        assert_near(least, cases[i].least + 0.2, 0.2);
        assert_near(most, cases[i].most - 0.2, 0.2);
    }
}

static void places_are_no_deeper_than_it_wades(void **state) {
    sl_world *world = beach();
    sl_snap_query near = {.wade = {true, 1}};
    assert_point(snap(world, near, FLOATS(7, 1, -1.75F)).points, 4.018F, 1, -1.005F);
    sl_random_points_query query = {.distance = 30, .points_each = 200, .wade = {true, 1}};
    sl_random_points_result result = random_points(world, query, FLOATS(0, 0, 0));
    float most = -INFINITY;
    for (size_t i = 0; i < result.point_count; i++) {
        most = fmaxf(most, result.points[3 * i]);
    }
    assert_near(most, 3.87, 0.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_wades_only_so_deep),
        scene_test(small_steps_do_not_take_it_any_deeper),
        scene_test(it_enters_lava_and_slime_only_if_allowed),
        scene_test(one_that_starts_in_a_liquid_leaves_it_and_enters_no_other),
        scene_test(deep_water_is_no_leave_to_enter_lava),
        scene_test(it_crosses_a_bridge_and_does_not_drop_into_a_pool),
        scene_test(snap_gives_the_nearest_shore),
        scene_test(random_points_stay_on_their_side_of_a_liquid),
        scene_test(places_are_no_deeper_than_it_wades),
    };
    return run_on_every_path(tests);
}
