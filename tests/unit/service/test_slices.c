/* An operation answered in slices gets the bytes that it gets when answered whole. */
#include "batch.h"
#include "desk.h"
#include "frame.h"
#include "questions.h"
#include "split/decoding.h"
#include "support/check.h"

#include <pthread.h>
#include <string.h>

static sl_world *world;
static sl_batch *batch;
static desk whole, sliced;
static rng seeded;

static int start(void **state) {
    world = load_sample_world();
    desk_open(&whole, world, 0);
    desk_open(&sliced, world, 1000);
    require(sl_batch_create(&batch, NULL) == SL_OK);
    seeded = rng_seeded(7);
    return 0;
}

static int stop(void **state) {
    sl_batch_destroy(batch);
    desk_close(&whole);
    desk_close(&sliced);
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
    desk_ask(&whole, batch);
    const sl_wire_reply *reply = desk_ask(&sliced, batch);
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
    add_crowded_instance(request("match"), &seeded);
    assert_same_reply();
    for (size_t i = 0; i < rounds * QUESTION_KINDS; i++) {
        size_t count = least_items + rng_below(&seeded, least_items);
        add_question(request(i / QUESTION_KINDS % 2 ? "match" : NULL), i % QUESTION_KINDS, count,
                     &seeded);
        uint64_t slices_before = slice_count();
        assert_string_equal(assert_same_reply(), "");
        assert_true(slice_count() > slices_before);
    }
}

static void every_kind_gives_the_same_bytes_in_slices(void **state) {
    ask_everything(200, 6);
    assert_true(sliced.yield_count > 1);
}

typedef struct helper {
    sl_service *service;
    pthread_t thread;
    sem_t woken;
    atomic_bool stopping;
} helper;

static void wake(void *woken) {
    sem_post(woken);
}

static void *help(void *context) {
    helper *self = context;
    while (sem_wait(&self->woken) == 0 && !self->stopping) {
        while (sl_service_help(self->service)) {
        }
    }
    return NULL;
}

static void start_helper(helper *self) {
    sem_init(&self->woken, 0, 0);
    self->stopping = false;
    require(sl_service_create(&sliced.host, &self->service, NULL) == SL_OK);
    sl_service_set_turn(self->service, 20000);
    sl_service_offer_help(self->service, (sl_waker){wake, &self->woken});
    require(pthread_create(&self->thread, NULL, help, self) == 0);
}

static void stop_helper(helper *self) {
    self->stopping = true;
    sem_post(&self->woken);
    pthread_join(self->thread, NULL);
    sl_service_destroy(self->service);
    sem_destroy(&self->woken);
}

static void other_threads_give_the_same_bytes(void **state) {
    helper helpers[3];
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        start_helper(&helpers[i]);
    }
    ask_everything(MOST_QUESTION_ITEMS / 2, 2);
    /* A session may end while they have its slices. */
    add_question(request(NULL), 3, MOST_QUESTION_ITEMS, &seeded);
    desk_put(&sliced, batch);
    sl_error error;
    for (uint64_t before = slice_count(); slice_count() == before;) {
        sl_session_answer(sliced.session, &sliced.input, &sliced.output, &error);
    }
    sl_session_destroy(sliced.session);
    sliced.session = NULL;
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        stop_helper(&helpers[i]);
    }
}

static void a_helper_can_do_all_that_is_left(void **state) {
    sl_service *other = NULL;
    require(sl_service_create(&sliced.host, &other, NULL) == SL_OK);
    add_question(request(NULL), 5, 1000, &seeded);
    desk_ask(&whole, batch);
    desk_put(&sliced, batch);
    sl_error error;
    while (slice_count() == 0) {
        assert_int_equal(sl_session_answer(sliced.session, &sliced.input, &sliced.output, &error),
                         SL_STEP_YIELDED);
    }
    assert_int_equal(sl_buffer_size(&sliced.output), 0);
    while (sl_service_help(other)) {
    }
    assert_int_equal(desk_work(&sliced), SL_STEP_ANSWERED);
    assert_int_equal(sliced.yield_count, 0);
    assert_memory_equal(sl_buffer_front(&sliced.output), sl_buffer_front(&whole.output),
                        sl_buffer_size(&whole.output));
    sl_service_destroy(other);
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
    assert_int_equal(desk_reply(&sliced)->results[0]->ground->n_heights, 2000);
    sl_buffer_free(&run);
    sl_buffer_free(&query);
    sl_buffer_free(&operation);
}

