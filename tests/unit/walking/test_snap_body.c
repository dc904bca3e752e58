/* Snapping a body, in small scenes. */
#include "fixture.h"
#include "support/random.h"

static const sl_snap_query person = {.radius = 0.5F, .height = 2};

static void it_keeps_its_radius_from_walls_and_corners(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_wall(&builder, 5, -10, 10, 0, 3);
    builder_box((sl_box){{-3, -3, 0}, {-1, -1, 0.2F}});
    builder_box((sl_box){{3, 8, 0}, {5, 9, 3}});
    sl_world *world = builder_world(&builder);
    assert_point(snap(world, person, FLOATS(2, 2, 1)).points, 2, 2, 0);
    assert_point(snap(world, person, FLOATS(4.9F, 2, 0)).points, 4.5F, 2, 0);
    assert_point(snap(world, person, FLOATS(5.1F, 2, 0)).points, 5.5F, 2, 0);
    assert_point(snap(world, person, FLOATS(4.9F, 7.9F, 0)).points, 4.5F, 7.5F, 0);
    assert_point(snap(world, person, FLOATS(2.94F, 7.92F, 0)).points, 2.7F, 7.6F, 0);
    /* Its centre goes right up to a ledge. */
    assert_point(snap(world, person, FLOATS(0, -12, 0)).points, 0, -10, 0);
    assert_point(snap(world, person, FLOATS(-0.9F, -2, 0)).points, -1, -2, 0.2F);
    assert_point(snap(world, person, FLOATS(-0.6F, -2, 0)).points, -0.5F, -2, 0);
    sl_snap_query near = person;
    near.distance = (sl_optional_float){true, 0.3F};
    assert_int_equal(snap(world, near, FLOATS(4.9F, 2, 0)).statuses[0], SL_GROUND_NONE);
}

static void it_needs_headroom(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_box((sl_box){{0, -10, 1.9F}, {10, 10, 9}});
    builder_box((sl_box){{-10, -10, 2}, {-5, 10, 9}});
    sl_world *world = builder_world(&builder);
    assert_point(snap(world, person, FLOATS(3, 1, 0)).points, -0.5F, 1, 0);
    assert_point(snap(world, person, FLOATS(-8, 1, 0)).points, -8, 1, 0);
    assert_point(snap(world, (sl_snap_query){.height = 2}, FLOATS(3, 1, 0)).points, 0, 1, 0);
    assert_point(snap(world, (sl_snap_query){.radius = 0.9F}, FLOATS(3, 1, 0)).points, 3, 1, 0);
    assert_point(snap(world, (sl_snap_query){.radius = 1}, FLOATS(3, 1, 0)).points, -1, 1, 0);
}

static void it_leaves_a_slot_by_its_open_end(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_wall(&builder, -0.4F, -3, 10, 0, 3);
    builder_wall(&builder, 0.4F, -3, 10, 0, 3);
    assert_point(snap(builder_world(&builder), person, FLOATS(0, 0, 0)).points, 0, -3.3F, 0);
}

static void on_a_slope_the_capsule_rests_on_the_ground_and_stays(void **state) {
    builder_ramp(&builder, 0, 8, -4, 4, 0, 6);
    sl_world *world = builder_world(&builder);
    float feet[3];
    memcpy(feet, snap(world, person, FLOATS(4, 1, 3)).points, sizeof feet);
    assert_point(feet, 4, 1, 3.125F);
    assert_memory_equal(snap(world, person, feet).points, feet, sizeof feet);
    sl_snap_query gentle = person;
    gentle.max_slope_degrees = (sl_optional_float){true, 30};
    assert_int_equal(snap(world, gentle, feet).statuses[0], SL_GROUND_NONE);
}

static void by_default_it_is_not_put_where_a_move_would_slide(void **state) {
    builder_floor(&builder, -4, 0, -4, 4, 0);
    builder_ramp(&builder, 0, 4, -4, 4, 0, 6);
    sl_world *world = builder_world(&builder);
    assert_true(snap(world, person, FLOATS(2, 1, 3)).points[0] < 0);
    sl_snap_query climber = person;
    climber.max_slope_degrees = (sl_optional_float){true, 60};
    assert_near(snap(world, climber, FLOATS(2, 1, 3)).points[0], 2, 1e-3);
    sl_random_points_query query = {.distance = 9, .points_each = 50, .radius = 0.5F};
    sl_random_points_result result = random_points(world, query, FLOATS(-1, 0, 0));
    assert_int_equal(result.point_count, 50);
    for (size_t i = 0; i < result.point_count; i++) {
        assert_true(result.points[3 * i] < 0);
    }
}

