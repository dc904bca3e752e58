#include "bench/shooter.h"

#include "bench/interest_session.h"
#include "bench/measure.h"

#include <math.h>

/* In Quake's units, and seconds. */
enum {
    GRAVITY = 800,
    JUMP_SPEED = 270,
    FATAL_SPEED = 1200, /* Of a fall. */
};

enum {
    TICKS_BETWEEN_JUMPS = 2 * TICKS_A_SECOND, /* These two are means, for one player. */
    TICKS_BETWEEN_DEATHS = 20 * TICKS_A_SECOND,
};

/* The operations of a tick, in order. */
enum {
    BODIES,
    SETS,
    SHOTS,
    FLOORS,
    MOVES,
};

static void turn(shooter *match, size_t player) {
    const float *velocity =
        &match->spawns->velocities[3 * rng_below(&match->random, match->spawns->count)];
    match->velocities[player][0] = velocity[0];
    match->velocities[player][3 - match->up] = velocity[3 - match->up];
}

static void spawn(shooter *match, size_t player) {
    size_t place = rng_below(&match->random, match->spawns->count);
    memcpy(match->feet[player], &match->spawns->feet[3 * place], sizeof match->feet[player]);
    match->velocities[player][match->up] = 0;
    turn(match, player);
}

void shooter_start(shooter *match, const bench_daemon *daemon, level *map, const runners *spawns,
                   size_t number) {
    *match = (shooter){spawns,
                       map->scene->up == SL_AXIS_Y ? 1 : 2,
                       {rng_next(&map->random)},
                       daemon_connect(daemon),
                       .batch = batch_new()};
    snprintf(match->name, sizeof match->name, "match-%zu", number);
    uint32_t flags[SHOOTER_PLAYERS];
    for (size_t i = 0; i < SHOOTER_PLAYERS; i++) {
        flags[i] = SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_BLOCKS_MOVEMENT;
        spawn(match, i);
    }
    sl_movers_update players = {SL_UPDATE_ADD,
                                SHOOTER_PLAYERS,
                                spawns->ids,
                                .positions = *match->feet,
                                .boxes = spawns->boxes->min,
                                .flags = flags};
    sl_batch_use_instance(match->batch, match->name);
    sl_batch_add_create_instance(match->batch, NULL);
    size_t added = sl_batch_add_set_movers(match->batch, &players);
    batch_call(match->client, match->batch);
    sl_error error;
    must(sl_batch_get_status(match->batch, added, &error), &error);
}

void shooter_stop(shooter *match) {
    sl_batch_destroy(match->batch);
    sl_client_destroy(match->client);
}

void shooter_send(shooter *match) {
    const runners *spawns = match->spawns;
    float eyes[SHOOTER_PLAYERS][3];
    float aims[SHOOTER_PLAYERS][3];
    float displacements[SHOOTER_PLAYERS][3];
    for (size_t i = 0; i < SHOOTER_PLAYERS; i++) {
        size_t enemy =
            (i + 1 + match->tick / TICKS_A_SECOND % (SHOOTER_PLAYERS - 1)) % SHOOTER_PLAYERS;
        match->velocities[i][match->up] -= GRAVITY * spawns->unit / TICKS_A_SECOND;
        for (size_t axis = 0; axis < 3; axis++) {
            float rise = axis == match->up ? RUNNER_EYE_HEIGHT * spawns->unit : 0;
            eyes[i][axis] = match->feet[i][axis] + rise;
            aims[i][axis] = match->feet[enemy][axis] + rise / 2;
            displacements[i][axis] = match->velocities[i][axis] / TICKS_A_SECOND;
        }
    }
    const sl_objects own = {.movers = spawns->ids, .mover_count = SHOOTER_PLAYERS};
    sl_interest_query sets = interest_match_options(spawns);
    sets.count = SHOOTER_PLAYERS;
    sets.viewers = spawns->ids;
    sets.eyes = *eyes;
    sets.velocities = *match->velocities;

    sl_batch *batch = match->batch;
    sl_batch_reset(batch, NULL);
    sl_batch_use_instance(batch, match->name);
    sl_batch_add_set_movers(batch, &(sl_movers_update){SL_UPDATE_MOVE, SHOOTER_PLAYERS, spawns->ids,
                                                       .positions = *match->feet,
                                                       .velocities = *match->velocities});
    sl_batch_add_interest(batch, &sets);
    sl_batch_add_sight(batch, &(sl_sight_query){.origins = *eyes,
                                                .targets = *aims,
                                                .count = SHOOTER_PLAYERS,
                                                .hits = true,
                                                .at_origins = own});
    sl_batch_add_ground(batch, &(sl_ground_query){*eyes, SHOOTER_PLAYERS, .ids = true});
    sl_batch_add_move(batch,
                      &(sl_move_query){*match->feet, *displacements, SHOOTER_PLAYERS,
                                       RUNNER_RADIUS * spawns->unit, RUNNER_HEIGHT * spawns->unit,
                                       RUNNER_STEP * spawns->unit, .max_slope_degrees = {true, 45},
                                       .bodies = own});
    sl_error error;
    must(sl_client_send(match->client, batch, &error), &error);
}

static void apply_move(shooter *match, size_t player, const sl_move_result *moved) {
    float unit = match->spawns->unit;
    float *rise = &match->velocities[player][match->up];
    memcpy(match->feet[player], &moved->feet[3 * player], sizeof match->feet[player]);
    if (moved->statuses[player] == SL_MOVE_GROUNDED) {
        match->grounded_count++;
        *rise = rng_below(&match->random, TICKS_BETWEEN_JUMPS) == 0 ? JUMP_SPEED * unit : 0;
    }
    for (size_t i = moved->first_contacts[player]; i < moved->first_contacts[player + 1]; i++) {
        if (moved->contact_normals[3 * i + match->up] < 0.7F) {
            turn(match, player);
        }
    }
    if (moved->statuses[player] >= SL_MOVE_CRUSHED || *rise < -FATAL_SPEED * unit ||
        rng_below(&match->random, TICKS_BETWEEN_DEATHS) == 0) {
        spawn(match, player);
    }
}

bool shooter_receive(shooter *match, int timeout_ms) {
    sl_error error;
    sl_status status = sl_client_wait(match->client, match->batch, timeout_ms, &error);
    if (status == SL_TIMEOUT) {
        return false;
    }
    must(status, &error);
    sl_interest_result sets;
    sl_move_result moved;
    must(sl_batch_get_status(match->batch, BODIES, &error), &error);
    must(sl_batch_get_interest(match->batch, SETS, &sets, &error), &error);
    must(sl_batch_get_status(match->batch, SHOTS, &error), &error);
    must(sl_batch_get_status(match->batch, FLOORS, &error), &error);
    must(sl_batch_get_move(match->batch, MOVES, &moved, &error), &error);
    match->told_count += sets.first_entered[sets.count];
    match->told_count -= sets.first_left[sets.count];
    for (size_t i = 0; i < SHOOTER_PLAYERS; i++) {
        apply_move(match, i, &moved);
    }
    match->tick++;
    return true;
}
