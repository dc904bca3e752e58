/* Navigation meshes that Recast bakes, against Detour's own answers on them. */
#include "allocations.h"
#include "loading.h"

#include "oracle/detour.h"
#include "support/random.h"

enum {
    SIDE = 36, /* In cells of 1 by 1. */
    TILE_CELLS = 32,
    PLACES = 2000,
};

static const detour_walker walker = {0.9F, 2, 0.6F, 45};
static rng generator;

static float draw(void) {
    return rng_between(&generator, 0, 0.999);
}

/* Hills in stripes of three areas, with two pits and a bridge. */
static detour *bake_hills(int side, int tile_cells, float offset) {
    static const int around[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    static const uint8_t stripes[] = {11, 9, 63};
    static float vertices[12 * SIDE * SIDE][3];
    static uint8_t areas[4 * SIDE * SIDE];
    size_t count = 0;
    for (int i = 0; i < 2 * side * side; i++) {
        int x = i % side;
        int z = i / side % side;
        bool is_bridge = i >= side * side;
        bool is_pit = z / 4 == 6 && (x / 4 == 2 || x / 4 == 6);
        for (int k = 0; k < 6 && (is_bridge ? z / 6 == 2 : !is_pit); k++, count++) {
            float corner[2] = {(float)(x + around[k][0]), (float)(z + around[k][1])};
            vertices[count][0] = offset + corner[0];
            /* The bumps make tiles meet at different heights. */
            float hill = 1.5F * sinf(corner[0] / 4) * cosf(corner[1] / 5);
            vertices[count][1] = is_bridge ? 7 : hill + 0.2F * sinf(corner[0] * corner[1]);
            vertices[count][2] = corner[1] - offset / 2;
            areas[count / 3] = stripes[x / 7 % 3];
        }
    }
    detour *mesh = detour_bake_tiles(*vertices, areas, count / 3, walker, tile_cells);
    require(mesh);
    return mesh;
}

typedef struct contents {
    uint8_t data[1 << 17];
    size_t size;
} contents;

static contents file;

static void put(const void *data, size_t size) {
    require(file.size + size <= sizeof file.data);
    memcpy(file.data + file.size, data, size);
    file.size += size;
}

#define PUT_WORDS(...) put((uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
#define MAGIC(a, b, c, d) ((a) << 24 | (b) << 16 | (c) << 8 | (d))

static uint32_t size_of(detour_tile tile, bool is_wide) {
    return (uint32_t)(tile.size + (is_wide ? 4 * tile.link_count : 0));
}

/* Debian's Detour has 32-bit references, so the wide ones are made here. */
static void put_tile(detour_tile tile, bool is_wide) {
    size_t at = tile.first_link;
    put(tile.data, at);
    for (size_t i = 0; is_wide && i < tile.link_count; i++, at += 12) {
        put(tile.data + at, 4);
        PUT_WORDS(0);
        put(tile.data + at + 4, 8);
    }
    put(tile.data + at, tile.size - at);
}

static const char *write_set(const char *name, const detour *mesh, int entry_bytes) {
    int count = 0;
    while (detour_tile_at(mesh, count).data) {
        count++;
    }
    file.size = 0;
    PUT_WORDS(MAGIC('M', 'S', 'E', 'T'), 1, (uint32_t)count);
    put(detour_parameters(mesh), 28);
    for (int i = 0; i < count; i++) {
        detour_tile tile = detour_tile_at(mesh, i);
        PUT_WORDS(tile.reference, 0);
        file.size -= entry_bytes == 8 ? 4 : 0;
        /* RecastDemo leaves the padding as the stack had it, which may be like a tile's start. */
        PUT_WORDS(size_of(tile, entry_bytes > 8), MAGIC('D', 'N', 'A', 'V'));
        file.size -= entry_bytes == 16 ? 0 : 4;
        put_tile(tile, entry_bytes > 8);
    }
    return write_file(name, file.data, file.size);
}

typedef struct emulator {
    const char *map, *separator, *extension;
    bool has_header, is_wide;
    size_t tile_header_bytes;
} emulator;

static const emulator trinity = {"maps/000", "", "mmtile", false, true, 20};

static const char *write_map(emulator style, const detour *mesh) {
    char name[64];
    snprintf(name, sizeof name, "%s.mmap", style.map);
    file.size = 0;
    if (style.has_header) {
        PUT_WORDS(MAGIC('M', 'M', 'A', 'P'), 16);
    }
    put(detour_parameters(mesh), 28);
    put(&(uint32_t){0}, style.has_header ? 4 : 0);
    const char *path = write_file(name, file.data, file.size);
    detour_tile tile;
    for (int i = 0; (tile = detour_tile_at(mesh, i)).data; i++) {
        file.size = 0;
        PUT_WORDS(MAGIC('M', 'M', 'A', 'P'), 7, 15, size_of(tile, style.is_wide));
        while (file.size < style.tile_header_bytes) {
            PUT_WORDS(1);
        }
        put_tile(tile, style.is_wide);
        snprintf(name, sizeof name, "%s%s%02d%s%02d.%s", style.map, style.separator, tile.y,
                 style.separator, tile.x, style.extension);
        write_file(name, file.data, file.size);
    }
    return path;
}

/* Takes a point from Detour's axes to the world's. */
typedef void conversion(const float from[3], float to[3]);

static void unchanged(const float from[3], float to[3]) {
    memcpy(to, from, sizeof(float[3]));
}

/* TrinityCore asks Detour about the point {y, z, x}. */
static void to_warcraft(const float from[3], float to[3]) {
    memcpy(to, XYZ(from[2], from[0], from[1]), sizeof(float[3]));
}

static void turned(const float from[3], float to[3]) {
    memcpy(to, XYZ(from[0], -from[2], from[1]), sizeof(float[3]));
}

static void assert_agrees(const sl_description *world, const detour *mesh, conversion *convert) {
    assert_int_equal(world->up, convert == unchanged ? SL_AXIS_Y : SL_AXIS_Z);
    assert_int_equal(world->warning_count, 0);
    for (int i = 0; i < PLACES; i++) {
        detour_place place = detour_random_place(mesh, draw);
        float point[3];
        convert(place.point, point);
        sl_ground_result found = ground_with(point, (sl_ground_query){.above = {true, 0.5F}});
        assert_near(found.heights[0], place.point[1], 1e-5);
        char area[16];
        snprintf(area, sizeof area, "area_%d", place.area);
        assert_string_equal(world->surface_names[found.surfaces[0]], area);
    }
}

static void a_tile_set_has_detours_heights_and_areas(void **state) {
    detour *mesh = bake_hills(SIDE, TILE_CELLS, 0);
    const sl_description *world = load(write_set("all_tiles_navmesh.bin", mesh, 8));
    assert_agrees(world, mesh, unchanged);
    assert_int_equal(world->object_count, 16);
    assert_string_equal(world->surface_names[11], "area_11");
    assert_int_equal(world->ground_triangle_count, world->triangle_count);
    assert_false(is_blocked(XYZ(5, 9, 5), XYZ(5, -9, 5)));
    uint64_t hash = world->hash;
    assert_int_equal(load(write_set("wide.BIN", mesh, 16))->hash, hash);
    assert_int_equal(load(write_set("packed.navmesh", mesh, 12))->hash, hash);
    detour_free(mesh);
}

static void a_solo_mesh_is_read_with_or_without_a_set(void **state) {
    detour *mesh = bake_hills(SIDE, 0, 0);
    assert_agrees(load(write_set("solo_navmesh.bin", mesh, 8)), mesh, unchanged);
    detour_tile tile = detour_tile_at(mesh, 0);
    assert_agrees(load(write_file("bare.bin", tile.data, tile.size)), mesh, unchanged);
    detour_free(mesh);
}

static void a_movement_map_is_in_its_games_coordinates(void **state) {
    detour *mesh = bake_hills(SIDE, TILE_CELLS, 0);
    /* They share a folder, and some of their names begin alike. */
    const emulator styles[] = {trinity,
                               {"maps/0001", "_", "mmtile", true, true, 20},
                               {"maps/0002", "", "MMTILE", false, false, 20},
                               {"maps/530", "", "mmtile", false, true, 56}};
    write_text("maps/00030101.mmtile", "another map's");
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        const sl_description *world = load(write_map(styles[i], mesh));
        assert_agrees(world, mesh, to_warcraft);
        assert_int_equal(world->hash, i > 0 ? hash : world->hash);
        hash = world->hash;
    }
    assert_string_equal(load(write_file("one.mmtile", file.data, file.size))->objects->name,
                        "tile 3 3");
    detour_free(mesh);
}

