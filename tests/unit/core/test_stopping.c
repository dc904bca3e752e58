/* Calls that are stopped at each of their checkpoints in turn. */
#include "fail.h"
#include "support/check.h"
#include "support/scene_builder.h"
#include "support/terrain.h"
#include "support/volumes.h"

#include <string.h>

enum {
    ROOMS = 6,
    PUFFS = 100,
    FEW = 12,
    MANY = 1 << 16,
};

static scene_builder house;
static scene_builder yard, field, map;
static float pivots[PUFFS][3];
static sl_instance *instance;
static sl_scratch *scratch;
static sl_error error;

static const sl_camera camera = {.eye = {1, 5, 5}, .forward = {1, 0, 0}};
static const sl_billboards puffs = {.count = PUFFS, .pivots = (const float *)pivots};

/* A row of rooms joined by doors, with a marker in each and a wall at the end. */
static void make_house(void) {
    static const sl_billboard_set smoke = {
        .name = "smoke", .members = {.count = PUFFS / 2, .pivots = (const float *)pivots}};
    for (size_t i = 0; i < PUFFS; i++) {
        pivots[i][0] = 2 + (float)i / 2;
        pivots[i][1] = pivots[i][2] = 5;
    }
    for (int i = 0; i < ROOMS; i++) {
        float x = 10 * (float)i;
        builder_room(&house, NULL, (sl_box){{x, 0, 0}, {x + 10, 10, 10}});
        builder_marker(&house, NULL, x + 5, 5, 5);
        if (i > 0) {
            builder_portal(&house, NULL, SL_PORTAL_DOOR, (sl_box){{x, 2, 2}, {x, 8, 8}});
        }
    }
    builder_wall(&house, 10 * ROOMS, 0, 10, 0, 10);
    house.objects.items[0].flags |= SL_OBJECT_MOVABLE;
    house.scene.billboard_sets = &smoke;
    house.scene.billboard_set_count = 1;
    builder_box_volume(&house, SL_VOLUME_WATER, (sl_box){{0, 0, 0}, {8, 10, 6}});
    builder_world(&house);
}

/* A floor with a wall across it at x = 10, and FF7 worlds with a floor in the same place. */
static void make_floors(void) {
    builder_floor(&yard, 0, 20, 0, 20, 0);
    builder_wall(&yard, 10, 0, 20, 0, 5);
    builder_world(&yard);

    static const int32_t links[] = {SL_NONE, SL_NONE, SL_NONE};
    builder_triangles(&field, FLOATS(-1000, -1000, 0, 3000, -1000, 0, -1000, 3000, 0), 1);
    field.scene.ff7 = (sl_ff7_scene){SL_FF7_FIELD, .links = links, .link_count = 3};
    builder_world(&field);

    static const uint32_t terrain = 0;
    builder_triangles(&map, FLOATS(0, 0, 0, 0, 0, 8000, 8000, 0, 0), 1);
    for (int i = 1; i < 8 * 8; i++) {
        builder_marker(&map, NULL, 0, 0, 0);
    }
    map.scene.up = SL_AXIS_Y;
    map.scene.ff7 = (sl_ff7_scene){SL_FF7_WM3, .terrains = &terrain, .terrain_count = 1};
    builder_world(&map);
}

static int set_up(void **state) {
    make_house();
    make_floors();
    return sl_instance_create(house.world, NULL, &instance, NULL) != SL_OK ||
           sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) != SL_OK;
}

static int tear_down(void **state) {
    sl_scratch_destroy(scratch);
    sl_instance_destroy(instance);
    builder_free(&house);
    builder_free(&yard);
    builder_free(&field);
    builder_free(&map);
    return 0;
}

static sl_status stop_at_zero(void *context, sl_error *stop) {
    int *left = context;
    return (*left)-- == 0 ? SL_FAIL(stop, SL_LIMIT, "stopped") : SL_OK;
}

/* Makes one call, and gives a number from its result. */
typedef sl_status counted_call(size_t *count);

/* A call that was stopped must leave nothing that changes the next one's answer. */
static void assert_stops_cleanly(counted_call *call, size_t expected) {
    int stops = 0;
    for (bool stopped = true; stopped; stops += stopped) {
        size_t count = 0;
        int left = stops;
        sl_instance_reset(instance);
        sl_scratch_set_checkpoint(scratch, 1, stop_at_zero, &left);
        sl_status status = call(&count);
        sl_scratch_set_checkpoint(scratch, 0, NULL, NULL);
        stopped = status != SL_OK;
        if (stopped) {
            assert_int_equal(status, SL_LIMIT);
            assert_string_equal(error.message, "stopped");
            assert_int_equal(left, -1);
            assert_int_equal(call(&count), SL_OK);
        }
        assert_int_equal(count, expected);
    }
    assert_true(stops > 0);
}

