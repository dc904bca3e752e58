/* Uploading, replacing and unloading worlds. */
#include "codec/scene.h"
#include "harness/live.h"
#include "harness/raw.h"
#include "service/limits.h"
#include "support/scene_builder.h"

#include <sightline/formats.h>

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static scene_builder builder;

static int stop(void **state) {
    builder_free(&builder);
    return live_stop(state);
}

/* A floor at that height, tiled so that it takes several slices if `side` is large. */
static const sl_scene *floor_at(float height, int side) {
    builder_free(&builder);
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        float x = (float)(i % side);
        builder_floor(&builder, x, x + 1, (float)row, (float)row + 1, height);
    }
    return &builder.scene;
}

static const float probe[] = {0.5F, 0.25F, 100};

static float height_in(const char *world, const char *instance) {
    sl_ground_result ground;
    live_call(sl_batch_add_ground(live_request(world, instance),
                                  &(sl_ground_query){.points = probe, .count = 1}));
    GET(ground, 0, &ground);
    return ground.heights[0];
}

static const sl_wire_reply *send_slice(raw_socket *raw, uint64_t total, uint64_t offset,
                                       const uint8_t *bytes, size_t size) {
    Sightline__V1__Upload upload = SIGHTLINE__V1__UPLOAD__INIT;
    upload.total_bytes = total;
    upload.offset = offset;
    upload.slice = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    put_named_request(&raw->unsent, "yard", NULL, KIND(UPLOAD), &upload.base);
    raw_send(raw);
    return raw_receive(raw);
}

static void the_uploaded_sample_has_the_loaded_ones_hash(void **state) {
    (void)state;
    sl_scene *scene = NULL;
    sl_error error;
    assert_ok(sl_scene_read(sample_world, NULL, &scene, &error), &error);
    uint64_t hash = live_upload("copy", scene);
    sl_scene_destroy(scene);
    live_call(sl_batch_add_describe(live_request("sample", NULL)));
    assert_int_equal(hash, sl_batch_world_hash(batch));
}

static void a_scene_of_many_slices_has_the_librarys_hash(void **state) {
    (void)state;
    uint64_t hash = live_upload("yard", floor_at(1, 100));
    assert_int_equal(hash, sl_world_describe(builder_world(&builder))->hash);
}

static void instances_keep_the_world_they_were_made_on(void **state) {
    (void)state;
    uint64_t first = live_upload("yard", floor_at(1, 1));
    live_create("yard", "old", (sl_lifetime){0});
    live_upload("yard", floor_at(2, 1));
    assert_near(height_in("yard", NULL), 2, 0);
    assert_near(height_in("yard", "old"), 1, 0);
    assert_int_equal(sl_batch_world_hash(batch), first);

    sl_error error;
    assert_ok(sl_client_unload(client, "yard", PATIENCE_MS, &error), &error);
    assert_near(height_in("yard", "old"), 1, 0);
    sl_batch_add_describe(live_request("yard", NULL));
    live_refused(SL_NOT_FOUND, "there is no world 'yard'");
    assert_int_equal(sl_client_unload(client, "yard", PATIENCE_MS, NULL), SL_NOT_FOUND);
    /* The only world is a default for questions, and never for this. */
    assert_int_equal(sl_client_unload(client, NULL, PATIENCE_MS, NULL), SL_INVALID);
}

static void a_bad_scene_is_refused_by_name_and_changes_nothing(void **state) {
    (void)state;
    live_upload("yard", floor_at(1, 1));
    floor_at(2, 1);
    builder_floor(&builder, 0, 1, 0, 1, NAN)->name = "mist";
    sl_error error;
    assert_int_equal(sl_client_upload(client, "yard", &builder.scene, PATIENCE_MS, NULL, &error),
                     SL_INVALID);
    assert_contains(error.message, "mist");
    assert_near(height_in("yard", NULL), 1, 0);
}

static void slices_must_follow_each_other(void **state) {
    (void)state;
    live_upload("yard", floor_at(1, 1));
    raw_socket raw = raw_connect(served.address);
    assert_refusal(failure_of(send_slice(&raw, 8, 4, BYTES("abcd")), 0), SL_INVALID,
                   "begin at offset 0");
    assert_null(failure_of(send_slice(&raw, 8, 0, BYTES("ab")), 0));
    assert_refusal(failure_of(send_slice(&raw, 8, 4, BYTES("abcd")), 0), SL_INVALID,
                   "does not follow");
    assert_refusal(failure_of(send_slice(&raw, 8, 2, BYTES("ab")), 0), SL_INVALID,
                   "begin at offset 0");
    assert_refusal(failure_of(send_slice(&raw, 2, 0, BYTES("abcd")), 0), SL_INVALID,
                   "does not follow");
    assert_refusal(failure_of(send_slice(&raw, 0, 0, BYTES("")), 0), SL_INVALID,
                   "needs total_bytes");
    assert_refusal(failure_of(send_slice(&raw, 2, 0, BYTES("\xff\xff")), 0), SL_INVALID,
                   "not a Scene");
    assert_refusal(
        failure_of(send_slice(&raw, sl_default_limits.upload_bytes + 1, 0, BYTES("a")), 0),
        SL_LIMIT, "limit on upload size");
    raw_close(&raw);
    assert_near(height_in("yard", NULL), 1, 0);
}

