#include "replay.h"

#include "frame.h"
#include "fuzz_assert.h"
#include "ops/log.h"
#include "service/service.h"

#include <semaphore.h>
#include <sightline/formats.h>
#include <string.h>

/* They last as long as the program. */
static sl_world *sample;
static sl_world *field;

static void release_worlds(void) {
    sl_world_release(sample);
    sl_world_release(field);
}

static void make_worlds(void) {
    sl_scene *scene = NULL;
    FUZZ_ASSERT(sl_scene_read(SIGHTLINE_SOURCE_DIR "/deploy/sample/sample.json", NULL, &scene,
                              NULL) == SL_OK);
    FUZZ_ASSERT(sl_world_create(scene, &sample, NULL) == SL_OK);
    sl_scene_destroy(scene);

    static const float corners[] = {-6, -6, 0, 8, 8, 2, 8, -6, 1, -6, -6, 0, -6, 8, 1, 8, 8, 2};
    static const int32_t links[] = {1, -1, -1, -1, -1, 0};
    sl_object walkmesh = {
        .flags = SL_OBJECT_SOLID,
        .mesh = {.vertices = corners, .vertex_count = 6, .triangle_count = 2, .clockwise = true}};
    sl_scene square = {.objects = &walkmesh,
                       .object_count = 1,
                       .ff7 = {.kind = SL_FF7_FIELD, .links = links, .link_count = 6}};
    FUZZ_ASSERT(sl_world_create(&square, &field, NULL) == SL_OK);
    atexit(release_worlds);
    sl_log_configure(SL_LOG_ERROR, false);
}

void append_frame(sl_buffer *output, const ProtobufCMessage *message) {
    size_t size_before = sl_buffer_size(output);
    FUZZ_ASSERT(sl_frame_begin(output) && sl_message_append(output, message, SIZE_MAX) == SL_OK);
    sl_frame_end(output, size_before);
}

/* Low enough for short inputs to reach. */
static sl_limits low_limits(void) {
    sl_limits limits = sl_default_limits;
    limits.decoded_bytes = 1 << 20;
    limits.operations = 64;
    limits.items = 1 << 12;
    limits.reply_bytes = 1 << 16;
    limits.movers = 24;
    limits.viewers = 8;
    limits.upload_faces = 1 << 12;
    limits.worlds = 3;
    limits.instances = 3;
    return limits;
}

static void count_refusal(replay_outcome *outcome, const sl_wire_error *error) {
    if (error) {
        FUZZ_ASSERT(error->code != 0 && *error->message);
        outcome->refusals++;
    }
}

static void take_reply(replay_outcome *outcome, sl_buffer *output, bool closing) {
    static const char http_refusal[] = "HTTP/1.1 400 ";
    if (closing && sl_buffer_size(output) >= sizeof http_refusal &&
        memcmp(sl_buffer_front(output), http_refusal, sizeof http_refusal - 1) == 0) {
        outcome->refusals++;
        sl_buffer_consume(output, sl_buffer_size(output));
        return;
    }
    sl_frame frame;
    sl_arena arena = {.limit_bytes = 1 << 28};
    ProtobufCMessage *message = NULL;
    FUZZ_ASSERT(sl_frame_peek(output, UINT32_MAX, &frame) == SL_FRAME_WHOLE);
    FUZZ_ASSERT(frame.frame_bytes == sl_buffer_size(output));
    FUZZ_ASSERT(sl_message_decode(&sightline__v1__reply__descriptor, frame.message,
                                  frame.message_bytes, &arena, &message, NULL) == SL_OK);
    const sl_wire_reply *reply = (const sl_wire_reply *)message;
    FUZZ_ASSERT(reply->closing == closing);
    count_refusal(outcome, reply->error);
    for (size_t i = 0; i < reply->n_results; i++) {
        count_refusal(outcome, (const sl_wire_error *)sl_message_member(
                                   &reply->results[i]->base, SIGHTLINE__V1__RESULT__KIND_ERROR));
    }
    outcome->replies++;
    sl_buffer_consume(output, frame.frame_bytes);
    sl_arena_free(&arena);
}

static void wake(void *woken) {
    sem_post(woken);
}

/* Returns whether the connection is still open. */
static bool answer_all(replay_outcome *outcome, sl_session *session, sl_buffer *input,
                       sem_t *woken) {
    sl_buffer output = {0};
    sl_error error;
    sl_service_step step = SL_STEP_ANSWERED;
    while (step != SL_STEP_CLOSE && step != SL_STEP_NEEDS_INPUT) {
        step = sl_session_answer(session, input, &output, &error);
        if (step == SL_STEP_SUSPENDED) {
            sem_wait(woken);
        } else if (step == SL_STEP_ANSWERED || step == SL_STEP_CLOSE) {
            take_reply(outcome, &output, step == SL_STEP_CLOSE);
        }
    }
    FUZZ_ASSERT(sl_buffer_size(&output) == 0);
    sl_buffer_free(&output);
    return step != SL_STEP_CLOSE;
}

replay_outcome replay_frames(const uint8_t *bytes, size_t size) {
    if (!sample) {
        make_worlds();
    }
    sl_limits limits = low_limits();
    sl_host host;
    sl_service *service = NULL;
    sl_error error;
    sem_t woken;
    sem_init(&woken, 0, 0);
    FUZZ_ASSERT(sl_host_open(&host, &limits, &error) == SL_OK);
    FUZZ_ASSERT(sl_registry_add(host.registry, "sample", sample, &error) == SL_OK);
    FUZZ_ASSERT(sl_registry_add(host.registry, "field", field, &error) == SL_OK);
    FUZZ_ASSERT(sl_service_create(&host, &service, &error) == SL_OK);
    sl_session *session = sl_session_create(service, (sl_waker){wake, &woken});
    FUZZ_ASSERT(session);

    replay_outcome outcome = {0};
    sl_buffer input = {0};
    const size_t read_ends[] = {0, size / 2, size};
    bool open = true;
    for (int i = 0; i < 2 && open; i++) {
        FUZZ_ASSERT(
            read_ends[i] == read_ends[i + 1] ||
            sl_buffer_append(&input, bytes + read_ends[i], read_ends[i + 1] - read_ends[i]));
        open = answer_all(&outcome, session, &input, &woken);
    }
    sl_buffer_free(&input);
    sl_session_destroy(session);
    sl_service_destroy(service);
    sl_host_close(&host);
    sem_destroy(&woken);
    return outcome;
}
