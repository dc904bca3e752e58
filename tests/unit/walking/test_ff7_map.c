/* FF7 world maps, against the reference's examples and the game's own scan. */
#include "ff7_files.h"
#include "fixture.h"
#include "support/files.h"

enum {
    WIDTH = 294912,
    DEPTH = 229376,
    ON_FOOT = 0x721B6F83,
    GRASS = 0,
    SEA = 3,
    BRIDGE = 13,
    BRIDGEHEAD = 29,
};

#define CORNERS(...) ((const int16_t[9]){__VA_ARGS__})

static const sl_ground_query nearest = {.pick = SL_PICK_NEAREST, .ids = true};

static sl_world *load_map(ff7_map *map) {
    sl_world *world = load_world(write_ff7_map("test.map", map));
    free(map);
    return world;
}

static void add_square(ff7_mesh *mesh, int16_t x0, int16_t x1, int16_t z0, int16_t z1, int16_t y,
                       uint16_t terrain) {
    ff7_mesh_add(mesh, CORNERS(x0, y, z0, x1, y, z0, x0, y, z1), terrain);
    ff7_mesh_add(mesh, CORNERS(x1, y, z1, x0, y, z1, x1, y, z0), terrain);
}

static void the_worked_examples_match(void **state) {
    static const struct {
        int16_t corners[9];
        float x, z, height;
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
    ff7_map *map = ff7_map_create(WM3_BLOCKS);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        ff7_mesh_add(&map->meshes[i], examples[i].corners, 0);
    }
    sl_world *world = load_map(map);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        size_t row = i / 4;
        const float point[3] = {examples[i].x + 8192 * (float)(i % 4) + 0.75F, 0,
                                examples[i].z + 8192 * (float)row};
        sl_ground_result result = ground(world, nearest, point);
        assert_int_equal(result.statuses[0],
                         isnan(examples[i].height) ? SL_GROUND_NONE : SL_GROUND_FOUND);
        assert_true(isnan(examples[i].height) || result.heights[0] == examples[i].height);
        sl_ground_query strict = {.pick = SL_PICK_NEAREST, .ff7.skip_degenerate = true};
        assert_int_equal(ground(world, strict, point).statuses[0], i == 6 || i == 7 || i >= 9);
    }
}

/* Anything that a file can hold: lines, points, wrong windings, and corners far outside. */
static void add_oddities(ff7_mesh *mesh, rng *random) {
    for (int i = 0; i < 4; i++) {
        int16_t corners[9];
        uint32_t kind = rng_below(random, 30);
        for (int j = 0; j < 9; j++) {
            corners[j] = (int16_t)(kind < 3 ? rng_next(random) : 512 * rng_below(random, 17));
        }
        for (int j = 0; kind >= 3 && kind < 12 && j < 3; j += 2) {
            corners[3 + j] = corners[kind == 3 ? j : 3 + j];
            corners[6 + j] = corners[j];
        }
        ff7_mesh_add(mesh, corners, (uint16_t)rng_next(random));
    }
}

static ff7_map *random_map(int blocks, rng *random, bool odd) {
    static const uint16_t terrains[] = {0, 0x8201, 0, 0, 8,  0x60, 1,  0,  0,  0,  9,  0,
                                        0, 0,      0, 0, 29, 29,   29, 29, 29, 13, 14, 3};
    ff7_map *map = ff7_map_create(blocks);
    for (int i = 0; i < 16 * blocks; i++) {
        if (blocks != WM0_BLOCKS || i % 5 == 0) {
            ff7_mesh_fill(&map->meshes[i], random, terrains, COUNT_OF(terrains));
        }
        if (odd) {
            add_oddities(&map->meshes[i], random);
        }
    }
    return map;
}

static int32_t index_in_chunk(const sl_world *world, int32_t object, int32_t triangle) {
    return triangle < 0
               ? triangle
               : triangle - (int32_t)sl_world_describe(world)->objects[object].first_triangle;
}

