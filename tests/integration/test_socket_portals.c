/* Faults of portal cullers that users have met elsewhere, as uploads to a real daemon. */
#include "harness/live.h"
#include "support/scene_builder.h"

#include <string.h>

static scene_builder builder;

static int stop(void **state) {
    builder_free(&builder);
    return live_stop(state);
}

/* The names of the visible markers, run together. */
static const char *seen(sl_visible_query query) {
    static char names[64];
    live_upload("case", &builder.scene);
    live_call(sl_batch_add_visible(live_request("case", NULL), &query));
    sl_visible_result visible;
    GET(visible, 0, &visible);
    require(visible.object_count < sizeof names);
    for (size_t i = 0; i < visible.object_count; i++) {
        names[i] = builder.objects.items[visible.objects[i]].name[0];
    }
    names[visible.object_count] = '\0';
    return names;
}

static sl_visible_query along_x(float x) {
    return (sl_visible_query){.camera = {.eye = {x, 0, 1}, .forward = {1, 0, 0}}};
}

static void two_rooms(float a_ends, float b_begins) {
    builder_room(&builder, "A", (sl_box){{-10, -5, 0}, {a_ends, 5, 3}});
    builder_room(&builder, "B", (sl_box){{b_begins, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    builder_marker(&builder, "P", 5, 0, 1);
}

static void nothing_flickers_with_the_eye_in_a_portals_plane(void **state) {
    static const float eyes[] = {-1e-6F, -0.0F, 0, 1e-6F, -0.5F};
    two_rooms(0, 0);
    builder_marker(&builder, "Q", 1, 4, 1);
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        sl_visible_query query = along_x(eyes[i]);
        query.camera.fov_degrees = (sl_optional_float){true, 170};
        query.camera.near_distance = 0.1F;
        assert_string_equal(seen(query), eyes[i] == -0.5F ? "P" : "PQ");
    }
}

static void a_gap_between_rooms_is_named_or_bridged_by_the_tolerance(void **state) {
    two_rooms(0, 0.02F);
    sl_error error;
    assert_int_equal(sl_client_upload(client, "case", &builder.scene, PATIENCE_MS, NULL, &error),
                     SL_INVALID);
    assert_contains(error.message, "\"gate\"");
    assert_contains(error.message, "\"B\" by a gap of 0.02");
    builder.scene.tolerance = 0.05F;
    assert_string_equal(seen(along_x(0.01F)), "P");
}

static void a_cycle_hides_what_no_line_reaches(void **state) {
    for (size_t i = 0; i < 4; i++) {
        float x = i & 1 ? 10 : 0;
        float y = i & 2 ? 10 : 0;
        builder_room(&builder, NULL, (sl_box){{x, y, 0}, {x + 10, y + 10, 3}});
        builder_portal(&builder, NULL, 0,
                       i & 2 ? (sl_box){{10, x + 4, 0}, {10, x + 6, 2}}
                             : (sl_box){{x + 4, 10, 0}, {x + 6, 10, 2}});
    }
    builder_marker(&builder, "E", 15, 5, 1);
    builder_marker(&builder, "N", 5, 15, 1);
    builder_marker(&builder, "X", 15, 14, 1);
    assert_string_equal(seen((sl_visible_query){.camera = {SL_CAMERA_ALL_ROUND, .eye = {5, 5, 1}}}),
                        "EN");
}

static void doubled_doors_list_the_far_end_once(void **state) {
    for (size_t i = 0; i < 40; i++) {
        float x = 4 * (float)i;
        builder_room(&builder, NULL, (sl_box){{x, -2, 0}, {x + 4, 2, 3}});
        for (size_t copy = 0; i > 0 && copy < 2; copy++) {
            builder_portal(&builder, NULL, SL_PORTAL_DOOR, (sl_box){{x, -1, 0}, {x, 1, 2}});
        }
    }
    builder_marker(&builder, "P", 158, 0, 1);
    assert_string_equal(seen(along_x(2)), "P");
}

static void two_windows_do_not_show_what_lies_between_them(void **state) {
    builder_room(&builder, "A", (sl_box){{-10, -10, 0}, {0, 10, 3}});
    builder_room(&builder, "B", (sl_box){{0, -10, 0}, {10, 10, 3}});
    builder_portal(&builder, NULL, 0, (sl_box){{0, -4, 0}, {0, -3, 2}});
    builder_portal(&builder, NULL, 0, (sl_box){{0, 3, 0}, {0, 4, 2}});
    builder_marker(&builder, "L", 5, 7, 1);
    builder_marker(&builder, "M", 5, 0, 1);
    builder_marker(&builder, "R", 5, -7, 1);
    assert_string_equal(seen(along_x(-5)), "LR");
}

static void a_shut_door_parts_rooms_that_overlap(void **state) {
    two_rooms(1, -1);
    sl_visible_query query = along_x(-0.5F);
    query.shut = DOOR("gate");
    assert_string_equal(seen(query), "");
    query.camera.eye[0] = 0.5F;
    assert_string_equal(seen(query), "P");
}

static void a_matrix_needs_no_far_plane(void **state) {
    builder_marker(&builder, "N", 5, 0, 1);
    builder_marker(&builder, "F", 100000, 0, 1);
    builder_marker(&builder, "X", -5, 0, 1);
    builder_marker(&builder, "X", 5, 9, 1);
    builder_marker(&builder, "X", 0.0625F, 0, 1);
    /* The depth is (a x + b) / x. The last two have a far plane at 1e8. */
    static const struct {
        sl_depth_range range;
        double a, b;
    } depths[] = {
        {SL_DEPTH_MINUS_ONE_TO_ONE, 1, -0.25},
        {SL_DEPTH_ONE_TO_ZERO, 0, 0.125},
        {SL_DEPTH_MINUS_ONE_TO_ONE, (1e8 + 0.125) / (1e8 - 0.125), -0.25e8 / (1e8 - 0.125)},
        {SL_DEPTH_ONE_TO_ZERO, -0.125 / (1e8 - 0.125), 0.125e8 / (1e8 - 0.125)},
    };
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        sl_camera camera = {SL_CAMERA_MATRIX, .row_major = true, .depth_range = depths[i].range};
        const float rows[4][4] = {{0, -1, 0, 0},
                                  {0, 0, 1, -1},
                                  {(float)depths[i].a, 0, 0, (float)depths[i].b},
                                  {1, 0, 0, 0}};
        memcpy(camera.matrix, rows, sizeof rows);
        assert_string_equal(seen((sl_visible_query){.camera = camera}), "NF");
    }
}

static void a_camera_may_look_straight_down(void **state) {
    builder_marker(&builder, "C", 0, 0, 0);
    builder_marker(&builder, "D", 6, 6, 0);
    builder_marker(&builder, "X", 15, 0, 0);
    builder_marker(&builder, "X", 0, 0, 20);
    sl_visible_query query = {.camera = {.eye = {0, 0, 10},
                                         .forward = {0, 0, -1},
                                         .aspect = {true, 1},
                                         .far_distance = {true, 100}}};
    assert_string_equal(seen(query), "CD");
    query.camera.up[2] = 1;
    sl_batch_add_visible(live_request("case", NULL), &query);
    live_refused(SL_INVALID, "parallel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(nothing_flickers_with_the_eye_in_a_portals_plane,
                                        live_start, stop),
        cmocka_unit_test_setup_teardown(a_gap_between_rooms_is_named_or_bridged_by_the_tolerance,
                                        live_start, stop),
        cmocka_unit_test_setup_teardown(a_cycle_hides_what_no_line_reaches, live_start, stop),
        cmocka_unit_test_setup_teardown(doubled_doors_list_the_far_end_once, live_start, stop),
        cmocka_unit_test_setup_teardown(two_windows_do_not_show_what_lies_between_them, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_shut_door_parts_rooms_that_overlap, live_start, stop),
        cmocka_unit_test_setup_teardown(a_matrix_needs_no_far_plane, live_start, stop),
        cmocka_unit_test_setup_teardown(a_camera_may_look_straight_down, live_start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
