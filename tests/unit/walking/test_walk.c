/* Walks through small scenes whose right answers are plain to see. */
#include "fixture.h"

static const sl_walk_query person = {.step = 0.5F, .height = 1.8F, .ids = true, .paths = true};

static sl_walk_query wide(float radius, bool slide) {
    sl_walk_query query = person;
    query.radius = radius;
    query.slide = slide;
    return query;
}

static void it_keeps_to_a_ramp_over_a_false_floor(void **state) {
    builder_ramp(&builder, 0, 20, 0, 10, 0, 10);
    builder_floor(&builder, -50, 50, -50, 50, -200);
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, person, FLOATS(2, 5, 1), FLOATS(12, 5, 1)), SL_WALK_REACHED, 12, 5, 6);
    assert_end(walk(world, (sl_walk_query){0}, FLOATS(2, 5, 1), FLOATS(12, 5, 1)), SL_WALK_REACHED,
               12, 5, 6);
    assert_end(walk(world, person, FLOATS(2, 5, 1), FLOATS(1e9F, 5, 1)), SL_WALK_LEDGE, 20, 5, 10);
}

static void it_stays_on_its_storey(void **state) {
    builder_floor(&builder, 0, 20, -2, 2, 0);
    builder_floor(&builder, 10, 20, -2, 2, 4);
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, person, FLOATS(2, 0, 0), FLOATS(15, 0, 4)), SL_WALK_REACHED, 15, 0, 0);
    assert_end(walk(world, person, FLOATS(15, 0, 4), FLOATS(2, 0, 0)), SL_WALK_LEDGE, 10, 0, 4);
    sl_walk_query jumper = person;
    jumper.drop = (sl_optional_float){true, 4};
    sl_walk_result result = walk(world, jumper, FLOATS(15, 0, 4), FLOATS(2, 0, 0));
    assert_end(result, SL_WALK_REACHED, 2, 0, 0);
    assert_int_equal(result.first_points[1], 4);
    assert_point(&result.points[0], 15, 0, 4);
    assert_point(&result.points[3], 10, 0, 4);
    assert_point(&result.points[6], 10, 0, 0);
}

static void a_hidden_floor_does_not_break_a_fall(void **state) {
    builder_floor(&builder, 0, 5, -2, 2, 2);
    builder_floor(&builder, 0, 5.0001F, -2, 2, 1);
    builder_floor(&builder, 0, 10, -2, 2, 0);
    sl_walk_query query = {.drop = {true, 1.5F}};
    assert_end(walk(builder_world(&builder), query, FLOATS(1, 0, 2), FLOATS(9, 0, 0)),
               SL_WALK_LEDGE, 5, 0, 2);
}

static void walls_stop_it_from_either_side(void **state) {
    builder_floor(&builder, 0, 10, -5, 5, 0);
    builder_wall(&builder, 5, -5, 5, 0, 3);
    sl_world *world = builder_world(&builder);
    sl_walk_result result = walk(world, person, FLOATS(1, 0, 0), FLOATS(9, 0, 0));
    assert_end(result, SL_WALK_WALL, 5, 0, 0);
    assert_true(result.ends[0] < 5);
    assert_point(result.stop_normals, -1, 0, 0);
    assert_int_equal(result.stop_objects[0], 1);
    assert_int_equal(result.objects[0], 0);
    assert_end(walk(world, (sl_walk_query){0}, FLOATS(9, 0, 0), FLOATS(1, 0, 0)), SL_WALK_WALL, 5,
               0, 0);
    assert_end(walk(world, wide(0.5F, false), FLOATS(1, 0, 0), FLOATS(9, 4, 0)), SL_WALK_WALL, 4.5F,
               1.75F, 0);
    assert_end(walk(world, wide(0.5F, true), FLOATS(1, 0, 0), FLOATS(9, 4, 0)), SL_WALK_WALL, 4.5F,
               4, 0);
    /* Too near already: it may keep its distance or leave, and no more. */
    assert_end(walk(world, wide(0.5F, false), FLOATS(4.8F, -4, 0), FLOATS(4.8F, 4, 0)),
               SL_WALK_REACHED, 4.8F, 4, 0);
    assert_end(walk(world, wide(0.5F, false), FLOATS(4.8F, 0, 0), FLOATS(4.9F, 0, 0)), SL_WALK_WALL,
               4.8F, 0, 0);
    /* Right on the wall, it is in front. */
    assert_end(walk(world, person, FLOATS(5, 0, 0), FLOATS(6, 0, 0)), SL_WALK_REACHED, 6, 0, 0);
    assert_end(walk(world, person, FLOATS(5, 0, 0), FLOATS(4, 0, 0)), SL_WALK_WALL, 5, 0, 0);
}

