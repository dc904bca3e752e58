/* Requests made at random from the schema. Those that are accepted seed the fuzzer. */
#include "codec.h"
#include "codec/scene.h"
#include "mutate.h"
#include "replay.h"
#include "support/check.h"
#include "support/files.h"

#include <sightline/formats.h>

#include <string.h>

enum {
    TRIES = 1500,
    MUTATIONS = 100,
    SEEDS = 5, /* Of each kind. */
};

static sl_arena arena = {.limit_bytes = 1 << 28};
static sl_buffer frames;

/* Sends a request that creates the instance "match", and then this one. */
static bool is_accepted(const sl_wire_request *request) {
    Sightline__V1__CreateInstance creation = SIGHTLINE__V1__CREATE_INSTANCE__INIT;
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    sl_message_set_member(&operation.base, SIGHTLINE__V1__OPERATION__KIND_CREATE_INSTANCE,
                          &creation.base);
    sl_wire_request first = SIGHTLINE__V1__REQUEST__INIT;
    first.world =
        sl_text_to_wire(request->world.len == strlen("field") &&
                                memcmp(request->world.data, "field", request->world.len) == 0
                            ? "field"
                            : "sample");
    first.instance = sl_text_to_wire("match");
    first.operations = &(sl_wire_operation *){&operation};
    first.n_operations = 1;
    sl_buffer_truncate(&frames, 0);
    append_frame(&frames, &first.base);
    append_frame(&frames, &request->base);
    replay_outcome outcome = replay_frames(sl_buffer_front(&frames), sl_buffer_size(&frames));
    assert_int_equal(outcome.replies, 2);
    return outcome.refusals == 0;
}

static ProtobufCMessage *copy_of(const ProtobufCMessage *message) {
    sl_buffer bytes = {0};
    ProtobufCMessage *copy = NULL;
    sl_error error;
    require(sl_message_append(&bytes, message, SIZE_MAX) == SL_OK);
    assert_ok(sl_message_decode(message->descriptor, sl_buffer_front(&bytes),
                                sl_buffer_size(&bytes), &arena, &copy, &error),
              &error);
    sl_buffer_free(&bytes);
    return copy;
}

/* Finds an operation that is accepted, and lets it drift among those that are. */
static bool explore(rng *random, const ProtobufCFieldDescriptor *kind) {
    static char *const instances[] = {"match", "", "other"};
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    sl_wire_request request = SIGHTLINE__V1__REQUEST__INIT;
    request.operations = &(sl_wire_operation *){&operation};
    request.n_operations = 1;
    ProtobufCMessage *accepted = NULL;
    for (size_t i = 0; i < TRIES && !accepted; i++) {
        ProtobufCMessage *query = random_message(random, &arena, kind->descriptor);
        request.world = sl_text_to_wire(i < TRIES / 2 ? "sample" : "field");
        request.instance = sl_text_to_wire(instances[i % 8 < 6 ? 0 : i % 8 - 5]);
        sl_message_set_member(&operation.base, kind->id, query);
        accepted = is_accepted(&request) ? query : NULL;
    }
    for (size_t i = 0, kept = 0; accepted && i < MUTATIONS; i++) {
        ProtobufCMessage *query = copy_of(accepted);
        mutate_message(random, &arena, query);
        sl_message_set_member(&operation.base, kind->id, query);
        if (is_accepted(&request)) {
            accepted = query;
            if (kept <= i * SEEDS / MUTATIONS) {
                write_file("request.frames", sl_buffer_front(&frames), sl_buffer_size(&frames));
                kept++;
            }
        }
    }
    sl_arena_reset(&arena);
    return accepted != NULL;
}

static void every_random_request_gets_one_reply(void **state) {
    rng random = rng_seeded(8);
    const ProtobufCMessageDescriptor *kinds = &sightline__v1__operation__descriptor;
    size_t reached = 0;
    for (unsigned i = 0; i < kinds->n_fields; i++) {
        if (explore(&random, &kinds->fields[i])) {
            reached++;
        } else {
            printf("no random \"%s\" was accepted\n", kinds->fields[i].name);
        }
    }
    assert_true(2 * reached > kinds->n_fields);
}

static void a_scene_changed_at_random_is_served_or_refused(void **state) {
    static const char rooms[] =
        "{\"version\": 1, \"systems\": [{\"name\": \"hut\", \"yaw_degrees\": 30}], \"clusters\": ["
        "{\"system\": \"hut\", \"parent_visible\": true, \"box\": {\"min\": [-4, 0, 0], \"max\": "
        "[0, 4, 4]}},"
        "{\"system\": \"hut\", \"planes\": [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 0], [1, 1, 1, "
        "-4]]}],"
        "\"portals\": [{\"name\": \"front\", \"system\": \"hut\", \"door\": true, \"vertices\": "
        "[[0, 0, 0], [0, 2, 0], [0, 0, 2]]}],"
        "\"volumes\": [{\"kind\": \"lava\", \"target\": [1, 2, 3], \"keys\": {\"a\": 1}, \"mesh\": "
        "{\"vertices\": [[0, 0, 1], [2, 0, 1], [0, 2, 1]], \"faces\": [[0, 1, 2]]}}],"
        "\"objects\": [{\"movable\": true, \"box\": {\"min\": [0, 0, 0], \"max\": [1, 1, 1]}}]}";
    sl_scene *scene = NULL;
    sl_buffer bytes = {0};
    sl_error error;
    assert_ok(sl_scene_read(write_text("rooms.json", rooms), NULL, &scene, &error), &error);
    assert_ok(sl_scene_encode(scene, &bytes, &error), &error);
    sl_scene_destroy(scene);

    rng random = rng_seeded(9);
    size_t accepted = 0;
    for (size_t i = 0; i < TRIES / 5; i++) {
        Sightline__V1__Upload upload = SIGHTLINE__V1__UPLOAD__INIT;
        upload.slice = (ProtobufCBinaryData){sl_buffer_size(&bytes), sl_buffer_front(&bytes)};
        require(mutate_upload(&random, &arena, &upload));
        sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
        sl_message_set_member(&operation.base, SIGHTLINE__V1__OPERATION__KIND_UPLOAD, &upload.base);
        sl_wire_request request = SIGHTLINE__V1__REQUEST__INIT;
        request.world = sl_text_to_wire("other");
        request.operations = &(sl_wire_operation *){&operation};
        request.n_operations = 1;
        if (is_accepted(&request) && accepted++ < SEEDS) {
            write_file("upload.frames", sl_buffer_front(&frames), sl_buffer_size(&frames));
        }
    }
    sl_buffer_free(&bytes);
    assert_in_range(accepted, SEEDS, TRIES / 5 - SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_random_request_gets_one_reply),
        cmocka_unit_test(a_scene_changed_at_random_is_served_or_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sl_arena_free(&arena);
    sl_buffer_free(&frames);
    return failures;
}
