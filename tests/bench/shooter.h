/* One match of a shooter, with its own connection and instance. Its players act on the replies. */
#ifndef BENCH_SHOOTER_H
#define BENCH_SHOOTER_H

#include "bench/daemon.h"
#include "bench/runners.h"

enum {
    SHOOTER_PLAYERS = 10
};

typedef struct shooter {
    const runners *spawns; /* Players start where these do, and have their size and speed. */
    size_t up;
    rng random;
    sl_client *client;
    sl_batch *batch;
    char name[32];
    size_t tick;
    float feet[SHOOTER_PLAYERS][3];
    float velocities[SHOOTER_PLAYERS][3];
    size_t grounded_count; /* Of all moves so far. */
    size_t told_count;     /* The members of all its players' sets. */
} shooter;

/* Returns once its instance is made. */
void shooter_start(shooter *match, const bench_daemon *daemon, level *map, const runners *spawns,
                   size_t number);
void shooter_stop(shooter *match);

/* Sends a tick: set_movers, interest, a shot and a ground point for each player, and move. */
void shooter_send(shooter *match);

/* Takes the tick's reply, if it comes in that time. */
bool shooter_receive(shooter *match, int timeout_ms);

#endif
