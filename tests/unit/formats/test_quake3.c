#include "alike.h"
#include "allocations.h"
#include "bytes.h"
#include "loading.h"
#include "raw_map.h"

#include <zip.h>

enum {
    STONE,
    CLIP,
    WATER,
    SKY,
    GLASS,
    WEAPON_CLIP,
    CAULK,
    GRATE
};

static const struct {
    char name[64];
    int64_t surface_flags, contents;
} shaders[] = {
    [STONE] = {"stone", 0, 1},          [CLIP] = {"clip", 0x80, 0x10000},
    [WATER] = {"water", 0, 0x20},       [SKY] = {"sky", 4, 1},
    [GLASS] = {"glass", 0, 0x20000001}, [WEAPON_CLIP] = {"weapclip", 0xA0, 0x20000001},
    [CAULK] = {"caulk", 0x80, 1},       [GRATE] = {"floor/ClangGrate2", 0, 1},
};

/* The last three are models of their own: a trigger, a statue and a door. */
static const struct {
    int shader;
    sl_box box;
} brushes[] = {
    {STONE, {{-256, -128, -16}, {256, 128, 0}}}, {STONE, {{0, -100, -12}, {20, -80, -4}}},
    {CLIP, {{40, -20, 0}, {60, 20, 32}}},        {WATER, {{80, -20, 0}, {100, 20, 32}}},
    {GLASS, {{120, -20, 0}, {122, 20, 32}}},     {SKY, {{-256, -128, 112}, {256, 128, 128}}},
    {WEAPON_CLIP, {{40, 60, 0}, {60, 100, 32}}}, {STONE, {{160, -20, 0}, {180, 20, 32}}},
    {STONE, {{-8, -8, 0}, {8, 8, 48}}},          {STONE, {{200, -20, 0}, {204, 20, 32}}},
};

enum {
    WORLD_BRUSHES = COUNT_OF(brushes) - 3
};

static const char entities[] =
    "{\n\"classname\" \"worldspawn\"\n\"message\" \"a } brace\"\n}\n"
    "{\"classname\" \"trigger_push\" \"model\" \"*1\"}"
    "{\"classname\" \"func_static\" \"model\" \"*2\" \"origin\" \"-40 80 0\"}"
    "{\"classname\" \"func_door\" \"model\" \"*3\" \"targetname\" \"gate\"}"
    "{\"ClassName\" \"info_player_deathmatch\" \"ORIGIN\" \"-200 0 24\"}"
    "{\"classname\" \"weapon_railgun\" \"origin\" \"200 64 16\" \"model\" \"gun.md3\"}"
    "{\"classname\" \"light\" \"origin\" \"0 0 100\"}";

static void put_brushes(bytes *lumps) {
    for (size_t i = 0; i < COUNT_OF(brushes); i++) {
        PUT_I32(&lumps[BRUSHES], 6 * (int64_t)i, 6, brushes[i].shader);
        for (int side = 0; side < 6; side++) {
            float plane[4] = {0};
            plane[side / 2] = side % 2 ? 1 : -1;
            plane[3] = side % 2 ? brushes[i].box.max[side / 2] : -brushes[i].box.min[side / 2];
            PUT_I32(&lumps[SIDES], (int64_t)lumps[PLANES].size / 16, brushes[i].shader);
            put_f32s(&lumps[PLANES], plane, 4);
        }
    }
}

/* An arch over x -160..-96 that is 32 high in the middle. */
static void put_patch(bytes *lumps) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            PUT_F32(&lumps[VERTICES], (float)(-160 + 32 * column), (float)(-32 + 32 * row),
                    column == 1 ? 64 : 0, NAN);
            put_zeros(&lumps[VERTICES], 28);
        }
    }
    PUT_I32(&lumps[FACES], STONE, -1, 2, 0, 9);
    put_zeros(&lumps[FACES], 76);
    PUT_I32(&lumps[FACES], 3, 3);
}

