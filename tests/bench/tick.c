/* A game server's tick: move the bodies, then ask what each player sees, who sees whom, and where
 * the ground is. The peer is a Quake server's table for the first two, and Embree for the rest. */
#include "bench/daemon.h"
#include "bench/embree.h"
#include "bench/pvs.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>

enum {
    BODIES = 1000,
    PLAYERS = 64,
    PAIRS = PLAYERS * (PLAYERS - 1) / 2,
    ROUNDS = 9,
    PARTS = 4,
};

typedef struct match {
    level *map;
    bool against_peer; /* Else against the same calls in-process. */
    runners bodies;
    size_t tick;
    const float *eyes; /* Of every body, in this tick. */

    sl_client *client;
    sl_batch *batch;
    sl_instance *instance;
    double parts[PARTS][ROUNDS + 1];

    pvs *table;
    embree *walls, *floors;
    size_t sent[2]; /* By Sightline and by the table. */
    float ends[2][PAIRS][3];
    float depths[BODIES][3];
    float blocked[PAIRS];
    float floor_fractions[BODIES];
} match;

static sl_views_query views_of(const match *game) {
    return (sl_views_query){
        .cameras = {{.kind = SL_CAMERA_ALL_ROUND}, PLAYERS, .eyes = game->eyes}};
}

static sl_sight_query pairs_of(const match *game) {
    return (sl_sight_query){SL_SIGHT_ALL_PAIRS, game->eyes, .count = PLAYERS};
}

static sl_ground_query floors_of(const match *game) {
    return (sl_ground_query){game->eyes, .count = BODIES};
}

/* Embree's rays are laid out free of charge. */
static void prepare(void *state) {
    match *game = state;
    game->eyes = runners_at(&game->bodies, game->bodies.eyes, ++game->tick);
    for (size_t i = 0, pair = 0; i < PLAYERS; i++) {
        for (size_t j = 0; j < i; j++, pair++) {
            memcpy(game->ends[0][pair], &game->eyes[3 * i], sizeof game->ends[0][pair]);
            memcpy(game->ends[1][pair], &game->eyes[3 * j], sizeof game->ends[1][pair]);
        }
    }
    memcpy(game->depths, game->eyes, sizeof game->depths);
    for (size_t i = 0; i < BODIES; i++) {
        game->depths[i][2] = sl_world_describe(game->map->world)->bounds.min[2] - 1;
    }
}

static void over_the_socket(match *game) {
    sl_movers_update moves = runners_update(&game->bodies, game->tick);
    sl_views_query views = views_of(game);
    sl_sight_query pairs = pairs_of(game);
    sl_ground_query floors = floors_of(game);
    sl_error error;
    sl_batch_reset(game->batch, NULL);
    sl_batch_use_instance(game->batch, "match");
    sl_batch_add_set_movers(game->batch, &moves);
    sl_batch_add_views(game->batch, &views);
    sl_batch_add_sight(game->batch, &pairs);
    sl_batch_add_ground(game->batch, &floors);
    batch_call(game->client, game->batch);
    sl_views_result seen;
    must(sl_batch_get_set_movers(game->batch, 0, &(sl_update_result){0}, &error), &error);
    must(sl_batch_get_views(game->batch, 1, &seen, &error), &error);
    must(sl_batch_get_sight(game->batch, 2, &(sl_sight_result){0}, &error), &error);
    must(sl_batch_get_ground(game->batch, 3, &(sl_ground_result){0}, &error), &error);
    game->sent[0] += seen.seen.first_movers[PLAYERS];
}

static void in_process(match *game) {
    sl_movers_update moves = runners_update(&game->bodies, game->tick);
    sl_views_query views = views_of(game);
    sl_sight_query pairs = pairs_of(game);
    sl_ground_query floors = floors_of(game);
    const sl_world *world = sl_instance_world(game->instance);
    sl_scratch *scratch = game->map->scratch;
    sl_error error;
    double marks[PARTS + 1] = {now_ns()};
    must(sl_instance_set_movers(game->instance, scratch, &moves, &(sl_update_result){0}, &error),
         &error);
    marks[1] = now_ns();
    must(sl_world_views(world, scratch, &views, &(sl_views_result){0}, &error), &error);
    marks[2] = now_ns();
    must(sl_world_sight(world, scratch, &pairs, &(sl_sight_result){0}, &error), &error);
    marks[3] = now_ns();
    must(sl_world_ground(world, scratch, &floors, &(sl_ground_result){0}, &error), &error);
    marks[4] = now_ns();
    for (size_t i = 0; i < PARTS; i++) {
        game->parts[i][game->tick - 1] = marks[i + 1] - marks[i];
    }
}

