/* OBJ and glTF files from real exporters, against the counts and bounds that another reader gave.
 */
#include "loading.h"

#include "oracle/places.h"
#include "support/agree.h"

enum {
    SAMPLES = 150
};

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
    {"levels/godot/zdm2.glb",
     58772,
     {{-33.8795F, -11.9683F, -29.2903F}, {43.3205F, 23.9838F, 30.3097F}}},
    {"levels/godot/room.glb", 63720, {{-5, 0, -5}, {5, 5, 5}}},
    {"walkmesh/three-pathfinding/level.glb",
     1612,
     {{-5.7779F, -0.2335F, -9.26F}, {12.499F, 4.1425F, 6.2106F}}},
    {"walkmesh/three-pathfinding/level.nav.glb",
     552,
     {{-5.6279F, 0.1665F, -9.1194F}, {12.3421F, 3.9665F, 6.0606F}}},
    {"walkmesh/yuka/complex.glb",
     804,
     {{-45.7236F, -15.9654F, -30.3854F}, {45.5728F, 13.1789F, 31.4146F}}},
    {"walkmesh/yuka/house.glb",
     92,
     {{-16.7237F, -1.6587F, -13.0111F}, {12.0763F, 0.9413F, 11.5889F}}},
    {"gltf/Node_NegativeScale_01.gltf", 54, {{-7.5F, -1, -7.5F}, {7.5F, 9.5F, 7.5F}}},
    {"gltf/Buffer_Interleaved_03.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/BoxInterleaved.glb", 12, {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}},
    {"gltf/nested.glb", 36, {{-1.167F, -2.3366F, -0.2694F}, {0.2694F, 1, 0.2694F}}},
    {"gltf/no_indices_3storybuilding.glb", 72, {{-23.2071F, 0, 0}, {32.873F, 9, 63.3614F}}},
    {"gltf/TestScene.gltf", 1096, {{-5, -0.685F, -5}, {5, 1.8679F, 5}}},
    {"gltf/OrientationTest.glb",
     524,
     {{-5.3307F, -5.3307F, -5.3307F}, {5.3307F, 5.3307F, 5.3307F}}},
    {"gltf/TriangleWithoutIndices.gltf", 1, {{0, 0, 0}, {1, 1, 0}}},
    {"gltf/Box With Spaces.gltf", 12, {{-1, -1, -1}, {1, 1, 1}}},
    {"gltf/SimpleSparseAccessor.gltf", 12, {{0, 0, 0}, {6, 4, 0}}},
    {"gltf/Mesh_PrimitiveMode_00.gltf", 0, {{0, 0, 0}, {0, 0, 0}}},
    {"gltf/Mesh_PrimitiveMode_04.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_05.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_06.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_11.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_12.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_13.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_14.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
    {"gltf/Mesh_PrimitiveMode_15.gltf", 2, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}},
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

static bool is_level(const char *path) {
    return strncmp(path, "levels/", 7) == 0 || strncmp(path, "walkmesh/", 9) == 0;
}

static void sight_and_ground_on_the_levels_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(4);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!is_level(files[i].path)) {
            continue;
        }
        load(outside_path("SIGHTLINE_TEST_DATA", files[i].path));
        oracle reference = oracle_create(loaded_scene());
        places level = places_create(&reference);
        size_t blocked_count = 0;
        for (size_t j = 0; j < SAMPLES; j++) {
            float from[3];
            float to[3];
            places_pick(&level, &random, from);
            places_pick(&level, &random, to);
            sl_sight_query line = {.origins = from, .targets = to, .count = 1, .hits = true};
            sl_sight_result sight = sight_with(from, to, line);
            blocked_count += assert_sight_agrees(&reference, &line, &sight);
            sl_ground_query feet = {.points = from, .count = 1, .pick = SL_PICK_ALL, .ids = true};
            sl_ground_result ground = ground_with(from, feet);
            assert_ground_agrees(&reference, &feet, &ground);
            assert_true(ground.floor_count > 0);
        }
        assert_in_range(blocked_count, files[i].triangle_count > 1000, SAMPLES - 1);
        places_destroy(&level);
        oracle_destroy(&reference);
    }
}

/* No warning is sure to come, since some levels look much the same either way. */
static void most_misread_levels_are_warned_of_and_no_right_one_is(void **state) {
    size_t count = 0;
    size_t warned_of[2] = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (is_level(files[i].path)) {
            const char *path = outside_path("SIGHTLINE_TEST_DATA", files[i].path);
            sl_scene *scene = NULL;
            const sl_read_options ways[] = {
                {0}, {.up_stated = true, .up = SL_AXIS_Z}, {.clockwise = true}};
            for (size_t way = 0; way < COUNT_OF(ways); way++) {
                assert_int_equal(sl_scene_read(path, &ways[way], &scene, NULL), SL_OK);
                assert_true(way > 0 || scene->warning_count == 0);
                warned_of[way == 2] += scene->warning_count;
                sl_scene_destroy(scene);
            }
            count++;
        }
    }
    assert_in_range(warned_of[0], count - 1, count);
    assert_in_range(warned_of[1], count / 2, count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_give_their_known_triangles_and_bounds),
        cmocka_unit_test(sight_and_ground_on_the_levels_agree_with_the_oracle),
        cmocka_unit_test(most_misread_levels_are_warned_of_and_no_right_one_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