static void a_stated_up_axis_turns_it_upright(void **state) {
    detour *mesh = bake_hills(SIDE, TILE_CELLS, 0);
    const char *path = write_set("hills.bin", mesh, 8);
    assert_agrees(load_with(path, (sl_read_options){.up_stated = true, .up = SL_AXIS_Z}), mesh,
                  turned);
    write_text("level.obj", "v 0 0 0\nv 0 36 0\nv 36 0 0\nf 1 2 3\n");
    path = write_json("level.json", "{'version': 1, 'files': [{'path': 'level.obj', 'up': 'z', "
                                    "'winding': 'clockwise', 'walkmesh': 'hills.bin'}]}");
    assert_agrees(load(path), mesh, turned);
    detour_free(mesh);
}

typedef struct tally {
    int stopped, passed_detour;
} tally;

static void walk_beside_detour(const detour *mesh, conversion *convert, float tolerance,
                               tally *walks) {
    detour_place from = detour_random_place(mesh, draw);
    float move[2] = {30 * draw() - 15, 30 * draw() - 15};
    float target[3] = {from.point[0] + move[0], 0, from.point[2] + move[1]};
    float length = hypotf(move[0], move[1]);
    float expected = length * fminf(detour_raycast(mesh, &from, target), 1);
    float start[3], goal[3], end[3];
    convert(from.point, start);
    convert(target, goal);
    sl_walk_result walked = walk_with(start, goal, (sl_walk_query){0});
    memcpy(end, walked.ends, sizeof end);
    int along = convert == unchanged ? 2 : 1;
    float gone = hypotf(end[0] - start[0], end[along] - start[along]);
    assert_true(gone >= expected - tolerance);
    assert_true(walked.statuses[0] == SL_WALK_REACHED
                    ? gone >= length - tolerance
                    : walked.statuses[0] == SL_WALK_LEDGE && expected < length);
    walks->stopped += walked.statuses[0] == SL_WALK_LEDGE;
    walks->passed_detour += gone > expected + tolerance;
    assert_near(ground_at(end), end[3 - along], 0);
}

