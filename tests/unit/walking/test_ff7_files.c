/* Reading FF7 files, whole and damaged, and checking scenes that claim its rules. */
#include "ff7_files.h"
#include "unit/formats/allocations.h"
#include "unit/formats/loading.h"

static const ff7_field_triangle square[] = {
    {{{0, 0, 5}, {0, 100, 5}, {100, 0, 5}}, {-1, 1, -1}},
    {{{100, 100, 5}, {100, 0, 5}, {0, 100, 5}}, {-1, 0, -1}},
    {{{0, 0, 90}, {0, 9, 90}, {9, 0, 90}}, {-1, -1, -1}},
};

/* The first chunk has one triangle. Its record is at byte 64, and its data at 68. */
static ff7_bytes small_map(int blocks) {
    ff7_map *map = ff7_map_create(blocks);
    ff7_mesh_add(map->meshes, (const int16_t[]){0, 7, 0, 999, 7, 0, 0, 7, 999}, 3);
    ff7_bytes file = ff7_map_file(map);
    free(map);
    return file;
}

/* A map whose first chunk has this compressed data. */
static const char *write_chunk(const uint8_t *packed, uint8_t size) {
    ff7_bytes file = small_map(WM3_BLOCKS);
    memcpy(file.data, (uint8_t[]){3, 0x10, 0, 0}, 4);
    file.data[0x1000] = size;
    memcpy(&file.data[0x1004], packed, size);
    const char *path = write_file("chunk.map", file.data, file.size);
    free(file.data);
    return path;
}

static void references_overlap_and_reach_before_the_start(void **state) {
    /* The counts, 18 zeros from before the start, "ABC" made to repeat, and more zeros. */
    const uint8_t packed[] = {0xEF, 1,    0,    1,    0,    0xDC, 0xF9, 0x41,
                              0x42, 0x43, 0x00, 0xFE, 0xF0, 0xD0, 0xFF};
    load(write_chunk(packed, sizeof packed));
    assert_memory_equal(loaded_scene()->objects[0].mesh.vertices, XYZ(0x4241, 0x4143, 0x4342),
                        3 * sizeof(float));
    assert_refused(write_chunk(packed, sizeof packed - 1), SL_INVALID, "ends within a reference");
    assert_refused(write_chunk(packed, sizeof packed - 2), SL_INVALID,
                   "block 0, chunk 0: unpacks to 22 bytes");
    const uint8_t wrong[] = {0x1F, 1, 0, 1, 0, 9, 0xD0, 0xFF, 0xD0, 0xFF};
    assert_refused(write_chunk(wrong, sizeof wrong), SL_INVALID, "triangle 0 uses vertex 9 of 1");
}

static void maps_are_told_apart_by_size(void **state) {
    ff7_bytes file = small_map(WM2_BLOCKS);
    const sl_description *world = load(write_file("WM.MAP", file.data, file.size));
    assert_int_equal(world->ff7, SL_FF7_WM2);
    assert_int_equal(world->up, SL_AXIS_Y);
    assert_string_equal(world->objects[0].name, "chunk-12-8");
    assert_string_equal(world->surface_names[3], "deep-sea");
    assert_near(ground_at(XYZ(98304, 7, 65536)), 7, 0);
    assert_int_equal(load_with(write_file("wm.map", file.data, 188416),
                               (sl_read_options){.up_stated = true, .up = SL_AXIS_Z})
                         ->up,
                     SL_AXIS_Y);
    assert_refused(write_file("wm.map", file.data, file.size - 1), SL_INVALID, "has 565247 bytes");
    assert_refused(write_text("wm.map", "{\n\"classname\" \"worldspawn\"\n}\n"), SL_INVALID,
                   "Quake");
    file.data[66] = 1;
    assert_refused(write_file("wm.map", file.data, file.size), SL_INVALID,
                   "compressed bytes are counted");
    file.data[2] = 1;
    assert_refused(write_file("wm.map", file.data, file.size), SL_INVALID, "said to be at 65600");
    free(file.data);
}

static void a_world_file_keeps_the_rules_only_in_place(void **state) {
    ff7_bytes file = small_map(WM3_BLOCKS);
    write_file("wm3.map", file.data, file.size);
    free(file.data);
    write_text("hut.obj", "v 0 50 0\nv 0 50 9\nv 9 50 0\nf 1 2 3\n");
    assert_int_equal(
        load(write_json("w.json",
                        "{'version': 1, 'files': [{'path': 'wm3.map'}, {'path': 'hut.obj'}]}"))
            ->ff7,
        SL_FF7_WM3);
    assert_near(ground_at(XYZ(1, 99, 1)), 7, 0);
    const sl_description *world =
        load(write_json("w.json", "{'version': 1, 'files': [{'path': 'wm3.map', 'scale': 0.5}]}"));
    assert_int_equal(world->ff7, SL_FF7_NONE);
    assert_contains(world->warnings[0], "plain triangles");
    assert_near(ground_at(XYZ(1, 99, 1)), 3.5, 0);
    assert_refused(
        write_json("w.json", "{'version': 1, 'files': [{'path': 'wm3.map', 'story_state': 1}]}"),
        SL_INVALID, "only FF7's surface map");
    assert_refused(
        write_json("w.json", "{'version': 1, 'files': [{'path': 'wm3.map', 'story_state': 5}]}"),
        SL_INVALID, "from 0 to 4");
}

