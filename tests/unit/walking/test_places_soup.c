/* Snapped bodies and random points in made-up levels, against the oracle. */
#include "oracle/standing.h"
#include "places.h"
#include "site.h"
#include "support/check.h"

#include <string.h>

enum {
    NEARER_SAMPLES = 60,
    /* Many points of one centre come from a whole flood, and a few of each of many from walks. */
    MANY_POINTS = 6000,
    CENTERS = 40,
    FEW_POINTS = 12,
    CHECKED_POINTS = 60,
};

static void choose_body(level *map) {
    level_choose_walker(map);
    map->query.radius = map->size * rng_between(map->random, 0.15, 0.3);
    map->query.max_slope_degrees.value = rng_between(map->random, 30, 55);
}

/* Level ground with nothing near it is a place, unless a block stands on it. */
static bool is_plain_place(const level *map, oracle_point feet) {
    const sl_walk_query *body = &map->query;
    oracle_walker walker = level_walker(map);
    return oracle_wetness(&map->near, &walker, feet) == 0 &&
           oracle_level_gap(&map->near, feet, map->margin / 4, body->height + 2 * map->margin) >
               1.01 * body->radius + map->margin &&
           !oracle_is_between(&map->near, SL_OBJECT_BLOCKS_MOVEMENT, raised(map, feet, map->margin),
                              raised(map, feet, 9 * map->size));
}

static void check_none_nearer(level *map, double distance) {
    for (int i = 0; i < NEARER_SAMPLES; i++) {
        level_aim(map, (float)distance);
        oracle_floor floors[ORACLE_MAX_FLOORS];
        size_t count = oracle_ground(
            &map->near, &(sl_ground_query){.pick = SL_PICK_ALL, .max_slope_degrees = {true, 0}},
            map->target, floors);
        for (size_t j = 0; j < count; j++) {
            oracle_point feet = {map->target[0], map->target[1], floors[j].height};
            if (distance_between(feet, point_at(map->start)) < distance &&
                is_plain_place(map, feet)) {
                fail_msg("from %.9g,%.9g,%.9g, the body fits nearer, at %.9g,%.9g,%.9g",
                         map->start[0], map->start[1], map->start[2], feet.x, feet.y, feet.z);
            }
        }
    }
}

static void snap_bodies(double scale, double offset, uint64_t seed) {
    site made;
    level map;
    site_make(&made, scale, offset, seed);
    level_open(&map, &made.builder.scene, (float)(1.8 * scale), &made.random);
    for (size_t i = 0, count = level_step_count(150); i < count; i++) {
        choose_body(&map);
        level_start_anywhere(&map);
        level_aim(&map, map.size);
        level_start_at(&map, map.target);
        sl_snap_query query = snap_for(&map);
        query.through_walls = true;
        query.step = i % 2 ? map.query.step : 0;
        sl_snap_result result;
        assert_int_equal(sl_world_snap(map.world, map.scratch, &query, &result, NULL), SL_OK);
        assert_int_equal(result.statuses[0], SL_GROUND_FOUND);
        check_place(&map, result.points);
        /* The nearest is chosen by the point on the floor, and the feet may be over that. */
        sl_ground_query under = {result.points, .count = 1};
        oracle_floor floors[ORACLE_MAX_FLOORS];
        assert_int_equal(oracle_ground(&map.reference, &under, result.points, floors), 1);
        oracle_point floor = {result.points[0], result.points[1], floors[0].height};
        check_none_nearer(&map, distance_between(floor, point_at(map.start)) - 2 * map.margin);
    }
    level_close(&map);
    builder_free(&made.builder);
}

static void a_body_is_snapped_to_the_nearest_place(void **state) {
    snap_bodies(1, 0, 1);
    snap_bodies(0x1p-14, 0, 2);
    snap_bodies(0x1p14, 0, 3);
    snap_bodies(1, 2000, 4);
}

/* With a slack of 1, the raster holds more than the walker can reach, and with -1 less. */
static oracle_raster flood(const level *map, double distance, double slack) {
    const sl_walk_query *body = &map->query;
    double spacing = 0.6 * body->radius;
    oracle_walker walker = level_walker(map);
    walker.pace = spacing;
    walker.precision = map->margin;
    /* A body passes under what is lower than its head by less than its skin. */
    walker.height -= slack * walker.skin;
    walker.overhang = slack > 0 ? body->radius / 2 : 0;
    /* A walker keeps no distance from the second of two stairs. */
    oracle_raster raster = {point_at(map->start), distance + slack * spacing, spacing,
                            .clearance = body->radius - slack * spacing,
                            .knee = slack > 0 ? 2 * walker.step : 0.9 * walker.step};
    oracle_flood(&map->near, &walker, &raster);
    return raster;
}

static int cell_of(const oracle_raster *raster, double offset) {
    return (int)lround(offset / raster->spacing);
}

/* How many of a cell and its eight neighbours were reached at about a height. */
static int reached_around(const oracle_raster *raster, int column, int row, double height,
                          double margin) {
    int count = 0;
    for (int i = 0; i < 9; i++) {
        const oracle_raster_cell *cell =
            oracle_raster_at(raster, column + i % 3 - 1, row + i / 3 - 1);
        count += oracle_storey_near(cell, height, margin) >= 0;
    }
    return count;
}

static outcome outcome_at(oracle_point feet) {
    return (outcome){.end = {(float)feet.x, (float)feet.y, (float)feet.z}};
}