static void a_bot_crosses_tiles_and_stops_at_the_edge(void **state) {
    /* Far from the origin, rounding leaves cracks between the tiles. */
    for (int far = 0; far < 2; far++) {
        detour *mesh = bake_hills(SIDE, TILE_CELLS, far ? 16533.334F : 0);
        load(far ? write_map(trinity, mesh) : write_set("hills.bin", mesh, 8));
        tally walks = {0};
        for (int i = 0; i < PLACES; i++) {
            walk_beside_detour(mesh, far ? to_warcraft : unchanged, far ? 0.2F : 0.02F, &walks);
        }
        assert_in_range(walks.stopped, PLACES / 4, 3 * PLACES / 4);
        /* A walker may cut a corner by the width of a crack. */
        assert_in_range(walks.passed_detour, 0, PLACES / 200);
        detour_free(mesh);
    }
}

static void its_climb_is_the_worlds_step(void **state) {
    detour *mesh = bake_hills(7, 16, 0);
    assert_near(load(write_set("hills.bin", mesh, 8))->step, walker.step, 0);
    assert_near(load(write_map(trinity, mesh))->step, walker.step, 0);
    write_text("level.obj", "v 0 0 0\nv 0 0 7\nv 7 0 0\nf 1 2 3\n");
    const struct {
        const char *json;
        double step;
    } worlds[] = {
        {"{'version': 1, 'up': 'z', 'files': [{'path': 'hills.bin', 'scale': 100}]}", 90},
        {"{'version': 1, 'files': [{'path': 'level.obj', 'walkmesh': 'hills.bin'}]}", 0.9},
        {"{'version': 1, 'step': 0.25, 'files': [{'path': 'hills.bin'}]}", 0.25},
        {"{'version': 1, 'files': [{'path': 'level.obj'}]}", 0},
    };
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_near(load(write_json("level.json", worlds[i].json))->step, worlds[i].step, 1e-5);
    }
    assert_refused(write_json("level.json", "{'version': 1, 'step': -1}"), SL_INVALID,
                   "must be at least 0");
    detour_free(mesh);
}

