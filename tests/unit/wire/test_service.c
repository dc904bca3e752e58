/* The service without sockets. Requests that no client library would write are spelt in bytes. */
#include "frames.h"
#include "service/service.h"
#include "support/check.h"
#include "support/random.h"

#include <string.h>

/* Fields of a Request. */
#define ID_7 "\x08\x07"
#define DESCRIBE "\x22\x02\x3a\x00"
#define WORLDS "\x22\x02\x42\x00"
#define GROUND_AT_1_1_4 "\x22\x10\x1a\x0e\x0a\x0c\0\0\x80\x3f\0\0\x80\x3f\0\0\x80\x40"

static sl_world *world;
static sl_host host;
static sl_limits limits;
static sl_service *service;
static sl_session *session;
static sl_buffer input;
static sl_buffer output;

/* Serves "yard": a floor at z = 2, named in Latin-1. */
static int start(void **state) {
    (void)state;
    static const float corners[] = {0, 0, 2, 9, 0, 2, 0, 9, 2};
    sl_object floor = {
        .name = "caf\xe9",
        .flags = SL_OBJECT_SOLID,
        .mesh = {.vertices = corners, .vertex_count = 3, .triangle_count = 1},
    };
    sl_error error;
    limits = sl_default_limits;
    assert_ok(sl_world_create(&(sl_scene){.objects = &floor, .object_count = 1}, &world, &error),
              &error);
    assert_ok(sl_host_open(&host, &limits, &error), &error);
    assert_ok(sl_registry_add(host.registry, "yard", world, &error), &error);
    assert_ok(sl_service_create(&host, &service, &error), &error);
    session = sl_session_create(service, (sl_waker){0});
    require(session);
    return 0;
}

static int stop(void **state) {
    (void)state;
    sl_session_destroy(session);
    sl_service_destroy(service);
    sl_host_close(&host);
    sl_world_release(world);
    sl_buffer_free(&input);
    sl_buffer_free(&output);
    return 0;
}

static const sl_wire_reply *step(sl_service_step expected) {
    sl_error error;
    assert_int_equal(sl_session_answer(session, &input, &output, &error), expected);
    const sl_wire_reply *reply = take_reply(&output);
    require(reply);
    assert_int_equal(sl_buffer_size(&output), 0);
    assert_int_equal(reply->closing, expected == SL_STEP_CLOSE);
    return reply;
}

static const sl_wire_reply *ask(const uint8_t *request, size_t size) {
    put_frame(&input, request, size);
    return step(SL_STEP_ANSWERED);
}

static const sl_wire_reply *ask_ground(size_t points, size_t operations) {
    static float zeros[3 * 1000];
    Sightline__V1__GroundQuery query = SIGHTLINE__V1__GROUND_QUERY__INIT;
    query.points = zeros;
    query.n_points = 3 * points;
    put_request(&input, 7, KIND(GROUND), &query.base, operations);
    return step(SL_STEP_ANSWERED);
}

static void assert_floor_found(const sl_wire_reply *reply, size_t index) {
    const Sightline__V1__GroundResult *ground = result_of(reply, index, KIND(GROUND));
    require(ground->n_heights == 1);
    assert_near(ground->heights[0], 2, 0);
}

static void a_reply_has_the_id_the_hash_and_a_result_for_each_operation(void **state) {
    (void)state;
    const sl_wire_reply *reply = ask(BYTES(ID_7 GROUND_AT_1_1_4 DESCRIBE));
    assert_int_equal(reply->id, 7);
    assert_int_equal(reply->world_hash, sl_world_describe(world)->hash);
    assert_int_equal(reply->n_results, 2);
    assert_floor_found(reply, 0);
    const Sightline__V1__Description *description = result_of(reply, 1, KIND(DESCRIBE));
    assert_int_equal(description->triangle_count, 1);
}

static void an_empty_request_gets_an_empty_reply(void **state) {
    (void)state;
    const sl_wire_reply *reply = ask(BYTES(""));
    assert_null(reply->error);
    assert_int_equal(reply->n_results, 0);
}

