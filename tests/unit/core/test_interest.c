/* Interest's options, its sets, and its refusals. */
#include "support/audit.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

/* The viewer stands at (-10, 0, 0), before a wall at x = 0 that ends at y = 5. From there, the
 * wall's shadow at x = 10 ends at y = 10. */
enum {
    VIEWER = 500,
    OTHER_VIEWER = 501
};

static const uint64_t viewers[] = {VIEWER, OTHER_VIEWER};
static const float eyes[] = {-10, 0, 0, 20, 0, 0};

static scene_builder parts;
static audit *checker;

static int set_up(void **state) {
    builder_wall(&parts, 0, -50, 5, -50, 50);
    checker = audit_create(&parts.scene, builder_world(&parts), 1);
    return 0;
}

static int tear_down(void **state) {
    audit_destroy(checker);
    builder_free(&parts);
    return 0;
}

static oracle_mover put(uint64_t id, float x, float y) {
    oracle_mover mover = audit_box(id, FLOATS(x, y, 0), 0.5F);
    audit_put(checker, &mover);
    return mover;
}

static sl_interest_query filled(sl_interest_query query) {
    query.viewers = query.viewers ? query.viewers : viewers;
    query.eyes = query.eyes ? query.eyes : eyes;
    query.count += query.count == 0;
    return query;
}

/* A bit for each id below 64. */
static uint64_t set_of(uint64_t viewer) {
    uint64_t bits = 0;
    for (size_t id = 0; id < 64; id++) {
        bits |= (uint64_t)checker->sets[viewer][id] << id;
    }
    return bits;
}

static uint64_t set_after(sl_interest_query query) {
    query = filled(query);
    audit_ask(checker, &query);
    return set_of(VIEWER);
}

#define ask(...) set_after((sl_interest_query){__VA_ARGS__})

static void a_margin_sees_round_a_corner(void **state) {
    put(0, 10, 7);
    assert_int_equal(ask(.margin = 0), 0);
    assert_int_equal(ask(.margin = 1), 0);
    assert_int_equal(ask(.margin = 2), 1);
    assert_int_equal(ask(.margin = 0), 0);
}

static void a_lookahead_follows_the_viewer_and_the_mover(void **state) {
    oracle_mover runner = put(0, 10, 7);
    assert_int_equal(ask(.lookahead = 1, .velocities = FLOATS(0, -30, 0)), 0);
    assert_int_equal(ask(.lookahead = 1, .velocities = FLOATS(0, 3, 0)), 1);
    assert_int_equal(ask(.velocities = FLOATS(0, 3, 0)), 0);
    runner.velocity[1] = 3;
    audit_put(checker, &runner);
    assert_int_equal(ask(.lookahead = 0.5F), 0);
    assert_int_equal(ask(.lookahead = 1), 1);
}

static void a_teleport_is_seen_at_once(void **state) {
    put(0, 10, -20);
    assert_int_equal(ask(0), 0);
    assert_int_equal(ask(.eyes = &eyes[3]), 1);
    assert_int_equal(ask(0), 0);
    put(0, -5, -20);
    assert_int_equal(ask(0), 1);
}

static void a_mover_is_held_for_so_many_calls(void **state) {
    put(0, -5, 0);
    oracle_mover leaver = put(1, -5, 0);
    assert_int_equal(ask(.hold = 2), 3);
    put(0, 10, 0);
    leaver.present = false;
    audit_put(checker, &leaver);
    put(2, 10, 0); /* It takes the leaver's slot. */
    assert_int_equal(ask(.hold = 2), 1);
    assert_int_equal(ask(.hold = 2), 1);
    assert_int_equal(ask(.hold = 2), 0);

    put(0, -5, 0);
    assert_int_equal(ask(.hold = UINT32_MAX), 1);
    put(0, 10, 0);
    assert_int_equal(ask(.hold = 1), 1);
    assert_int_equal(ask(.hold = 1), 0);
}