static void assert_same(const sl_world *world, sl_ground_result ours, size_t i, ff7_answer theirs) {
    assert_int_equal(ours.statuses[i], theirs.status);
    assert_int_equal(index_in_chunk(world, ours.objects[i], ours.triangles[i]), theirs.triangle);
    assert_int_equal(ours.terrains[i], theirs.terrain);
    if (theirs.status != SL_GROUND_NONE) {
        assert_near(ours.heights[i], theirs.height, 0);
        assert_int_equal(ours.surfaces[i], theirs.terrain % 32);
    }
}

static void compare_look_ups(const sl_world *world, const ff7_map *map, rng *random) {
    ff7_entity entity = {0};
    sl_ground_query query = {0};
    memory held = {0};
    int x = 0;
    int z = 0;
    for (int i = 0; i < 30000; i++) {
        if (i % 30 == 0) {
            bool walks = rng_below(random, 2);
            entity = (ff7_entity){walks ? ON_FOOT : UINT32_MAX, rng_below(random, 2), walks,
                                  rng_below(random, 2), .stores = rng_below(random, 2)};
            held = (memory){0};
            query = (sl_ground_query){
                .pick = entity.takes_lowest ? SL_PICK_LOWEST : SL_PICK_NEAREST,
                .ids = true,
                .memories = entity.stores ? held.words : NULL,
                .ff7 = {walks ? "on-foot" : NULL, .skip_degenerate = entity.skips_degenerate}};
            x = (int)rng_below(random, WIDTH);
            z = (int)rng_below(random, DEPTH);
        }
        /* Often on a band's or a chunk's border, and sometimes at the same place in another tile.
         */
        int grain = rng_below(random, 3) ? 1 : 512;
        x = (x + WIDTH - 400 + (int)rng_below(random, 1000) + (i % 7 ? 0 : 65536)) % WIDTH / grain *
            grain;
        z = (z + DEPTH - 400 + (int)rng_below(random, 1000)) % DEPTH / grain * grain;
        entity.y = (int)rng_below(random, 2000) - 500;
        int turns = (int)rng_below(random, 5) - 2;
        sl_ground_result ours =
            ground(world, query,
                   FLOATS((float)(x + turns * WIDTH), (float)entity.y, (float)(z - turns * DEPTH)));
        ff7_answer theirs = ff7_look_up(map, &entity, x, z);
        assert_same(world, ours, 0, theirs);
        if (entity.stores) {
            memcpy(held.words, ours.memories, sizeof held.words);
            entity.terrain_type =
                theirs.status == SL_GROUND_FOUND ? theirs.terrain % 32 : entity.terrain_type;
        }
    }
}

static void every_map_agrees_with_the_games_scan(void **state) {
    rng random = rng_seeded(7);
    static const int sizes[] = {WM3_BLOCKS, WM2_BLOCKS, WM0_BLOCKS};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ff7_map *map = random_map(sizes[i], &random, true);
        sl_world *world = load_world(write_ff7_map("test.map", map));
        assert_int_equal(sl_world_describe(world)->ff7, SL_FF7_WM3 - i);
        compare_look_ups(world, map, &random);
        free(map);
    }
}

