/* Sweeps through small scenes. */
#include "support/random.h"
#include "unit/walking/fixture.h"

static const float crate[6] = {-0.5F, -0.5F, 0, 0.5F, 0.5F, 2};
static const sl_sweep_query sphere = {.radius = 0.5F};
static const sl_sweep_query capsule = {.radius = 0.5F, .height = 2};
static const sl_sweep_query box = {.box = crate, .box_count = 6};
static const sl_sweep_query *const shapes[] = {&sphere, &capsule, &box};

static sl_sweep_result sweep(const sl_world *world, sl_sweep_query query, const float *origin,
                             const float *target) {
    sl_sweep_result result;
    sl_error error;
    query.origins = origin;
    query.targets = target;
    query.count = 1;
    assert_ok(sl_world_sweep(world, scratch, &query, &result, &error), &error);
    return result;
}

static sl_sweep_status fit(const sl_world *world, sl_sweep_query query, const float *point) {
    return sweep(world, query, point, point).statuses[0];
}

static void each_shape_stops_where_it_touches(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_wall(&builder, 5, -4, 4, 0, 4);
    builder_floor(&builder, -10, 10, -10, 10, 4);
    sl_world *world = builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        sl_sweep_result result = sweep(world, *shapes[i], FLOATS(0, 1, 1), FLOATS(9, 1, 1));
        assert_int_equal(result.statuses[0], SL_SWEEP_BLOCKED);
        assert_near(result.fractions[0], 0.5, 1e-7);
        assert_near(result.points[0], 5, 0);
        assert_point(result.normals, -1, 0, 0);
        assert_int_equal(result.objects[0], 1);
        result = sweep(world, *shapes[i], FLOATS(0, 1, 1), FLOATS(0, 1, -1));
        assert_near(result.fractions[0], i == 0 ? 0.25 : 0.5, 0);
        assert_point(result.normals, 0, 0, 1);
        result = sweep(world, *shapes[i], FLOATS(0, 1, 1), FLOATS(0, 1, 5));
        assert_near(result.fractions[0], i == 0 ? 0.625 : 0.25, 0);
        assert_point(result.normals, 0, 0, -1);
    }
    sl_sweep_result edge = sweep(world, sphere, FLOATS(0, 4.3F, 1), FLOATS(10, 4.3F, 1));
    assert_near(edge.fractions[0], 0.46, 1e-6);
    assert_point(edge.points, 5, 4, 1);
    assert_near(edge.normals[0], -0.8, 1e-5);
    sl_sweep_result miss = sweep(world, sphere, FLOATS(0, 4.5F, 1), FLOATS(10, 4.5F, 1));
    assert_int_equal(miss.statuses[0], SL_SWEEP_CLEAR);
    assert_true(isnan(miss.fractions[0]) && isnan(miss.points[0]) && miss.objects[0] == SL_NONE);
}

static void nothing_tunnels_at_any_scale_or_speed(void **state) {
    for (int power = -14; power <= 14; power += 14) {
        float unit = ldexpf(1, power);
        builder_wall(&builder, 5 * unit, -unit, unit, 0, 3 * unit);
        sl_world *world = builder_world(&builder);
        const float speck[6] = {0};
        const sl_sweep_query small[] = {{.radius = unit / 1000}, {.box = speck, .box_count = 6}};
        for (size_t i = 0; i < COUNT_OF(small); i++) {
            sl_sweep_result result =
                sweep(world, small[i], FLOATS(0, 0, unit), FLOATS(0x1p30F, 0, unit));
            assert_near(result.fractions[0] * 0x1p30, 5 * unit, unit / 500);
            result = sweep(world, small[i], FLOATS(0, 2 * unit, unit), FLOATS(0x1p30F, 0, unit));
            assert_int_equal(result.statuses[0], SL_SWEEP_CLEAR);
        }
        clear_scene(state);
    }
}

static void a_shape_from_afar_stops_short_enough(void **state) {
    builder_wall(&builder, 0.3F, -9, 9, -9, 9);
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 100; i++) {
        float from = -50000 - 77.7F * (float)i;
        float fraction = sweep(world, sphere, FLOATS(from, 0, 0), FLOATS(3, 0, 0)).fractions[0];
        float stop = from + fraction * (3 - from);
        assert_near(stop, -0.2, 0.05);
        assert_int_equal(fit(world, sphere, FLOATS(stop, 0, 0)), SL_SWEEP_CLEAR);
    }
}