/* Opaque below z = 0. Above, cluster 1 is east of x = 0 and cluster 0 west. No node has leaf 0. */
static bytes map_with(const char *entity_text) {
    static bytes lumps[LUMP_COUNT];
    memset(lumps, 0, sizeof lumps);
    put_raw(&lumps[ENTITIES], entity_text, strlen(entity_text) + 1);
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        put_raw(&lumps[SHADERS], shaders[i].name, sizeof shaders[i].name);
        PUT_I32(&lumps[SHADERS], shaders[i].surface_flags, shaders[i].contents);
    }
    PUT_F32(&lumps[PLANES], 0, 0, 1, 0, 1, 0, 0, 0);
    PUT_I32(&lumps[NODES], 0, 1, -4, -256, -128, -16, 256, 128, 128);
    PUT_I32(&lumps[NODES], 1, -2, -3, -256, -128, 0, 256, 128, 128);
    static const int leaf_clusters[] = {0, 1, 0, -1};
    for (size_t i = 0; i < COUNT_OF(leaf_clusters); i++) {
        PUT_I32(&lumps[LEAVES], leaf_clusters[i]);
        put_zeros(&lumps[LEAVES], 44);
    }
    for (int i = 0; i < 4; i++) {
        put_f32s(&lumps[MODELS], brushes[i ? WORLD_BRUSHES + i - 1 : 0].box.min, 3);
        put_f32s(&lumps[MODELS], brushes[i ? WORLD_BRUSHES + i - 1 : 0].box.max, 3);
        PUT_I32(&lumps[MODELS], 0, i == 0, i ? WORLD_BRUSHES + i - 1 : 0, i ? 1 : WORLD_BRUSHES);
    }
    put_brushes(lumps);
    put_patch(lumps);

    bytes file = {.data = "IBSP", .size = 4};
    PUT_I32(&file, 46);
    put_zeros(&file, 8 * LUMP_COUNT + 1); /* Lumps need not be aligned. */
    for (size_t i = 0; i < LUMP_COUNT; i++) {
        set_i32(&file, 8 + 8 * i, (int64_t)file.size);
        set_i32(&file, 12 + 8 * i, (int64_t)lumps[i].size);
        put_raw(&file, lumps[i].data, lumps[i].size);
    }
    return file;
}

static const char *save_map(const char *entity_text) {
    bytes file = map_with(entity_text);
    return write_file("arena.bsp", file.data, file.size);
}

static void cells_are_clusters_under_the_maps_own_numbers(void **state) {
    (void)state;
    const sl_description *world = load(save_map(entities));
    assert_int_equal(world->warning_count, 0);
    assert_int_equal(world->cluster_count, 2);
    assert_box(world->clusters[0].bounds, XYZ(-256, -128, 0), XYZ(0, 128, 128), 0.001);
    assert_box(world->clusters[1].bounds, XYZ(0, -128, 0), XYZ(256, 128, 128), 0.001);
    assert_int_equal(world->portal_count, 1);
    assert_box(world->portals[0].bounds, XYZ(0, -128, 0), XYZ(0, 128, 128), 0);
    assert_true(sees(XYZ(-200, 0, 50), XYZ(1, 0, 0), NULL, "weapon_railgun"));
}

static void liquids_and_triggers_are_volumes(void **state) {
    const sl_description *world = load(save_map(entities));
    assert_int_equal(world->volume_count, 2);
    assert_string_equal(volumes_at(XYZ(170, 0, 10)), "trigger_push *1");
    assert_true(isnan(world->volumes[1].target[0]));
    sl_ground_result floor = ground_with(XYZ(90, 0, 100), (sl_ground_query){.liquids = true});
    assert_int_equal(floor.liquids[0], SL_VOLUME_WATER);
    assert_near(floor.liquid_heights[0], 32, 0);
    assert_string_equal(sl_key_value(world->object_keys, 0, "message"), "a } brace");
    int32_t spawn = (int32_t)(object_named("info_player_deathmatch") - world->objects);
    assert_string_equal(sl_key_value(world->object_keys, spawn, "origin"), "-200 0 24");
}

