/* Interest when a call is stopped, refused, out of memory or out of work. */
#include "failing_allocator.h"
#include "support/check.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

enum {
    MOST = 1 << 14, /* Movers or viewers. */
    FEW = 40,
};

static scene_builder parts;
static sl_instance *instance;
static sl_scratch *scratch;
static uint64_t ids[MOST];
static float eyes[MOST][3];

static void start(const sl_instance_limits *limits) {
    for (size_t i = 0; i < MOST; i++) {
        ids[i] = UINT64_MAX - MOST + i;
        memcpy(eyes[i], FLOATS(-10, 0, 0), sizeof eyes[i]);
    }
    require(sl_instance_create(builder_world(&parts), limits, &instance, NULL) == SL_OK);
    require(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) == SL_OK);
}

static int finish(void **state) {
    sl_instance_destroy(instance);
    sl_scratch_destroy(scratch);
    builder_free(&parts);
    return 0;
}

/* Boxes with the ids from 0. The even ones are at x, and the odd ones opposite. */
static void put_movers(size_t count, float x) {
    for (uint64_t id = 0; id < count; id++) {
        sl_movers_update update = {.count = 1,
                                   .ids = &id,
                                   .positions = FLOATS(id % 2 ? -x : x, 0, 0),
                                   .boxes = FLOATS(-1, -1, -1, 1, 1, 1),
                                   .teams = &(int32_t){9}};
        sl_update_result result;
        require(sl_instance_set_movers(instance, scratch, &update, &result, NULL) == SL_OK);
    }
}

static sl_interest_result ask(sl_interest_query query) {
    sl_interest_result result;
    sl_error error;
    assert_ok(sl_instance_interest(instance, scratch, &query, &result, &error), &error);
    return result;
}

/* Makes the call fail at its nth chance, if it has so many. */
typedef sl_status failing_call(const sl_interest_query *query, size_t nth);

/* Viewers 0 and 1 may have asked before, and then the movers swap sides. The failing call forgets
 * viewer 1, and has new viewers. Returns false if it did not fail. */
static bool fails_harmlessly(failing_call *call, size_t nth, bool asked_before) {
    builder_wall(&parts, 0, -50, 0, -50, 50);
    builder_wall(&parts, 0, 0, 50, -50, 0);
    builder_wall(&parts, 0, 0, 50, 0, 50);
    start(NULL);
    put_movers(FEW, 5);
    if (asked_before) {
        ask((sl_interest_query){ids, eyes[0], .count = 2});
    }
    put_movers(FEW, -5);
    sl_interest_query query = {ids,
                               eyes[0],
                               6,
                               .teams = (int32_t[]){1, 1, 2, 2, SL_NONE, 3},
                               .range = {true, 100},
                               .forgotten = &ids[1],
                               .forgotten_count = 1};
    bool failed = call(&query, nth) != SL_OK;
    if (failed) {
        assert_int_equal(sl_instance_count(instance).viewers, asked_before ? 2 : 0);
        query.forgotten_count = 0;
        sl_interest_result result = ask(query);
        assert_int_equal(result.first_entered[6], 6 * FEW / 2);
        assert_int_equal(result.first_left[2], asked_before ? FEW : 0);
        for (size_t i = 0; i < result.first_entered[6]; i++) {
            assert_int_equal(result.entered[i], 2 * i % FEW);
        }
    }
    finish(NULL);
    return failed;
}

static void try_every_failure(failing_call *call) {
    for (int asked_before = 0; asked_before < 2; asked_before++) {
        size_t nth = 0;
        while (fails_harmlessly(call, nth, asked_before)) {
            nth++;
        }
        assert_true(nth >= 4);
    }
}

static sl_status stop_when_due(void *context, sl_error *error) {
    size_t *left = context;
    if ((*left)-- > 0) {
        return SL_OK;
    }
    *error = (sl_error){SL_TIMEOUT, "stopped"};
    return SL_TIMEOUT;
}

static sl_status stopped_call(const sl_interest_query *query, size_t nth) {
    sl_interest_result result;
    sl_scratch_set_checkpoint(scratch, 1, stop_when_due, &nth);
    sl_status status = sl_instance_interest(instance, scratch, query, &result, NULL);
    sl_scratch_set_checkpoint(scratch, 0, NULL, NULL);
    require(status == SL_OK || status == SL_TIMEOUT);
    return status;
}

static void a_stopped_call_changes_no_set(void **state) {
    try_every_failure(stopped_call);
}

static sl_status starved_call(const sl_interest_query *query, size_t nth) {
    sl_interest_result result;
    fail_allocation_after(nth, true);
    sl_status status = sl_instance_interest(instance, scratch, query, &result, NULL);
    bool failed = stop_failing_allocations();
    require(status == SL_OK || (failed && status == SL_NO_MEMORY));
    return status;
}

static void running_out_of_memory_changes_no_set_and_leaks_nothing(void **state) {
    long before = live_allocations();
    try_every_failure(starved_call);
    assert_int_equal(live_allocations(), before);
}

static void assert_over_limit(sl_interest_query query, const char *cause) {
    sl_interest_result result;
    sl_error error;
    assert_int_equal(sl_instance_interest(instance, scratch, &query, &result, &error), SL_LIMIT);
    assert_contains(error.message, cause);
}

static void forgetting_a_viewer_makes_room_for_another(void **state) {
    start(&(sl_instance_limits){.viewers = 2});
    ask((sl_interest_query){ids, eyes[0], .count = 2});
    assert_over_limit((sl_interest_query){&ids[1], eyes[0], .count = 2}, "viewers");
    ask((sl_interest_query){&ids[1], eyes[0], 2, .forgotten = ids, .forgotten_count = 1});
    assert_int_equal(sl_instance_count(instance).viewers, 2);
}

