/* Each step starts where the last one ended, as a bot's do, so that walkers get into every corner.
 * No case is discarded. */
#include "steps.h"

#include "level.h"
#include "support/check.h"

#include <string.h>

enum {
    STEPS_IN_A_WALK = 250,
    WAYS_OUT = 32,
};

static void fail_at(const level *map, const char *why, outcome ours, oracle_point place) {
    level_fail(map, why, ours, (oracle_walk_end){ours.status, .point = place});
}

static bool is_blocked(const level *map, oracle_point from, oracle_point to) {
    return oracle_is_between(&map->near, SL_OBJECT_BLOCKS_MOVEMENT, from, to);
}

static void check_not_inside(const level *map, outcome ours) {
    oracle_point feet = point_at(ours.end);
    if (is_blocked(map, raised(map, feet, map->query.step + 2 * map->margin),
                   raised(map, feet, map->query.height - 2 * map->margin))) {
        fail_at(map, "inside a solid", ours, feet);
    }
}

/* A path's turns lie in the risers and edges that cause them. So the line is shortened a little at
 * a turn, and a crossing counts only if it is still there with the line moved a little each way. */
static bool passes_through(const level *map, oracle_point from, oracle_point to, bool turns_first,
                           bool turns_last) {
    oracle_point inset =
        times(fmin(4 * map->margin / distance_between(from, to), 0.5), minus(to, from));
    from = turns_first ? plus(from, inset) : from;
    to = turns_last ? minus(to, inset) : to;
    oracle_point across = {map->margin, 0, 0};
    bool passes = is_blocked(map, from, to);
    for (int i = 0; i < 4 && passes; i++, across = sideways(map, across)) {
        passes = is_blocked(map, plus(from, across), plus(to, across));
    }
    return passes;
}

/* The middle of the body is followed, since on a bevel the path may be a step from the feet. */
static void check_not_through(const level *map, const sl_walk_result *result) {
    const sl_walk_query *query = &map->query;
    outcome ours = outcome_of(result);
    require(result->point_count > 0);
    assert_memory_equal(&result->points[3 * result->point_count - 3], ours.end, sizeof ours.end);
    double middle = query->height / 2;
    oracle_point from = point_at(map->start);
    for (size_t i = 0; i < result->point_count; i++) {
        oracle_point to = point_at(&result->points[3 * i]);
        double climb = height_of(map, minus(to, from));
        double ramp = 6 * (level_distance(map, from, to) + map->margin);
        if (climb > 2 * query->step + ramp || -climb > query->drop.value + query->step + ramp) {
            fail_at(map, "too great a step", ours, from);
        }
        if (passes_through(map, raised(map, from, middle), raised(map, to, middle), i > 1,
                           i + 1 < result->point_count)) {
            fail_at(map, "through a solid", ours, from);
        }
        from = to;
    }
    if (level_distance(map, point_at(map->start), point_at(ours.end)) == 0 && !query->slide &&
        fabsf(map->start[map->up] - ours.end[map->up]) > map->margin) {
        fail_at(map, "changed height without moving", ours, point_at(map->start));
    }
}

/* Returns whether it stands on walkable ground itself, and not on a bevel or over a gap. */
static bool check_ground(const level *map, outcome ours) {
    oracle_walker walker = level_walker(map);
    walker.overhang = 0;
    walker.max_slope_degrees += 1e-4;
    oracle_point feet = point_at(ours.end);
    sl_walk_status footing = oracle_footing(&map->near, &walker, feet, map->margin / 4);
    if (footing == SL_WALK_REACHED) {
        sl_ground_result found;
        sl_ground_query query = {.points = ours.end, .count = 1};
        assert_int_equal(sl_world_ground(map->world, map->scratch, &query, &found, NULL), SL_OK);
        if (!(fabsf(found.heights[0] - ours.end[map->up]) <= map->margin / 4)) {
            fail_at(map, "the ground query differs", ours, feet);
        }
        return true;
    }
    walker.overhang = 2 * map->margin;
    bool is_over_gap = map->query.radius > 0 &&
                       !oracle_disc_fits(&map->near, &walker, feet,
                                         map->query.radius + 4 * map->margin, walker.drop);
    bool is_steep = footing == SL_WALK_SLOPE || footing == SL_WALK_WALL;
    bool has_aimed_there = ours.status == SL_WALK_REACHED || map->query.slide ||
                           level_distance(map, feet, point_at(map->start)) == 0;
    if (!is_over_gap && !(is_steep && has_aimed_there)) {
        fail_at(map, "not on allowed ground", ours, feet);
    }
    return false;
}

