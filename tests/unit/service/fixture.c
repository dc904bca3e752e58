#include "fixture.h"

#include "batch.h"
#include "frame.h"
#include "support/check.h"

#include <sightline/formats.h>

sl_world *load_sample_world(void) {
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_error error;
    assert_ok(
        sl_scene_read(SIGHTLINE_SOURCE_DIR "/deploy/sample/sample.json", NULL, &scene, &error),
        &error);
    assert_ok(sl_world_create(scene, &world, &error), &error);
    sl_scene_destroy(scene);
    return world;
}

static void wake(void *woken) {
    sem_post(woken);
}

sl_waker fixture_waker(fixture *self) {
    return (sl_waker){wake, &self->woken};
}

void fixture_open(fixture *self, sl_world *world, uint64_t turn_ns) {
    *self = (fixture){.limits = sl_default_limits, .arena.limit_bytes = 1 << 28};
    self->limits.slow_ms = SIZE_MAX;
    sl_error error;
    sem_init(&self->woken, 0, 0);
    assert_ok(sl_host_open(&self->host, &self->limits, &error), &error);
    assert_ok(sl_registry_add(self->host.registry, "sample", world, &error), &error);
    if (turn_ns > 0) {
        assert_ok(sl_host_start_threads(&self->host, 3, &error), &error);
    }
    assert_ok(sl_service_create(&self->host, &self->service, &error), &error);
    sl_service_set_turn(self->service, (sl_turn){.duration_ns = turn_ns});
    self->session = sl_session_create(self->service, fixture_waker(self));
    require(self->session);
}

void fixture_close(fixture *self) {
    sl_session_destroy(self->session);
    sl_service_destroy(self->service);
    sl_host_close(&self->host);
    sl_buffer_free(&self->input);
    sl_buffer_free(&self->output);
    sl_arena_free(&self->arena);
    sem_destroy(&self->woken);
}

void fixture_put(fixture *self, const sl_batch *batch) {
    assert_ok(batch->build_error.status, &batch->build_error);
    sl_buffer_free(&self->output);
    sl_buffer_free(&self->input);
    require(sl_frame_begin(&self->input));
    require(sl_buffer_append(&self->input, sl_buffer_front(&batch->request),
                             sl_buffer_size(&batch->request)));
    sl_frame_end(&self->input, 0);
}

sl_service_step fixture_work(fixture *self) {
    for (self->suspension_count = 0;; self->suspension_count++) {
        sl_error error;
        sl_service_step step =
            sl_session_answer(self->session, &self->input, &self->output, &error);
        if (step != SL_STEP_SUSPENDED) {
            return step;
        }
        sem_wait(&self->woken);
    }
}

const sl_wire_reply *fixture_reply(fixture *self) {
    sl_frame frame;
    require(sl_frame_peek(&self->output, UINT32_MAX, &frame) == SL_FRAME_WHOLE);
    assert_int_equal(frame.frame_bytes, sl_buffer_size(&self->output));
    ProtobufCMessage *reply = NULL;
    sl_error error;
    sl_arena_reset(&self->arena);
    assert_ok(sl_message_decode(&sightline__v1__reply__descriptor, frame.message,
                                frame.message_bytes, &self->arena, &reply, &error),
              &error);
    return (const sl_wire_reply *)reply;
}

const sl_wire_reply *fixture_ask(fixture *self, const sl_batch *batch) {
    fixture_put(self, batch);
    assert_int_equal(fixture_work(self), SL_STEP_ANSWERED);
    return fixture_reply(self);
}
