/* How the daemon treats a connection: order, split frames, back-pressure, errors and stopping. */
#include "harness/daemon.h"
#include "harness/raw.h"
#include "support/check.h"

#include <sys/socket.h>

enum {
    MOST_POINTS = 4096
};

static test_daemon served;
static raw_socket peer;

/* One thread, so that whatever held up a connection would hold up the others. */
static int start(void **state) {
    (void)state;
    served = daemon_start(WORDS("--threads", "1", "--up", "z", wall_world()));
    peer = raw_connect(served.address);
    return 0;
}

static int stop(void **state) {
    (void)state;
    raw_close(&peer);
    if (served.process.id) {
        daemon_stop(&served);
    }
    return 0;
}

/* Odd ids ask over the deck, and even ones under it. */
static void put_ground(raw_socket *socket, uint64_t id, size_t count) {
    static float points[3 * MOST_POINTS];
    for (size_t i = 0; i < count; i++) {
        points[3 * i] = 1;
        points[3 * i + 2] = id % 2 ? 5 : 1;
    }
    Sightline__V1__GroundQuery query = SIGHTLINE__V1__GROUND_QUERY__INIT;
    query.points = points;
    query.n_points = 3 * count;
    query.normals = true;
    query.ids = true;
    put_request(&socket->unsent, id, KIND(GROUND), &query.base, 1);
}

static void expect_ground(raw_socket *socket, uint64_t id, size_t count) {
    const sl_wire_reply *reply = raw_receive(socket);
    require(reply);
    assert_int_equal(reply->id, id);
    const Sightline__V1__GroundResult *ground = result_of(reply, 0, KIND(GROUND));
    require(ground->n_heights == count);
    assert_near(ground->heights[count - 1], id % 2 ? 4 : 0, 0);
}

static void assert_answers(raw_socket *socket) {
    put_ground(socket, 1, 1);
    raw_send(socket);
    expect_ground(socket, 1, 1);
}

static void assert_others_are_answered(void) {
    raw_socket other = raw_connect(served.address);
    assert_answers(&other);
    raw_close(&other);
}

static void expect_closing(raw_socket *socket, sl_status status, const char *cause) {
    const sl_wire_reply *reply = raw_receive(socket);
    require(reply && reply->closing);
    assert_refusal(reply->error, status, cause);
    assert_null(raw_receive(socket));
}

static void pipelined_replies_keep_the_order_of_requests(void **state) {
    (void)state;
    for (uint64_t id = 1000; id > 0; id--) {
        put_ground(&peer, id, id % 100 ? 1 + id % 7 : MOST_POINTS);
    }
    raw_send(&peer);
    for (uint64_t id = 1000; id > 0; id--) {
        expect_ground(&peer, id, id % 100 ? 1 + id % 7 : MOST_POINTS);
    }
}

static void frames_may_be_split_anywhere(void **state) {
    (void)state;
    raw_socket other = raw_connect(served.address);
    put_ground(&peer, 2, 20); /* Long enough for a prefix of two bytes. */
    put_ground(&peer, 3, 1);
    while (sl_buffer_size(&peer.unsent) > 0) {
        require(raw_try_send(&peer, 1, PATIENCE_MS));
        /* This round trip lets the daemon read each byte alone. */
        assert_answers(&other);
    }
    expect_ground(&peer, 2, 20);
    expect_ground(&peer, 3, 1);
    raw_close(&other);
}

/* Sends without reading until the daemon takes no more. Returns the id that is left part sent. */
static uint64_t flood(void) {
    /* 100 MB of requests and 240 MB of replies: far beyond the limit and the kernel's buffers. */
    for (uint64_t id = 1; id <= 2048; id++) {
        put_ground(&peer, id, MOST_POINTS);
        if (!raw_try_send(&peer, SIZE_MAX, 500)) {
            return id;
        }
    }
    fail_msg("%s", "the daemon never stopped reading");
    return 0;
}

static void a_client_that_does_not_read_is_held_back_and_loses_nothing(void **state) {
    (void)state;
    uint64_t last = flood();
    assert_others_are_answered();
    for (uint64_t id = 1; id < last; id++) {
        expect_ground(&peer, id, MOST_POINTS);
    }
    raw_send(&peer);
    expect_ground(&peer, last, MOST_POINTS);
}

static void a_client_that_vanishes_with_replies_unsent_harms_no_other(void **state) {
    (void)state;
    flood();
    raw_close(&peer);
    peer = raw_connect(served.address);
    assert_answers(&peer);
}

