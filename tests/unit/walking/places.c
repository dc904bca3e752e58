#include "places.h"

#include "oracle/standing.h"
#include "support/check.h"

void check_place(level *map, const float feet[3]) {
    const sl_walk_query *body = &map->query;
    oracle_point point = point_at(feet);
    double gap = oracle_capsule_gap(&map->reference, point, body->radius, body->height);
    if (gap < -map->margin / 4 || gap > map->margin) {
        fail_msg("a capsule of %.9g by %.9g at %.9g,%.9g,%.9g is %g from the nearest face",
                 body->radius, body->height, feet[0], feet[1], feet[2], gap);
    }
    assert_false(level_is_well_in_liquid(map, feet));
    sl_sweep_query query = {feet, feet, 1, .radius = body->radius, .height = body->height};
    sl_sweep_result result;
    assert_int_equal(sl_world_sweep(map->world, map->second_scratch, &query, &result, NULL), SL_OK);
    if (result.statuses[0] != SL_SWEEP_CLEAR) {
        fail_msg("a sweep finds that a capsule of %.9g by %.9g does not fit at %.9g,%.9g,%.9g",
                 body->radius, body->height, feet[0], feet[1], feet[2]);
    }
    sl_move_query rest = {feet,
                          (const float[3]){0},
                          1,
                          body->radius,
                          body->height,
                          .step = body->step,
                          .max_slope_degrees = body->max_slope_degrees};
    sl_move_result moved;
    assert_int_equal(sl_world_move(map->world, map->second_scratch, &rest, &moved, NULL), SL_OK);
    if (moved.statuses[0] != SL_MOVE_GROUNDED ||
        distance_between(point_at(moved.feet), point) > map->margin + body->radius / 100) {
        fail_msg("a capsule of %.9g by %.9g at %.9g,%.9g,%.9g moves to %.9g,%.9g,%.9g, with %d",
                 body->radius, body->height, feet[0], feet[1], feet[2], moved.feet[0],
                 moved.feet[1], moved.feet[2], moved.statuses[0]);
    }
}

sl_snap_query snap_for(const level *map) {
    const sl_walk_query *body = &map->query;
    return (sl_snap_query){map->start,
                           1,
                           .max_slope_degrees = body->max_slope_degrees,
                           .radius = body->radius,
                           .height = body->height,
                           .wade = body->wade,
                           .allow_lava = body->allow_lava};
}

sl_random_points_query random_points_for(const level *map) {
    const sl_walk_query *body = &map->query;
    return (sl_random_points_query){map->start,
                                    1,
                                    .step = body->step,
                                    .drop = body->drop,
                                    .height = body->height,
                                    .radius = body->radius,
                                    .max_slope_degrees = body->max_slope_degrees,
                                    .surfaces = body->surfaces,
                                    .surface_count = body->surface_count,
                                    .wade = body->wade,
                                    .allow_lava = body->allow_lava};
}
