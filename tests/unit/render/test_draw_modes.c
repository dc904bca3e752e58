/* Clip on a scene's own tfrags: the game's worked examples, and random boxes against the oracle. */
#include "cameras.h"
#include "support/paths.h"
#include "support/scene_builder.h"

#include <string.h>

enum {
    MAX_TFRAGS = 2500,
    MAX_BLOCKS = 4,
};

typedef struct field {
    size_t count;
    float spheres[MAX_TFRAGS][4];
    float corners[MAX_TFRAGS][24];
    uint8_t base_only[MAX_TFRAGS];
    double lod_bases[MAX_TFRAGS];
    sl_tfrag_block blocks[MAX_BLOCKS];
    scene_builder builder;
} field;

static field land;

static int clear_land(void **state) {
    builder_free(&land.builder);
    land.count = 0;
    return 0;
}

/* The examples' shape. */
static void add_box(float x, float y, float z) {
    memcpy(land.spheres[land.count], FLOATS(x, y, z, 6), sizeof *land.spheres);
    for (int i = 0; i < 8; i++) {
        memcpy(&land.corners[land.count][3 * i],
               FLOATS(i & 4 ? x + 4 : x - 4, i & 2 ? y + 4 : y - 4, i & 1 ? z + 2 : z - 2),
               sizeof(float[3]));
    }
    land.base_only[land.count++] = 0;
}

/* Of the tfrags that are in no block yet. */
static void add_block(sl_optional_float lod_base) {
    sl_scene *scene = &land.builder.scene;
    size_t first = 0;
    for (size_t i = 0; i < scene->tfrag_block_count; i++) {
        first += land.blocks[i].count;
    }
    for (size_t i = first; i < land.count; i++) {
        land.lod_bases[i] = lod_base.set ? lod_base.value : INFINITY;
    }
    land.blocks[scene->tfrag_block_count++] = (sl_tfrag_block){.count = land.count - first,
                                                               .spheres = land.spheres[first],
                                                               .corners = land.corners[first],
                                                               .base_only = &land.base_only[first],
                                                               .lod_base = lod_base};
    scene->tfrag_blocks = land.blocks;
    builder_world(&land.builder);
}

/* 0 for those culled. They last until the next call. */
static const uint8_t *modes_with(sl_scratch *worker, const sl_clip_query *query) {
    static uint8_t modes[MAX_TFRAGS];
    sl_clip_result result;
    sl_error error;
    assert_ok(sl_world_clip(land.builder.world, worker, query, &result, &error), &error);
    memset(modes, 0, land.count);
    for (size_t i = 0; i < result.count; i++) {
        require((size_t)result.tfrags[i] < land.count && result.modes[i] != 0);
        require(i == 0 || result.tfrags[i - 1] < result.tfrags[i]);
        uint8_t mode = modes[result.tfrags[i]] = result.modes[i];
        require(result.lods[i] == (mode == 0x06 ? 2 : mode == 0x08 || mode == 0x0A));
    }
    return modes;
}

static const uint8_t *modes_for(sl_clip_query query) {
    return modes_with(scratch, &query);
}

static const sl_clip_query example = {.camera = {.eye = {100, 100, 50}, .forward = {1, 0, 0}},
                                      .preset = SL_PRESET_RATCHET};

static void the_worked_examples_match(void **state) {
    const float centers[10][3] = {{120, 100, 48},  {158, 100, 48}, {94, 100, 48},  {120, 75, 48},
                                  {140, 75, 48},   {120, 100, 35}, {100, 100, 47}, {106, 96, 50},
                                  {98, 94.5F, 50}, {188, 134, 48}};
    for (size_t i = 0; i < COUNT_OF(centers); i++) {
        add_box(centers[i][0], centers[i][1], centers[i][2]);
    }
    land.base_only[6] = 1;
    const float stored[4][2] = {{3000, 2056}, {2920, 2152}, {3096, 2136}, {3016, 2232}};
    for (int i = 0; i < 8; i++) {
        memcpy(&land.corners[9][3 * i],
               FLOATS(stored[i / 2][0] / 16, stored[i / 2][1] / 16, i % 2 ? 50 : 46),
               sizeof(float[3]));
    }
    add_block((sl_optional_float){true, 16});
    const uint8_t expected[9] = {0x14, 0x0E, 0, 0, 0x10, 0, 0x02, 0x02, 0x02};
    assert_memory_equal(modes_for(example), expected, sizeof expected);
    sl_clip_query turned = example;
    memcpy(turned.camera.forward, FLOATS(0.6F, 0.8F, 0), sizeof turned.camera.forward);
    assert_int_equal(modes_for(turned)[9], 0x0A);
}