static void pushing_at_a_wall_never_gets_through(void **state) {
    builder_floor(&builder, 900, 1100, 900, 1100, 0);
    builder_polygon(&builder, FLOATS(900, 930, 0, 1100, 1070, 0, 1100, 1070, 3, 900, 930, 3), 4);
    sl_world *world = builder_world(&builder);
    float here[3] = {950, 960, 0};
    for (int i = 0; i < 3000; i++) {
        sl_walk_result result =
            walk(world, wide(0, true), here, FLOATS(here[0] + 0.01F, here[1] + 0.03F, 0));
        memcpy(here, result.ends, sizeof here);
        assert_true(here[1] - 1000.0 < 0.7 * (here[0] - 1000.0));
    }
    assert_true(here[0] > 1000);
}

static void sliding_ends_in_a_corner(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_wall(&builder, 5, 0, 10, 0, 3);
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, wide(0.5F, true), FLOATS(1, 5, 0), FLOATS(20, 15, 0)), SL_WALK_LEDGE,
               4.5F, 10, 0);
    assert_end(walk(world, wide(0, true), FLOATS(6, 5, 0), FLOATS(16, 8, 0)), SL_WALK_LEDGE, 10, 8,
               0);
}

static void a_gap_passes_only_what_fits(void **state) {
    builder_floor(&builder, 0, 10, -5, 5, 0);
    builder_wall(&builder, 5, -5, -0.5F, 0, 3);
    builder_wall(&builder, 5, 0.5F, 5, 0, 3);
    builder_wall(&builder, 5, -0.5F, 0.5F, 2, 3);
    sl_world *world = builder_world(&builder);
    const float *from = FLOATS(1, 0, 0);
    const float *to = FLOATS(9, 0, 0);
    sl_walk_query query = wide(0.5F, false);
    query.height = 2;
    assert_end(walk(world, query, from, to), SL_WALK_REACHED, 9, 0, 0);
    query.height = 2.01F;
    assert_end(walk(world, query, from, to), SL_WALK_WALL, 4.5F, 0, 0);
    assert_end(walk(world, wide(1.3F, false), from, to), SL_WALK_WALL, 3.8F, 0, 0);
}

static void a_sinking_ceiling_stops_its_head(void **state) {
    builder_floor(&builder, 0, 10, -5, 5, 0);
    builder_ramp(&builder, 10, 0, -5, 5, 1, 3);
    assert_end(walk(builder_world(&builder), person, FLOATS(1, 0, 0), FLOATS(9, 0, 0)),
               SL_WALK_WALL, 6, 0, 0);
}

static void stairs_are_no_wall_to_a_wide_walker(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    for (int i = 0; i < 10; i++) {
        float x = 0.25F * (float)i;
        builder_wall(&builder, x, -5, 5, x, x + 0.25F);
        builder_floor(&builder, x, i < 9 ? x + 0.25F : 6, -5, 5, x + 0.25F);
    }
    sl_world *world = builder_world(&builder);
    sl_walk_query query = wide(0.8F, false);
    query.step = 0.25F;
    assert_end(walk(world, query, FLOATS(-3, -4, 0), FLOATS(5, 4, 0)), SL_WALK_REACHED, 5, 4, 2.5F);
    assert_end(walk(world, query, FLOATS(5, 4, 2.5F), FLOATS(-3, -4, 0)), SL_WALK_REACHED, -3, -4,
               0);
    assert_end(walk(world, query, FLOATS(1.1F, -4, 1.25F), FLOATS(1.1F, 4, 0)), SL_WALK_REACHED,
               1.1F, 4, 1.25F);
    assert_int_equal(walk(world, query, FLOATS(-3, 0, 0), FLOATS(5, 0, 0)).point_count, 22);
    query.step = 0.24F;
    assert_end(walk(world, query, FLOATS(-3, 0, 0), FLOATS(5, 0, 0)), SL_WALK_WALL, -0.8F, 0, 0);
}

