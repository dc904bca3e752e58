/* Volumes: what locate, ground and move say of them, and which meshes make which volumes. */
#include "support/check.h"
#include "support/volumes.h"

#include <math.h>
#include <string.h>

enum {
    SCENES = 24,
    VOLUMES = 4,
    PIECES = 3, /* In each volume. */
    POINTS = 150,
};

/* The oracle has a piece's true shape, and the core its rounded corners. */
#define ROUNDING 1e-4

static scene_builder builder;
static sl_scratch *scratch;

static int set_up(void **state) {
    return sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL) != SL_OK;
}

static int tear_down(void **state) {
    sl_scratch_destroy(scratch);
    builder_free(&builder);
    builder = (scene_builder){0};
    return 0;
}

/* A bit for each volume of a list, which must rise. */
static unsigned bits_of(const int32_t *volumes, size_t count) {
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(bits >> volumes[i], 0);
        bits |= 1U << volumes[i];
    }
    return bits;
}

static unsigned touched(const float point[3], float radius, float height) {
    sl_locate_query query = {point, 1, radius, height};
    sl_locate_result result;
    sl_error error;
    assert_ok(sl_world_locate(builder.world, scratch, &query, &result, &error), &error);
    return bits_of(result.volumes, result.first_volumes[1]);
}

static unsigned passed(const sl_world *world, sl_move_query query) {
    sl_move_result result;
    sl_error error;
    query.count = 1;
    assert_ok(sl_world_move(world, scratch, &query, &result, &error), &error);
    return bits_of(result.volumes, result.first_volumes[1]);
}

static unsigned holding(float x, float y, float z) {
    return touched(FLOATS(x, y, z), 0, 0);
}

static sl_ground_result ground(const float *points, size_t count, sl_ground_pick pick) {
    sl_ground_query query = {points, count, pick, .liquids = true};
    sl_ground_result result;
    sl_error error;
    assert_ok(sl_world_ground(builder.world, scratch, &query, &result, &error), &error);
    return result;
}

/* Builds the world. NULL if it has no warning about a volume. */
static const char *volume_warning(void) {
    const sl_description *world = sl_world_describe(builder_world(&builder));
    for (size_t i = 0; i < world->warning_count; i++) {
        if (strstr(world->warnings[i], "volume")) {
            return world->warnings[i];
        }
    }
    return NULL;
}

static void turn_over(const sl_volume *volume, size_t triangle) {
    float *corners = (float *)volume->mesh.vertices + 9 * triangle;
    float second[3];
    memcpy(second, corners + 3, sizeof second);
    memcpy(corners + 3, corners + 6, sizeof second);
    memcpy(corners + 6, second, sizeof second);
}

/* Random scenes. */

/* Boxes on a grid share faces, edges and corners, as joined cubes and brushes do. */
static oracle_piece grid_piece(rng *random) {
    sl_box box;
    for (int i = 0; i < 3; i++) {
        box.min[i] = 2.0F * (float)rng_below(random, 3) - 4;
        box.max[i] = box.min[i] + 2.0F * (float)(1 + rng_below(random, 2));
    }
    return piece_of_box(box);
}

static void add_random_volumes(rng *random, bool on_grid, oracle_piece pieces[VOLUMES][PIECES]) {
    for (int volume = 0; volume < VOLUMES; volume++) {
        for (int i = 0; i < PIECES; i++) {
            pieces[volume][i] = on_grid ? grid_piece(random) : random_piece(random, 4);
        }
        sl_volume *added =
            builder_pieces(&builder, SL_VOLUME_WATER + (unsigned)volume, pieces[volume], PIECES);
        added->mesh.clockwise = rng_below(random, 2);
        for (size_t i = 0; i < PIECES && !on_grid; i++) {
            turn_over(added, 12 * i + rng_below(random, 12));
        }
    }
}

static void pick_point(rng *random, bool on_grid, float point[3]) {
    for (int i = 0; i < 3; i++) {
        point[i] = on_grid ? (float)rng_below(random, 11) - 5 : rng_between(random, -5, 5);
    }
}

