/* Failing each allocation of a request in turn: nothing leaks or crashes, what is answered is
 * right, and the service goes on. */
#include "batch.h"
#include "codec/scene.h"
#include "failing_allocator.h"
#include "fixture.h"
#include "large_queries.h"
#include "ops/log.h"
#include "support/check.h"

#include <string.h>

static sl_world *world;
static sl_batch *batch;
static rng seeded;

static int start(void **state) {
    sl_log_configure(SL_LOG_ERROR, false);
    world = load_sample_world();
    seeded = rng_seeded(8);
    return sl_batch_create(&batch, NULL) != SL_OK;
}

static int stop(void **state) {
    sl_batch_destroy(batch);
    sl_world_release(world);
    return 0;
}

static bool is_same(const sl_wire_result *a, const sl_wire_result *b) {
    sl_buffer bytes[2] = {{0}, {0}};
    require(sl_message_append(&bytes[0], &a->base, SIZE_MAX) == SL_OK);
    require(sl_message_append(&bytes[1], &b->base, SIZE_MAX) == SL_OK);
    bool same =
        bytes[0].end == bytes[1].end && !memcmp(bytes[0].block, bytes[1].block, bytes[0].end);
    sl_buffer_free(&bytes[0]);
    sl_buffer_free(&bytes[1]);
    return same;
}

/* Once an operation has failed, those after it may rightly differ. */
static void assert_right_or_refused(const sl_wire_reply *reply, const sl_wire_reply *right) {
    const sl_wire_error *error = reply->error;
    for (size_t i = 0; !error && i < right->n_results; i++) {
        require(reply->n_results == right->n_results);
        const sl_wire_result *result = reply->results[i];
        assert_int_not_equal(right->results[i]->kind_case, SIGHTLINE__V1__RESULT__KIND_ERROR);
        if (result->kind_case == SIGHTLINE__V1__RESULT__KIND_ERROR) {
            error = result->error;
        } else if (result->kind_case != SIGHTLINE__V1__RESULT__KIND_STATS) {
            assert_true(is_same(result, right->results[i]));
        }
    }
    if (error && (sl_status)error->code != SL_NO_MEMORY) {
        fail_msg("refused with \"%s\"", error->message);
    }
}

/* Returns false if the request needs no more allocations than that. */
static bool check_failure(const sl_wire_reply *right, uint64_t turn_ns, size_t successes,
                          bool lasting) {
    long before = live_allocations();
    fixture tried;
    fixture_open(&tried, world, turn_ns);
    fixture_put(&tried, batch);
    fail_allocation_after(successes, lasting);
    sl_service_step step = fixture_work(&tried);
    bool failed = stop_failing_allocations();
    if (step == SL_STEP_ANSWERED || sl_buffer_size(&tried.output) > 0) {
        assert_right_or_refused(fixture_reply(&tried), right);
    }

    /* The thread's memory has been left fit for the next connection. */
    sl_session_destroy(tried.session);
    tried.session = sl_session_create(tried.service, fixture_waker(&tried));
    const sl_wire_reply *again = fixture_ask(&tried, batch);
    require(!again->error && again->n_results == right->n_results);
    assert_int_not_equal(again->results[again->n_results - 1]->kind_case,
                         SIGHTLINE__V1__RESULT__KIND_ERROR);
    assert_right_or_refused(again, right);
    fixture_close(&tried);
    assert_int_equal(live_allocations(), before);
    return failed;
}

/* No fixture may stay open during a count: under a sanitizer, its thread allocates as it starts,
 * which can be at any time. */
static const sl_wire_reply *ask_and_close(sl_arena *kept, uint64_t turn_ns) {
    fixture clean;
    fixture_open(&clean, world, turn_ns);
    const sl_wire_reply *reply = fixture_ask(&clean, batch);
    *kept = clean.arena;
    clean.arena = (sl_arena){0};
    fixture_close(&clean);
    return reply;
}

static void fail_each_allocation(uint64_t turn_ns) {
    sl_arena kept;
    const sl_wire_reply *right = ask_and_close(&kept, turn_ns);
    size_t count = 0;
    while (check_failure(right, turn_ns, count, false)) {
        check_failure(right, turn_ns, count++, true);
    }
    assert_true(count > 2);
    sl_arena_free(&kept);
}

static void queries_whole_and_in_slices(void **state) {
    for (size_t kind = 0; kind < QUERY_KINDS; kind++) {
        sl_batch_reset(batch, "sample");
        add_large_query(batch, kind, 140, &seeded);
        fail_each_allocation(0);
        fail_each_allocation(500);
    }
}

static void a_request_that_goes_to_a_compute_thread(void **state) {
    sl_batch_reset(batch, "sample");
    add_large_query(batch, 0, 700, &seeded);
    fail_each_allocation(1500);
}

static void a_tick_of_an_instance(void **state) {
    sl_cameras eye = {.shared = {.kind = SL_CAMERA_ALL_ROUND, .eye = {0, 0, 2}}, .count = 1};
    sl_batch_reset(batch, "sample");
    sl_batch_use_instance(batch, "match");
    add_instance_with_movers(batch, &seeded);
    sl_batch_add_watch(batch, &(sl_watch_query){.views.cameras = eye, .viewers = &(uint64_t){1}});
    sl_batch_add_interest(batch, &(sl_interest_query){&(uint64_t){1}, eye.shared.eye, .count = 1});
    add_large_query(batch, 3, 30, &seeded);
    sl_batch_add_movers(batch);
    sl_batch_add_doors(batch, &(sl_doors_query){0});
    sl_batch_add_reset_instance(batch);
    fail_each_allocation(0);
}

static void lists_and_descriptions(void **state) {
    sl_batch_reset(batch, "sample");
    sl_batch_add_describe(batch);
    sl_batch_add_worlds(batch);
    sl_batch_add_instances(batch);
    sl_batch_add_stats(batch);
    sl_batch_add_shapes(batch);
    sl_batch_add_triangles(batch, &(sl_triangles_query){.count = 10});
    sl_batch_add_tfrags(batch, &(sl_tfrags_query){.count = 2});
    fail_each_allocation(500);
}

static void an_upload(void **state) {
    sl_object floor = {.name = "floor", .system = SL_OUTDOORS, .flags = SL_OBJECT_SOLID};
    floor.mesh.vertices = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0};
    floor.mesh.vertex_count = 3;
    floor.mesh.indices = (const uint32_t[]){0, 1, 2};
    floor.mesh.triangle_count = 1;
    sl_buffer bytes = {0};
    require(sl_scene_encode(&(sl_scene){.objects = &floor, .object_count = 1}, &bytes, NULL) ==
            SL_OK);
    sl_batch_reset(batch, "floor");
    sl_batch_add(batch, &sl_upload_operation,
                 &(sl_upload_slice){bytes.end, 0, bytes.block, bytes.end});
    sl_buffer_free(&bytes);
    fail_each_allocation(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_whole_and_in_slices),
        cmocka_unit_test(a_request_that_goes_to_a_compute_thread),
        cmocka_unit_test(a_tick_of_an_instance),
        cmocka_unit_test(lists_and_descriptions),
        cmocka_unit_test(an_upload),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