static void the_boundary_table_matches(void **state) {
    const float depths[] = {26, 58, 70, 90, 102, 506.0625F};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        add_box(100 + depths[i] - 0.0625F, 100, 48);
        add_box(100 + depths[i], 100, 48);
    }
    add_block((sl_optional_float){true, 16});
    const uint8_t expected[] = {0x14, 0x10, 0x10, 0x0E, 0x0E, 0x0A,
                                0x0A, 0x08, 0x08, 0x06, 0x06, 0};
    assert_memory_equal(modes_for(example), expected, sizeof expected);
}

static void the_lod_base_is_the_querys_or_else_each_blocks(void **state) {
    add_box(150, 100, 48);
    add_block((sl_optional_float){true, 16});
    add_box(150, 100, 48);
    add_block((sl_optional_float){true, 4});
    add_box(150, 100, 48);
    add_box(150, 100, 48);
    land.base_only[3] = 7;
    add_block((sl_optional_float){0});
    assert_memory_equal(modes_for(example), "\x10\x06\x14\x06", 4);
    sl_clip_query query = example;
    query.lod_base = (sl_optional_float){true, 10};
    assert_memory_equal(modes_for(query), "\x0A\x0A\x0A\x06", 4);

    /* Twice this is a little past the far side, at 56, but not in the game's whole raw units. */
    query.lod_base.value = 28.0002F;
    assert_int_equal(modes_for(query)[0], 0x10);
    query.preset = SL_PRESET_NONE;
    assert_int_equal(modes_for(query)[0], 0x14);
}

static void a_preset_fills_in_only_what_the_query_leaves_out(void **state) {
    add_box(700, 100, 50);
    add_box(828, 100, 50);
    add_box(200, 180, 50);
    add_box(300, 100, 150.5F); /* Its lowest far edge is at a slope of 0.483. */
    add_box(104.02F, 100, 50);
    add_block((sl_optional_float){0});
    assert_memory_equal(modes_for(example), "\0\0\0\x14\x02", 5);
    sl_clip_query query = example;
    query.preset = SL_PRESET_RATCHET_PAL;
    assert_memory_equal(modes_for(query), "\0\0\0\0\x02", 5);
    query.draw_distance = (sl_optional_float){true, 1000};
    query.camera.fov_degrees = (sl_optional_float){true, 90};
    query.guard_band = (sl_optional_float){true, 1e6F};
    assert_memory_equal(modes_for(query), "\x14\x02\x14\x14\x02", 5);
    query.camera.far_distance = (sl_optional_float){true, INFINITY};
    query.camera.near_distance = 0.01F;
    assert_memory_equal(modes_for(query), "\x14\x14\x14\x14\x14", 5);
}

/* A wandering line of them, so that neighbours in the order are often near each other. The corners
 * are any eight points, and need not lie in the sphere. */
static void scatter(rng *random, size_t count, double center, double reach, double step) {
    float place[3] = {0, 0, 0};
    for (size_t i = 0; i < count; i++, land.count++) {
        float *sphere = land.spheres[land.count];
        sphere[3] = rng_below(random, 20) ? rng_between(random, 0, step) : 0;
        for (int axis = 0; axis < 3; axis++) {
            sphere[axis] = place[axis] = i % 50
                                             ? place[axis] + rng_between(random, -step, step)
                                             : rng_between(random, center - reach, center + reach);
        }
        for (int j = 0; j < 24; j++) {
            land.corners[land.count][j] =
                sphere[j % 3] + sphere[3] * rng_between(random, -0.8, 0.8);
        }
        land.base_only[land.count] = rng_below(random, 10) == 0;
    }
    add_block((sl_optional_float){rng_below(random, 5) > 0, rng_between(random, 0, reach / 3)});
}

static sl_clip_query some_query(rng *random, double center, double reach) {
    sl_clip_query query = {.camera = some_camera(random, center, reach)};
    query.draw_distance = (sl_optional_float){rng_below(random, 2), (float)reach};
    query.guard_band = (sl_optional_float){true, rng_between(random, 1, 6)};
    query.lod_base = (sl_optional_float){rng_below(random, 4) == 0, (float)reach / 8};
    return query;
}

/* Adds to the tally of each mode that was compared. */
static void compare(const sl_clip_query *query, const oracle_camera *camera, double rounding,
                    size_t tally[SL_MODE_LOD0 + 1]) {
    const uint8_t *modes = modes_for(*query);
    oracle_clip_rules rules = {*camera,
                               query->draw_distance.set ? query->draw_distance.value : INFINITY,
                               query->guard_band.value, 0};
    for (size_t i = 0; i < land.count; i++) {
        rules.lod_base = land.base_only[i]     ? -INFINITY
                         : query->lod_base.set ? query->lod_base.value
                                               : land.lod_bases[i];
        double margin;
        int mode = oracle_clip(&rules, land.spheres[i], land.corners[i], &margin);
        if (margin > rounding) {
            assert_int_equal(modes[i], mode);
            tally[mode]++;
        }
    }
}

