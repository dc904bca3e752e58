/* Small scenes for placement, explanations and an instance's limits. */
#include "support/agree.h"
#include "support/paths.h"
#include "support/scene_builder.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    HOLD,
    DECK,
    CABIN,
};

/* A ship whose hold and deck are joined by a door, with a cabin standing in the hold. */
static scene_builder ship(void) {
    scene_builder builder = {0};
    builder_system(&builder, "ship", SL_OUTDOORS);
    builder_room(&builder, "hold", (sl_box){{0, 0, 0}, {20, 10, 5}});
    builder_room(&builder, "deck", (sl_box){{20, 0, 0}, {30, 10, 5}})->flags = SL_CLUSTER_PORCH;
    builder_portal(&builder, "hatch", SL_PORTAL_DOOR, (sl_box){{20, 4, 0}, {20, 6, 2}});
    builder_marker(&builder, "ahead", 10, 5, 1);
    builder_marker(&builder, "aside", 19, 9, 1);
    builder_system(&builder, "cabin", 0);
    builder_room(&builder, "cabin", (sl_box){{1, 1, 0}, {4, 4, 3}})->flags =
        SL_CLUSTER_PARENT_VISIBLE;
    builder_marker(&builder, "bunk", 3, 3.5F, 1);
    return builder;
}

static sl_instance *instance_of(scene_builder *builder, sl_instance_limits limits) {
    sl_instance *instance;
    assert_int_equal(sl_instance_create(builder_world(builder), &limits, &instance, NULL), SL_OK);
    return instance;
}

static void a_point_is_placed_by_tied_ground_or_else_innermost(void **state) {
    scene_builder builder = ship();
    builder.system = 0;
    builder_floor(&builder, 0, 2, 0, 2, 0)->ground_of = (sl_optional_index){true, 0};
    sl_locate_query query = {FLOATS(3, 3, 1, 1.5F, 1.5F, 1, 25, 5, 1, 50, 0, 0, NAN, 0, 0),
                             .count = 5};
    sl_locate_result result;
    assert_int_equal(sl_world_locate(builder_world(&builder), scratch, &query, &result, NULL),
                     SL_OK);
    const uint8_t statuses[] = {SL_LOCATE_BY_CLUSTER, SL_LOCATE_BY_GROUND, SL_LOCATE_BY_CLUSTER,
                                SL_LOCATE_BY_CLUSTER, SL_LOCATE_INVALID};
    const int32_t systems[] = {1, 0, 0, SL_OUTDOORS};
    const int32_t clusters[] = {CABIN, HOLD, DECK, SL_OUTDOORS};
    assert_memory_equal(result.statuses, statuses, sizeof statuses);
    assert_memory_equal(result.systems, systems, sizeof systems);
    assert_int_equal(result.first_clusters[5], 4);
    assert_memory_equal(result.clusters, clusters, sizeof clusters);
    builder_free(&builder);
}

static sl_explain_result explain(const sl_world *world, float forward_x, int32_t object) {
    sl_explain_query query = {.view.camera = {.eye = {25, 5, 1}, .forward = {forward_x, 0, 0}},
                              .object = object};
    sl_explain_result result;
    assert_int_equal(sl_world_explain(world, scratch, &query, &result, NULL), SL_OK);
    return result;
}

static void each_reason_to_be_unseen_is_told_apart(void **state) {
    scene_builder builder = ship();
    sl_instance *instance = instance_of(&builder, (sl_instance_limits){0});
    const sl_world *world = sl_instance_world(instance);
    sl_explain_result result = explain(world, -1, 0);
    assert_int_equal(result.verdict, SL_VERDICT_VISIBLE);
    assert_int_equal(result.count, 2);
    assert_memory_equal(result.clusters, ((int32_t[]){DECK, HOLD}), 2 * sizeof(int32_t));
    assert_memory_equal(result.portals, ((int32_t[]){SL_NONE, 0}), 2 * sizeof(int32_t));
    assert_int_equal(explain(world, 1, 0).verdict, SL_VERDICT_OUT_OF_VIEW);
    assert_int_equal(explain(world, -1, 1).verdict, SL_VERDICT_BESIDE_VIEW);
    assert_int_equal(explain(world, -1, 2).verdict, SL_VERDICT_NO_WAY);

    sl_doors_update update = {.shut = {.names = (const char *[]){"hatch"}, .name_count = 1}};
    assert_int_equal(sl_instance_set_doors(instance, scratch, &update, NULL), SL_OK);
    result = explain(world, -1, 0);
    assert_int_equal(result.verdict, SL_VERDICT_DOOR_SHUT);
    assert_int_equal(result.stopping_portal, 0);
    assert_int_equal(explain(builder.world, -1, 0).verdict, SL_VERDICT_VISIBLE);
    sl_instance_destroy(instance);
    builder_free(&builder);
}

