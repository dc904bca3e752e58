#include "build/occluders/trials.h"

#include "collide/tree_cast.h"

#include <stdlib.h>

enum {
    LINE_WORDS = SL_TRIAL_LINES / 64,
    /* A line that no chosen triangle stops yet counts for this many that one does. */
    NEW_LINE_WORTH = 16,
};

typedef struct line_set {
    uint64_t words[LINE_WORDS];
} line_set;

typedef struct candidate {
    line_set lines;
    uint32_t line_count;
    uint32_t score; /* An upper bound, since scores only fall. It is updated when it could win. */
} candidate;

struct sl_trials {
    const sl_world_data *world;
    candidate *candidates; /* By triangle. Zeros between trials. */
    uint32_t *met;
    size_t met_count;
    unsigned seed;
    sl_wave wave;
    sl_work work;
};

sl_trials *sl_trials_create(sl_pool *pool, const sl_world_data *world) {
    sl_trials *trials = sl_pool_allocate(pool, 1, sizeof *trials);
    if (!trials) {
        return NULL;
    }
    size_t triangle_count = world->mesh.triangle_count;
    trials->world = world;
    trials->candidates = sl_pool_allocate(pool, triangle_count, sizeof *trials->candidates);
    trials->met = sl_pool_allocate(pool, triangle_count, sizeof *trials->met);
    return trials->candidates && trials->met ? trials : NULL;
}

/* Lets the line pass, so that it meets every triangle on its way. */
static bool note_crossing(const void *context, size_t line, uint32_t triangle) {
    sl_trials *trials = *(sl_trials *const *)context;
    candidate *crossed = &trials->candidates[triangle];
    if (crossed->line_count++ == 0) {
        trials->met[trials->met_count++] = triangle;
    }
    crossed->lines.words[line / 64] |= (uint64_t)1 << line % 64;
    crossed->score += NEW_LINE_WORTH + 1;
    return false;
}

static void send_lines(sl_trials *trials, const sl_point_run ends[2]) {
    float points[2][3 * SL_TRIAL_LINES];
    for (size_t end = 0; end < 2; end++) {
        for (size_t i = 0; i < SL_TRIAL_LINES; i++) {
            size_t drawn = (size_t)rand_r(&trials->seed) % ends[end].count;
            memcpy(&points[end][3 * i], ends[end].points[drawn], sizeof(float[3]));
        }
    }
    const sl_world_data *world = trials->world;
    sl_tree_cast cast = {{points[0], 3, points[1], SL_TRIAL_LINES},
                         &world->placed_static,
                         &world->mesh.trees[SL_SIGHT_TREE],
                         UINT32_MAX,
                         note_crossing,
                         NULL,
                         &trials,
                         &trials->work};
    uint8_t statuses[SL_TRIAL_LINES] = {0};
    /* On one path, so that every machine builds the same cache. */
    sl_any_hit_portable(&cast, &trials->wave, statuses);
}

static uint32_t count_new_lines(const candidate *one, const line_set *stopped) {
    int count = 0;
    for (size_t i = 0; i < LINE_WORDS; i++) {
        count += __builtin_popcountll(one->lines.words[i] & ~stopped->words[i]);
    }
    return (uint32_t)count;
}

/* Returns its place among those met. */
static size_t find_best(sl_trials *trials, const line_set *stopped) {
    size_t best = 0;
    uint32_t best_score = 0;
    for (size_t i = 0; i < trials->met_count; i++) {
        candidate *one = &trials->candidates[trials->met[i]];
        if (one->score > best_score) {
            one->score = NEW_LINE_WORTH * count_new_lines(one, stopped) + one->line_count;
        }
        if (one->score > best_score) {
            best_score = one->score;
            best = i;
        }
    }
    return best;
}

sl_trial_outcome sl_trials_run(sl_trials *trials, sl_point_run from, sl_point_run to) {
    send_lines(trials, (sl_point_run[2]){from, to});
    sl_trial_outcome outcome = {.steps = trials->work.steps};
    line_set stopped = {{0}};
    while (outcome.count < SL_BVH_WIDTH && trials->met_count > 0) {
        uint32_t *best = &trials->met[find_best(trials, &stopped)];
        candidate *chosen = &trials->candidates[*best];
        uint32_t gain = count_new_lines(chosen, &stopped);
        /* A triangle was met because it stops one line, so only the others predict new ones. */
        outcome.stopped += gain > 0 ? gain - 1 : 0;
        outcome.triangles[outcome.count++] = *best;
        for (size_t i = 0; i < LINE_WORDS; i++) {
            stopped.words[i] |= chosen->lines.words[i];
        }
        *chosen = (candidate){0};
        *best = trials->met[--trials->met_count];
    }
    while (trials->met_count > 0) {
        trials->candidates[trials->met[--trials->met_count]] = (candidate){0};
    }
    return outcome;
}
