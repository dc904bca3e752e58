#include "live.h"

#include <poll.h>

test_daemon served;
sl_client *client;
sl_batch *batch;

int live_start(void **state) {
    (void)state;
    served = daemon_start(WORDS("--threads", "4", sample_world));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    return 0;
}

int live_stop(void **state) {
    (void)state;
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    daemon_stop(&served);
    return 0;
}

sl_batch *live_request(const char *world, const char *instance) {
    sl_batch_reset(batch, world);
    sl_batch_use_instance(batch, instance);
    return batch;
}

void live_call(size_t last_index) {
    sl_error error;
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);
    for (size_t i = 0; i <= last_index; i++) {
        assert_ok(sl_batch_get_status(batch, i, &error), &error);
    }
}

void live_refused(sl_status status, const char *cause) {
    sl_error error = {0};
    sl_client_call(client, batch, PATIENCE_MS, NULL);
    sl_status got = sl_batch_get_status(batch, 0, &error);
    assert_contains(error.message, cause);
    assert_int_equal(got, status);
}

void live_create(const char *world, const char *instance, sl_lifetime lifetime) {
    live_call(sl_batch_add_create_instance(live_request(world, instance), &lifetime));
}

uint64_t live_upload(const char *world, const sl_scene *scene) {
    uint64_t hash = 0;
    sl_error error;
    assert_ok(sl_client_upload(client, world, scene, PATIENCE_MS, &hash, &error), &error);
    return hash;
}

void live_pause(int *waited_ms) {
    enum {
        STEP_MS = 10
    };
    require(*waited_ms < PATIENCE_MS);
    poll(NULL, 0, STEP_MS);
    *waited_ms += STEP_MS;
}