static void a_bad_operation_fails_alone(void **state) {
    (void)state;
    static const struct {
        const uint8_t *bytes;
        size_t size;
        sl_status status;
        const char *cause;
    } cases[] = {
#define BETWEEN_GOOD_ONES(operation) BYTES(GROUND_AT_1_1_4 operation GROUND_AT_1_1_4)
        {BETWEEN_GOOD_ONES("\x22\x00"), SL_INVALID, "the operation is empty"},
        {BETWEEN_GOOD_ONES("\x22\x03\xa2\x06\x00"), SL_UNSUPPORTED, "Operation has field 100"},
        {BETWEEN_GOOD_ONES("\x22\x04\x1a\x02\x78\x01"), SL_UNSUPPORTED, "GroundQuery has field 15"},
        {BETWEEN_GOOD_ONES("\x22\x04\x1a\x02\x10\x09"), SL_UNSUPPORTED, "GroundQuery.pick is 9"},
        {BETWEEN_GOOD_ONES("\x22\x08\x1a\x06\x0a\x04\0\0\0\0"), SL_INVALID, "points has 1 floats"},
        {BETWEEN_GOOD_ONES("\x22\x07\x1a\x05\x1d\0\0\xc0\x7f"), SL_INVALID, "above is nan"},
        {BETWEEN_GOOD_ONES("\x22\x02\x22\x00"), SL_INVALID, "needs a camera"},
        {BETWEEN_GOOD_ONES("\x22\x06\x2a\x04\x0a\x02\x0a\x00"), SL_INVALID, "eye has 0 floats"},
        {BETWEEN_GOOD_ONES("\x22\x07\x12\x05\x32\x03\x12\x01x"), SL_NOT_FOUND, "no door"},
        {BETWEEN_GOOD_ONES("\x22\x10\x12\x0e\x12\x0c\0\0\0\0\0\0\0\0\0\0\0\0"), SL_INVALID,
         "1 origins and 0 targets"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sl_wire_reply *reply = ask(cases[i].bytes, cases[i].size);
        assert_floor_found(reply, 0);
        assert_refusal(failure_of(reply, 1), cases[i].status, cases[i].cause);
        assert_floor_found(reply, 2);
    }
}

/* Any field of any message may be left out, so an empty one is the likeliest to be mishandled. */
static void every_operation_has_a_handler_that_takes_an_empty_message(void **state) {
    const ProtobufCMessageDescriptor *type = &sightline__v1__operation__descriptor;
    for (unsigned i = 0; i < type->n_fields; i++) {
        /* Instance "a" is created, gets the operation, and is dropped. Tags take two bytes. */
        uint8_t request[] = {0x1a, 1, 'a', 0x22, 2, 0x7a, 0, 0x22, 3, 0, 0, 0, 0x22, 3, 0x8a, 1, 0};
        unsigned tag = type->fields[i].id << 3 | 2;
        request[9] = (uint8_t)(tag | 0x80);
        request[10] = (uint8_t)(tag >> 7);
        const sl_wire_reply *reply = ask(request, sizeof request);
        if (reply->error) {
            assert_contains("create_instance upload unload", type->fields[i].name);
            continue;
        }
        const sl_wire_result *result = reply->results[1];
        if (result->kind_case == SIGHTLINE__V1__RESULT__KIND_ERROR) {
            assert_null(strstr(result->error->message, "none of its kinds"));
        } else {
            assert_int_equal(result->kind_case, type->fields[i].id);
        }
    }
}

static void a_bad_request_fails_whole_and_the_next_is_answered(void **state) {
    (void)state;
    const sl_wire_reply *reply = ask(BYTES(ID_7 "\x12\x03zoo" DESCRIBE));
    assert_refusal(reply->error, SL_NOT_FOUND, "no world 'zoo'; the daemon serves: yard");
    assert_int_equal(reply->id, 7);
    assert_int_equal(reply->n_results, 0);
    assert_refusal(ask(BYTES("\x1a\x01m" DESCRIBE))->error, SL_NOT_FOUND, "no instance 'm'");
    assert_refusal(ask(BYTES("\x78\x01" DESCRIBE))->error, SL_UNSUPPORTED, "Request has field 15");
    assert_floor_found(ask(BYTES(GROUND_AT_1_1_4)), 0);
}

static void a_nul_does_not_shorten_a_name(void **state) {
    assert_refusal(ask(BYTES("\x12\x06yard\0z" DESCRIBE))->error, SL_INVALID,
                   "Request.world holds a NUL");
    assert_refusal(ask(BYTES("\x1a\x02m\0"))->error, SL_INVALID, "Request.instance holds a NUL");
    assert_refusal(failure_of(ask(BYTES("\x22\x09\x12\x07\x32\x05\x12\x03x\0z")), 0), SL_INVALID,
                   "Doors.names holds a NUL");
    assert_refusal(failure_of(ask(BYTES("\x22\x07\x1a\x05\x6a\x03\x0a\x01\0")), 0), SL_INVALID,
                   "Ff7Options.model holds a NUL");
}

static void with_several_worlds_a_query_must_name_one(void **state) {
    (void)state;
    sl_error error;
    assert_int_equal(sl_registry_add(host.registry, "yard", world, &error), SL_INVALID);
    assert_ok(sl_registry_add(host.registry, "zoo", world, &error), &error);
    assert_refusal(ask(BYTES(DESCRIBE))->error, SL_INVALID, "the daemon serves: yard, zoo");
    assert_floor_found(ask(BYTES("\x12\x03zoo" GROUND_AT_1_1_4)), 0);
    const Sightline__V1__WorldsResult *worlds = result_of(ask(BYTES(WORLDS)), 0, KIND(WORLDS));
    assert_int_equal(worlds->n_names, 2);
}

static void text_leaves_as_utf8_whatever_came_in(void **state) {
    (void)state;
    assert_refusal(ask(BYTES("\x12\x02z\xff"))->error, SL_NOT_FOUND, "'z\xef\xbf\xbd'");
    const Sightline__V1__Description *described =
        result_of(ask(BYTES(DESCRIBE)), 0, KIND(DESCRIBE));
    assert_string_equal(described->objects->names[0], "caf\xef\xbf\xbd");
    assert_string_equal(sl_world_describe(world)->objects[0].name, "caf\xe9");
}

static void operations_are_limited(void **state) {
    (void)state;
    assert_int_equal(ask_ground(1, limits.operations)->n_results, limits.operations);
    assert_refusal(ask_ground(1, limits.operations + 1)->error, SL_LIMIT,
                   "limit on operations, 16384");
}

static void items_are_limited_across_a_request(void **state) {
    (void)state;
    limits.items = 100;
    const sl_wire_reply *reply = ask_ground(50, 3);
    assert_null(failure_of(reply, 1));
    assert_refusal(failure_of(reply, 2), SL_LIMIT, "limit on items, 100");
    assert_null(failure_of(ask_ground(100, 1), 0));
}

static void all_pairs_count_as_their_pairs(void **state) {
    (void)state;
    static float zeros[3 * 15];
    limits.items = 14 * 13 / 2;
    Sightline__V1__SightQuery query = SIGHTLINE__V1__SIGHT_QUERY__INIT;
    query.form = SIGHTLINE__V1__SIGHT_FORM__SIGHT_FORM_ALL_PAIRS;
    query.origins = zeros;
    query.n_origins = 3 * 14;
    put_request(&input, 1, KIND(SIGHT), &query.base, 1);
    assert_null(failure_of(step(SL_STEP_ANSWERED), 0));
    query.n_origins = 3 * 15;
    put_request(&input, 2, KIND(SIGHT), &query.base, 1);
    assert_refusal(failure_of(step(SL_STEP_ANSWERED), 0), SL_LIMIT, "limit on items");
}

static void a_result_that_would_pass_the_reply_size_fails_alone(void **state) {
    (void)state;
    limits.reply_bytes = 12000; /* Each point takes five bytes. */
    const sl_wire_reply *reply = ask_ground(1000, 3);
    assert_null(failure_of(reply, 1));
    assert_refusal(failure_of(reply, 2), SL_LIMIT, "limit on reply size, 12000 bytes");
}

static void a_frame_that_cannot_be_decoded_gets_a_closing_error(void **state) {
    (void)state;
    put_frame(&input, BYTES("\x12\x05xy"));
    assert_refusal(step(SL_STEP_CLOSE)->error, SL_PROTOCOL, "is not a sightline.v1.Request");
    sl_buffer_free(&input);
    put_bytes(&input, BYTES("\xff\xff\xff\xff\xff"));
    assert_refusal(step(SL_STEP_CLOSE)->error, SL_PROTOCOL, "varint of at most 5 bytes");
    sl_buffer_free(&input);
    put_bytes(&input, BYTES("\x81\x80\x80\x08"));
    assert_refusal(step(SL_STEP_CLOSE)->error, SL_LIMIT, "limit on frame size, 16777216 bytes");
}

static void every_damaged_request_gets_exactly_one_reply(void **state) {
    (void)state;
    static const char sound[] = ID_7 GROUND_AT_1_1_4 DESCRIBE WORLDS GROUND_AT_1_1_4;
    rng random = rng_seeded(2);
    size_t closed = 0;
    for (int round = 0; round < 20000; round++) {
        uint8_t bytes[sizeof sound - 1];
        memcpy(bytes, sound, sizeof bytes);
        for (uint32_t edits = 1 + rng_below(&random, 3); edits > 0; edits--) {
            bytes[rng_below(&random, sizeof bytes)] ^= (uint8_t)(1U << rng_below(&random, 8));
        }
        put_frame(&input, bytes, sizeof bytes);
        sl_error error;
        bool closes = sl_session_answer(session, &input, &output, &error) == SL_STEP_CLOSE;
        const sl_wire_reply *reply = take_reply(&output);
        require(reply);
        assert_int_equal(reply->closing, closes);
        assert_int_equal(sl_buffer_size(&input) + sl_buffer_size(&output), 0);
        closed += closes;
    }
    assert_in_range(closed, 1000, 19000);
}

#define SERVED(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(a_reply_has_the_id_the_hash_and_a_result_for_each_operation),
        SERVED(an_empty_request_gets_an_empty_reply),
        SERVED(a_bad_operation_fails_alone),
        SERVED(every_operation_has_a_handler_that_takes_an_empty_message),
        SERVED(a_bad_request_fails_whole_and_the_next_is_answered),
        SERVED(a_nul_does_not_shorten_a_name),
        SERVED(with_several_worlds_a_query_must_name_one),
        SERVED(text_leaves_as_utf8_whatever_came_in),
        SERVED(operations_are_limited),
        SERVED(items_are_limited_across_a_request),
        SERVED(all_pairs_count_as_their_pairs),
        SERVED(a_result_that_would_pass_the_reply_size_fails_alone),
        SERVED(a_frame_that_cannot_be_decoded_gets_a_closing_error),
        SERVED(every_damaged_request_gets_exactly_one_reply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
