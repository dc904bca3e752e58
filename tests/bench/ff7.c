/* FF7 ground against the game's scan of a chunk, on a whole surface map as full as the retail one.
 */
#include "oracle/ff7.h"
#include "bench/rows.h"

#include <sightline/formats.h>

#include <limits.h>
#include <unistd.h>

enum {
    ITEMS = 32768,
    ROUNDS = 21,
    CHUNK = SL_FF7_CHUNK_SIZE,
};

/* Which of the two scans is faster depends on what a mispredicted branch costs. */
enum {
    OURS,
    SCAN_TO_FIRST_EDGE,
    SCAN_ALL_EDGES,
    RIVALS,
};

typedef struct ff7_bench {
    ff7_map *map;
    sl_world *world;
    sl_scratch *scratch;
    rng random;
    float points[2 * ITEMS][3]; /* Those that are timed, then those that warm up. */
    sl_ground_result result;
    ff7_answer answers[RIVALS][ITEMS];
    size_t asked;
} ff7_bench;

static int32_t side_of(const int16_t *p, const int16_t *q, int32_t x, int32_t z) {
    return (q[2] - p[2]) * (x - p[0]) - (q[0] - p[0]) * (z - p[2]);
}

/* Nothing overflows on this map, so the game's wrapping is left out. */
static int32_t height_on(const int16_t *v0, const int16_t *v1, const int16_t *v2, int32_t x,
                         int32_t z) {
    const int32_t a[3] = {v1[0] - v0[0], v1[1] - v0[1], v1[2] - v0[2]};
    const int32_t b[3] = {v2[0] - v0[0], v2[1] - v0[1], v2[2] - v0[2]};
    int32_t cx = (a[1] * b[2] - a[2] * b[1]) >> 8;
    int32_t cy = (a[2] * b[0] - a[0] * b[2]) >> 8;
    int32_t cz = (a[0] * b[1] - a[1] * b[0]) >> 8;
    return cy != 0 ? (cy * v0[1] + cx * (v0[0] - x) + cz * (v0[2] - z)) / cy
                   : (v0[1] + v1[1] + v2[1]) / 3;
}

static ff7_answer scan_all_edges(const ff7_map *map, int32_t x, int32_t y, int32_t z) {
    int32_t column = x / CHUNK;
    int32_t row = z / CHUNK;
    const ff7_mesh *mesh =
        &map->meshes[16 * (9 * (row / 4) + column / 4) + 4 * (row % 4) + column % 4];
    x %= CHUNK;
    z %= CHUNK;
    ff7_answer best = {SL_GROUND_NONE, 0, SL_NONE, 0};
    int least = INT_MAX;
    for (int i = 0; i < mesh->triangle_count; i++) {
        const ff7_record *triangle = &mesh->triangles[i];
        const int16_t *v0 = mesh->vertices[triangle->corners[0]];
        const int16_t *v1 = mesh->vertices[triangle->corners[1]];
        const int16_t *v2 = mesh->vertices[triangle->corners[2]];
        /* The sign bit survives only if all three are at most 0. */
        if (((side_of(v0, v1, x, z) - 1) & (side_of(v1, v2, x, z) - 1) &
             (side_of(v2, v0, x, z) - 1)) < 0) {
            int32_t height = height_on(v0, v1, v2, x, z);
            if (abs(height - y) < least) {
                least = abs(height - y);
                best = (ff7_answer){SL_GROUND_FOUND, height, i, triangle->terrain};
            }
        }
    }
    return best;
}

static void answer(ff7_bench *bench, size_t rival, size_t first) {
    if (rival == OURS) {
        sl_ground_query query = {bench->points[first], ITEMS, .pick = SL_PICK_NEAREST, .ids = true};
        sl_error error;
        must(sl_world_ground(bench->world, bench->scratch, &query, &bench->result, &error), &error);
        return;
    }
    ff7_entity entity = {.mask = UINT32_MAX};
    for (size_t i = 0; i < ITEMS; i++) {
        const float *point = bench->points[first + i];
        int32_t x = (int32_t)point[0];
        int32_t z = (int32_t)point[2];
        entity.y = (int32_t)point[1];
        bench->answers[rival][i] = rival == SCAN_ALL_EDGES
                                       ? scan_all_edges(bench->map, x, entity.y, z)
                                       : ff7_look_up(bench->map, &entity, x, z);
    }
}

