/* The daemon's CPU time to move a match's bodies, against the whole tick of a Quake server. */
#include "bench/daemon.h"
#include "bench/pvs.h"
#include "bench/rows.h"

enum {
    BODIES = 1000,
    VIEWERS = 64,
    ROUNDS = 9,
    ROUND_TICKS = 16,
};

typedef struct match {
    runners bodies;
    pvs *table;
    bench_daemon daemon;
    sl_client *client;
    sl_batch *batch;
    size_t sent; /* By the table. */
} match;

static void send_tick(match *game, const char *instance, const uint32_t *flags, size_t tick) {
    sl_movers_update update = runners_update(&game->bodies, tick);
    sl_batch_reset(game->batch, NULL);
    sl_batch_use_instance(game->batch, instance);
    if (tick == 0) {
        update.flags = flags;
        sl_batch_add_create_instance(game->batch, NULL);
    }
    sl_batch_add_set_movers(game->batch, &update);
    batch_call(game->client, game->batch);
    sl_update_result result;
    sl_error error;
    must(sl_batch_get_set_movers(game->batch, tick == 0, &result, &error), &error);
    for (size_t i = 0; i < BODIES; i++) {
        if (result.statuses[i] != SL_UPDATE_DONE) {
            quit("the daemon did not move body %zu in tick %zu", i, tick);
        }
    }
}

/* These two give the nanoseconds of a tick, over one round. */
static double time_daemon(match *game, const char *instance, size_t first_tick) {
    double start = daemon_cpu_ns(&game->daemon);
    for (size_t i = 0; i < ROUND_TICKS; i++) {
        send_tick(game, instance, NULL, first_tick + i);
        daemon_let_sleep();
    }
    return (daemon_cpu_ns(&game->daemon) - start) / ROUND_TICKS;
}

static double time_table(match *game, size_t first_tick) {
    double start = thread_cpu_ns();
    for (size_t i = 0; i < ROUND_TICKS; i++) {
        game->sent += pvs_tick(game->table, first_tick + i, VIEWERS);
    }
    return (thread_cpu_ns() - start) / ROUND_TICKS;
}

static figures bench(match *game) {
    uint32_t solid[BODIES];
    for (size_t i = 0; i < BODIES; i++) {
        solid[i] = SL_OBJECT_SOLID;
    }
    send_tick(game, "plain", NULL, 0);
    send_tick(game, "solid", solid, 0);
    double plain_ns[ROUNDS], solid_ns[ROUNDS], table_ns[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        plain_ns[round] = time_daemon(game, "plain", 1 + round * ROUND_TICKS);
        solid_ns[round] = time_daemon(game, "solid", 1 + round * ROUND_TICKS);
        table_ns[round] = time_table(game, 1 + round * ROUND_TICKS);
    }
    figures found = {.ours = percentile(plain_ns, ROUNDS, 0.5),
                     .peer = percentile(table_ns, ROUNDS, 0.5)};
    snprintf(found.remark, sizeof found.remark,
             "%.2f of the table's time, or %.2f if solid; it sends %zu to a viewer",
             found.ours / found.peer, percentile(solid_ns, ROUNDS, 0.5) / found.peer,
             game->sent / (ROUNDS * ROUND_TICKS * VIEWERS));
    return found;
}

figures row_move_tick(level *map) {
    if (!level_has_cells(map)) {
        return (figures){0};
    }
    match game = {.bodies = runners_create(map, BODIES, 1 + ROUNDS * ROUND_TICKS)};
    game.table = pvs_load(map, &game.bodies);
    figures found = {0};
    if (game.table) {
        game.daemon = daemon_start(map->path, 1);
        game.client = daemon_connect(&game.daemon);
        game.batch = batch_new();
        found = bench(&game);
        sl_batch_destroy(game.batch);
        sl_client_destroy(game.client);
        daemon_stop(&game.daemon);
    }
    pvs_free(game.table);
    runners_destroy(&game.bodies);
    return found;
}