static void the_slope_limit_spares_a_bevel(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    builder_ramp(&builder, 0, 0.2F, -5, 0, 0, 0.3F);
    builder_floor(&builder, 0.2F, 4, -5, 0, 0.3F);
    builder_ramp(&builder, 0, 4, 0, 5, 0, 6);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.max_slope_degrees = (sl_optional_float){true, 50};
    assert_end(walk(world, query, FLOATS(-2, 2, 0), FLOATS(2, 2, 0)), SL_WALK_SLOPE, 0, 2, 0);
    assert_end(walk(world, query, FLOATS(-2, 2, 0), FLOATS(0.1F, 2, 0)), SL_WALK_SLOPE, 0, 2, 0);
    assert_end(walk(world, query, FLOATS(-2, -2, 0), FLOATS(2, -2, 0)), SL_WALK_REACHED, 2, -2,
               0.3F);
    assert_end(walk(world, query, FLOATS(-2, -2, 0), FLOATS(0.1F, -2, 0)), SL_WALK_REACHED, 0.1F,
               -2, 0.15F);
    assert_end(walk(world, query, FLOATS(0.1F, -2, 0.15F), FLOATS(2, -2, 0)), SL_WALK_REACHED, 2,
               -2, 0.3F);
    query.slide = true;
    assert_end(walk(world, query, FLOATS(-2, 1, 0), FLOATS(2, 4, 0)), SL_WALK_SLOPE, 0, 4, 0);
    query.max_slope_degrees.value = 60;
    assert_end(walk(world, query, FLOATS(-2, 2, 0), FLOATS(2, 2, 0)), SL_WALK_REACHED, 2, 2, 3);
}

static void a_steep_bevel_does_not_lengthen_the_drop(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0.525F);
    builder_ramp(&builder, 0, 0.1F, -5, 5, 0.525F, 0);
    builder_floor(&builder, 0.1F, 5, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.max_slope_degrees = (sl_optional_float){true, 45};
    assert_end(walk(world, query, FLOATS(-1, 0, 0.525F), FLOATS(1, 0, 0)), SL_WALK_SLOPE, 0, 0,
               0.525F);
    query.step = 0.525F;
    assert_end(walk(world, query, FLOATS(-1, 0, 0.525F), FLOATS(1, 0, 0)), SL_WALK_REACHED, 1, 0,
               0);
    assert_end(walk(world, query, FLOATS(1, 0, 0), FLOATS(-1, 0, 0)), SL_WALK_REACHED, -1, 0,
               0.525F);
}

/* The bevel is longer than a step, and the body's rim is already over the next one. */
static void bevelled_stairs_do_not_stop_a_wide_walker(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    builder_ramp(&builder, 0, 0.1F, -5, 5, 0, 0.45F);
    builder_floor(&builder, 0.1F, 0.2F, -5, 5, 0.45F);
    builder_ramp(&builder, 0.2F, 0.9F, -5, 5, 0.45F, 0.9F);
    builder_floor(&builder, 0.9F, 5, -5, 5, 0.9F);
    sl_walk_query query = person;
    query.radius = 1;
    query.max_slope_degrees = (sl_optional_float){true, 20};
    assert_end(walk(builder_world(&builder), query, FLOATS(-0.1F, 0, 0), FLOATS(3, 0, 0)),
               SL_WALK_REACHED, 3, 0, 0.9F);
}

static void a_slope_behind_a_kerb_is_the_reason_however_the_kerb_leans(void **state) {
    for (int leans = 0; leans < 2; leans++) {
        float y = 10 * (float)leans;
        float top = 0.02F * (float)leans;
        builder_floor(&builder, -5, 0, y - 2, y + 2, 0);
        builder_ramp(&builder, 0, top, y - 2, y + 2, 0, 0.25F);
        builder_ramp(&builder, top, 2, y - 2, y + 2, 0.25F, 3);
    }
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.max_slope_degrees = (sl_optional_float){true, 45};
    assert_end(walk(world, query, FLOATS(-1, 0, 0), FLOATS(1, 0, 0)), SL_WALK_SLOPE, 0, 0, 0);
    assert_end(walk(world, query, FLOATS(-1, 10, 0), FLOATS(1, 10, 0)), SL_WALK_SLOPE, 0, 10, 0);
}

