/* Random points in small scenes. */
#include "fixture.h"

enum {
    POINTS = 1000
};

static const sl_random_points_query person = {
    .distance = 20, .points_each = POINTS, .step = 0.4F, .height = 1.8F, .radius = 0.3F};

static double share_in(sl_random_points_result result, sl_box box) {
    assert_int_equal(result.statuses[0], SL_GROUND_FOUND);
    assert_int_equal(result.point_count, POINTS);
    size_t count = 0;
    for (size_t i = 0; i < 3 * result.point_count; i += 3) {
        bool is_inside = true;
        for (size_t axis = 0; axis < 3; axis++) {
            float value = result.points[i + axis];
            is_inside &= value >= box.min[axis] && value <= box.max[axis];
        }
        count += is_inside;
    }
    return (double)count / POINTS;
}

static double share_past(sl_random_points_result result, float x) {
    return share_in(result, (sl_box){{x, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}});
}

/* To within four standard deviations. */
#define assert_share(share, expected)                                                              \
    assert_near((share), (expected), 4 * sqrt((expected) * (1 - (expected)) / POINTS))

static void a_circle_may_be_far_smaller_than_a_triangle(void **state) {
    builder_floor(&builder, -1000, 1000, -1000, 1000, 2);
    sl_world *world = builder_world(&builder);
    for (int exponent = -12; exponent <= 8; exponent += 4) {
        sl_random_points_query query = person;
        query.distance = ldexpf(1, exponent);
        sl_random_points_result result = random_points(world, query, FLOATS(1, 0, 2.5F));
        assert_share(share_past(result, 1), 0.5);
        size_t inner = 0;
        for (const float *point = result.points; point < result.points + 3 * POINTS; point += 3) {
            double distance = hypot(point[0] - 1.0, point[1]);
            assert_true(distance <= query.distance && point[2] == 2);
            inner += distance < query.distance / 2;
        }
        assert_share((double)inner / POINTS, 0.25);
    }
}

static void they_are_even_by_area_and_not_by_triangle(void **state) {
    builder_floor(&builder, -6, 0, -2, 2, 0);
    for (int i = 0; i < 20; i++) {
        builder_ramp(&builder, (float)i / 10, (float)(i + 1) / 10, -2, 2, (float)i / 20,
                     (float)(i + 1) / 20);
    }
    /* A floor that is there twice counts once. */
    builder_floor(&builder, -6, -3, -2, 2, 0);
    sl_random_points_result result =
        random_points(builder_world(&builder), person, FLOATS(0, 0, 0));
    assert_share(share_past(result, 0), 0.25);
    assert_share(share_past(result, -3), 0.625);
}

static void none_is_on_an_island_on_a_roof_or_in_a_solid(void **state) {
    builder_floor(&builder, -10, 0, -5, 5, 0);
    builder_floor(&builder, 1, 10, -5, 5, 0);
    builder_box((sl_box){{-9, -3, 0}, {-3, 3, 3}});
    sl_random_points_result result =
        random_points(builder_world(&builder), person, FLOATS(-1, 0, 0));
    assert_near(share_in(result, (sl_box){{-10, -5, 0}, {0, 5, 0}}), 1, 0);
    assert_near(share_in(result, (sl_box){{-9.3F, -3, 0}, {-2.7F, 3, 3}}), 0, 0);
    assert_true(share_in(result, (sl_box){{-10, -3, 0}, {-9, 3, 0}}) > 0);
}

static void the_way_there_stays_in_the_circle(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_wall(&builder, 1, -10, 4, 0, 3);
    sl_world *world = builder_world(&builder);
    sl_random_points_query query = person;
    /* To pass the wall's end, its centre must go 4.42 from the start. */
    query.distance = 4.4F;
    assert_near(share_past(random_points(world, query, FLOATS(0, 0, 0)), 0.7F), 0, 0);
    query.distance = 4.5F;
    assert_true(share_past(random_points(world, query, FLOATS(0, 0, 0)), 1.3F) > 0.25);
}

