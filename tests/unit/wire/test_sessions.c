/* Suspended requests and the daemon-wide limits, without sockets. The test itself holds locks, in
 * the place of another thread. */
#include "codec/scene.h"
#include "frames.h"
#include "service/service.h"
#include "support/check.h"
#include "support/scene_builder.h"

#include <semaphore.h>

typedef struct caller {
    sl_session *session;
    sl_buffer input;
    sl_buffer output;
    sem_t wakes;
} caller;

static scene_builder builder;
static sl_limits limits;
static sl_host host;
static sl_service *service;
static caller callers[3];
static sl_lock_request other_thread;

static Sightline__V1__CreateInstance creation = SIGHTLINE__V1__CREATE_INSTANCE__INIT;
static Sightline__V1__MoversQuery reading = SIGHTLINE__V1__MOVERS_QUERY__INIT;
static Sightline__V1__ResetInstance writing = SIGHTLINE__V1__RESET_INSTANCE__INIT;

static void wake(void *context) {
    sem_post(&((caller *)context)->wakes);
}

static bool was_woken(caller *self) {
    return sem_trywait(&self->wakes) == 0;
}

static sl_service_step step(caller *self) {
    sl_error error;
    sl_service_step taken = sl_session_answer(self->session, &self->input, &self->output, &error);
    assert_int_equal(sl_buffer_size(&self->output) > 0, taken == SL_STEP_ANSWERED);
    return taken;
}

/* The error of the request or of its operation, or NULL. */
static const sl_wire_error *finish(caller *self) {
    while (step(self) == SL_STEP_SUSPENDED) {
        sem_wait(&self->wakes);
    }
    const sl_wire_reply *reply = take_reply(&self->output);
    require(reply);
    return reply->error ? reply->error : failure_of(reply, 0);
}

static const sl_wire_error *ask(const char *world, const char *instance, unsigned kind,
                                ProtobufCMessage *query) {
    put_named_request(&callers->input, world, instance, kind, query);
    return finish(callers);
}

static void suspend(caller *self, bool writes) {
    put_named_request(&self->input, NULL, "m", writes ? KIND(RESET_INSTANCE) : KIND(MOVERS),
                      writes ? &writing.base : &reading.base);
    assert_int_equal(step(self), SL_STEP_SUSPENDED);
}

static void hold(bool writes) {
    bool held = false;
    assert_int_equal(sl_instances_lock(host.instances, "m", writes, &other_thread, &held, NULL),
                     SL_OK);
    assert_true(held);
}

static void let_go(void) {
    sl_instances_unlock(&other_thread);
}

static void hang_up(caller *self) {
    sl_session_destroy(self->session);
    self->session = NULL;
}

static int start(void **state) {
    (void)state;
    sl_error error;
    limits = sl_default_limits;
    builder_floor(&builder, 0, 1, 0, 1, 0);
    assert_ok(sl_host_open(&host, &limits, &error), &error);
    assert_ok(sl_registry_add(host.registry, "yard", builder_world(&builder), &error), &error);
    assert_ok(sl_service_create(&host, &service, &error), &error);
    for (caller *each = callers; each < callers + COUNT_OF(callers); each++) {
        *each = (caller){.session = sl_session_create(service, (sl_waker){wake, each})};
        require(each->session && sem_init(&each->wakes, 0, 0) == 0);
    }
    assert_null(ask("yard", "m", KIND(CREATE_INSTANCE), &creation.base));
    return 0;
}

static int stop(void **state) {
    (void)state;
    for (caller *each = callers; each < callers + COUNT_OF(callers); each++) {
        hang_up(each);
        sl_buffer_free(&each->input);
        sl_buffer_free(&each->output);
        sem_destroy(&each->wakes);
    }
    sl_service_destroy(service);
    sl_host_close(&host);
    builder_free(&builder);
    return 0;
}

static void readers_share_an_instance(void **state) {
    (void)state;
    hold(false);
    put_named_request(&callers->input, NULL, "m", KIND(MOVERS), &reading.base);
    assert_int_equal(step(callers), SL_STEP_ANSWERED);
    let_go();
}

static void a_waiting_request_leaves_its_thread_free_for_others(void **state) {
    (void)state;
    hold(true);
    suspend(&callers[1], false);
    assert_null(ask("yard", NULL, KIND(MOVERS), &reading.base));
    assert_int_equal(step(&callers[1]), SL_STEP_SUSPENDED);
    assert_false(was_woken(&callers[1]));
    let_go();
    assert_true(was_woken(&callers[1]));
    assert_null(finish(&callers[1]));
}

static void later_readers_do_not_overtake_a_waiting_writer(void **state) {
    (void)state;
    hold(false);
    suspend(&callers[0], true);
    suspend(&callers[1], false);
    suspend(&callers[2], false);
    let_go();
    assert_true(was_woken(&callers[0]));
    assert_false(was_woken(&callers[1]));
    assert_null(finish(&callers[0]));
    assert_true(was_woken(&callers[1]) && was_woken(&callers[2]));
    assert_null(finish(&callers[2]));
    assert_null(finish(&callers[1]));
}