static void assert_covered(const size_t tally[SL_MODE_LOD0 + 1], size_t least_each, size_t least) {
    const int modes[] = {0, 0x02, 0x06, 0x08, 0x0A, 0x0E, 0x10, 0x14};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_in_range(tally[modes[i]], least_each, SIZE_MAX);
        total += tally[modes[i]];
    }
    assert_in_range(total, least, SIZE_MAX);
}

static void a_hundred_thousand_cameras_agree_with_the_oracle(void **state) {
    enum {
        WORLDS = 1000,
        CAMERAS = 100,
        BOXES = 3
    };
    rng random = rng_seeded(51);
    size_t tally[SL_MODE_LOD0 + 1] = {0};
    for (int round = 0; round < WORLDS; round++) {
        double reach = pow(10, rng_between(&random, -3, 5));
        double center = rng_below(&random, 2) ? 0 : 1000 * reach;
        clear_land(NULL);
        scatter(&random, BOXES, center, reach, reach / 2);
        for (int i = 0; i < CAMERAS; i++) {
            sl_clip_query query = some_query(&random, center, reach);
            oracle_camera camera = oracle_camera_from(&query.camera, SL_AXIS_Z);
            compare(&query, &camera, 1e-5 * reach, tally);
        }
    }
    assert_covered(tally, 300, WORLDS * CAMERAS * BOXES * 999 / 1000);
}

static void scatter_blocks(rng *random) {
    clear_land(NULL);
    for (int i = 0; i < MAX_BLOCKS; i++) {
        scatter(random, rng_below(random, i == 1 ? 1700 : i == 2 ? 20 : 300), 0, 100, 4);
    }
}

static void blocks_of_any_length_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(52);
    size_t tally[SL_MODE_LOD0 + 1] = {0};
    for (int round = 0; round < 15; round++) {
        scatter_blocks(&random);
        for (int i = 0; i < 20; i++) {
            sl_clip_query query = some_query(&random, 0, 100);
            query.camera.near_distance += 1;
            query.camera.far_distance.set |= i % 2;
            oracle_camera camera = oracle_camera_from(&query.camera, SL_AXIS_Z);
            query.camera = i % 2 ? matrix_of(&camera, 0) : query.camera;
            compare(&query, &camera, i % 2 ? 0.05 : 1e-3, tally);
        }
    }
    assert_covered(tally, 50, 100000);
}

static void an_off_centre_matrix_moves_both_sides(void **state) {
    for (int y = -60; y <= 60; y += 30) {
        add_box(40, (float)y, 0);
    }
    add_block((sl_optional_float){0});
    sl_camera plain = {.forward = {1, 0, 0}, .near_distance = 1, .far_distance = {true, 100}};
    oracle_camera camera = oracle_camera_from(&plain, SL_AXIS_Z);
    assert_memory_equal(modes_for((sl_clip_query){.camera = matrix_of(&camera, 0)}),
                        "\0\x14\x14\x14\0", 5);
    assert_memory_equal(modes_for((sl_clip_query){.camera = matrix_of(&camera, 1)}),
                        "\x14\x14\x14\0\0", 5);
}

/* Spheres that touch the view's side, where rounding alone decides. */
static void every_path_decides_close_calls_alike(void **state) {
    rng random = rng_seeded(53);
    sl_clip_query query = {.camera = some_camera(&random, 0, 100)};
    query.camera.far_distance.set = false;
    oracle_camera camera = oracle_camera_from(&query.camera, SL_AXIS_Z);
    for (; land.count < MAX_TFRAGS; land.count++) {
        oracle_point at =
            plus(camera.eye, times(rng_between(&random, 10, 100),
                                   oracle_direction(&camera, 1, rng_between(&random, -1, 1))));
        memcpy(land.spheres[land.count], FLOATS((float)at.x, (float)at.y, (float)at.z, 0),
               sizeof *land.spheres);
        memset(land.corners[land.count], 0, sizeof *land.corners);
        land.base_only[land.count] = 0;
    }
    add_block((sl_optional_float){0});
    uint8_t modes[MAX_TFRAGS];
    memcpy(modes, modes_for(query), sizeof modes);
    sl_scratch *portable;
    assert_int_equal(sl_scratch_create(SL_VECTOR_PORTABLE, &portable, NULL), SL_OK);
    assert_memory_equal(modes_with(portable, &query), modes, sizeof modes);
    sl_scratch_destroy(portable);
    assert_true(memchr(modes, 0, sizeof modes) && memchr(modes, 0x14, sizeof modes));
}