static void it_passes_a_doorway_only_if_it_fits(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_wall(&builder, 0, -10, 3, 0, 3);
    builder_wall(&builder, 0, 3.61F, 10, 0, 3);
    builder_wall(&builder, 0, 3, 3.61F, 1.81F, 3);
    sl_world *world = builder_world(&builder);
    sl_random_points_query query = person;
    assert_share(share_past(random_points(world, query, FLOATS(-5, 0, 0)), 0), 0.5);
    query.radius = 0.31F;
    assert_near(share_past(random_points(world, query, FLOATS(-5, 0, 0)), 0), 0, 0);
    query.radius = 0;
    assert_share(share_past(random_points(world, query, FLOATS(-5, 0, 0)), 0), 0.5);
    query.height = 1.82F;
    assert_near(share_past(random_points(world, query, FLOATS(-5, 0, 0)), 0), 0, 0);
}

static void it_crosses_planks_and_narrow_gaps(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    builder_floor(&builder, 0, 3, 1.234F, 1.254F, 0);
    builder_floor(&builder, 3, 5, -5, 5, 0);
    builder_floor(&builder, 5.25F, 8.25F, -5, 5, 0);
    builder_floor(&builder, 8.6F, 12, -5, 5, 0);
    sl_random_points_result result =
        random_points(builder_world(&builder), person, FLOATS(-1, 0, 0));
    assert_share(share_past(result, 5.1F), 0.3);
    assert_near(share_past(result, 8.5F), 0, 0);
}

static void it_crosses_from_corner_to_corner(void **state) {
    builder_floor(&builder, -4, 0, -4, 0, 0);
    builder_floor(&builder, 0.03F, 4.03F, 0.03F, 4.03F, 0);
    assert_share(
        share_past(random_points(builder_world(&builder), person, FLOATS(-1, -1, 0)), 0.01F), 0.5);
}

static void a_drop_leads_only_down(void **state) {
    builder_floor(&builder, -5, 5, -5, 5, 0);
    builder_box((sl_box){{-5, -5, 0}, {0, 5, 3}});
    sl_world *world = builder_world(&builder);
    sl_random_points_query query = person;
    assert_near(share_past(random_points(world, query, FLOATS(-1, 0, 3)), 0.1F), 0, 0);
    query.drop = (sl_optional_float){true, INFINITY};
    assert_share(share_past(random_points(world, query, FLOATS(-1, 0, 3)), 0.1F), 4.7 / 9.7);
    assert_near(share_past(random_points(world, query, FLOATS(1, 0, 0)), 0.3F), 1, 0);
}

static void narrow_stairs_are_climbed_and_stood_on_only_for_want_of_room(void **state) {
    builder_floor(&builder, -5, 0, -2, 2, 0);
    for (int i = 0; i < 15; i++) {
        builder_box((sl_box){{0.2F * (float)i, -2, -1}, {7.5F, 2, 0.25F * (float)(i + 1)}});
    }
    sl_world *world = builder_world(&builder);
    sl_random_points_query query = person;
    sl_random_points_result result = random_points(world, query, FLOATS(-1, 0, 0));
    assert_share(share_past(result, 2.8F), 0.5);
    assert_near(share_past(result, -0.3F), share_past(result, 2.8F), 0);
    query.distance = 0.5F;
    assert_near(share_past(random_points(world, query, FLOATS(1.5F, 0, 2)), 1), 1, 0);
    query.step = 0.2F;
    query.distance = 20;
    assert_near(share_past(random_points(world, query, FLOATS(-1, 0, 0)), 0), 0, 0);
}

