#include "allocations.h"
#include "loading.h"
#include "pictures.h"

#include "support/random.h"

/* Four columns and three rows. */
static const uint16_t steps[12] = {0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 250};

static const char *world_of(const char *name, const char *settings) {
    char text[400];
    snprintf(text, sizeof text, "{'version': 1, 'files': [{'path': '%s', 'height_map': {%s}}]}",
             name, settings);
    return write_json("terrain.json", text);
}

static void write_raw(const char *name, const uint16_t *samples, size_t count, bool big_endian) {
    uint8_t file[2 * 81];
    require(2 * count <= sizeof file);
    for (size_t i = 0; i < count; i++) {
        file[2 * i + big_endian] = (uint8_t)samples[i];
        file[2 * i + !big_endian] = (uint8_t)(samples[i] >> 8);
    }
    write_file(name, file, 2 * count);
}

static void every_encoding_gives_each_samples_height(void **state) {
    rng random = rng_seeded(6);
    uint16_t samples[81];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = (uint16_t)rng_next(&random);
    }
    write_png("deep.png", (picture){9, 9, 16, PNG_COLOR_TYPE_GRAY, samples, false});
    write_png("laced.PNG", (picture){9, 9, 16, PNG_COLOR_TYPE_GRAY, samples, true});
    write_raw("little.r16", samples, 81, false);
    write_raw("big.raw", samples, 81, true);
    static const char *const files[][2] = {{"deep.png", ""},
                                           {"laced.PNG", ""},
                                           {"little.r16", ""},
                                           {"big.raw", ", 'byte_order': 'big'"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char settings[100];
        snprintf(settings, sizeof settings, "'spacing': [2, 3], 'scale': 0.25%s", files[i][1]);
        assert_int_equal(load(world_of(files[i][0], settings))->ground_triangle_count, 2 * 8 * 8);
        for (int row = 0; row < 9; row++) {
            for (int column = 0; column < 9; column++) {
                assert_near(ground_at(XYZ(2.0F * (float)column, 1e5F, 3.0F * (float)row)),
                            samples[9 * row + column] / 4.0, 0);
            }
        }
    }
}

