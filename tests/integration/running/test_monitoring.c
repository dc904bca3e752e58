/* Seeing inside: metrics, health checks, the log, systemd's notices and the commands for people. */
#include "address.h"
#include "fixture.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static char monitor[128];

static void find_monitor(void) {
    require(sscanf(process_await_line(&served.process, "metrics on "), "metrics on %127s",
                   monitor) == 1);
}

/* The whole response, valid until the next. */
static const char *fetch(const char *method_and_path) {
    static char response[1 << 16];
    raw_socket web = raw_connect(monitor);
    require(dprintf(web.descriptor, "%s HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n",
                    method_and_path) > 0);
    ssize_t size = recv(web.descriptor, response, sizeof response - 1, MSG_WAITALL);
    require(size > 0);
    response[size] = '\0';
    raw_close(&web);
    return response;
}

static void metrics_count_what_was_asked(void **state) {
    char named[4096];
    snprintf(named, sizeof named, "a\"b\\c\nd=%s", write_floor(3));
    serve(WORDS("--metrics", "127.0.0.1:0", "--up", "z", named));
    find_monitor();
    for (size_t count = 7; count <= 70000; count *= 100) {
        ask_floor(batch, NULL, count);
        live_call(0);
    }
    ask_floor(batch, "nobody's", 1);
    live_refused(SL_NOT_FOUND, "no instance");
    const char *text = fetch("GET /metrics");
    static const char *const expected[] = {
        "HTTP/1.1 200",
        "Content-Type: text/plain; version=0.0.4",
        "\n# TYPE sightline_requests_total counter\nsightline_requests_total 4\n",
        "\nsightline_operations_total{operation=\"ground\"} 3\n",
        "\nsightline_items_total{operation=\"ground\"} 70707\n",
        "\nsightline_errors_total{code=\"not_found\"} 1\n",
        "\n# TYPE sightline_request_duration_seconds histogram\n",
        "\nsightline_request_duration_seconds_bucket{le=\"+Inf\"} 4\n",
        "\nsightline_request_duration_seconds_count 4\n",
        "\nsightline_connections 1\n",
        "\nsightline_world_memory_bytes{world=\"a\\\"b\\\\c\\nd\"} ",
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_contains(text, expected[i]);
    }
    assert_true(statistic("slices_total") > 1);
    assert_contains(fetch("GET /"), "HTTP/1.1 404");
    assert_contains(fetch("POST /metrics"), "HTTP/1.1 405");
    assert_contains(fetch("HEAD /livez"), "HTTP/1.1 200");
}

static void it_is_live_but_not_ready_while_loading_and_stopping(void **state) {
    served.process = process_start(WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0", "--metrics",
                                         "127.0.0.1:0", "--stop-timeout", "1m", write_held_level()),
                                   NULL, NULL);
    find_monitor();
    assert_contains(fetch("GET /livez"), "HTTP/1.1 200");
    assert_contains(fetch("GET /readyz"), "HTTP/1.1 503");
    release_level();
    served = daemon_await(served.process);
    assert_contains(fetch("GET /readyz"), "HTTP/1.1 200");

    raw_socket deaf = start_never_reading("slow");
    daemon_signal(&served, SIGTERM);
    await_log("stopping on SIGTERM", 1);
    assert_contains(fetch("GET /readyz"), "HTTP/1.1 503");
    raw_close(&deaf);
}

static void the_log_can_be_json_and_names_slow_requests(void **state) {
    served = daemon_await(
        process_start(WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0", "--log-format", "json",
                            "--log-level", "warning", "--slow", "1ms", "--up", "z", write_floor(3)),
                      NULL, NULL));
    served.address[strcspn(served.address, "\"")] = '\0';
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    live_create(NULL, "\"}\n", (sl_lifetime){0});
    ask_floor(batch, "\"}\n", 1000000);
    live_call(0);
    const char *log = daemon_stop(&served);
    assert_contains(log, "Z\", \"level\": \"warning\", \"message\": \"a slow request took ");
    assert_contains(
        log,
        "world 'floor', instance '\\\"}\\\\x0a', operations 1 (first ground), items 1000000\"}\n");
    assert_null(strstr(log, "loaded world"));
}