static void surfaces_slopes_doors_and_movers_bound_it(void **state) {
    builder_surfaces(&builder, 2);
    builder_room(&builder, "west", (sl_box){{-10, -1, 0}, {0, 1, 9}});
    builder_room(&builder, "east", (sl_box){{0, -1, 0}, {10, 1, 9}});
    builder_portal(&builder, "door", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 3}});
    builder_floor(&builder, -10, 2, -1, 1, 0);
    builder_floor(&builder, 2, 4, -1, 1, 0)->surface = 1;
    builder_ramp(&builder, 4, 10, -1, 1, 0, 6);
    sl_instance *instance = new_instance(builder_world(&builder));
    const sl_world *world = sl_instance_world(instance);
    const float *start = FLOATS(-5, 0, 0);
    sl_random_points_query query = person;
    assert_share(share_past(random_points(world, query, start), 4), 0.3);
    query.max_slope_degrees = (sl_optional_float){true, 40};
    assert_near(share_past(random_points(world, query, start), 4), 0, 0);
    query.surfaces = (const int32_t[]){0};
    query.surface_count = 1;
    assert_near(share_past(random_points(world, query, start), 2), 0, 0);
    query.shut = (sl_doors){.names = (const char *[]){"door"}, .name_count = 1};
    assert_near(share_past(random_points(world, query, start), -0.3F), 0, 0);
    put_mover(instance, 1, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{-3, -1, 0}, {-2, 1, 2}});
    /* It walks out of its own body, and is not put back there unless that is ignored. */
    put_mover(instance, 2, SL_OBJECT_BLOCKS_MOVEMENT,
              (sl_box){{-5.3F, -0.3F, 0}, {-4.7F, 0.3F, 2}});
    const sl_box own = {{-5.5F, -0.5F, 0}, {-4.5F, 0.5F, 0}};
    sl_random_points_result result = random_points(world, query, start);
    assert_near(share_past(result, -3.3F) + share_in(result, own), 0, 0);
    query.bodies = (sl_objects){.movers = (const uint64_t[]){2}, .mover_count = 1};
    assert_share(share_in(random_points(world, query, start), own), 1 / 13.4);
}

/* As many points, each for a centre of its own, so that none comes from a whole flood at first. */
static sl_random_points_result one_by_one(const sl_world *world, sl_random_points_query query,
                                          const float center[3]) {
    static float centers[POINTS][3];
    for (size_t i = 0; i < POINTS; i++) {
        memcpy(centers[i], center, sizeof *centers);
    }
    query.count = POINTS;
    query.points_each = 1;
    return random_points(world, query, *centers);
}

static void single_points_are_even_over_storeys_and_around_corners(void **state) {
    builder_floor(&builder, 0, 12, 0, 4, 0);
    builder_ramp(&builder, 0, 6, 4, 6, 0, 3);
    builder_floor(&builder, 6, 8, 0, 6, 3);
    builder_floor(&builder, 8, 12, 0, 4, 3);
    /* A roof that is far over everything, an island, and a floor that is there twice. */
    builder_floor(&builder, 0, 12, 0, 4, 20);
    builder_floor(&builder, -3, -2, 0, 4, 0);
    builder_floor(&builder, 0, 4, 0, 4, 0);
    sl_random_points_query query = person;
    query.radius = 0;
    sl_random_points_result result = one_by_one(builder_world(&builder), query, FLOATS(11, 1, 0));
    assert_near(share_in(result, (sl_box){{0, 0, 0}, {12, 6, 3}}), 1, 0);
    assert_share(share_in(result, (sl_box){{0, 0, 3}, {12, 6, 3}}), 28.0 / 88);
    assert_share(share_in(result, (sl_box){{0, 0, 0}, {4, 4, 0}}), 16.0 / 88);
}

/* The cliff is at 81 degrees, in ten strips. A wall at its foot hides part of the ground there. */
static void a_drop_leads_down_a_leaning_cliff(void **state) {
    builder_floor(&builder, -10, 0, -5, 5, 50);
    for (int i = 0; i < 10; i++) {
        builder_ramp(&builder, 0.8F * (float)i, 0.8F * (float)(i + 1), -5, 5, 50 - 5 * (float)i,
                     45 - 5 * (float)i);
    }
    builder_floor(&builder, 8, 18, -5, 5, 0);
    builder_wall(&builder, 13, -5, 4, 0, 3);
    sl_world *world = builder_world(&builder);
    const float *top = FLOATS(-1, 0, 50);
    sl_random_points_query query = person;
    query.drop = (sl_optional_float){true, 49};
    assert_near(share_past(random_points(world, query, top), 0.1F), 0, 0);
    const float drops[] = {51, INFINITY};
    for (size_t i = 0; i < COUNT_OF(drops); i++) {
        query.drop.value = drops[i];
        assert_share(share_past(random_points(world, query, top), 13), 47.0 / 191);
        assert_share(share_past(one_by_one(world, query, top), 13), 47.0 / 191);
    }
    assert_near(share_past(random_points(world, query, FLOATS(10, 0, 0)), 8), 1, 0);
}

