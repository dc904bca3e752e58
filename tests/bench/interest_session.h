/* A game server's ticks through a daemon: each request moves the bodies, and asks for interest. */
#ifndef BENCH_INTEREST_SESSION_H
#define BENCH_INTEREST_SESSION_H

#include "bench/daemon.h"
#include "bench/runners.h"

enum {
    CROWD_BODIES = 1000,
    MATCH_PLAYERS = 64,
    SETTLING_TICKS = 8, /* After the first. Until then, proofs come due together. */
};

/* For one tick. The first bodies are the viewers. */
sl_interest_query interest_query_at(const runners *bodies, sl_interest_query options, size_t tick);

/* A margin of 16 of Quake's units, and a look-ahead of 0.1 s. */
sl_interest_query interest_match_options(const runners *bodies);

/* Nine floats for each opaque triangle. Free the result. */
float *opaque_vertices(const oracle *reference, size_t *triangle_count);

typedef struct interest_session {
    const runners *bodies;
    sl_interest_query options; /* With the count of viewers. */
    /* NULL, or more changes for the next tick. */
    const sl_movers_update *other_movers;
    bench_daemon daemon;
    sl_client *client;
    sl_batch *batch;
    size_t next_tick;
    size_t members; /* Of all sets. */
    double first_ns;
} interest_session;

/* Plays the first tick, and those in which it settles. */
interest_session interest_session_start(const char *level_path, const runners *bodies,
                                        sl_interest_query options);
void interest_session_stop(interest_session *session);

/* Returns the daemon's CPU time for a tick, in nanoseconds. */
double interest_session_play(interest_session *session, size_t tick_count);

#endif
