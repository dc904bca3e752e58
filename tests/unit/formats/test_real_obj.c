/* OBJ files from real exporters, against the counts and bounds that another reader gave. */
#include "loading.h"

static const struct {
    const char *path;
    size_t triangle_count;
    sl_box bounds;
} files[] = {
    {"levels/recast/dungeon.obj",
     10133,
     {{-25.0152F, -0.0027F, -90.0413F}, {49.3051F, 40.1766F, 8.8912F}}},
    {"levels/recast/nav_test.obj",
     1612,
     {{-28.8893F, -4.8695F, -46.3002F}, {62.4948F, 17.0108F, 31.0531F}}},
    {"levels/recast/undulating.obj",
     5202,
     {{4999.11F, -4.0548F, 4999.55F}, {5098, 6.8138F, 5098.8F}}},
    {"levels/cube2/pandora.obj", 60810, {{-736, 0, -416}, {736, 448, 416}}},
    {"levels/cube2/steelribs.obj", 45904, {{-640, 0, -272}, {640, 272, 272}}},
    {"levels/cube2/dutility.obj", 8115, {{-216, 0, -496}, {216, 126.75F, 496}}},
    {"levels/godot/level_mesh.obj", 138, {{-3.3789F, 0, -2.707F}, {6.375F, 4.0078F, 5.6914F}}},
    {"obj-syntax/box_longline.obj", 944, {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}},
    {"obj-syntax/box_without_lineending.obj", 12, {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}},
    {"obj-syntax/concave_polygon.obj",
     64,
     {{-1.146F, 1.6575F, 1.6055F}, {-1.146F, 3.1425F, 3.0905F}}},
    {"obj-syntax/cube_with_vertexcolors.obj", 12, {{0, 0, 0}, {1, 1, 1}}},
    {"obj-syntax/multiple_spaces.obj", 1, {{1, 1, 1}, {3, 3, 3}}},
    {"obj-syntax/testmixed.obj", 12, {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}},
};

static void files_give_their_known_triangles_and_bounds(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const sl_description *world = load(outside_path("SIGHTLINE_TEST_DATA", files[i].path));
        assert_int_equal(world->triangle_count, files[i].triangle_count);
        /* The table has four decimals, and at most six digits. */
        double tolerance = files[i].bounds.max[0] > 1000 ? 0.005 : 0.0001;
        assert_box(world->bounds, files[i].bounds.min, files[i].bounds.max, tolerance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_give_their_known_triangles_and_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