static void check_reachable(level *map, const oracle_raster *most, double distance,
                            const sl_random_points_result *result) {
    for (size_t i = 0; i < result->point_count; i++) {
        const float *feet = &result->points[3 * i];
        oracle_point offset = minus(point_at(feet), most->center);
        if (hypot(offset.x, offset.y) > distance ||
            reached_around(most, cell_of(most, offset.x), cell_of(most, offset.y), feet[2],
                           map->query.step + map->query.radius) == 0) {
            level_fail(map, "there is no way", outcome_at(point_at(feet)), (oracle_walk_end){0});
        }
        if (i < CHECKED_POINTS) {
            check_place(map, feet);
        }
    }
}

/* Whether there is a point within a cell and a half. */
static bool has_point_near(const level *map, const oracle_raster *raster, oracle_point feet,
                           const sl_random_points_result *result) {
    for (size_t i = 0; i < result->point_count; i++) {
        oracle_point offset = minus(point_at(&result->points[3 * i]), feet);
        if (fmax(fabs(offset.x), fabs(offset.y)) <= 1.5 * raster->spacing &&
            fabs(offset.z) <= map->query.step) {
            return true;
        }
    }
    return false;
}

/* Of the cells that are all places that can be reached, each must have its share of the points. */
static size_t check_even(const level *map, const oracle_raster *least,
                         const sl_random_points_result *result) {
    const float *points = result->points;
    size_t width = 2 * (size_t)least->half_width + 1;
    int(*tallies)[ORACLE_MAX_STOREYS] = calloc(width * width, sizeof *tallies);
    require(tallies);
    for (const float *feet = points; feet < points + 3 * result->point_count; feet += 3) {
        const oracle_raster_cell *cell =
            oracle_raster_at(least, cell_of(least, feet[0] - least->center.x),
                             cell_of(least, feet[1] - least->center.y));
        int storey = oracle_storey_near(cell, feet[2], map->query.step);
        if (storey >= 0) {
            tallies[cell - least->cells][storey]++;
        }
    }
    double cells = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < width * width; i++) {
        int column = (int)(i % width) - least->half_width;
        int row = (int)(i / width) - least->half_width;
        for (int j = 0; j < least->cells[i].count; j++) {
            oracle_point feet =
                plus(least->center, times(least->spacing, (oracle_point){column, row, 0}));
            feet.z = least->cells[i].heights[j];
            if (reached_around(least, column, row, feet.z, map->margin) == 9 &&
                oracle_level_gap(&map->near, feet, map->margin, map->query.height) >
                    map->query.radius + least->spacing) {
                if (result->point_count == MANY_POINTS && tallies[i][j] == 0 &&
                    !has_point_near(map, least, feet, result)) {
                    level_fail(map, "no point is near", outcome_at(feet), (oracle_walk_end){0});
                }
                cells++;
                sum += tallies[i][j];
                squares += tallies[i][j] * tallies[i][j];
            }
        }
    }
    /* Pearson's statistic, and five of its standard deviations. */
    bool has_samples = result->point_count == MANY_POINTS ? cells > 0 : sum > 0;
    if (has_samples && !(squares * cells / sum - sum <= cells + 5 * sqrt(2 * cells))) {
        level_fail(map, "the points are uneven", (outcome){0}, (oracle_walk_end){0});
    }
    free(tallies);
    return (size_t)cells;
}

static size_t check_random_points(level *map, uint64_t seed) {
    float centers[CENTERS][3];
    for (size_t i = 0; i < CENTERS; i++) {
        memcpy(centers[i], map->start, sizeof *centers);
    }
    sl_random_points_query query = random_points_for(map);
    query.centers = *centers;
    query.distance = 12 * map->query.radius;
    query.seed = seed;
    oracle_raster most = flood(map, query.distance, 1);
    oracle_raster least = flood(map, query.distance, -1);
    size_t cells = 0;
    for (int many = 0; many < 2; many++) {
        query.count = many ? 1 : CENTERS;
        query.points_each = many ? MANY_POINTS : FEW_POINTS;
        sl_random_points_result result;
        assert_int_equal(sl_world_random_points(map->world, map->scratch, &query, &result, NULL),
                         SL_OK);
        assert_int_equal(result.point_count, query.count * query.points_each);
        check_reachable(map, &most, query.distance, &result);
        cells = check_even(map, &least, &result);
    }
    free(most.cells);
    free(least.cells);
    return cells;
}

static void draw_points(double scale, double offset, uint64_t seed) {
    site made;
    level map;
    site_make(&made, scale, offset, seed);
    level_open(&map, &made.builder.scene, (float)(1.8 * scale), &made.random);
    size_t cells = 0;
    for (size_t i = 0, count = level_step_count(3); i < count; i++) {
        choose_body(&map);
        map.query.surface_count = 0;
        do {
            level_start_anywhere(&map);
        } while (!is_plain_place(&map, point_at(map.start)));
        cells += check_random_points(&map, i);
    }
    assert_true(cells > 100);
    level_close(&map);
    builder_free(&made.builder);
}

static void random_points_are_even_over_what_can_be_reached(void **state) {
    draw_points(1, 0, 5);
    draw_points(0x1p-14, 0, 6);
    draw_points(1, 2000, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_is_snapped_to_the_nearest_place),
        cmocka_unit_test(random_points_are_even_over_what_can_be_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