static void many_cameras_get_what_each_would_alone(void **state) {
    enum {
        CAMERAS = 12,
        BAD = 5
    };
    rng random = rng_seeded(54);
    scatter_blocks(&random);
    float eyes[CAMERAS][3];
    float forwards[CAMERAS][3];
    for (int i = 0; i < CAMERAS; i++) {
        sl_camera camera = some_camera(&random, 0, 50);
        memcpy(eyes[i], camera.eye, sizeof camera.eye);
        memcpy(forwards[i], camera.forward, sizeof camera.forward);
    }
    eyes[BAD][1] = NAN;
    sl_clip_views_query query = {
        .cameras = {.count = CAMERAS, .eyes = (float *)eyes, .forwards = (float *)forwards},
        .preset = SL_PRESET_RATCHET,
        .draw_distance = {true, 120},
        .guard_band = {true, 1.1F},
        .lod_base = {true, 9}};
    sl_clip_views_result result;
    assert_int_equal(sl_world_clip_views(land.builder.world, scratch, &query, &result, NULL),
                     SL_OK);
    assert_int_equal(result.count, CAMERAS);
    assert_true(result.first_tfrags[CAMERAS] > 20);
    sl_scratch *other;
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &other, NULL), SL_OK);
    for (int i = 0; i < CAMERAS; i++) {
        sl_clip_query one = {.preset = query.preset,
                             .draw_distance = query.draw_distance,
                             .guard_band = query.guard_band,
                             .lod_base = query.lod_base};
        memcpy(one.camera.eye, eyes[i], sizeof eyes[i]);
        memcpy(one.camera.forward, forwards[i], sizeof forwards[i]);
        sl_clip_result alone;
        assert_int_equal(sl_world_clip(land.builder.world, other, &one, &alone, NULL),
                         i == BAD ? SL_INVALID : SL_OK);
        uint32_t first = result.first_tfrags[i];
        assert_int_equal(result.statuses[i], i == BAD ? SL_VIEW_INVALID : SL_VIEW_EXACT);
        assert_int_equal(result.first_tfrags[i + 1] - first, alone.count);
        assert_memory_equal(result.tfrags + first, alone.tfrags, alone.count * sizeof(int32_t));
        assert_memory_equal(result.modes + first, alone.modes, alone.count);
        assert_memory_equal(result.lods + first, alone.lods, alone.count);
    }
    sl_scratch_destroy(other);
}

static void assert_refused(sl_clip_query query, sl_status status, const char *cause) {
    sl_clip_result result;
    sl_error error;
    query.camera.forward[0] = 1;
    assert_int_equal(sl_world_clip(land.builder.world, scratch, &query, &result, &error), status);
    assert_contains(error.message, cause);
}

static void bad_options_name_their_cause(void **state) {
    builder_world(&land.builder);
    assert_refused((sl_clip_query){.preset = 9}, SL_UNSUPPORTED, "preset 9");
    assert_refused((sl_clip_query){.camera.kind = SL_CAMERA_ALL_ROUND}, SL_UNSUPPORTED,
                   "perspective");
    assert_refused((sl_clip_query){.guard_band = {true, 0.5F}}, SL_INVALID, "guard band is 0.5");
    assert_refused((sl_clip_query){.lod_base = {true, NAN}}, SL_INVALID, "LOD base is nan");
    assert_refused((sl_clip_query){.draw_distance = {true, -1}}, SL_INVALID, "draw distance is -1");
    assert_refused((sl_clip_query){.cull_by_portals = true, .system = {true, 3}}, SL_NOT_FOUND,
                   "system 3");
    assert_refused((sl_clip_query){.cull_by_portals = true,
                                   .shut = {.names = (const char *[]){"gate"}, .name_count = 1}},
                   SL_NOT_FOUND, "gate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_worked_examples_match, clear_land),
        cmocka_unit_test_teardown(the_boundary_table_matches, clear_land),
        cmocka_unit_test_teardown(the_lod_base_is_the_querys_or_else_each_blocks, clear_land),
        cmocka_unit_test_teardown(a_preset_fills_in_only_what_the_query_leaves_out, clear_land),
        cmocka_unit_test_teardown(a_hundred_thousand_cameras_agree_with_the_oracle, clear_land),
        cmocka_unit_test_teardown(blocks_of_any_length_agree_with_the_oracle, clear_land),
        cmocka_unit_test_teardown(an_off_centre_matrix_moves_both_sides, clear_land),
        cmocka_unit_test_teardown(every_path_decides_close_calls_alike, clear_land),
        cmocka_unit_test_teardown(many_cameras_get_what_each_would_alone, clear_land),
        cmocka_unit_test_teardown(bad_options_name_their_cause, clear_land),
    };
    return run_on_every_path(tests);
}
