/* A block of native tfrags, through the daemon. It needs the outside data. */
#include "commands.h"
#include "same_answers.h"
#include "support/files.h"

#include <jansson.h>

static const char *block_path;
static json_t *expected;

/* The daemon serves the block as it read it, and as an upload gave it. */
static const char *const worlds[] = {"synthetic_tfrags", "uploaded"};

static int start(void **state) {
    served = daemon_start(WORDS(block_path));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    char argument[4096];
    snprintf(argument, sizeof argument, "uploaded=%s", block_path);
    live_answer(WORDS("upload", argument), NULL);
    return 0;
}

static void read_triple(const json_t *row, const char *key, float triple[3]) {
    for (size_t i = 0; i < 3; i++) {
        triple[i] = (float)json_number_value(json_array_get(json_object_get(row, key), i));
    }
}

static void check_tfrag(const char *world, size_t tfrag, const json_t *row) {
    sl_clip_query query = {.preset = SL_PRESET_RATCHET};
    read_triple(row, "eye", query.camera.eye);
    read_triple(row, "forward", query.camera.forward);
    read_triple(row, "up", query.camera.up);
    sl_batch_add_clip(live_request(world, NULL), &query);
    for (uint32_t lod = 0; lod < SL_LOD_COUNT; lod++) {
        sl_batch_add_tfrags(batch, &(sl_tfrags_query){tfrag, 1, true, lod});
    }
    live_call(SL_LOD_COUNT);
    sl_clip_result clip;
    GET(clip, 0, &clip);
    uint8_t mode = 0;
    for (size_t i = 0; i < clip.count; i++) {
        mode = (size_t)clip.tfrags[i] == tfrag ? clip.modes[i] : mode;
    }
    assert_int_equal(mode, json_integer_value(json_object_get(row, "mode")));
    float counts[SL_LOD_COUNT];
    read_triple(row, "triangles_lod_0_1_2", counts);
    for (size_t lod = 0; lod < SL_LOD_COUNT; lod++) {
        sl_tfrags_result contents;
        GET(tfrags, 1 + lod, &contents);
        assert_near((double)contents.triangle_count, counts[lod], 0);
        assert_near(contents.triangle_counts[lod], counts[lod], 0);
    }
}

static void each_tfrag_has_its_expected_mode_and_triangle_counts(void **state) {
    assert_int_equal(json_array_size(expected), 10);
    for (size_t world = 0; world < COUNT_OF(worlds); world++) {
        for (size_t tfrag = 0; tfrag < json_array_size(expected); tfrag++) {
            check_tfrag(worlds[world], tfrag, json_array_get(expected, tfrag));
        }
    }
}

static void ground_lies_on_the_plane_of_the_first_tfrag_throughout(void **state) {
    enum {
        SIDE = 65, /* Eighths of a unit, edges included. */
        POINTS = SIDE * SIDE,
    };
    static float points[POINTS][3];
    for (size_t i = 0; i < POINTS; i++) {
        size_t row = i / SIDE;
        points[i][0] = 116 + (float)(i % SIDE) / 8;
        points[i][1] = 96 + (float)row / 8;
        points[i][2] = 60;
    }
    for (size_t world = 0; world < COUNT_OF(worlds); world++) {
        live_call(sl_batch_add_ground(live_request(worlds[world], NULL),
                                      &(sl_ground_query){.points = points[0], .count = POINTS}));
        sl_ground_result ground;
        GET(ground, 0, &ground);
        for (size_t i = 0; i < POINTS; i++) {
            assert_near(ground.heights[i], 48 + (points[i][0] - 120) / 4, 1e-5);
        }
    }
}

static void the_block_answers_as_the_library_does(void **state) {
    rng random = rng_seeded(7);
    for (size_t world = 0; world < COUNT_OF(worlds); world++) {
        assert_same_answers(client, worlds[world], block_path, &random, 50);
    }
}

int main(void) {
    block_path = outside_path("SIGHTLINE_TEST_DATA", "tfrag/synthetic_tfrags.bin");
    expected = json_load_file(
        outside_path("SIGHTLINE_TEST_DATA", "tfrag/synthetic_tfrags.expected.json"), 0, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_tfrag_has_its_expected_mode_and_triangle_counts, start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(ground_lies_on_the_plane_of_the_first_tfrag_throughout,
                                        start, live_stop),
        cmocka_unit_test_setup_teardown(the_block_answers_as_the_library_does, start, live_stop),
    };
    int failed_count = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(expected);
    return failed_count;
}
