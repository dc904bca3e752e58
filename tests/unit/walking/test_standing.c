/* Radial probes and walker memory. */
#include "fixture.h"

static void probes_give_one_verdict(void **state) {
    builder_ramp(&builder, 0, 10, 0, 10, 0, 5);
    sl_ground_query query = {
        .count = 4, .above = {true, 1}, .probe_radius = 1, .ids = true, .normals = true};
    sl_ground_result result =
        ground(builder_world(&builder), query, FLOATS(4, 5, 2, 4, 9.5F, 2, 11, 5, 9, NAN, 0, 0));
    assert_memory_equal(
        result.statuses,
        ((uint8_t[]){SL_GROUND_FOUND, SL_GROUND_BLOCKED, SL_GROUND_NONE, SL_GROUND_INVALID}), 4);
    assert_memory_equal(result.probe_heights, FLOATS(2, 1.5F, 2.5F, 2, 2), 5 * sizeof(float));
    assert_memory_equal(&result.probe_statuses[5], ((uint8_t[]){0, 0, 0, 0, SL_GROUND_NONE}), 5);
    assert_near(result.heights[1], 2, 0);
    assert_int_equal(result.objects[1], 0);
    assert_point(&result.normals[3], -0.4472F, 0, 0.8944F);
}

static void probes_follow_the_up_axis(void **state) {
    builder.scene.up = SL_AXIS_Y;
    builder_polygon(&builder, FLOATS(0, 0, 0, 0, 5, 10, 10, 5, 10, 10, 0, 0), 4);
    sl_ground_result result =
        ground(builder_world(&builder), (sl_ground_query){.probe_radius = 1}, FLOATS(5, 9, 4));
    assert_memory_equal(result.probe_heights, FLOATS(2, 2, 2, 1.5F, 2.5F), 5 * sizeof(float));
}

/* One large floor, and a ramp up from it to a bridge of many small pieces. */
static sl_world *builder_bridge(void) {
    builder_triangles(&builder, FLOATS(-100, -100, 0, 100, -100, 0, 0, 100, 0), 1);
    builder_ramp(&builder, 0, 4, -1, 1, 0, 3);
    for (int x = 4; x < 20; x++) {
        builder_floor(&builder, (float)x, (float)x + 1, -1, 1, 3);
    }
    return builder_world(&builder);
}

static float recall(const sl_world *world, memory *held, const float *point) {
    sl_ground_query query = {.memories = held->words};
    sl_ground_result result = ground(world, query, point);
    assert_int_equal(result.stale[0], 0);
    *held = memory_from(result.memories);
    return result.heights[0];
}

static void memory_keeps_a_walker_on_a_bridge_or_under_it(void **state) {
    sl_world *world = builder_bridge();
    memory under = {0};
    assert_near(recall(world, &under, FLOATS(8, 5, 50)), 0, 0);
    assert_near(recall(world, &under, FLOATS(8, 0, 50)), 0, 0);
    sl_walk_query query = {.memories = under.words};
    assert_end(walk(world, query, FLOATS(8, 0, 50), FLOATS(9, 0, 3)), SL_WALK_REACHED, 9, 0, 0);

    /* The floor is still among the six, and lies under every point. */
    query = (sl_walk_query){.remember = true};
    memory over = memory_from(walk(world, query, FLOATS(-2, 0, 0), FLOATS(4.2F, 0, 0)).memories);
    assert_near(recall(world, &over, FLOATS(4.3F, 0, 0)), 3, 0);
    assert_near(recall(world, &over, FLOATS(5.5F, 0, 0)), 3, 0);
    sl_ground_query probes = {.memories = over.words, .probe_radius = 0.9F};
    assert_memory_equal(ground(world, probes, FLOATS(5.5F, 0, 0)).probe_heights,
                        FLOATS(3, 3, 3, 3, 3), 5 * sizeof(float));
    sl_ground_query limited = {.memories = over.words, .above = {true, 1}};
    assert_near(ground(world, limited, FLOATS(5.5F, 0, 0)).heights[0], 0, 0);
}

static void a_floor_within_a_step_wins_over_a_memory(void **state) {
    sl_instance *instance = new_instance(builder_bridge());
    const sl_world *world = sl_instance_world(instance);
    memory under = {0};
    recall(world, &under, FLOATS(8, 0, 0));
    sl_walk_query query = {.step = 0.5F, .height = 1.8F, .radius = 0.3F, .memories = under.words};
    for (int i = -2; i <= 2; i++) {
        const float *feet = FLOATS(8, 0, 3 + 0.25F * (float)i);
        assert_end(walk(world, query, feet, FLOATS(9, 0, 0)), SL_WALK_REACHED, 9, 0, 3);
    }
    assert_end(walk(world, query, FLOATS(8, 0, 2), FLOATS(9, 0, 0)), SL_WALK_REACHED, 9, 0, 0);
    put_mover(instance, 1, SL_OBJECT_SOLID, (sl_box){{0, 4, 5}, {2, 6, 6}});
    put_mover(instance, 2, SL_OBJECT_SOLID, (sl_box){{2.1F, 4, 5}, {4, 6, 6}});
    assert_end(walk(world, query, FLOATS(1, 5, 6), FLOATS(3, 5, 0)), SL_WALK_REACHED, 3, 5, 6);
    assert_end(walk(world, query, FLOATS(2.05F, 5, 6), FLOATS(3, 5, 0)), SL_WALK_REACHED, 3, 5, 6);

    memory over = {0};
    recall(world, &over, FLOATS(8.5F, 0.5F, 3));
    query.memories = over.words;
    assert_end(walk(world, query, FLOATS(8.5F, 0.5F, 0), FLOATS(9, 0, 0)), SL_WALK_REACHED, 9, 0,
               0);
}