static void a_client_that_shuts_its_side_still_gets_its_replies(void **state) {
    (void)state;
    put_ground(&peer, 1, MOST_POINTS);
    put_ground(&peer, 2, MOST_POINTS);
    put_bytes(&peer.unsent, BYTES("\x09xy"));
    raw_send(&peer);
    shutdown(peer.descriptor, SHUT_WR);
    expect_ground(&peer, 1, MOST_POINTS);
    expect_ground(&peer, 2, MOST_POINTS);
    expect_closing(&peer, SL_PROTOCOL, "the input ended 3 bytes into a frame");
}

static void an_undecodable_frame_gets_an_error_and_ends_its_connection_alone(void **state) {
    (void)state;
    put_ground(&peer, 1, 1);
    put_frame(&peer.unsent, BYTES("\x12\x05xy"));
    put_ground(&peer, 2, MOST_POINTS);
    raw_send(&peer);
    expect_ground(&peer, 1, 1);
    expect_closing(&peer, SL_PROTOCOL, "is not a sightline.v1.Request");
    assert_others_are_answered();
    process_await_line(&served.process, "closing the connection from 127.0.0.1");
}

static void a_huge_length_is_refused_before_its_bytes_come(void **state) {
    (void)state;
    put_bytes(&peer.unsent, BYTES("\xff\xff\xff\xff\x0f"));
    raw_send(&peer);
    expect_closing(&peer, SL_LIMIT, "limit on frame size");
}

static void sigterm_answers_what_was_received(void **state) {
    (void)state;
    assert_answers(&peer);
    daemon_pause(&served);
    /* 36 KB, which the kernel holds whole. The first request is slow and fits the daemon's first
     * read, so the signal usually comes while the rest are still there. */
    Sightline__V1__DescribeQuery describe = SIGHTLINE__V1__DESCRIBE_QUERY__INIT;
    put_request(&peer.unsent, 0, KIND(DESCRIBE), &describe.base, 1000);
    for (uint64_t id = 1; id <= 100; id++) {
        put_ground(&peer, id, 25);
    }
    raw_send(&peer);
    assert_contains(daemon_stop(&served), "stopping on SIGTERM");
    assert_null(failure_of(raw_receive(&peer), 999));
    for (uint64_t id = 1; id <= 100; id++) {
        expect_ground(&peer, id, 25);
    }
    assert_null(raw_receive(&peer));
}

static void sigterm_does_not_wait_for_ever_on_a_client_that_does_not_read(void **state) {
    (void)state;
    flood();
    assert_contains(daemon_stop(&served), "its replies were not read in time");
}

static void many_connections_on_several_threads_get_their_own_replies(void **state) {
    (void)state;
    static raw_socket sockets[200];
    test_daemon daemon = daemon_start(WORDS("--threads", "4", "--up", "z", wall_world()));
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        sockets[i] = raw_connect(daemon.address);
    }
    for (size_t round = 0; round < 10; round++) {
        for (size_t i = 0; i < COUNT_OF(sockets); i++) {
            put_ground(&sockets[i], round + i, 1 + i);
            raw_send(&sockets[i]);
        }
        for (size_t i = 0; i < COUNT_OF(sockets); i++) {
            expect_ground(&sockets[i], round + i, 1 + i);
        }
    }
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        raw_close(&sockets[i]);
    }
    daemon_stop(&daemon);
}

/* 74 descriptors leave room for two connections. */
static void a_connection_past_the_limit_is_told_so(void **state) {
    (void)state;
    test_daemon daemon = daemon_await(process_start(
        WORDS("sh", "-c", "ulimit -n 74 && exec \"$@\"", "sh", DAEMON_PROGRAM),
        WORDS("--listen", "127.0.0.1:0", "--threads", "1", "--up", "z", wall_world()), NULL));
    raw_socket sockets[3];
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        sockets[i] = raw_connect(daemon.address);
    }
    expect_closing(&sockets[2], SL_LIMIT, "limit on connections, 2");
    assert_answers(&sockets[0]);
    assert_answers(&sockets[1]);
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        raw_close(&sockets[i]);
    }
    daemon_stop(&daemon);
}

#define CONNECTED(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CONNECTED(pipelined_replies_keep_the_order_of_requests),
        CONNECTED(frames_may_be_split_anywhere),
        CONNECTED(a_client_that_does_not_read_is_held_back_and_loses_nothing),
        CONNECTED(a_client_that_vanishes_with_replies_unsent_harms_no_other),
        CONNECTED(a_client_that_shuts_its_side_still_gets_its_replies),
        CONNECTED(an_undecodable_frame_gets_an_error_and_ends_its_connection_alone),
        CONNECTED(a_huge_length_is_refused_before_its_bytes_come),
        CONNECTED(sigterm_answers_what_was_received),
        CONNECTED(sigterm_does_not_wait_for_ever_on_a_client_that_does_not_read),
        cmocka_unit_test(many_connections_on_several_threads_get_their_own_replies),
        cmocka_unit_test(a_connection_past_the_limit_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