static void a_trigger_has_the_keys_of_what_it_targets(void **state) {
    const char *path = save_map(
        "{\"classname\" \"trigger_multiple\" \"model\" \"*1\" \"origin\" \"0 50 0\" \"wait\" \"1\" "
        "\"Wait\" \"2\" \"target\" \"Go\"}"
        "{\"classname\" \"target_teleporter\" \"targetname\" \"go\" \"origin\" \"1 2 3\" "
        "\"target\" \"end\"}"
        "{\"classname\" \"target_speaker\" \"targetname\" \"GO\"}"
        "{\"classname\" \"misc_teleporter_dest\" \"targetname\" \"end\" \"target\" \"end\" "
        "\"angle\" \"90\"}");
    const sl_description *world = load(path);
    assert_string_equal(volumes_at(XYZ(170, 50, 10)), "trigger_multiple *1");
    assert_memory_equal(world->volumes[1].target, XYZ(1, 2, 3), 3 * sizeof(float));
    sl_key_table keys = world->volume_keys;
    assert_int_equal(keys.count, 5 + 4 + 2 + 4);
    assert_string_equal(sl_key_value(keys, 1, "wait"), "2");
    assert_string_equal(sl_key_value(keys, 1, "target.origin"), "1 2 3");
    assert_string_equal(sl_key_value(keys, 1, "target2.classname"), "target_speaker");
    assert_string_equal(sl_key_value(keys, 1, "target.target.angle"), "90");

    world = load(write_json("placed.json", "{'version': 1, 'files': [{'path': 'arena.bsp', "
                                           "'position': [0, 0, 1000], 'prefix': 'b '}]}"));
    assert_string_equal(volumes_at(XYZ(90, 0, 1010)), "b water");
    assert_memory_equal(world->volumes[1].target, XYZ(1, 2, 1003), 3 * sizeof(float));
}

static void clip_brushes_are_ground_and_block_no_sight(void **state) {
    (void)state;
    load(save_map(entities));
    assert_near(ground_at(XYZ(50, 0, 100)), 32, 0);
    assert_false(is_blocked(XYZ(30, 0, 16), XYZ(70, 0, 16)));
    assert_true(object_named("world clip")->flags & SL_OBJECT_BLOCKS_MOVEMENT);
    assert_false(sees(XYZ(0, 0, 16), XYZ(1, 0, 0), NULL, "world clip"));
}

static void glass_and_sky_block_sight_unless_their_layers_are_left_out(void **state) {
    (void)state;
    load(save_map(entities));
    sl_sight_query solid = {.layers = {true, object_named("world solid")->layers}};
    assert_true(is_blocked(XYZ(110, 0, 16), XYZ(130, 0, 16)));
    assert_int_equal(sight_with(XYZ(110, 0, 16), XYZ(130, 0, 16), solid).statuses[0],
                     SL_SIGHT_CLEAR);
    assert_true(is_blocked(XYZ(0, 0, 16), XYZ(0, 0, 200)));
    assert_int_equal(sight_with(XYZ(0, 0, 16), XYZ(0, 0, 200), solid).statuses[0], SL_SIGHT_CLEAR);
    assert_near(ground_at(XYZ(0, 0, 200)), 0, 0);
}

static bool is_opaque(const char *path, const char *name) {
    sl_scene *scene = NULL;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    const sl_object *object = scene->objects;
    while (strcmp(object->name, name) != 0) {
        require(++object < scene->objects + scene->object_count);
    }
    bool opaque =
        !(object->flags & SL_OBJECT_TRANSLUCENT) &&
        !(object->translucent && !memchr(object->translucent, 0, object->mesh.triangle_count));
    sl_scene_destroy(scene);
    return opaque;
}

