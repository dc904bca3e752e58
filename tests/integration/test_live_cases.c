/* Faults of doors and moving objects that users have met elsewhere, through a real daemon. */
#include "harness/live.h"
#include "support/scene_builder.h"

#include <string.h>

static scene_builder builder;

static int stop(void **state) {
    builder_free(&builder);
    return live_stop(state);
}

static const uint32_t solid[] = {SL_OBJECT_SOLID};

/* Serves the scene as "case", with an instance "1". */
static void open_case(void) {
    live_upload("case", &builder.scene);
    live_create("case", "1", (sl_lifetime){.lasting = true});
}

static void two_rooms(void) {
    builder_room(&builder, "A", (sl_box){{-10, -5, 0}, {0, 5, 3}});
    builder_room(&builder, "B", (sl_box){{0, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "door", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    builder_marker(&builder, "P", 5, 0, 1);
}

static size_t add_update(sl_update_action action, uint64_t id, const float *position) {
    return sl_batch_add_set_movers(batch,
                                   &(sl_movers_update){action, 1, &id, .positions = position});
}

static size_t add_door(bool shut) {
    sl_doors_update update = {0};
    sl_doors door = DOOR("door");
    *(shut ? &update.shut : &update.open) = door;
    return sl_batch_add_set_doors(batch, &update);
}

static size_t add_view(float x, float forward_x) {
    return sl_batch_add_visible(
        batch, &(sl_visible_query){.camera = {.eye = {x, 0, 1}, .forward = {forward_x, 0, 0}}});
}

/* Along the x axis at height 1, there and back. */
static sl_sight_query both_ways(float from, float to) {
    static float ends[9];
    memcpy(ends, FLOATS(from, 0, 1, to, 0, 1, from, 0, 1), sizeof ends);
    return (sl_sight_query){.origins = ends, .targets = ends + 3, .count = 2, .hits = true};
}

static void assert_both_ways(size_t index, sl_sight_status expected) {
    sl_sight_result sight;
    GET(sight, index, &sight);
    assert_int_equal(sight.statuses[0], expected);
    assert_int_equal(sight.statuses[1], expected);
}

static void assert_floor(size_t index, float height, int32_t object, uint64_t mover) {
    sl_ground_result ground;
    GET(ground, index, &ground);
    assert_near(ground.heights[0], height, 0);
    assert_int_equal(ground.objects[0], object);
    assert_int_equal(ground.movers ? ground.movers[0] : 0, mover);
}

static void a_moving_platform_is_a_floor_wherever_it_goes(void **state) {
    (void)state;
    builder_floor(&builder, 0, 10, 0, 10, 0);
    open_case();
    const uint64_t id = 0xfedcba9876543210U;
    sl_ground_query query = {FLOATS(5, 5, 20), 1, .above = {true, 0.5F}, .below = {true, 50},
                             .ids = true};
    sl_batch_add_set_movers(live_request(NULL, "1"),
                            &(sl_movers_update){.count = 1,
                                                .ids = &id,
                                                .positions = FLOATS(0, 0, 20),
                                                .boxes = FLOATS(4, 4, -1, 6, 6, 0),
                                                .flags = solid});
    size_t raised = sl_batch_add_ground(batch, &query);
    add_update(SL_UPDATE_MOVE, id, FLOATS(0, 0, 12));
    size_t lowered = sl_batch_add_ground(batch, &query);
    add_update(SL_UPDATE_REMOVE, id, NULL);
    size_t removed = sl_batch_add_ground(batch, &query);
    live_call(removed);
    assert_floor(raised, 20, SL_MOVER, id);
    assert_floor(lowered, 12, SL_MOVER, id);
    assert_floor(removed, 0, 0, 0);
}

static void the_nearest_hit_is_found_among_walls_and_movers(void **state) {
    (void)state;
    builder_polygon(&builder, FLOATS(1, -3, 0, 9, 1, 0, 9, 1, 3, 1, -3, 3), 4);
    open_case();
    sl_batch_add_set_movers(
        live_request(NULL, "1"),
        &(sl_movers_update){
            .count = 1, .ids = IDS(9), .boxes = FLOATS(3, -1, 0, 3, 1, 3), .flags = solid});
    sl_sight_query query = both_ways(0, 10);
    size_t plain = sl_batch_add_sight(batch, &query);
    query.at_origins = (sl_objects){.movers = IDS(9, 0), .mover_count = 2};
    size_t shooter = sl_batch_add_sight(batch, &query);
    query.at_targets = (sl_objects){.movers = IDS(0, 9), .mover_count = 2};
    query.ignored = (sl_objects){.objects = (const int32_t[]){0}, .object_count = 1};
    size_t neither = sl_batch_add_sight(batch, &query);
    live_call(neither);
    sl_sight_result sight;
    GET(sight, plain, &sight);
    assert_near(sight.fractions[0], 0.3, 1e-6);
    assert_int_equal(sight.objects[0], SL_MOVER);
    assert_int_equal(sight.movers[0], 9);
    assert_near(sight.fractions[1], 0.3, 1e-6);
    assert_int_equal(sight.objects[1], 0);
    GET(sight, shooter, &sight);
    assert_near(sight.fractions[0], 0.7, 1e-6);
    assert_both_ways(neither, SL_SIGHT_CLEAR);
}

static void assert_door_hides(const char *instance, bool hides) {
    sl_sight_query query = both_ways(-5, 5);
    sl_batch_add_sight(live_request("case", instance), &query);
    live_call(add_view(-5, 1));
    assert_both_ways(0, hides ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR);
    sl_visible_result visible;
    GET(visible, 1, &visible);
    assert_int_equal(visible.object_count, hides ? 0 : 1);
}

static void each_instance_has_its_own_doors(void **state) {
    (void)state;
    two_rooms();
    open_case();
    sl_batch_add_create_instance(live_request("case", "2"), NULL);
    live_call(add_door(true));
    assert_door_hides("1", false);
    assert_door_hides("2", true);
    assert_door_hides(NULL, false);
}

static void pipelined_doors_take_effect_in_order(void **state) {
    (void)state;
    two_rooms();
    open_case();
    sl_batch *own = batch;
    sl_batch *sent[4];
    sl_sight_query query = both_ways(-5, 5);
    sl_error error;
    for (size_t i = 0; i < 4; i++) {
        batch = sent[i] = new_batch(NULL);
        sl_batch_use_instance(batch, "1");
        i % 2 ? sl_batch_add_sight(batch, &query) : add_door(i == 0);
        assert_ok(sl_client_send(client, batch, &error), &error);
    }
    for (size_t i = 0; i < 4; i++) {
        batch = sent[i];
        assert_ok(sl_client_wait(client, batch, PATIENCE_MS, &error), &error);
        if (i % 2) {
            assert_both_ways(0, i == 1 ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR);
        }
        sl_batch_destroy(batch);
    }
    batch = own;
}

static void after_a_restart_an_instance_is_unknown(void **state) {
    (void)state;
    two_rooms();
    open_case();
    live_stop(state);
    live_start(state);
    live_upload("case", &builder.scene);
    live_request("case", "1");
    add_view(-5, 1);
    live_refused(SL_NOT_FOUND, "there is no instance '1'");
}

static void a_moved_object_leaves_its_old_room(void **state) {
    (void)state;
    static const struct {
        float position[3];
        float eye_x;
        bool shut;
        bool visible;
    } steps[] = {
        {{-2, 0, 1}, -5, false, true}, {{-2, 0, 1}, -5, true, true},
        {{5, 0, 1}, -5, true, false},  {{5, 0, 1}, -5, false, true},
        {{5, 4, 1}, -5, false, false}, {{15, 0, 1}, -5, false, false},
        {{15, 0, 1}, 20, false, true},
    };
    two_rooms();
    open_case();
    live_request(NULL, "1");
    size_t views[COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        add_door(steps[i].shut);
        add_update(i ? SL_UPDATE_MOVE : SL_UPDATE_ADD, 7, steps[i].position);
        views[i] = add_view(steps[i].eye_x, steps[i].eye_x < 0 ? 1.0F : -1.0F);
    }
    live_call(views[COUNT_OF(steps) - 1]);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        sl_visible_result visible;
        GET(visible, views[i], &visible);
        assert_int_equal(visible.mover_count, steps[i].visible);
        assert_true(!steps[i].visible || visible.movers[0] == 7);
    }
}

static void ties_go_to_the_first_in_the_file_anywhere_in_a_batch_on_any_thread(void **state) {
    (void)state;
    enum {
        ITEMS = 37,
        CONNECTIONS = 4
    };
    builder_surfaces(&builder, 2);
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 4, 6, 4, 6, 0)->surface = 1;
    open_case();
    sl_client *own = client;
    sl_client *others[CONNECTIONS];
    for (size_t connection = 0; connection < CONNECTIONS; connection++) {
        client = others[connection] = daemon_connect(&served);
        for (size_t place = 0; place < ITEMS; place++) {
            float over[ITEMS][3];
            float under[ITEMS][3];
            for (size_t i = 0; i < ITEMS; i++) {
                float x = i == place ? 5 : (float)i / 3;
                memcpy(over[i], FLOATS(x, 4.5F, 1), sizeof over[i]);
                memcpy(under[i], FLOATS(x, 4.5F, -1), sizeof under[i]);
            }
            live_request("case", place % 2 ? "1" : NULL);
            sl_batch_add_ground(batch, &(sl_ground_query){over[0], ITEMS, .ids = true});
            sl_batch_add_sight(
                batch, &(sl_sight_query){
                           .origins = over[0], .targets = under[0], .count = ITEMS, .hits = true});
            live_call(sl_batch_add_sight(
                batch, &(sl_sight_query){
                           .origins = under[0], .targets = over[0], .count = ITEMS, .hits = true}));
            sl_ground_result ground;
            GET(ground, 0, &ground);
            assert_near(ground.heights[place], 0, 0);
            assert_int_equal(ground.surfaces[place], 0);
            for (size_t index = 1; index <= 2; index++) {
                sl_sight_result sight;
                GET(sight, index, &sight);
                assert_near(sight.fractions[place], 0.5, 0);
                assert_int_equal(sight.objects[place], 0);
            }
        }
    }
    for (size_t connection = 0; connection < CONNECTIONS; connection++) {
        sl_client_destroy(others[connection]);
    }
    client = own;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_moving_platform_is_a_floor_wherever_it_goes, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(the_nearest_hit_is_found_among_walls_and_movers, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(each_instance_has_its_own_doors, live_start, stop),
        cmocka_unit_test_setup_teardown(pipelined_doors_take_effect_in_order, live_start, stop),
        cmocka_unit_test_setup_teardown(after_a_restart_an_instance_is_unknown, live_start, stop),
        cmocka_unit_test_setup_teardown(a_moved_object_leaves_its_old_room, live_start, stop),
        cmocka_unit_test_setup_teardown(
            ties_go_to_the_first_in_the_file_anywhere_in_a_batch_on_any_thread, live_start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