enum {
    ROUGH_PLACES = 200
};

static void assert_all_stand(const sl_world *world, const sl_snap_query *body, const float *given,
                             size_t count) {
    static const float still[3 * ROUGH_PLACES];
    float feet[3 * ROUGH_PLACES];
    memcpy(feet, given, 3 * count * sizeof *feet);
    sl_move_query rest = {feet,
                          still,
                          count,
                          body->radius,
                          body->height,
                          .step = body->step,
                          .max_slope_degrees = body->max_slope_degrees};
    sl_move_result moved;
    assert_int_equal(sl_world_move(world, scratch, &rest, &moved, NULL), SL_OK);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(moved.statuses[i], SL_MOVE_GROUNDED);
    }
}

static void a_move_stands_wherever_it_is_put_on_rough_ground(void **state) {
    enum {
        SIDE = 12
    };
    rng random = rng_seeded(3);
    float heights[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE;
        int row = i / SIDE;
        heights[row][column] = rng_between(&random, 0, rng_below(&random, 4) ? 0.2 : 1.5);
        float x = (float)column;
        float y = (float)row;
        if (row > 0 && column > 0) {
            const float *near = &heights[row - 1][column - 1];
            const float *far = &heights[row][column - 1];
            builder_polygon(
                &builder,
                FLOATS(x - 1, y - 1, near[0], x, y - 1, near[1], x, y, far[1], x - 1, y, far[0]),
                4);
        }
    }
    sl_world *world = builder_world(&builder);
    for (int round = 0; round < 2; round++) {
        sl_snap_query body = {
            .radius = 0.3F, .height = 1.8F, .step = 0.4F, .max_slope_degrees = {round == 1, 35}};
        for (int i = 0; i < ROUGH_PLACES; i++) {
            const float *point =
                FLOATS(rng_between(&random, 1, 10), rng_between(&random, 1, 10), 1.5F);
            assert_all_stand(world, &body, snap(world, body, point).points, 1);
        }
        sl_random_points_query query = {.distance = 9,
                                        .points_each = ROUGH_PLACES,
                                        .step = body.step,
                                        .height = body.height,
                                        .radius = body.radius,
                                        .max_slope_degrees = body.max_slope_degrees};
        float start[3];
        memcpy(start, snap(world, body, FLOATS(5, 5, 1.5F)).points, sizeof start);
        sl_random_points_result found = random_points(world, query, start);
        assert_int_equal(found.point_count, ROUGH_PLACES);
        assert_all_stand(world, &body, found.points, found.point_count);
    }
}

static void with_a_step_it_stands_on_narrow_stairs(void **state) {
    for (int i = 0; i < 20; i++) {
        builder_box((sl_box){{0.3F * (float)i, -2, -1}, {8, 2, 0.2F * (float)i}});
    }
    sl_world *world = builder_world(&builder);
    assert_true(snap(world, person, FLOATS(3.05F, 0, 2)).distances[0] > 2 ||
                snap(world, person, FLOATS(3.05F, 0, 2)).statuses[0] == SL_GROUND_NONE);
    sl_snap_query climber = person;
    climber.step = 0.3F;
    /* The next stair's edge is 0.25 away and 0.2 up. */
    assert_point(snap(world, climber, FLOATS(3.05F, 0, 2)).points, 3.05F, 0,
                 2.2F + sqrtf(0.25F - 0.0625F) - 0.5F);
}

static void it_is_taken_out_of_a_solid_and_never_put_in_one(void **state) {
    builder_floor(&builder, -20, 20, -20, 20, 0);
    builder_box((sl_box){{0, 0, -1}, {10, 10, 12}});
    /* A deck is seen from behind too, and is no solid. */
    builder_floor(&builder, -20, -5, -20, 20, 3);
    sl_world *world = builder_world(&builder);
    assert_point(snap(world, person, FLOATS(3, 5, 0.5F)).points, -0.5F, 5, 0);
    assert_point(snap(world, person, FLOATS(5, 5, 11)).points, 5, 5, 12);
    assert_point(snap(world, person, FLOATS(-10, 5, 0.5F)).points, -10, 5, 0);
    sl_snap_query through = person;
    through.through_walls = true;
    assert_point(snap(world, through, FLOATS(3, 5, -3)).points, -0.5F, 5, 0);
}

