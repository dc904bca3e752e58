/* Sight and ground against Embree. */
#include "bench/embree.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>

enum {
    ITEMS = 32768,
    ROUNDS = 11
};

typedef enum ray_kind {
    ANY_LINES,
    CLEAR_LINES,
    NEAREST_HITS,
    FLOORS,
} ray_kind;

typedef struct rays {
    level *map;
    ray_kind kind;
    embree *peer;
    float origins[3 * 2 * ITEMS]; /* Those that are timed, then those that warm up. */
    float targets[3 * 2 * ITEMS];
    float peer_fractions[ITEMS];
    const uint8_t *statuses;
    const float *values; /* Fractions or heights, if the query gives them. */
    size_t asked, met, differences;
} rays;

static size_t up_of(const level *map) {
    return map->scene->up == SL_AXIS_Y ? 1 : 2;
}

static void prepare(void *state) {
    rays *run = state;
    if (run->kind == CLEAR_LINES) {
        level_clear_lines(run->map, run->origins, run->targets, 2 * ITEMS);
        return;
    }
    level_points(run->map, run->origins, 2 * ITEMS);
    level_points(run->map, run->targets, 2 * ITEMS);
    if (run->kind == FLOORS) {
        size_t up = up_of(run->map);
        memcpy(run->targets, run->origins, sizeof run->targets);
        for (size_t i = 0; i < 2 * ITEMS; i++) {
            run->targets[3 * i + up] = sl_world_describe(run->map->world)->bounds.min[up] - 1;
        }
    }
}

static void answer(rays *run, size_t rival, const float *origins, const float *targets) {
    sl_error error;
    if (rival > 0) {
        embree_trace(run->peer, rival - 1, run->kind >= NEAREST_HITS, origins, targets, ITEMS,
                     run->peer_fractions);
    } else if (run->kind == FLOORS) {
        sl_ground_query query = {.points = origins, .count = ITEMS};
        sl_ground_result result;
        must(sl_world_ground(run->map->world, run->map->scratch, &query, &result, &error), &error);
        run->statuses = result.statuses;
        run->values = result.heights;
    } else {
        sl_sight_query query = {.origins = origins,
                                .targets = targets,
                                .count = ITEMS,
                                .hits = run->kind == NEAREST_HITS};
        sl_sight_result result;
        must(sl_world_sight(run->map->world, run->map->scratch, &query, &result, &error), &error);
        run->statuses = result.statuses;
        run->values = result.fractions;
    }
}

static void take_turn(void *state, size_t rival) {
    rays *run = state;
    answer(run, rival, run->origins, run->targets);
}

static void warm_up(void *state, size_t rival) {
    rays *run = state;
    answer(run, rival, run->origins + 3 * ITEMS, run->targets + 3 * ITEMS);
}

static void compare(void *state) {
    rays *run = state;
    for (size_t i = 0; i < ITEMS; i++) {
        bool met = run->statuses[i] == (run->kind == FLOORS ? SL_GROUND_FOUND : SL_SIGHT_BLOCKED);
        float fraction = run->values ? run->values[i] : run->peer_fractions[i];
        if (run->kind == FLOORS) {
            float top = run->origins[3 * i + up_of(run->map)];
            fraction = (top - fraction) / (top - run->targets[3 * i + up_of(run->map)]);
        }
        run->met += met;
        run->differences += met == (bool)isnan(run->peer_fractions[i]) ||
                            fabsf(fraction - run->peer_fractions[i]) > 1e-3F;
    }
    run->asked += ITEMS;
}

static figures bench(level *map, ray_kind kind) {
    rays *run = allocate(1, sizeof *run);
    run->map = map;
    run->kind = kind;
    run->peer = embree_from_level(&map->reference,
                                  kind == FLOORS ? SL_OBJECT_GROUND : SL_OBJECT_BLOCKS_SIGHT,
                                  sl_scratch_vector_path(map->scratch));
    comparison match = {run, ROUNDS, 1 + EMBREE_MODES, prepare, take_turn, compare, warm_up};
    figures found = comparison_run(&match, ITEMS, NULL);
    /* Embree rounds, and has no rule for an end on a plane, so a few may differ. */
    if (1000 * run->differences > run->asked) {
        quit("%s: %zu of %zu answers differ from Embree's", map->name, run->differences,
             run->asked);
    }
    snprintf(found.remark, sizeof found.remark, "%.0f%% %s, %zu of %zu differ",
             100 * (double)run->met / (double)run->asked, kind == FLOORS ? "found" : "blocked",
             run->differences, run->asked);
    embree_free(run->peer);
    free(run);
    return found;
}

figures row_sight(level *map) {
    return bench(map, ANY_LINES);
}

figures row_sight_clear(level *map) {
    return bench(map, CLEAR_LINES);
}

figures row_hit(level *map) {
    return bench(map, NEAREST_HITS);
}

figures row_ground(level *map) {
    return bench(map, FLOORS);
}