static void a_damaged_long_request_is_decoded_as_it_would_be_at_once(void **state) {
    add_question(request(NULL), 0, 800, &seeded);
    add_question(batch, 6, 800, &seeded);
    size_t size = sl_buffer_size(&batch->request);
    sl_arena arenas[2] = {{.limit_bytes = 1 << 20}, {.limit_bytes = 1 << 20}};
    size_t late_count = 0;
    for (size_t i = 0; i < 2000; i++) {
        /* Tags and lengths are at the start, and after each column of 9,600 bytes. */
        uint8_t *bytes = sl_buffer_front(&batch->request);
        size_t place = 9600 * rng_below(&seeded, 3) + rng_below(&seeded, 40);
        uint8_t kept = bytes[place];
        bytes[place] = (uint8_t)rng_below(&seeded, 256);
        ProtobufCMessage *messages[2];
        sl_decoding rest = {0};
        sl_status status = sl_decoding_begin(bytes, size, &arenas[0], &messages[0], &rest, NULL);
        assert_int_equal(status, sl_message_decode(&sightline__v1__request__descriptor, bytes, size,
                                                   &arenas[1], &messages[1], NULL));
        late_count += rest.count > 0;
        while (rest.count > 0) {
            sl_decoding_continue(&rest, bytes, 7001);
        }
        sl_buffer again[2] = {{0}, {0}};
        for (size_t j = 0; j < 2; j++) {
            require(status != SL_OK ||
                    sl_message_append(&again[j], messages[j], SIZE_MAX) == SL_OK);
            sl_arena_reset(&arenas[j]);
        }
        require(again[0].end == again[1].end);
        require(status != SL_OK || memcmp(again[0].block, again[1].block, again[0].end) == 0);
        sl_buffer_free(&again[0]);
        sl_buffer_free(&again[1]);
        bytes[place] = kept;
    }
    assert_in_range(late_count, 500, 1900);
    sl_arena_free(&arenas[0]);
    sl_arena_free(&arenas[1]);
}

static void many_small_operations_yield_too(void **state) {
    request(NULL);
    for (size_t i = 0; i < 300; i++) {
        add_question(batch, i % 2, 1, &seeded);
    }
    assert_same_reply();
    assert_true(sliced.yield_count > 10);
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
    add_question(request(NULL), 0, 1000, &seeded);
    add_question(batch, 0, 1000, &seeded);
    assert_string_equal(assert_same_reply(), "");
    assert_contains(error_of(desk_reply(&sliced), 1), "limit on items, 1500");

    whole.limits.reply_bytes = sliced.limits.reply_bytes = 5000;
    add_question(request(NULL), 3, 1000, &seeded);
    assert_contains(assert_same_reply(), "limit on reply size, 5000");
}

static void work_is_cut_short_at_its_limit(void **state) {
    sliced.limits.work_steps = 50;
    add_question(request(NULL), 3, 4000, &seeded);
    add_question(batch, 0, 1, &seeded);
    const sl_wire_reply *reply = desk_ask(&sliced, batch);
    assert_contains(error_of(reply, 0), "limit on work, 50 steps");
    assert_contains(error_of(reply, 1), "limit on work, 50 steps");
    assert_true(slice_count() < 30);
    add_question(request(NULL), 0, 1, &seeded);
    assert_string_equal(error_of(desk_ask(&sliced, batch), 0), "");
}

/* A column that split/cuts.c does not know would go whole to every slice. */
static void the_queries_have_no_columns_but_those_considered(void **state) {
    static const char known[] =
        " SightQuery.origins SightQuery.targets GroundQuery.points GroundQuery.surfaces"
        " GroundQuery.memories WalkQuery.starts WalkQuery.targets WalkQuery.surfaces"
        " WalkQuery.memories WalkQuery.start_triangles SnapQuery.points SnapQuery.surfaces"
        " LocateQuery.points ViewsQuery.systems ViewsQuery.camera_layers ClipViewsQuery.systems"
        " Cameras.eyes Cameras.forwards Cameras.ups Cameras.fovs_degrees Cameras.distances"
        " Cameras.matrices Selection.objects Selection.movers";
    const ProtobufCMessageDescriptor *types[] = {
        &sightline__v1__sight_query__descriptor,      &sightline__v1__ground_query__descriptor,
        &sightline__v1__walk_query__descriptor,       &sightline__v1__snap_query__descriptor,
        &sightline__v1__locate_query__descriptor,     &sightline__v1__views_query__descriptor,
        &sightline__v1__clip_views_query__descriptor, &sightline__v1__cameras__descriptor,
        &sightline__v1__selection__descriptor,
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (size_t j = 0; j < types[i]->n_fields; j++) {
            const ProtobufCFieldDescriptor *field = &types[i]->fields[j];
            char name[100];
            snprintf(name, sizeof name, " %s.%s", types[i]->short_name, field->name);
            if (field->label == PROTOBUF_C_LABEL_REPEATED || field->type == PROTOBUF_C_TYPE_BYTES) {
                assert_contains(known, name);
            }
        }
    }
}

#define AT_DESKS(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_DESKS(every_kind_gives_the_same_bytes_in_slices),
        AT_DESKS(other_threads_give_the_same_bytes),
        AT_DESKS(a_helper_can_do_all_that_is_left),
        AT_DESKS(a_column_may_come_in_several_long_runs),
        AT_DESKS(a_damaged_long_request_is_decoded_as_it_would_be_at_once),
        AT_DESKS(many_small_operations_yield_too),
        AT_DESKS(a_faulty_operation_gets_the_error_of_the_whole),
        AT_DESKS(limits_count_all_slices_together),
        AT_DESKS(work_is_cut_short_at_its_limit),
        cmocka_unit_test(the_queries_have_no_columns_but_those_considered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
