/* Walkers that start where they do not fit. */
#include "fixture.h"

static const sl_walk_query person = {
    .step = 0.5F, .height = 1.8F, .radius = 0.3F, .ids = true, .paths = true};

static void assert_stays(const sl_world *world, const float *feet) {
    assert_end(walk(world, person, feet, feet), SL_WALK_REACHED, feet[0], feet[1], feet[2]);
}

static void a_walker_that_does_not_move_stays_on_its_floor(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    builder_floor(&builder, 0, 2, 0, 2, 0.4F);
    builder_wall(&builder, 0.9F, 0, 2, 0, 3);
    builder_box((sl_box){{4, 0, 0}, {6, 2, 0.3F}});
    sl_world *world = builder_world(&builder);
    assert_stays(world, FLOATS(1, 1, 0));
    assert_stays(world, FLOATS(1, 1, 0.4F));
    assert_stays(world, FLOATS(5, 1, 0));
    assert_end(walk(world, person, FLOATS(1, 1, 0), FLOATS(0, 1, 0)), SL_WALK_WALL, 1, 1, 0);
    /* Feet that are inside a low solid go up onto it as they move, or if they are on no floor. */
    assert_end(walk(world, person, FLOATS(5, 1, 0), FLOATS(5.1F, 1, 0)), SL_WALK_REACHED, 5.1F, 1,
               0.3F);
    assert_end(walk(world, person, FLOATS(5, 1, 0.1F), FLOATS(5, 1, 0)), SL_WALK_REACHED, 5, 1,
               0.3F);
}

static void it_walks_out_from_under_shelves(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    for (int i = 1; i < 6; i++) {
        builder_floor(&builder, 0, 2, 0, 2, 0.4F * (float)i);
    }
    builder_box((sl_box){{0, 3, 0.3F}, {2, 5, 0.4F}});
    builder_box((sl_box){{0, 6, 0.7F}, {2, 8, 0.8F}});
    builder_wall(&builder, -1, -9, 9, 0, 3);
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 3; i++) {
        float y = 1.2F + 3 * (float)i;
        float here[3] = {1, y, 0};
        assert_end(walk(world, person, here, FLOATS(-3, y, 0)), SL_WALK_WALL, -0.7F, y, 0);
        assert_end(walk(world, person, here, FLOATS(4, y, 0)), SL_WALK_REACHED, 4, y, 0);
        for (int j = 1; j <= 40; j++) {
            float x = 1 + 0.047F * (float)j;
            sl_walk_result result = walk(world, person, here, FLOATS(x, y, 0));
            assert_end(result, SL_WALK_REACHED, x, y, 0);
            memcpy(here, result.ends, sizeof here);
        }
    }
    assert_end(walk(world, person, FLOATS(4, 7, 0), FLOATS(1, 7, 0)), SL_WALK_WALL, 2.3F, 7, 0);
}

static void it_cannot_creep_under_a_sloping_ceiling(void **state) {
    builder_floor(&builder, 0, 10, -5, 5, 0);
    builder_ramp(&builder, 10, 0, -5, 5, 1, 3);
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 40; i++) {
        float x = 6 + 0.0731F * (float)i;
        float here[3] = {x, 0, 0};
        for (int j = 0; j < 100; j++) {
            memcpy(here, walk(world, person, here, FLOATS(10, 0, 0)).ends, sizeof here);
        }
        assert_near(here[0], x, 0.03);
        assert_end(walk(world, person, here, FLOATS(1, 0, 0)), SL_WALK_REACHED, 1, 0, 0);
    }
}

static void it_can_go_down_a_steep_face_but_not_up(void **state) {
    builder_floor(&builder, -9, 0, -5, 5, 0);
    builder_ramp(&builder, 0, 4, -5, 5, 0, 8);
    builder_floor(&builder, 4, 9, -5, 5, 8);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.max_slope_degrees = (sl_optional_float){true, 45};
    float here[3] = {3, 0, 6};
    assert_end(walk(world, query, here, FLOATS(5, 0, 0)), SL_WALK_SLOPE, 3, 0, 6);
    assert_end(walk(world, query, here, FLOATS(-2, 1, 0)), SL_WALK_REACHED, -2, 1, 0);
    for (int i = 0; i < 100; i++) {
        memcpy(here, walk(world, query, here, FLOATS(here[0] - 0.04F, 0, 0)).ends, sizeof here);
    }
    assert_point(here, -1, 0, 0);
    assert_end(walk(world, query, FLOATS(5, 0, 8), FLOATS(3, 0, 0)), SL_WALK_SLOPE, 4, 0, 8);
}