static void a_leaning_wall_is_not_climbed(void **state) {
    builder_floor(&builder, -5, 5, -5, 5, 0);
    builder_ramp(&builder, 0, 0.3F, -5, 5, 0, 3);
    assert_end(walk(builder_world(&builder), person, FLOATS(-2, 0, 0), FLOATS(2, 0, 0)),
               SL_WALK_WALL, 0, 0, 0);
}

/* The cliff leans for less than the drop, and is upright from there down. */
static void a_leaning_cliff_does_not_lengthen_the_drop(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 5);
    builder_ramp(&builder, 0, 0.005F, -5, 5, 5, 3);
    builder_wall(&builder, 0.005F, -5, 5, 0, 3);
    builder_floor(&builder, 0, 5, -5, 5, 1.9F);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, 3};
    assert_end(walk(world, query, FLOATS(-2, 0, 5), FLOATS(2, 4, 0)), SL_WALK_LEDGE, 0, 2, 5);
}

/* Half way down the steep face is a tread that is too thin to stand on. */
static void a_walker_that_is_stopped_goes_back_to_walkable_ground(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 2);
    builder_ramp(&builder, 0, 0.1F, -5, 5, 2, 1.6F);
    builder_floor(&builder, 0.1F, 0.10001F, -5, 5, 1.6F);
    builder_ramp(&builder, 0.1F, 0.5F, -5, 5, 1.6F, 0);
    builder_floor(&builder, 0, 5, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, INFINITY};
    query.max_slope_degrees = (sl_optional_float){true, 46};
    assert_end(walk(world, query, FLOATS(-1, 0, 2), FLOATS(0.3F, 0, 0)), SL_WALK_SLOPE, 0, 0, 2);
}

/* The line crosses the tip of a shelf that sticks out of a 76 degree face. Where the tip is too
 * thin to stand on, the walker must go back past the face as well. */
static void the_tip_of_a_shelf_does_not_leave_it_on_a_steep_face(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 2);
    builder_ramp(&builder, 0, 0.5F, -5, 5, 2, 0);
    builder_triangles(&builder, FLOATS(0.08F, 0, 1.7F, 0.1F, 1, 1.7F, 0.08F, 1, 1.7F), 1);
    builder_floor(&builder, 0.5F, 5, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, INFINITY};
    query.max_slope_degrees = (sl_optional_float){true, 46};
    for (int i = 1; i <= 20; i++) {
        float y = 0.001F * (float)i;
        assert_end(walk(world, query, FLOATS(-1, y, 2), FLOATS(0.4F, y, 0)), SL_WALK_SLOPE, 0, y,
                   2);
    }
    assert_end(walk(world, query, FLOATS(-1, 0.1F, 2), FLOATS(0.4F, 0.1F, 0)), SL_WALK_SLOPE,
               0.082F, 0.1F, 1.7F);
}

static void it_does_not_end_half_way_down_a_leaning_cliff(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 3);
    builder_ramp(&builder, 0, 0.3F, -5, 5, 3, 0);
    builder_floor(&builder, 0.3F, 5, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, INFINITY};
    assert_end(walk(world, query, FLOATS(-1, 0, 3), FLOATS(0.2F, 0, 0)), SL_WALK_LEDGE, 0, 0, 3);
    assert_end(walk(world, query, FLOATS(-1, 0, 3), FLOATS(1, 0, 0)), SL_WALK_REACHED, 1, 0, 0);
}

/* The line runs along a wall that leans over a pit. */
static void a_leaning_wall_does_not_carry_it_over_a_pit(void **state) {
    builder_floor(&builder, -5, 5, -5, 0, 0);
    builder_floor(&builder, -5, 5, 4, 9, 0);
    builder_ramp(&builder, 0, 1, 0, 4, 4, -6);
    sl_walk_query query = person;
    query.drop = (sl_optional_float){true, INFINITY};
    assert_end(walk(builder_world(&builder), query, FLOATS(0.8F, -1, 0), FLOATS(0.8F, 6, 0)),
               SL_WALK_LEDGE, 0.8F, 0, 0);
}