/* Point triangles cover their whole chunk, so they give a batch the most candidates. */
static void a_batch_agrees_with_the_games_scan(void **state) {
    rng random = rng_seeded(9);
    ff7_map *map = random_map(WM3_BLOCKS, &random, true);
    for (size_t i = 0; i < 16; i++) {
        for (int16_t y = 0; map->meshes[i].triangle_count < FF7_MESH_TRIANGLES; y++) {
            ff7_mesh_add(&map->meshes[i], CORNERS(9, 40, 9, 9, 40, 9, 9, 40, 9), (uint16_t)y);
        }
    }
    sl_world *world = load_world(write_ff7_map("test.map", map));
    float points[1001][3];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i][0] = (float)rng_below(&random, i < 500 ? 32768 : WIDTH);
        points[i][1] = i % 37 == 5 ? NAN : (float)rng_below(&random, 2000) - 500;
        points[i][2] = (float)rng_below(&random, i < 500 ? 32768 : DEPTH);
    }
    sl_ground_query query = nearest;
    query.count = COUNT_OF(points);
    sl_ground_result ours = ground(world, query, points[0]);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        if (isnan(points[i][1])) {
            assert_int_equal(ours.statuses[i], SL_GROUND_INVALID);
            continue;
        }
        ff7_entity entity = {UINT32_MAX, .y = (int)points[i][1]};
        assert_same(world, ours, i,
                    ff7_look_up(map, &entity, (int)points[i][0], (int)points[i][2]));
    }
    free(map);
}

static void the_story_replaces_blocks(void **state) {
    ff7_map *map = ff7_map_create(WM0_BLOCKS);
    for (int block = 0; block < WM0_BLOCKS; block++) {
        add_square(&map->meshes[16 * block + 6], 0, 8192, 0, 8192, (int16_t)block, GRASS);
    }
    write_ff7_map("wm0.map", map);
    for (map->story_state = 0; map->story_state <= 4; map->story_state++) {
        char text[100];
        snprintf(text, sizeof text,
                 "{\"version\": 1, \"files\": [{\"path\": \"wm0.map\", \"story_state\": %d}]}",
                 map->story_state);
        sl_world *world = load_world(write_text("story.json", text));
        for (int block = 0; block < 63; block++) {
            int x = block % 9 * 32768 + 17000;
            int z = block / 9 * 32768 + 9000;
            sl_ground_result ours = ground(world, nearest, FLOATS((float)x, 0, (float)z));
            assert_same(world, ours, 0, ff7_look_up(map, &(ff7_entity){.mask = UINT32_MAX}, x, z));
            assert_true(block != 42 || ours.heights[0] == (map->story_state >= 2 ? 65 : 42));
        }
    }
    free(map);
}

static void steps_agree_with_the_games(void **state) {
    rng random = rng_seeded(8);
    ff7_map *map = random_map(WM3_BLOCKS, &random, false);
    sl_world *world = load_world(write_ff7_map("test.map", map));
    size_t outcomes[3] = {0};
    for (int run = 0; run < 300; run++) {
        bool flies = run % 10 == 0;
        ff7_entity entity = {flies ? UINT32_MAX : ON_FOOT, flies, !flies,
                             .radius = flies ? 350 : 200, .stores = true};
        /* Some cross the end of the world, and many a chunk's corner. */
        entity.x =
            ((int)rng_below(&random, 4) * 8192 + (int)rng_below(&random, 3000) - 1500 + WIDTH) %
            WIDTH;
        entity.z =
            ((int)rng_below(&random, 4) * 8192 + (int)rng_below(&random, 3000) - 1500 + DEPTH) %
            DEPTH;
        ff7_entity copy = entity;
        entity.terrain_type = ff7_look_up(map, &copy, entity.x, entity.z).terrain % 32;
        memory held = {0};
        sl_walk_query query = {.memories = held.words,
                               .ff7.model = flies ? "tiny-bronco-flying" : "on-foot"};
        int dx = 0;
        int dz = 0;
        for (int frame = 0; frame < 100; frame++) {
            dx = frame % 25 ? dx : (int)rng_below(&random, 241) - 120;
            dz = frame % 25 ? dz : (int)rng_below(&random, 241) - 120;
            const float start[3] = {(float)entity.x, (float)entity.y, (float)entity.z};
            sl_walk_result ours =
                walk(world, query, start, FLOATS(start[0] + (float)dx, 0, start[2] + (float)dz));
            int taken = ff7_step(map, &entity, dx, dz);
            assert_int_equal(ours.statuses[0] == SL_WALK_REACHED, taken == 0);
            assert_point(ours.ends, (float)entity.x, taken < 0 ? ours.ends[1] : (float)entity.y,
                         (float)entity.z);
            memcpy(held.words, ours.memories, sizeof held.words);
            outcomes[(taken >= 0) + (taken > 0)]++;
        }
    }
    assert_true(outcomes[0] > 500 && outcomes[1] > 500 && outcomes[2] > 500);
    free(map);
}

