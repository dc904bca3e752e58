/* Random updates to an instance, against a world rebuilt from nothing. */
#include "oracle/points.h"
#include "support/agree.h"
#include "support/match.h"
#include "support/paths.h"

#include <string.h>

enum {
    MATCHES = 6,
    TICKS = 12,
    ITEMS = 64,
    VIEWERS = 8,
};

typedef size_t tick_check(match *game, rng *random);

/* Returns the sum of what the checks return. */
static size_t play(uint64_t seed, tick_check *check) {
    rng random = rng_seeded(seed);
    size_t total = 0;
    for (int round = 0; round < MATCHES; round++) {
        match game;
        match_begin(&game, &random);
        for (int tick = 0; tick < TICKS; tick++) {
            for (uint32_t updates = rng_below(&random, 12); updates > 0; updates--) {
                match_update(&game, &random, scratch);
            }
            total += check(&game, &random);
        }
        match_end(&game);
    }
    return total;
}

static void fill_points(const match *game, rng *random, float *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        match_point(game, random, &points[3 * i]);
    }
}

static size_t thing_at(const int32_t *objects, const uint64_t *movers, size_t i) {
    return match_thing_of(objects[i], movers ? movers[i] : 0);
}

static void assert_same_triangle(const match *game, const match_snapshot *now,
                                 const oracle *reference, size_t thing, int32_t triangle,
                                 const oracle_triangle *expected) {
    assert_int_equal(now->objects[thing], expected->object);
    int32_t mesh = game->things[thing].mesh;
    if (mesh == SL_NONE) {
        assert_int_equal(triangle, SL_NONE);
        return;
    }
    const oracle_triangle *first = expected;
    while (first > reference->triangles && first[-1].object == expected->object) {
        first--;
    }
    assert_int_equal(triangle,
                     sl_world_describe(game->builder.world)->objects[mesh].first_triangle +
                         (expected - first));
}

static size_t check_sight(match *game, rng *random) {
    float ends[2][3 * ITEMS];
    fill_points(game, random, ends[0], ITEMS);
    fill_points(game, random, ends[1], ITEMS);
    size_t ignored = MATCH_OBJECTS + rng_below(random, MATCH_MOVERS);
    sl_sight_query query = {.origins = ends[0],
                            .targets = ends[1],
                            .count = ITEMS,
                            .layers = {true, 1 + rng_below(random, 7)},
                            .ignored = {(int32_t[]){(int32_t)rng_below(random, MATCH_OBJECTS)}, 1,
                                        (uint64_t[]){match_id(ignored)}, 1}};
    match without = *game;
    without.things[ignored].present = without.things[query.ignored.objects[0]].present = false;
    match_snapshot now;
    match_snap(&without, false, &now);
    oracle reference = oracle_create(&now.builder.scene);
    sl_sight_query with_doors = query;
    with_doors.shut = (sl_doors){.portals = now.shut, .portal_count = now.shut_count};
    const sl_world *world = sl_instance_world(game->instance);
    sl_sight_result result;
    assert_int_equal(sl_world_sight(world, scratch, &query, &result, NULL), SL_OK);
    assert_sight_agrees(&reference, &with_doors, &result);

    bool shut[4 * MAZE_MAX_DOORS] = {0};
    for (size_t i = 0; i < now.shut_count; i++) {
        shut[now.shut[i]] = true;
    }
    size_t on_moved = 0;
    query.hits = true;
    assert_int_equal(sl_world_sight(world, scratch, &query, &result, NULL), SL_OK);
    for (size_t i = 0; i < ITEMS; i++) {
        oracle_hit hit =
            oracle_sight(&reference, &ends[0][3 * i], &ends[1][3 * i], query.layers.value, shut);
        assert_int_equal(result.statuses[i], hit.status);
        if (hit.triangle) {
            assert_near(result.fractions[i], hit.fraction, 0);
            assert_int_equal(result.doors[i], hit.triangle->door);
            assert_int_equal(result.surfaces[i], match_surface(hit.triangle->surface));
        }
        if (hit.triangle && hit.triangle->door == SL_NONE) {
            size_t thing = thing_at(result.objects, result.movers, i);
            assert_same_triangle(game, &now, &reference, thing, result.triangles[i], hit.triangle);
            on_moved += game->things[thing].changed;
        }
    }
    oracle_destroy(&reference);
    builder_free(&now.builder);
    return on_moved;
}