static void it_does_not_stride_up_into_a_ceiling(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 0);
    builder_ramp(&builder, 0, 0.02F, -5, 5, 0, 0.2F);
    builder_floor(&builder, 0.02F, 5, -5, 5, 0.2F);
    builder_box((sl_box){{-5, -5, 1.9F}, {5, 5, 2}});
    assert_end(walk(builder_world(&builder), person, FLOATS(-1, 0, 0), FLOATS(0.021F, 0, 0)),
               SL_WALK_WALL, 0, 0, 0);
}

/* The slab is no ground. Its top is 4 mm over the step from the mat, and 24 from the floor. */
static void the_step_is_met_to_within_the_tolerance(void **state) {
    builder_floor(&builder, -5, 5, -5, 5, 0);
    builder_floor(&builder, -5, 0, -5, 5, 0.02F);
    builder_box((sl_box){{-2, -2, 0}, {2, 2, 0.524F}})->flags = SL_OBJECT_BLOCKS_MOVEMENT;
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, person, FLOATS(-3, 0, 0.02F), FLOATS(1, 0, 0)), SL_WALK_LEDGE, 0, 0,
               0.02F);
    assert_end(walk(world, person, FLOATS(3, 0, 0), FLOATS(1, 0, 0)), SL_WALK_WALL, 2, 0, 0);
}

static void a_floor_behind_a_wall_does_not_carry_it_along(void **state) {
    builder_floor(&builder, -5, 0, -5, 0, 0);
    builder_floor(&builder, -5, 0, 2, 5, 0);
    builder_floor(&builder, 0, 5, -5, 5, 0);
    builder_wall(&builder, 0, -5, 5, 0, 3);
    assert_end(walk(builder_world(&builder), wide(0, true), FLOATS(-1, -4, 0), FLOATS(9, 4, 0)),
               SL_WALK_LEDGE, 0, 0, 0);
}

static void surfaces_and_layers_choose_the_ground(void **state) {
    builder_surfaces(&builder, 2);
    builder_floor(&builder, 2, 3, -5, 5, 0)->surface = 1;
    builder_floor(&builder, 0, 5, -5, 5, 0);
    builder_floor(&builder, 5, 10, -5, 5, 0)->surface = 1;
    builder_wall(&builder, 7, -5, 5, 0, 3)->layers = 2;
    builder_wall(&builder, 8, -5, 5, 0, 3)->flags = SL_OBJECT_BLOCKS_SIGHT;
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.layers = (sl_optional_mask){true, 1};
    sl_walk_result result = walk(world, query, FLOATS(1, 0, 0), FLOATS(9, 0, 0));
    assert_end(result, SL_WALK_REACHED, 9, 0, 0);
    assert_int_equal(result.surfaces[0], 1);
    query.surfaces = (const int32_t[]){0};
    query.surface_count = 1;
    assert_end(walk(world, query, FLOATS(1, 0, 0), FLOATS(4, 0, 0)), SL_WALK_SURFACE, 2, 0, 0);
    result = walk(world, query, FLOATS(4, 0, 0), FLOATS(5.001F, 0, 0));
    assert_end(result, SL_WALK_SURFACE, 5, 0, 0);
    assert_int_equal(result.surfaces[0], 0);
    query.slide = true;
    assert_end(walk(world, query, FLOATS(4, 0, 0), FLOATS(9, 4, 0)), SL_WALK_SURFACE, 5, 4, 0);
}