static void eight_bits_grey_colours_and_oblong_raw_files_agree(void **state) {
    uint16_t colours[3 * COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(colours); i++) {
        colours[i] = steps[i / 3];
    }
    write_png("hill.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY, steps, false});
    uint64_t hash = load(world_of("hill.png", "'spacing': 1, 'scale': 0.5"))->hash;
    assert_near(ground_at(XYZ(1.5F, 200, 0.25F)), (15 + 10) * 0.5, 0);
    write_png("hill.png", (picture){4, 3, 8, PNG_COLOR_TYPE_RGB, colours, false});
    assert_int_equal(load(world_of("hill.png", "'spacing': 1, 'scale': 0.5"))->hash, hash);
    write_raw("hill.raw", steps, 12, false);
    assert_int_equal(load(world_of("hill.raw", "'spacing': 1, 'scale': 0.5, 'columns': 4"))->hash,
                     hash);
}

static void in_a_z_up_world_the_top_row_is_to_the_north(void **state) {
    write_png("hill.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY, steps, false});
    const sl_description *world = load(write_json(
        "north.json", "{'version': 1, 'up': 'z', 'files': [{'path': 'hill.png', 'position': [0, 2, "
                      "-5], 'height_map': {'spacing': 1, 'scale': 1}},"
                      "{'path': 'hill.png', 'position': [10, 2, 0], 'height_map': {'spacing': 1, "
                      "'scale': 2}}]}"));
    assert_box(world->objects[0].bounds, XYZ(0, 0, -5), XYZ(3, 2, 245), 0);
    assert_near(ground_at(XYZ(3, 2, 900)), 25, 0);
    assert_near(ground_at(XYZ(13, 2, 900)), 60, 0);
}

static void a_hole_in_a_mask_of_cells_lets_ground_and_sight_into_the_cave(void **state) {
    uint16_t flat[25];
    uint16_t mask[16];
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        flat[i] = 10;
        mask[i % 16] = i % 16 == 4 * 2 + 1 ? 0 : 255;
    }
    write_png("flat.png", (picture){5, 5, 8, PNG_COLOR_TYPE_GRAY, flat, false});
    write_png("mask.png", (picture){4, 4, 8, PNG_COLOR_TYPE_GRAY, mask, false});
    load(write_json(
        "cave.json",
        "{'version': 1, 'up': 'z', 'files': [{'path': 'flat.png', 'position': [0, 16, 0],"
        "'height_map': {'spacing': 4, 'scale': 1, 'holes': 'mask.png'}}],"
        "'objects': [{'box': {'min': [2, 2, 1], 'max': [10, 10, 2]}}]}"));
    assert_near(ground_at(XYZ(6, 6, 11)), 2, 0);
    assert_near(ground_at(XYZ(9, 6, 11)), 10, 0);
    assert_near(ground_at(XYZ(9, 6, 3)), 2, 0);
    assert_false(is_blocked(XYZ(6, 6, 12), XYZ(6, 6, 3)));
    assert_true(is_blocked(XYZ(9, 6, 12), XYZ(9, 6, 3)));
}

static void a_sample_that_is_a_hole_takes_the_triangles_around_it(void **state) {
    uint16_t mask[COUNT_OF(steps)];
    uint16_t clear[2 * COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        clear[2 * i] = steps[i];
        mask[i] = clear[2 * i + 1] = steps[i] == 50 ? 0 : 255;
    }
    write_png("hill.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY, steps, false});
    write_png("mask.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY, mask, false});
    write_png("clear.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY_ALPHA, clear, false});
    static const char *const ways[][2] = {
        {"hill.png", "'spacing': 1, 'scale': 1, 'hole_value': 50"},
        {"hill.png", "'spacing': 1, 'scale': 1, 'holes': 'mask.png'"},
        {"clear.png", "'spacing': 1, 'scale': 1"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_int_equal(load(world_of(ways[i][0], ways[i][1]))->triangle_count, 12 - 6);
        assert_true(isnan(ground_at(XYZ(1, 900, 1))));
        assert_near(ground_at(XYZ(3, 900, 1)), 70, 0);
    }
}

static void errors_name_the_file_and_the_cause(void **state) {
    const char *alone =
        write_png("hill.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY, steps, false});
    write_png("red.png", (picture){2, 2, 8, PNG_COLOR_TYPE_RGB, steps, false});
    write_png("line.png", (picture){12, 1, 8, PNG_COLOR_TYPE_GRAY, steps, false});
    write_text("text.png", "not a picture");
    write_raw("hill.raw", steps, 12, false);
    assert_refused(alone, SL_INVALID, "hill.png: a height map needs a world file");
    static const char *const mistakes[][3] = {
        {"hill.png", "'scale': 1", "height_map.spacing: is missing"},
        {"hill.png", "'spacing': 0, 'scale': 1", "spacing: must be more than 0"},
        {"hill.png", "'spacing': 1, 'scale': 1, 'hole_value': 0.5", "must be a whole number"},
        {"hill.png", "'spacing': 1, 'scale': 1, 'holes': 'line.png'",
         "line.png: has 12 by 1 pixels"},
        {"red.png", "'spacing': 1, 'scale': 1", "red.png: is coloured at column 0, row 0"},
        {"line.png", "'spacing': 1, 'scale': 1", "line.png: has no triangles"},
        {"text.png", "'spacing': 1, 'scale': 1", "text.png: is damaged or no PNG"},
        {"hill.raw", "'spacing': 1, 'scale': 1", "hill.raw: its 24 bytes are not a square"},
        {"hill.raw", "'spacing': 1, 'scale': 1, 'columns': 5", "are not whole rows"},
        {"hill.obj", "'spacing': 1, 'scale': 1", "a .obj file is no height map"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(world_of(mistakes[i][0], mistakes[i][1]), SL_INVALID, mistakes[i][2]);
    }
}

static void running_out_of_memory_fails_cleanly(void **state) {
    write_png("hill.png", (picture){4, 3, 8, PNG_COLOR_TYPE_GRAY, steps, false});
    write_raw("hill.raw", steps, 12, false);
    assert_survives_lack_of_memory(
        world_of("hill.raw", "'spacing': 1, 'scale': 1, 'columns': 4, 'holes': 'hill.png'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_each_samples_height),
        cmocka_unit_test(eight_bits_grey_colours_and_oblong_raw_files_agree),
        cmocka_unit_test(in_a_z_up_world_the_top_row_is_to_the_north),
        cmocka_unit_test(a_hole_in_a_mask_of_cells_lets_ground_and_sight_into_the_cave),
        cmocka_unit_test(a_sample_that_is_a_hole_takes_the_triangles_around_it),
        cmocka_unit_test(errors_name_the_file_and_the_cause),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