static size_t check_ground(match *game, rng *random) {
    match_snapshot now;
    match_snap(game, false, &now);
    oracle reference = oracle_create(&now.builder.scene);
    float points[3 * ITEMS];
    fill_points(game, random, points, ITEMS);
    sl_ground_query query = {.points = points,
                             .count = ITEMS,
                             .pick = (sl_ground_pick)rng_below(random, 4),
                             .below = {rng_below(random, 4) == 0, 5},
                             .max_slope_degrees = {rng_below(random, 4) == 0, 50},
                             .layers = {rng_below(random, 2), 1 + rng_below(random, 7)},
                             .ids = true};
    sl_ground_result result;
    assert_int_equal(
        sl_world_ground(sl_instance_world(game->instance), scratch, &query, &result, NULL), SL_OK);
    size_t on_moved = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        oracle_floor floors[ORACLE_MAX_FLOORS];
        size_t count = oracle_ground(&reference, &query, &points[3 * i], floors);
        size_t first = result.first_floors ? result.first_floors[i] : i;
        assert_int_equal(result.statuses[i], count > 0 ? SL_GROUND_FOUND : SL_GROUND_NONE);
        assert_true(!result.first_floors || result.first_floors[i + 1] == first + count);
        for (size_t j = 0; j < count; j++) {
            size_t thing = thing_at(result.objects, result.movers, first + j);
            const oracle_triangle *expected = &reference.triangles[floors[j].triangle];
            assert_near(result.heights[first + j], floors[j].height, 0);
            assert_int_equal(result.surfaces[first + j], match_surface(expected->surface));
            assert_same_triangle(game, &now, &reference, thing, result.triangles[first + j],
                                 expected);
            on_moved += game->things[thing].changed;
        }
    }
    oracle_destroy(&reference);
    builder_free(&now.builder);
    return on_moved;
}

static void mark_things(const sl_object_lists *listed, size_t view, bool things[MATCH_THINGS],
                        bool value) {
    for (uint32_t i = listed->first_objects[view]; i < listed->first_objects[view + 1]; i++) {
        assert_true(things[listed->objects[i]] != value);
        things[listed->objects[i]] = value;
    }
    for (uint32_t i = listed->first_movers[view]; i < listed->first_movers[view + 1]; i++) {
        assert_true(things[match_thing_of(SL_MOVER, listed->movers[i])] != value);
        things[match_thing_of(SL_MOVER, listed->movers[i])] = value;
    }
}

static void assert_explained(const match *game, sl_visible_query view, size_t thing, bool seen) {
    sl_explain_query query = {view, thing < MATCH_OBJECTS ? (int32_t)thing : SL_MOVER,
                              .mover = match_id(thing)};
    sl_explain_result result;
    sl_status status =
        sl_world_explain(sl_instance_world(game->instance), scratch, &query, &result, NULL);
    bool known = thing < MATCH_OBJECTS || game->things[thing].present;
    assert_int_equal(status, known ? SL_OK : SL_NOT_FOUND);
    assert_int_equal(known && result.verdict == SL_VERDICT_VISIBLE, seen);
}

