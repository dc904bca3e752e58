/* How long small requests wait while another client sends large ones to the same daemon thread. */
#include "bench/daemon.h"
#include "bench/rows.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    CLIENTS = 200,
    /* Each asks 10 times a second. One thread sends for all, so a round trip must fit many times.
     */
    INTERVAL_NS = 1000000000 / (10 * CLIENTS),
    REQUESTS = 1000, /* In a round. */
    ROUNDS = 3,
    LARGE_ITEMS = 100000,
    MOVERS = 10000,
    PLAYERS = 100,
};

typedef struct bully {
    sl_client *client;
    sl_batch *batch;
    float origins[3 * LARGE_ITEMS];
    float targets[3 * LARGE_ITEMS];
    uint64_t ids[MOVERS];
    uint32_t flags[MOVERS];
    float boxes[6 * MOVERS];
    atomic_bool stopping;
    size_t batch_count;
} bully;

static void add_sight(bully *self) {
    sl_batch_add_sight(self->batch, &(sl_sight_query){.origins = self->origins,
                                                      .targets = self->targets,
                                                      .count = LARGE_ITEMS});
}

static void add_ground(bully *self) {
    sl_batch_add_ground(self->batch, &(sl_ground_query){self->origins, .count = LARGE_ITEMS});
}

static void add_walk(bully *self) {
    sl_batch_add_walk(self->batch, &(sl_walk_query){self->origins, self->targets, .count = 2000});
}

static sl_views_query views_of(const bully *self) {
    return (sl_views_query){
        .cameras = {.shared.kind = SL_CAMERA_ALL_ROUND, .count = 1000, .eyes = self->origins}};
}

static void add_views(bully *self) {
    sl_views_query query = views_of(self);
    sl_batch_add_views(self->batch, &query);
}

static void add_watch(bully *self) {
    sl_batch_use_instance(self->batch, "match");
    sl_batch_add_watch(self->batch, &(sl_watch_query){views_of(self), .viewers = self->ids});
}

static void add_billboards(bully *self) {
    sl_batch_add_billboards(
        self->batch,
        &(sl_billboards_query){.camera = {.forward = {1, 0, 0}, .fov_degrees = {true, 90}},
                               .billboards = {LARGE_ITEMS, .pivots = self->origins}});
}

static void add_movers(bully *self) {
    sl_batch_use_instance(self->batch, "match");
    sl_batch_add_set_movers(self->batch, &(sl_movers_update){.count = MOVERS,
                                                             .ids = self->ids,
                                                             .positions = self->origins,
                                                             .boxes = self->boxes,
                                                             .flags = self->flags});
    sl_batch_add_reset_instance(self->batch);
}

static void add_interest(bully *self) {
    sl_batch_use_instance(self->batch, "match");
    sl_batch_add_set_movers(self->batch, &(sl_movers_update){.count = PLAYERS,
                                                             .ids = self->ids,
                                                             .positions = self->origins,
                                                             .boxes = self->boxes});
    sl_batch_add_interest(self->batch,
                          &(sl_interest_query){self->ids, self->origins, .count = PLAYERS});
    sl_batch_add_reset_instance(self->batch);
}

static const struct {
    const char *name;
    void (*add)(bully *self);
} operations[] = {
    {"sight", add_sight},   {"ground", add_ground},     {"walk", add_walk},
    {"views", add_views},   {"watch", add_watch},       {"billboards", add_billboards},
    {"movers", add_movers}, {"interest", add_interest},
};

enum {
    OPERATION_COUNT = sizeof operations / sizeof *operations
};

static void *send_large_batches(void *state) {
    bully *self = state;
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

static bully *bully_create(level *map, const bench_daemon *daemon) {
    bully *self = allocate(1, sizeof *self);
    self->client = daemon_connect(daemon);
    self->batch = batch_new();
    level_points(map, self->origins, LARGE_ITEMS);
    level_points(map, self->targets, LARGE_ITEMS);
    for (size_t i = 0; i < MOVERS; i++) {
        self->ids[i] = i;
        self->flags[i] = SL_OBJECT_SOLID;
        memcpy(&self->boxes[6 * i], (float[]){-1, -1, -1, 1, 1, 1}, sizeof(float[6]));
    }
    sl_batch_use_instance(self->batch, "match");
    sl_batch_add_create_instance(self->batch, NULL);
    batch_call(self->client, self->batch);
    return self;
}

/* The figure is that of the operation beside which they wait longest. */
figures row_crowd(level *map) {
    bench_daemon daemon = daemon_start(map->path, 1);
    bully *large = bully_create(map, &daemon);
    sl_batch *batch = batch_new();
    sl_client *clients[CLIENTS];
    for (size_t i = 0; i < CLIENTS; i++) {
        clients[i] = daemon_connect(&daemon);
    }
    double alone_ns[ROUNDS], crowded_ns[OPERATION_COUNT][ROUNDS];
    double start_ns = now_ns();
    for (size_t round = 0; round < ROUNDS; round++) {
        alone_ns[round] = slow_request_ns(map, clients, batch);
        for (size_t i = 0; i < OPERATION_COUNT; i++) {
            sl_batch_reset(large->batch, NULL);
            operations[i].add(large);
            pthread_t thread;
            large->stopping = false;
            if (pthread_create(&thread, NULL, send_large_batches, large) != 0) {
                quit("cannot start a thread");
            }
            crowded_ns[i][round] = slow_request_ns(map, clients, batch);
            large->stopping = true;
            pthread_join(thread, NULL);
        }
    }
    figures found = {.peer = percentile(alone_ns, ROUNDS, 0.5)};
    FILE *remark = fmemopen(found.remark, sizeof found.remark - 1, "w");
    for (size_t i = 0; remark && i < OPERATION_COUNT; i++) {
        double slow_ns = percentile(crowded_ns[i], ROUNDS, 0.5);
        found.ours = fmax(found.ours, slow_ns);
        fprintf(remark, "%s %.1f, ", operations[i].name, slow_ns / found.peer);
    }
    if (remark) {
        fprintf(remark, "%.0f a second", (double)large->batch_count * 1e9 / (now_ns() - start_ns));
        fclose(remark);
    }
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
