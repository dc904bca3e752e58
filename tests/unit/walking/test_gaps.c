/* Cracks, and gaps that are narrower than a walker's radius. */
#include "fixture.h"
#include "support/random.h"

static const sl_walk_query person = {.step = 0.4F, .height = 1.8F, .radius = 0.3F, .ids = true};

static sl_walk_query jumper(void) {
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, INFINITY};
    return query;
}

/* Takes equal steps, each from the last one's end, which must all be at that height. */
static void assert_crosses(const sl_world *world, sl_walk_query query, const float *from,
                           const float *to, int steps) {
    float here[3] = {from[0], from[1], from[2]};
    for (int i = 1; i <= steps; i++) {
        float target[3];
        for (int axis = 0; axis < 3; axis++) {
            target[axis] = from[axis] + (to[axis] - from[axis]) * (float)i / (float)steps;
        }
        sl_walk_result result = walk(world, query, here, target);
        assert_end(result, SL_WALK_REACHED, target[0], target[1], target[2]);
        memcpy(here, result.ends, sizeof here);
    }
}

static void builder_planks(float gap) {
    for (int i = 0; i < 10; i++) {
        float x = (0.2F + gap) * (float)i;
        builder_box((sl_box){{x, -3, 0.95F}, {x + 0.2F, 3, 1}});
    }
}

static void it_crosses_planks_over_anything(void **state) {
    builder_surfaces(&builder, 2);
    builder_planks(0.03F);
    builder_floor(&builder, -5, 5, -1, 0, -2);
    builder_floor(&builder, -5, 5, 0, 1, 0.85F);
    builder_floor(&builder, -5, 5, 1, 2, 0.8F)->surface = 1;
    sl_world *world = builder_world(&builder);
    sl_walk_query query = jumper();
    query.surfaces = (const int32_t[]){0};
    query.surface_count = 1;
    for (int lane = -2; lane < 2; lane++) {
        float y = (float)lane + 0.5F;
        for (int steps = 1; steps <= 1000; steps *= 10) {
            assert_crosses(world, person, FLOATS(0.1F, y, 1), FLOATS(2.2F, y, 1), steps);
            assert_crosses(world, query, FLOATS(2.2F, y, 1), FLOATS(0.1F, y, 1), steps);
        }
    }
    assert_crosses(world, query, FLOATS(0.215F, -2.9F, 1), FLOATS(0.215F, 2.9F, 1), 1);
    assert_crosses(world, query, FLOATS(0.19F, -2.9F, 1), FLOATS(0.24F, 2.9F, 1), 7);
    assert_end(walk(world, query, FLOATS(0.215F, -0.5F, 2), FLOATS(0.215F, -0.5F, 2)),
               SL_WALK_REACHED, 0.215F, -0.5F, 1);
    query.radius = 0;
    assert_end(walk(world, query, FLOATS(0.1F, -2, 1), FLOATS(2, -2, 1)), SL_WALK_LEDGE, 0.2F, -2,
               1);
}

static void the_radius_is_the_limit_from_any_heading(void **state) {
    rng random = rng_seeded(6);
    for (int i = 0; i < 200; i++) {
        float gap = rng_between(&random, 0.02, 0.6);
        if (fabsf(gap - person.radius) < 0.01F) {
            continue;
        }
        double turn = rng_between(&random, 0, 6.3);
        const double placement[12] = {cos(turn), -sin(turn), 0, 0, sin(turn), cos(turn),
                                      0,         0,          0, 0, 1,         0};
        float far_height = rng_between(&random, -0.35, 0.35);
        clear_scene(state);
        for (int piece = -20; piece < 20; piece++) {
            float y = (float)piece / 4;
            builder_floor(&builder, -2, 0, y, y + 0.25F, 0)->placement = placement;
            builder_floor(&builder, gap, 2, y, y + 0.25F, far_height)->placement = placement;
        }
        float aside = rng_between(&random, -4, 4);
        const float given[2][2] = {{-0.1F, -aside}, {gap + 0.1F, aside}};
        float points[2][3] = {{0}};
        for (int j = 0; j < 2; j++) {
            points[j][0] = (float)(placement[0] * given[j][0] + placement[1] * given[j][1]);
            points[j][1] = (float)(placement[4] * given[j][0] + placement[5] * given[j][1]);
        }
        sl_walk_result result = walk(builder_world(&builder), person, points[0], points[1]);
        if (gap < person.radius) {
            assert_end(result, SL_WALK_REACHED, points[1][0], points[1][1], far_height);
        } else {
            assert_int_equal(result.statuses[0], SL_WALK_LEDGE);
            double past_edge = placement[0] * result.ends[0] + placement[4] * result.ends[1];
            assert_near(past_edge, 0, SL_DEFAULT_TOLERANCE);
            assert_near(result.ends[2], 0, 0);
        }
    }
}