static void by_the_peer(match *game) {
    game->sent[1] += pvs_tick(game->table, game->tick, PLAYERS);
    embree_trace(game->floors, 0, true, game->eyes, game->depths[0], BODIES, game->floor_fractions);
    embree_trace(game->walls, EMBREE_MODES - 1, false, game->ends[0][0], game->ends[1][0], PAIRS,
                 game->blocked);
}

static void take_turn(void *state, size_t rival) {
    match *game = state;
    (rival == 0 ? over_the_socket : game->against_peer ? by_the_peer : in_process)(game);
}

static void compare(void *state) {
    match *game = state;
    sl_ground_result floors;
    sl_error error;
    must(sl_batch_get_ground(game->batch, 3, &floors, &error), &error);
    size_t differing = 0;
    for (size_t i = 0; game->against_peer && i < BODIES; i++) {
        differing += !isnan(floors.heights[i]) != !isnan(game->floor_fractions[i]);
    }
    if (differing > BODIES / 1000) {
        quit("%s: the tick and Embree differ on %zu floors", game->map->name, differing);
    }
}

static void add_bodies(match *game) {
    sl_movers_update added = runners_update(&game->bodies, 0);
    sl_error error;
    must(sl_instance_create(game->map->world, NULL, &game->instance, &error), &error);
    must(sl_instance_set_movers(game->instance, game->map->scratch, &added, &(sl_update_result){0},
                                &error),
         &error);
    sl_batch_use_instance(game->batch, "match");
    sl_batch_add_create_instance(game->batch, NULL);
    sl_batch_add_set_movers(game->batch, &added);
    batch_call(game->client, game->batch);
}

static figures play(match *game) {
    bench_daemon daemon = daemon_start(game->map->path, 1);
    sl_vector_path path = sl_scratch_vector_path(game->map->scratch);
    game->client = daemon_connect(&daemon);
    game->batch = batch_new();
    game->walls = embree_from_level(&game->map->reference, SL_OBJECT_BLOCKS_SIGHT, path);
    game->floors = embree_from_level(&game->map->reference, SL_OBJECT_GROUND, path);
    add_bodies(game);
    figures found = comparison_run(
        &(comparison){game, ROUNDS, 2, prepare, take_turn, .check = compare}, 1, NULL);
    if (game->against_peer) {
        snprintf(found.remark, sizeof found.remark, "it sends %.2f of what the table sends",
                 (double)game->sent[0] / (double)game->sent[1]);
    } else {
        double parts[PARTS];
        for (size_t i = 0; i < PARTS; i++) {
            parts[i] = percentile(game->parts[i] + 1, ROUNDS, 0.5) / 1000;
        }
        snprintf(found.remark, sizeof found.remark,
                 "us: move %.0f, views %.0f, sight %.0f, ground %.0f", parts[0], parts[1], parts[2],
                 parts[3]);
    }
    embree_free(game->walls);
    embree_free(game->floors);
    sl_instance_destroy(game->instance);
    sl_batch_destroy(game->batch);
    sl_client_destroy(game->client);
    daemon_stop(&daemon);
    return found;
}

static figures bench(level *map, bool against_peer) {
    if (!level_has_cells(map)) {
        return (figures){0};
    }
    match *game = allocate(1, sizeof *game);
    game->map = map;
    game->against_peer = against_peer;
    game->bodies = runners_create(map, BODIES, ROUNDS + 2);
    game->table = pvs_load(map, &game->bodies);
    figures found = game->table ? play(game) : (figures){0};
    pvs_free(game->table);
    runners_destroy(&game->bodies);
    free(game);
    return found;
}

figures row_tick(level *map) {
    return bench(map, true);
}

figures row_tick_parts(level *map) {
    return bench(map, false);
}
