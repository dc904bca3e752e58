/* Snaps in small scenes. */
#include "fixture.h"
#include "oracle/points.h"
#include "oracle/walk.h"
#include "support/random.h"

static const sl_snap_query usual = {0};
static const sl_snap_query through = {.through_walls = true};

static void snap_finds_the_nearest_ground(void **state) {
    builder_surfaces(&builder, 2);
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 0, 10, 0, 10, 3)->surface = 1;
    builder_wall(&builder, 12, 0, 10, 0, 3);
    sl_world *world = builder_world(&builder);
    sl_snap_result result = snap(world, (sl_snap_query){0}, FLOATS(13, 4, 7));
    assert_point(result.points, 10, 4, 3);
    assert_near(result.distances[0], 5, 0);
    assert_int_equal(result.surfaces[0], 1);
    assert_int_equal(snap(world, (sl_snap_query){0}, FLOATS(5, 5, 1.5F)).triangles[0], 0);
    sl_snap_query query = {.count = 3, .distance = {true, 5}};
    result = snap(world, query, FLOATS(13, 4, 7, 13, 4, 7.1F, NAN, 0, 0));
    assert_memory_equal(result.statuses,
                        ((uint8_t[]){SL_GROUND_FOUND, SL_GROUND_NONE, SL_GROUND_INVALID}), 3);
    assert_true(isnan(result.points[3]) && isnan(result.distances[1]));
    query = (sl_snap_query){.surfaces = (const int32_t[]){0}, .surface_count = 1};
    assert_point(snap(world, query, FLOATS(13, 4, 7)).points, 10, 4, 0);

    sl_instance *instance = new_instance(world);
    put_mover(instance, 7, SL_OBJECT_SOLID, (sl_box){{13, 0, 0}, {15, 2, 6}});
    result = snap(sl_instance_world(instance), (sl_snap_query){0}, FLOATS(13, 4, 7));
    assert_point(result.points, 13, 2, 6);
    assert_int_equal(result.movers[0], 7);
}

static void snapped_points_are_nearest_and_on_the_ground(void **state) {
    rng random = rng_seeded(5);
    for (int i = 0; i < 300; i++) {
        float corners[9];
        for (int j = 0; j < 9; j++) {
            corners[j] = j < 3 ? rng_between(&random, 100, 140)
                               : corners[j % 3] + rng_between(&random, -4, 4);
        }
        builder_triangles(&builder, corners, 1);
    }
    sl_world *world = builder_world(&builder);
    oracle reference = oracle_create(&builder.scene);
    for (int i = 0; i < 300; i++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = rng_between(&random, 90, 150);
        }
        float slope = i % 2 ? 90 : 40;
        sl_snap_result result =
            snap(world, (sl_snap_query){.max_slope_degrees = {true, slope}, .through_walls = true},
                 point);
        assert_near(result.distances[0], oracle_ground_distance(&reference, point_at(point), slope),
                    1e-3);
        int32_t triangle = result.triangles[0];
        memcpy(point, result.points, sizeof point);
        sl_ground_result floor = ground(world, (sl_ground_query){.ids = true}, point);
        assert_int_equal(floor.triangles[0], triangle);
        assert_near(floor.heights[0], point[2], 0);
    }
    oracle_destroy(&reference);
}

/* The far floor begins in the wall's plane, so the way to its edge crosses nothing. */
static void it_does_not_end_behind_a_wall(void **state) {
    builder_floor(&builder, -9, -4, -5, 5, 0);
    builder_floor(&builder, 0, 5, -5, 5, 0);
    builder_wall(&builder, 0, -50, 50, -50, 50);
    sl_world *world = builder_world(&builder);
    const float *point = FLOATS(-1, 1, 1);
    assert_point(snap(world, usual, point).points, -4, 1, 0);
    assert_point(snap(world, through, point).points, 0, 1, 0);
    assert_int_equal(snap(world, (sl_snap_query){.distance = {true, 3}}, point).statuses[0],
                     SL_GROUND_NONE);
    assert_point(snap(world, usual, FLOATS(1, 1, 1)).points, 1, 1, 0);
}