static void cracks_neither_stop_nor_swallow_it(void **state) {
    builder_floor(&builder, 0, 5, -5, 5, 3);
    builder_floor(&builder, 5.004F, 8, -5, 5, 3);
    builder_floor(&builder, 8.05F, 10, -5, 5, 3);
    builder_floor(&builder, 0, 10, -5, 5, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = {.drop = {true, INFINITY}};
    assert_end(walk(world, query, FLOATS(1, 0, 3), FLOATS(7, 1, 3)), SL_WALK_REACHED, 7, 1, 3);
    assert_end(walk(world, query, FLOATS(5.002F, -4, 3), FLOATS(5.002F, 4, 3)), SL_WALK_REACHED,
               5.002F, 4, 3);
    assert_end(walk(world, query, FLOATS(1, 0, 3), FLOATS(9, 0, 3)), SL_WALK_REACHED, 9, 0, 0);
}

/* The floor below is nearer than its height, so a start that missed the edge would settle there. */
static void no_step_ends_where_the_next_would_fall_off_a_ledge(void **state) {
    builder_floor(&builder, -9, 0, -9, 9, 1);
    builder_floor(&builder, -9, 9, -9, 9, 0);
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 20; i++) {
        float past = 0.00025F * (float)i;
        sl_walk_result result = walk(world, person, FLOATS(-1, -1, 1), FLOATS(past, 0, 1));
        const float end[3] = {result.ends[0], result.ends[1], result.ends[2]};
        assert_end(walk(world, person, end, FLOATS(-2, 0, 1)), SL_WALK_REACHED, -2, 0, 1);
    }
}

static void a_slide_ends_on_the_ground_itself(void **state) {
    builder_floor(&builder, 0, 4, 0, 4, 0);
    sl_world *world = builder_world(&builder);
    sl_walk_query query = person;
    query.slide = true;
    sl_walk_result result = walk(world, query, FLOATS(3, 1, 0), FLOATS(9, 4.002F, 0));
    assert_end(result, SL_WALK_LEDGE, 4, 4, 0);
    const float end[3] = {result.ends[0], result.ends[1], result.ends[2]};
    assert_int_equal(ground(world, (sl_ground_query){0}, end).statuses[0], SL_GROUND_FOUND);
}

static void a_crack_at_the_foot_of_a_wall_is_not_stood_in(void **state) {
    builder_floor(&builder, -5, -0.002F, -5, 2.33F, 0);
    builder_floor(&builder, -5, -0.002F, 2.33F, 5, 0);
    builder_wall(&builder, 0, -5, 5, 0, 3);
    builder_floor(&builder, 0, 5, -5, 5, 0.006F);
    sl_world *world = builder_world(&builder);
    sl_walk_result result = walk(world, person, FLOATS(-0.02F, 1, 0), FLOATS(0.02F, 4, 0));
    assert_int_equal(result.statuses[0], SL_WALK_WALL);
    const float end[3] = {result.ends[0], result.ends[1], result.ends[2]};
    assert_int_equal(ground(world, (sl_ground_query){0}, end).statuses[0], SL_GROUND_FOUND);
}

static void it_walks_along_seams_and_borders(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, person, FLOATS(0, 0, 0), FLOATS(10, 10, 0)), SL_WALK_REACHED, 10, 10, 0);
    assert_end(walk(world, person, FLOATS(0, 0, 0), FLOATS(20, 20, 0)), SL_WALK_LEDGE, 10, 10, 0);
    assert_end(walk(world, person, FLOATS(0, 0, 0), FLOATS(20, 0, 0)), SL_WALK_LEDGE, 10, 0, 0);
    assert_end(walk(world, person, FLOATS(3, 3, 1), FLOATS(3, 3, 9)), SL_WALK_REACHED, 3, 3, 0);
}

