/* Random updates and queries give over the socket what they give in-process, column for column. */
#include "harness/live.h"
#include "support/random.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

enum {
    ROUNDS = 150,
    MOST = 12, /* Items in an operation. */
};

static sl_world *world;
static sl_instance *instance;
static const sl_world *changed;
static sl_scratch *scratch;
static rng chance;
static sl_error error;

static int start(void **state) {
    live_start(state);
    sl_scene *scene = NULL;
    assert_ok(sl_scene_read(sample_world, NULL, &scene, &error), &error);
    sl_object *objects = (sl_object *)scene->objects;
    objects[0].ground_of = (sl_optional_index){true, SL_OUTDOORS};
    objects[1].flags |= SL_OBJECT_MOVABLE;
    objects[2].ground_of = (sl_optional_index){true, 0};
    assert_ok(sl_world_create(scene, &world, &error), &error);
    live_upload("changed", scene);
    sl_scene_destroy(scene);
    assert_ok(sl_instance_create(world, NULL, &instance, &error), &error);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), &error);
    changed = sl_instance_world(instance);
    live_create("changed", "match", (sl_lifetime){0});
    return 0;
}

static int stop(void **state) {
    sl_scratch_destroy(scratch);
    sl_instance_destroy(instance);
    sl_world_release(world);
    return live_stop(state);
}

#define SAME(field, length)                                                                        \
    do {                                                                                           \
        if ((length) > 0) {                                                                        \
            require(ours.field &&theirs.field);                                                    \
            assert_memory_equal(ours.field, theirs.field, (length) * sizeof *ours.field);          \
        }                                                                                          \
    } while (0)

#define SAME_RUNS(firsts, field, count)                                                            \
    SAME(firsts, (count) + 1);                                                                     \
    SAME(field, ours.firsts[count])

static sl_batch *request(void) {
    return live_request(NULL, "match");
}

/* The column, or half of the time none. */
static const void *maybe(const void *column) {
    return rng_below(&chance, 2) ? column : NULL;
}

static const float *numbers(float *values, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++) {
        values[i] = rng_between(&chance, low, high);
    }
    return values;
}

/* In and around the house. */
static const float *points(float values[3 * MOST]) {
    for (size_t i = 0; i < MOST; i++) {
        numbers(values + 3 * i, 2, -8, 8);
        values[3 * i + 2] = rng_between(&chance, 0, 5);
    }
    return values;
}

/* Few enough that they recur, and wide enough to need every bit. */
static const uint64_t *ids(uint64_t values[MOST]) {
    for (size_t i = 0; i < MOST; i++) {
        values[i] = UINT64_MAX - rng_below(&chance, 20);
    }
    return values;
}

static void update_movers(void) {
    uint64_t keys[MOST];
    float positions[3 * MOST], rotations[4 * MOST], scales[3 * MOST], boxes[6 * MOST];
    float velocities[3 * MOST];
    int32_t meshes[MOST], surfaces[MOST], systems[MOST], teams[MOST];
    uint32_t flags[MOST], layers[MOST];
    for (size_t i = 0; i < MOST; i++) {
        numbers(boxes + 6 * i, 3, -1, 0.1);
        numbers(boxes + 6 * i + 3, 3, 0, 1);
        meshes[i] = rng_below(&chance, 8) ? SL_NONE : rng_below(&chance, 2) ? SL_SPHERE : 3;
        teams[i] = (int32_t)rng_below(&chance, 4) - 1;
        surfaces[i] = (int32_t)rng_below(&chance, 3);
        systems[i] = (int32_t)rng_below(&chance, 3) - 2;
        flags[i] = rng_below(&chance, 8) | rng_below(&chance, 4) * SL_OBJECT_TRANSLUCENT;
        layers[i] = rng_below(&chance, 16);
    }
    sl_movers_update update = {
        .action = (sl_update_action)rng_below(&chance, 3),
        .count = rng_below(&chance, MOST),
        .ids = ids(keys),
        .positions = points(positions),
        .rotations = maybe(numbers(rotations, COUNT_OF(rotations), -1, 1)),
        .scales = maybe(numbers(scales, COUNT_OF(scales), 0.5, 2)),
        .boxes = maybe(boxes),
        .meshes = maybe(meshes),
        .flags = maybe(flags),
        .layers = maybe(layers),
        .surfaces = maybe(surfaces),
        .systems = maybe(systems),
        .velocities = maybe(points(velocities)),
        .teams = maybe(teams),
    };
    if (rng_below(&chance, 8) == 0) {
        static const int32_t movable = 1;
        update = (sl_movers_update){update.action, 1, .objects = &movable, .positions = positions};
    }
    sl_update_result ours, theirs;
    live_call(sl_batch_add_set_movers(request(), &update));
    GET(set_movers, 0, &theirs);
    assert_ok(sl_instance_set_movers(instance, scratch, &update, &ours, &error), &error);
    SAME(statuses, update.count);
}

