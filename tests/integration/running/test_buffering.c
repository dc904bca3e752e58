/* At the limit on buffered bytes, clients wait and are all answered. Only one that makes no
 * progress is closed. With SIGHTLINE_TEST_FULL set, the sizes are those of a real overload. */
#include "descriptors.h"
#include "fixture.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

static float points[3 * 690000];
static raw_socket sockets[3000];

static void serve_within(const char *quick_limit) {
    serve(WORDS("--max-buffered", sized(0, 1) ? "160M" : quick_limit, "--threads", "2", "--up", "z",
                write_floor(3)));
}

static void put_lines(raw_socket *socket, uint64_t id, size_t count) {
    Sightline__V1__SightQuery query = SIGHTLINE__V1__SIGHT_QUERY__INIT;
    query.origins = query.targets = points;
    query.n_origins = query.n_targets = 3 * count;
    put_request(&socket->unsent, id, KIND(SIGHT), &query.base, 1);
}

/* Each request is small, and has a reply of some tens of bytes for each repeat. */
static void put_triangles(raw_socket *socket, uint64_t id, size_t repeats) {
    Sightline__V1__TrianglesQuery all = SIGHTLINE__V1__TRIANGLES_QUERY__INIT;
    put_request(&socket->unsent, id, KIND(TRIANGLES), &all.base, repeats);
}

/* Sends a little on each socket in turn, so that every frame is half received at once. Requires
 * that each gets that many replies, in order. */
static void exchange(size_t socket_count, size_t reply_count, size_t result_count) {
    static struct pollfd polls[COUNT_OF(sockets)];
    static size_t answered[COUNT_OF(sockets)];
    memset(answered, 0, sizeof answered);
    for (size_t left = socket_count * reply_count; left > 0;) {
        for (size_t i = 0; i < socket_count; i++) {
            bool has_unsent = sl_buffer_size(&sockets[i].unsent) > 0;
            polls[i] =
                (struct pollfd){sockets[i].descriptor, POLLIN | (has_unsent ? POLLOUT : 0), 0};
        }
        require(poll(polls, socket_count, PATIENCE_MS) > 0);
        for (size_t i = 0; i < socket_count; i++) {
            if (polls[i].revents & POLLOUT) {
                raw_try_send(&sockets[i], 50000, 0);
            }
            uint8_t bytes[1 << 16];
            ssize_t size = polls[i].revents & ~POLLOUT
                               ? recv(sockets[i].descriptor, bytes, sizeof bytes, 0)
                               : 0;
            require(size > 0 || !(polls[i].revents & ~POLLOUT));
            put_bytes(&sockets[i].received, bytes, (size_t)size);
            for (const sl_wire_reply *reply; (reply = take_reply(&sockets[i].received)); left--) {
                assert_null(reply->error);
                assert_int_equal(reply->id, answered[i]++);
                assert_int_equal(reply->n_results, result_count);
                assert_null(failure_of(reply, result_count - 1));
            }
        }
    }
    assert_near(statistic("connections"), (double)socket_count + 1, 0);
    for (size_t i = 0; i < socket_count; i++) {
        raw_close(&sockets[i]);
    }
}

static void thousands_of_pipelines_are_all_answered(void **state) {
    serve_within("1M");
    size_t count = sized(300, 3000);
    for (size_t i = 0; i < count; i++) {
        sockets[i] = raw_connect(served.address);
        for (uint64_t id = 0; id < 20; id++) {
            put_lines(&sockets[i], id, 100);
        }
    }
    daemon_pause(&served);
    for (size_t i = 0; i < count; i++) {
        raw_try_send(&sockets[i], SIZE_MAX, 0);
    }
    daemon_resume(&served);
    exchange(count, 20, 1);
    assert_peak_under(sized(50, 300));
}

static void frames_that_cannot_all_fit_are_all_answered(void **state) {
    serve_within("2M");
    for (size_t i = 0; i < 8; i++) {
        sockets[i] = raw_connect(served.address);
        put_lines(&sockets[i], 0, sized(200000, 690000));
        put_lines(&sockets[i], 1, sized(200000, 690000));
    }
    exchange(8, 2, 1);
    assert_true(statistic("pauses_total") > 0);
    assert_peak_under(sized(40, 320));
}

static void large_replies_to_small_requests_wait_for_room(void **state) {
    serve(WORDS("--max-buffered", "4M", "--threads", "2", sample_world));
    for (size_t i = 0; i < 12; i++) {
        sockets[i] = raw_connect(served.address);
        put_triangles(&sockets[i], 0, 100);
        raw_send(&sockets[i]);
    }
    /* The first replies are not read yet, and small requests are answered all the same. */
    for (int waited_ms = 0; statistic("pauses_total") < 6;) {
        live_pause(&waited_ms);
    }
    exchange(12, 1, 100);
    print_message("%.0f bytes sent\n", statistic("sent_bytes_total"));
}

static void only_half_a_frame_that_stands_still_is_closed(void **state) {
    serve(WORDS("--max-buffered", "1M", "--up", "z", write_floor(3)));
    raw_socket claimant = raw_connect(served.address);
    put_bytes(&claimant.unsent, BYTES("\x80\x80\x80\x07xyz"));
    raw_send(&claimant);
    raw_socket hog = raw_connect(served.address);
    put_bytes(&hog.unsent, BYTES("\x80\x80\x80\x07"));
    put_bytes(&hog.unsent, points, 2000000);
    raw_send(&hog);
    for (int waited_ms = 0; statistic("received_bytes_total") < 2000000;) {
        live_pause(&waited_ms);
    }
    assert_near(floor_height(NULL, NULL), 3, 0);
    assert_near(statistic("connections"), 3, 0);
    ask_floor(batch, NULL, 80000);
    live_call(0);
    expect_closing(&hog, SL_LIMIT, "limit on buffered bytes, 1048576");
    sl_client *busy = client;
    client = daemon_connect(&served);
    for (int waited_ms = 0; statistic("buffered_bytes") > 100000 || statistic("connections") > 3;) {
        live_pause(&waited_ms);
    }
    assert_near(statistic("connections"), 3, 0);
    sl_client_destroy(busy);
    raw_close(&claimant);
}

/* It reads too slowly for the daemon's socket to become writable within the send time-out. */
static void a_slow_steady_reader_is_served(void **state) {
    serve(WORDS("--send-timeout", sized(0, 1) ? "30s" : "1s", sample_world));
    sockets[0] = raw_connect(served.address);
    put_triangles(&sockets[0], 0, 300);
    raw_send(&sockets[0]);
    for (size_t i = 0; i < sized(120, 3000); i++) {
        uint8_t bytes[8000];
        ssize_t size = recv(sockets[0].descriptor, bytes, sized(sizeof bytes, 400), 0);
        require(size > 0);
        put_bytes(&sockets[0].received, bytes, (size_t)size);
        poll(NULL, 0, 25);
    }
    assert_true(statistic("buffered_bytes") > 1000000);
    exchange(1, 1, 300);
}

int main(int count, char **arguments) {
    sl_raise_descriptor_limit();
    if (count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    const struct CMUnitTest tests[] = {
        RUNNING(thousands_of_pipelines_are_all_answered),
        RUNNING(frames_that_cannot_all_fit_are_all_answered),
        RUNNING(large_replies_to_small_requests_wait_for_room),
        RUNNING(only_half_a_frame_that_stands_still_is_closed),
        RUNNING(a_slow_steady_reader_is_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
