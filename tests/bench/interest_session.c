#include "bench/interest_session.h"

#include "bench/measure.h"

#include <string.h>

sl_interest_query interest_query_at(const runners *bodies, sl_interest_query options, size_t tick) {
    options.viewers = bodies->ids;
    options.eyes = runners_at(bodies, bodies->eyes, tick);
    options.velocities = runners_at(bodies, bodies->velocities, tick);
    return options;
}

sl_interest_query interest_match_options(const runners *bodies) {
    return (sl_interest_query){
        .count = MATCH_PLAYERS, .margin = 16 * bodies->unit, .lookahead = 0.1F};
}

float *opaque_vertices(const oracle *reference, size_t *triangle_count) {
    float *vertices = allocate(reference->triangle_count, sizeof(float[9]));
    *triangle_count = 0;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        uint32_t flags = reference->triangles[i].flags;
        if ((flags & SL_OBJECT_OPAQUE) ||
            ((flags & SL_OBJECT_BLOCKS_SIGHT) && !(flags & SL_OBJECT_TRANSLUCENT))) {
            memcpy(&vertices[9 * (*triangle_count)++], reference->triangles[i].vertices,
                   sizeof(float[9]));
        }
    }
    return vertices;
}

static void play_tick(interest_session *session) {
    size_t tick = session->next_tick++;
    sl_movers_update update = runners_update(session->bodies, tick);
    sl_interest_query query = interest_query_at(session->bodies, session->options, tick);
    sl_batch_reset(session->batch, NULL);
    sl_batch_use_instance(session->batch, "match");
    if (tick == 0) {
        sl_batch_add_create_instance(session->batch, NULL);
    }
    if (session->other_movers) {
        sl_batch_add_set_movers(session->batch, session->other_movers);
    }
    size_t moves = sl_batch_add_set_movers(session->batch, &update);
    size_t sets = sl_batch_add_interest(session->batch, &query);
    batch_call(session->client, session->batch);
    sl_update_result moved;
    sl_interest_result result;
    sl_error error;
    if (session->other_movers) {
        must(sl_batch_get_set_movers(session->batch, moves - 1, &moved, &error), &error);
    }
    must(sl_batch_get_set_movers(session->batch, moves, &moved, &error), &error);
    must(sl_batch_get_interest(session->batch, sets, &result, &error), &error);
    session->members += result.first_entered[result.count];
    session->members -= result.first_left[result.count];
}

double interest_session_play(interest_session *session, size_t tick_count) {
    double start = daemon_cpu_ns(&session->daemon);
    for (size_t i = 0; i < tick_count; i++) {
        play_tick(session);
        daemon_let_sleep();
    }
    return (daemon_cpu_ns(&session->daemon) - start) / (double)tick_count;
}

interest_session interest_session_start(const char *level_path, const runners *bodies,
                                        sl_interest_query options) {
    interest_session session = {bodies, options, .daemon = daemon_start(level_path, 1),
                                .batch = batch_new()};
    session.client = daemon_connect(&session.daemon);
    session.first_ns = interest_session_play(&session, 1);
    interest_session_play(&session, SETTLING_TICKS);
    return session;
}

void interest_session_stop(interest_session *session) {
    sl_batch_destroy(session->batch);
    sl_client_destroy(session->client);
    daemon_stop(&session->daemon);
}