static void what_a_player_sees_through_is_not_opaque(void **state) {
    const char *path = save_map(entities);
    assert_true(is_opaque(path, "world solid") && is_opaque(path, "world sky"));
    assert_false(is_opaque(path, "world translucent"));
    static const struct {
        int first_side, other_sides;
        bool opaque;
    } doors[] = {
        {STONE, CAULK, true}, {CAULK, CAULK, true}, {GLASS, STONE, false}, {GRATE, CAULK, false}};
    for (size_t i = 0; i < COUNT_OF(doors); i++) {
        bytes file = map_with(entities);
        int32_t sides[2]; /* The lump's offset and length. The door's six are last. */
        memcpy(sides, file.data + 8 + 8 * (size_t)SIDES, sizeof sides);
        for (size_t side = 0; side < 6; side++) {
            set_i32(&file, (size_t)(sides[0] + sides[1]) - 4 - 8 * side,
                    side == 0 ? doors[i].first_side : doors[i].other_sides);
        }
        path = write_file("arena.bsp", file.data, file.size);
        assert_int_equal(is_opaque(path, "func_door *3 gate solid"), doors[i].opaque);
    }
}

static void weapon_clip_stops_only_the_lines_that_name_it(void **state) {
    (void)state;
    const char *path = save_map(entities);
    assert_string_equal(load(path)->layer_names[6], "weapon_clip");
    assert_false(is_blocked(XYZ(30, 80, 16), XYZ(70, 80, 16)));
    static const struct {
        uint32_t layers;
        bool blocked;
    } masks[] = {{1 << 6, true}, {0x47, true}, {0x3F, false}, {~2U, false}, {~0U, false}};
    for (size_t i = 0; i < 2 * COUNT_OF(masks); i++) {
        sl_sight_query query = {.layers = {true, masks[i / 2].layers}, .hits = i % 2};
        assert_int_equal(sight_with(XYZ(30, 80, 16), XYZ(70, 80, 16), query).statuses[0],
                         masks[i / 2].blocked ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR);
    }
    assert_near(ground_at(XYZ(50, 80, 100)), 32, 0);
    assert_true(object_named("world weapon_clip")->flags & SL_OBJECT_BLOCKS_MOVEMENT);
    assert_survives_export(path);
}

/* Model 2 is stored from (-8, -8, 0) to (8, 8, 48), and the game takes it to be 18 by 18 by 50. */
static void models_stand_where_the_game_starts_them(void **state) {
    (void)state;
    static const struct {
        const char *class_name, *keys;
        float min[3], max[3];
    } models[] = {
        {"func_door", "'angle' '-1' 'spawnflags' '4'", {-8, -8, 0}, {8, 8, 48}},
        {"func_door", "'spawnflags' '1'", {2, -8, 0}, {18, 8, 48}},
        {"func_door", "'spawnflags' '5' 'angle' '-1'", {-8, -8, 42}, {8, 8, 90}},
        {"func_door", "'spawnflags' '1' 'angle' '-2' 'lip' '0'", {-8, -8, -50}, {8, 8, -2}},
        {"func_door", "'spawnflags' '1' 'angle' '270' 'origin' '1 0 0'", {-7, -18, 0}, {9, -2, 48}},
        {"func_door", "'spawnflags' '1' 'angles' '90 0 0'", {-8, -8, -42}, {8, 8, 6}},
        {"func_button", "'spawnflags' '1' 'angle' '-1'", {-8, -8, 0}, {8, 8, 48}},
        {"func_plat", "", {-8, -8, -42}, {8, 8, 6}},
        {"func_plat", "'height' '100' 'lip' '3'", {-8, -8, -100}, {8, 8, -52}},
        {"func_train", "'origin' '5 5 5' 'target' 'FIRST'", {92, 12, 30}, {108, 28, 78}},
        {"func_pendulum", "'angles' '0 90 90'", {0, -8, -8}, {48, 8, 8}},
        {"func_rotating", "'angles' '0 90 90' 'origin' '0 0 2'", {-8, -8, 2}, {8, 8, 50}},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'classname' '%s' 'model' '*2' %s}"
                 "{'classname' 'path_corner' 'targetname' 'second' 'target' 'first'}"
                 "{'classname' 'path_corner' 'targetname' 'First' 'origin' '100 20 30'}",
                 models[i].class_name, models[i].keys);
        for (char *quote; (quote = strchr(text, '\''));) {
            *quote = '"';
        }
        const sl_description *world = load(save_map(text));
        assert_box(world->objects[world->object_count - 1].bounds, models[i].min, models[i].max,
                   1e-4);
    }
}

