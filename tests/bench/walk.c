/* Walk beside Detour's moveAlongSurface, on Recast's test level and with its demo's walker. */
#include "bench/rows.h"
#include "oracle/detour.h"

#include <math.h>
#include <string.h>

enum {
    ITEMS = 16384,
    ROUNDS = 21,
};

enum {
    OURS,
    DETOUR,           /* Is told each start's polygon, as its agents keep theirs. */
    DETOUR_SEARCHING, /* Has only the start. */
    RIVALS,
};

static const detour_walker walker = {
    .step = 0.9F, .height = 2, .radius = 0.6F, .max_slope_degrees = 45};
static const float longest_move = 1;

typedef struct walk_bench {
    level *map;
    detour *peer;
    float starts[2 * ITEMS][3]; /* Those that are timed, then those that warm up. */
    float targets[2 * ITEMS][3];
    uint32_t polygons[2 * ITEMS];
    uint32_t memories[2 * ITEMS][SL_MEMORY_WORDS];
    sl_walk_result result;
    float ends[RIVALS][ITEMS][3];
    size_t asked, reached, differences;
} walk_bench;

static sl_walk_query query_for(const walk_bench *bench, size_t first) {
    return (sl_walk_query){.starts = bench->starts[first],
                           .targets = bench->targets[first],
                           .count = ITEMS,
                           .step = walker.step,
                           .height = walker.height,
                           .radius = walker.radius,
                           .max_slope_degrees = {true, walker.max_slope_degrees},
                           .slide = true,
                           .memories = bench->memories[first]};
}

static void walk(walk_bench *bench, const sl_walk_query *query) {
    sl_error error;
    must(sl_world_walk(bench->map->world, bench->map->scratch, query, &bench->result, &error),
         &error);
}

/* Gives each bot the memory of having stood at its start. */
static void remember_starts(walk_bench *bench, size_t first) {
    sl_walk_query query = query_for(bench, first);
    query.targets = query.starts;
    query.memories = NULL;
    query.remember = true;
    walk(bench, &query);
    memcpy(bench->memories[first], bench->result.memories, ITEMS * sizeof *bench->memories);
}

/* Detour can start only on its mesh, which keeps a radius from every wall and ledge. */
static void prepare(void *state) {
    walk_bench *bench = state;
    level *map = bench->map;
    for (size_t i = 0; i < 2 * ITEMS; i++) {
        float *start = bench->starts[i];
        do {
            places_pick(&map->standing, &map->random, start);
            start[1] -= (float)map->standing.eye_height;
            bench->polygons[i] = detour_polygon_at(bench->peer, start);
        } while (bench->polygons[i] == 0);
        float heading = rng_between(&map->random, 0, 4 * acos(0));
        float length = rng_between(&map->random, 0, longest_move);
        bench->targets[i][0] = start[0] + length * cosf(heading);
        bench->targets[i][1] = start[1];
        bench->targets[i][2] = start[2] + length * sinf(heading);
    }
    remember_starts(bench, 0);
    remember_starts(bench, ITEMS);
}

static void answer(walk_bench *bench, size_t rival, size_t first) {
    if (rival != OURS) {
        detour_walk(bench->peer, rival == DETOUR ? &bench->polygons[first] : NULL,
                    bench->starts[first], bench->targets[first], ITEMS, bench->ends[rival][0]);
        return;
    }
    sl_walk_query query = query_for(bench, first);
    walk(bench, &query);
}

static void take_turn(void *state, size_t rival) {
    answer(state, rival, 0);
}

static void warm_up(void *state, size_t rival) {
    answer(state, rival, ITEMS);
}

/* Detour stops a radius before a ledge, where we go up to it, and its heights are rough. */
static void compare(void *state) {
    walk_bench *bench = state;
    for (size_t i = 0; i < ITEMS; i++) {
        const float *ours = &bench->result.ends[3 * i];
        const float *theirs = bench->ends[DETOUR][i];
        bench->reached += bench->result.statuses[i] == SL_WALK_REACHED;
        bench->differences += !(hypotf(ours[0] - theirs[0], ours[2] - theirs[2]) <= walker.radius &&
                                fabsf(ours[1] - theirs[1]) <= walker.step);
    }
    bench->asked += ITEMS;
}

static detour *bake(const oracle *reference) {
    float(*vertices)[3][3] = allocate(reference->triangle_count, sizeof *vertices);
    for (size_t i = 0; i < reference->triangle_count; i++) {
        memcpy(vertices[i], reference->triangles[i].vertices, sizeof *vertices);
    }
    detour *peer = detour_bake(vertices[0][0], reference->triangle_count, walker);
    free(vertices);
    if (!peer) {
        quit("Recast cannot bake a navigation mesh");
    }
    return peer;
}

figures row_walk(level *map) {
    if (strcmp(map->name, "nav_test.obj") != 0) {
        return (figures){0};
    }
    walk_bench *bench = allocate(1, sizeof *bench);
    bench->map = map;
    bench->peer = bake(&map->reference);
    const comparison match = {bench, ROUNDS, RIVALS, prepare, take_turn, compare, warm_up};
    double medians[RIVALS];
    figures found = comparison_run(&match, ITEMS, medians);
    if (50 * bench->differences > bench->asked) {
        quit("%zu of %zu walks end far from Detour's", bench->differences, bench->asked);
    }
    snprintf(found.remark, sizeof found.remark,
             "%.0f%% reached, %zu of %zu end apart; %.0f if Detour must find the start",
             100 * (double)bench->reached / (double)bench->asked, bench->differences, bench->asked,
             medians[DETOUR_SEARCHING] / ITEMS);
    detour_free(bench->peer);
    free(bench);
    return found;
}