static void memory_holds_six_triangles(void **state) {
    for (int x = 0; x < 7; x++) {
        builder_triangles(&builder, FLOATS((float)x, 0, 0, (float)x + 1, 0, 0, (float)x, 1, 0), 1);
    }
    builder_floor(&builder, 0, 1, 0, 1, 5);
    sl_world *world = builder_world(&builder);
    memory held = {0};
    for (int x = 0; x < 7; x++) {
        recall(world, &held, FLOATS((float)x + 0.2F, 0.2F, 0));
        memory copy = held;
        assert_near(recall(world, &copy, FLOATS(0.2F, 0.2F, 9)), x < 6 ? 0 : 5, 0);
    }
}

static void assert_ignored(const sl_world *world, memory held) {
    sl_ground_result result =
        ground(world, (sl_ground_query){.memories = held.words}, FLOATS(8, 0, 50));
    assert_int_equal(result.stale[0], 1);
    assert_near(result.heights[0], 3, 0);
    sl_walk_result walked =
        walk(world, (sl_walk_query){.memories = held.words}, FLOATS(8, 0, 3), FLOATS(9, 0, 3));
    assert_int_equal(walked.stale[0], 1);
    assert_end(walked, SL_WALK_REACHED, 9, 0, 3);
}

static void stale_and_forged_memories_are_ignored(void **state) {
    sl_world *world = builder_bridge();
    memory held = {0};
    recall(world, &held, FLOATS(8, 5, 0));
    for (int bit = 0; bit < 32 * SL_MEMORY_WORDS; bit++) {
        memory forged = held;
        forged.words[bit / 32] ^= 1U << bit % 32;
        assert_ignored(world, forged);
    }
    assert_near(recall(builder_world(&builder), &held, FLOATS(8, 0, 50)), 0, 0);
    builder_marker(&builder, "new", 0, 0, 0);
    assert_ignored(builder_world(&builder), held);
}

static void memory_yields_to_an_instance(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 0, 10, 0, 10, 3)->flags |= SL_OBJECT_MOVABLE;
    sl_instance *instance = new_instance(builder_world(&builder));
    const sl_world *world = sl_instance_world(instance);
    memory held = {0};
    assert_near(recall(world, &held, FLOATS(5, 2, 4)), 3, 0);
    sl_update_result removed;
    sl_movers_update update = {SL_UPDATE_REMOVE, 1, .objects = (const int32_t[]){1}};
    assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &removed, NULL), SL_OK);
    assert_near(recall(world, &held, FLOATS(5, 2, 4)), 0, 0);
    put_mover(instance, 1, SL_OBJECT_SOLID, (sl_box){{4, 1, 0}, {6, 3, 2}});
    assert_near(recall(world, &held, FLOATS(5, 2, 2)), 2, 0);
    assert_memory_equal(&held, &(memory){0}, sizeof held);
}

static void bad_options_fail_the_call(void **state) {
    sl_world *world = builder_bridge();
    sl_ground_result result;
    sl_error error;
    sl_ground_query query = {.pick = SL_PICK_ALL, .remember = true};
    assert_int_equal(sl_world_ground(world, scratch, &query, &result, &error), SL_INVALID);
    assert_contains(error.message, "cannot be all");
    query = (sl_ground_query){.probe_radius = NAN};
    assert_int_equal(sl_world_ground(world, scratch, &query, &result, &error), SL_INVALID);
    assert_contains(error.message, "probe radius");
    sl_snap_result snapped;
    assert_int_equal(
        sl_world_snap(world, scratch, &(sl_snap_query){.distance = {true, -1}}, &snapped, &error),
        SL_INVALID);
    assert_contains(error.message, "the distance is -1");
}

int main(void) {
    const struct CMUnitTest tests[] = {

        scene_test(probes_give_one_verdict),
        scene_test(probes_follow_the_up_axis),
        scene_test(memory_keeps_a_walker_on_a_bridge_or_under_it),
        scene_test(a_floor_within_a_step_wins_over_a_memory),
        scene_test(memory_holds_six_triangles),
        scene_test(stale_and_forged_memories_are_ignored),
        scene_test(memory_yields_to_an_instance),
        scene_test(bad_options_fail_the_call),

    };
    return run_on_every_path(tests);
}