static void points_and_bodies_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(16);
    size_t counts[2] = {0};
    for (int scene = 0; scene < SCENES; scene++) {
        bool on_grid = scene % 2;
        int up = 1 + scene / 2 % 2;
        oracle_piece pieces[VOLUMES][PIECES];
        builder.scene = (sl_scene){.up = up == 1 ? SL_AXIS_Y : SL_AXIS_Z};
        add_random_volumes(&random, on_grid, pieces);
        assert_null(volume_warning());
        for (int i = 0; i < POINTS; i++) {
            float point[3];
            pick_point(&random, on_grid, point);
            float radius = i % 2 ? 0 : rng_between(&random, 0, 1.5);
            float height = i % 3 ? 0 : rng_between(&random, 0, 6);
            unsigned found = touched(point, radius, height);
            for (int volume = 0; volume < VOLUMES; volume++) {
                double gap =
                    oracle_body_gap(pieces[volume], PIECES, point, point, radius, height, up);
                if (gap <= 0 || gap > ROUNDING) {
                    assert_int_equal(found >> volume & 1, gap <= 0);
                    counts[gap <= 0]++;
                }
            }
        }
    }
    assert_true(counts[0] > 2000 && counts[1] > 2000);
}

/* Nothing is in the way, so each goes straight. Most start and end outside every volume. */
static void moves_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(18);
    size_t counts[2] = {0};
    for (int scene = 0; scene < SCENES / 2; scene++) {
        int up = 1 + scene / 2 % 2;
        oracle_piece pieces[VOLUMES][PIECES];
        builder.scene = (sl_scene){.up = up == 1 ? SL_AXIS_Y : SL_AXIS_Z};
        add_random_volumes(&random, scene % 2, pieces);
        builder_world(&builder);
        for (int i = 0; i < POINTS / 3; i++) {
            float from[3], by[3], to[3];
            for (int axis = 0; axis < 3; axis++) {
                from[axis] = rng_between(&random, -12, 12);
                by[axis] = i % 4 || axis == up ? rng_between(&random, -5, 5) - 2 * from[axis] : 0;
                to[axis] = from[axis] + by[axis];
            }
            float radius = rng_between(&random, 0.02, 1);
            float height = 2 * radius + (i % 3 ? rng_between(&random, 0, 9) : 0);
            unsigned found = passed(builder.world,
                                    (sl_move_query){from, by, .radius = radius, .height = height});
            for (int volume = 0; volume < VOLUMES; volume++) {
                double gap = oracle_body_gap(pieces[volume], PIECES, from, to, radius, height, up);
                if (gap <= 0 || gap > ROUNDING + radius / 512) {
                    assert_int_equal(found >> volume & 1, gap <= 0);
                    counts[gap <= 0]++;
                }
            }
        }
    }
    assert_true(counts[0] > 400 && counts[1] > 400);
}

/* Returns whether the floor is wet. */
static bool check_floor(oracle_piece pieces[VOLUMES][PIECES], const float floor[3],
                        const sl_ground_result *result, size_t index) {
    const size_t liquids = VOLUMES - 1;
    int32_t expected = SL_NONE;
    for (int32_t volume = 0; volume < (int32_t)liquids; volume++) {
        bool wet = !isnan(oracle_surface_over(pieces[volume], PIECES, floor, 0.005, 2));
        expected = wet ? volume : expected;
    }
    double surface = oracle_surface_over((oracle_piece *)pieces, liquids * PIECES, floor, 0.005, 2);
    assert_int_equal(result->liquid_volumes[index], expected);
    assert_int_equal(result->liquids[index], expected + SL_VOLUME_WATER);
    if (expected == SL_NONE) {
        assert_true(isnan(result->liquid_heights[index]));
    } else {
        assert_near(result->liquid_heights[index], surface, 10 * ROUNDING);
    }
    return expected != SL_NONE;
}