static void a_bad_item_fails_alone_and_a_bad_update_changes_nothing(void **state) {
    scene_builder builder = ship();
    sl_instance *instance = instance_of(&builder, (sl_instance_limits){.movers = 4});
    sl_movers_update update = {
        .count = 3, .ids = (uint64_t[]){1, 2, 3}, .positions = FLOATS(0, 0, 0, NAN, 0, 0, 1, 1, 1)};
    sl_update_result result;
    sl_error error;
    assert_ok(sl_instance_set_movers(instance, scratch, &update, &result, &error), &error);
    assert_memory_equal(result.statuses,
                        ((uint8_t[]){SL_UPDATE_DONE, SL_UPDATE_INVALID, SL_UPDATE_DONE}), 3);
    update.ids = (uint64_t[]){4, 5, 6};
    assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &result, &error), SL_LIMIT);
    assert_contains(error.message, "limit on movers in an instance, 4");
    update = (sl_movers_update){.count = 1, .objects = (int32_t[]){0}};
    assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &result, &error),
                     SL_INVALID);
    assert_contains(error.message, "\"ahead\", is not movable");
    assert_int_equal(sl_instance_count(instance).movers, 2);
    sl_instance_destroy(instance);
    builder_free(&builder);
}

static void a_column_of_matrices_may_have_any_depth_range(void **state) {
    scene_builder builder = ship();
    builder_world(&builder);
    /* Looks along -x from (25, 5, 1), with near at 1 and far at 101. */
    const float ends[][2] = {{0, 0}, {-1, 1}, {0, 1}, {1, 0}, {1, -1}};
    for (sl_depth_range range = SL_DEPTH_MINUS_ONE_TO_ONE; range <= SL_DEPTH_ONE_TO_MINUS_ONE;
         range++) {
        float slope = (101 * ends[range][1] - ends[range][0]) / 100;
        const float matrix[16] = {
            0, 1, 0, -5, 0, 0, 1, -1, -slope, 0, 0, 24 * slope + ends[range][0], -1, 0, 0, 25};
        sl_views_query query = {
            .cameras = {{SL_CAMERA_MATRIX, .row_major = true, .depth_range = range},
                        .count = 1,
                        .matrices = matrix}};
        sl_views_result result;
        sl_error error;
        assert_ok(sl_world_views(builder.world, scratch, &query, &result, &error), &error);
        assert_int_equal(result.seen.first_objects[1], 1);
        assert_int_equal(result.seen.objects[0], 0);
    }
    builder_free(&builder);
}

static void note_problem(void *context, const sl_error *problem) {
    char *report = context;
    snprintf(report + strlen(report), SL_ERROR_BYTES + 1, "%s\n", problem->message);
}

static void a_check_names_every_problem(void **state) {
    scene_builder builder = ship();
    builder.system = 0;
    builder_room(&builder, "vault", (sl_box){{100, 0, 0}, {110, 10, 5}});
    builder_portal(&builder, "lonely", 0, (sl_box){{0, 4, 0}, {0, 6, 2}});
    builder_portal(&builder, "adrift", 0, (sl_box){{50, 4, 0}, {50, 6, 2}});
    char report[16 * SL_ERROR_BYTES] = "";
    assert_int_equal(sl_scene_check(&builder.scene, note_problem, report), SL_INVALID);
    assert_contains(report, "\"lonely\"");
    assert_contains(report, "\"adrift\"");
    assert_contains(report, "\"vault\"");
    assert_contains(report, "no ground");
    builder_free(&builder);
}

static void an_empty_instance_holds_little_and_outlives_its_world(void **state) {
    scene_builder builder = ship();
    sl_instance *instance = instance_of(&builder, (sl_instance_limits){0});
    builder_free(&builder);
    assert_in_range(1000 * sl_instance_count(instance).bytes, 1, 2 << 20);
    assert_int_equal(explain(sl_instance_world(instance), -1, 0).verdict, SL_VERDICT_VISIBLE);
    sl_instance_destroy(instance);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_is_placed_by_tied_ground_or_else_innermost),
        cmocka_unit_test(each_reason_to_be_unseen_is_told_apart),
        cmocka_unit_test(a_bad_item_fails_alone_and_a_bad_update_changes_nothing),
        cmocka_unit_test(a_column_of_matrices_may_have_any_depth_range),
        cmocka_unit_test(a_check_names_every_problem),
        cmocka_unit_test(an_empty_instance_holds_little_and_outlives_its_world),
    };
    return run_on_every_path(tests);
}