static uint32_t mask_of(const sl_world *world, sl_ff7_options options, float z) {
    uint32_t mask = 0;
    for (int type = 0; type < 32; type++) {
        sl_ground_result result =
            ground(world, (sl_ground_query){.ff7 = options}, FLOATS(100 * (float)type + 10, 0, z));
        assert_near(result.heights[0], 50, 0);
        mask |= (uint32_t)(result.statuses[0] == SL_GROUND_FOUND) << type;
    }
    return mask;
}

static uint32_t types(const char *list) {
    uint32_t mask = 0;
    for (char *rest; *list; list = rest) {
        mask |= 1U << strtol(list, &rest, 10);
    }
    return mask;
}

static void each_model_has_its_terrains(void **state) {
    ff7_map *map = ff7_map_create(WM3_BLOCKS);
    for (int i = 0; i < 64; i++) {
        int16_t x = (int16_t)(i % 32 * 100);
        int16_t z = (int16_t)(i / 32 * 100);
        ff7_mesh_add(map->meshes,
                     CORNERS(x, 50, z, (int16_t)(x + 100), 50, z, x, 50, (int16_t)(z + 100)),
                     (uint16_t)(i % 32 + (i < 32 ? 0 : 7 << 5)));
    }
    sl_world *world = load_map(map);
    uint32_t ashore = types("0 1 7 8 9 10 11 13 14 16 17 19 20 25");
    uint32_t yellow = ashore | types("28 29");
    uint32_t black = yellow | types("2 4 5 6 12 22");
    const struct {
        const char *name;
        uint32_t moving, getting_off;
        bool avoids_script_7;
    } models[] = {
        {"on-foot", yellow | types("30"), yellow | types("30"), false},
        {"wild-chocobo", yellow, yellow, true},
        {"yellow-chocobo", yellow, yellow, true},
        {"green-chocobo", yellow | types("2"), yellow, true},
        {"blue-chocobo", yellow | types("4 5 6"), yellow, true},
        {"black-chocobo", black, yellow, true},
        {"Gold Chocobo", black | types("3 24 26"), yellow, true},
        {"highwind", UINT32_MAX, ashore, true},
        {"highwind-landing", types("0"), ashore, true},
        {"tiny-bronco", types("4 5 6"), types("11 17"), false},
        {"tiny-bronco-flying", UINT32_MAX, types("4 5 6"), false},
        {"tiny_bronco_landing", types("4 5 6"), types("4 5 6"), false},
        {"buggy", types("0 1 4 8 9 10 11 13 14 16 17 19 20 24 25 28 29"), ashore, true},
        {"submarine", types("3 15 18 26"), ashore, true},
        {"cargo-ship", types("3 18 26"), types("3 18 26"), false},
        {"midgar-zolom", types("7"), types("7"), false},
        {"any", UINT32_MAX, UINT32_MAX, false},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        sl_ff7_options options = {.model = models[i].name};
        assert_int_equal(mask_of(world, options, 10), models[i].moving);
        assert_int_equal(mask_of(world, options, 110), models[i].moving);
        options.on_bridge = true;
        assert_int_equal(mask_of(world, options, 10), i < 7 ? types("13 14 29") : models[i].moving);
        options = (sl_ff7_options){models[i].name, .getting_off = true};
        assert_int_equal(mask_of(world, options, 10), models[i].getting_off);
        assert_int_equal(mask_of(world, options, 110),
                         models[i].avoids_script_7 ? 0 : models[i].getting_off);
    }
    sl_ground_result result;
    sl_error error;
    sl_ground_query query = {.ff7.model = "moogle"};
    assert_int_equal(sl_world_ground(world, scratch, &query, &result, &error), SL_NOT_FOUND);
    assert_contains(error.message, "midgar-zolom");
}

