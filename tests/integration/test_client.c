/* The C client, against a real daemon and against a peer that answers wrongly. */
#include "harness/daemon.h"
#include "harness/raw.h"
#include "support/check.h"

#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static test_daemon served;
static sl_client *client;
static sl_batch *batch;
static sl_error error;

static int start(void **state) {
    (void)state;
    served = daemon_start(WORDS("--up", "z", wall_world()));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    return 0;
}

static int stop(void **state) {
    (void)state;
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    if (served.process.id) {
        daemon_stop(&served);
    }
    return 0;
}

/* The floor is at 0 and the deck at 4. */
static sl_batch *ask_ground(sl_batch *asking, float z, size_t count) {
    float *points = calloc(3 * count, sizeof *points);
    require(points);
    points[3 * count - 1] = z;
    sl_batch_reset(asking, "wall");
    sl_batch_add_ground(asking, &(sl_ground_query){.points = points, .count = count, .ids = true});
    free(points);
    return asking;
}

static float last_height(sl_batch *answered) {
    sl_ground_result result;
    assert_ok(sl_batch_get_ground(answered, 0, &result, &error), &error);
    return result.heights[result.count - 1];
}

static void assert_failure(sl_status status, sl_status expected, const char *cause) {
    assert_int_equal(status, expected);
    assert_contains(error.message, cause);
}

static void assert_client_works(void) {
    assert_ok(sl_client_call(client, ask_ground(batch, 9, 1), PATIENCE_MS, &error), &error);
    assert_near(last_height(batch), 4, 0);
}

static void nan_does_not_hang_the_daemon(void **state) {
    (void)state;
    static const float ends[][3] = {{10, 0, 1},       {NAN, 0, 1},   {0, 0, 1},
                                    {INFINITY, 0, 1}, {3e38F, 0, 1}, {4, 0, 1}};
    static const uint8_t expected[] = {SL_SIGHT_BLOCKED, SL_SIGHT_INVALID, SL_SIGHT_CLEAR,
                                       SL_SIGHT_INVALID, SL_SIGHT_INVALID, SL_SIGHT_CLEAR};
    static const float eyes[][3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1},
                                    {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    const float *eye = (const float *)eyes;
    const float *end = (const float *)ends;
    sl_batch_add_sight(batch, &(sl_sight_query){.origins = eye, .targets = end, .count = 6});
    sl_batch_add_sight(batch, &(sl_sight_query){.origins = end, .targets = eye, .count = 6});
    sl_batch_add_sight(batch, &(sl_sight_query){SL_SIGHT_ONE_TO_MANY, eye, end, 6, .hits = true});
    for (size_t i = 0; i < 6; i++) {
        sl_batch_add_sight(batch,
                           &(sl_sight_query){.origins = eye, .targets = ends[i], .count = 1});
    }
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);
    for (size_t i = 0; i < 3 + 6; i++) {
        sl_sight_result result;
        assert_ok(sl_batch_get_sight(batch, i, &result, &error), &error);
        assert_memory_equal(result.statuses, i < 3 ? expected : &expected[i - 3], i < 3 ? 6 : 1);
    }
}

static void batches_sent_now_are_collected_from_the_callers_loop(void **state) {
    (void)state;
    /* 30 MB in all, sent to a daemon that is not reading, so most of it has to be queued. */
    sl_batch *batches[50];
    daemon_pause(&served);
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        batches[i] = ask_ground(new_batch(NULL), i % 2 ? 9 : 1, 50000);
        assert_ok(sl_client_send(client, batches[i], &error), &error);
    }
    assert_int_equal(sl_client_events(client), SL_EVENT_READ | SL_EVENT_WRITE);
    daemon_resume(&served);
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        while (sl_batch_pending(batches[i])) {
            short events = sl_client_events(client) & SL_EVENT_WRITE ? POLLIN | POLLOUT : POLLIN;
            struct pollfd watched = {.fd = sl_client_descriptor(client), .events = events};
            require(poll(&watched, 1, PATIENCE_MS) == 1);
            assert_ok(sl_client_advance(client, &error), &error);
        }
        assert_near(last_height(batches[i]), i % 2 ? 4 : 0, 0);
        sl_batch_destroy(batches[i]);
    }
    assert_int_equal(sl_client_events(client), SL_EVENT_READ);
}

static void a_wait_that_times_out_can_be_taken_up_again(void **state) {
    (void)state;
    daemon_pause(&served);
    assert_ok(sl_client_send(client, ask_ground(batch, 9, 1), &error), &error);
    assert_int_equal(sl_client_wait(client, batch, 0, &error), SL_TIMEOUT);
    assert_failure(sl_client_wait(client, batch, 20, &error), SL_TIMEOUT, "within 20 ms");
    assert_failure(sl_client_send(client, batch, &error), SL_INVALID, "already pending");
    daemon_resume(&served);
    assert_ok(sl_client_wait(client, batch, SL_FOREVER, &error), &error);
    assert_near(last_height(batch), 4, 0);
}

static void a_late_reply_is_never_taken_for_a_later_one(void **state) {
    (void)state;
    daemon_pause(&served);
    assert_int_equal(sl_client_call(client, ask_ground(batch, 1, 1), 20, &error), SL_TIMEOUT);
    sl_batch *abandoned = ask_ground(new_batch(NULL), 1, 1);
    assert_ok(sl_client_send(client, abandoned, &error), &error);
    sl_batch_destroy(abandoned);
    daemon_resume(&served);
    assert_client_works();
}