static void abandoned_uploads_change_nothing_and_give_up_their_places(void **state) {
    (void)state;
    live_upload("yard", floor_at(1, 1));
    sl_buffer bytes = {0};
    assert_int_equal(sl_scene_encode(floor_at(2, 1), &bytes, NULL), SL_OK);
    raw_socket raws[16];
    size_t count = sl_default_limits.uploads;
    require(count <= COUNT_OF(raws));
    for (size_t i = 0; i < count; i++) {
        raws[i] = raw_connect(served.address);
        assert_null(failure_of(send_slice(&raws[i], bytes.end, 0, bytes.block, bytes.end - 1), 0));
    }
    sl_buffer_free(&bytes);
    sl_error error;
    assert_int_equal(sl_client_upload(client, "other", &builder.scene, PATIENCE_MS, NULL, &error),
                     SL_LIMIT);
    assert_contains(error.message, "limit on uploads");
    for (size_t i = 0; i < count; i++) {
        raw_close(&raws[i]);
    }
    for (int waited_ms = 0;
         sl_client_upload(client, "other", &builder.scene, PATIENCE_MS, NULL, NULL) != SL_OK;) {
        live_pause(&waited_ms);
    }
    assert_near(height_in("yard", NULL), 1, 0);
}

static void a_small_upload_cannot_ask_for_a_huge_world(void **state) {
    (void)state;
    enum {
        TRIANGLES = 1 << 12
    };
    static const float zeros[9 * TRIANGLES];
    sl_object copy = *builder_triangles(&builder, zeros, TRIANGLES);
    while (builder.objects.count * TRIANGLES <= sl_default_limits.upload_faces) {
        *builder_marker(&builder, NULL, 0, 0, 0) = copy;
    }
    sl_error error;
    assert_ok(sl_client_upload(client, "yard", &builder.scene, PATIENCE_MS, NULL, &error), &error);
    /* With surfaces of their own, the copies cannot be stored as one. */
    builder_surfaces(&builder, builder.objects.count);
    for (size_t i = 0; i < builder.objects.count; i++) {
        builder.objects.items[i].surface = (uint16_t)i;
    }
    assert_int_equal(sl_client_upload(client, "yard", &builder.scene, PATIENCE_MS, NULL, &error),
                     SL_LIMIT);
    assert_contains(error.message, "limit on faces");
}

static void volumes_count_among_an_uploads_faces(void **state) {
    (void)state;
    enum {
        TRIANGLES = 1 << 14
    };
    static const float zeros[9 * TRIANGLES];
    size_t count = sl_default_limits.upload_faces / TRIANGLES + 1;
    sl_volume *volumes = sl_pool_allocate(&builder.pool, count, sizeof *volumes);
    for (size_t i = 0; i < count; i++) {
        volumes[i].mesh = (sl_mesh){zeros, (size_t)3 * TRIANGLES, .triangle_count = TRIANGLES};
    }
    sl_scene scene = {.volumes = volumes, .volume_count = count};
    sl_error error;
    assert_int_equal(sl_client_upload(client, "yard", &scene, PATIENCE_MS, NULL, &error), SL_LIMIT);
    assert_contains(error.message, "limit on faces");
}

typedef struct asker {
    pthread_t thread;
    sl_client *client;
    sl_batch *batch;
    size_t wrong_count;
    atomic_size_t answer_count;
} asker;

static uint64_t hashes[2]; /* Of the floors at 0 and 1. */
static atomic_bool swapping;

static void *ask_throughout(void *context) {
    enum {
        OPERATIONS = 50
    };
    asker *self = context;
    for (size_t i = 0; i < OPERATIONS; i++) {
        sl_batch_add_ground(self->batch, &(sl_ground_query){.points = probe, .count = 1});
    }
    while (atomic_load(&swapping)) {
        sl_client_call(self->client, self->batch, PATIENCE_MS, NULL);
        uint64_t hash = sl_batch_world_hash(self->batch);
        float height = hash == hashes[0] ? 0 : hash == hashes[1] ? 1 : NAN;
        for (size_t i = 0; i < OPERATIONS; i++) {
            sl_ground_result ground;
            self->wrong_count += sl_batch_get_ground(self->batch, i, &ground, NULL) != SL_OK ||
                                 ground.heights[0] != height;
        }
        atomic_fetch_add(&self->answer_count, 1);
    }
    return NULL;
}

static void under_load_each_reply_comes_wholly_from_one_version(void **state) {
    (void)state;
    hashes[0] = live_upload("yard", floor_at(0, 8));
    hashes[1] = live_upload("yard", floor_at(1, 8));
    asker askers[4];
    atomic_store(&swapping, true);
    for (asker *each = askers; each < askers + COUNT_OF(askers); each++) {
        *each = (asker){.client = daemon_connect(&served), .batch = new_batch("yard")};
        require(pthread_create(&each->thread, NULL, ask_throughout, each) == 0);
    }
    for (size_t swap = 0; swap < 40 || atomic_load(&askers[3].answer_count) < 40; swap++) {
        assert_int_equal(live_upload("yard", floor_at((float)(swap % 2), 8)), hashes[swap % 2]);
    }
    atomic_store(&swapping, false);
    for (asker *each = askers; each < askers + COUNT_OF(askers); each++) {
        pthread_join(each->thread, NULL);
        sl_batch_destroy(each->batch);
        sl_client_destroy(each->client);
        assert_int_equal(each->wrong_count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_uploaded_sample_has_the_loaded_ones_hash, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_scene_of_many_slices_has_the_librarys_hash, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(instances_keep_the_world_they_were_made_on, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_bad_scene_is_refused_by_name_and_changes_nothing,
                                        live_start, stop),
        cmocka_unit_test_setup_teardown(slices_must_follow_each_other, live_start, stop),
        cmocka_unit_test_setup_teardown(abandoned_uploads_change_nothing_and_give_up_their_places,
                                        live_start, stop),
        cmocka_unit_test_setup_teardown(a_small_upload_cannot_ask_for_a_huge_world, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(volumes_count_among_an_uploads_faces, live_start, stop),
        cmocka_unit_test_setup_teardown(under_load_each_reply_comes_wholly_from_one_version,
                                        live_start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
