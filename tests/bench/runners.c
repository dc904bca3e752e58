#include "bench/runners.h"

#include "bench/measure.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TURNS = 16 /* In one tick. A body that is still stopped then starts again elsewhere. */
};

static size_t up_axis(const level *map) {
    return map->scene->up == SL_AXIS_Y ? 1 : 2;
}

static void turn(level *map, float unit, float velocity[3]) {
    float heading = rng_between(&map->random, 0, 2 * M_PI);
    velocity[0] = RUNNER_SPEED * unit * cosf(heading);
    velocity[3 - up_axis(map)] = RUNNER_SPEED * unit * sinf(heading);
}

/* Runs for one tick, and turns until it can. False, with the feet as they were, if it never can. */
static bool run(level *map, float unit, float feet[3], float velocity[3]) {
    for (int i = 0; i < MAX_TURNS; i++) {
        float target[3];
        for (size_t axis = 0; axis < 3; axis++) {
            target[axis] = feet[axis] + velocity[axis] / TICKS_A_SECOND;
        }
        sl_walk_query query = {.starts = feet,
                               .targets = target,
                               .count = 1,
                               .step = RUNNER_STEP * unit,
                               .height = RUNNER_HEIGHT * unit,
                               .radius = RUNNER_RADIUS * unit};
        sl_walk_result result;
        sl_error error;
        must(sl_world_walk(map->world, map->scratch, &query, &result, &error), &error);
        if (result.statuses[0] == SL_WALK_REACHED) {
            memcpy(feet, result.ends, sizeof(float[3]));
            return true;
        }
        turn(map, unit, velocity);
    }
    return false;
}

static void spawn(level *map, float unit, float feet[3], float velocity[3]) {
    for (int attempt = 0; attempt < LEVEL_POINTS; attempt++) {
        places_pick(&map->standing, &map->random, feet);
        feet[up_axis(map)] -= RUNNER_EYE_HEIGHT * unit;
        turn(map, unit, velocity);
        if (run(map, unit, feet, velocity)) {
            return;
        }
    }
    quit("%s has no room to run", map->name);
}

runners runners_create(level *map, size_t count, size_t tick_count) {
    size_t up = up_axis(map);
    float unit = (float)map->standing.eye_height / RUNNER_EYE_HEIGHT;
    float radius = RUNNER_RADIUS * unit;
    runners bodies = {.count = count,
                      .tick_count = tick_count,
                      .unit = unit,
                      .body = {{-radius, -radius, -radius}, {radius, radius, radius}},
                      .ids = allocate(count, sizeof(uint64_t)),
                      .boxes = allocate(count, sizeof(sl_box)),
                      .feet = allocate(count * tick_count, sizeof(float[3])),
                      .eyes = allocate(count * tick_count, sizeof(float[3])),
                      .velocities = allocate(count * tick_count, sizeof(float[3]))};
    bodies.body.min[up] = unit;
    bodies.body.max[up] = (1 + RUNNER_HEIGHT) * unit;
    for (size_t i = 0; i < count; i++) {
        bodies.ids[i] = i;
        bodies.boxes[i] = bodies.body;
        float feet[3];
        float velocity[3] = {0};
        for (size_t tick = 0; tick < tick_count; tick++) {
            if (tick == 0 || !run(map, unit, feet, velocity)) {
                spawn(map, unit, feet, velocity);
            }
            size_t at = 3 * (tick * count + i);
            memcpy(&bodies.feet[at], feet, sizeof feet);
            memcpy(&bodies.eyes[at], feet, sizeof feet);
            memcpy(&bodies.velocities[at], velocity, sizeof velocity);
            bodies.eyes[at + up] += RUNNER_EYE_HEIGHT * unit;
        }
    }
    return bodies;
}

void runners_destroy(runners *bodies) {
    free(bodies->ids);
    free(bodies->boxes);
    free(bodies->feet);
    free(bodies->eyes);
    free(bodies->velocities);
}

sl_movers_update runners_update(const runners *bodies, size_t tick) {
    return (sl_movers_update){.action = tick == 0 ? SL_UPDATE_ADD : SL_UPDATE_MOVE,
                              .count = bodies->count,
                              .ids = bodies->ids,
                              .positions = runners_at(bodies, bodies->feet, tick),
                              .boxes = tick == 0 ? bodies->boxes->min : NULL,
                              .velocities = runners_at(bodies, bodies->velocities, tick)};
}