/* A top and four sides that face outward, each an object of its own. */
static void add_cover(float x, bool has_inner_faces) {
    static const int faces[5][4] = {
        {0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {4, 5, 7, 6}};
    for (int i = 0; i < (has_inner_faces ? 10 : 5); i++) {
        float quad[4][3];
        for (int j = 0; j < 4; j++) {
            int corner = faces[i % 5][i < 5 ? j : 3 - j];
            memcpy(quad[j],
                   FLOATS(corner & 1 ? x + 4 : x, corner & 2 ? 4.0F : 0, corner & 4 ? 8.0F : 0),
                   sizeof *quad);
        }
        builder_polygon(&builder, *quad, 4)->flags = SL_OBJECT_SOLID;
    }
}

static void assert_fits(const sl_world *world, const float feet[3], bool fits) {
    sl_sweep_query query = {feet, feet, 1, .radius = person.radius, .height = person.height};
    sl_sweep_result swept;
    assert_int_equal(sl_world_sweep(world, scratch, &query, &swept, NULL), SL_OK);
    assert_int_equal(swept.statuses[0], fits ? SL_SWEEP_CLEAR : SL_SWEEP_INSIDE);
    assert_int_equal(snap(world, person, feet).distances[0] == 0, fits);
}

static void a_sweep_agrees_on_what_is_inside(void **state) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
    add_cover(0, false);
    add_cover(10, true);
    /* A hut of such sheets, with a doorway beside a corner. */
    add_cover(-10, false);
    builder.objects.items[builder.scene.object_count - 4].mesh.vertices =
        FLOATS(-6, 1, 0, -6, 4, 0, -6, 4, 8, -6, 0, 8);
    /* A box without its bottom, in one object. */
    float crate[36 * 3];
    box_triangles((sl_box){{20, 0, 0}, {24, 4, 8}}, crate);
    sl_object *object = builder_box((sl_box){{20, 0, 0}, {24, 4, 8}});
    size_t count = 0;
    for (const float *face = crate; face < crate + COUNT_OF(crate); face += 9) {
        if (face[2] + face[5] + face[8] > 0) {
            memmove(&crate[9 * count++], face, 9 * sizeof *face);
        }
    }
    object->mesh = (sl_mesh){crate, 3 * count, .triangle_count = count};
    /* A solid with another in it, and a deck. */
    builder_box((sl_box){{30, 0, -1}, {36, 4, 8}});
    builder_box((sl_box){{34, 1, 0}, {35, 3, 3}});
    builder_floor(&builder, 40, 44, 0, 4, 8);
    sl_world *world = builder_world(&builder);
    assert_fits(world, FLOATS(2, 2, 0), false);
    assert_fits(world, FLOATS(1, 2.5F, 0), false);
    assert_fits(world, FLOATS(-9, 2, 0), true);
    assert_fits(world, FLOATS(12, 2, 0), true);
    assert_fits(world, FLOATS(22, 2, 0), false);
    assert_fits(world, FLOATS(32, 2, 0), false);
    assert_fits(world, FLOATS(42, 2, 0), true);
    assert_fits(world, FLOATS(7, 2, 0), true);
}

static void a_brush_is_solid_without_its_faces(void **state) {
    static const double planes[] = {1, 1, 0, -4};
    static const double moved[12] = {1, 0, 0, 100, 0, 1, 0, 0, 0, 0, 1, 0};
    sl_object *floor = builder_floor(&builder, -10, 10, -10, 10, 0);
    floor->placement = moved;
    floor->brushes =
        (sl_brushes){1, FLOATS(-20, -20, 0, 20, 20, 5), (const uint32_t[]){1}, planes, 1};
    assert_point(snap(builder_world(&builder), person, FLOATS(100, 0, 0)).points, 102, 2, 0);
    floor->brushes.plane_counts = (const uint32_t[]){2};
    assert_contains(builder_refusal(&builder, SL_INVALID), "more than its 1 planes");
    floor->brushes.bounds = NULL;
    assert_contains(builder_refusal(&builder, SL_INVALID), "points to none");
}

static void it_is_not_put_on_the_roof_of_an_indoor_object(void **state) {
    builder_room(&builder, "hall", (sl_box){{0, 0, 0}, {10, 10, 3}});
    builder_floor(&builder, 0, 10, 0, 10, 0)->flags |= SL_OBJECT_INDOORS;
    sl_object *roof = builder_box((sl_box){{0, 0, 3}, {10, 10, 4}});
    assert_point(snap(builder_world(&builder), person, FLOATS(5, 4, 6)).points, 5, 4, 4);
    roof->flags |= SL_OBJECT_INDOORS;
    assert_point(snap(builder_world(&builder), person, FLOATS(5, 4, 6)).points, 5, 4, 0);
}

