#include "bench/outdoors.h"

#include <math.h>
#include <string.h>

enum {
    ROUNDS = 7
};

outdoors *outdoors_create(size_t side, float reach) {
    outdoors *run = allocate(1, sizeof *run);
    run->field = landscape_create(&run->pool, side);
    run->reach = reach;
    sl_error error;
    must(sl_scratch_create(SL_VECTOR_AUTO, &run->scratch, &error), &error);
    return run;
}

void outdoors_build(outdoors *run, const sl_scene *scene) {
    sl_error error;
    double start = now_ns();
    must(sl_world_create(scene, &run->world, &error), &error);
    run->build_ns = now_ns() - start;
}

void outdoors_free(outdoors *run) {
    sl_scratch_destroy(run->scratch);
    sl_world_release(run->world);
    sl_pool_free(&run->pool);
    free(run);
}

static void prepare(void *state) {
    outdoors *run = state;
    for (size_t i = 0; i < 2 * OUTDOOR_ITEMS; i++) {
        float *origin = run->origins[i % 2][i / 2];
        float *target = run->targets[i % 2][i / 2];
        landscape_point(run->field, &run->random, NULL, 0, origin);
        if (run->kind == FLOORS) {
            origin[2] += run->lift;
            memcpy(target, origin, sizeof(float[3]));
            target[2] = sl_world_describe(run->world)->bounds.min[2] - 1;
        } else {
            landscape_point(run->field, &run->random, origin, run->reach, target);
        }
    }
}

static void answer(outdoors *run, size_t rival, const float *origins, const float *targets) {
    sl_error error;
    if (rival > 0) {
        embree_trace(run->peer, rival - 1, run->kind != ANY_LINES, origins, targets, OUTDOOR_ITEMS,
                     run->peer_fractions);
    } else if (run->kind == FLOORS) {
        sl_ground_query query = {.points = origins, .count = OUTDOOR_ITEMS};
        sl_ground_result result;
        must(sl_world_ground(run->world, run->scratch, &query, &result, &error), &error);
        run->statuses = result.statuses;
        run->values = result.heights;
    } else {
        sl_sight_query query = {.origins = origins,
                                .targets = targets,
                                .count = OUTDOOR_ITEMS,
                                .hits = run->kind == NEAREST_HITS};
        sl_sight_result result;
        must(sl_world_sight(run->world, run->scratch, &query, &result, &error), &error);
        run->statuses = result.statuses;
        run->values = result.fractions;
    }
}

static void take_turn(void *state, size_t rival) {
    outdoors *run = state;
    answer(run, rival, run->origins[0][0], run->targets[0][0]);
}

static void warm_up(void *state, size_t rival) {
    outdoors *run = state;
    answer(run, rival, run->origins[1][0], run->targets[1][0]);
}

static void compare(void *state) {
    outdoors *run = state;
    for (size_t i = 0; i < OUTDOOR_ITEMS; i++) {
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
    run->asked += OUTDOOR_ITEMS;
}

figures outdoors_compare(outdoors *run, ray_kind kind, embree *peer) {
    run->kind = kind;
    run->peer = peer;
    comparison match = {run, ROUNDS, 1 + EMBREE_MODES, prepare, take_turn, compare, warm_up};
    figures found = comparison_run(&match, OUTDOOR_ITEMS, NULL);
    if (1000 * run->differences > run->asked) {
        quit("%zu of %zu answers differ from Embree's", run->differences, run->asked);
    }
    snprintf(found.remark, sizeof found.remark, "%.0f%% %s, %zu of %zu differ",
             100 * (double)run->met / (double)run->asked, kind == FLOORS ? "found" : "blocked",
             run->differences, run->asked);
    embree_free(peer);
    return found;
}

void outdoors_print_times(outdoors *run) {
    for (run->kind = ANY_LINES; run->kind <= FLOORS; run->kind++) {
        comparison alone = {run, ROUNDS, 1, prepare, take_turn, .warm_up = warm_up};
        fprintf(stderr, " %10.1f", comparison_run(&alone, OUTDOOR_ITEMS, NULL).ours);
    }
    fputc('\n', stderr);
}