static void it_does_not_end_on_the_roof(void **state) {
    builder_floor(&builder, 0, 5, 0, 5, 0);
    builder_box((sl_box){{5, 0, 0}, {6, 5, 3}});
    builder_box((sl_box){{0, 0, 3}, {5, 5, 3.2F}});
    sl_world *world = builder_world(&builder);
    assert_point(snap(world, usual, FLOATS(2, 2, 2.9F)).points, 2, 2, 0);
    assert_point(snap(world, usual, FLOATS(4.9F, 2, 2.9F)).points, 4.9F, 2, 0);
    assert_point(snap(world, through, FLOATS(2, 2, 2.9F)).points, 2, 2, 3.2F);
    /* A point on a face, such as a hit, is in front of it. */
    assert_point(snap(world, usual, FLOATS(2, 2, 3)).points, 2, 2, 0);
    assert_point(snap(world, usual, FLOATS(5, 2, 2.9F)).points, 5, 2, 0);
}

static void the_side_of_a_box_does_not_hide_its_top(void **state) {
    builder_floor(&builder, -9, 9, -9, 9, 0);
    builder_box((sl_box){{0, -1, 0}, {2, 1, 3}});
    assert_point(snap(builder_world(&builder), usual, FLOATS(-0.1F, 0.3F, 2.5F)).points, 0, 0.3F,
                 3);
}

static void it_ends_at_the_edge_of_a_shadow(void **state) {
    builder_triangles(&builder, FLOATS(-100, -100, 0, 100, -100, 0, 0, 100, 0), 1);
    builder_floor(&builder, -1, 3, -3, 3, 1)->flags = SL_OBJECT_BLOCKS_MOVEMENT;
    builder_floor(&builder, -9, 9, -9, 9, 1.5F)->flags = SL_OBJECT_BLOCKS_SIGHT;
    assert_point(snap(builder_world(&builder), usual, FLOATS(0, 0, 2)).points, -2, 0, 0);
}

/* The triangles of one sheet cast one shadow, which must not take in the notch between them. */
static void it_sees_through_the_notch_of_a_sheet(void **state) {
    builder_triangles(&builder, FLOATS(-100, -100, 0, 100, -100, 0, 0, 100, 0), 1);
    builder_triangles(&builder, FLOATS(1, 0, 1, -9, 0, 1, 9, -8, 1, 1, 0, 1, 9, 8, 1, -9, 0, 1), 2)
        ->flags = SL_OBJECT_BLOCKS_MOVEMENT;
    assert_point(snap(builder_world(&builder), usual, FLOATS(0, 0, 2)).points, 2, 0, 0);
}

static void a_sunken_point_comes_back_up(void **state) {
    builder_floor(&builder, -9, 20, -9, 9, -3);
    builder_floor(&builder, 0, 2, 0, 2, 0);
    builder_box((sl_box){{4, 0, -0.5F}, {6, 2, 0}});
    builder_floor(&builder, 8, 10, 0, 2, 0);
    builder_floor(&builder, 10, 8, 0, 2, 0);
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 12; i++) {
        float x = 1 + 4 * (float)(i % 3);
        const float depths[] = {0, 1e-4F, 0.01F, 0.2F};
        assert_point(snap(world, usual, FLOATS(x, 0.5F, -depths[i / 3])).points, x, 0.5F, 0);
    }
}

static void a_point_on_a_floor_stays_over_it(void **state) {
    builder_surfaces(&builder, 2);
    builder_box((sl_box){{-2, -9, -0.1F}, {2, 9, 0}})->surface = 1;
    builder_floor(&builder, -2, 2, -9, 9, -0.5F);
    builder_box((sl_box){{3, -9, -1}, {5, 9, 0}});
    sl_snap_query query = {.surfaces = (const int32_t[]){0}, .surface_count = 1};
    assert_point(snap(builder_world(&builder), query, FLOATS(0, 1, 0)).points, 3, 1, 0);
}