/* Grass up to x 2000, then sea, with a bridge over it between z 3000 and 4000. */
static sl_world *load_coast(void) {
    ff7_map *map = ff7_map_create(WM3_BLOCKS);
    add_square(map->meshes, 0, 2000, 0, 8192, 300, GRASS);
    add_square(map->meshes, 2000, 8192, 0, 8192, 0, SEA);
    add_square(map->meshes, 2000, 3000, 3000, 4000, 300, BRIDGEHEAD);
    add_square(map->meshes, 3000, 8192, 3000, 4000, 300, BRIDGE);
    add_square(map->meshes, 4000, 8192, 4000, 6000, 300, GRASS);
    return load_map(map);
}

static void the_layer_is_chosen_before_it_is_judged(void **state) {
    sl_world *world = load_coast();
    sl_ground_query query = {.ff7.model = "on-foot"};
    assert_int_equal(ground(world, query, FLOATS(5000, 150, 3500)).statuses[0], SL_GROUND_BLOCKED);
    assert_int_equal(ground(world, query, FLOATS(5000, 151, 3500)).statuses[0], SL_GROUND_FOUND);
    query.probe_radius = 200;
    assert_int_equal(ground(world, query, FLOATS(1800, 300, 1000)).statuses[0], SL_GROUND_FOUND);
    assert_int_equal(ground(world, query, FLOATS(1801, 300, 1000)).statuses[0], SL_GROUND_BLOCKED);
    assert_near(ground(world, (sl_ground_query){.ff7.model = "highwind"}, FLOATS(5000, 900, 3500))
                    .heights[0],
                0, 0);
    assert_near(ground(world, (sl_ground_query){0}, FLOATS(5000, 299, 3500)).heights[0], 0, 0);
    sl_ground_result all =
        ground(world, (sl_ground_query){.pick = SL_PICK_ALL}, FLOATS(3000, 0, 3500));
    assert_int_equal(all.floor_count, 2);
    assert_memory_equal(all.heights, FLOATS(300, 0), 2 * sizeof(float));
}

static void long_walks_keep_to_land_and_to_bridges(void **state) {
    sl_world *world = load_coast();
    sl_walk_query query = {.ff7.model = "on-foot", .ids = true};
    sl_walk_result result = walk(world, query, FLOATS(1000, 300, 3500), FLOATS(7000, 0, 3500));
    assert_end(result, SL_WALK_REACHED, 7000, 300, 3500);
    assert_int_equal(result.terrains[0], BRIDGE);
    result = walk(world, query, FLOATS(1000, 300, 7000), FLOATS(3000, 0, 7000));
    assert_int_equal(result.statuses[0], SL_WALK_SURFACE);
    assert_true(result.ends[0] > 1700 && result.ends[0] <= 1800);
    result = walk(world, query, FLOATS(6000, 300, 3500), FLOATS(6000, 0, 5000));
    assert_int_equal(result.statuses[0], SL_WALK_SURFACE);
    assert_true(result.ends[2] <= 3800);
    query.ff7.model = "buggy";
    assert_end(walk(world, query, FLOATS(6000, 300, 3500), FLOATS(6000, 0, 5000)), SL_WALK_REACHED,
               6000, 300, 5000);
    assert_end(walk(world, query, FLOATS(9000, 7, 9000), FLOATS(9050, 0, 9000)), SL_WALK_NO_GROUND,
               9000, 7, 9000);
    query.ff7 = (sl_ff7_options){"gold-chocobo", .getting_off = true};
    assert_end(walk(world, query, FLOATS(1000, 101, 1000), FLOATS(1050, 0, 1000)), SL_WALK_REACHED,
               1050, 300, 1000);
    assert_end(walk(world, query, FLOATS(1000, 100, 1000), FLOATS(1050, 0, 1000)), SL_WALK_WALL,
               1000, 300, 1000);
}