static void a_session_that_ends_passes_its_place_on(void **state) {
    (void)state;
    hold(true);
    suspend(&callers[1], true);
    suspend(&callers[2], true);
    suspend(&callers[0], true);
    hang_up(&callers[1]);
    let_go();
    assert_true(was_woken(&callers[2]));
    hang_up(&callers[2]);
    assert_true(was_woken(&callers[0]));
    assert_null(finish(&callers[0]));
}

static void an_instance_that_ends_refuses_those_who_wait_and_lasts_for_its_holder(void **state) {
    (void)state;
    hold(true);
    suspend(&callers[1], false);
    hang_up(&callers[0]);
    assert_true(was_woken(&callers[1]));
    assert_refusal(finish(&callers[1]), SL_NOT_FOUND, "no instance 'm'");
    assert_int_equal(sl_instance_count(other_thread.instance).movers, 0);
    let_go();
}

static void instances_and_movers_have_limits(void **state) {
    (void)state;
    limits.instances = 2;
    limits.movers = 2;
    assert_null(ask("yard", "n", KIND(CREATE_INSTANCE), &creation.base));
    assert_refusal(ask("yard", "o", KIND(CREATE_INSTANCE), &creation.base), SL_LIMIT,
                   "limit on instances, 2");
    Sightline__V1__MoversUpdate update = SIGHTLINE__V1__MOVERS_UPDATE__INIT;
    update.ids = (uint64_t[]){1, 2, 3};
    update.n_ids = 3;
    assert_refusal(ask(NULL, "n", KIND(SET_MOVERS), &update.base), SL_LIMIT, "movers");
    assert_null(ask(NULL, "m", KIND(SET_MOVERS), &update.base));
    limits.instance_bytes = 1;
    assert_refusal(ask(NULL, "m", KIND(SET_MOVERS), &update.base), SL_LIMIT, "instance memory");
    update.action = SIGHTLINE__V1__UPDATE_ACTION__UPDATE_ACTION_REMOVE;
    assert_null(ask(NULL, "m", KIND(SET_MOVERS), &update.base));
}

static void columns_of_the_wrong_length_are_refused(void **state) {
    (void)state;
    float values[6] = {0};
    Sightline__V1__MoversUpdate update = SIGHTLINE__V1__MOVERS_UPDATE__INIT;
    update.ids = (uint64_t[]){1, 2};
    update.n_ids = 2;
    update.rotations = values;
    update.n_rotations = 6;
    assert_refusal(ask(NULL, "m", KIND(SET_MOVERS), &update.base), SL_INVALID,
                   "rotations has 6 values");

    Sightline__V1__AllRoundCamera all_round = SIGHTLINE__V1__ALL_ROUND_CAMERA__INIT;
    Sightline__V1__Camera shared = SIGHTLINE__V1__CAMERA__INIT;
    sl_message_set_member(&shared.base, SIGHTLINE__V1__CAMERA__KIND_ALL_ROUND, &all_round.base);
    Sightline__V1__Cameras cameras = SIGHTLINE__V1__CAMERAS__INIT;
    cameras.shared = &shared;
    cameras.eyes = values;
    cameras.n_eyes = 6;
    Sightline__V1__ViewsQuery views = SIGHTLINE__V1__VIEWS_QUERY__INIT;
    views.cameras = &cameras;
    assert_null(ask("yard", NULL, KIND(VIEWS), &views.base));
    Sightline__V1__WatchQuery watch = SIGHTLINE__V1__WATCH_QUERY__INIT;
    watch.views = &views;
    assert_refusal(ask(NULL, "m", KIND(WATCH), &watch.base), SL_INVALID, "0 viewers for 2 cameras");
    cameras.count = 3;
    assert_refusal(ask("yard", NULL, KIND(VIEWS), &views.base), SL_INVALID, "eyes has 6 values");

    Sightline__V1__InterestQuery interest = SIGHTLINE__V1__INTEREST_QUERY__INIT;
    interest.viewers = (uint64_t[]){1, 2};
    interest.n_viewers = 2;
    interest.eyes = interest.velocities = values;
    interest.n_eyes = 3;
    assert_refusal(ask(NULL, "m", KIND(INTEREST), &interest.base), SL_INVALID, "eyes");
    interest.n_eyes = 6;
    assert_null(ask(NULL, "m", KIND(INTEREST), &interest.base));
    assert_refusal(ask("yard", NULL, KIND(INTEREST), &interest.base), SL_INVALID, "instance");
    interest.n_velocities = 3;
    assert_refusal(ask(NULL, "m", KIND(INTEREST), &interest.base), SL_INVALID, "velocities");
}