static void it_crosses_tiles_and_a_grating(void **state) {
    for (int i = 0; i < 10; i++) {
        float at = 0.25F * (float)i;
        builder_floor(&builder, at, at + 0.02F, 0, 2.27F, 5);
        builder_floor(&builder, 0, 2.27F, at, at + 0.02F, 5);
        for (int j = 0; j < 10; j++) {
            builder_floor(&builder, at, at + 0.1F, 0.25F * (float)j, 0.25F * (float)j + 0.1F, 0);
        }
    }
    sl_world *world = builder_world(&builder);
    rng random = rng_seeded(7);
    for (int i = 0; i < 100; i++) {
        float ends[2][3];
        for (int j = 0; j < 2; j++) {
            ends[j][0] = rng_between(&random, 0.1, 2.2);
            ends[j][1] = rng_between(&random, 0.1, 2.2);
            ends[j][2] = i % 2 ? 5 : 0;
        }
        assert_crosses(world, jumper(), ends[0], ends[1], 3);
    }
}

static void a_fine_grating_is_within_one_walks_work(void **state) {
    for (int i = 0; i < 200; i++) {
        float at = 0.02F * (float)i;
        builder_floor(&builder, at, at + 0.005F, 0, 4, 0);
        builder_floor(&builder, 0, 4, at, at + 0.005F, 0);
    }
    sl_world *world = builder_world(&builder);
    sl_walk_query query = jumper();
    query.radius = 0.5F;
    assert_crosses(world, query, FLOATS(0.013F, 0.012F, 0), FLOATS(3.9F, 3.1F, 0), 1);
    assert_crosses(world, query, FLOATS(0.013F, 0.012F, 0), FLOATS(3.9F, 0.012F, 0), 9);
}

static void it_climbs_open_stairs(void **state) {
    builder_floor(&builder, -5, 9, -5, 5, 0);
    for (int i = 0; i < 10; i++) {
        float x = 0.3F * (float)i;
        float z = 0.25F * (float)(i + 1);
        builder_box((sl_box){{x, -1, z - 0.04F}, {i < 9 ? x + 0.22F : 5, 1, z}});
    }
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 4; i++) {
        sl_walk_query query = i % 2 ? jumper() : person;
        float here[3] = {-1, 0, 0};
        int steps = i < 2 ? 1 : 97;
        for (int j = 1; j <= 2 * steps; j++) {
            float part = (float)(j <= steps ? j : 2 * steps - j) / (float)steps;
            sl_walk_result result = walk(world, query, here, FLOATS(5 * part - 1, part / 2, 0));
            assert_int_equal(result.statuses[0], SL_WALK_REACHED);
            memcpy(here, result.ends, sizeof here);
            assert_near(here[2], fminf(fmaxf(here[0] / 1.2F + 0.125F, 0), 2.5F), 0.2);
            assert_end(walk(world, query, here, here), SL_WALK_REACHED, here[0], here[1], here[2]);
        }
    }
}

static void it_follows_a_gap_up_a_ramp(void **state) {
    builder_ramp(&builder, 0, 8, -1, -0.05F, 0, 4);
    builder_ramp(&builder, 0, 8, 0.05F, 1, 0, 4);
    sl_world *world = builder_world(&builder);
    assert_crosses(world, person, FLOATS(1, 0, 0.5F), FLOATS(7, 0, 3.5F), 1);
    assert_crosses(world, person, FLOATS(7, 0, 3.5F), FLOATS(1, 0, 0.5F), 50);
}

