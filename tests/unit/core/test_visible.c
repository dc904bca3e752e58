/* Small scenes, one for each way that portal culling is known to go wrong. */
#include "support/agree.h"
#include "support/paths.h"
#include "support/scene_builder.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const sl_doors the_gate = {.portals = (const int32_t[]){0}, .portal_count = 1};

static sl_visible_query looking(float x, float y, float z, float forward_x) {
    return (sl_visible_query){.camera = {.eye = {x, y, z}, .forward = {forward_x, 0, 0}}};
}

static sl_visible_query all_round(float x, float y, float z) {
    return (sl_visible_query){.camera = {.kind = SL_CAMERA_ALL_ROUND, .eye = {x, y, z}}};
}

static sl_visible_result ask(const scene_builder *builder, sl_visible_query query) {
    sl_visible_result result;
    sl_error error;
    assert_ok(sl_world_visible(builder->world, scratch, &query, &result, &error), &error);
    return result;
}

/* Objects here have one-letter names. */
static void assert_sees(const scene_builder *builder, sl_visible_query query, const char *names) {
    sl_visible_result result = ask(builder, query);
    char seen[32] = "";
    require(result.object_count < sizeof seen);
    for (size_t i = 0; i < result.object_count; i++) {
        seen[i] = builder->scene.objects[result.objects[i]].name[0];
    }
    assert_string_equal(seen, names);
}

static void assert_refused(const scene_builder *builder, sl_visible_query query, sl_status status,
                           const char *cause) {
    sl_visible_result result;
    sl_error error;
    assert_int_equal(sl_world_visible(builder->world, scratch, &query, &result, &error), status);
    assert_contains(error.message, cause);
}

