/* A request that is sliced, or moved to compute threads, gets the bytes that it gets when answered
 * whole on its own thread. */
#include "batch.h"
#include "fixture.h"
#include "frame.h"
#include "large_queries.h"
#include "support/check.h"

#include <sched.h>
#include <string.h>

static sl_world *world;
static sl_batch *batch;
static fixture whole, sliced;
static rng seeded;

static int start(void **state) {
    world = load_sample_world();
    fixture_open(&whole, world, 0);
    fixture_open(&sliced, world, 1000);
    require(sl_batch_create(&batch, NULL) == SL_OK);
    seeded = rng_seeded(7);
    return 0;
}

static int stop(void **state) {
    sl_batch_destroy(batch);
    fixture_close(&whole);
    fixture_close(&sliced);
    sl_world_release(world);
    return 0;
}

static sl_batch *request(const char *instance) {
    sl_batch_reset(batch, "sample");
    sl_batch_use_instance(batch, instance);
    return batch;
}

static const char *error_of(const sl_wire_reply *reply, size_t index) {
    require(index < reply->n_results);
    const sl_wire_result *result = reply->results[index];
    return result->kind_case == SIGHTLINE__V1__RESULT__KIND_ERROR ? result->error->message : "";
}

/* Returns the first operation's error, which is empty if it succeeded. */
static const char *assert_same_reply(void) {
    enum {
        INSTANCE_ID_BYTES = 8 /* It comes last, and is random. */
    };
    fixture_ask(&whole, batch);
    const sl_wire_reply *reply = fixture_ask(&sliced, batch);
    assert_int_equal(sl_buffer_size(&sliced.output), sl_buffer_size(&whole.output));
    assert_memory_equal(sl_buffer_front(&sliced.output), sl_buffer_front(&whole.output),
                        sl_buffer_size(&whole.output) -
                            (reply->instance_id ? INSTANCE_ID_BYTES : 0));
    return error_of(reply, 0);
}

static uint64_t slice_count(void) {
    uint64_t count = 0;
    for (const sl_counters *each = sliced.host.metrics->threads; each; each = each->next) {
        count += each->slices;
    }
    return count;
}

static void ask_everything(size_t least_items, size_t rounds) {
    add_instance_with_movers(request("match"), &seeded);
    assert_same_reply();
    for (size_t i = 0; i < rounds * QUERY_KINDS; i++) {
        size_t count = least_items + rng_below(&seeded, least_items);
        add_large_query(request(i / QUERY_KINDS % 2 ? "match" : NULL), i % QUERY_KINDS, count,
                        &seeded);
        uint64_t slices_before = slice_count();
        assert_string_equal(assert_same_reply(), "");
        assert_int_equal(slice_count() > slices_before, i % QUERY_KINDS != MOVE_KIND);
    }
}

static void every_kind_gives_the_same_bytes_in_slices(void **state) {
    ask_everything(200, 6);
}

static void other_threads_give_the_same_bytes(void **state) {
    ask_everything(MOST_QUERY_ITEMS / 2, 2);
    assert_true(slice_count() > sl_service_counters(sliced.service)->slices);
    /* A session may end while they have its request, or only some of its slices. */
    for (uint64_t turn_ns = 1000; turn_ns <= 100000; turn_ns *= 10) {
        sl_service_set_turn(sliced.service, (sl_turn){.duration_ns = turn_ns});
        add_large_query(request(NULL), 11, MOST_QUERY_ITEMS, &seeded);
        fixture_put(&sliced, batch);
        sl_error error;
        assert_int_not_equal(
            sl_session_answer(sliced.session, &sliced.input, &sliced.output, &error),
            SL_STEP_CLOSE);
        sl_session_destroy(sliced.session);
        sliced.session = sl_session_create(sliced.service, fixture_waker(&sliced));
        require(sliced.session);
    }
}

static sl_service_step step(sl_session *session) {
    sl_error error;
    return sl_session_answer(session, &sliced.input, &sliced.output, &error);
}

static void assert_same_output(void) {
    assert_int_equal(sl_buffer_size(&sliced.output), sl_buffer_size(&whole.output));
    assert_memory_equal(sl_buffer_front(&sliced.output), sl_buffer_front(&whole.output),
                        sl_buffer_size(&whole.output));
}