static void a_rising_lift_takes_it_up(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    sl_instance *instance = new_instance(builder_world(&builder));
    put_mover(instance, 1, SL_OBJECT_SOLID, (sl_box){{0, 0, -1}, {2, 2, 0.1F}});
    put_mover(instance, 2, SL_OBJECT_SOLID, (sl_box){{4, 0, 0.3F}, {6, 2, 0.4F}});
    const sl_world *world = sl_instance_world(instance);
    assert_end(walk(world, person, FLOATS(1, 1, 0), FLOATS(1, 1, 0)), SL_WALK_REACHED, 1, 1, 0.1F);
    assert_stays(world, FLOATS(5, 1, 0));
}

static void it_walks_out_of_any_mover(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    builder_wall(&builder, 6, -9, 9, 0, 3);
    sl_world *loaded = builder_world(&builder);
    const sl_box boxes[] = {{{-0.3F, -0.3F, 0}, {0.3F, 0.3F, 1.8F}},
                            {{-2, -2, -1}, {2, 2, 5}},
                            {{-1, -1, 0}, {1, 1, 1}},
                            {{-1, -1, 1}, {1, 1, 4}},
                            {{0, -0.3F, 0}, {0.6F, 0.3F, 1.8F}},
                            {{-0.02F, -2, 0}, {0.02F, 2, 3}}};
    for (size_t i = 0; i < 2 * COUNT_OF(boxes); i++) {
        sl_instance *instance = new_instance(loaded);
        const sl_world *world = sl_instance_world(instance);
        put_mover(instance, 1, i % 2 ? SL_OBJECT_SOLID : SL_OBJECT_BLOCKS_MOVEMENT, boxes[i / 2]);
        for (int j = 0; j < 8; j++) {
            const float *target = FLOATS(4 * cosf((float)j), 4 * sinf((float)j), 0);
            assert_end(walk(world, person, FLOATS(0, 0, 0), target), SL_WALK_REACHED, target[0],
                       target[1], 0);
        }
        assert_end(walk(world, person, FLOATS(0, 0, 0), FLOATS(8, 0, 0)), SL_WALK_WALL, 5.7F, 0, 0);
        assert_end(walk(world, person, FLOATS(-4, 0, 0), FLOATS(4, 0, 0)), SL_WALK_WALL,
                   boxes[i / 2].min[0] - 0.3F, 0, 0);
    }
}

/* One mesh with two separate pillars. */
static void leaving_one_part_of_a_mover_does_not_lead_through_another(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    float vertices[2][12 * 9];
    for (int i = 0; i < 2; i++) {
        float x = 4 * (float)i;
        box_triangles((sl_box){{x - 1, -1, 0}, {x + 1, 1, 3}}, vertices[i]);
    }
    builder_triangles(&builder, (const float *)vertices, 24)->flags |= SL_OBJECT_MOVABLE;
    sl_instance *instance = new_instance(builder_world(&builder));
    sl_update_result moved;
    sl_movers_update push = {SL_UPDATE_MOVE, 1, .objects = (const int32_t[]){1},
                             .positions = FLOATS(0, 3, 0)};
    assert_int_equal(sl_instance_set_movers(instance, scratch, &push, &moved, NULL), SL_OK);
    const sl_world *world = sl_instance_world(instance);
    assert_end(walk(world, person, FLOATS(0, 3, 0), FLOATS(8, 3, 0)), SL_WALK_WALL, 2.7F, 3, 0);
    assert_end(walk(world, person, FLOATS(2, 3, 0), FLOATS(-8, 3, 0)), SL_WALK_WALL, 1.3F, 3, 0);
}

static void bots_that_share_a_spawn_all_get_away(void **state) {
    enum {
        BOTS = 16
    };
    builder_floor(&builder, -99, 99, -99, 99, 0);
    sl_instance *instance = new_instance(builder_world(&builder));
    float feet[BOTS][3] = {{0}};
    float targets[BOTS][3] = {{0}};
    uint64_t ids[BOTS];
    sl_walk_query query = person;
    query.count = BOTS;
    query.slide = true;
    query.bodies = (sl_objects){.movers = ids, .mover_count = BOTS};
    for (int tick = 0; tick < 40; tick++) {
        for (int i = 0; i < BOTS; i++) {
            ids[i] = (uint64_t)i + 1;
            const float *at = feet[i];
            put_mover(
                instance, ids[i], SL_OBJECT_BLOCKS_MOVEMENT,
                (sl_box){{at[0] - 0.3F, at[1] - 0.3F, 0}, {at[0] + 0.3F, at[1] + 0.3F, 1.8F}});
            targets[i][0] = at[0] + 0.1F * cosf(0.39F * (float)i);
            targets[i][1] = at[1] + 0.1F * sinf(0.39F * (float)i);
        }
        memcpy(feet, walk(sl_instance_world(instance), query, feet[0], targets[0]).ends,
               sizeof feet);
    }
    for (int i = 0; i < BOTS; i++) {
        assert_true(hypotf(feet[i][0], feet[i][1]) > 3);
    }
}

