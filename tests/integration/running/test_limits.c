/* Each limit has a flag and a refusal that names it, and time-outs end what would never end. */
#include "fixture.h"

#include <string.h>
#include <sys/resource.h>

static void serve_with(const char *flag, const char *value) {
    tear_down(NULL);
    serve(WORDS(flag, value, "--threads", "1", "--up", "z", write_floor(3)));
}

static void flags_limit_a_request(void **state) {
    static const char *const cases[][3] = {
        {"--max-frame-size", "1K", "limit on frame size, 1024 bytes"},
        {"--max-decoded-size", "2kib", "limit on decoded size, 2048 bytes"},
        {"--max-items", "999", "limit on items, 999"},
        {"--max-reply-size", "1.5K", "limit on reply size, 1536 bytes"},
        {"--max-operations", "1", "limit on operations, 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        serve_with(cases[i][0], cases[i][1]);
        sl_batch_add_worlds(ask_floor(batch, NULL, 1000));
        live_refused(SL_LIMIT, cases[i][2]);
        assert_near(floor_height(NULL, NULL), 3, 0);
    }
}

static void flags_limit_instances(void **state) {
    serve(WORDS("--max-instances", "1", "--max-movers", "2", "--max-viewers", "1",
                "--max-name-size", "6", sample_world));
    sl_batch_add_create_instance(live_request(NULL, "seventh"), NULL);
    live_refused(SL_LIMIT, "limit on names, 6 bytes");
    live_create(NULL, "one", (sl_lifetime){0});
    sl_batch_add_create_instance(live_request(NULL, "two"), NULL);
    live_refused(SL_LIMIT, "limit on instances, 1");
    sl_batch_add_set_movers(live_request(NULL, "one"),
                            &(sl_movers_update){.count = 3, .ids = IDS(1, 2, 3)});
    live_refused(SL_LIMIT, "movers");
    sl_cameras cameras = {.shared.kind = SL_CAMERA_ALL_ROUND, .count = 2};
    sl_batch_add_watch(live_request(NULL, "one"),
                       &(sl_watch_query){.views.cameras = cameras, .viewers = IDS(1, 2)});
    live_refused(SL_LIMIT, "viewers");

    serve_with("--max-instance-memory", "1");
    live_create(NULL, "one", (sl_lifetime){0});
    sl_batch_add_set_movers(live_request(NULL, "one"),
                            &(sl_movers_update){.count = 1, .ids = IDS(1)});
    live_refused(SL_LIMIT, "limit on instance memory, 1 bytes");
}

static void flags_limit_uploads_and_worlds(void **state) {
    static const char *const cases[][3] = {
        {"--max-upload-size", "1K", "limit on upload size, 1024 bytes"},
        {"--max-upload-decoded-size", "1K", "decoded size, 1024 bytes"},
        {"--max-upload-faces", "10", "limit on faces in an upload, 10"},
        {"--max-worlds", "1", "limit on worlds, 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        serve_with(cases[i][0], cases[i][1]);
        assert_contains(daemon_command(&served, WORDS("upload", sample_world), NULL).errors,
                        cases[i][2]);
    }
    const char *const *words = WORDS(DAEMON_PROGRAM, "--listen", "127.0.0.1:0", sample_world);
    assert_contains(process_run(words, WORDS("--max-world-memory", "150K"), NULL).errors,
                    "which passes the limit on world memory, 153600 bytes");
    assert_contains(process_run(words, WORDS("--max-world-memory", "600K"), NULL).errors,
                    "held, passes the limit on world memory, 614400 bytes");
}

static void a_flag_limits_connections(void **state) {
    serve_with("--max-connections", "1");
    raw_socket second = raw_connect(served.address);
    expect_closing(&second, SL_LIMIT, "limit on connections, 1");
    assert_near(statistic("refused_connections_total"), 1, 0);
}

static void without_descriptors_new_clients_wait_and_old_ones_are_served(void **state) {
    serve_with("--max-connections", "100");
    assert_near(floor_height(NULL, NULL), 3, 0);
    struct rlimit usual;
    require(prlimit(served.process.id, RLIMIT_NOFILE, NULL, &usual) == 0);
    require(prlimit(served.process.id, RLIMIT_NOFILE, &(struct rlimit){3, usual.rlim_max}, NULL) ==
            0);
    sl_client *late = daemon_connect(&served);
    await_log("cannot accept a connection: Too many open files", 1);
    write_floor(4);
    reload();
    assert_near(floor_height(NULL, NULL), 3, 0);
    require(prlimit(served.process.id, RLIMIT_NOFILE, &usual, NULL) == 0);
    reload();
    assert_near(floor_height(late, NULL), 4, 0);
    assert_int_equal(sl_client_connection_count(late), 1);
    sl_client_destroy(late);
}

static void a_wrong_value_is_named(void **state) {
    static const char *const cases[][3] = {
        {"--max-items", "1K", "takes a whole number"},
        {"--max-items", "1.5", "takes a whole number"},
        {"--max-items", "-1", "takes a whole number"},
        {"--max-items", "0", "must be above 0"},
        {"--max-frame-size", "3G", "at most 2147483647"},
        {"--max-buffered", "lots", "takes a size such as"},
        {"--frame-timeout", "30", "takes a time with its unit"},
        {"--log-level", "loud", "takes debug, info"},
        {"--metrics", "9100", "is not HOST:PORT"},
        {"--listen", "unix:", "path has 1 to 107 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome ended = process_run(
            WORDS(DAEMON_PROGRAM, "--check", cases[i][0], cases[i][1], sample_world), NULL, NULL);
        assert_contains(ended.errors, cases[i][2]);
        assert_int_equal(ended.status, 2);
    }
}

/* Each line of the help's list gives a flag and ends with "Default VALUE.". */
static void the_manual_has_every_limit_with_its_default(void **state) {
    static char manual[1 << 16];
    FILE *file = fopen(SIGHTLINE_SOURCE_DIR "/docs/daemon.md", "r");
    require(file && fread(manual, 1, sizeof manual - 1, file) > 0);
    fclose(file);
    const char *line =
        strstr(process_run(WORDS(DAEMON_PROGRAM, "--help"), NULL, NULL).output, "Limits:\n");
    require(line);
    size_t count = 0;
    for (; *(line = strchr(line, '\n') + 1) == ' '; count++) {
        char flag[64], value[32], row[128];
        require(sscanf(line, "%63s", flag) == 1 &&
                sscanf(strstr(line, "Default "), "Default %31[^.]", value) == 1);
        snprintf(row, sizeof row, "| `%s` | %s |", flag, value);
        assert_contains(manual, row);
    }
    assert_true(count > 20);
}

static void half_a_frame_times_out_and_an_idle_client_does_not(void **state) {
    serve_with("--frame-timeout", "100ms");
    assert_near(floor_height(NULL, NULL), 3, 0);
    raw_socket half = raw_connect(served.address);
    put_bytes(&half.unsent, BYTES("\x09xy"));
    raw_send(&half);
    expect_closing(&half, SL_TIMEOUT, "a frame did not come within the frame time-out, 100 ms");
    assert_near(floor_height(NULL, NULL), 3, 0);
    assert_int_equal(sl_client_connection_count(client), 1);
}

static void half_an_upload_times_out_and_frees_its_place(void **state) {
    serve(WORDS("--frame-timeout", "500ms", "--max-uploads", "1", sample_world));
    Sightline__V1__Upload slice = SIGHTLINE__V1__UPLOAD__INIT;
    slice.total_bytes = 100;
    raw_socket half = raw_connect(served.address);
    put_named_request(&half.unsent, "new", NULL, KIND(UPLOAD), &slice.base);
    raw_send(&half);
    assert_null(failure_of(raw_receive(&half), 0));
    expect_closing(&half, SL_TIMEOUT, "an upload did not come");
    assert_int_equal(daemon_command(&served, WORDS("upload", write_floor(1)), NULL).status, 0);
}

static void a_client_that_never_reads_times_out(void **state) {
    serve(WORDS("--send-timeout", "100ms", "--max-unsent", "64K", sample_world));
    raw_socket deaf = raw_connect(served.address);
    Sightline__V1__TrianglesQuery all = SIGHTLINE__V1__TRIANGLES_QUERY__INIT;
    for (uint64_t id = 0; id < 1000; id++) {
        put_request(&deaf.unsent, id, KIND(TRIANGLES), &all.base, 1);
    }
    raw_send(&deaf);
    await_log("replies were not read within the send time-out, 100 ms", 1);
    assert_true(statistic("operations_total{operation=\"triangles\"}") < 1000);
    raw_close(&deaf);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNNING(flags_limit_a_request),
        RUNNING(flags_limit_instances),
        RUNNING(flags_limit_uploads_and_worlds),
        RUNNING(a_flag_limits_connections),
        RUNNING(without_descriptors_new_clients_wait_and_old_ones_are_served),
        RUNNING(a_wrong_value_is_named),
        RUNNING(the_manual_has_every_limit_with_its_default),
        RUNNING(half_a_frame_times_out_and_an_idle_client_does_not),
        RUNNING(half_an_upload_times_out_and_frees_its_place),
        RUNNING(a_client_that_never_reads_times_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