static scene_builder two_rooms(float a_ends, float b_starts) {
    scene_builder builder = {0};
    builder_room(&builder, "A", (sl_box){{-10, -5, 0}, {a_ends, 5, 3}});
    builder_room(&builder, "B", (sl_box){{b_starts, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    builder_marker(&builder, "P", 5, 0, 1);
    return builder;
}

static void nothing_flickers_in_the_portals_plane(void **state) {
    scene_builder builder = two_rooms(0, 0);
    builder_marker(&builder, "Q", 1, 4, 1);
    builder_world(&builder);
    const float places[] = {-1e-6F, -0.0F, 0, 1e-6F, -0.5F};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        sl_visible_query query = looking(places[i], 0, 1, 1);
        query.camera.fov_degrees = (sl_optional_float){true, 170};
        query.camera.near_distance = 0.1F;
        assert_sees(&builder, query, i < 4 ? "PQ" : "P");
    }
    builder_free(&builder);
}

static void a_gap_is_named_and_a_tolerance_bridges_it(void **state) {
    scene_builder builder = two_rooms(0, 0.02F);
    const char *message = builder_refusal(&builder, SL_INVALID);
    assert_contains(message, "door \"gate\"");
    assert_contains(message, "misses \"B\" by a gap of 0.02");
    builder.scene.tolerance = 0.05F;
    builder_world(&builder);
    assert_sees(&builder, looking(0.01F, 0, 1, 1), "P");
    builder_free(&builder);
}

static void a_cycle_ends(void **state) {
    scene_builder builder = {0};
    for (int i = 0; i < 4; i++) {
        float x = i % 2 ? 10 : 0;
        float y = i / 2 ? 10 : 0;
        float middle = x + 5;
        builder_room(&builder, NULL, (sl_box){{x, y, 0}, {x + 10, y + 10, 3}});
        builder_portal(&builder, NULL, 0,
                       i / 2 ? (sl_box){{10, middle - 1, 0}, {10, middle + 1, 2}}
                             : (sl_box){{middle - 1, 10, 0}, {middle + 1, 10, 2}});
    }
    builder_marker(&builder, "E", 15, 5, 1);
    builder_marker(&builder, "N", 5, 15, 1);
    builder_marker(&builder, "X", 15, 14, 1);
    builder_world(&builder);
    sl_visible_query query = all_round(5, 5, 1);
    assert_sees(&builder, query, "EN");
    query.camera.range = (sl_optional_float){true, 9.9F};
    assert_sees(&builder, query, "");
    builder_free(&builder);
}

static void doubled_doors_do_not_double_the_work(void **state) {
    scene_builder builder = {0};
    for (int i = 0; i < 40; i++) {
        float x = 4 * (float)i;
        builder_room(&builder, NULL, (sl_box){{x, -2, 0}, {x + 4, 2, 3}});
        for (int copy = 0; copy < 2 && i > 0; copy++) {
            builder_portal(&builder, NULL, 0, (sl_box){{x, -1, 0}, {x, 1, 2}});
        }
    }
    builder_marker(&builder, "P", 158, 0, 1);
    builder_world(&builder);
    uint64_t before = sl_scratch_steps(scratch);
    assert_sees(&builder, looking(2, 0, 1, 1), "P");
    assert_in_range(sl_scratch_steps(scratch) - before, 39, 400);
    builder_free(&builder);
}

static void the_first_of_coincident_systems_wins_a_point(void **state) {
    scene_builder builder = {0};
    for (int i = 0; i < 40; i++) {
        builder_system(&builder, NULL, SL_OUTDOORS);
        builder_room(&builder, NULL, (sl_box){{-2 - (float)i, -2, -1}, {2, 2, 1}});
    }
    sl_locate_query query = {.points = FLOATS(0, 0, 0), .count = 1};
    sl_locate_result result;
    assert_int_equal(sl_world_locate(builder_world(&builder), scratch, &query, &result, NULL),
                     SL_OK);
    assert_int_equal(result.systems[0], 0);
    assert_int_equal(result.first_clusters[1], 40);
    builder_free(&builder);
}

static void two_windows_stay_two_views(void **state) {
    scene_builder builder = {0};
    builder_room(&builder, NULL, (sl_box){{-10, -10, 0}, {0, 10, 3}});
    builder_room(&builder, NULL, (sl_box){{0, -10, 0}, {10, 10, 3}});
    builder_portal(&builder, NULL, 0, (sl_box){{0, -4, 0}, {0, -3, 2}});
    builder_portal(&builder, NULL, 0, (sl_box){{0, 3, 0}, {0, 4, 2}});
    builder_marker(&builder, "R", 5, -7, 1);
    builder_marker(&builder, "M", 5, 0, 1);
    builder_marker(&builder, "L", 5, 7, 1);
    builder_world(&builder);
    assert_sees(&builder, looking(-5, 0, 1, 1), "RL");
    assert_false(ask(&builder, looking(-5, 0, 1, 1)).widened);
    builder_free(&builder);
}

static void many_windows_widen_the_view_and_say_so(void **state) {
    scene_builder builder = {0};
    builder_room(&builder, NULL, (sl_box){{-10, -10, 0}, {0, 10, 3}});
    builder_room(&builder, NULL, (sl_box){{0, -10, 0}, {10, 10, 3}});
    for (int i = -3; i <= 3; i++) {
        builder_portal(&builder, NULL, 0,
                       (sl_box){{0, (float)i - 0.1F, 0}, {0, (float)i + 0.1F, 2}});
        builder_marker(&builder, "P", 5, 2 * (float)i, 1);
    }
    builder_world(&builder);
    assert_sees(&builder, looking(-5, 0, 1, 1), "PPPPPPP");
    assert_true(ask(&builder, looking(-5, 0, 1, 1)).widened);
    builder_free(&builder);
}

static void a_shut_door_parts_rooms_that_overlap(void **state) {
    scene_builder builder = two_rooms(1, -1);
    builder_world(&builder);
    sl_visible_query query = looking(-0.5F, 0, 1, 1);
    assert_sees(&builder, query, "P");
    query.shut = the_gate;
    assert_sees(&builder, query, "");
    query.camera.eye[0] = 0.5F;
    assert_sees(&builder, query, "P");
    builder_free(&builder);
}

/* A room from x = 0 to 10, with a porch before its door. */
static scene_builder house(uint32_t porch_flags) {
    scene_builder builder = {0};
    builder_room(&builder, "porch", (sl_box){{-1, -1, 0}, {0, 1, 2}})->flags = porch_flags;
    builder_room(&builder, "room", (sl_box){{0, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    builder_marker(&builder, "I", 5, 0, 1);
    builder_marker(&builder, "O", -20, 0, 1);
    builder_marker(&builder, "S", -20, 15, 1);
    return builder;
}

static void each_parent_flag_works_one_way(void **state) {
    for (uint32_t flags = 0; flags <= SL_CLUSTER_PORCH; flags++) {
        scene_builder builder = house(flags);
        builder_world(&builder);
        assert_sees(&builder, looking(-10, 0, 1, 1),
                    flags & SL_CLUSTER_VISIBLE_FROM_PARENT ? "I" : "");
        assert_sees(&builder, looking(4, 0, 1, -1), flags & SL_CLUSTER_PARENT_VISIBLE ? "O" : "");
        builder_free(&builder);
    }
}

static void a_door_is_entered_from_the_parent_only_at_its_front(void **state) {
    scene_builder builder = house(SL_CLUSTER_PORCH);
    builder_world(&builder);
    assert_sees(&builder, looking(20, 0, 1, -1), "OS");
    /* As wound, the door faces the room. */
    builder.portals.items[0].flags |= SL_PORTAL_KEEP_WINDING;
    builder_world(&builder);
    assert_sees(&builder, looking(-10, 0, 1, 1), "");
    assert_sees(&builder, looking(20, 0, 1, -1), "IOS");
    builder_free(&builder);
}

static void objects_join_what_they_overlap(void **state) {
    scene_builder builder = house(SL_CLUSTER_PORCH);
    builder_floor(&builder, -30, 30, -30, 30, 0)->name = "T";
    builder_floor(&builder, 1, 9, -4, 4, 0)->name = "R";
    builder_marker(&builder, "U", -20, 1, 1)->flags = SL_OBJECT_UNCLUSTERED;
    builder_marker(&builder, "H", 3, 0, 1)->flags = SL_OBJECT_HIDDEN;
    builder_marker(&builder, "L", 3, 0, 1)->layers = 4;
    builder_world(&builder);
    sl_visible_query query = looking(9, 0, 1, -1);
    query.shut = the_gate;
    assert_sees(&builder, query, "ITRUL");
    query.layers = (sl_optional_mask){true, 4};
    assert_sees(&builder, query, "L");
    assert_sees(&builder, looking(20, 0, 1, -1), "OSTU");
    query = looking(9, 0, 1, -1);
    query.system = (sl_optional_index){true, SL_OUTDOORS};
    assert_sees(&builder, query, "OSTU");
    builder_free(&builder);
}

static void the_walk_starts_in_the_innermost_system_and_climbs_out(void **state) {
    scene_builder builder = {0};
    builder_system(&builder, "ship", SL_OUTDOORS);
    builder_room(&builder, "hold", (sl_box){{-20, -5, 0}, {20, 5, 3}});
    builder_marker(&builder, "H", -10, 0, 1);
    builder_marker(&builder, "B", -10, 4.9F, 1);
    builder_system(&builder, "cabin", 0);
    builder_room(&builder, "porch", (sl_box){{-1, -1, 0}, {0, 1, 2}})->flags = SL_CLUSTER_PORCH;
    builder_room(&builder, "berth", (sl_box){{0, -2, 0}, {5, 2, 2}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    builder_marker(&builder, "C", 2, 0, 1);
    builder_world(&builder);
    assert_sees(&builder, looking(4, 0, 1, -1), "HC");
    assert_int_equal(ask(&builder, looking(4, 0, 1, -1)).start_clusters[0], 2);
    assert_sees(&builder, looking(-5, 0, 1, 1), "C");
    assert_sees(&builder, looking(-30, 0, 1, 1), "");
    builder_free(&builder);
}

static void a_matrix_may_have_no_far_plane(void **state) {
    scene_builder builder = {0};
    builder_marker(&builder, "N", 5, 0, 1);
    builder_marker(&builder, "F", 100000, 0, 1);
    builder_marker(&builder, "B", -5, 0, 1);
    builder_marker(&builder, "S", 5, 9, 1);
    builder_marker(&builder, "C", 0.0625F, 0, 1);
    builder_world(&builder);
    const double n = 0.125;
    const struct {
        sl_depth_range range;
        double slope, offset;
        const char *seen;
    } cases[] = {
        {SL_DEPTH_MINUS_ONE_TO_ONE, 1, -2 * n, "NF"},
        {SL_DEPTH_ONE_TO_ZERO, 0, n, "NF"},
        {SL_DEPTH_MINUS_ONE_TO_ONE, (1e8 + n) / (1e8 - n), -2e8 * n / (1e8 - n), "NF"},
        {SL_DEPTH_ONE_TO_ZERO, -n / (1e8 - n), 1e8 * n / (1e8 - n), "NF"},
        {SL_DEPTH_ZERO_TO_ONE, 100 / (100 - n), -100 * n / (100 - n), "N"},
        {SL_DEPTH_ONE_TO_MINUS_ONE, -(100 + n) / (100 - n), 200 * n / (100 - n), "N"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const float rows[4][4] = {{0, -1, 0, 0},
                                  {0, 0, 1, -1},
                                  {(float)cases[i / 2].slope, 0, 0, (float)cases[i / 2].offset},
                                  {1, 0, 0, 0}};
        sl_visible_query query = {.camera = {.kind = SL_CAMERA_MATRIX,
                                             .row_major = i % 2,
                                             .depth_range = cases[i / 2].range}};
        for (int j = 0; j < 16; j++) {
            query.camera.matrix[j] = i % 2 ? rows[j / 4][j % 4] : rows[j % 4][j / 4];
        }
        assert_sees(&builder, query, cases[i / 2].seen);
    }
    builder_free(&builder);
}

static void looking_straight_down_needs_no_up(void **state) {
    scene_builder builder = {0};
    builder_marker(&builder, "A", 0, 0, 0);
    builder_marker(&builder, "B", 6, 6, 0);
    builder_marker(&builder, "C", 15, 0, 0);
    builder_marker(&builder, "D", 0, 0, 20);
    builder_world(&builder);
    sl_visible_query query = {.camera = {.eye = {0, 0, 10},
                                         .forward = {0, 0, -1},
                                         .aspect = {true, 1},
                                         .far_distance = {true, 100}}};
    assert_sees(&builder, query, "AB");
    query.camera.up[2] = 1;
    assert_refused(&builder, query, SL_INVALID, "up is parallel to its forward");
    builder_free(&builder);
}

static void bad_cameras_are_named(void **state) {
    const struct {
        sl_camera camera;
        sl_status status;
        const char *cause;
    } cases[] = {
        {{.eye = {NAN}, .forward = {1}}, SL_INVALID, "eye"},
        {{.forward = {0}}, SL_INVALID, "forward"},
        {{.forward = {1}, .fov_degrees = {true, 180}}, SL_INVALID, "field of view is 180"},
        {{.forward = {1}, .aspect = {true, 0}}, SL_INVALID, "aspect ratio is 0"},
        {{.forward = {1}, .near_distance = 2, .far_distance = {true, 1}}, SL_INVALID, "near is 2"},
        {{.kind = SL_CAMERA_ALL_ROUND, .range = {true, -1}}, SL_INVALID, "range is -1"},
        {{.kind = SL_CAMERA_MATRIX}, SL_INVALID, "must name its depth range"},
        {{.kind = SL_CAMERA_MATRIX,
          .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
          .depth_range = SL_DEPTH_ZERO_TO_ONE},
         SL_UNSUPPORTED,
         "orthographic"},
        {{.kind = SL_CAMERA_MATRIX,
          .matrix = {[0] = 1, [5] = 1, [10] = 1.01F, [11] = 1, [14] = -1.01F},
          .depth_range = SL_DEPTH_ONE_TO_ZERO},
         SL_INVALID,
         "depth runs the other way"},
    };
    scene_builder builder = {0};
    builder_world(&builder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(&builder, (sl_visible_query){.camera = cases[i].camera}, cases[i].status,
                       cases[i].cause);
    }
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_flickers_in_the_portals_plane),
        cmocka_unit_test(a_gap_is_named_and_a_tolerance_bridges_it),
        cmocka_unit_test(a_cycle_ends),
        cmocka_unit_test(doubled_doors_do_not_double_the_work),
        cmocka_unit_test(the_first_of_coincident_systems_wins_a_point),
        cmocka_unit_test(two_windows_stay_two_views),
        cmocka_unit_test(many_windows_widen_the_view_and_say_so),
        cmocka_unit_test(a_shut_door_parts_rooms_that_overlap),
        cmocka_unit_test(each_parent_flag_works_one_way),
        cmocka_unit_test(a_door_is_entered_from_the_parent_only_at_its_front),
        cmocka_unit_test(objects_join_what_they_overlap),
        cmocka_unit_test(the_walk_starts_in_the_innermost_system_and_climbs_out),
        cmocka_unit_test(a_matrix_may_have_no_far_plane),
        cmocka_unit_test(looking_straight_down_needs_no_up),
        cmocka_unit_test(bad_cameras_are_named),
    };
    return run_on_every_path(tests);
}
