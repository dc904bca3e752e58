/* Sweeps beside Jolt's shape cast, and moves beside its CharacterVirtual, on the same triangles. */
#include "bench/jolt.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>

enum {
    SHAPES = 3,
    SWEEPS = 1024, /* Of each shape. */
    CHARACTERS = 128,
    TICKS = 16,
    ROUNDS = 11,
    MAX_SLOPE_DEGREES = 45,
};

/* A person is taken to be 1.8 m tall, with the proportions of Quake's player. */
typedef struct person {
    float height, radius, step;
    float metre;
    int up;
} person;

static person person_in(const level *map) {
    float height = 1.12F * (float)map->standing.eye_height;
    return (person){height, height * 15 / 56, height * 18 / 56, height / 1.8F,
                    map->scene->up == SL_AXIS_Y ? 1 : 2};
}

static jolt *peer_for(const level *map) {
    const oracle *reference = &map->reference;
    float(*corners)[3][3] = allocate(reference->triangle_count, sizeof *corners);
    size_t count = 0;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *each = &reference->triangles[i];
        if (each->door == SL_NONE && (each->flags & SL_OBJECT_BLOCKS_MOVEMENT)) {
            memcpy(corners[count++], each->vertices, sizeof *corners);
        }
    }
    jolt *peer =
        jolt_create(corners[0][0], count, map->scene->up == SL_AXIS_Z, 1 / person_in(map).metre);
    free(corners);
    return peer;
}

static sl_sweep_result sweep(level *map, sl_sweep_query query, const float *origins,
                             const float *targets, size_t count) {
    query.origins = origins;
    query.targets = targets;
    query.count = count;
    sl_sweep_result result;
    sl_error error;
    must(sl_world_sweep(map->world, map->scratch, &query, &result, &error), &error);
    return result;
}

/* That far over the ground, where the shape fits with room under it. Jolt has no skin, and stops a
 * shape that starts within ours. */
static void pick_place(level *map, sl_sweep_query shape, float lift, float point[3]) {
    person body = person_in(map);
    float lower[3];
    do {
        level_points(map, point, 1);
        point[body.up] += lift - (float)map->standing.eye_height;
        memcpy(lower, point, sizeof lower);
        lower[body.up] -= 0.02F * body.metre;
    } while (sweep(map, shape, point, lower, 1).statuses[0] != SL_SWEEP_CLEAR);
}

enum {
    OURS,
    JOLT,
    JOLT_SHRUNKEN,
};

typedef struct sweep_bench {
    level *map;
    jolt *peer;
    float box[6];
    sl_sweep_query ours[SHAPES];
    jolt_shape theirs[SHAPES];
    /* Those that are timed, and those that warm up. Our points, and then the centres. */
    float origins[2][2][SHAPES][SWEEPS][3];
    float targets[2][2][SHAPES][SWEEPS][3];
    float fractions[3][SHAPES][SWEEPS];
    size_t asked, blocked, differences;
} sweep_bench;

/* In any direction. Lengths are spread evenly in their logarithm, from 0.1 m to 30 m. */
static void prepare_sweeps(void *state) {
    sweep_bench *bench = state;
    level *map = bench->map;
    person body = person_in(map);
    for (size_t i = 0; i < 2 * SHAPES * SWEEPS; i++) {
        size_t set = i % 2;
        size_t shape = i / 2 % SHAPES;
        size_t item = i / 2 / SHAPES;
        float *origin = bench->origins[set][0][shape][item];
        pick_place(map, bench->ours[shape], rng_between(&map->random, 0.1, 0.6) * body.height,
                   origin);
        float length = 0.1F * body.metre * powf(300, rng_between(&map->random, 0, 1));
        float rise = rng_between(&map->random, -1, 1);
        float heading = rng_between(&map->random, 0, 4 * acos(0));
        const float way[3] = {rise, sqrtf(1 - rise * rise) * cosf(heading),
                              sqrtf(1 - rise * rise) * sinf(heading)};
        for (int j = 0; j < 3; j++) {
            int axis = (body.up + j) % 3;
            float to_center = j == 0 && shape > 0 ? body.height / 2 : 0;
            bench->targets[set][0][shape][item][axis] = origin[axis] + length * way[j];
            bench->origins[set][1][shape][item][axis] = origin[axis] + to_center;
            bench->targets[set][1][shape][item][axis] = origin[axis] + length * way[j] + to_center;
        }
    }
}