static void mistakes_are_named_and_leave_the_connection_good(void **state) {
    (void)state;
    sl_sight_result sight;
    assert_failure(sl_batch_get_sight(batch, 0, &sight, &error), SL_INVALID, "has not been sent");
    sl_batch_add_ground(batch, &(sl_ground_query){.count = 3});
    assert_failure(sl_client_send(client, batch, &error), SL_INVALID, "points is NULL");
    sl_batch_reset(batch, "moon");
    assert_failure(sl_client_call(client, batch, PATIENCE_MS, &error), SL_NOT_FOUND, "'moon'");
    assert_client_works();
    assert_failure(sl_batch_get_sight(batch, 0, &sight, &error), SL_INVALID, "ground, not sight");
    assert_failure(sl_batch_get_sight(batch, 1, &sight, &error), SL_INVALID, "no operation 1");
}

static void a_batch_past_the_frame_size_is_told_the_limit(void **state) {
    (void)state;
    assert_failure(sl_client_call(client, ask_ground(batch, 9, 1500000), PATIENCE_MS, &error),
                   SL_LIMIT, "limit on frame size");
    assert_false(sl_client_connected(client));
    assert_client_works();
}

static void a_lost_connection_fails_later_batches_and_keeps_earlier_results(void **state) {
    (void)state;
    sl_client_destroy(client);
    sl_client_options options = {.address = served.address, .reconnect_ms = 50};
    assert_ok(sl_client_connect(&options, &client, &error), &error);
    assert_client_works();
    daemon_stop(&served);
    sl_batch *later = ask_ground(new_batch(NULL), 9, 1);
    for (int i = 0; i < 2; i++) {
        assert_failure(sl_client_call(client, later, PATIENCE_MS, &error), SL_IO, served.address);
    }
    assert_int_equal(sl_client_events(client), 0);
    assert_near(last_height(batch), 4, 0);
    sl_batch_destroy(later);
}

static void a_refused_connection_names_the_address(void **state) {
    (void)state;
    char address[64];
    int held = raw_bind(address);
    sl_client_options options = {.address = address};
    assert_failure(sl_client_connect(&options, &client, &error), SL_IO, address);
    assert_null(client);
    close(held);
    options.address = "127.0.0.1:65536";
    assert_failure(sl_client_connect(&options, &client, &error), SL_INVALID, "is not HOST:PORT");
}

/* Asks for the ground at one point, and gets these bytes back. */
static sl_status answer_with(const uint8_t *bytes, size_t size) {
    char address[64];
    int listener = raw_bind(address);
    require(listen(listener, 1) == 0);
    sl_client_options options = {.address = address, .reply_bytes = 100};
    assert_ok(sl_client_connect(&options, &client, &error), &error);
    raw_socket peer = {.descriptor = accept(listener, NULL, NULL)};
    put_bytes(&peer.unsent, bytes, size);
    raw_send(&peer);
    batch = new_batch(NULL);
    sl_batch_add_ground(batch, &(sl_ground_query){.points = (float[3]){0}, .count = 1});
    sl_status status = sl_client_call(client, batch, PATIENCE_MS, &error);
    sl_ground_result result;
    status = status == SL_OK ? sl_batch_get_ground(batch, 0, &result, &error) : status;
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    raw_close(&peer);
    close(listener);
    return status;
}

static void a_wrong_reply_is_refused_and_a_newer_one_is_read(void **state) {
    (void)state;
    /* A status and a height, then a field that a later daemon might add. */
    assert_ok(answer_with(BYTES("\x11\x08\x01\x1a\x0b\x1a\x09\x0a\x01\0\x1a\x04\0\0\0\0\x78\x01")),
              &error);
    assert_failure(answer_with(BYTES("\x09\x08\x01\x1a\x05\x1a\x03\x0a\x01\0")), SL_PROTOCOL,
                   "heights has 0 values instead of 1");
    assert_failure(answer_with(BYTES("\x06\x08\x01\x1a\x02\x12\x00")), SL_PROTOCOL,
                   "is not one of ground");
    assert_failure(answer_with(BYTES("\x02\x08\x01")), SL_PROTOCOL, "0 results for 1 operations");
    assert_failure(answer_with(BYTES("\x02\x08\x02")), SL_PROTOCOL, "out of turn");
    assert_failure(answer_with(BYTES("\x01\xff")), SL_PROTOCOL, "is not a sightline.v1.Reply");
    assert_failure(answer_with(BYTES("\x7f")), SL_LIMIT, "reply_bytes, 100");
}

#define CONNECTED(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CONNECTED(nan_does_not_hang_the_daemon),
        CONNECTED(batches_sent_now_are_collected_from_the_callers_loop),
        CONNECTED(a_wait_that_times_out_can_be_taken_up_again),
        CONNECTED(a_late_reply_is_never_taken_for_a_later_one),
        CONNECTED(mistakes_are_named_and_leave_the_connection_good),
        CONNECTED(a_batch_past_the_frame_size_is_told_the_limit),
        CONNECTED(a_lost_connection_fails_later_batches_and_keeps_earlier_results),
        cmocka_unit_test(a_refused_connection_names_the_address),
        cmocka_unit_test(a_wrong_reply_is_refused_and_a_newer_one_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
