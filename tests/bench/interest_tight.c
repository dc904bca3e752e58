/* Of the pairs for which dense sampling finds no clear line, how many interest hides. */
#include "bench/embree.h"
#include "bench/interest_session.h"
#include "bench/rows.h"

#include <math.h>

enum {
    SAMPLED_TICKS = 32,
    FIRST_SAMPLED_TICK = 32,
    PAIRS_A_TICK = 64,
    LINES_AT_ONCE = 100,
    LINES_FOR_A_PAIR = 1500,
};

/* Most values are at an end, since lines from there see the farthest around things. */
static float share_near_ends(rng *random) {
    return fminf(1, fmaxf(0, rng_between(random, -0.75, 1.75)));
}

static void sample_point(rng *random, const sl_box *box, const float *position,
                         const float *velocity, float lookahead, float point[3]) {
    float seconds = lookahead * share_near_ends(random);
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] = position[axis] + velocity[axis] * seconds + box->min[axis] +
                      share_near_ends(random) * (box->max[axis] - box->min[axis]);
    }
}

static bool has_clear_line(const embree *peer, rng *random, const runners *bodies, size_t tick,
                           const sl_interest_query *query, size_t viewer, size_t mover) {
    float margin = query->margin;
    sl_box eye = {{-margin, -margin, -margin}, {margin, margin, margin}};
    for (size_t done = 0; done < LINES_FOR_A_PAIR; done += LINES_AT_ONCE) {
        float origins[LINES_AT_ONCE][3], targets[LINES_AT_ONCE][3], fractions[LINES_AT_ONCE];
        for (size_t i = 0; i < LINES_AT_ONCE; i++) {
            sample_point(random, &eye, &query->eyes[3 * viewer], &query->velocities[3 * viewer],
                         query->lookahead, origins[i]);
            sample_point(random, &bodies->body, runners_at(bodies, bodies->feet, tick) + 3 * mover,
                         &query->velocities[3 * mover], query->lookahead, targets[i]);
        }
        embree_trace(peer, EMBREE_MODES - 1, false, *origins, *targets, LINES_AT_ONCE, fractions);
        for (size_t i = 0; i < LINES_AT_ONCE; i++) {
            if (isnan(fractions[i])) {
                return true;
            }
        }
    }
    return false;
}

static bool is_sent(const sl_interest_result *whole, size_t viewer, size_t mover) {
    bool sent = false;
    for (size_t i = whole->first_entered[viewer]; i < whole->first_entered[viewer + 1]; i++) {
        sent |= whole->entered[i] == mover;
    }
    return sent;
}

/* Ours is the number of pairs with no clear line, and the peer is the number of those hidden. */
static figures count_hidden(level *map, const runners *bodies, sl_interest_query options) {
    size_t triangle_count;
    float *vertices = opaque_vertices(&map->reference, &triangle_count);
    embree *peer =
        embree_from_vertices(vertices, triangle_count, sl_scratch_vector_path(map->scratch));
    sl_instance *instance;
    sl_error error;
    must(sl_instance_create(map->world, NULL, &instance, &error), &error);
    options.whole = true;
    figures found = {.unit = "pairs"};
    size_t missed = 0;
    for (size_t tick = 0; tick < bodies->tick_count; tick++) {
        sl_movers_update update = runners_update(bodies, tick);
        sl_interest_query query = interest_query_at(bodies, options, tick);
        sl_update_result moved;
        sl_interest_result sets;
        must(sl_instance_set_movers(instance, map->scratch, &update, &moved, &error), &error);
        must(sl_instance_interest(instance, map->scratch, &query, &sets, &error), &error);
        for (size_t i = 0; tick >= FIRST_SAMPLED_TICK && i < PAIRS_A_TICK; i++) {
            size_t viewer = rng_below(&map->random, query.count);
            size_t mover = rng_below(&map->random, bodies->count);
            bool hidden = !is_sent(&sets, viewer, mover);
            bool clear = has_clear_line(peer, &map->random, bodies, tick, &query, viewer, mover);
            found.ours += !clear;
            found.peer += !clear && hidden;
            missed += clear && hidden;
        }
    }
    snprintf(found.remark, sizeof found.remark,
             "hides %.1f%%, and %zu for which Embree has a clear line",
             100 * found.peer / found.ours, missed);
    sl_instance_destroy(instance);
    embree_free(peer);
    free(vertices);
    return found;
}

figures row_interest_tight(level *map) {
    runners bodies = runners_create(map, CROWD_BODIES, FIRST_SAMPLED_TICK + SAMPLED_TICKS);
    figures found = count_hidden(map, &bodies, (sl_interest_query){.count = MATCH_PLAYERS});
    runners_destroy(&bodies);
    return found;
}

figures row_interest_tight_match(level *map) {
    runners bodies = runners_create(map, MATCH_PLAYERS, FIRST_SAMPLED_TICK + SAMPLED_TICKS);
    figures found = count_hidden(map, &bodies, interest_match_options(&bodies));
    runners_destroy(&bodies);
    return found;
}