static void it_gets_along_a_slot_that_is_narrower_than_its_body(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    builder_box((sl_box){{-2, -2, 0}, {0, 2, 3}});
    builder_box((sl_box){{0.4F, -2, 0}, {2, 2, 3}});
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.slide = true;
    for (int i = 1; i < 8; i++) {
        const float *start = FLOATS(0.05F * (float)i, 0, 0);
        assert_true(walk(world, query, start, FLOATS(1, 5, 0)).ends[1] > 2);
    }
    assert_int_equal(walk(world, person, FLOATS(0.2F, 5, 0), FLOATS(0.2F, 0, 0)).statuses[0],
                     SL_WALK_WALL);
}

/* The floor narrows to a tip. The walker gets there by drawing away from the wall, so every way
 * back leads nearer to it. */
static void it_squeezes_between_a_wall_and_a_ledge(void **state) {
    builder_triangles(&builder, FLOATS(0.2F, 0, 0, -1, 4, 0, -1, 0, 0), 1);
    builder_triangles(&builder, FLOATS(0.2F, 0, 0, -1, 0, 0, 0, -4, 0), 1);
    builder_wall(&builder, 0, -4, 9, 0, 3);
    sl_world *world = builder_world(&builder);
    sl_walk_result there = walk(world, person, FLOATS(0.05F, -2, 0), FLOATS(0.2F, 0, 0));
    assert_point(there.ends, 0.2F, 0, 0);
    const float *tip = FLOATS(there.ends[0], there.ends[1], 0);
    assert_end(walk(world, person, tip, FLOATS(0.12F, -1, 0)), SL_WALK_REACHED, 0.12F, -1, 0);
    sl_walk_result stopped = walk(world, person, tip, FLOATS(-1, 0, 0));
    assert_int_equal(stopped.statuses[0], SL_WALK_WALL);
    assert_true(stopped.ends[0] > 0.09F);
    /* One that has room to draw away gets no nearer. */
    assert_end(walk(world, person, FLOATS(0.1F, -0.1F, 0), FLOATS(0.05F, -1, 0)), SL_WALK_WALL,
               0.1F, -0.1F, 0);
}

static void one_on_a_forbidden_surface_can_leave_it_but_not_go_back(void **state) {
    builder_surfaces(&builder, 3);
    for (int i = 0; i < 5; i++) {
        builder_floor(&builder, (float)(2 * i), (float)(2 * i + 2), -5, 5, 0)->surface =
            (uint16_t)(i % 3);
    }
    builder_wall(&builder, 1, -5, 5, 0, 3);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = {.step = 0.5F, .surfaces = (const int32_t[]){0}, .surface_count = 1};
    assert_end(walk(world, query, FLOATS(3, 0, 0), FLOATS(3, 0, 0)), SL_WALK_SURFACE, 3, 0, 0);
    assert_end(walk(world, query, FLOATS(3, 0, 0), FLOATS(5, 1, 0)), SL_WALK_REACHED, 5, 1, 0);
    assert_end(walk(world, query, FLOATS(3, 0, 0), FLOATS(7, 1, 0)), SL_WALK_REACHED, 7, 1, 0);
    assert_end(walk(world, query, FLOATS(3, 0, 0), FLOATS(0, 0, 0)), SL_WALK_WALL, 1, 0, 0);
    assert_end(walk(world, query, FLOATS(3, 0, 0), FLOATS(9, 0, 0)), SL_WALK_SURFACE, 8, 0, 0);
    /* On the border, the floor that comes first counts. */
    assert_end(walk(world, query, FLOATS(8, 0, 0), FLOATS(9, 0, 0)), SL_WALK_SURFACE, 8, 0, 0);
    query.slide = query.paths = true;
    sl_walk_result result = walk(world, query, FLOATS(3, 4, 0), FLOATS(9, 7, 0));
    assert_end(result, SL_WALK_SURFACE, 8, 5, 0);
    assert_int_equal(result.point_count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_walker_that_does_not_move_stays_on_its_floor),
        scene_test(it_walks_out_from_under_shelves),
        scene_test(it_cannot_creep_under_a_sloping_ceiling),
        scene_test(it_can_go_down_a_steep_face_but_not_up),
        scene_test(a_rising_lift_takes_it_up),
        scene_test(it_walks_out_of_any_mover),
        scene_test(leaving_one_part_of_a_mover_does_not_lead_through_another),
        scene_test(bots_that_share_a_spawn_all_get_away),
        scene_test(it_gets_along_a_slot_that_is_narrower_than_its_body),
        scene_test(it_squeezes_between_a_wall_and_a_ledge),
        scene_test(one_on_a_forbidden_surface_can_leave_it_but_not_go_back),
    };
    return run_on_every_path(tests);
}
