/* FF7 fields: heights, links and locks. */
#include "ff7_files.h"
#include "fixture.h"

enum {
    SIDE = 12, /* Squares of 100, in the grid. */
    GRID_TRIANGLES = 2 * SIDE * SIDE,
};

static sl_world *load_field(const ff7_field_triangle *triangles, int count) {
    return load_world(write_ff7_field("test.dat", true, triangles, count));
}

/* Triangle 2 * (row * SIDE + column) has a square's least corner, and the next its greatest. */
static void make_grid(ff7_field_triangle *triangles, rng *random) {
    int16_t heights[SIDE + 1][SIDE + 1];
    for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++) {
        heights[i / (SIDE + 1)][i % (SIDE + 1)] =
            (int16_t)(random ? (int)rng_below(random, 200) - 150 : 0);
    }
    static const int corners[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 1}, {1, 0}, {0, 1}}};
    for (int i = 0; i < GRID_TRIANGLES; i++) {
        int column = i / 2 % SIDE;
        int row = i / 2 / SIDE;
        for (int j = 0; j < 3; j++) {
            int x = column + corners[i % 2][j][0];
            int y = row + corners[i % 2][j][1];
            memcpy(triangles[i].corners[j],
                   (int16_t[3]){(int16_t)(100 * x), (int16_t)(100 * y), heights[y][x]},
                   sizeof(int16_t[3]));
        }
        int way = i % 2 ? 1 : -1;
        int edge = i % 2 ? SIDE - 1 : 0;
        triangles[i].links[0] = (int16_t)(column == edge ? -1 : i + way);
        triangles[i].links[1] = (int16_t)(i - way);
        triangles[i].links[2] = (int16_t)(row == edge ? -1 : i + way * (2 * SIDE - 1));
    }
}

static void set_locks(sl_instance *instance, sl_locks_update update) {
    sl_error error;
    assert_ok(sl_instance_set_locks(instance, &update, &error), &error);
}

static void the_worked_example_matches_on_both_platforms(void **state) {
    ff7_field_triangle triangle = {{{0, 0, -10}, {0, 300, -110}, {200, 0, 40}}, {-1, -1, -1}};
    for (int playstation = 0; playstation < 2; playstation++) {
        sl_world *world =
            load_world(write_ff7_field(playstation ? "MD1.DAT" : "md1", playstation, &triangle, 1));
        assert_int_equal(sl_world_describe(world)->ff7, SL_FF7_FIELD);
        assert_near(ground(world, (sl_ground_query){0}, FLOATS(33.9F, 71.9F, 0)).heights[0], -25,
                    0);
        assert_end(walk(world, (sl_walk_query){0}, FLOATS(5, 5, 0), FLOATS(33.5F, 71, 0)),
                   SL_WALK_REACHED, 33.5F, 71, -25);
        assert_point(snap(world, (sl_snap_query){0}, FLOATS(-9, -9, -10)).points, 0, 0, -10);
    }
}

static void frames_agree_with_the_games(void **state) {
    rng random = rng_seeded(102);
    ff7_field_triangle triangles[GRID_TRIANGLES];
    make_grid(triangles, &random);
    for (int i = 0; i < 25; i++) {
        triangles[rng_below(&random, GRID_TRIANGLES)].links[i % 3] =
            (int16_t)((int)rng_below(&random, 400) - 50);
    }
    sl_instance *instance = new_instance(load_field(triangles, GRID_TRIANGLES));
    bool locked[GRID_TRIANGLES] = {0};
    size_t tally[SL_WALK_BAD_MESH + 1] = {0};
    for (int i = 0; i < 20000; i++) {
        int32_t chosen = (int32_t)rng_below(&random, GRID_TRIANGLES);
        locked[chosen] = rng_below(&random, 10) == 0;
        set_locks(instance, (sl_locks_update){&chosen, 1, &chosen, locked[chosen]});
        int32_t first = (int32_t)rng_below(&random, GRID_TRIANGLES);
        const int16_t *corner = triangles[first].corners[0];
        const float start[3] = {corner[0], corner[1], 0};
        const float target[3] = {start[0] + rng_between(&random, -300, 300),
                                 start[1] + rng_between(&random, -300, 300), 0};
        sl_walk_query query = {.ff7.stride = 1000, .start_triangles = &first};
        sl_walk_result ours = walk(sl_instance_world(instance), query, start, target);
        int triangle = first;
        int height = corner[2];
        sl_walk_status status =
            ff7_field_place(triangles, GRID_TRIANGLES, locked, &triangle, (int)floorf(target[0]),
                            (int)floorf(target[1]), &height);
        const float *end = status == SL_WALK_REACHED ? target : start;
        assert_end(ours, status, end[0], end[1], (float)height);
        assert_int_equal(ours.triangles[0], triangle);
        tally[status]++;
    }
    assert_true(tally[SL_WALK_REACHED] > 1000 && tally[SL_WALK_WALL] > 1000 &&
                tally[SL_WALK_BAD_MESH] > 100);
}