static void it_crosses_a_groove_with_steep_sides(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    builder_ramp(&builder, 0, 0.1F, -5, 0, 0, -2);
    builder_ramp(&builder, 0.1F, 0.2F, -5, 0, -2, 0);
    builder_ramp(&builder, 0, 0.1F, 0, 5, 0, -0.5F);
    builder_ramp(&builder, 0.1F, 0.2F, 0, 5, -0.5F, 0);
    builder_floor(&builder, 0.2F, 5, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.max_slope_degrees = (sl_optional_float){true, 45};
    assert_crosses(world, query, FLOATS(-1, -2, 0), FLOATS(1, -2, 0), 37);
    assert_crosses(world, query, FLOATS(-1, 2, 0), FLOATS(1, 2, 0), 37);
}

static void a_ledge_stays_where_it_is(void **state) {
    builder_planks(0.1F);
    builder_floor(&builder, 10, 15, 0, 5, 0);
    builder_floor(&builder, 10, 12, -5, 0, 0);
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, person, FLOATS(0.1F, 0, 1), FLOATS(9, 0, 1)), SL_WALK_LEDGE, 2.9F, 0, 1);
    assert_end(walk(world, person, FLOATS(11.01F, 1, 0), FLOATS(13.01F, -1, 0)), SL_WALK_LEDGE,
               12.01F, 0, 0);

    /* It stops at the open end of a gap, can go on from there, and slides past the others. */
    sl_walk_result result = walk(world, person, FLOATS(0.25F, 0, 1), FLOATS(0.25F, 9, 1));
    assert_end(result, SL_WALK_LEDGE, 0.25F, 2.993F, 1);
    float here[3] = {result.ends[0], result.ends[1], result.ends[2]};
    sl_walk_query query = person;
    query.slide = true;
    for (int i = 0; i < 100; i++) {
        memcpy(here, walk(world, query, here, FLOATS(here[0] + 0.1F, here[1] + 0.05F, 1)).ends,
               sizeof here);
    }
    assert_point(here, 2.9F, 3, 1);
}

static void a_walk_that_ends_in_a_crack_is_moved_onto_the_floor(void **state) {
    builder_floor(&builder, 0, 5, -5, 5, 3);
    builder_floor(&builder, 5.0045F, 10, -5, 5, 3);
    builder_floor(&builder, 0, 10, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    rng random = rng_seeded(8);
    for (int i = 0; i < 400; i++) {
        sl_walk_query query = jumper();
        query.radius = i % 2 ? query.radius : 0;
        const float *target =
            FLOATS(rng_between(&random, 5, 5.0045), rng_between(&random, -4, 4), 3);
        const float *start =
            i % 8 < 2 ? target
                      : FLOATS(rng_between(&random, 4.9, 5.1), rng_between(&random, -4, 4), 3);
        sl_walk_result result = walk(world, query, start, target);
        assert_end(result, SL_WALK_REACHED, target[0], target[1], 3);
        const float end[3] = {result.ends[0], result.ends[1], result.ends[2]};
        int32_t triangle = result.triangles[0];
        assert_int_equal(ground(world, (sl_ground_query){.ids = true}, end).triangles[0], triangle);
    }
    /* Steps that are shorter than the crack still get across. */
    float here[3] = {4.995F, 0, 3};
    for (int i = 0; i < 20; i++) {
        memcpy(here, walk(world, (sl_walk_query){0}, here, FLOATS(here[0] + 0.001F, 0, 3)).ends,
               sizeof here);
    }
    assert_true(here[0] > 5.01F && here[2] == 3);
}

/* A step stands in a valley. Seen from one slope, the other is the far side of a gap. */
static void it_stays_at_its_height_where_the_bottom_of_a_gap_changes(void **state) {
    builder_box((sl_box){{-2, -3, -1}, {0, 3, 0}});
    builder_ramp(&builder, 0, 0.1F, -3, 3, -0.12F, -0.2F);
    builder_ramp(&builder, 0.1F, 2.1F, -3, 3, -0.2F, 0);
    sl_world *world = builder_world(&builder);
    for (int i = 1; i < 200; i++) {
        const float *target = FLOATS(0.0021F * (float)i, 0.3F * (float)(i % 5), 0);
        float end[3];
        memcpy(end, walk(world, person, FLOATS(-0.5F, 0, 0), target).ends, sizeof end);
        assert_near(end[0], target[0], SL_DEFAULT_TOLERANCE);
        assert_end(walk(world, person, end, end), SL_WALK_REACHED, end[0], end[1], end[2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_crosses_planks_over_anything),
        scene_test(the_radius_is_the_limit_from_any_heading),
        scene_test(it_crosses_tiles_and_a_grating),
        scene_test(a_fine_grating_is_within_one_walks_work),
        scene_test(it_climbs_open_stairs),
        scene_test(it_follows_a_gap_up_a_ramp),
        scene_test(it_crosses_a_groove_with_steep_sides),
        scene_test(it_stays_at_its_height_where_the_bottom_of_a_gap_changes),
        scene_test(a_ledge_stays_where_it_is),
        scene_test(a_walk_that_ends_in_a_crack_is_moved_onto_the_floor),
    };
    return run_on_every_path(tests);
}