static void answer_sweeps(sweep_bench *bench, size_t rival, size_t set) {
    for (size_t shape = 0; shape < SHAPES; shape++) {
        const float *origins = bench->origins[set][rival != OURS][shape][0];
        const float *targets = bench->targets[set][rival != OURS][shape][0];
        float *fractions = bench->fractions[rival][shape];
        if (rival == OURS) {
            memcpy(fractions,
                   sweep(bench->map, bench->ours[shape], origins, targets, SWEEPS).fractions,
                   SWEEPS * sizeof *fractions);
        } else {
            jolt_sweep(bench->peer, bench->theirs[shape], rival == JOLT_SHRUNKEN, origins, targets,
                       SWEEPS, fractions);
        }
    }
}

static void time_sweeps(void *state, size_t rival) {
    answer_sweeps(state, rival, 0);
}

static void warm_up_sweeps(void *state, size_t rival) {
    answer_sweeps(state, rival, 1);
}

static float distance_between(const float *a, const float *b) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void compare_sweeps(void *state) {
    sweep_bench *bench = state;
    for (size_t i = 0; i < SHAPES * SWEEPS; i++) {
        size_t shape = i / SWEEPS;
        size_t item = i % SWEEPS;
        float ours = bench->fractions[OURS][shape][item];
        float length =
            distance_between(bench->origins[0][0][shape][item], bench->targets[0][0][shape][item]);
        float apart = length * fabsf(fminf(ours, 1) - bench->fractions[JOLT][shape][item]);
        bench->blocked += ours <= 1;
        bench->differences += !(apart <= 0.01F * person_in(bench->map).metre);
        bench->asked++;
    }
}

figures row_sweep(level *map) {
    sweep_bench *bench = allocate(1, sizeof *bench);
    person body = person_in(map);
    bench->map = map;
    bench->peer = peer_for(map);
    for (int axis = 0; axis < 3; axis++) {
        bench->box[axis] = axis == body.up ? 0 : -body.radius;
        bench->box[3 + axis] = axis == body.up ? body.height : body.radius;
    }
    float ball = 0.1F * body.metre;
    bench->ours[0] = (sl_sweep_query){.radius = ball};
    bench->ours[1] = (sl_sweep_query){.radius = body.radius, .height = body.height};
    bench->ours[2] = (sl_sweep_query){.box = bench->box, .box_count = 6};
    bench->theirs[0] = (jolt_shape){ball, 0, 2 * ball};
    bench->theirs[1] = (jolt_shape){body.radius, 0, body.height};
    bench->theirs[2] = (jolt_shape){0, body.radius, body.height};
    const comparison match = {bench,          ROUNDS,        3, prepare_sweeps, time_sweeps,
                              compare_sweeps, warm_up_sweeps};
    figures found = comparison_run(&match, SHAPES * SWEEPS, NULL);
    if (200 * bench->differences > bench->asked) {
        quit("%zu of %zu sweeps end far from Jolt's", bench->differences, bench->asked);
    }
    snprintf(found.remark, sizeof found.remark, "%.0f%% blocked, %zu of %zu end over 1 cm apart",
             100 * (double)bench->blocked / (double)bench->asked, bench->differences, bench->asked);
    jolt_free(bench->peer);
    free(bench);
    return found;
}

/* One rival's characters. */
typedef struct characters {
    float feet[CHARACTERS][3];
    float displacements[CHARACTERS][3];
    bool grounded[CHARACTERS];
} characters;

typedef struct character_bench {
    level *map;
    jolt *peer;
    characters start;
    uint32_t jump_ticks[CHARACTERS];
    characters rivals[2];
    size_t asked, grounded, differences;
} character_bench;