static void a_large_frame_leaves_its_thread_before_it_is_decoded(void **state) {
    add_large_query(request(NULL), 3, 1000, &seeded);
    fixture_ask(&whole, batch);
    fixture_put(&sliced, batch);
    size_t frame_bytes = sl_buffer_size(&sliced.input);
    require(sl_buffer_append(&sliced.input, "", 1)); /* A ping follows it. */
    assert_int_equal(step(sliced.session), SL_STEP_SUSPENDED);
    assert_true(sl_session_bytes(sliced.session) >= frame_bytes);
    assert_int_equal(fixture_work(&sliced), SL_STEP_ANSWERED);
    assert_int_equal(sl_service_counters(sliced.service)->slices, 0);
    assert_same_output();
    assert_int_equal(sl_buffer_size(&sliced.input), 1);
    assert_int_equal(step(sliced.session), SL_STEP_ANSWERED);
}

static sl_lock_request writer;

static bool lock_instance(void) {
    bool held = false;
    assert_int_equal(sl_instances_lock(sliced.host.instances, "match", true, &writer, &held, NULL),
                     SL_OK);
    return held;
}

/* Returns once the session's request is decoded, and so has given its input back. */
static void begin_large_request(sl_session *session) {
    add_large_query(request("match"), 0, MOST_QUERY_ITEMS, &seeded);
    fixture_put(&sliced, batch);
    assert_int_equal(step(session), SL_STEP_SUSPENDED);
    assert_null(sliced.input.block);
    while (!sliced.input.block) {
        sched_yield();
        assert_int_equal(step(session), SL_STEP_SUSPENDED);
    }
    assert_int_equal(sl_buffer_size(&sliced.input), 0);
}

static void a_large_frame_that_cannot_be_decoded_closes(void **state) {
    add_large_query(request(NULL), 0, 1000, &seeded);
    sl_buffer_truncate(&batch->request, sl_buffer_size(&batch->request) - 1);
    fixture_put(&sliced, batch);
    assert_int_equal(fixture_work(&sliced), SL_STEP_CLOSE);
    assert_true(sliced.suspension_count > 0);
    assert_contains(fixture_reply(&sliced)->error->message, "is not a sightline.v1.Request");
}

static void an_offloaded_request_gives_up_its_frame_and_waits_for_its_instance(void **state) {
    add_instance_with_movers(request("match"), &seeded);
    assert_same_reply();
    sl_session *other = sl_session_create(sliced.service, fixture_waker(&sliced));
    require(other);
    writer = (sl_lock_request){.waker = fixture_waker(&sliced)};
    require(lock_instance());
    begin_large_request(other);
    begin_large_request(sliced.session);
    sl_session_destroy(other);
    sl_instances_unlock(&writer);
    assert_int_equal(fixture_work(&sliced), SL_STEP_ANSWERED);
    assert_string_equal(error_of(fixture_reply(&sliced), 0), "");
    /* Neither keeps the lock. */
    while (!lock_instance()) {
        sem_wait(&sliced.woken);
    }
    sl_instances_unlock(&writer);
}

static void wrap(sl_buffer *output, uint8_t tag, const sl_buffer *contents) {
    size_t size_before = sl_buffer_size(output) + 1;
    require(sl_buffer_append(output, &tag, 1) && sl_frame_begin(output) &&
            sl_buffer_append(output, sl_buffer_front(contents), sl_buffer_size(contents)));
    sl_frame_end(output, size_before);
}

static void a_column_may_come_in_several_long_runs(void **state) {
    float points[3 * 1000];
    sl_buffer run = {0}, query = {0}, operation = {0};
    for (size_t i = 0; i < 2; i++) {
        for (size_t j = 0; j < COUNT_OF(points); j++) {
            points[j] = rng_between(&seeded, -20, 20);
        }
        sl_buffer_truncate(&run, 0);
        require(sl_buffer_append(&run, points, sizeof points));
        wrap(&query, 0x0A, &run);
    }
    wrap(&operation, 0x1A, &query);
    wrap(&request(NULL)->request, 0x22, &operation);
    assert_string_equal(assert_same_reply(), "");
    assert_int_equal(fixture_reply(&sliced)->results[0]->ground->n_heights, 2000);
    sl_buffer_free(&run);
    sl_buffer_free(&query);
    sl_buffer_free(&operation);
}