static void water_and_triggers_stop_nothing(void **state) {
    (void)state;
    load(save_map(entities));
    assert_false(is_blocked(XYZ(70, 0, 16), XYZ(110, 0, 16)));
    assert_false(is_blocked(XYZ(150, 0, 16), XYZ(185, 0, 16)));
    assert_near(ground_at(XYZ(90, 0, 100)), 0, 0);
}

static void a_door_is_a_movable_object_that_stands_shut(void **state) {
    (void)state;
    const sl_description *world = load(save_map(entities));
    sl_sight_result hit =
        sight_with(XYZ(150, 0, 16), XYZ(220, 0, 16), (sl_sight_query){.hits = true});
    assert_int_equal(hit.statuses[0], SL_SIGHT_BLOCKED);
    assert_string_equal(world->objects[hit.objects[0]].name, "func_door *3 gate solid");
    assert_int_equal(world->objects[hit.objects[0]].flags,
                     SL_OBJECT_SOLID | SL_OBJECT_MOVABLE | SL_OBJECT_INDOORS);
    assert_int_equal(object_named("func_static *2 solid")->flags,
                     SL_OBJECT_SOLID | SL_OBJECT_INDOORS);
}

static void a_buried_brush_makes_no_false_floor(void **state) {
    (void)state;
    const sl_description *world = load(save_map(entities));
    sl_ground_result floors = ground_with(XYZ(10, -90, 50), (sl_ground_query){.pick = SL_PICK_ALL});
    assert_int_equal(floors.floor_count, 1);
    assert_string_equal(world->surface_names[floors.surfaces[0]], "stone");
}

static void a_patch_follows_its_curve(void **state) {
    (void)state;
    load(save_map(entities));
    assert_near(ground_at(XYZ(-128, 5, 100)), 32, 0);
    assert_near(ground_at(XYZ(-144, 5, 100)), 24, 0);
}

static void entities_become_markers_and_fixed_models(void **state) {
    (void)state;
    assert_int_equal(load(save_map(entities))->object_count, 5 + 4);
    assert_near(ground_at(XYZ(-40, 80, 100)), 48, 0);
    assert_box(object_named("info_player_deathmatch")->bounds, XYZ(-215, -15, 0), XYZ(-185, 15, 56),
               0);
    assert_box(object_named("weapon_railgun")->bounds, XYZ(185, 49, 1), XYZ(215, 79, 31), 0);
    assert_int_equal(object_named("weapon_railgun")->flags, 0);
}

static void a_world_file_keeps_a_maps_layers_and_turns_its_axes(void **state) {
    (void)state;
    save_map(entities);
    const sl_description *world = load(write_json(
        "arena.json",
        "{'version': 1, 'up': 'y', 'layers': ['mine'], 'files': [{'path': 'arena.bsp'}]}"));
    assert_string_equal(world->layer_names[4], "clip");
    assert_int_equal(object_named("world clip")->layers, 1 << 4);
    assert_near(ground_at(XYZ(-40, 100, -80)), 48, 0);
}