static void compare_movers(void) {
    sl_movers_result ours, theirs;
    live_call(sl_batch_add_movers(request()));
    GET(movers, 0, &theirs);
    assert_ok(sl_world_movers(changed, scratch, &ours, &error), &error);
    assert_int_equal(theirs.count, ours.count);
    SAME(objects, ours.count);
    SAME(ids, ours.count);
    SAME(positions, 3 * ours.count);
    SAME(rotations, 4 * ours.count);
    SAME(scales, 3 * ours.count);
    SAME(boxes, 6 * ours.count);
    SAME(meshes, ours.count);
    SAME(flags, ours.count);
    SAME(layers, ours.count);
    SAME(systems, ours.count);
    SAME(bounds, 6 * ours.count);
    SAME(velocities, 3 * ours.count);
    SAME(teams, ours.count);
}

static void compare_doors(void) {
    sl_doors front = DOOR("front");
    sl_doors_update update = {.open = front, .shut = rng_below(&chance, 2) ? front : (sl_doors){0}};
    sl_doors_query query = {rng_below(&chance, 2) ? front : (sl_doors){0}};
    sl_doors_result ours, theirs;
    sl_batch_add_set_doors(request(), &update);
    live_call(sl_batch_add_doors(batch, &query));
    GET(doors, 1, &theirs);
    assert_ok(sl_instance_set_doors(instance, scratch, &update, &error), &error);
    assert_ok(sl_world_doors(changed, scratch, &query, &ours, &error), &error);
    assert_int_equal(theirs.count, ours.count);
    SAME(portals, ours.count);
    SAME(shut, ours.count);
}

static void compare_lists(sl_object_lists ours, sl_object_lists theirs, size_t count) {
    SAME_RUNS(first_objects, objects, count);
    SAME_RUNS(first_movers, movers, count);
}

static void compare_views_result(sl_views_result ours, sl_views_result theirs,
                                 const sl_views_query *query) {
    SAME(statuses, query->cameras.count);
    compare_lists(ours.seen, theirs.seen, query->cameras.count);
    if (query->clusters) {
        SAME_RUNS(first_clusters, clusters, query->cameras.count);
    }
}

static void compare_views_and_watch(void) {
    float eyes[3 * MOST], forwards[3 * MOST], ups[3 * MOST], fovs[MOST], distances[MOST];
    uint64_t viewers[MOST], forgotten[MOST];
    uint32_t layers[MOST];
    int32_t systems[MOST];
    for (size_t i = 0; i < MOST; i++) {
        viewers[i] = UINT64_MAX - i;
        layers[i] = rng_below(&chance, 16);
        systems[i] = (int32_t)rng_below(&chance, 3) - 2;
    }
    sl_views_query query = {
        .cameras = {.count = rng_below(&chance, MOST),
                    .eyes = points(eyes),
                    .distances = maybe(numbers(distances, MOST, -1, 30))},
        .systems = maybe(systems),
        .layers = {rng_below(&chance, 2), 7},
        .camera_layers = maybe(layers),
        .clusters = rng_below(&chance, 2),
    };
    if (rng_below(&chance, 2)) {
        query.cameras.shared.kind = SL_CAMERA_ALL_ROUND;
    } else {
        query.cameras.shared.forward[0] = 1;
        query.cameras.forwards = maybe(points(forwards));
        query.cameras.ups = maybe(points(ups));
        query.cameras.fovs_degrees = maybe(numbers(fovs, MOST, 20, 190));
    }
    sl_watch_query watch = {query, viewers, ids(forgotten),
                            .forgotten_count = rng_below(&chance, 3)};
    sl_batch_add_views(request(), &query);
    live_call(sl_batch_add_watch(batch, &watch));
    sl_watch_result ours, theirs;
    GET(views, 0, &theirs.entered);
    assert_ok(sl_world_views(changed, scratch, &query, &ours.entered, &error), &error);
    compare_views_result(ours.entered, theirs.entered, &query);
    GET(watch, 1, &theirs);
    assert_ok(sl_instance_watch(instance, scratch, &watch, &ours, &error), &error);
    compare_views_result(ours.entered, theirs.entered, &query);
    compare_lists(ours.left, theirs.left, query.cameras.count);
}

