/* FF7's worked examples, uploaded to a real daemon. */
#include "commands.h"
#include "support/scene_builder.h"

#include <math.h>

enum {
    SIDE = 8, /* The snow field's, in chunks. */
    GRASS = 0,
    SEA = 3,
};

static scene_builder builder;

static int stop(void **state) {
    builder_free(&builder);
    return live_stop(state);
}

/* Each has a chunk to itself. The heights are the PlayStation's. */
static const struct {
    float corners[9];
    float x, z;
    float height;
} examples[] = {
    {{0, 400, 0, 1024, 100, 0, 0, 250, 1024}, 333, 217, 270},
    {{0, -100, 0, 1024, -400, 0, 0, -250, 1024}, 333, 217, -229},
    {{1000, 37, 2000, 1731, 412, 2113, 1207, -95, 2859}, 1300, 2300, 117},
    {{1000, 37, 2000, 1731, 412, 2113, 1207, -95, 2859}, 1731, 2113, 411},
    {{1731, 412, 2113, 1207, -95, 2859, 1000, 37, 2000}, 1731, 2113, 412},
    {{100, 50, 100, 110, 60, 100, 100, 80, 110}, 103, 103, 53},
    {{0, -10, 0, 100, -20, 100, 200, -32, 200}, 5000, 5000, -20},
    {{500, 0, 500, 500, 100, 500, 500, 301, 500}, 7000, 12, 133},
    {{0, 9000, 0, 8192, 9000, 0, 0, 9000, 8192}, 10, 10, -7384},
    {{0, 100, 0, 0, 100, 1024, 1024, 100, 0}, 300, 200, NAN},
    {{0, -10, 0, 100, -20, 100, 200, -32, 200}, 5000, 5001, NAN},
};

static void move_to_chunk(float point[3], size_t chunk) {
    size_t row = chunk / SIDE;
    point[0] += (float)(chunk % SIDE * SL_FF7_CHUNK_SIZE);
    point[2] += (float)(row * SL_FF7_CHUNK_SIZE);
}

/* The second example is sea, with script 2, region 5 and chocobo tracks. */
static void upload_map(void) {
    static const uint32_t terrains[COUNT_OF(examples)] = {GRASS, SEA | 2 << 5 | 5 << 9 | 1 << 15};
    builder_surfaces(&builder, 32);
    for (size_t chunk = 0; chunk < COUNT_OF(examples); chunk++) {
        float corners[9];
        for (size_t i = 0; i < 9; i++) {
            corners[i] = examples[chunk].corners[i];
        }
        for (size_t i = 0; i < 9; i += 3) {
            move_to_chunk(corners + i, chunk);
        }
        sl_object *object = builder_triangles(&builder, corners, 1);
        object->mesh.clockwise = true;
        object->surface = terrains[chunk] & 0x1f;
    }
    while (builder.objects.count < (size_t)SIDE * SIDE) {
        builder_marker(&builder, NULL, 0, 0, 0);
    }
    builder.scene.up = SL_AXIS_Y;
    builder.scene.ff7 = (sl_ff7_scene){SL_FF7_WM3, terrains, .terrain_count = COUNT_OF(terrains)};
    live_upload("snow", &builder.scene);
}

static void world_map_heights_are_the_playstations(void **state) {
    upload_map();
    float points[COUNT_OF(examples)][3] = {{0}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        points[i][0] = examples[i].x;
        points[i][2] = examples[i].z;
        move_to_chunk(points[i], i);
    }
    sl_ground_query query = {points[0], COUNT_OF(examples), .pick = SL_PICK_NEAREST};
    live_call(sl_batch_add_ground(live_request("snow", NULL), &query));
    sl_ground_result ground;
    GET(ground, 0, &ground);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        bool misses = isnan(examples[i].height);
        assert_int_equal(ground.statuses[i], misses ? SL_GROUND_NONE : SL_GROUND_FOUND);
        if (!misses) {
            assert_near(ground.heights[i], examples[i].height, 0);
        }
    }
}

#define NEAREST(...) WORDS("ground", "snow", "--pick", "nearest", __VA_ARGS__)

static void the_command_takes_models_and_shows_terrain(void **state) {
    upload_map();
    static const char at_sea[] = "8525,0,217\n";
    assert_contains(live_answer(NEAREST("--ids"), at_sea), ",0,2,5,1\n");
    assert_contains(live_answer(NEAREST("--model", "on-foot"), at_sea), "0,blocked,-229\n");
    assert_contains(live_answer(NEAREST("--model", "gold-chocobo"), at_sea), "0,found,-229\n");
    assert_contains(live_answer(NEAREST("--skip-degenerate"), "64344,0,12\n"), "0,none,");
    assert_contains(live_answer(NEAREST("--plain"), "333,0,217\n"), "0,found,270.654");
    static const char afloat[] = "8525,0,217,8530,0,220\n";
    assert_contains(live_answer(WORDS("walk", "snow"), afloat), ",surface_name\n");
    assert_contains(live_answer(WORDS("walk", "snow", "--ids"), afloat), ",0,2,5,1,");
    live_command_fails(NEAREST("--model", "bicycle"), at_sea, "gold-chocobo");
    assert_contains(live_answer(WORDS("describe", "snow"), NULL), ",y-up ff7-wm3,");
}

#define IN_SCENE(command, ...) WORDS(command, "field", "--instance", "scene", __VA_ARGS__)

static void a_field_is_walked_by_its_links_and_locked_for_one_instance(void **state) {
    static const int32_t links[] = {-1, 1, -1, 0, -1, -1};
    const float *corners =
        FLOATS(0, 0, -10, 0, 300, -110, 200, 0, 40, 200, 0, 40, 0, 300, -110, 200, 300, -60);
    builder_triangles(&builder, corners, 2)->mesh.clockwise = true;
    builder.scene.ff7 = (sl_ff7_scene){SL_FF7_FIELD, .links = links, .link_count = COUNT_OF(links)};
    live_upload("field", &builder.scene);
    live_create("field", "scene", (sl_lifetime){0});
    assert_contains(live_answer(IN_SCENE("walk", "--start-triangle", "1"), "180,200,0,33,71,0\n"),
                    "\n0,reached,33,71,-25,");
    static const char across[] = "33,71,-25,180,200,0\n";
    assert_string_equal(live_answer(IN_SCENE("locks", "--lock", "1"), NULL), "triangle\n1\n");
    assert_contains(live_answer(IN_SCENE("walk", "-"), across), "\n0,wall,");
    assert_contains(live_answer(WORDS("walk", "field"), across), "\n0,reached,180,200,");
    assert_string_equal(live_answer(IN_SCENE("locks", "--unlock", "1"), NULL), "triangle\n");
    live_command_fails(IN_SCENE("locks", "--lock", "2"), NULL, "triangle 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(world_map_heights_are_the_playstations, live_start, stop),
        cmocka_unit_test_setup_teardown(the_command_takes_models_and_shows_terrain, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_field_is_walked_by_its_links_and_locked_for_one_instance,
                                        live_start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