static sl_status count_visible(size_t *count) {
    sl_visible_result result;
    SL_TRY(sl_world_visible(house.world, scratch, &(sl_visible_query){.camera = camera}, &result,
                            &error));
    *count = result.object_count;
    return SL_OK;
}

static sl_status count_traced(size_t *count) {
    sl_trace_result result;
    SL_TRY(sl_world_trace(house.world, scratch, &(sl_visible_query){.camera = camera}, &result,
                          &error));
    *count = result.count;
    return SL_OK;
}

static sl_status find_stopping_portal(size_t *portal) {
    sl_explain_query query = {
        .view = {.camera = camera, .shut = {.portals = (const int32_t[]){3}, .portal_count = 1}},
        .object = ROOMS - 1};
    sl_explain_result result;
    SL_TRY(sl_world_explain(house.world, scratch, &query, &result, &error));
    *portal = (size_t)result.stopping_portal;
    return SL_OK;
}

static sl_status count_located(size_t *count) {
    sl_locate_query query = {.points = FLOATS(5, 5, 5, 10, 5, 5), .count = 2};
    sl_locate_result result;
    SL_TRY(sl_world_locate(house.world, scratch, &query, &result, &error));
    *count = result.first_clusters[2] + result.first_volumes[2];
    return SL_OK;
}

static sl_status count_clipped(size_t *count) {
    sl_clip_views_query query = {.cameras = {.shared = camera, .count = 3},
                                 .cull_by_portals = true};
    sl_clip_views_result result;
    SL_TRY(sl_world_clip_views(house.world, scratch, &query, &result, &error));
    *count = result.first_tfrags[3];
    return SL_OK;
}

static sl_status count_drawn(size_t *count) {
    sl_billboards_query query = {.camera = camera,
                                 .sets = (const char *[]){"smoke"},
                                 .set_count = 1,
                                 .billboards = puffs,
                                 .cull_by_portals = true,
                                 .mesh = true};
    sl_billboards_result result;
    SL_TRY(sl_world_billboards(house.world, scratch, &query, &result, &error));
    *count = result.count;
    return SL_OK;
}

static sl_status count_triangles(size_t *count) {
    sl_triangles_result result;
    SL_TRY(sl_world_triangles(house.world, scratch, &(sl_triangles_query){0}, &result, &error));
    *count = result.count;
    return SL_OK;
}

static sl_status count_corners(size_t *count) {
    sl_shapes_result result;
    SL_TRY(sl_world_shapes(house.world, scratch, &result, &error));
    *count = result.first_corners[result.portal_count];
    return SL_OK;
}

static sl_status count_movers(size_t *count) {
    sl_movers_result result;
    SL_TRY(sl_world_movers(house.world, scratch, &result, &error));
    *count = result.count;
    return SL_OK;
}

static void a_stopped_query_leaves_the_scratch_usable(void **state) {
    assert_stops_cleanly(count_visible, ROOMS + 1);
    assert_stops_cleanly(count_traced, ROOMS);
    assert_stops_cleanly(find_stopping_portal, 3);
    assert_stops_cleanly(count_located, 4);
    assert_stops_cleanly(count_clipped, 3);
    assert_stops_cleanly(count_drawn, PUFFS / 2 + PUFFS);
    assert_stops_cleanly(count_triangles, 2);
    assert_stops_cleanly(count_corners, 4 * (ROOMS - 1));
    assert_stops_cleanly(count_movers, 1);
}

/* The batch that the next calls ask about. Every item is the same. */
static struct {
    const sl_world *world;
    size_t count;
    float starts[MANY][3], targets[MANY][3];
} batch;

static void set_batch(const sl_world *world, size_t count, const float *start,
                      const float *target) {
    batch.world = world;
    batch.count = count;
    for (size_t i = 0; i < count; i++) {
        memcpy(batch.starts[i], start, sizeof batch.starts[i]);
        memcpy(batch.targets[i], target, sizeof batch.targets[i]);
    }
}

static size_t count_objects(const int32_t *objects) {
    size_t count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        count += objects[i] != SL_NONE;
    }
    return count;
}

static sl_status count_blocked(size_t *count) {
    sl_sight_query query = {SL_SIGHT_PAIRS, *batch.starts, *batch.targets, batch.count,
                            .hits = false};
    sl_sight_result result;
    SL_TRY(sl_world_sight(batch.world, scratch, &query, &result, &error));
    *count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        *count += result.statuses[i] == SL_SIGHT_BLOCKED;
    }
    return SL_OK;
}