/* The tiles are separate boxes, so the edges of their sides lie in the floor. */
static void seams_catch_nothing(void **state) {
    rng random = rng_seeded(2);
    const double tilt[12] = {0.96, 0, -0.28, 300, 0, 1, 0, 200, 0.28, 0, 0.96, 100};
    for (int i = 0; i < 100; i++) {
        div_t place = div(i, 10);
        float x = (float)place.rem;
        float y = (float)place.quot;
        builder_box((sl_box){{x, y, -1}, {x + 1, y + 1, 0}});
        builder_box((sl_box){{x, y, -1}, {x + 1, y + 1, 0}})->placement = tilt;
    }
    sl_world *world = builder_world(&builder);
    for (int i = 0; i < 600; i++) {
        sl_sweep_query shape = *shapes[i % 3];
        bool is_tilted = i % 2;
        /* The height of the shape's point, when it rests on the floor. */
        const double rests[2][3] = {{0.5, 0, 0}, {0.5 / 0.96, 0.5 / 0.96 - 0.5, 0.14 / 0.96}};
        float ends[2][3];
        for (int end = 0; end < 2; end++) {
            double x = rng_between(&random, 1, 8);
            ends[end][0] = (float)(x + 300 * is_tilted);
            ends[end][1] = rng_between(&random, 1, 9) + (is_tilted ? 200.0F : 0);
            ends[end][2] = (float)(rests[is_tilted][i % 3] + (100 + x * 0.28 / 0.96) * is_tilted);
        }
        assert_int_equal(sweep(world, shape, ends[0], ends[1]).statuses[0], SL_SWEEP_CLEAR);
        ends[1][2] -= 0.002F;
        sl_sweep_result skim = sweep(world, shape, ends[0], ends[1]);
        assert_int_equal(skim.statuses[0], SL_SWEEP_BLOCKED);
        assert_point(skim.normals, is_tilted ? -0.28F : 0, 0, is_tilted ? 0.96F : 1);
    }
}

static void no_length_asks_whether_it_fits(void **state) {
    builder_floor(&builder, -10, 10, -10, 10, 0);
    builder_floor(&builder, 0, 10, -10, 10, 2);
    builder_floor(&builder, 5, 10, -10, 10, 1.9F);
    sl_world *world = builder_world(&builder);
    for (size_t i = 1; i < COUNT_OF(shapes); i++) {
        assert_int_equal(fit(world, *shapes[i], FLOATS(2, 0, 0)), SL_SWEEP_CLEAR);
        assert_int_equal(fit(world, *shapes[i], FLOATS(7, 0, 0)), SL_SWEEP_INSIDE);
        sl_sweep_result sunk = sweep(world, *shapes[i], FLOATS(-5, 0, -0.01F), FLOATS(-5, 0, 5));
        assert_int_equal(sunk.statuses[0], SL_SWEEP_INSIDE);
        assert_near(sunk.fractions[0], 0, 0);
        assert_point(sunk.normals, 0, 0, 1);
        assert_int_equal(sunk.objects[0], 0);
        /* Between one and two skins deep, it still slides over the seam, and cannot sink. */
        const float *deep = FLOATS(-9, 0, -0.0007F);
        assert_int_equal(sweep(world, *shapes[i], deep, FLOATS(-1, -5, deep[2])).statuses[0],
                         SL_SWEEP_CLEAR);
        assert_near(sweep(world, *shapes[i], deep, FLOATS(-9, 0, -1)).fractions[0], 0, 0);
    }
}

static void a_shape_wholly_in_a_solid_is_inside(void **state) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
    builder_box((sl_box){{0, 0, 0}, {6, 6, 6}});
    /* A crate with no bottom, on the same floor. */
    float cover[12][9];
    box_triangles((sl_box){{10, 0, 0}, {16, 6, 6}}, *cover);
    memcpy(cover[8], cover[10], 2 * sizeof *cover);
    builder_triangles(&builder, *cover, 10);
    sl_instance *instance = new_instance(builder_world(&builder));
    put_mover(instance, 5, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{20, 0, 0}, {26, 6, 6}});
    const sl_world *world = sl_instance_world(instance);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        sl_sweep_result result = sweep(world, *shapes[i], FLOATS(1, 3, 2), FLOATS(1, 3, 2));
        assert_true(result.statuses[0] == SL_SWEEP_INSIDE && result.objects[0] == 1);
        assert_point(result.normals, -1, 0, 0);
        assert_int_equal(fit(world, *shapes[i], FLOATS(13, 3, 2)), SL_SWEEP_INSIDE);
        result = sweep(world, *shapes[i], FLOATS(23, 3, 2), FLOATS(23, 3, 20));
        assert_true(result.statuses[0] == SL_SWEEP_INSIDE && result.movers[0] == 5);
    }
}

