/* Sight and ground over the socket, against Embree in-process. */
#include "bench/daemon.h"
#include "bench/embree.h"
#include "bench/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REQUEST_ITEMS = 4096,
    ITEMS = 8 * REQUEST_ITEMS,
    ROUNDS = 15,
};

typedef struct queries {
    float origins[3 * ITEMS];
    float targets[3 * ITEMS];
} queries;

typedef struct bench {
    level *map;
    bool asks_ground;
    embree *peer;
    sl_client *client;
    sl_batch *batch;
    queries timed, warming;
    uint8_t statuses[ITEMS];
    float heights[ITEMS];
    float peer_fractions[ITEMS];
    size_t asked, differences;
} bench;

static void draw(bench *run, queries *drawn) {
    level_points(run->map, drawn->origins, ITEMS);
    level_points(run->map, drawn->targets, ITEMS);
    if (run->asks_ground) {
        size_t up = run->map->scene->up == SL_AXIS_Y ? 1 : 2;
        memcpy(drawn->targets, drawn->origins, sizeof drawn->targets);
        for (size_t i = 0; i < ITEMS; i++) {
            drawn->targets[3 * i + up] = sl_world_describe(run->map->world)->bounds.min[up] - 1;
        }
    }
}

static void prepare(void *state) {
    bench *run = state;
    draw(run, &run->timed);
    draw(run, &run->warming);
}

static void ask(bench *run, const queries *asked, size_t first) {
    const float *origins = &asked->origins[3 * first];
    sl_error error;
    sl_batch_reset(run->batch, NULL);
    if (run->asks_ground) {
        sl_ground_result result;
        sl_batch_add_ground(run->batch,
                            &(sl_ground_query){.points = origins, .count = REQUEST_ITEMS});
        batch_call(run->client, run->batch);
        must(sl_batch_get_ground(run->batch, 0, &result, &error), &error);
        memcpy(&run->statuses[first], result.statuses, REQUEST_ITEMS);
        memcpy(&run->heights[first], result.heights, REQUEST_ITEMS * sizeof(float));
    } else {
        sl_sight_query query = {
            .origins = origins, .targets = &asked->targets[3 * first], .count = REQUEST_ITEMS};
        sl_sight_result result;
        sl_batch_add_sight(run->batch, &query);
        batch_call(run->client, run->batch);
        must(sl_batch_get_sight(run->batch, 0, &result, &error), &error);
        memcpy(&run->statuses[first], result.statuses, REQUEST_ITEMS);
    }
}

static void answer(bench *run, size_t rival, const queries *asked) {
    if (rival > 0) {
        embree_trace(run->peer, rival - 1, run->asks_ground, asked->origins, asked->targets, ITEMS,
                     run->peer_fractions);
        return;
    }
    for (size_t first = 0; first < ITEMS; first += REQUEST_ITEMS) {
        ask(run, asked, first);
    }
}

static void take_turn(void *state, size_t rival) {
    answer(state, rival, &((bench *)state)->timed);
}

static void warm_up(void *state, size_t rival) {
    answer(state, rival, &((bench *)state)->warming);
}

static bool equals_in_process(const bench *run) {
    const level *map = run->map;
    const queries *asked = &run->timed;
    sl_error error;
    if (run->asks_ground) {
        sl_ground_query query = {.points = asked->origins, .count = ITEMS};
        sl_ground_result result;
        must(sl_world_ground(map->world, map->scratch, &query, &result, &error), &error);
        return memcmp(result.statuses, run->statuses, ITEMS) == 0 &&
               memcmp((const void *)result.heights, (const void *)run->heights,
                      sizeof run->heights) == 0;
    }
    sl_sight_query query = {.origins = asked->origins, .targets = asked->targets, .count = ITEMS};
    sl_sight_result result;
    must(sl_world_sight(map->world, map->scratch, &query, &result, &error), &error);
    return memcmp(result.statuses, run->statuses, ITEMS) == 0;
}

static void compare(void *state) {
    bench *run = state;
    if (!equals_in_process(run)) {
        quit("%s: the daemon's answers are not the library's", run->map->name);
    }
    for (size_t i = 0; i < ITEMS; i++) {
        bool met = run->statuses[i] == (run->asks_ground ? SL_GROUND_FOUND : SL_SIGHT_BLOCKED);
        run->differences += met == (bool)isnan(run->peer_fractions[i]);
    }
    run->asked += ITEMS;
}

static figures run_bench(level *map, bool asks_ground) {
    bench_daemon daemon = daemon_start(map->path, 1);
    bench *run = allocate(1, sizeof *run);
    run->map = map;
    run->asks_ground = asks_ground;
    run->peer =
        embree_from_level(&map->reference, asks_ground ? SL_OBJECT_GROUND : SL_OBJECT_BLOCKS_SIGHT,
                          sl_scratch_vector_path(map->scratch));
    run->client = daemon_connect(&daemon);
    run->batch = batch_new();
    comparison match = {.state = run,
                        .rounds = ROUNDS,
                        .rival_count = 1 + EMBREE_MODES,
                        .prepare = prepare,
                        .run = take_turn,
                        .check = compare,
                        .warm_up = warm_up};
    figures found = comparison_run(&match, ITEMS, NULL);
    /* Embree rounds, and has no rule for an end on a plane, so a few may differ. */
    if (1000 * run->differences > run->asked) {
        quit("%s: %zu of %zu answers differ from Embree's", map->name, run->differences,
             run->asked);
    }
    snprintf(found.remark, sizeof found.remark, "%.0f us a request, %zu of %zu differ",
             found.ours * REQUEST_ITEMS / 1000, run->differences, run->asked);
    sl_batch_destroy(run->batch);
    sl_client_destroy(run->client);
    embree_free(run->peer);
    free(run);
    daemon_stop(&daemon);
    return found;
}

figures row_socket_sight(level *map) {
    return run_bench(map, false);
}

figures row_socket_ground(level *map) {
    return run_bench(map, true);
}