static void assert_field_refused(bool playstation, size_t offset, uint8_t value,
                                 const char *cause) {
    ff7_bytes content = ff7_field_content(square, 3, playstation);
    content.data[offset] = value;
    assert_refused(write_packed("bad.field", content), SL_INVALID, cause);
    free(content.data);
}

static void damaged_fields_are_refused(void **state) {
    assert_field_refused(false, 25, 1, "said to be at");
    assert_field_refused(false, 76, 1, "said to have");
    assert_field_refused(false, 78, 4, "its 4 triangles take 124");
    assert_field_refused(false, 81, 255, "triangles take");
    assert_field_refused(false, 2, 8, "neither a PC");
    assert_field_refused(true, 7, 0, "neither a PC");
    assert_field_refused(true, 10, 0x20, "said to have");
    assert_field_refused(true, 32, 2, "its 2 triangles take 64");
    assert_refused(write_file("flevel.dat", "\0\0SQUARESOFT\0\0\0\0", 16), SL_UNSUPPORTED,
                   "LGP archive");
    assert_refused(write_text("notes", "no field at all"), SL_UNSUPPORTED, "no extension");
    for (int playstation = 0; playstation < 2; playstation++) {
        const char *name = playstation ? "room.dat" : "room.field";
        const char *path = write_ff7_field(name, playstation, square, 3);
        assert_int_equal(load(path)->triangle_count, 3);
        ff7_bytes content = ff7_field_content(square, 3, playstation);
        ff7_bytes packed = ff7_pack(content);
        assert_int_equal(load_damaged(path, name, name, packed.data, packed.size), 0);
        free(content.data);
        free(packed.data);
    }
}

static void lack_of_memory_is_survived(void **state) {
    assert_survives_lack_of_memory(write_ff7_field("room.dat", true, square, 3));
    ff7_bytes file = small_map(WM3_BLOCKS);
    assert_survives_lack_of_memory(write_file("wm3.map", file.data, file.size));
    free(file.data);
}

static void assert_scene_refused(const sl_scene *scene, const char *cause) {
    sl_world *world;
    sl_error error;
    assert_int_not_equal(sl_world_create(scene, &world, &error), SL_OK);
    assert_contains(error.message, cause);
}

static void scenes_that_claim_the_rules_are_checked(void **state) {
    uint64_t hash = load(write_ff7_field("room.dat", true, square, 3))->hash;
    sl_scene scene = *loaded_scene();
    scene.ff7.links = (const int32_t[9]){0};
    sl_world *world;
    assert_int_equal(sl_world_create(&scene, &world, NULL), SL_OK);
    assert_int_not_equal(sl_world_describe(world)->hash, hash);
    sl_world_release(world);

    sl_object object = scene.objects[0];
    scene.objects = &object;
    object.placement = (const double[]){1, 0, 0, 0.5, 0, 1, 0, 0, 0, 0, 1, 0};
    assert_scene_refused(&scene, "whole numbers");
    object.placement = (const double[]){1, 0, 0, 32700, 0, 1, 0, 0, 0, 0, 1, 0};
    assert_scene_refused(&scene, "(32800, 0, 5)");
    object.flags |= SL_OBJECT_MOVABLE;
    assert_scene_refused(&scene, "cannot be movable");
    scene.ff7.link_count = 8;
    assert_scene_refused(&scene, "it needs 0 and 9");
    scene.ff7.kind = SL_FF7_WM3;
    assert_scene_refused(&scene, "up axis must be Y");
    scene.up = SL_AXIS_Y;
    assert_scene_refused(&scene, "an FF7 wm3 needs 64");
    scene.ff7.kind = (sl_ff7_kind)9;
    assert_scene_refused(&scene, "unknown FF7 kind");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_overlap_and_reach_before_the_start),
        cmocka_unit_test(maps_are_told_apart_by_size),
        cmocka_unit_test(a_world_file_keeps_the_rules_only_in_place),
        cmocka_unit_test(damaged_fields_are_refused),
        cmocka_unit_test(lack_of_memory_is_survived),
        cmocka_unit_test(scenes_that_claim_the_rules_are_checked),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