static size_t check_views(match *game, rng *random) {
    match_snapshot now;
    match_snap(game, true, &now);
    builder_world(&now.builder);
    oracle reference = oracle_create(&now.builder.scene);
    size_t moved_seen = 0;
    for (int view = 0; view < 2 * VIEWERS; view++) {
        sl_visible_query query = {.camera = maze_camera(&game->building, random),
                                  .layers = {true, 1 + rng_below(random, 7)}};
        query.camera.kind = view % 4 ? SL_CAMERA_PERSPECTIVE : SL_CAMERA_ALL_ROUND;
        sl_views_query one = {.cameras = {query.camera, .count = 1}, .layers = query.layers};
        sl_views_result live;
        assert_int_equal(
            sl_world_views(sl_instance_world(game->instance), scratch, &one, &live, NULL), SL_OK);
        bool seen[MATCH_THINGS] = {0};
        mark_things(&live.seen, 0, seen, true);
        size_t thing = rng_below(random, MATCH_THINGS);
        assert_explained(game, query, thing, seen[thing]);

        query.shut = (sl_doors){.portals = now.shut, .portal_count = now.shut_count};
        sl_visible_result rebuilt;
        assert_int_equal(sl_world_visible(now.builder.world, scratch, &query, &rebuilt, NULL),
                         SL_OK);
        int32_t starts[ORACLE_MAX_STARTS];
        if (view % 4 && oracle_start(&reference, point_at(query.camera.eye), starts) == 1) {
            assert_visible_agrees(&reference, &query, &rebuilt, false);
        }
        for (size_t i = 0; i < MATCH_THINGS; i++) {
            assert_int_equal(seen[i], lists(rebuilt.objects, rebuilt.object_count, now.objects[i]));
            moved_seen += seen[i] && game->things[i].changed;
        }
    }
    oracle_destroy(&reference);
    builder_free(&now.builder);
    return moved_seen;
}

static void sight_follows_the_updates(void **state) {
    assert_true(play(8, check_sight) > MATCHES * TICKS);
}

static void ground_follows_the_updates(void **state) {
    assert_true(play(9, check_ground) > MATCHES * TICKS);
}

static void views_follow_the_updates(void **state) {
    assert_true(play(10, check_views) > MATCHES * TICKS * VIEWERS);
}

static void what_entered_and_left_adds_up_to_the_view(void **state) {
    rng random = rng_seeded(11);
    match game;
    match_begin(&game, &random);
    bool known[VIEWERS][MATCH_THINGS] = {{0}};
    const uint64_t viewers[VIEWERS] = {7, 0, UINT64_MAX, 3, 1ULL << 40, 9, 2, 100};
    size_t left = 0;
    for (int tick = 0; tick < 100; tick++) {
        match_update(&game, &random, scratch);
        if (sl_instance_count(game.instance).viewers == 0) {
            memset(known, 0, sizeof known);
        }
        float eyes[3 * VIEWERS];
        fill_points(&game, &random, eyes, VIEWERS);
        size_t forgotten = rng_below(&random, VIEWERS);
        memset(known[forgotten], 0, sizeof known[forgotten]);
        sl_watch_query query = {{.cameras = {{.kind = SL_CAMERA_ALL_ROUND}, VIEWERS, .eyes = eyes}},
                                viewers,
                                &viewers[forgotten],
                                1,
                                false};
        sl_watch_result changes;
        assert_int_equal(sl_instance_watch(game.instance, scratch, &query, &changes, NULL), SL_OK);
        for (size_t i = 0; i < VIEWERS; i++) {
            mark_things(&changes.entered.seen, i, known[i], true);
            mark_things(&changes.left, i, known[i], false);
        }
        left += changes.left.first_movers[VIEWERS];
        sl_views_result whole;
        assert_int_equal(
            sl_world_views(sl_instance_world(game.instance), scratch, &query.views, &whole, NULL),
            SL_OK);
        for (size_t i = 0; i < VIEWERS; i++) {
            bool seen[MATCH_THINGS] = {0};
            mark_things(&whole.seen, i, seen, true);
            assert_memory_equal(seen, known[i], sizeof seen);
        }
    }
    assert_true(left > 100);
    match_end(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_follows_the_updates),
        cmocka_unit_test(ground_follows_the_updates),
        cmocka_unit_test(views_follow_the_updates),
        cmocka_unit_test(what_entered_and_left_adds_up_to_the_view),
    };
    return run_on_every_path(tests);
}