static void liquids_over_floors_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(17);
    builder_floor(&builder, -9, 9, -9, 9, -2);
    builder_floor(&builder, -9, 0, -9, 9, 0);
    builder_ramp(&builder, -9, 9, 0, 9, 1, 4);
    size_t counts[2] = {0};
    for (int scene = 0; scene < SCENES; scene++) {
        oracle_piece pieces[VOLUMES][PIECES];
        builder.scene.volume_count = 0;
        add_random_volumes(&random, scene % 2, pieces);
        builder_world(&builder);
        float points[POINTS][3];
        for (int i = 0; i < POINTS; i++) {
            pick_point(&random, false, points[i]);
        }
        sl_ground_result result = ground((float *)points, POINTS, SL_PICK_ALL);
        for (int i = 0; i < POINTS; i++) {
            for (size_t j = result.first_floors[i]; j < result.first_floors[i + 1]; j++) {
                const float floor[3] = {points[i][0], points[i][1], result.heights[j]};
                counts[check_floor(pieces, floor, &result, j)]++;
            }
        }
    }
    assert_true(counts[0] > 1000 && counts[1] > 1000);
}

/* Particular shapes. */

static void ground_gives_the_liquid_of_each_points_own_floor(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_floor(&builder, 0, 10, 0, 2, 3); /* A pier that is level with the surface. */
    builder_box_volume(&builder, SL_VOLUME_WATER, (sl_box){{0, 0, 1}, {10, 10, 3}});
    builder_box_volume(&builder, SL_VOLUME_LAVA, (sl_box){{0, 0, 0}, {5, 10, 1}});
    builder_box_volume(&builder, SL_VOLUME_TRIGGER, (sl_box){{0, 0, 0}, {10, 10, 9}});
    builder_world(&builder);
    const float points[] = {NAN, 0, 0, 2, 5, 8, 2, 1, 8, 20, 0, 8, 7, 5, 8};
    sl_ground_result result = ground(points, 5, SL_PICK_HIGHEST);
    assert_memory_equal(result.liquids, ((uint8_t[]){0, SL_VOLUME_LAVA, 0, 0, 0}), 5);
    assert_memory_equal(result.liquid_volumes, ((int32_t[]){-1, 1, -1, -1, -1}), 20);
    assert_near(result.liquid_heights[1], 3, 0);

    sl_ground_query plain = {points, .count = 5};
    assert_int_equal(sl_world_ground(builder.world, scratch, &plain, &result, NULL), SL_OK);
    assert_null(result.liquids);
}

/* An L, with its inner corner at (1, 1). One triangle is wound the other way. */
static const float bent_surface[] = {0, 0, 5, 2, 0, 5, 2, 1, 5, 0, 0, 5, 2, 1, 5, 1, 1, 5,
                                     0, 0, 5, 1, 2, 5, 1, 1, 5, 0, 0, 5, 1, 2, 5, 0, 2, 5};

static void a_liquids_surface_holds_what_is_under_it(void **state) {
    builder_volume(&builder, SL_VOLUME_WATER, bent_surface, 4);
    builder_volume(&builder, SL_VOLUME_LAVA, bent_surface, 4)->depth = 2;
    builder_volume(&builder, SL_VOLUME_TRIGGER, bent_surface, 4)->depth = 1;
    assert_null(volume_warning());
    assert_int_equal(holding(0.5F, 1.5F, 5.01F), 0);
    assert_int_equal(holding(0.5F, 1.5F, 5), 7);
    assert_int_equal(holding(0.5F, 0.5F, 4.5F), 7);
    assert_int_equal(holding(1.5F, 0.5F, 3.5F), 3);
    assert_int_equal(holding(1, 1, -1e6F), 1);
    assert_int_equal(holding(1.5F, 1.5F, 4.5F), 0);
    assert_int_equal(touched(FLOATS(1.5F, 1.5F, -100), 0.51F, 2), 1);
    assert_int_equal(touched(FLOATS(1.5F, 1.5F, -100), 0.49F, 2), 0);
}

static void a_surface_may_slope_and_have_two_sides(void **state) {
    /* The back is cut along the other diagonal. */
    const float river[] = {0, 0, 0, 4, 0, 2, 4, 1, 2, 0, 0, 0, 4, 1, 2, 0, 1, 0,
                           0, 1, 0, 4, 1, 2, 4, 0, 2, 0, 1, 0, 4, 0, 2, 0, 0, 0};
    builder_floor(&builder, 0, 4, 0, 1, -1);
    builder_volume(&builder, SL_VOLUME_WATER, river, 4);
    builder_world(&builder);
    assert_int_equal(holding(1, 0.7F, 0.4F), 1);
    assert_int_equal(holding(1, 0.7F, 0.6F), 0);
    assert_near(ground(FLOATS(3, 0.5F, 9), 1, SL_PICK_HIGHEST).liquid_heights[0], 1.5, 0);
}

