/* Where a walk comes within a margin of a limit, either answer is right. The oracle alone decides
 * which cases those are. It also walks with each limit moved by the margin either way, and a case
 * is discarded if its own walks then differ, or if it stood on a foothold shorter than the margin.
 * Every other case must match within one tolerance. */
#include "steps.h"

#include "level.h"
#include "support/check.h"

#include <sightline/formats.h>

/* Lengths are in the level's margins, which are 5 mm in a level in metres. */
enum {
    PLACE_MARGIN = 1,  /* For the line, sideways and at each end. */
    EDGE_MARGIN = 2,   /* For the ground's edges, and so for the width of cracks. */
    HEIGHT_MARGIN = 4, /* For the step, the drop and the height. */
    SAME_END = 12,     /* The oracle's ends differ if they are farther apart than this. */
    TOLERANCE = 2,
};

enum {
    MAX_DISCARDED_PERCENT = 15,
    STEPS_IN_A_ROW = 20, /* Then the walker starts somewhere else, with other limits. */
};

static const double slope_margin_degrees = 0.05;

static oracle_point heading_of(const level *map) {
    return unit(level_part(map, minus(point_at(map->target), point_at(map->start))));
}

static bool is_same_end(oracle_walk_end a, oracle_walk_end b, double distance) {
    return a.status == b.status && distance_between(a.point, b.point) <= distance;
}

/* With 1 each of its limits is looser, and with -1 tighter. */
static oracle_walker walker_off_by_margin(const level *map, int sign) {
    oracle_walker walker = level_walker(map);
    walker.step += sign * HEIGHT_MARGIN * map->margin;
    walker.drop += sign * HEIGHT_MARGIN * map->margin;
    walker.height -= sign * HEIGHT_MARGIN * map->margin;
    walker.wade += sign * map->margin / 4;
    walker.lava_wade += sign * map->margin / 4;
    walker.max_slope_degrees += sign * slope_margin_degrees;
    walker.overhang = sign > 0 ? EDGE_MARGIN * map->margin : 0;
    return walker;
}

static bool is_clear_cut(const level *map, oracle_walk_end usual, oracle_walk_end other) {
    return is_same_end(usual, other, SAME_END * map->margin) &&
           usual.run_count == other.run_count && usual.shortest_run >= PLACE_MARGIN * map->margin;
}

static bool is_near_a_limit(const level *map, oracle_walk_end usual) {
    oracle_point from = point_at(map->start);
    oracle_point to = point_at(map->target);
    oracle_point along = times(PLACE_MARGIN * map->margin, heading_of(map));
    oracle_walker walker = level_walker(map);
    for (int sign = -1; sign <= 1; sign += 2) {
        oracle_walker other = walker_off_by_margin(map, sign);
        oracle_point aside = times(sign, sideways(map, along));
        oracle_point ahead = times(sign, along);
        if (!is_clear_cut(
                map, usual,
                oracle_walk_line(&map->near, &other, plus(from, ahead), plus(to, ahead))) ||
            !is_clear_cut(
                map, usual,
                oracle_walk_line(&map->near, &walker, plus(from, aside), plus(to, aside)))) {
            return true;
        }
    }
    return false;
}

static bool is_obstructed(const level *map, oracle_walker walker, oracle_point from,
                          oracle_point move) {
    oracle_walk_end end = oracle_walk_line(&map->near, &walker, from, plus(from, move));
    return end.status != SL_WALK_REACHED || end.shortest_run < PLACE_MARGIN * map->margin;
}

/* Its rim touches something that it could not walk up to with the margin to spare, or a wall edge
 * on. Or else it is at the foot of a step or bevel, on which its rim would. */
static bool has_reason(const level *map, outcome wide) {
    oracle_walker walker = walker_off_by_margin(map, -1);
    oracle_point end = point_at(wide.end);
    oracle_point rim = times(-map->query.radius - 2 * map->margin, point_at(wide.normal));
    oracle_point aside = sideways(map, point_at(wide.normal));
    for (int side = -1; side <= 1; side++) {
        if (is_obstructed(map, walker, end, plus(rim, times(side * 2 * map->margin, aside)))) {
            return true;
        }
    }
    oracle_point knee = raised(map, plus(end, rim), walker.step);
    aside = times(8 * map->margin, aside);
    walker.step = walker.drop = map->margin / 4;
    return oracle_is_between(&map->near, SL_OBJECT_BLOCKS_MOVEMENT, plus(knee, aside),
                             minus(knee, aside)) ||
           is_obstructed(map, walker, end, times(8 * map->margin, heading_of(map)));
}