static void errors_name_the_file_the_offset_and_the_cause(void **state) {
    (void)state;
    enum {
        HEADER = -1
    };
    static const struct {
        int lump;
        sl_status status;
        size_t offset;
        int64_t value;
        const char *cause;
    } mistakes[] = {
        {HEADER, SL_UNSUPPORTED, 0, 0x50534252, "not a Quake 3 map"},
        {HEADER, SL_UNSUPPORTED, 4, 38, "version 38 is another game's"},
        {HEADER, SL_INVALID, 12 + 8 * PLANES, 17, "the planes lump has 17 bytes"},
        {HEADER, SL_INVALID, 12 + 8 * PLANES, -16, "the planes lump, 4294967280 bytes"},
        {HEADER, SL_INVALID, 12 + 8 * NODES, 0, "the map has no nodes"},
        {PLANES, SL_INVALID, 0, 0x7FC00000, "the number is not finite"},
        {NODES, SL_INVALID, 0, 999, "index 999 is outside the 62 planes"},
        {NODES, SL_INVALID, 36 + 4, 0, "child 0 of node 1 is no leaf or later node"},
        {NODES, SL_INVALID, 36 + 8, -2, "child -2 of node 1 has two parents"},
        {NODES, SL_INVALID, 24, -999, "the map's box is empty"},
        {BRUSHES, SL_INVALID, 4, -1, "a run of -1 from 0 is outside the 60 brush sides"},
        {SIDES, SL_INVALID, 4, 8, "index 8 is outside the 8 shaders"},
        {FACES, SL_INVALID, 100, 4, "a patch of 9 vertices cannot be 3 by 4"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        bytes file = map_with(entities);
        size_t offset = mistakes[i].offset;
        if (mistakes[i].lump != HEADER) {
            const uint8_t *start = file.data + 8 + 8 * mistakes[i].lump;
            offset += start[0] + 256U * start[1];
        }
        set_i32(&file, offset, mistakes[i].value);
        char message[128];
        snprintf(message, sizeof message, "bad.bsp: offset %zu: %s", offset, mistakes[i].cause);
        assert_refused(write_file("bad.bsp", file.data, file.size), mistakes[i].status, message);
    }
    assert_refused(save_map("{\"model\" \"*4\"}"), SL_INVALID,
                   "\"*4\" is no model of the map, which has 4");
    assert_refused(save_map("{\"origin\" \"nan 0 0\"}"), SL_INVALID, "is outside any map");
    assert_refused(save_map("{\"key\"}"), SL_INVALID, "offset 151: an entity needs a quoted key");
}

/* Each entry holds the same map. */
static const char *save_archive(const char *const *names, size_t count, int32_t method) {
    bytes file = map_with(entities);
    const char *path = write_text("pak.PK3", "");
    zip_t *archive = zip_open(path, ZIP_TRUNCATE, NULL);
    require(archive);
    for (size_t i = 0; i < count; i++) {
        zip_source_t *source = zip_source_buffer(archive, file.data, file.size, 0);
        assert_int_equal(zip_file_add(archive, names[i], source, 0), i);
        assert_int_equal(zip_set_file_compression(archive, i, method, 0), 0);
    }
    assert_int_equal(zip_close(archive), 0);
    return path;
}

static const char *member_of(const char *archive, const char *name) {
    static char path[1000];
    snprintf(path, sizeof path, "%s:%s", archive, name);
    return path;
}

static void a_map_in_an_archive_is_the_same_world(void **state) {
    (void)state;
    static const char *const names[] = {"maps/arena.aas", "maps/Arena.bsp", "maps/yard.bsp"};
    uint64_t hash = load(save_map(entities))->hash;
    const char *path = save_archive(names, 3, ZIP_CM_DEFLATE);
    assert_int_equal(load(member_of(path, "arena"))->hash, hash);
    assert_int_equal(load(member_of(path, "maps/yard.bsp"))->hash, hash);
    const char *world =
        write_json("pak.json", "{'version': 1, 'files': [{'path': 'pak.PK3:yard'}]}");
    assert_int_equal(load(world)->cluster_count, 2);
    assert_refused(path, SL_INVALID, "name a map as FILE.pk3:MAP; the archive has Arena yard");
    assert_refused(member_of(path, "cave"), SL_NOT_FOUND,
                   "no such map; the archive has Arena yard");
    assert_int_equal(load(save_archive(names, 2, ZIP_CM_DEFLATE))->hash, hash);
    assert_refused(save_archive(names, 1, ZIP_CM_DEFLATE), SL_NOT_FOUND, "has no maps");
    assert_refused(write_text("text.pk3", "not an archive"), SL_INVALID,
                   "text.pk3: cannot be opened");
}

static void a_path_in_an_archive_finds_only_that_map(void **state) {
    (void)state;
    static const char *const names[] = {"backup/arena.bsp", "maps/arena.bsp", "old\\arena.bsp",
                                        "backup/yard.bsp",  "old/yard.bsp",   "old/cave.bsp"};
    const char *path = write_text("pak.pk3", "");
    zip_t *archive = zip_open(path, ZIP_TRUNCATE, NULL);
    require(archive);
    static bytes maps[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char text[64];
        snprintf(text, sizeof text, "{\"classname\" \"item_%zu\"}", i);
        maps[i] = map_with(text);
        zip_file_add(archive, names[i], zip_source_buffer(archive, maps[i].data, maps[i].size, 0),
                     0);
    }
    assert_int_equal(zip_close(archive), 0);
    static const char *const found[][2] = {{"maps/arena.bsp", "item_1"},   {"arena", "item_1"},
                                           {"MAPS\\Arena", "item_1"},      {"", "item_1"},
                                           {"backup/arena.bsp", "item_0"}, {"old/arena", "item_2"},
                                           {"cave.bsp", "item_5"}};
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        const sl_description *world = load(member_of(path, found[i][0]));
        assert_string_equal(world->objects[world->object_count - 1].name, found[i][1]);
    }
    assert_refused(member_of(path, "maps/cave.bsp"), SL_NOT_FOUND,
                   "no such map; the archive has backup/arena arena old");
    assert_refused(member_of(path, "yard"), SL_INVALID, "several maps have that name");
}