static void too_many_pairs_are_refused_before_they_take_memory(void **state) {
    start(NULL);
    put_movers(MOST, 5);
    size_t count = SL_MAX_INTEREST_PAIRS / MOST + 1;
    for (int ranged = 0; ranged < 2; ranged++) {
        assert_over_limit((sl_interest_query){ids, eyes[0], count, .range = {ranged, 100}},
                          "range");
        assert_in_range(sl_instance_count(instance).bytes, 0, 32 << 20);
    }
    assert_int_equal(ask((sl_interest_query){&ids[count], eyes[0], .count = 1}).first_entered[1],
                     MOST);
}

static void team_mates_out_of_range_count_towards_the_limit(void **state) {
    start(NULL);
    put_movers(MOST, 5000);
    static int32_t teams[MOST];
    for (size_t i = 0; i < MOST; i++) {
        teams[i] = 9;
    }
    sl_interest_query query = {ids, eyes[0], 1, .teams = teams, .range = {true, 1}};
    assert_int_equal(ask(query).first_entered[1], MOST);
    /* These would just fit without the first viewer's set. */
    query.viewers = &ids[1];
    query.count = SL_MAX_INTEREST_PAIRS / MOST;
    assert_over_limit(query, "forget some viewers");
    assert_int_equal(sl_instance_count(instance).viewers, 1);
}

static void memory_follows_the_pairs_in_range(void **state) {
    enum {
        CROWD = 2000,
        VIEWERS = 200
    };
    start(NULL);
    put_movers(CROWD, 5);
    size_t first_bytes = 0;
    for (size_t visitor = 0; visitor < VIEWERS; visitor++) {
        for (size_t i = 0; i < VIEWERS; i++) {
            eyes[i][1] = i == visitor ? 0 : 1000;
        }
        sl_interest_result result =
            ask((sl_interest_query){ids, eyes[0], VIEWERS, .range = {true, 100}});
        assert_int_equal(result.first_entered[VIEWERS], CROWD);
        first_bytes = visitor == 0 ? sl_instance_count(instance).bytes : first_bytes;
    }
    assert_in_range(sl_instance_count(instance).bytes, 0, 2 * first_bytes);
}

static void a_movers_occluders_count_with_the_owner_of_its_mesh(void **state) {
    enum {
        TRIANGLES = 1000
    };
    static float slats[TRIANGLES][9];
    for (size_t i = 0; i < TRIANGLES; i++) {
        float x = (float)i;
        memcpy(slats[i], FLOATS(x, 0, 0, x, 1, 0, x, 0, 1), sizeof *slats);
    }
    *builder_marker(&parts, "fence", 0, 0, 0) =
        (sl_object){.mesh = {*slats, 3 * TRIANGLES, .triangle_count = TRIANGLES}};
    start(NULL);
    size_t empty = sl_instance_count(instance).bytes;
    sl_movers_update update = {.count = 1,
                               .ids = ids,
                               .positions = FLOATS(0, 0, 0),
                               .meshes = &(int32_t){0},
                               .flags = &(uint32_t){SL_OBJECT_OPAQUE}};
    ask((sl_interest_query){0});
    require(sl_instance_set_movers(instance, scratch, &update, &(sl_update_result){0}, NULL) ==
            SL_OK);
    size_t before = sl_instance_count(instance).bytes;
    ask((sl_interest_query){0});
    size_t after = sl_instance_count(instance).bytes;
    assert_in_range(after - before, 100 * TRIANGLES, 200 * TRIANGLES);
    ask((sl_interest_query){0});
    assert_int_equal(sl_instance_count(instance).bytes, after);
    sl_instance_reset(instance);
    assert_int_equal(sl_instance_count(instance).bytes, empty);

    /* The sphere is the world's. */
    size_t world_bytes = sl_world_bytes(parts.world);
    update.meshes = &(int32_t){SL_SPHERE};
    update.boxes = FLOATS(-1, -1, -1, 1, 1, 1);
    require(sl_instance_set_movers(instance, scratch, &update, &(sl_update_result){0}, NULL) ==
            SL_OK);
    ask((sl_interest_query){0});
    assert_true(sl_world_bytes(parts.world) > world_bytes);
}

/* Each line crosses hundreds of strips, and no one of them hides a whole box. */
static void out_of_work_it_keeps_movers(void **state) {
    for (int i = 0; i < 1000; i++) {
        builder_wall(&parts, (float)i / 1000, -0.1F, 0.1F, -50, 50);
    }
    start(NULL);
    put_movers(1000, 5);
    sl_interest_result result = ask((sl_interest_query){ids, eyes[0], .count = 1});
    assert_int_equal(result.statuses[0], SL_VIEW_WIDENED);
    assert_int_equal(result.first_entered[1], 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_call_changes_no_set),
        cmocka_unit_test(running_out_of_memory_changes_no_set_and_leaks_nothing),
        cmocka_unit_test_teardown(forgetting_a_viewer_makes_room_for_another, finish),
        cmocka_unit_test_teardown(too_many_pairs_are_refused_before_they_take_memory, finish),
        cmocka_unit_test_teardown(team_mates_out_of_range_count_towards_the_limit, finish),
        cmocka_unit_test_teardown(memory_follows_the_pairs_in_range, finish),
        cmocka_unit_test_teardown(a_movers_occluders_count_with_the_owner_of_its_mesh, finish),
        cmocka_unit_test_teardown(out_of_work_it_keeps_movers, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