static void doors_and_movers_are_in_the_way(void **state) {
    builder_floor(&builder, 0, 10, -5, 5, 0);
    builder_wall(&builder, 8, -5, 5, 0, 3)->flags |= SL_OBJECT_MOVABLE;
    builder_room(&builder, "a", (sl_box){{0, -5, 0}, {5, 5, 3}});
    builder_room(&builder, "b", (sl_box){{5, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{5, -5, 0}, {5, 5, 3}});
    sl_instance *instance = new_instance(builder_world(&builder));
    const sl_world *world = sl_instance_world(instance);
    const float *from = FLOATS(1, 0, 0);
    const float *to = FLOATS(9.5F, 0, 0);
    assert_end(walk(world, person, from, to), SL_WALK_WALL, 8, 0, 0);

    sl_update_result moved;
    sl_movers_update push = {SL_UPDATE_MOVE, 1, .objects = (const int32_t[]){1},
                             .positions = FLOATS(1, 0, 0)};
    assert_int_equal(sl_instance_set_movers(instance, scratch, &push, &moved, NULL), SL_OK);
    assert_end(walk(world, person, from, to), SL_WALK_WALL, 9, 0, 0);
    sl_walk_query query = person;
    query.ignored = (sl_objects){.objects = push.objects, .object_count = 1};
    assert_end(walk(world, query, from, to), SL_WALK_REACHED, 9.5F, 0, 0);

    sl_doors gate = {.names = (const char *[]){"gate"}, .name_count = 1};
    query.shut = gate;
    assert_end(walk(world, query, from, to), SL_WALK_WALL, 5, 0, 0);
    assert_int_equal(
        sl_instance_set_doors(instance, scratch, &(sl_doors_update){.shut = gate}, NULL), SL_OK);
    sl_walk_result result = walk(world, person, from, to);
    assert_end(result, SL_WALK_WALL, 5, 0, 0);
    assert_int_equal(result.stop_doors[0], 0);
    assert_int_equal(result.stop_objects[0], SL_NONE);
    assert_end(walk(builder.world, person, from, to), SL_WALK_WALL, 8, 0, 0);

    put_mover(instance, 7, SL_OBJECT_SOLID, (sl_box){{3, -1, 0}, {4, 1, 2}});
    put_mover(instance, 8, SL_OBJECT_SOLID, (sl_box){{2, -1, 0}, {3, 1, 0.4F}});
    put_mover(instance, 9, SL_OBJECT_BLOCKS_SIGHT, (sl_box){{1.5F, -1, 0}, {2, 1, 2}});
    result = walk(world, person, from, to);
    assert_end(result, SL_WALK_WALL, 3, 0, 0.4F);
    assert_int_equal(result.stop_movers[0], 7);
    assert_int_equal(result.movers[0], 8);
    assert_int_equal(result.objects[0], SL_MOVER);
    query = person;
    query.count = 2;
    query.bodies = (sl_objects){.movers = (const uint64_t[]){7, 8}, .mover_count = 2};
    result = walk(world, query, FLOATS(1, 0, 0, 1, 0, 0), FLOATS(9, 0, 0, 9, 0, 0));
    assert_point(&result.ends[0], 5, 0, 0);
    assert_point(&result.ends[3], 3, 0, 0);
}

static void a_bad_item_fails_alone(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    sl_walk_query query = person;
    query.count = 5;
    sl_walk_result result =
        walk(builder_world(&builder), query, FLOATS(NAN, 1, 0, 1, 1, 0, 1, 1, 5, 1, 1, -1, 1, 1, 0),
             FLOATS(2, 2, 0, 3e38F, 2, 0, 2, 2, 0, 2, 2, 0, 2, 2, 0));
    const uint8_t expected[] = {SL_WALK_INVALID, SL_WALK_INVALID, SL_WALK_NO_GROUND,
                                SL_WALK_NO_GROUND, SL_WALK_REACHED};
    assert_memory_equal(result.statuses, expected, sizeof expected);
    assert_true(isnan(result.ends[0]));
    assert_point(&result.ends[6], 1, 1, 5);
    assert_int_equal(result.triangles[2], SL_NONE);
    assert_int_equal(result.first_points[4], 0);
}

static void bad_options_fail_the_call(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    const struct {
        sl_walk_query query;
        const char *message;
    } cases[] = {
        {{.step = -1}, "the step is -1"},
        {{.drop = {true, NAN}}, "the drop is nan"},
        {{.radius = INFINITY}, "the radius is inf"},
        {{.step = 2, .height = 1}, "less than the step"},
        {{.max_slope_degrees = {true, 91}}, "slope limit"},
        {{.surfaces = (const int32_t[]){3}, .surface_count = 1}, "no surface 3"},
        {{.bodies = {.objects = (const int32_t[]){0}, .object_count = 1}}, "0 walkers, but 1"},
        {{.ff7.model = "on-foot"}, "no FF7 map"},
        {{.start_triangles = (const int32_t[]){0}}, "FF7 field"},
    };
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sl_walk_result result;
        sl_error error;
        assert_int_not_equal(sl_world_walk(world, scratch, &cases[i].query, &result, &error),
                             SL_OK);
        assert_contains(error.message, cases[i].message);
    }
}