static void many_small_operations_leave_too(void **state) {
    request(NULL);
    for (size_t i = 0; i < 300; i++) {
        add_large_query(batch, i % 2, 1, &seeded);
    }
    assert_same_reply();
    assert_true(sliced.suspension_count > 0);
}

static void a_faulty_operation_gets_the_error_of_the_whole(void **state) {
    static const float points[3 * 500];
    static int32_t indices[500];
    sl_sight_query sight = {.origins = points,
                            .targets = points,
                            .count = 500,
                            .at_targets = {.objects = indices, .object_count = 11}};
    sl_batch_add_sight(request(NULL), &sight);
    assert_contains(assert_same_reply(), "500 targets, but 11");
    sight = (sl_sight_query){SL_SIGHT_ALL_PAIRS, points, .count = 100, .hits = true};
    sl_batch_add_sight(request(NULL), &sight);
    assert_contains(assert_same_reply(), "all pairs gives no hits");
    sl_batch_add_ground(request(NULL), &(sl_ground_query){points, 500, .above = {true, -1}});
    assert_contains(assert_same_reply(), "above");
}

static void limits_count_all_slices_together(void **state) {
    whole.limits.items = sliced.limits.items = 1500;
    add_large_query(request(NULL), 0, 1000, &seeded);
    add_large_query(batch, 0, 1000, &seeded);
    assert_string_equal(assert_same_reply(), "");
    assert_contains(error_of(fixture_reply(&sliced), 1), "limit on items, 1500");

    whole.limits.reply_bytes = sliced.limits.reply_bytes = 5000;
    add_large_query(request(NULL), 3, 1000, &seeded);
    assert_contains(assert_same_reply(), "limit on reply size, 5000");
}

static void work_is_cut_short_at_its_limit(void **state) {
    sliced.limits.work_steps = 50;
    add_large_query(request(NULL), 3, 4000, &seeded);
    add_large_query(batch, 0, 1, &seeded);
    const sl_wire_reply *reply = fixture_ask(&sliced, batch);
    assert_contains(error_of(reply, 0), "limit on work, 50 steps");
    assert_contains(error_of(reply, 1), "limit on work, 50 steps");
    assert_true(slice_count() < 30);
    add_large_query(request(NULL), 0, 1, &seeded);
    assert_string_equal(error_of(fixture_ask(&sliced, batch), 0), "");
}

/* A column without @per would go whole to every slice. */
static void assert_lists_are_known(const sl_layout *layout) {
    SL_FOR_EACH_FIELD(field, layout) {
        if (field->kind == SL_FIELD_MESSAGE) {
            assert_lists_are_known(field->layout);
        } else if (field->kind >= SL_FIELD_COLUMN && !field->per_item) {
            assert_contains("surfaces portals names objects movers box",
                            sl_field_descriptor(layout, field)->name);
        }
    }
}

static void sliced_queries_have_no_lists_but_those_considered(void **state) {
    for (size_t i = 0; i < COUNT_OF(sl_operations); i++) {
        if (sl_operations[i] && sl_operations[i]->is_sliced) {
            assert_lists_are_known(sl_operations[i]->query);
        }
    }
}

#define WITH_FIXTURES(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURES(every_kind_gives_the_same_bytes_in_slices),
        WITH_FIXTURES(other_threads_give_the_same_bytes),
        WITH_FIXTURES(a_large_frame_leaves_its_thread_before_it_is_decoded),
        WITH_FIXTURES(a_large_frame_that_cannot_be_decoded_closes),
        WITH_FIXTURES(an_offloaded_request_gives_up_its_frame_and_waits_for_its_instance),
        WITH_FIXTURES(a_column_may_come_in_several_long_runs),
        WITH_FIXTURES(many_small_operations_leave_too),
        WITH_FIXTURES(a_faulty_operation_gets_the_error_of_the_whole),
        WITH_FIXTURES(limits_count_all_slices_together),
        WITH_FIXTURES(work_is_cut_short_at_its_limit),
        cmocka_unit_test(sliced_queries_have_no_lists_but_those_considered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