static void filters_choose_what_blocks(void **state) {
    builder_room(&builder, "a", (sl_box){{-10, -5, -3}, {8, 5, 3}});
    builder_room(&builder, "b", (sl_box){{8, -5, -3}, {20, 5, 3}});
    builder_portal(&builder, "door", SL_PORTAL_DOOR, (sl_box){{8, -1, -1}, {8, 1, 1}});
    builder_wall(&builder, 1, -2, 2, -2, 2)->flags = SL_OBJECT_BLOCKS_SIGHT;
    builder_wall(&builder, 2, -2, 2, -2, 2)->flags = SL_OBJECT_BLOCKS_MOVEMENT;
    builder_wall(&builder, 4, -2, 2, -2, 2)->layers = 2;
    sl_instance *instance = new_instance(builder_world(&builder));
    put_mover(instance, 77, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{6, -1, -1}, {7, 1, 1}});
    const sl_world *world = sl_instance_world(instance);
    const float *from = FLOATS(0, 0, 0);
    const float *to = FLOATS(1000, 0, 0);
    sl_sweep_query query = sphere;
    assert_int_equal(sweep(world, query, from, to).objects[0], 1);
    query.at_origins = (sl_objects){(const int32_t[]){1}, 1, NULL, 0};
    assert_int_equal(sweep(world, query, from, to).objects[0], 2);
    query.layers = (sl_optional_mask){true, 1};
    sl_sweep_result result = sweep(world, query, from, to);
    assert_true(result.objects[0] == SL_MOVER && result.movers[0] == 77);
    assert_near(result.fractions[0], 0.0055, 1e-8);
    put_mover(instance, 78, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{5000, -1, -1}, {5001, 1, 1}});
    assert_int_equal(sweep(world, sphere, FLOATS(9, 0, 0), FLOATS(1e9F, 0, 0)).movers[0], 78);
    query.ignored = (sl_objects){.movers = (const uint64_t[]){77}, 1};
    assert_int_equal(sweep(world, query, from, to).statuses[0], SL_SWEEP_CLEAR);
    query.shut = (sl_doors){(const int32_t[]){0}, 1, NULL, 0};
    result = sweep(world, query, from, to);
    assert_true(result.doors[0] == 0 && result.objects[0] == SL_NONE);
}

static void bad_shapes_are_refused(void **state) {
    builder_floor(&builder, 0, 1, 0, 1, 0);
    sl_world *world = builder_world(&builder);
    const struct {
        sl_sweep_query query;
        const char *message;
    } cases[] = {
        {{0}, "no shape"},
        {{.radius = NAN}, "the radius is nan"},
        {{.height = 2}, "the radius is 0"},
        {{.radius = 1, .height = 1.5F}, "twice the radius, 2"},
        {{.radius = 1, .box = crate, .box_count = 6}, "give one shape"},
        {{.box = crate, .box_count = 3}, "has 3 numbers"},
        {{.box = FLOATS(0, 2, 0, 1, 1, 1), .box_count = 6}, "y runs from 2 to 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sl_error error;
        assert_int_equal(
            sl_world_sweep(world, scratch, &cases[i].query, &(sl_sweep_result){0}, &error),
            SL_INVALID);
        assert_contains(error.message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(each_shape_stops_where_it_touches),
        scene_test(nothing_tunnels_at_any_scale_or_speed),
        scene_test(a_shape_from_afar_stops_short_enough),
        scene_test(seams_catch_nothing),
        scene_test(no_length_asks_whether_it_fits),
        scene_test(a_shape_wholly_in_a_solid_is_inside),
        scene_test(filters_choose_what_blocks),
        scene_test(bad_shapes_are_refused),
    };
    return run_on_every_path(tests);
}