static sl_status count_hits(size_t *count) {
    sl_sight_query query = {SL_SIGHT_PAIRS, *batch.starts, *batch.targets, batch.count,
                            .hits = true};
    sl_sight_result result;
    SL_TRY(sl_world_sight(batch.world, scratch, &query, &result, &error));
    *count = count_objects(result.objects);
    return SL_OK;
}

static sl_status count_floors_by(sl_ground_query query, size_t *count) {
    query.points = *batch.starts;
    query.count = batch.count;
    query.normals = query.ids = true;
    sl_ground_result result;
    SL_TRY(sl_world_ground(batch.world, scratch, &query, &result, &error));
    assert_int_equal(result.floor_count, batch.count);
    *count = count_objects(result.objects);
    return SL_OK;
}

static sl_status count_floors(size_t *count) {
    return count_floors_by((sl_ground_query){0}, count);
}

static sl_status count_all_floors(size_t *count) {
    return count_floors_by((sl_ground_query){.pick = SL_PICK_ALL}, count);
}

static sl_status count_probed_floors(size_t *count) {
    return count_floors_by((sl_ground_query){.probe_radius = 1, .remember = true}, count);
}

static sl_status count_walked(size_t *count) {
    sl_walk_query query = {*batch.starts, *batch.targets,  batch.count,   .step = 0.5F,
                           .height = 2,   .radius = 0.5F,  .slide = true, .ids = true,
                           .paths = true, .remember = true};
    sl_walk_result result;
    SL_TRY(sl_world_walk(batch.world, scratch, &query, &result, &error));
    *count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        *count +=
            result.statuses[i] != SL_WALK_LIMIT && result.ends[3 * i] > batch.starts[i][0] + 1;
    }
    return SL_OK;
}

static sl_status count_snapped(size_t *count) {
    sl_snap_query query = {.points = *batch.starts, .count = batch.count};
    sl_snap_result result;
    SL_TRY(sl_world_snap(batch.world, scratch, &query, &result, &error));
    *count = count_objects(result.objects);
    return SL_OK;
}

static sl_status count_snapped_bodies(size_t *count) {
    sl_snap_query query = {*batch.starts, batch.count, .ff7.plain = true, .radius = 0.5F};
    sl_snap_result result;
    SL_TRY(sl_world_snap(batch.world, scratch, &query, &result, &error));
    *count = count_objects(result.objects);
    return SL_OK;
}

static sl_status count_random_points(size_t *count) {
    sl_random_points_query query = {*batch.starts, batch.count, 4, 1, .step = 1, .radius = 0.5F};
    sl_random_points_result result;
    SL_TRY(sl_world_random_points(batch.world, scratch, &query, &result, &error));
    *count = result.point_count;
    return SL_OK;
}

/* The sphere reaches the floor from every start. */
static sl_status count_swept(size_t *count) {
    sl_sweep_query query = {*batch.starts, *batch.targets, batch.count, .radius = 2};
    sl_sweep_result result;
    SL_TRY(sl_world_sweep(batch.world, scratch, &query, &result, &error));
    *count = count_objects(result.objects);
    return SL_OK;
}

static sl_status count_moved(size_t *count) {
    float *still = calloc(batch.count, sizeof(float[3]));
    sl_move_query query = {*batch.starts, still, batch.count, .radius = 0.5F, 2};
    sl_move_result result;
    sl_status status = sl_world_move(batch.world, scratch, &query, &result, &error);
    free(still);
    SL_TRY(status);
    *count = 0;
    for (size_t i = 0; i < result.count; i++) {
        *count += result.statuses[i] != SL_MOVE_INVALID;
    }
    return SL_OK;
}

/* Runs a check on each call that collides, in each kind of world. Every item of a call counts. */
static void check_colliding_calls(void (*check)(counted_call *call, size_t expected),
                                  size_t count) {
    sl_instance *with_box;
    assert_ok(sl_instance_create(yard.world, NULL, &with_box, &error), &error);
    sl_movers_update box = {.count = 1,
                            .ids = (const uint64_t[]){1},
                            .boxes = FLOATS(4, 4, -1, 8, 8, 0.25F),
                            .flags = (const uint32_t[]){SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_GROUND |
                                                        SL_OBJECT_BLOCKS_MOVEMENT}};
    assert_ok(sl_instance_set_movers(with_box, scratch, &box, &(sl_update_result){0}, &error),
              &error);
    const struct {
        const sl_world *world;
        const float *start, *target;
    } cases[] = {
        {yard.world, FLOATS(2, 5, 0.25F), FLOATS(15, 8, 1)},
        {sl_instance_world(with_box), FLOATS(2, 5, 0.25F), FLOATS(15, 8, 0.25F)},
        {field.world, FLOATS(2, 5, 1), FLOATS(50, 8, -1)},
        {map.world, FLOATS(1000, 1, 1000), FLOATS(1300, -1, 1000)},
    };
    counted_call *const calls[] = {count_blocked,    count_hits,           count_floors,
                                   count_all_floors, count_probed_floors,  count_walked,
                                   count_snapped,    count_snapped_bodies, count_random_points,
                                   count_swept,      count_moved};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set_batch(cases[i].world, count, cases[i].start, cases[i].target);
        for (size_t j = 0; j < sizeof calls / sizeof *calls; j++) {
            check(calls[j], count);
        }
    }
    sl_instance_destroy(with_box);
}

