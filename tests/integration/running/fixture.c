#include "fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

sl_error error;
static int lease = -1;

void serve(const char *const *arguments) {
    served = daemon_start(arguments);
    client = daemon_connect(&served);
    batch = new_batch(NULL);
}

int tear_down(void **state) {
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    batch = NULL;
    client = NULL;
    if (served.process.id) {
        daemon_stop(&served);
    }
    release_level();
    return 0;
}

const char *write_over_floor(const char *text) {
    static const char *path;
    path = path ? path : free_path("floor.obj");
    require(rename(write_text("draft", text), path) == 0);
    return path;
}

const char *write_floor(int height) {
    char text[200];
    snprintf(text, sizeof text, "v 0 0 %d\nv 100 0 %d\nv 100 100 %d\nv 0 100 %d\nf 1 2 3 4\n",
             height, height, height, height);
    return write_over_floor(text);
}

const char *write_held_level(void) {
    const char *path = write_text("slow.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n");
    FILE *file = fopen(path, "a");
    require(file);
    for (int i = 0; i < 200000; i++) {
        fputs("v 1 2 3\n", file);
    }
    fclose(file);
    signal(SIGIO, SIG_IGN);
    lease = open(path, O_RDONLY | O_CLOEXEC);
    require(fcntl(lease, F_SETLEASE, F_WRLCK) == 0);
    return path;
}

void release_level(void) {
    if (lease >= 0) {
        close(lease);
    }
    lease = -1;
}

pid_t await_reader(size_t nth) {
    static const char words[] = " in process ";
    await_log(words, nth);
    const char *at = process_errors(&served.process);
    for (; nth > 0; nth--) {
        at = strstr(at, words) + strlen(words);
    }
    pid_t id = (pid_t)strtol(at, NULL, 10);
    require(id > 1);
    return id;
}

sl_batch *ask_floor(sl_batch *asking, const char *instance, size_t count) {
    float *points = calloc(3 * count, sizeof *points);
    require(points);
    sl_batch_reset(asking, NULL);
    sl_batch_use_instance(asking, instance);
    sl_batch_add_ground(asking, &(sl_ground_query){points, count, .pick = SL_PICK_LOWEST});
    free(points);
    return asking;
}

float floor_height(sl_client *asker, const char *instance) {
    assert_ok(
        sl_client_call(asker ? asker : client, ask_floor(batch, instance, 1), PATIENCE_MS, &error),
        &error);
    sl_ground_result result;
    GET(ground, 0, &result);
    return result.heights[0];
}

double statistic(const char *name) {
    sl_batch_add_stats(live_request(NULL, NULL));
    live_call(0);
    sl_stats_result stats;
    GET(stats, 0, &stats);
    size_t i = 0;
    while (i < stats.count && strcmp(stats.names[i] + strlen("sightline_"), name) != 0) {
        i++;
    }
    require(i < stats.count);
    return stats.values[i];
}

size_t sized(size_t quick, size_t full) {
    return getenv("SIGHTLINE_TEST_FULL") ? full : quick;
}

void assert_peak_under(size_t most_mib) {
    char text[4096] = "";
    snprintf(text, sizeof text, "/proc/%d/status", (int)served.process.id);
    FILE *file = fopen(text, "r");
    require(file && fread(text, 1, sizeof text - 1, file) > 0 && strstr(text, "VmHWM:"));
    fclose(file);
    size_t peak_mib = strtoul(strstr(text, "VmHWM:") + strlen("VmHWM:"), NULL, 10) / 1024;
    print_message("peak memory: %zu MiB\n", peak_mib);
    assert_true(SANITIZED || peak_mib < most_mib);
}

static size_t count_in_log(const char *text) {
    size_t count = 0;
    for (const char *at = process_errors(&served.process); (at = strstr(at, text)); at++) {
        count++;
    }
    return count;
}

void await_log(const char *text, size_t count) {
    for (int waited_ms = 0; count_in_log(text) < count;) {
        live_pause(&waited_ms);
    }
}

void reload(void) {
    size_t before = count_in_log("finished reloading");
    daemon_signal(&served, SIGHUP);
    await_log("finished reloading", before + 1);
}

void assert_failure(sl_status status, sl_status expected, const char *cause) {
    assert_int_equal(status, expected);
    assert_contains(error.message, cause);
}

void expect_closing(raw_socket *socket, sl_status status, const char *cause) {
    const sl_wire_reply *reply = raw_receive(socket);
    require(reply && reply->closing);
    assert_refusal(reply->error, status, cause);
    raw_close(socket);
}

const char *free_path(const char *name) {
    const char *path = write_text(name, "");
    unlink(path);
    return path;
}

raw_socket start_never_reading(const char *world) {
    static float points[3 * 4096];
    Sightline__V1__GroundQuery query = SIGHTLINE__V1__GROUND_QUERY__INIT;
    query.points = points;
    query.n_points = COUNT_OF(points);
    query.normals = query.ids = true;
    raw_socket deaf = raw_connect(served.address);
    for (size_t count = 0; raw_try_send(&deaf, SIZE_MAX, count < 30 ? PATIENCE_MS : 100); count++) {
        put_named_request(&deaf.unsent, world, NULL, KIND(GROUND), &query.base);
    }
    return deaf;
}