static void snap_and_other_queries_work_on_a_map(void **state) {
    sl_world *world = load_coast();
    sl_snap_query query = {.ff7.model = "on-foot"};
    assert_point(snap(world, query, FLOATS(2500, 0, 1000)).points, 2000, 300, 1000);
    assert_point(snap(world, query, FLOATS(2500 - WIDTH, 0, 1000)).points, 2000 - WIDTH, 300, 1000);
    assert_point(snap(world, query, FLOATS(-100, 0, 1000)).points, 0, 300, 1000);
    sl_sight_query line = {
        .origins = FLOATS(5000, 500, 3500), .targets = FLOATS(5000, 100, 3500), .count = 1};
    sl_sight_result seen;
    assert_int_equal(sl_world_sight(world, scratch, &line, &seen, NULL), SL_OK);
    assert_int_equal(seen.statuses[0], SL_SIGHT_BLOCKED);
    sl_camera camera = {.eye = {0, 900, 0}, .forward = {1, -1, 1}};
    sl_visible_result visible;
    assert_int_equal(
        sl_world_visible(world, scratch, &(sl_visible_query){.camera = camera}, &visible, NULL),
        SL_OK);
    assert_true(visible.object_count > 0 && visible.objects[0] == 0);
    assert_true(sl_world_describe(world)->tfrag_count > 0);
    sl_walk_query plain = {.step = 10, .ff7.plain = true};
    assert_end(walk(world, plain, FLOATS(1000, 300, 1000), FLOATS(3000, 0, 1000)), SL_WALK_LEDGE,
               2000, 300, 1000);
}

/* The game's glitch: a slot that was left over from elsewhere covers a whole chunk. */
static void there_is_no_cloudsurfing(void **state) {
    ff7_map *map = ff7_map_create(WM3_BLOCKS);
    add_square(&map->meshes[0], 0, 8192, 0, 8192, 0, SEA);
    ff7_mesh_add(&map->meshes[1], CORNERS(5, 900, 5, 5, 900, 5, 5, 900, 5), GRASS);
    sl_world *world = load_map(map);
    memory held = {0};
    sl_ground_query query = {.memories = held.words, .ff7.model = "on-foot"};
    sl_ground_result result = ground(world, query, FLOATS(9000, 0, 100));
    assert_near(result.heights[0], 900, 0);
    memcpy(held.words, result.memories, sizeof held.words);
    assert_int_equal(ground(world, query, FLOATS(100, 0, 100)).statuses[0], SL_GROUND_BLOCKED);

    map = ff7_map_create(WM3_BLOCKS);
    add_square(&map->meshes[1], 0, 8192, 0, 8192, 0, SEA);
    ff7_mesh_add(&map->meshes[1], CORNERS(5, 900, 5, 5, 900, 5, 5, 900, 5), GRASS);
    result = ground(load_map(map), query, FLOATS(9000, 0, 100));
    assert_int_equal(result.stale[0], 1);
    assert_int_equal(result.statuses[0], SL_GROUND_BLOCKED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_worked_examples_match),
        scene_test(every_map_agrees_with_the_games_scan),
        scene_test(a_batch_agrees_with_the_games_scan),
        scene_test(the_story_replaces_blocks),
        scene_test(steps_agree_with_the_games),
        scene_test(each_model_has_its_terrains),
        scene_test(the_layer_is_chosen_before_it_is_judged),
        scene_test(long_walks_keep_to_land_and_to_bridges),
        scene_test(snap_and_other_queries_work_on_a_map),
        scene_test(there_is_no_cloudsurfing),
    };
    sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sl_scratch_destroy(scratch);
    return failures;
}
