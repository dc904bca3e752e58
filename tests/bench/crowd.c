/* How long small requests wait while another client sends large ones to the same daemon thread. */
#include "bench/daemon.h"
#include "bench/rows.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum {
    CLIENTS = 200,
    /* Each asks 10 times a second. One thread sends for all, so a round trip must fit many times.
     */
    INTERVAL_NS = 1000000000 / (10 * CLIENTS),
    REQUESTS = 1000, /* In a round. */
    ROUNDS = 5,
    LARGE_LINES = 100000,
};

typedef struct bully {
    sl_client *client;
    sl_batch *batch;
    float origins[3 * LARGE_LINES];
    float targets[3 * LARGE_LINES];
    atomic_bool stopping;
    size_t batch_count;
} bully;

static void *send_large_batches(void *state) {
    bully *self = state;
    sl_sight_query query = {
        .origins = self->origins, .targets = self->targets, .count = LARGE_LINES};
    sl_batch_reset(self->batch, NULL);
    sl_batch_add_sight(self->batch, &query);
    for (; !self->stopping; self->batch_count++) {
        sl_error error;
        batch_call(self->client, self->batch);
        must(sl_batch_get_status(self->batch, 0, &error), &error);
    }
    return NULL;
}

static void ask_ground(level *map, sl_client *client, sl_batch *batch, double *answered_ns) {
    float point[3];
    level_points(map, point, 1);
    sl_ground_query query = {.points = point, .count = 1};
    sl_batch_reset(batch, NULL);
    sl_batch_add_ground(batch, &query);
    batch_call(client, batch);
    *answered_ns = now_ns();
    sl_ground_result got, expected;
    sl_error error;
    must(sl_batch_get_ground(batch, 0, &got, &error), &error);
    must(sl_world_ground(map->world, map->scratch, &query, &expected, &error), &error);
    if (got.statuses[0] != expected.statuses[0] ||
        islessgreater(got.heights[0], expected.heights[0])) {
        quit("%s: the daemon's answers are not the library's", map->name);
    }
}

/* One thread stands in for all the clients. A request that it could not send in time, because it
 * was waiting for the one before, is timed from when it was due. */
static double slow_request_ns(level *map, sl_client *const *clients, sl_batch *batch) {
    double times_ns[REQUESTS];
    double due_ns = now_ns();
    for (size_t i = 0; i < REQUESTS; i++) {
        double answered_ns = 0;
        ask_ground(map, clients[i % CLIENTS], batch, &answered_ns);
        times_ns[i] = answered_ns - due_ns;
        due_ns += INTERVAL_NS;
        if (due_ns > answered_ns) {
            struct timespec due = {(time_t)(due_ns / 1e9), (long)fmod(due_ns, 1e9)};
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
            due_ns = now_ns();
        }
    }
    return percentile(times_ns, REQUESTS, 0.99);
}

figures row_crowd(level *map) {
    bench_daemon daemon = daemon_start(map->path, 1);
    bully *large = allocate(1, sizeof *large);
    large->client = daemon_connect(&daemon);
    large->batch = batch_new();
    level_points(map, large->origins, LARGE_LINES);
    level_points(map, large->targets, LARGE_LINES);
    sl_batch *batch = batch_new();
    sl_client *clients[CLIENTS];
    for (size_t i = 0; i < CLIENTS; i++) {
        clients[i] = daemon_connect(&daemon);
    }
    double alone_ns[ROUNDS], crowded_ns[ROUNDS];
    double busy_ns = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        alone_ns[round] = slow_request_ns(map, clients, batch);
        double start_ns = now_ns();
        pthread_t thread;
        large->stopping = false;
        if (pthread_create(&thread, NULL, send_large_batches, large) != 0) {
            quit("cannot start a thread");
        }
        crowded_ns[round] = slow_request_ns(map, clients, batch);
        large->stopping = true;
        pthread_join(thread, NULL);
        busy_ns += now_ns() - start_ns;
    }
    figures found = {.ours = percentile(crowded_ns, ROUNDS, 0.5),
                     .peer = percentile(alone_ns, ROUNDS, 0.5)};
    snprintf(found.remark, sizeof found.remark, "%.2f times as long, %.1f ms a large batch",
             found.ours / found.peer, busy_ns / 1e6 / (double)large->batch_count);
    for (size_t i = 0; i < CLIENTS; i++) {
        sl_client_destroy(clients[i]);
    }
    sl_batch_destroy(batch);
    sl_batch_destroy(large->batch);
    sl_client_destroy(large->client);
    free(large);
    daemon_stop(&daemon);
    return found;
}
