/* A large height field against Embree, and how time and memory grow with one. */
#include "bench/embree.h"
#include "bench/landscape.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = 4097,
    ITEMS = 32768,
    ROUNDS = 7,
    SIGHT_REACH = 300,
};

typedef enum ray_kind {
    ANY_LINES,
    NEAREST_HITS,
    FLOORS,
} ray_kind;

typedef struct terrain {
    sl_pool pool;
    const sl_height_field *field;
    sl_world *world;
    sl_scratch *scratch;
    double build_ns;
    embree *peer;
    rng random;
    ray_kind kind;
    float origins[2][ITEMS][3]; /* Those that are timed, then those that warm up. */
    float targets[2][ITEMS][3];
    float peer_fractions[ITEMS];
    const uint8_t *statuses;
    const float *values; /* Fractions or heights, if the query gives them. */
    size_t asked, met, differences;
} terrain;

static terrain *terrain_create(size_t side) {
    terrain *run = allocate(1, sizeof *run);
    run->field = landscape_create(&run->pool, side);
    sl_object object = {.flags = SL_OBJECT_SOLID, .height_field = run->field};
    sl_error error;
    double start = now_ns();
    must(sl_world_create(&(sl_scene){.objects = &object, .object_count = 1}, &run->world, &error),
         &error);
    run->build_ns = now_ns() - start;
    must(sl_scratch_create(SL_VECTOR_AUTO, &run->scratch, &error), &error);
    return run;
}

static void terrain_free(terrain *run) {
    sl_scratch_destroy(run->scratch);
    sl_world_release(run->world);
    sl_pool_free(&run->pool);
    free(run);
}

static double bytes_a_sample(const terrain *run) {
    return (double)sl_world_bytes(run->world) / (double)(run->field->columns * run->field->rows);
}

static void prepare(void *state) {
    terrain *run = state;
    for (size_t i = 0; i < 2 * ITEMS; i++) {
        float *origin = run->origins[i % 2][i / 2];
        float *target = run->targets[i % 2][i / 2];
        landscape_point(run->field, &run->random, NULL, 0, origin);
        if (run->kind == FLOORS) {
            memcpy(target, origin, sizeof(float[3]));
            target[2] = sl_world_describe(run->world)->bounds.min[2] - 1;
        } else {
            landscape_point(run->field, &run->random, origin, SIGHT_REACH, target);
        }
    }
}

static void answer(terrain *run, size_t rival, const float *origins, const float *targets) {
    sl_error error;
    if (rival > 0) {
        embree_trace(run->peer, rival - 1, run->kind != ANY_LINES, origins, targets, ITEMS,
                     run->peer_fractions);
    } else if (run->kind == FLOORS) {
        sl_ground_query query = {.points = origins, .count = ITEMS};
        sl_ground_result result;
        must(sl_world_ground(run->world, run->scratch, &query, &result, &error), &error);
        run->statuses = result.statuses;
        run->values = result.heights;
    } else {
        sl_sight_query query = {.origins = origins,
                                .targets = targets,
                                .count = ITEMS,
                                .hits = run->kind == NEAREST_HITS};
        sl_sight_result result;
        must(sl_world_sight(run->world, run->scratch, &query, &result, &error), &error);
        run->statuses = result.statuses;
        run->values = result.fractions;
    }
}

static void take_turn(void *state, size_t rival) {
    terrain *run = state;
    answer(run, rival, run->origins[0][0], run->targets[0][0]);
}

static void warm_up(void *state, size_t rival) {
    terrain *run = state;
    answer(run, rival, run->origins[1][0], run->targets[1][0]);
}

static void compare(void *state) {
    terrain *run = state;
    for (size_t i = 0; i < ITEMS; i++) {
        bool met = run->statuses[i] == (run->kind == FLOORS ? SL_GROUND_FOUND : SL_SIGHT_BLOCKED);
        float fraction = run->values ? run->values[i] : run->peer_fractions[i];
        if (run->kind == FLOORS) {
            float top = run->origins[0][i][2];
            fraction = (top - fraction) / (top - run->targets[0][i][2]);
        }
        run->met += met;
        run->differences += met == (bool)isnan(run->peer_fractions[i]) ||
                            fabsf(fraction - run->peer_fractions[i]) > 1e-3F;
    }
    run->asked += ITEMS;
}

static figures bench(ray_kind kind) {
    terrain *run = terrain_create(SIDE);
    run->kind = kind;
    run->peer = embree_from_height_field(run->field, sl_scratch_vector_path(run->scratch));
    comparison match = {run, ROUNDS, 1 + EMBREE_MODES, prepare, take_turn, compare, warm_up};
    figures found = comparison_run(&match, ITEMS, NULL);
    if (1000 * run->differences > run->asked) {
        quit("terrain: %zu of %zu answers differ from Embree's", run->differences, run->asked);
    }
    snprintf(found.remark, sizeof found.remark, "%.2f bytes a sample, %.0f%% %s, %zu of %zu differ",
             bytes_a_sample(run), 100 * (double)run->met / (double)run->asked,
             kind == FLOORS ? "found" : "blocked", run->differences, run->asked);
    embree_free(run->peer);
    terrain_free(run);
    return found;
}

figures row_terrain(level *map) {
    (void)map;
    return bench(ANY_LINES);
}

figures row_terrain_hit(level *map) {
    (void)map;
    return bench(NEAREST_HITS);
}

figures row_terrain_ground(level *map) {
    (void)map;
    return bench(FLOORS);
}

figures row_terrain_growth(level *map) {
    (void)map;
    static const size_t sides[] = {1297, SIDE, 12957}; /* Each has ten times the samples. */
    fputs("      side build (ms)        MiB bytes each sight (ns)        hit     ground\n", stderr);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        terrain *run = terrain_create(sides[i]);
        fprintf(stderr, "%10zu %10.0f %10.1f %10.2f", sides[i], run->build_ns / 1e6,
                (double)sl_world_bytes(run->world) / (1 << 20), bytes_a_sample(run));
        for (run->kind = ANY_LINES; run->kind <= FLOORS; run->kind++) {
            comparison alone = {run, ROUNDS, 1, prepare, take_turn, .warm_up = warm_up};
            fprintf(stderr, " %10.1f", comparison_run(&alone, ITEMS, NULL).ours);
        }
        fputc('\n', stderr);
        terrain_free(run);
    }
    return (figures){0};
}