static void a_stopped_collision_query_leaves_the_scratch_usable(void **state) {
    check_colliding_calls(assert_stops_cleanly, FEW);
}

/* A whole call would take at least a step for each item. */
static void assert_stops_soon(counted_call *call, size_t items) {
    int left = 0;
    size_t count;
    uint64_t before = sl_scratch_steps(scratch);
    sl_scratch_set_checkpoint(scratch, 1000, stop_at_zero, &left);
    assert_int_equal(call(&count), SL_LIMIT);
    sl_scratch_set_checkpoint(scratch, 0, NULL, NULL);
    assert_in_range(sl_scratch_steps(scratch) - before, 1000, items / 4);
}

static void a_large_batch_stops_soon(void **state) {
    check_colliding_calls(assert_stops_soon, MANY);
}

static sl_status count_entered(size_t *count) {
    sl_watch_query query = {.views = {.cameras = {.shared = camera, .count = 2}},
                            .viewers = (const uint64_t[]){7, 8}};
    sl_watch_result result;
    SL_TRY(sl_instance_watch(instance, scratch, &query, &result, &error));
    *count = result.entered.seen.first_objects[2];
    return SL_OK;
}

static sl_status count_removed(size_t *count) {
    sl_billboards_update update = {
        .set = "smoke", .action = SL_UPDATE_REMOVE, .members = puffs, .shift = {1, 0, 0}};
    sl_update_result result;
    SL_TRY(sl_instance_set_billboards(instance, scratch, &update, &result, &error));
    *count = 0;
    for (size_t i = 0; i < result.count; i++) {
        *count += result.statuses[i] == SL_UPDATE_DONE;
    }
    return SL_OK;
}

/* The movers take the wall as their mesh. */
static sl_status count_added(size_t *count) {
    assert_int_equal(sl_instance_count(instance).movers, 0);
    sl_movers_update update = {.count = 3,
                               .ids = (const uint64_t[]){1, 2, 3},
                               .meshes = (const int32_t[]){ROOMS, SL_NONE, ROOMS}};
    sl_update_result result;
    SL_TRY(sl_instance_set_movers(instance, scratch, &update, &result, &error));
    *count = sl_instance_count(instance).movers;
    return SL_OK;
}

static sl_status count_shut(size_t *count) {
    assert_int_equal(sl_instance_count(instance).shut_doors, 0);
    sl_doors_update update = {.shut = {.portals = (const int32_t[]){1, 3}, .portal_count = 2}};
    SL_TRY(sl_instance_set_doors(instance, scratch, &update, &error));
    *count = sl_instance_count(instance).shut_doors;
    return SL_OK;
}

static void a_stopped_update_has_changed_nothing(void **state) {
    assert_stops_cleanly(count_added, 3);
    assert_stops_cleanly(count_shut, 2);
    assert_stops_cleanly(count_entered, 2 * (ROOMS + 1));
    assert_stops_cleanly(count_removed, PUFFS / 2);
}

/* The yard's floor becomes two tiles, with its wall still the second object. */
static void queries_on_terrain_stop_as_well(void **state) {
    sl_height_field *level = terrain_hills(&yard, (hills){2, 2, .spacing = 10});
    level->spacing[1] = 20;
    sl_object west = *terrain_add(&yard, level, 0, 20, 0);
    yard.objects.items[0] = west;
    yard.scene.object_count = --yard.objects.count;
    terrain_add(&yard, level, 10, 20, 0);
    builder_world(&yard);
    counted_call *const calls[] = {count_blocked, count_hits,    count_floors, count_all_floors,
                                   count_walked,  count_snapped, count_swept};
    set_batch(yard.world, FEW, FLOATS(2, 5, 0.25F), FLOATS(15, 8, 1));
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_stops_cleanly(calls[i], FEW);
    }
    a_large_batch_stops_soon(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_query_leaves_the_scratch_usable),
        cmocka_unit_test(a_stopped_collision_query_leaves_the_scratch_usable),
        cmocka_unit_test(a_large_batch_stops_soon),
        cmocka_unit_test(a_stopped_update_has_changed_nothing),
        cmocka_unit_test(queries_on_terrain_stop_as_well),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