/* Whether some of the path is off the ground, and so over a gap. */
static bool crosses_a_gap(const level *map, const sl_walk_result *result) {
    oracle_walker walker = level_walker(map);
    for (size_t i = 1; i < result->point_count; i++) {
        oracle_point from = point_at(&result->points[3 * i - 3]);
        oracle_point way = minus(point_at(&result->points[3 * i]), from);
        int samples = (int)(level_distance(map, from, plus(from, way)) / map->margin);
        for (int j = 0; j < samples; j++) {
            oracle_point feet = plus(from, times((j + 0.5) / samples, way));
            if (oracle_footing(&map->near, &walker, feet, map->margin) == SL_WALK_NO_GROUND) {
                return true;
            }
        }
    }
    return false;
}

/* A walker with a radius ends where one without does, unless it is stopped sooner for a reason or
 * crosses a gap. Sliding takes it no farther from its target. */
static void check_radius_and_slide(const level *map, outcome thin) {
    sl_walk_query query = map->query;
    query.slide = false;
    sl_walk_result result = level_walk(map, &query);
    outcome wide = outcome_of(&result);
    oracle_walk_end other = {thin.status, .point = point_at(thin.end)};
    double shortfall = inner(minus(other.point, point_at(wide.end)), heading_of(map));
    double tolerance = TOLERANCE * map->margin;
    if (distance_between(point_at(wide.end), other.point) > tolerance &&
        !(shortfall > 0 && has_reason(map, wide)) && !crosses_a_gap(map, &result)) {
        level_fail(map, "the radius changed the walk", wide, other);
    }
    result = level_walk(map, &map->query);
    outcome slid = outcome_of(&result);
    oracle_point target = point_at(map->target);
    if (level_distance(map, point_at(slid.end), target) >
        level_distance(map, point_at(wide.end), target) + tolerance) {
        level_fail(map, "slid away", slid,
                   (oracle_walk_end){wide.status, .point = point_at(wide.end)});
    }
}

void check_random_steps(const sl_scene *scene, float size, size_t count, rng *random) {
    level map;
    level_open(&map, scene, size, random);
    count = level_step_count(count);
    size_t tally[SL_WALK_LIQUID + 1] = {0};
    size_t discarded = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % STEPS_IN_A_ROW == 0) {
            level_choose_walker(&map);
            level_start_anywhere(&map);
        }
        level_aim(&map, size * (rng_below(random, 4) ? 1.0F : 6.0F));
        oracle_walker walker = level_walker(&map);
        oracle_walk_end theirs =
            oracle_walk_line(&map.near, &walker, point_at(map.start), point_at(map.target));
        if (is_near_a_limit(&map, theirs)) {
            discarded++;
            continue;
        }
        sl_walk_query plain = map.query;
        plain.radius = 0;
        plain.slide = false;
        sl_walk_result result = level_walk(&map, &plain);
        outcome ours = outcome_of(&result);
        if (!is_same_end((oracle_walk_end){ours.status, .point = point_at(ours.end)}, theirs,
                         TOLERANCE * map.margin)) {
            level_fail(&map, "the oracle differs", ours, theirs);
        }
        tally[ours.status]++;
        check_radius_and_slide(&map, ours);
        /* A stop is within the margin of what caused it, so it would make a poor start. */
        if (ours.status == SL_WALK_REACHED && !level_start_at(&map, ours.end)) {
            level_start_anywhere(&map);
        }
    }
    printf("%zu steps: %zu reached, %zu wall, %zu ledge, %zu slope, %zu surface, %zu liquid; "
           "%zu discarded\n",
           count, tally[0], tally[1], tally[2], tally[3], tally[4], tally[SL_WALK_LIQUID],
           discarded);
    assert_true(tally[SL_WALK_REACHED] > count / 5 && tally[SL_WALK_WALL] > count / 100);
    assert_true(100 * discarded <= MAX_DISCARDED_PERCENT * count);
    level_close(&map);
}

void check_walking_in_file(const char *path, float size, size_t count) {
    sl_scene *scene;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    rng random = rng_seeded(4);
    check_random_steps(scene, size, count, &random);
    check_long_walks(scene, size, 5 * count, &random);
    check_random_snaps(scene, size, count / 5, &random);
    sl_scene_destroy(scene);
}