static void take_turn(void *state, size_t rival) {
    answer(state, rival, 0);
}

static void warm_up(void *state, size_t rival) {
    answer(state, rival, ITEMS);
}

static void prepare(void *state) {
    ff7_bench *bench = state;
    for (size_t i = 0; i < 2 * ITEMS; i++) {
        bench->points[i][0] = (float)rng_below(&bench->random, 36 * CHUNK);
        bench->points[i][1] = (float)rng_below(&bench->random, 1500) - 300;
        bench->points[i][2] = (float)rng_below(&bench->random, 28 * CHUNK);
    }
}

static void compare(void *state) {
    ff7_bench *bench = state;
    const sl_ground_result *ours = &bench->result;
    const sl_object_info *chunks = sl_world_describe(bench->world)->objects;
    for (size_t rival = OURS + 1; rival < RIVALS; rival++) {
        for (size_t i = 0; i < ITEMS; i++) {
            ff7_answer theirs = bench->answers[rival][i];
            if (ours->statuses[i] != SL_GROUND_FOUND || theirs.status != SL_GROUND_FOUND ||
                ours->heights[i] != (float)theirs.height ||
                ours->terrains[i] != (uint32_t)theirs.terrain ||
                ours->triangles[i] !=
                    (int32_t)chunks[ours->objects[i]].first_triangle + theirs.triangle) {
                quit("FF7 ground and the game's scan differ at (%g, %g, %g)", bench->points[i][0],
                     bench->points[i][1], bench->points[i][2]);
            }
        }
    }
    bench->asked += ITEMS;
}

static ff7_map *make_map(rng *random) {
    static const uint16_t terrains[] = {0, 1, 2, 3, 8, 0x60, 0x8200};
    ff7_map *map = ff7_map_create(WM0_BLOCKS);
    for (size_t i = 0; i < 16 * WM0_BLOCKS; i++) {
        ff7_mesh_fill(&map->meshes[i], random, terrains, sizeof terrains / sizeof *terrains);
    }
    return map;
}

static sl_world *load_map(const ff7_map *map) {
    char path[] = "/tmp/sightline-wm0-XXXXXX.map";
    ff7_bytes file = ff7_map_file(map);
    write_temporary(path, file.data, file.size);
    free(file.data);
    sl_scene *scene;
    sl_world *world;
    sl_error error;
    sl_status status = sl_scene_read(path, NULL, &scene, &error);
    unlink(path);
    must(status, &error);
    must(sl_world_create(scene, &world, &error), &error);
    sl_scene_destroy(scene);
    return world;
}

figures row_ff7_ground(level *map) {
    (void)map;
    ff7_bench *bench = allocate(1, sizeof *bench);
    sl_error error;
    bench->map = make_map(&bench->random);
    bench->world = load_map(bench->map);
    must(sl_scratch_create(SL_VECTOR_AUTO, &bench->scratch, &error), &error);
    const comparison match = {bench, ROUNDS, RIVALS, prepare, take_turn, compare, warm_up};
    double medians[RIVALS];
    figures found = comparison_run(&match, ITEMS, medians);
    snprintf(found.remark, sizeof found.remark,
             "%d triangles a chunk, %zu answers equal; the scans take %.0f and %.0f",
             bench->map->meshes[0].triangle_count, bench->asked,
             medians[SCAN_TO_FIRST_EDGE] / ITEMS, medians[SCAN_ALL_EDGES] / ITEMS);
    sl_scratch_destroy(bench->scratch);
    sl_world_release(bench->world);
    free(bench->map);
    free(bench);
    return found;
}