static void single_points_are_not_on_what_is_ignored(void **state) {
    builder_floor(&builder, -4, 0, 0, 4, 0);
    builder_floor(&builder, 0, 4, 0, 4, 0);
    sl_instance *instance = new_instance(builder_world(&builder));
    /* This is outside the world's bounds. */
    put_mover(instance, 1, SL_OBJECT_SOLID, (sl_box){{4, 0, -1}, {8, 4, 0}});
    const sl_world *world = sl_instance_world(instance);
    sl_random_points_query query = person;
    query.distance = 9;
    assert_share(share_past(one_by_one(world, query, FLOATS(1, 2, 0)), 4), 1.0 / 3);
    query.ignored = (sl_objects){(const int32_t[]){0}, 1, (const uint64_t[]){1}, 1};
    assert_near(share_in(one_by_one(world, query, FLOATS(1, 2, 0)), (sl_box){{0, 0, 0}, {4, 4, 0}}),
                1, 0);
}

static void a_center_in_a_solid_is_not_searched_again_for_steps(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_box((sl_box){{-3, -3, -1}, {3, 3, 4}});
    sl_world *world = builder_world(&builder);
    uint64_t work[2];
    for (int i = 0; i < 2; i++) {
        sl_random_points_query query = person;
        query.step *= (float)i;
        uint64_t before = sl_scratch_steps(scratch);
        assert_int_equal(random_points(world, query, FLOATS(0, 0, 0)).statuses[0], SL_GROUND_NONE);
        work[i] = sl_scratch_steps(scratch) - before;
    }
    assert_in_range(work[1], 1, work[0] + work[0] / 4);
}

static void a_center_with_no_room_gets_out_by_a_slot(void **state) {
    builder_floor(&builder, -0.2F, 0.2F, -12, 12, 0);
    builder_wall(&builder, -0.2F, -12, 12, 0, 3);
    builder_wall(&builder, 0.2F, -12, 12, 0, 3);
    builder_floor(&builder, -2, 2, 12, 16, 0);
    sl_random_points_result result =
        random_points(builder_world(&builder), person, FLOATS(0, 0, 0));
    assert_near(share_in(result, (sl_box){{-2, 12, 0}, {2, 16, 0}}), 1, 0);
}