static void a_map_that_fails_its_checksum_is_refused(void **state) {
    (void)state;
    const char *path = save_archive((const char *[]){"maps/arena.bsp"}, 1, ZIP_CM_STORE);
    raw_map archive = raw_map_read(path);
    archive.data[archive.size / 2] ^= 1;
    assert_refused(write_file("bent.pk3", archive.data, archive.size), SL_INVALID, "is damaged");
    free(archive.data);
}

static void a_damaged_file_loads_or_is_refused_by_name(void **state) {
    (void)state;
    bytes file = map_with(entities);
    assert_int_equal(
        load_damaged(save_map(entities), "arena.bsp", "arena.bsp", file.data, file.size), 0);
}

static void running_out_of_memory_fails_cleanly(void **state) {
    assert_survives_lack_of_memory(save_map(entities));
    /* Not from an archive: when memory runs out, libzip 1.7 leaks a block of its own. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_clusters_under_the_maps_own_numbers),
        cmocka_unit_test(liquids_and_triggers_are_volumes),
        cmocka_unit_test(a_trigger_has_the_keys_of_what_it_targets),
        cmocka_unit_test(clip_brushes_are_ground_and_block_no_sight),
        cmocka_unit_test(glass_and_sky_block_sight_unless_their_layers_are_left_out),
        cmocka_unit_test(what_a_player_sees_through_is_not_opaque),
        cmocka_unit_test(weapon_clip_stops_only_the_lines_that_name_it),
        cmocka_unit_test(models_stand_where_the_game_starts_them),
        cmocka_unit_test(water_and_triggers_stop_nothing),
        cmocka_unit_test(a_door_is_a_movable_object_that_stands_shut),
        cmocka_unit_test(a_buried_brush_makes_no_false_floor),
        cmocka_unit_test(a_patch_follows_its_curve),
        cmocka_unit_test(entities_become_markers_and_fixed_models),
        cmocka_unit_test(a_world_file_keeps_a_maps_layers_and_turns_its_axes),
        cmocka_unit_test(errors_name_the_file_the_offset_and_the_cause),
        cmocka_unit_test(a_map_in_an_archive_is_the_same_world),
        cmocka_unit_test(a_path_in_an_archive_finds_only_that_map),
        cmocka_unit_test(a_map_that_fails_its_checksum_is_refused),
        cmocka_unit_test(a_damaged_file_loads_or_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