static void range_and_near_are_measured_to_the_bounds(void **state) {
    put(0, -30.5F, 0);
    put(1, 10.5F, 0);
    assert_int_equal(ask(.range = {true, 20}), 1);
    assert_int_equal(ask(.range = {true, 19.9F}), 0);
    assert_int_equal(ask(.range = {true, 19.9F}, .margin = 0.2F), 1);
    assert_int_equal(ask(.range = {true, 0}), 0);
    assert_int_equal(ask(.range = {true, INFINITY}), 1);
    assert_int_equal(ask(.near_distance = 19.9F), 1);
    assert_int_equal(ask(.near_distance = 20.1F), 3);
    assert_int_equal(ask(.near_distance = 30, .range = {true, 10}), 0);
}

static void a_team_shares_one_set(void **state) {
    put(0, -5, 0);
    put(1, 10, 0);
    oracle_mover distant = put(2, 900, 0);
    distant.team = 7;
    audit_put(checker, &distant);
    put(OTHER_VIEWER, 900, 0);
    const sl_optional_float range = {true, 100};
    assert_int_equal(ask(.count = 2, .teams = (int32_t[]){7, 7}, .range = range), 7);
    assert_int_equal(set_of(OTHER_VIEWER), 7);
    assert_true(checker->sets[VIEWER][OTHER_VIEWER]);
    assert_int_equal(ask(.count = 2, .teams = (int32_t[]){0, 7}, .range = range), 1);
    assert_int_equal(set_of(OTHER_VIEWER), 6);
    assert_int_equal(ask(.count = 2, .teams = (int32_t[]){SL_NONE, SL_NONE}, .range = range), 1);
    assert_int_equal(set_of(OTHER_VIEWER), 2);
}

static void what_was_held_for_one_team_does_not_reach_another(void **state) {
    put(1, 10, 0);
    assert_int_equal(ask(.count = 2, .teams = (int32_t[]){7, 7}, .hold = 9), 2);
    assert_int_equal(ask(.count = 2, .teams = (int32_t[]){8, 7}, .hold = 9), 0);
}

static void layers_choose_what_hides_and_what_counts(void **state) {
    for (uint32_t id = 0; id < 4; id++) {
        oracle_mover mover = put(id, id < 2 ? -5 : 10, 0);
        mover.layers = 1 + id % 2;
        audit_put(checker, &mover);
    }
    assert_int_equal(ask(0), 3);
    assert_int_equal(ask(.layers = {true, 2}), 10);
    assert_int_equal(ask(.layers = {true, 1}), 1);
    assert_int_equal(ask(.layers = {true, 0}), 0);
}

static void only_an_opaque_box_hides_and_never_from_its_own_viewer(void **state) {
    put(0, -30, 0);
    oracle_mover box = audit_box(1, FLOATS(-20, 0, 0), 2);
    box.flags = SL_OBJECT_SOLID;
    audit_put(checker, &box);
    assert_int_equal(ask(0), 3);
    box.flags = SL_OBJECT_OPAQUE;
    audit_put(checker, &box);
    assert_int_equal(ask(0), 2);
    ask(.viewers = &box.id);
    assert_int_equal(set_of(box.id), 3);
    box.flags |= SL_OBJECT_HIDDEN;
    audit_put(checker, &box);
    assert_int_equal(ask(0), 0);

    box.velocity[1] = 2;
    audit_put(checker, &box);
    assert_int_equal(ask(.lookahead = 0.25F), 0);
    assert_int_equal(ask(.lookahead = 1), 1);
}

static void whole_and_forgotten_list_everything_again(void **state) {
    put(0, -5, 0);
    put(1, -5, 0);
    assert_int_equal(ask(.count = 2), 3);
    assert_int_equal(ask(.whole = true), 3);
    put(1, 10, 0);
    assert_int_equal(ask(.hold = 5, .forgotten = viewers, .forgotten_count = 1), 1);
    assert_int_equal(sl_instance_count(checker->instances[0]).viewers, 2);
    assert_int_equal(ask(.forgotten = (uint64_t[]){9, OTHER_VIEWER, 9}, .forgotten_count = 3), 1);
    assert_int_equal(sl_instance_count(checker->instances[0]).viewers, 1);
}

