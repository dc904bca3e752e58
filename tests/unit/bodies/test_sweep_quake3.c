/* A player's box through OpenArena's maps, beside a plain trace through their brushes. */
#include "oracle/places.h"
#include "support/files.h"
#include "unit/formats/raw_map.h"
#include "unit/walking/fixture.h"

#include <sightline/formats.h>

enum {
    SWEEPS = 1000,
    CONTENTS = RAW_SOLID | RAW_PLAYER_CLIP,
};

static const float player[6] = {-15, -15, -24, 15, 15, 32};

/* Two skins, and the distance over which the reader welds corners. */
static const double slack = 0.06;

typedef struct tally {
    size_t statuses[SL_SWEEP_INVALID + 1];
    size_t later;       /* Than the trace, at edges that have no bevel. */
    size_t unexplained; /* Stops at which the trace meets nothing. */
} tally;

static void compare(const raw_map *map, const float *from, const float *to,
                    const sl_sweep_result *result, tally *sum) {
    sl_sweep_status status = result->statuses[0];
    double fraction = status == SL_SWEEP_CLEAR ? 1 : result->fractions[0];
    double latest = raw_map_trace_box(map, from, to, player, CONTENTS, -slack);
    double earliest = raw_map_trace_box(map, from, to, player, CONTENTS, slack);
    if (fraction > latest && latest > 0) {
        sum->later++;
        for (int i = 0; i <= 32; i++) {
            double along = latest + (fraction - latest) * i / 32;
            float point[3];
            for (int axis = 0; axis < 3; axis++) {
                point[axis] = (float)(from[axis] + along * (to[axis] - from[axis]));
            }
            if (raw_map_box_overlaps(map, point, player, CONTENTS, -slack)) {
                fail_msg("%g,%g,%g,%g,%g,%g goes %g, but is in a brush at %g", from[0], from[1],
                         from[2], to[0], to[1], to[2], fraction, along);
            }
        }
    }
    if (latest == 0 && status != SL_SWEEP_INSIDE) {
        assert_false(raw_map_box_overlaps(map, from, player, CONTENTS, -slack));
    }
    sum->statuses[status]++;
    sum->unexplained +=
        status != SL_SWEEP_CLEAR && fraction < earliest && !raw_map_near_patch(map, result->points);
}

static void compare_in(const char *name) {
    const char *path = outside_path("SIGHTLINE_TEST_MAPS", name);
    raw_map map = raw_map_read(path);
    sl_scene *scene;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    const sl_world *world = load_world(path);
    oracle reference = oracle_create(scene);
    places standing = places_create(&reference);
    rng random = rng_seeded(3);
    /* The trace knows only the map's own brushes, and not those of its doors and lifts. */
    int32_t models[1024];
    sl_sweep_query query = {
        .count = 1, .box = player, .box_count = 6, .ignored = {.objects = models}};
    for (size_t i = 0; i < scene->object_count; i++) {
        if (strncmp(scene->objects[i].name, "func_", 5) == 0) {
            require(query.ignored.object_count < COUNT_OF(models));
            models[query.ignored.object_count++] = (int32_t)i;
        }
    }
    tally sum = {0};
    float from[3], to[3];
    query.origins = from;
    query.targets = to;
    for (int i = 0; i < SWEEPS; i++) {
        if (i % 4 == 0) {
            places_pick(&standing, &random, from);
            from[rng_below(&random, 3)] += i % 8 ? 0 : rng_between(&random, -150, 150);
        }
        for (int axis = 0; axis < 3; axis++) {
            to[axis] = from[axis] + (rng_below(&random, 4) ? rng_between(&random, -200, 200) : 0);
        }
        sl_sweep_result result;
        assert_ok(sl_world_sweep(world, scratch, &query, &result, &error), &error);
        compare(&map, from, to, &result, &sum);
        for (int axis = 0; axis < 3 && result.statuses[0] == SL_SWEEP_BLOCKED; axis++) {
            from[axis] += result.fractions[0] * (to[axis] - from[axis]);
        }
    }
    printf("%zu of %d go farther than the trace\n", sum.later, SWEEPS);
    assert_in_range(sum.later, 0, SWEEPS / 20);
    assert_int_equal(sum.unexplained, 0);
    for (int status = 0; status <= SL_SWEEP_INSIDE; status++) {
        assert_true(sum.statuses[status] > 0);
    }
    places_destroy(&standing);
    oracle_destroy(&reference);
    sl_scene_destroy(scene);
    free(map.data);
}

static void a_box_stops_where_a_brush_trace_does(void **state) {
    compare_in(*state);
}

/* Arguments name other maps. */
int main(int argc, char **argv) {
    char *usual[] = {"oa_dm1.bsp", "oa_dm4.bsp", "wrackdm17.bsp"};
    char **names = argc > 1 ? argv + 1 : usual;
    int failures = sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) != SL_OK;
    for (size_t i = 0; i < (argc > 1 ? (size_t)argc - 1 : COUNT_OF(usual)); i++) {
        const struct CMUnitTest tests[] = {
            {names[i], a_box_stops_where_a_brush_trace_does, NULL, clear_scene, names[i]}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    sl_scratch_destroy(scratch);
    return failures != 0;
}
