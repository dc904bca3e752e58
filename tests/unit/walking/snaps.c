#include "steps.h"

#include "level.h"
#include "support/check.h"

enum {
    REACH_SIZES = 3,
    SAMPLES = 24, /* On each ground triangle that is nearer than the answer, and faces the point. */
};

static bool is_blocked(const level *map, oracle_point from, oracle_point to) {
    return oracle_is_between(&map->near, SL_OBJECT_BLOCKS_MOVEMENT, from, to);
}

/* Leaves out the last of the way, since the floor itself blocks movement. */
static bool is_hidden(const level *map, oracle_point from, oracle_point to, double short_by) {
    double length = distance_between(from, to);
    return length > short_by &&
           is_blocked(map, from, plus(to, times(short_by / length, minus(from, to))));
}

/* Still hidden with the line moved by the margin along any axis. The answer may lie in the plane
 * of a wall that is seen edge on, such as the side of its own box. */
static bool is_well_hidden(const level *map, oracle_point from, oracle_point to) {
    bool hidden = is_hidden(map, from, to, 2 * map->margin);
    for (int i = 0; i < 6 && hidden; i++) {
        oracle_point shift = times(i < 3 ? map->margin : -map->margin,
                                   (oracle_point){i % 3 == 0, i % 3 == 1, i % 3 == 2});
        oracle_point end = plus(to, shift);
        hidden = is_hidden(map, plus(from, shift), end, 2 * map->margin);
    }
    return hidden;
}

/* Clear of everything by the margin. */
static bool is_in_plain_view(const level *map, oracle_point from, oracle_point to) {
    oracle_point across = {2 * map->margin, 0, 0};
    bool is_clear = !is_hidden(map, from, to, map->margin / 64);
    for (int i = 0; i < 4 && is_clear; i++, across = sideways(map, across)) {
        is_clear =
            !is_blocked(map, from, raised(map, plus(to, across), 12 * map->margin)) &&
            !is_hidden(map, raised(map, plus(from, across), i % 2 ? map->margin : -map->margin), to,
                       map->margin / 64);
    }
    return is_clear;
}

static void fail_snap(const level *map, const char *why, oracle_point place) {
    fail_msg("%s: from %.9g,%.9g,%.9g at (%.9g, %.9g, %.9g)", why, map->start[0], map->start[1],
             map->start[2], place.x, place.y, place.z);
}

static void check_none_nearer(level *map, double distance) {
    oracle_point from = point_at(map->start);
    for (size_t i = 0; i < map->near.triangle_count; i++) {
        oracle one = map->near;
        one.triangles += i;
        one.triangle_count = 1;
        if (oracle_ground_distance(&one, from, 79.9) >= distance) {
            continue;
        }
        oracle_point corner = point_at(one.triangles->vertices[0]);
        if (inner(oracle_normal(one.triangles), minus(from, corner)) < 4 * map->margin) {
            continue;
        }
        oracle_point first = minus(point_at(one.triangles->vertices[1]), corner);
        oracle_point second =
            minus(point_at(one.triangles->vertices[2]), point_at(one.triangles->vertices[1]));
        for (int j = 0; j < SAMPLES; j++) {
            double across = sqrt((double)rng_between(map->random, 0, 1));
            double along = rng_between(map->random, 0, 1);
            oracle_point sample = plus(corner, times(across, plus(first, times(along, second))));
            if (distance_between(from, sample) < distance && is_in_plain_view(map, from, sample)) {
                fail_snap(map, "nearer ground is in view", sample);
            }
        }
    }
}

void check_random_snaps(const sl_scene *scene, float size, size_t count, rng *random) {
    level map;
    level_open(&map, scene, size, random);
    count = level_step_count(count);
    level_choose_walker(&map);
    size_t detours = 0;
    for (size_t i = 0; i < count; i++) {
        level_start_anywhere(&map);
        level_aim(&map, size);
        map.target[map.up] += size / 2;
        level_start_at(&map, map.target);
        sl_snap_query query = {map.start, 1, .distance = {true, REACH_SIZES * size},
                               .allow_lava = true};
        sl_snap_result result;
        assert_int_equal(sl_world_snap(map.world, map.scratch, &query, &result, NULL), SL_OK);
        bool found = result.statuses[0] == SL_GROUND_FOUND;
        double distance = found ? result.distances[0] : query.distance.value;
        oracle_point from = point_at(map.start);
        if (found && is_well_hidden(&map, from, point_at(result.points))) {
            fail_snap(&map, "the answer is hidden", point_at(result.points));
        }
        check_none_nearer(&map, distance - 2 * map.margin);
        detours += oracle_ground_distance(&map.near, from, 80) < distance - 2 * map.margin;
    }
    printf("%zu snaps: %zu passed over nearer ground\n", count, detours);
    level_close(&map);
}