static void put_upload(const char *world, const char *instance) {
    sl_buffer bytes = {0};
    assert_int_equal(sl_scene_encode(&builder.scene, &bytes, NULL), SL_OK);
    Sightline__V1__Upload upload = SIGHTLINE__V1__UPLOAD__INIT;
    upload.total_bytes = bytes.end;
    upload.slice = (ProtobufCBinaryData){bytes.end, bytes.block};
    put_named_request(&callers->input, world, instance, KIND(UPLOAD), &upload.base);
    sl_buffer_free(&bytes);
}

static const sl_wire_error *upload(const char *world) {
    put_upload(world, NULL);
    return finish(callers);
}

static void worlds_that_only_instances_hold_count_against_memory(void **state) {
    (void)state;
    limits.world_bytes = 2 * sl_world_bytes(builder.world);
    assert_null(upload("yard"));
    assert_refusal(upload("yard"), SL_LIMIT, "limit on world memory");
    Sightline__V1__DropInstance drop = SIGHTLINE__V1__DROP_INSTANCE__INIT;
    assert_null(ask(NULL, "m", KIND(DROP_INSTANCE), &drop.base));
    assert_null(upload("yard"));
    limits.worlds = 1;
    assert_refusal(upload("zoo"), SL_LIMIT, "limit on worlds, 1");
}

static void occluders_count_against_memory_until_their_world_ends(void **state) {
    (void)state;
    Sightline__V1__InterestQuery interest = SIGHTLINE__V1__INTEREST_QUERY__INIT;
    size_t bytes = sl_world_bytes(builder.world);
    limits.world_bytes = bytes;
    assert_refusal(ask(NULL, "m", KIND(INTEREST), &interest.base), SL_LIMIT, "world's occluders");
    assert_int_equal(sl_registry_bytes(host.registry), bytes);
    limits.world_bytes = sl_default_limits.world_bytes;
    assert_null(ask(NULL, "m", KIND(INTEREST), &interest.base));
    assert_true(sl_world_bytes(builder.world) > bytes);
    assert_int_equal(sl_registry_bytes(host.registry), sl_world_bytes(builder.world));
    Sightline__V1__DropInstance drop = SIGHTLINE__V1__DROP_INSTANCE__INIT;
    assert_null(ask(NULL, "m", KIND(DROP_INSTANCE), &drop.base));
    assert_int_equal(sl_registry_remove(host.registry, "yard", NULL), SL_OK);
    assert_int_equal(sl_registry_bytes(host.registry), 0);
}

static void brushes_count_among_an_uploads_faces(void **state) {
    (void)state;
    static const double planes[4][4] = {{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {1, 1, 1, -1}};
    builder.objects.items[0].brushes =
        (sl_brushes){1, (float[]){0, 0, 0, 1, 1, 1}, (uint32_t[]){4}, *planes, 4};
    limits.upload_faces = 6;
    assert_null(upload("zoo"));
    limits.upload_faces = 5;
    assert_refusal(upload("zoo"), SL_LIMIT, "6 triangles and planes");
}

static void an_upload_holds_no_instance_through_its_build(void **state) {
    (void)state;
    put_upload("yard", "m");
    assert_refusal(finish(callers), SL_INVALID, "names no instance");
}

static void a_session_may_end_while_its_upload_is_built(void **state) {
    (void)state;
    for (size_t i = 0; i < 200; i++) {
        put_upload("zoo", NULL);
        assert_int_equal(step(callers), SL_STEP_SUSPENDED);
        hang_up(callers);
        callers->session = sl_session_create(service, (sl_waker){wake, callers});
    }
    assert_null(upload("zoo"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(readers_share_an_instance, start, stop),
        cmocka_unit_test_setup_teardown(a_waiting_request_leaves_its_thread_free_for_others, start,
                                        stop),
        cmocka_unit_test_setup_teardown(later_readers_do_not_overtake_a_waiting_writer, start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_session_that_ends_passes_its_place_on, start, stop),
        cmocka_unit_test_setup_teardown(
            an_instance_that_ends_refuses_those_who_wait_and_lasts_for_its_holder, start, stop),
        cmocka_unit_test_setup_teardown(instances_and_movers_have_limits, start, stop),
        cmocka_unit_test_setup_teardown(columns_of_the_wrong_length_are_refused, start, stop),
        cmocka_unit_test_setup_teardown(worlds_that_only_instances_hold_count_against_memory, start,
                                        stop),
        cmocka_unit_test_setup_teardown(occluders_count_against_memory_until_their_world_ends,
                                        start, stop),
        cmocka_unit_test_setup_teardown(brushes_count_among_an_uploads_faces, start, stop),
        cmocka_unit_test_setup_teardown(an_upload_holds_no_instance_through_its_build, start, stop),
        cmocka_unit_test_setup_teardown(a_session_may_end_while_its_upload_is_built, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