/* Returns how many movers left a set. */
static size_t compare_interest(void) {
    float eyes[3 * MOST], velocities[3 * MOST];
    uint64_t viewers[MOST], forgotten[MOST];
    int32_t teams[MOST];
    for (size_t i = 0; i < MOST; i++) {
        viewers[i] = UINT64_MAX - i;
        teams[i] = (int32_t)rng_below(&chance, 4) - 1;
    }
    sl_interest_query query = {
        .viewers = viewers,
        .eyes = points(eyes),
        .count = rng_below(&chance, MOST),
        .velocities = maybe(points(velocities)),
        .teams = maybe(teams),
        .margin = 0.1F * (float)rng_below(&chance, 3),
        .lookahead = 0.05F * (float)rng_below(&chance, 3),
        .hold = rng_below(&chance, 3),
        .range = {rng_below(&chance, 2), 9},
        .near_distance = (float)rng_below(&chance, 3),
        .layers = {rng_below(&chance, 2), 7},
        .whole = rng_below(&chance, 4) == 0,
        .forgotten = ids(forgotten),
        .forgotten_count = rng_below(&chance, 3),
    };
    eyes[0] = rng_below(&chance, 8) ? eyes[0] : 1e38F;
    sl_interest_result ours, theirs;
    live_call(sl_batch_add_interest(request(), &query));
    GET(interest, 0, &theirs);
    assert_ok(sl_instance_interest(instance, scratch, &query, &ours, &error), &error);
    SAME(statuses, query.count);
    SAME_RUNS(first_entered, entered, query.count);
    SAME_RUNS(first_left, left, query.count);
    return ours.first_left[query.count];
}

static void compare_locate(void) {
    float values[3 * MOST];
    sl_locate_query query = {points(values), .count = rng_below(&chance, MOST)};
    sl_locate_result ours, theirs;
    live_call(sl_batch_add_locate(request(), &query));
    GET(locate, 0, &theirs);
    assert_ok(sl_world_locate(changed, scratch, &query, &ours, &error), &error);
    SAME(statuses, query.count);
    SAME(systems, query.count);
    SAME_RUNS(first_clusters, clusters, query.count);
}

static void compare_explain(void) {
    uint64_t movers[MOST];
    sl_explain_query query = {
        .object = (int32_t)rng_below(&chance, sl_world_describe(world)->object_count),
        .mover = *ids(movers),
        .margin = 0.1F * (float)rng_below(&chance, 3),
        .lookahead = 0.1F * (float)rng_below(&chance, 3),
        .viewer = {.movers = movers + 1, .mover_count = rng_below(&chance, 2)}};
    numbers(query.velocity, 3, -4, 4);
    query.object = rng_below(&chance, 3) ? query.object : SL_MOVER;
    numbers(query.view.camera.eye, 3, -3, 5);
    numbers(query.view.camera.forward, 2, -1, 1);
    sl_explain_result ours, theirs;
    sl_batch_add_explain(request(), &query);
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);
    sl_status status = sl_world_explain(changed, scratch, &query, &ours, NULL);
    assert_int_equal(sl_batch_get_explain(batch, 0, &theirs, NULL), status);
    if (status == SL_OK) {
        assert_int_equal(theirs.verdict, ours.verdict);
        assert_int_equal(theirs.stopping_portal, ours.stopping_portal);
        assert_int_equal(theirs.count, ours.count);
        assert_int_equal(theirs.home_count, ours.home_count);
        assert_int_equal(theirs.occluded, ours.occluded);
        assert_int_equal(theirs.occluder_object, ours.occluder_object);
        assert_int_equal(theirs.occluder_triangle, ours.occluder_triangle);
        assert_int_equal(theirs.occluder_door, ours.occluder_door);
        assert_int_equal(theirs.occluder_mover, ours.occluder_mover);
        SAME(clusters, ours.count);
        SAME(portals, ours.count);
        SAME(homes, ours.home_count);
    }
}

static void a_match_answers_as_the_library_does(void **state) {
    (void)state;
    chance = rng_seeded(3);
    size_t left = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        update_movers();
        compare_movers();
        compare_doors();
        compare_views_and_watch();
        left += compare_interest();
        compare_locate();
        compare_explain();
    }
    assert_true(left > ROUNDS);
}

static void the_description_says_which_ground_is_tied(void **state) {
    (void)state;
    sl_description theirs;
    live_call(sl_batch_add_describe(request()));
    GET(describe, 0, &theirs);
    assert_true(theirs.objects[0].ground_of.set &&
                theirs.objects[0].ground_of.value == SL_OUTDOORS);
    assert_true(!theirs.objects[1].ground_of.set && theirs.objects[1].flags & SL_OBJECT_MOVABLE);
    assert_true(theirs.objects[2].ground_of.set && theirs.objects[2].ground_of.value == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_match_answers_as_the_library_does, start, stop),
        cmocka_unit_test_setup_teardown(the_description_says_which_ground_is_tied, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