static void clients_cannot_flood_the_log(void **state) {
    serve(WORDS(sample_world));
    for (int waited_ms = 0; !strstr(process_errors(&served.process), "left out of the log: ");) {
        raw_socket rude = raw_connect(served.address);
        put_frame(&rude.unsent, BYTES("\xff"));
        raw_send(&rude);
        expect_closing(&rude, SL_PROTOCOL, "is not a");
        live_pause(&waited_ms);
    }
}

static void expect_notice(int descriptor, const char *expected) {
    char notice[64] = "";
    require(poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, PATIENCE_MS) == 1);
    require(recv(descriptor, notice, sizeof notice - 1, 0) > 0);
    assert_string_equal(notice, expected);
}

static void systemd_is_told_of_each_stage(void **state) {
    const char *path = free_path("notify");
    sl_address address;
    assert_ok(sl_address_of_path(path, &address, &error), &error);
    int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    require(bind(descriptor, &address.any, address.size) == 0);
    setenv("NOTIFY_SOCKET", path, true);
    serve(WORDS(sample_world));
    unsetenv("NOTIFY_SOCKET");
    expect_notice(descriptor, "READY=1");
    reload();
    expect_notice(descriptor, "RELOADING=1");
    expect_notice(descriptor, "READY=1");
    tear_down(state);
    expect_notice(descriptor, "STOPPING=1");
    close(descriptor);
}

static void ping_bench_and_stats_agree(void **state) {
    serve(WORDS(sample_world));
    outcome ended = daemon_command(&served, WORDS("ping", "--count", "3"), NULL);
    assert_contains(ended.output, "ping,round_trip_us\n0,");
    assert_contains(ended.output, "\n2,");
    assert_int_equal(daemon_command(&served, WORDS("ping", "moon"), NULL).status, 1);

    ended = daemon_command(&served,
                           WORDS("bench", "sample", "--query", "ground", "--items", "10",
                                 "--connections", "3", "--duration", "0.2"),
                           NULL);
    assert_contains(ended.output,
                    "requests,requests_per_s,items_per_s,p50_us,p90_us,p99_us,p999_us,max_us\n");
    double values[8];
    char *at = strchr(ended.output, '\n');
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = strtod(at + 1, &at);
        assert_true(values[i] > 0 && (i < 4 || values[i] >= values[i - 1]));
    }
    char line[100];
    snprintf(line, sizeof line, "\n\"items_total{operation=\"\"ground\"\"}\",%.0f\n",
             10 * values[0]);
    ended = daemon_command(&served, WORDS("stats"), NULL);
    assert_contains(ended.output, line);
    assert_null(strstr(ended.output, "bucket"));
    assert_contains(daemon_command(&served, WORDS("stats", "--all"), NULL).output, "bucket");

    ended = daemon_command(&served, WORDS("bench", "sample", "--rate", "20", "--duration", "0.2"),
                           NULL);
    assert_in_range(strtoul(strchr(ended.output, '\n'), NULL, 10), 1, 4);
    assert_contains(daemon_command(&served, WORDS("bench", "sample", "--items", "0"), NULL).errors,
                    "--items");
    assert_contains(
        daemon_command(&served, WORDS("bench", "sample", "--items", "1000000"), NULL).errors,
        "limit on frame size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNNING(metrics_count_what_was_asked),
        RUNNING(it_is_live_but_not_ready_while_loading_and_stopping),
        RUNNING(the_log_can_be_json_and_names_slow_requests),
        RUNNING(clients_cannot_flood_the_log),
        RUNNING(systemd_is_told_of_each_stage),
        RUNNING(ping_bench_and_stats_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