static void a_call_may_only_forget(void **state) {
    audit_ask(checker, &(sl_interest_query){0});
    assert_int_equal(ask(.range = {true, 9}, .teams = (int32_t[]){1}, .hold = 1), 0);
    audit_ask(checker, &(sl_interest_query){.forgotten = viewers, .forgotten_count = 1});
    assert_int_equal(sl_instance_count(checker->instances[0]).viewers, 0);
}

static void an_invalid_viewer_keeps_its_set(void **state) {
    put(0, -5, 0);
    assert_int_equal(ask(0), 1);
    put(0, 10, 0);
    const float bad[] = {NAN, INFINITY, -2 * SL_MAX_COORDINATE};
    for (size_t i = 0; i < 2 * COUNT_OF(bad); i++) {
        float columns[2][6] = {{-10, 0, 0, 20, 0, 0}};
        columns[i % 2][i / 2] = bad[i / 2];
        sl_interest_query query = {viewers,    columns[0],        2,
                                   columns[1], (int32_t[]){1, 1}, .whole = i % 2};
        sl_interest_result result = audit_ask(checker, &query);
        assert_int_equal(result.statuses[0], SL_VIEW_INVALID);
        assert_int_equal(result.statuses[1], SL_VIEW_EXACT);
    }
    assert_int_equal(set_of(VIEWER), 1);
    assert_int_equal(ask(0), 0);
}

static void changes_add_up_when_ids_and_slots_are_reused(void **state) {
    rng random = rng_seeded(3);
    for (int tick = 0; tick < 400; tick++) {
        for (uint32_t changes = rng_below(&random, 12); changes > 0; changes--) {
            oracle_mover mover = audit_box(rng_below(&random, 20), FLOATS(-5, 0, 0), 0.5F);
            mover.position[0] = rng_below(&random, 3) ? -5 : 10;
            mover.present = rng_below(&random, 2);
            audit_put(checker, &mover);
        }
        uint64_t expected = 0;
        for (const oracle_mover *mover = checker->movers;
             mover < checker->movers + checker->mover_count; mover++) {
            expected |= (uint64_t)(mover->present && mover->position[0] < 0) << mover->id;
        }
        bool ranged = rng_below(&random, 2);
        if (rng_below(&random, 4) > 0) {
            assert_int_equal(ask(.range = {ranged, 50}, .whole = tick % 7 == 0), expected);
        } else {
            ask(.viewers = &viewers[1]);
        }
    }
}

static void the_largest_values_hide_nothing_visible(void **state) {
    const float most = SL_MAX_COORDINATE;
    put(0, most / 2, 0);
    oracle_mover huge = audit_box(1, FLOATS(0, 0, 0), most);
    huge.box.min[0] = huge.box.max[0] = 1e-10F;
    audit_put(checker, &huge);
    assert_int_equal(ask(.eyes = FLOATS(-1e-10F, 1e-10F, 0)) & 2, 2);
    assert_int_equal(ask(.margin = most), 3);
    assert_int_equal(ask(.eyes = FLOATS(-most, most, most), .lookahead = SL_MAX_LOOKAHEAD,
                         .velocities = FLOATS(-1e7F, 1e7F, 1e7F)),
                     3);
}

static void assert_refused(sl_interest_query query, const char *cause) {
    sl_interest_result result;
    sl_error error;
    query = filled(query);
    assert_int_equal(
        sl_instance_interest(checker->instances[0], checker->scratches[0], &query, &result, &error),
        SL_INVALID);
    assert_contains(error.message, cause);
}

static void bad_options_are_refused_by_name(void **state) {
    put(0, -5, 0);
    const float bad[] = {-1, NAN};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused((sl_interest_query){.margin = bad[i]}, "margin");
        assert_refused((sl_interest_query){.lookahead = bad[i]}, "look-ahead");
        assert_refused((sl_interest_query){.range = {true, bad[i]}}, "range");
        assert_refused((sl_interest_query){.near_distance = bad[i]}, "near");
    }
    assert_refused((sl_interest_query){.margin = INFINITY}, "margin");
    assert_refused((sl_interest_query){.lookahead = SL_MAX_LOOKAHEAD + 1}, "look-ahead");
    assert_refused((sl_interest_query){.teams = (int32_t[]){-2}}, "team -2");
    assert_refused((sl_interest_query){.viewers = (uint64_t[]){77, 77}, .count = 2}, "77");
    assert_int_equal(ask(0), 1);
}