static void locks_belong_to_an_instance(void **state) {
    ff7_field_triangle triangles[GRID_TRIANGLES];
    make_grid(triangles, NULL);
    sl_world *world = load_field(triangles, GRID_TRIANGLES);
    sl_instance *instance = new_instance(world);
    const sl_world *locked = sl_instance_world(instance);
    set_locks(instance, (sl_locks_update){.lock = (const int32_t[]){9, 4}, .lock_count = 2});
    sl_walk_query query = {.ids = true};
    sl_walk_result result = walk(locked, query, FLOATS(4, 50, 0), FLOATS(804, 50, 0));
    assert_end(result, SL_WALK_WALL, 196, 50, 0);
    assert_point(result.stop_normals, -1, 0, 0);
    assert_int_equal(ground(locked, (sl_ground_query){0}, FLOATS(210, 10, 0)).statuses[0],
                     SL_GROUND_BLOCKED);
    assert_end(walk(world, query, FLOATS(4, 50, 0), FLOATS(804, 50, 0)), SL_WALK_REACHED, 804, 50,
               0);

    sl_error error;
    sl_locks_update bad = {(const int32_t[]){4}, 1, (const int32_t[]){GRID_TRIANGLES}, 1};
    assert_int_equal(sl_instance_set_locks(instance, &bad, &error), SL_NOT_FOUND);
    assert_contains(error.message, "no triangle 288");
    sl_locks_result locks;
    assert_int_equal(sl_world_locks(locked, scratch, &locks, NULL), SL_OK);
    assert_int_equal(locks.count, 2);
    assert_memory_equal(locks.triangles, ((int32_t[]){4, 9}), 2 * sizeof(int32_t));
    sl_instance_reset(instance);
    assert_end(walk(locked, query, FLOATS(4, 50, 0), FLOATS(804, 50, 0)), SL_WALK_REACHED, 804, 50,
               0);
    assert_int_equal(sl_instance_set_locks(new_instance(builder_world(&builder)), &bad, NULL),
                     SL_INVALID);
}

static void a_radius_turns_it_along_a_wall(void **state) {
    ff7_field_triangle triangles[GRID_TRIANGLES];
    make_grid(triangles, NULL);
    sl_world *world = load_field(triangles, GRID_TRIANGLES);
    sl_walk_query query = {.radius = 30};
    assert_end(walk(world, query, FLOATS(200, 600, 0), FLOATS(-200, 600, 0)), SL_WALK_WALL, 32, 600,
               0);
    sl_walk_result result = walk(world, query, FLOATS(100, 100, 0), FLOATS(-100, 900, 0));
    assert_int_equal(result.statuses[0], SL_WALK_WALL);
    assert_true(result.ends[0] > 15 && result.ends[0] < 30 && result.ends[1] > 890);
}

static void links_tell_overlapping_floors_apart(void **state) {
    const ff7_field_triangle triangles[] = {
        {{{0, 0, 0}, {0, 100, 0}, {100, 0, 0}}, {-1, 2, -1}},
        {{{100, 100, 0}, {100, 0, 0}, {0, 100, 0}}, {-1, -1, -1}},
        {{{100, 100, 100}, {100, 0, 0}, {0, 100, 0}}, {-1, 0, -1}},
    };
    sl_world *world = load_field(triangles, 3);
    sl_walk_result result =
        walk(world, (sl_walk_query){.remember = true}, FLOATS(10, 10, 0), FLOATS(90, 90, 0));
    assert_end(result, SL_WALK_REACHED, 90, 90, 80);
    memory held = memory_from(result.memories);
    assert_near(
        ground(world, (sl_ground_query){.memories = held.words}, FLOATS(80, 80, 0)).heights[0], 60,
        0);
    assert_near(ground(world, (sl_ground_query){0}, FLOATS(80, 80, 0)).heights[0], 0, 0);
    assert_int_equal(
        ground(world, (sl_ground_query){.pick = SL_PICK_ALL}, FLOATS(80, 80, 0)).floor_count, 2);
    sl_walk_query given = {.start_triangles = (const int32_t[]){3}};
    assert_end(walk(world, given, FLOATS(10, 10, 0), FLOATS(90, 90, 0)), SL_WALK_NO_GROUND, 10, 10,
               0);
}

static void bad_links_and_flat_triangles_end_in_a_status(void **state) {
    const ff7_field_triangle triangles[] = {
        {{{0, 0, 0}, {0, 100, 0}, {100, 0, 0}}, {0, 1, 77}},
        {{{5, 5, 0}, {5, 5, 9}, {5, 5, 0}}, {-1, -1, -1}},
    };
    sl_world *world = load_field(triangles, 2);
    assert_contains(sl_world_describe(world)->warnings[0], "triangle 77 of 2");
    const float targets[][3] = {{-70, 10, 0}, {90, 90, 0}, {10, -70, 0}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        sl_walk_result result =
            walk(world, (sl_walk_query){.radius = (float)i}, FLOATS(10, 10, 0), targets[i]);
        assert_int_equal(result.statuses[0], SL_WALK_BAD_MESH);
        assert_int_equal(result.triangles[0], 0);
    }
    assert_int_equal(ground(world, (sl_ground_query){0}, FLOATS(500, 500, 9)).statuses[0],
                     SL_GROUND_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_worked_example_matches_on_both_platforms),
        scene_test(frames_agree_with_the_games),
        scene_test(locks_belong_to_an_instance),
        scene_test(a_radius_turns_it_along_a_wall),
        scene_test(links_tell_overlapping_floors_apart),
        scene_test(bad_links_and_flat_triangles_end_in_a_status),

    };
    return run_on_every_path(tests);
}