static void a_seed_gives_the_same_points_and_each_center_its_own(void **state) {
    builder_floor(&builder, -5, 5, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_random_points_query query = {.count = 4, .distance = 3, .points_each = 2, .seed = 1};
    const float *centers = FLOATS(0, 0, 0, 0, 0, 50, NAN, 0, 0, 0, 0, 0);
    sl_random_points_result result = random_points(world, query, centers);
    assert_memory_equal(
        result.statuses,
        ((uint8_t[]){SL_GROUND_FOUND, SL_GROUND_NONE, SL_GROUND_INVALID, SL_GROUND_FOUND}), 4);
    assert_memory_equal(result.first_points, ((uint32_t[]){0, 2, 2, 2, 4}), 5 * sizeof(uint32_t));
    float first[12];
    memcpy(first, result.points, sizeof first);
    assert_true(first[0] != first[6]);
    assert_memory_equal(random_points(world, query, centers).points, first, sizeof first);
    query.seed = 2;
    assert_true(random_points(world, query, centers).points[0] != first[0]);
}

static void a_body_with_no_step_has_the_worlds(void **state) {
    builder_floor(&builder, -4, 0, 0, 4, 0);
    builder_box((sl_box){{0, 0, -1}, {4, 4, 0.4F}});
    builder.scene.step = 0.5F;
    sl_world *world = builder_world(&builder);
    const float *start = FLOATS(-1, 2, 0);
    const struct {
        float step, height;
        bool climbs;
    } bodies[] = {{0, 2, true}, {0.2F, 2, false}, {0, 0.3F, false}};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        float step = bodies[i].step;
        float height = bodies[i].height;
        sl_random_points_query query = {
            .distance = 9, .points_each = POINTS, .step = step, .height = height};
        assert_int_equal(share_past(random_points(world, query, start), 0) > 0, bodies[i].climbs);
        sl_walk_query way = {start, FLOATS(1, 2, 0), 1, step, .height = height};
        sl_walk_result walked;
        assert_int_equal(sl_world_walk(world, scratch, &way, &walked, NULL), SL_OK);
        assert_int_equal(walked.ends[0] > 0, bodies[i].climbs);
        sl_move_query tick = {start, FLOATS(2, 0, 0), 1, 0.1F, height, .step = step};
        sl_move_result moved;
        assert_int_equal(sl_world_move(world, scratch, &tick, &moved, NULL), SL_OK);
        assert_int_equal(moved.feet[0] > 0, bodies[i].climbs);
    }
    builder.scene.step = NAN;
    assert_contains(builder_refusal(&builder, SL_INVALID), "has a step of nan");
}

static void y_may_be_up(void **state) {
    builder.scene.up = SL_AXIS_Y;
    builder_box((sl_box){{-4, -1, 0}, {4, 0, 2}});
    builder_box((sl_box){{2.3F, 0, -1}, {3, 3, 3}});
    sl_random_points_result result =
        random_points(builder_world(&builder), person, FLOATS(0, 0, 1));
    assert_near(share_in(result, (sl_box){{-4, 0, 0}, {2, 0, 2}}), 1, 0);
    assert_share(share_past(result, 0), 1.0 / 3);
}

static void bad_options_are_refused(void **state) {
    builder_floor(&builder, 0, 1, 0, 1, 0);
    sl_world *world = builder_world(&builder);
    const struct {
        sl_random_points_query query;
        const char *message;
    } cases[] = {
        {{.distance = 0}, "the distance is 0"},
        {{.distance = INFINITY}, "the distance is inf"},
        {{.distance = 1, .radius = NAN}, "the radius is nan"},
        {{FLOATS(0, 0, 0), 1, 1, .points_each = UINT32_MAX}, "the limit is 4194304"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sl_random_points_result result;
        sl_error error;
        assert_int_not_equal(
            sl_world_random_points(world, scratch, &cases[i].query, &result, &error), SL_OK);
        assert_contains(error.message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_circle_may_be_far_smaller_than_a_triangle),
        scene_test(they_are_even_by_area_and_not_by_triangle),
        scene_test(none_is_on_an_island_on_a_roof_or_in_a_solid),
        scene_test(the_way_there_stays_in_the_circle),
        scene_test(it_passes_a_doorway_only_if_it_fits),
        scene_test(it_crosses_planks_and_narrow_gaps),
        scene_test(it_crosses_from_corner_to_corner),
        scene_test(a_drop_leads_only_down),
        scene_test(narrow_stairs_are_climbed_and_stood_on_only_for_want_of_room),
        scene_test(surfaces_slopes_doors_and_movers_bound_it),
        scene_test(single_points_are_even_over_storeys_and_around_corners),
        scene_test(a_drop_leads_down_a_leaning_cliff),
        scene_test(single_points_are_not_on_what_is_ignored),
        scene_test(a_center_in_a_solid_is_not_searched_again_for_steps),
        scene_test(a_center_with_no_room_gets_out_by_a_slot),
        scene_test(a_seed_gives_the_same_points_and_each_center_its_own),
        scene_test(a_body_with_no_step_has_the_worlds),
        scene_test(y_may_be_up),
        scene_test(bad_options_are_refused),
    };
    return run_on_every_path(tests);
}