static void a_flat_trigger_can_only_be_touched(void **state) {
    builder_volume(&builder, SL_VOLUME_TRIGGER, FLOATS(0, 0, 0, 4, 0, 4, 0, 4, 0), 1);
    builder_volume(&builder, 0, FLOATS(9, 0, 0, 9, 4, 0, 9, 0, 4), 1);
    const sl_description *world = sl_world_describe(builder_world(&builder));
    assert_int_equal(world->volumes[1].kind, SL_VOLUME_TRIGGER);
    assert_int_equal(holding(2, 1, 1), 0);
    assert_int_equal(holding(2, 1, 2), 1);
    assert_int_equal(touched(FLOATS(2, 1, 0), 0, 3), 1);
    assert_int_equal(touched(FLOATS(8.6F, 1, 0), 0.5F, 2), 2);
    assert_int_equal(touched(FLOATS(8.4F, 1, 0), 0.5F, 2), 0);
}

static void a_move_lists_what_lay_along_its_real_way(void **state) {
    builder_floor(&builder, -10, 2000, -10, 10, 0);
    builder_wall(&builder, 1000, -10, 10, 0, 5);
    builder_volume(&builder, 0, FLOATS(500, -9, 0, 500, 9, 0, 500, 0, 9), 1); /* A tripwire. */
    builder_volume(&builder, 0, FLOATS(700, -1, 0, 701, 0, 0, 700, 1, 0), 1); /* In the floor. */
    builder_box_volume(&builder, 0,
                       (sl_box){{1000.1F, -9, 0}, {1001, 9, 2}}); /* Behind the wall. */
    /* A speck that only the middle of a body meets. */
    builder_box_volume(&builder, 0, (sl_box){{600, 0, 0.9F}, {600.01F, 0.01F, 0.91F}});
    builder_box_volume(&builder, 0, (sl_box){{999.3F, 3, 0}, {999.4F, 3.1F, 1}});
    builder_box_volume(&builder, 0, (sl_box){{996, 3.7F, 0}, {996.2F, 3.8F, 1}});
    const sl_world *world = builder_world(&builder);
    sl_move_query query = {FLOATS(0, 0, 0), FLOATS(1500, 0, -0.1F), .radius = 0.5F, .height = 2};
    assert_int_equal(passed(world, query), 1 + 2 + 8);

    /* It meets the wall and slides along it. The straight line between its ends meets only the
     * last. */
    query.feet = FLOATS(992, 0, 0);
    query.displacements = FLOATS(30, 7, -0.1F);
    assert_int_equal(passed(world, query), 16);

    query.feet = FLOATS(700.3F, 0, 0);
    query.displacements = FLOATS(0, 0, 0);
    assert_int_equal(passed(world, query), 2);
    query.displacements = FLOATS(NAN, 0, 0);
    assert_int_equal(passed(world, query), 0);
}

static void each_of_a_crowd_lists_its_own(void **state) {
    enum {
        CROWD = 200
    };
    builder_box_volume(&builder, 0, (sl_box){{1, -1, 0}, {1.5F, 1, 1}});
    builder_box_volume(&builder, 0, (sl_box){{3, -1, 0}, {3.5F, 1, 1}});
    static float feet[3 * CROWD];
    static float displacements[3 * CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        displacements[3 * i] = 2 * (float)(i % 3);
    }
    sl_move_query query = {feet, displacements, CROWD, 0.25F, .height = 1};
    sl_move_result result;
    sl_error error;
    assert_ok(sl_world_move(builder_world(&builder), scratch, &query, &result, &error), &error);
    for (size_t i = 0; i < CROWD; i++) {
        uint32_t first = result.first_volumes[i];
        assert_int_equal(bits_of(result.volumes + first, result.first_volumes[i + 1] - first),
                         (1U << i % 3) - 1);
    }
}