static void only_a_snap_through_walls_leaves_a_solid(void **state) {
    builder_floor(&builder, 1, 9, -9, 9, 0);
    builder_box((sl_box){{-1, -9, -1}, {1, 9, 3}})->flags = SL_OBJECT_BLOCKS_MOVEMENT;
    sl_world *world = builder_world(&builder);
    assert_int_equal(snap(world, usual, FLOATS(0, 0, 1)).statuses[0], SL_GROUND_NONE);
    assert_point(snap(world, through, FLOATS(0, 0, 1)).points, 1, 0, 0);
}

static void shut_doors_and_movers_are_in_the_way(void **state) {
    builder_floor(&builder, 0, 1, -5, 5, 0);
    builder_floor(&builder, 5.5F, 10, -5, 5, 0);
    builder_room(&builder, "a", (sl_box){{0, -5, -1}, {5, 5, 3}});
    builder_room(&builder, "b", (sl_box){{5, -5, -1}, {10, 5, 3}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{5, -5, -1}, {5, 5, 3}});
    sl_instance *instance = new_instance(builder_world(&builder));
    const sl_world *world = sl_instance_world(instance);
    const float *point = FLOATS(4, 0, 1);
    assert_point(snap(world, usual, point).points, 5.5F, 0, 0);
    put_mover(instance, 1, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{4.5F, -5, -1}, {5, 5, 3}});
    assert_point(snap(world, usual, point).points, 1, 0, 0);
    assert_point(snap(world, through, point).points, 5.5F, 0, 0);

    instance = new_instance(builder.world);
    sl_doors gate = {.names = (const char *[]){"gate"}, .name_count = 1};
    assert_int_equal(
        sl_instance_set_doors(instance, scratch, &(sl_doors_update){.shut = gate}, NULL), SL_OK);
    assert_point(snap(sl_instance_world(instance), usual, point).points, 1, 0, 0);
    assert_point(snap(builder.world, usual, point).points, 5.5F, 0, 0);
}

static void a_mover_that_holds_the_point_does_not_trap_it(void **state) {
    builder_floor(&builder, 1, 9, -9, 9, 0);
    sl_instance *instance = new_instance(builder_world(&builder));
    const sl_world *world = sl_instance_world(instance);
    put_mover(instance, 1, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{-0.3F, -0.3F, 1}, {0.3F, 0.3F, 3}});
    put_mover(instance, 2, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{-0.5F, -0.2F, 1}, {0.1F, 0.4F, 3}});
    assert_point(snap(world, usual, FLOATS(0, 0, 1)).points, 1, 0, 0);
    assert_point(snap(world, usual, FLOATS(0, 0, 2)).points, 1, 0, 0);
    put_mover(instance, 3, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{4, 4, 0}, {5, 5, 2}});
    assert_point(snap(world, usual, FLOATS(4.5F, 4.5F, 0)).points, 4.5F, 4.5F, 0);
    assert_point(snap(world, usual, FLOATS(4.5F, 4.5F, -0.05F)).points, 4.5F, 4.5F, 0);
    /* A point on top is outside. */
    put_mover(instance, 4, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{-20, -20, 5}, {20, 20, 6}});
    assert_int_equal(snap(world, usual, FLOATS(5, 0, 6)).statuses[0], SL_GROUND_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(snap_finds_the_nearest_ground),
        scene_test(snapped_points_are_nearest_and_on_the_ground),
        scene_test(it_does_not_end_behind_a_wall),
        scene_test(it_does_not_end_on_the_roof),
        scene_test(the_side_of_a_box_does_not_hide_its_top),
        scene_test(it_ends_at_the_edge_of_a_shadow),
        scene_test(it_sees_through_the_notch_of_a_sheet),
        scene_test(a_sunken_point_comes_back_up),
        scene_test(a_point_on_a_floor_stays_over_it),
        scene_test(only_a_snap_through_walls_leaves_a_solid),
        scene_test(shut_doors_and_movers_are_in_the_way),
        scene_test(a_mover_that_holds_the_point_does_not_trap_it),
    };
    return run_on_every_path(tests);
}