static void move_ours(level *map, characters *all) {
    person body = person_in(map);
    sl_move_query query = {all->feet[0],
                           all->displacements[0],
                           CHARACTERS,
                           body.radius,
                           body.height,
                           body.step,
                           .max_slope_degrees = {true, MAX_SLOPE_DEGREES}};
    sl_move_result result;
    sl_error error;
    must(sl_world_move(map->world, map->scratch, &query, &result, &error), &error);
    memcpy(all->feet, result.feet, sizeof all->feet);
    for (size_t i = 0; i < CHARACTERS; i++) {
        all->grounded[i] = result.statuses[i] == SL_MOVE_GROUNDED;
    }
}

/* They run at 6 m/s, at 60 ticks a second, and jump about every two seconds. Each round begins
 * after half a second of that, so that some are against walls. */
static void prepare_characters(void *state) {
    character_bench *bench = state;
    level *map = bench->map;
    person body = person_in(map);
    characters *start = &bench->start;
    for (size_t i = 0; i < CHARACTERS; i++) {
        pick_place(map, (sl_sweep_query){.radius = body.radius, .height = body.height}, body.step,
                   start->feet[i]);
        float heading = rng_between(&map->random, 0, 4 * acos(0));
        start->displacements[i][body.up] = -0.05F * body.metre;
        start->displacements[i][(body.up + 1) % 3] = 0.1F * body.metre * cosf(heading);
        start->displacements[i][(body.up + 2) % 3] = 0.1F * body.metre * sinf(heading);
        bench->jump_ticks[i] = rng_below(&map->random, 120);
    }
    for (int tick = 0; tick < 30; tick++) {
        move_ours(map, start);
    }
}

/* This also warms the caches for that rival. */
static void place_characters(void *state, size_t rival) {
    character_bench *bench = state;
    person body = person_in(bench->map);
    characters *all = &bench->rivals[rival];
    *all = bench->start;
    if (rival == OURS) {
        move_ours(bench->map, all);
        *all = bench->start;
    } else {
        jolt_place(bench->peer, (jolt_shape){body.radius, 0, body.height}, MAX_SLOPE_DEGREES,
                   all->feet[0], CHARACTERS);
    }
}

static void time_characters(void *state, size_t rival) {
    character_bench *bench = state;
    person body = person_in(bench->map);
    characters *all = &bench->rivals[rival];
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < CHARACTERS; i++) {
            float *rise = &all->displacements[i][body.up];
            if (all->grounded[i]) {
                *rise = tick == bench->jump_ticks[i] ? 5 * body.metre / 60 : 0;
            }
            *rise -= 9.81F * body.metre / 3600;
        }
        if (rival == OURS) {
            move_ours(bench->map, all);
        } else {
            jolt_move(bench->peer, body.step, all->displacements[0], all->feet[0], all->grounded);
        }
    }
}

/* Jolt slows on a slope, by up to the height that it gains. It also climbs ledges that are a little
 * higher than its step, so a few end far apart. */
static void compare_characters(void *state) {
    character_bench *bench = state;
    for (size_t i = 0; i < CHARACTERS; i++) {
        float apart = distance_between(bench->rivals[OURS].feet[i], bench->rivals[JOLT].feet[i]);
        person body = person_in(bench->map);
        float climb = bench->rivals[OURS].feet[i][body.up] - bench->start.feet[i][body.up];
        bench->differences +=
            !(apart <= body.radius + (bench->rivals[OURS].grounded[i] ? fabsf(climb) : 0));
        bench->grounded += bench->rivals[OURS].grounded[i];
        bench->asked++;
    }
}

figures row_character(level *map) {
    character_bench *bench = allocate(1, sizeof *bench);
    bench->map = map;
    bench->peer = peer_for(map);
    const comparison match = {
        bench,           ROUNDS, 2, prepare_characters, time_characters, compare_characters,
        place_characters};
    figures found = comparison_run(&match, CHARACTERS * TICKS, NULL);
    if (8 * bench->differences > bench->asked) {
        quit("%zu of %zu characters end far from Jolt's", bench->differences, bench->asked);
    }
    snprintf(found.remark, sizeof found.remark, "%.0f%% grounded, %zu of %zu end apart",
             100 * (double)bench->grounded / (double)bench->asked, bench->differences,
             bench->asked);
    jolt_free(bench->peer);
    free(bench);
    return found;
}