static void a_lift_carries_a_body_through_a_volume(void **state) {
    builder_floor(&builder, -2, 2, -2, 2, 0)->flags |= SL_OBJECT_MOVABLE;
    builder_volume(&builder, 0, FLOATS(-2, -2, 5, 2, -2, 5, 0, 2, 5), 1);
    sl_instance *instance = NULL;
    assert_int_equal(sl_instance_create(builder_world(&builder), NULL, &instance, NULL), SL_OK);
    sl_move_query query = {FLOATS(0, 0, 0), FLOATS(0, 0, -0.1F), .radius = 0.5F, .height = 2};
    assert_int_equal(passed(sl_instance_world(instance), query), 0);
    sl_movers_update rise = {SL_UPDATE_MOVE, 1, .objects = &(int32_t){0},
                             .positions = FLOATS(0, 0, 9)};
    assert_int_equal(sl_instance_set_movers(instance, scratch, &rise, &(sl_update_result){0}, NULL),
                     SL_OK);
    assert_int_equal(passed(sl_instance_world(instance), query), 1);
    sl_instance_destroy(instance);
}

static void a_shell_that_is_inside_out_is_a_cavity_only_within_another(void **state) {
    const oracle_piece apart[] = {piece_of_box((sl_box){{0, 0, 0}, {1, 1, 1}}),
                                  piece_of_box((sl_box){{2, 0, 0}, {3, 1, 1}})};
    const oracle_piece nested[] = {piece_of_box((sl_box){{5, 0, 0}, {8, 3, 3}}),
                                   piece_of_box((sl_box){{6, 1, 1}, {7, 2, 2}})};
    builder_pieces(&builder, SL_VOLUME_WATER, apart, 2);
    builder_pieces(&builder, SL_VOLUME_WATER, nested, 2);
    for (size_t i = 0; i < 24; i++) {
        turn_over(&builder.scene.volumes[i / 12], 12 + i % 12);
    }
    builder_world(&builder);
    assert_int_equal(holding(0.5F, 0.5F, 0.5F) & holding(2.5F, 0.5F, 0.5F), 1);
    assert_int_equal(holding(2.5F, 0.5F, -1), 0);
    assert_int_equal(holding(6.5F, 1.5F, 1.5F), 0);
    assert_int_equal(holding(6.5F, 1.5F, 0.5F), 2);
}

static void a_box_without_a_top_gets_a_warning(void **state) {
    sl_volume *tub = builder_box_volume(&builder, SL_VOLUME_WATER, (sl_box){{0, 0, 0}, {1, 1, 1}});
    tub->name = "tub";
    tub->mesh.triangle_count = 10;
    const char *warning = volume_warning();
    require(warning);
    assert_contains(warning, "volume \"tub\" has walls but is not closed");
}