static void it_stays_in_the_clusters_where_no_wall_ends_them(void **state) {
    builder_room(&builder, "hall", (sl_box){{0, 0, 0}, {10, 10, 3}});
    builder_floor(&builder, -50, 50, -50, 50, 0)->flags |= SL_OBJECT_INDOORS;
    sl_world *world = builder_world(&builder);
    assert_point(snap(world, person, FLOATS(20, 4, 0)).points, 9.504F, 4, 0);
    assert_point(snap(world, person, FLOATS(9.9F, 9.9F, 0)).points, 9.504F, 9.504F, 0);
}

static void it_is_brought_indoors_from_a_cluster_that_reaches_outside(void **state) {
    builder_room(&builder, "hall", (sl_box){{0, 0, -5}, {30, 10, 3}});
    builder_floor(&builder, 0, 10, 0, 10, 0)->flags |= SL_OBJECT_INDOORS;
    builder_wall(&builder, 10, -50, 50, -50, 50);
    /* A duct that is too low for it has a floor and a ceiling, so it is not outside. */
    builder_floor(&builder, 10, 15, 0, 10, 0)->flags |= SL_OBJECT_INDOORS;
    builder_box((sl_box){{10, 0, 1}, {15, 10, 50}})->flags |= SL_OBJECT_INDOORS;
    sl_world *world = builder_world(&builder);
    assert_point(snap(world, person, FLOATS(20, 4, 0)).points, 9.5F, 4, 0);
    assert_int_equal(snap(world, person, FLOATS(11, 4, 0.5F)).statuses[0], SL_GROUND_NONE);
}

static void movers_are_in_its_way_unless_they_are_ignored(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    sl_instance *instance = new_instance(builder_world(&builder));
    const sl_world *world = sl_instance_world(instance);
    put_mover(instance, 7, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{-3, -3, 0}, {3, 3, 4}});
    sl_snap_query query = person;
    query.count = 2;
    query.bodies = (sl_objects){.movers = (const uint64_t[]){8, 7}, .mover_count = 2};
    sl_snap_result result = snap(world, query, FLOATS(1, 0, 0, 1, 0, 0));
    assert_point(result.points, 3.5F, 0, 0);
    assert_point(&result.points[3], 1, 0, 0);
}

static void y_may_be_up(void **state) {
    builder.scene.up = SL_AXIS_Y;
    builder_box((sl_box){{-10, -1, -10}, {10, 0, 10}});
    builder_box((sl_box){{0, -1, 1}, {9, 9, 9}});
    assert_point(snap(builder_world(&builder), person, FLOATS(5, 1, 3)).points, 5, 0, 0.5F);
}

static void a_bad_body_is_refused(void **state) {
    builder_floor(&builder, 0, 1, 0, 1, 0);
    sl_snap_query query = {FLOATS(0, 0, 0), 1, .radius = -1};
    sl_error error;
    assert_int_equal(
        sl_world_snap(builder_world(&builder), scratch, &query, &(sl_snap_result){0}, &error),
        SL_INVALID);
    assert_contains(error.message, "the radius is -1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_keeps_its_radius_from_walls_and_corners),
        scene_test(it_needs_headroom),
        scene_test(it_leaves_a_slot_by_its_open_end),
        scene_test(on_a_slope_the_capsule_rests_on_the_ground_and_stays),
        scene_test(by_default_it_is_not_put_where_a_move_would_slide),
        scene_test(a_move_stands_wherever_it_is_put_on_rough_ground),
        scene_test(with_a_step_it_stands_on_narrow_stairs),
        scene_test(it_is_taken_out_of_a_solid_and_never_put_in_one),
        scene_test(a_sweep_agrees_on_what_is_inside),
        scene_test(a_brush_is_solid_without_its_faces),
        scene_test(it_is_not_put_on_the_roof_of_an_indoor_object),
        scene_test(it_stays_in_the_clusters_where_no_wall_ends_them),
        scene_test(it_is_brought_indoors_from_a_cluster_that_reaches_outside),
        scene_test(movers_are_in_its_way_unless_they_are_ignored),
        scene_test(y_may_be_up),
        scene_test(a_bad_body_is_refused),
    };
    return run_on_every_path(tests);
}
