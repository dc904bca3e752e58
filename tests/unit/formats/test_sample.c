/* The sample is what a newcomer sees first, so its answers must be the ones they would expect. */
#include "loading.h"

static const sl_description *sample;

static int load_sample(void **state) {
    (void)state;
    sample = load(SIGHTLINE_SOURCE_DIR "/deploy/sample/sample.json");
    return 0;
}

static void it_loads_without_warnings(void **state) {
    (void)state;
    if (sample->warning_count > 0) {
        fail_msg("%s", sample->warnings[0]);
    }
}

static void the_house_has_two_storeys_and_the_bridge_spans_the_river(void **state) {
    (void)state;
    assert_near(ground_at(XYZ(-3, -2, 2)), 0.3, 1e-6);
    assert_near(ground_at(XYZ(-3, -2, 5)), 3.3, 1e-6);
    sl_ground_result floors = ground_with(XYZ(20, -10, 5), (sl_ground_query){.pick = SL_PICK_ALL});
    assert_int_equal(floors.floor_count, 2);
    assert_near(floors.heights[0], 1.2, 1e-6);
    assert_near(floors.heights[1], -3, 1e-6);
}

static void the_path_leads_over_the_bridge_without_a_drop(void **state) {
    (void)state;
    float height = 0;
    for (int step = 0; step <= 136; step++) {
        float next = ground_at(XYZ(34 - 0.25F * (float)step, -10, height));
        assert_near(next, height, 0.2);
        height = next;
    }
}

static void firs_stand_on_the_terrain_and_are_no_ground(void **state) {
    (void)state;
    size_t count = 0;
    for (size_t i = 0; i < sample->object_count; i++) {
        if (strcmp(sample->objects[i].name, "fir") == 0) {
            sl_box box = sample->objects[i].bounds;
            float height =
                ground_at(XYZ((box.min[0] + box.max[0]) / 2, (box.min[1] + box.max[1]) / 2, 50));
            assert_true(box.min[2] <= height && height < box.min[2] + 1);
            count++;
        }
    }
    assert_int_equal(count, 8);
}

static void sight_enters_by_the_front_door_until_it_is_shut(void **state) {
    (void)state;
    assert_false(is_blocked(XYZ(0, -12, 1.7F), XYZ(0, 2, 1.7F)));
    assert_true(is_blocked(XYZ(3, -12, 1.7F), XYZ(3, 2, 1.7F)));
    sl_sight_query shut = {.shut = {.names = (const char *[]){"front"}, .name_count = 1}};
    assert_int_equal(sight_with(XYZ(0, -12, 1.7F), XYZ(0, 2, 1.7F), shut).statuses[0],
                     SL_SIGHT_BLOCKED);
}

static void walls_and_the_shut_door_hide_things(void **state) {
    (void)state;
    assert_true(sees(XYZ(0, -9, 1.7F), XYZ(0, 1, 0), NULL, "coat stand"));
    assert_false(sees(XYZ(0, -9, 1.7F), XYZ(0, 1, 0), "front", "coat stand"));
    assert_false(sees(XYZ(0, 20, 3), XYZ(0, -1, 0), NULL, "coat stand"));
    assert_true(sees(XYZ(0, 2, 1.9F), XYZ(0, -1, 0), NULL, "terrain"));
    assert_false(sees(XYZ(0, 2, 1.9F), XYZ(0, -1, 0), "front", "terrain"));
}

static void every_portal_is_an_opening_in_the_walls(void **state) {
    (void)state;
    assert_int_equal(sample->portal_count, 10);
    for (size_t i = 0; i < sample->portal_count; i++) {
        sl_box box = sample->portals[i].bounds;
        float ends[2][3];
        for (int axis = 0; axis < 3; axis++) {
            float reach = box.min[axis] == box.max[axis] ? 0.3F : 0;
            ends[0][axis] = (box.min[axis] + box.max[axis]) / 2 - reach;
            ends[1][axis] = ends[0][axis] + 2 * reach;
        }
        assert_false(is_blocked(ends[0], ends[1]));
    }
}

static void the_crate_is_movable(void **state) {
    (void)state;
    assert_true(object_named("crate")->flags & SL_OBJECT_MOVABLE);
    assert_near(ground_at(XYZ(7.5F, -6, 3)), 1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loads_without_warnings),
        cmocka_unit_test(the_house_has_two_storeys_and_the_bridge_spans_the_river),
        cmocka_unit_test(the_path_leads_over_the_bridge_without_a_drop),
        cmocka_unit_test(firs_stand_on_the_terrain_and_are_no_ground),
        cmocka_unit_test(sight_enters_by_the_front_door_until_it_is_shut),
        cmocka_unit_test(walls_and_the_shut_door_hide_things),
        cmocka_unit_test(every_portal_is_an_opening_in_the_walls),
        cmocka_unit_test(the_crate_is_movable),
    };
    return cmocka_run_group_tests(tests, load_sample, NULL);
}