static const char *changed(size_t offset, uint32_t word) {
    contents *copy = malloc(sizeof file);
    require(copy);
    *copy = file;
    memcpy(copy->data + offset, &word, sizeof word);
    const char *path = write_file("bad.navmesh", copy->data, copy->size);
    free(copy);
    return path;
}

static void a_bad_file_is_refused_with_its_cause(void **state) {
    enum {
        TILE = 48
    };
    detour *mesh = bake_hills(7, 16, 0);
    write_set("small.navmesh", mesh, 8);
    assert_refused(changed(0, MAGIC('T', 'S', 'E', 'T')), SL_UNSUPPORTED, "is a tile cache");
    assert_refused(changed(0, MAGIC('T', 'E', 'S', 'M')), SL_UNSUPPORTED, "big-endian");
    assert_refused(changed(0, 0), SL_INVALID, "neither a RecastDemo tile set nor");
    assert_refused(changed(4, 2), SL_UNSUPPORTED, "offset 4: the tile set has version 2");
    assert_refused(changed(8, 0), SL_INVALID, "has no tiles");
    assert_refused(changed(TILE, 0), SL_INVALID, "offset 48: no Detour tile begins here");
    assert_refused(changed(TILE + 4, 6), SL_UNSUPPORTED, "offset 52: the tile has version 6");
    assert_refused(changed(TILE + 28, UINT32_MAX), SL_INVALID, "but its counts need");
    assert_refused(changed(TILE + 68, 0xBF800000), SL_INVALID, "the tile's climb is -1");
    assert_refused(write_file("lonely.mmap", file.data, 28), SL_INVALID, "has no tiles beside it");
    assert_refused(write_text("notes.mmap", "a mind map"), SL_INVALID, "is not a movement map");
    const char *map = write_map((emulator){"bad/001", "", "mmtile", false, true, 20}, mesh);
    write_text("bad/0016363.mmtile", "");
    assert_refused(map, SL_INVALID, "001.mmap: 0016363.mmtile: is not a movement map's tile");
    detour_free(mesh);
}

static void damage_and_lack_of_memory_are_survived(void **state) {
    detour *mesh = bake_hills(7, 16, 0);
    const char *path = write_set("small.navmesh", mesh, 16);
    assert_int_equal(load_damaged(path, "small.navmesh", "small.navmesh", file.data, file.size), 0);
    assert_survives_lack_of_memory(path);
    path = write_map((emulator){"small/001", "", "mmtile", false, true, 20}, mesh);
    assert_int_equal(load_damaged(path, "001.mmap", "small/0010000.mmtile", file.data, file.size),
                     0);
    assert_survives_lack_of_memory(path);
    detour_free(mesh);
}

int main(void) {
    generator = rng_seeded(17);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_set_has_detours_heights_and_areas),
        cmocka_unit_test(a_solo_mesh_is_read_with_or_without_a_set),
        cmocka_unit_test(a_movement_map_is_in_its_games_coordinates),
        cmocka_unit_test(a_stated_up_axis_turns_it_upright),
        cmocka_unit_test(a_bot_crosses_tiles_and_stops_at_the_edge),
        cmocka_unit_test(its_climb_is_the_worlds_step),
        cmocka_unit_test(a_bad_file_is_refused_with_its_cause),
        cmocka_unit_test(damage_and_lack_of_memory_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