static sl_explain_result explain(sl_explain_query query) {
    sl_explain_result result;
    sl_error error;
    query.object = SL_MOVER;
    query.view.camera = (sl_camera){.eye = {-10, 0, 0}, .forward = {1, 0, 0}};
    assert_ok(sl_world_explain(sl_instance_world(checker->instances[0]), checker->scratches[0],
                               &query, &result, &error),
              &error);
    return result;
}

static void explain_names_what_hides_a_mover(void **state) {
    put(0, 10, 7);
    sl_explain_result result = explain((sl_explain_query){0});
    assert_true(result.occluded);
    assert_int_equal(result.occluder_object, 0);
    assert_in_range(result.occluder_triangle, 0, 1);
    assert_int_equal(result.occluder_door, SL_NONE);
    assert_false(explain((sl_explain_query){.margin = 2}).occluded);
    assert_false(explain((sl_explain_query){.view.layers = {true, 2}}).occluded);
    result = explain((sl_explain_query){.lookahead = 1, .velocity = {0, 3, 0}});
    assert_false(result.occluded);
    assert_int_equal(result.occluder_object, SL_NONE);

    put(1, -30, 0);
    oracle_mover smoke = audit_box(9, FLOATS(-20, 0, 0), 2);
    smoke.flags = SL_OBJECT_OPAQUE;
    smoke.mesh = SL_SPHERE;
    audit_put(checker, &smoke);
    result = explain((sl_explain_query){.mover = 1});
    assert_true(result.occluded);
    assert_int_equal(result.occluder_object, SL_MOVER);
    assert_int_equal(result.occluder_mover, 9);
    sl_objects own = {.movers = &smoke.id, .mover_count = 1};
    assert_false(explain((sl_explain_query){.mover = 1, .viewer = own}).occluded);
    assert_false(explain((sl_explain_query){.mover = 9}).occluded);
}

static void explain_names_a_shut_door(void **state) {
    audit_destroy(checker);
    builder_room(&parts, "near", (sl_box){{-20, -9, -9}, {-1, 9, 9}});
    builder_room(&parts, "far", (sl_box){{-40, -9, -9}, {-20, 9, 9}});
    builder_portal(&parts, "door", SL_PORTAL_DOOR, (sl_box){{-20, -3, -3}, {-20, 3, 3}});
    checker = audit_create(&parts.scene, builder_world(&parts), 1);
    put(0, -30, 0);
    assert_false(explain((sl_explain_query){0}).occluded);
    sl_explain_result result =
        explain((sl_explain_query){.view.shut = {.portals = (int32_t[]){0}, .portal_count = 1}});
    assert_true(result.occluded);
    assert_int_equal(result.occluder_door, 0);
    assert_int_equal(result.occluder_object, SL_NONE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_margin_sees_round_a_corner),
        TEST(a_lookahead_follows_the_viewer_and_the_mover),
        TEST(a_teleport_is_seen_at_once),
        TEST(a_mover_is_held_for_so_many_calls),
        TEST(range_and_near_are_measured_to_the_bounds),
        TEST(a_team_shares_one_set),
        TEST(what_was_held_for_one_team_does_not_reach_another),
        TEST(layers_choose_what_hides_and_what_counts),
        TEST(only_an_opaque_box_hides_and_never_from_its_own_viewer),
        TEST(whole_and_forgotten_list_everything_again),
        TEST(a_call_may_only_forget),
        TEST(an_invalid_viewer_keeps_its_set),
        TEST(changes_add_up_when_ids_and_slots_are_reused),
        TEST(the_largest_values_hide_nothing_visible),
        TEST(bad_options_are_refused_by_name),
        TEST(explain_names_what_hides_a_mover),
        TEST(explain_names_a_shut_door),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