static void a_long_walk_ends_at_the_limit_and_goes_on(void **state) {
    enum {
        STRIPS = 30000
    };
    for (int i = 0; i < STRIPS; i++) {
        builder_floor(&builder, (float)i / 16, (float)(i + 1) / 16, 0, 0.0625F, 0);
    }
    sl_world *world = builder_world(&builder);
    float here[3] = {0, 0.03F, 0};
    int walks = 0;
    for (uint8_t status = SL_WALK_LIMIT; status == SL_WALK_LIMIT; walks++) {
        sl_walk_result result = walk(world, person, here, FLOATS(STRIPS / 16.0F, 0.03F, 0));
        assert_true(result.ends[0] > here[0] + 100 || result.statuses[0] == SL_WALK_REACHED);
        memcpy(here, result.ends, sizeof here);
        status = result.statuses[0];
    }
    assert_true(walks > 1);
    assert_point(here, STRIPS / 16.0F, 0.03F, 0);
}

static void a_heap_of_triangles_ends_in_a_status(void **state) {
    for (int i = 0; i < 20000; i++) {
        builder_floor(&builder, 0, 10, 0, 10, (float)i * 1e-5F);
    }
    assert_end(walk(builder_world(&builder), person, FLOATS(1, 1, 0), FLOATS(9, 9, 0)),
               SL_WALK_LIMIT, 1, 1, 0);
}

static void an_empty_world_has_no_ground(void **state) {
    sl_world *world = builder_world(&builder);
    assert_end(walk(world, person, FLOATS(1, 1, 0), FLOATS(9, 9, 0)), SL_WALK_NO_GROUND, 1, 1, 0);
    assert_int_equal(snap(world, (sl_snap_query){0}, FLOATS(1, 1, 0)).statuses[0], SL_GROUND_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_keeps_to_a_ramp_over_a_false_floor),
        scene_test(it_stays_on_its_storey),
        scene_test(a_hidden_floor_does_not_break_a_fall),
        scene_test(walls_stop_it_from_either_side),
        scene_test(pushing_at_a_wall_never_gets_through),
        scene_test(sliding_ends_in_a_corner),
        scene_test(a_gap_passes_only_what_fits),
        scene_test(a_sinking_ceiling_stops_its_head),
        scene_test(stairs_are_no_wall_to_a_wide_walker),
        scene_test(the_slope_limit_spares_a_bevel),
        scene_test(a_steep_bevel_does_not_lengthen_the_drop),
        scene_test(bevelled_stairs_do_not_stop_a_wide_walker),
        scene_test(a_slope_behind_a_kerb_is_the_reason_however_the_kerb_leans),
        scene_test(a_leaning_wall_is_not_climbed),
        scene_test(a_leaning_cliff_does_not_lengthen_the_drop),
        scene_test(a_walker_that_is_stopped_goes_back_to_walkable_ground),
        scene_test(the_tip_of_a_shelf_does_not_leave_it_on_a_steep_face),
        scene_test(it_does_not_end_half_way_down_a_leaning_cliff),
        scene_test(a_leaning_wall_does_not_carry_it_over_a_pit),
        scene_test(it_does_not_stride_up_into_a_ceiling),
        scene_test(the_step_is_met_to_within_the_tolerance),
        scene_test(a_floor_behind_a_wall_does_not_carry_it_along),
        scene_test(surfaces_and_layers_choose_the_ground),
        scene_test(cracks_neither_stop_nor_swallow_it),
        scene_test(no_step_ends_where_the_next_would_fall_off_a_ledge),
        scene_test(a_slide_ends_on_the_ground_itself),
        scene_test(a_crack_at_the_foot_of_a_wall_is_not_stood_in),
        scene_test(it_walks_along_seams_and_borders),
        scene_test(doors_and_movers_are_in_the_way),
        scene_test(a_bad_item_fails_alone),
        scene_test(bad_options_fail_the_call),
        scene_test(a_long_walk_ends_at_the_limit_and_goes_on),
        scene_test(a_heap_of_triangles_ends_in_a_status),
        scene_test(an_empty_world_has_no_ground),

    };
    return run_on_every_path(tests);
}
