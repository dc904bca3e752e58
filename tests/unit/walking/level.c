#include "level.h"

#include "fixture.h"
#include "support/check.h"

#include <string.h>

enum {
    PACES_IN_SIZE = 100,
    NEAR_SIZES = 12, /* Holds a walk of 6 each way, and the body, from a start within 3. */
};

void level_open(level *map, const sl_scene *scene, float size, rng *random) {
    *map = (level){.reference = oracle_create(scene),
                   .liquids = oracle_liquids_create(scene),
                   .near_centre.x = INFINITY,
                   .random = random,
                   .up = scene->up == SL_AXIS_Y ? 1 : 2,
                   .size = size};
    sl_error error;
    assert_ok(sl_world_create(scene, &map->world, &error), &error);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &map->scratch, &error), &error);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &map->second_scratch, &error), &error);
    const sl_description *description = sl_world_describe(map->world);
    double extent = fmax(size_of(description->bounds.min, 3), size_of(description->bounds.max, 3));
    map->margin = fmax(description->tolerance, 10 * oracle_slack(extent));
    map->standing = places_create(&map->reference);
}

void level_close(level *map) {
    free(map->near.triangles);
    oracle_liquids_destroy(&map->liquids);
    places_destroy(&map->standing);
    oracle_destroy(&map->reference);
    sl_scratch_destroy(map->scratch);
    sl_scratch_destroy(map->second_scratch);
    sl_world_release(map->world);
}

size_t level_step_count(size_t usual) {
    const char *chosen = getenv("SIGHTLINE_TEST_STEPS");
    return chosen ? strtoull(chosen, NULL, 10) : usual;
}

void level_choose_walker(level *map) {
    static const int32_t first_surface = 0;
    rng *random = map->random;
    float size = map->size;
    sl_walk_query *query = &map->query;
    *query = (sl_walk_query){.starts = map->start,
                             .targets = map->target,
                             .count = 1,
                             .surfaces = &first_surface,
                             .paths = true,
                             .ids = true};
    query->surface_count = rng_below(random, 6) == 0;
    query->step = size * rng_between(random, 0.1, 0.4);
    float most_drop = rng_below(random, 3) ? 0.5F : 4;
    query->drop = (sl_optional_float){true, size * rng_between(random, 0.1, most_drop)};
    query->height = size * rng_between(random, 0.85, 1.2);
    query->radius = rng_below(random, 2) ? size * rng_between(random, 0.05, 0.35) : 0;
    query->max_slope_degrees =
        (sl_optional_float){true, rng_below(random, 2) ? 90 : rng_between(random, 20, 60)};
    query->slide = rng_below(random, 2);
    query->wade = (sl_optional_float){query->step < 0.3F * size, query->step};
    query->allow_lava = query->height > 1.1F * size;
}

bool level_start_at(level *map, const float start[3]) {
    memmove(map->start, start, sizeof map->start);
    oracle_point feet = point_at(start);
    if (!(level_distance(map, feet, map->near_centre) <= 3 * map->size)) {
        free(map->near.triangles);
        map->near = oracle_around(&map->reference, feet, NEAR_SIZES * map->size);
        map->near_centre = feet;
    }
    return !oracle_is_between(&map->near, SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT,
                              raised(map, feet, map->margin / 4),
                              raised(map, feet, map->query.height));
}

void level_start_anywhere(level *map) {
    float start[3];
    oracle_walker walker = level_walker(map);
    do {
        places_pick(&map->standing, map->random, start);
        start[map->up] -= (float)map->standing.eye_height;
    } while (!level_start_at(map, start) ||
             oracle_footing(&map->near, &walker, point_at(start), map->margin) == SL_WALK_SLOPE);
}

void level_aim(level *map, float reach) {
    for (int axis = 0; axis < 3; axis++) {
        map->target[axis] = map->start[axis] + rng_between(map->random, -reach, reach);
    }
}

/* A walk with a path is taken in full. One without may be settled by a shorter proof. */
sl_walk_result level_walk(const level *map, const sl_walk_query *query) {
    sl_walk_query full = *query;
    full.remember = true;
    sl_walk_query quick = full;
    quick.paths = false;
    sl_walk_result result;
    sl_walk_result other;
    sl_error error;
    assert_ok(sl_world_walk(map->world, map->scratch, &full, &result, &error), &error);
    assert_ok(sl_world_walk(map->world, map->second_scratch, &quick, &other, &error), &error);
    assert_same_walks(&result, &other);
    return result;
}

outcome outcome_of(const sl_walk_result *result) {
    outcome got = {.status = result->statuses[0]};
    memcpy(got.end, result->ends, sizeof got.end);
    memcpy(got.normal, result->stop_normals, sizeof got.normal);
    return got;
}

oracle_walker level_walker(const level *map) {
    const sl_walk_query *query = &map->query;
    /* The step and the drop are met to within the world's tolerance. */
    double tolerance = sl_world_describe(map->world)->tolerance;
    return (oracle_walker){query->step + tolerance,
                           query->drop.value + tolerance,
                           query->height,
                           query->max_slope_degrees.value,
                           query->surfaces,
                           query->surface_count,
                           .pace = map->size / PACES_IN_SIZE,
                           .precision = map->margin / 32,
                           .overhang = map->margin / 32,
                           .skin = map->margin / 10,
                           .least_break = 2 * map->margin,
                           .liquids = &map->liquids,
                           .wade = query->wade.set ? query->wade.value + tolerance : INFINITY,
                           .lava_wade = query->allow_lava ? INFINITY : tolerance};
}

bool level_is_well_in_liquid(const level *map, const float feet[3]) {
    oracle_walker walker = level_walker(map);
    oracle_point across = {map->margin / 4, 0, 0};
    bool is_in = true;
    for (int i = 0; i < 4; i++, across = sideways(map, across)) {
        oracle_point moved = raised(map, plus(point_at(feet), across), map->margin / 2);
        is_in &= oracle_wetness(&map->reference, &walker, moved) != 0;
    }
    return is_in;
}

void level_fail(const level *map, const char *why, outcome ours, oracle_walk_end theirs) {
    const sl_walk_query *q = &map->query;
    fail_msg("%s: %.9g,%.9g,%.9g,%.9g,%.9g,%.9g with step %.9g, drop %.9g, height %.9g, radius "
             "%.9g, slope %g, slide %d, %zu surfaces: %d at (%.9g, %.9g, %.9g), against %d at "
             "(%.9g, %.9g, %.9g)",
             why, map->start[0], map->start[1], map->start[2], map->target[0], map->target[1],
             map->target[2], q->step, q->drop.value, q->height, q->radius,
             q->max_slope_degrees.value, q->slide, q->surface_count, ours.status, ours.end[0],
             ours.end[1], ours.end[2], theirs.status, theirs.point.x, theirs.point.y,
             theirs.point.z);
}