static void a_volume_is_placed_with_its_target(void **state) {
    static const double moved[12] = {1, 0, 0, 100, 0, 1, 0, 0, 0, 0, 1, 0};
    static const double mirrored[12] = {-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    builder_system(&builder, "ship", SL_OUTDOORS)->placement = moved;
    sl_volume *pad = builder_box_volume(&builder, 0, (sl_box){{1, 0, 0}, {2, 1, 1}});
    pad->placement = mirrored;
    pad->target = FLOATS(5, 6, 7);
    builder_box_volume(&builder, 0, (sl_box){{1, 0, 0}, {2, 1, 1}})->system = SL_OUTDOORS;
    const sl_description *world = sl_world_describe(builder_world(&builder));
    assert_int_equal(holding(97, 0.5F, 0.5F), 1);
    assert_int_equal(holding(1.5F, 0.5F, 0.5F), 2);
    assert_memory_equal(world->volumes[0].target, FLOATS(90, 6, 7), 3 * sizeof(float));
    assert_true(isnan(world->volumes[1].target[0]));
}

static void keys_come_back_by_owner_and_change_the_hash(void **state) {
    sl_key keys[] = {{"angle", "90"}, {"empty", NULL}};
    builder_marker(&builder, "plain", 0, 0, 0);
    for (int i = 0; i < 2; i++) {
        sl_object *spawn = builder_marker(&builder, "spawn", 0, 0, 0);
        spawn->keys = keys;
        spawn->key_count = 2;
    }
    sl_volume *hurt = builder_box_volume(&builder, 0, (sl_box){{0, 0, 0}, {1, 1, 1}});
    hurt->keys = &(sl_key){"dmg", "999"};
    hurt->key_count = 1;
    const sl_description *world = sl_world_describe(builder_world(&builder));
    assert_int_equal(sl_keys_of(world->object_keys, 0).count, 0);
    assert_int_equal(sl_keys_of(world->object_keys, 1).count, 2);
    assert_string_equal(sl_key_value(world->object_keys, 2, "angle"), "90");
    assert_string_equal(sl_key_value(world->object_keys, 2, "empty"), "");
    assert_null(sl_key_value(world->object_keys, 2, "dmg"));
    assert_string_equal(sl_key_value(world->volume_keys, 0, "dmg"), "999");

    assert_int_equal(world->object_keys.count, 2);

    uint64_t hash = world->hash;
    builder.objects.items[2].keys = (sl_key[]){{"angle", "90"}, {"empty", ""}};
    assert_int_equal(sl_world_describe(builder_world(&builder))->hash, hash);
    keys[0].value = "91";
    assert_int_not_equal(sl_world_describe(builder_world(&builder))->hash, hash);
}

static void bad_volumes_keys_and_bodies_are_refused(void **state) {
    sl_volume *volume = builder_box_volume(&builder, 0, (sl_box){{0, 0, 0}, {1, 1, 1}});
    builder_world(&builder);
    sl_locate_query query = {FLOATS(0, 0, 0), 1, .radius = -1};
    sl_error error;
    assert_int_equal(
        sl_world_locate(builder.world, scratch, &query, &(sl_locate_result){0}, &error),
        SL_INVALID);
    assert_contains(error.message, "radius is -1");
    assert_int_equal(holding(NAN, 0, 0), 0);

    const sl_volume good = *volume;
    volume->kind = 9;
    assert_contains(builder_refusal(&builder, SL_UNSUPPORTED), "volume 0 has an unknown kind");
    *volume = good;
    volume->depth = NAN;
    assert_contains(builder_refusal(&builder, SL_INVALID), "depth");
    *volume = good;
    volume->mesh.triangle_count = 0;
    assert_contains(builder_refusal(&builder, SL_INVALID), "has no faces");
    volume->mesh.triangle_count = SL_MAX_VOLUME_TRIANGLES + 1;
    assert_contains(builder_refusal(&builder, SL_LIMIT), "limit of 16777216 triangles");
    /* The counts are added before any mesh is read, or this one's would be refused as too short. */
    sl_volume halves[2] = {good, good};
    halves[0].mesh.indices = NULL;
    halves[0].mesh.triangle_count = halves[1].mesh.triangle_count = SL_MAX_VOLUME_TRIANGLES / 2 + 1;
    sl_world *refused;
    assert_int_equal(
        sl_world_create(&(sl_scene){.volumes = halves, .volume_count = 2}, &refused, &error),
        SL_LIMIT);
    assert_contains(error.message, "volume 1 takes the volumes past the limit");

    static char value[1 << 20];
    sl_key keys[32];
    memset(value, 'x', sizeof value - 1);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        keys[i] = (sl_key){"long", value};
    }
    *volume = good;
    volume->key_count = COUNT_OF(keys);
    assert_contains(builder_refusal(&builder, SL_INVALID), "points to none");
    volume->keys = keys;
    assert_contains(builder_refusal(&builder, SL_LIMIT), "takes the keys past the limit");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(points_and_bodies_agree_with_the_oracle),
        TEST(moves_agree_with_the_oracle),
        TEST(liquids_over_floors_agree_with_the_oracle),
        TEST(ground_gives_the_liquid_of_each_points_own_floor),
        TEST(a_liquids_surface_holds_what_is_under_it),
        TEST(a_surface_may_slope_and_have_two_sides),
        TEST(a_flat_trigger_can_only_be_touched),
        TEST(a_move_lists_what_lay_along_its_real_way),
        TEST(each_of_a_crowd_lists_its_own),
        TEST(a_lift_carries_a_body_through_a_volume),
        TEST(a_shell_that_is_inside_out_is_a_cavity_only_within_another),
        TEST(a_box_without_a_top_gets_a_warning),
        TEST(a_volume_is_placed_with_its_target),
        TEST(keys_come_back_by_owner_and_change_the_hash),
        TEST(bad_volumes_keys_and_bodies_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