static bool can_leave(const level *map, const float start[3]) {
    sl_walk_query query = map->query;
    float target[3];
    query.starts = start;
    query.targets = target;
    query.slide = true;
    for (int i = 0; i < WAYS_OUT; i++) {
        double angle = 2 * acos(-1) * i / WAYS_OUT;
        memcpy(target, start, sizeof target);
        target[0] += (float)(map->size * cos(angle));
        target[3 - map->up] += (float)(map->size * sin(angle));
        sl_walk_result result = level_walk(map, &query);
        if (level_distance(map, point_at(result.ends), point_at(start)) > 4 * map->margin) {
            return true;
        }
    }
    return false;
}

static bool body_fits(const level *map) {
    oracle_point middle = raised(map, point_at(map->start), map->query.height / 2);
    oracle_point across = {map->query.radius, 0, 0};
    for (int i = 0; i < WAYS_OUT; i++) {
        double angle = 2 * acos(-1) * i / WAYS_OUT;
        oracle_point rim =
            plus(times(cos(angle), across), times(sin(angle), sideways(map, across)));
        if (is_blocked(map, middle, plus(middle, rim))) {
            return false;
        }
    }
    return true;
}

static void start_walk(level *map) {
    level_choose_walker(map);
    map->query.drop.value = rng_below(map->random, 4) ? map->query.drop.value : INFINITY;
    oracle_walker walker;
    int tries = 0;
    do {
        /* Some levels have next to no ground with the one surface that a walker may be given. */
        map->query.surface_count = ++tries < 10 ? map->query.surface_count : 0;
        level_start_anywhere(map);
        walker = level_walker(map);
    } while (oracle_footing(&map->near, &walker, point_at(map->start), map->margin) !=
                 SL_WALK_REACHED ||
             oracle_wetness(&map->near, &walker, point_at(map->start)) != 0 || !body_fits(map) ||
             !can_leave(map, map->start));
}

void check_long_walks(const sl_scene *scene, float size, size_t count, rng *random) {
    static const float reaches[] = {0.02F, 0.2F, 1, 1, 1, 6};
    level map;
    level_open(&map, scene, size, random);
    count = level_step_count(count);
    size_t reached = 0;
    size_t grounded = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % STEPS_IN_A_WALK == 0) {
            start_walk(&map);
        }
        level_aim(&map, size * reaches[rng_below(random, COUNT_OF(reaches))]);
        sl_walk_result result = level_walk(&map, &map.query);
        outcome ours = outcome_of(&result);
        if (ours.status > SL_WALK_SURFACE && ours.status != SL_WALK_LIQUID) {
            fail_at(&map, "lost the ground", ours, point_at(map.start));
        }
        check_not_through(&map, &result);
        check_not_inside(&map, ours);
        if (level_is_well_in_liquid(&map, ours.end)) {
            fail_at(&map, "in a liquid", ours, point_at(ours.end));
        }
        grounded += check_ground(&map, ours);
        if (!can_leave(&map, ours.end)) {
            fail_at(&map, "cannot leave", ours, point_at(ours.end));
        }
        reached += ours.status == SL_WALK_REACHED;
        level_start_at(&map, ours.end);
    }
    printf("%zu steps in long walks: %zu reached, %zu ended on a bevel or over a gap\n", count,
           reached, count - grounded);
    assert_true(reached > count / 5 && reached < count);
    assert_true(count - grounded <= count / 20);
    level_close(&map);
}
