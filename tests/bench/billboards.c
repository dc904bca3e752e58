/* Billboards against a plain transform and qsort. The puffs travel with the query, so Sightline
 * also checks each of them. */
#include "bench/rows.h"
#include "oracle/points.h"

#include <string.h>

typedef struct depth_entry {
    float depth;
    int32_t index;
} depth_entry;

typedef struct billboard_bench {
    sl_billboards_query query;
    sl_billboards_result result;
    sl_world *world;
    sl_scratch *scratch;
    rng random;

    size_t plain_count;
    float (*centers)[3]; /* In camera space, with z the depth. */
    depth_entry *entries;
    float (*positions)[4][3];
    float (*atlas_coordinates)[4][2];
    uint8_t (*colors)[4][4];
    uint32_t (*indices)[6];
} billboard_bench;

static int farthest_first(const void *left, const void *right) {
    const depth_entry *a = left;
    const depth_entry *b = right;
    return a->depth != b->depth ? (a->depth < b->depth) - (a->depth > b->depth)
                                : a->index - b->index;
}

static void plain_sort(billboard_bench *bench) {
    const sl_billboards *all = &bench->query.billboards;
    oracle_camera camera = oracle_camera_from(&bench->query.camera, SL_AXIS_Z);
    const oracle_point axes[3] = {camera.right, camera.up, camera.forward};
    float rows[3][3];
    for (int i = 0; i < 3; i++) {
        rows[i][0] = (float)axes[i].x;
        rows[i][1] = (float)axes[i].y;
        rows[i][2] = (float)axes[i].z;
    }
    const float *eye = bench->query.camera.eye;
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const float *pivot = &all->pivots[3 * i];
        const float offset[3] = {pivot[0] - eye[0], pivot[1] - eye[1], pivot[2] - eye[2]};
        float *center = bench->centers[i];
        for (int axis = 0; axis < 3; axis++) {
            center[axis] =
                offset[0] * rows[axis][0] + offset[1] * rows[axis][1] + offset[2] * rows[axis][2];
        }
        if (center[2] > 0) {
            bench->entries[count++] = (depth_entry){center[2], (int32_t)i};
        }
    }
    qsort(bench->entries, count, sizeof *bench->entries, farthest_first);
    bench->plain_count = count;
}

static void plain_mesh(billboard_bench *bench) {
    static const uint32_t quad[6] = {0, 1, 2, 0, 2, 3};
    const sl_billboards *all = &bench->query.billboards;
    for (size_t i = 0; i < bench->plain_count; i++) {
        size_t index = (size_t)bench->entries[i].index;
        const float *center = bench->centers[index];
        for (size_t corner = 0; corner < 4; corner++) {
            bool right = corner == 1 || corner == 2;
            bool top = corner >= 2;
            float *position = bench->positions[i][corner];
            position[0] = center[0] + all->sizes[2 * index] * (right ? 0.5F : -0.5F);
            position[1] = center[1] + all->sizes[2 * index + 1] * (top ? 0.5F : -0.5F);
            position[2] = -center[2];
            bench->atlas_coordinates[i][corner][0] =
                all->atlas_rectangles[4 * index + (right ? 2 : 0)];
            bench->atlas_coordinates[i][corner][1] =
                all->atlas_rectangles[4 * index + (top ? 1 : 3)];
            memcpy(bench->colors[i][corner], &all->colors[4 * index], 4);
        }
        for (size_t j = 0; j < 6; j++) {
            bench->indices[i][j] = 4 * (uint32_t)i + quad[j];
        }
    }
}

/* From under the sky's edge, so that nearly all of it is ahead. */
static void prepare(void *state) {
    billboard_bench *bench = state;
    rng *random = &bench->random;
    bench->query.camera =
        (sl_camera){.eye = {rng_between(random, -1000, -950), rng_between(random, -100, 100), 2},
                    .forward = {1, rng_between(random, -0.1, 0.1), rng_between(random, 0, 0.3)}};
}

static void run(void *state, size_t rival) {
    billboard_bench *bench = state;
    sl_error error;
    if (rival == 0) {
        must(sl_world_billboards(bench->world, bench->scratch, &bench->query, &bench->result,
                                 &error),
             &error);
        return;
    }
    plain_sort(bench);
    if (bench->query.mesh) {
        plain_mesh(bench);
    }
}

static void check(void *state) {
    const billboard_bench *bench = state;
    const sl_billboards_result *ours = &bench->result;
    bool same = ours->count == bench->plain_count;
    for (size_t i = 0; same && i < ours->count; i++) {
        same = ours->indices[i] == bench->entries[i].index &&
               (!bench->query.mesh ||
                fabsf(ours->positions[12 * i + 6] - bench->positions[i][2][0]) < 0.01F);
    }
    if (!same) {
        quit("billboards and the plain sort differ");
    }
}

static float *scattered(rng *random, size_t count, double low, double high) {
    float *column = allocate(count, sizeof *column);
    for (size_t i = 0; i < count; i++) {
        column[i] = rng_between(random, low, high);
    }
    return column;
}

static figures time_billboards(size_t count, size_t rounds) {
    billboard_bench bench = {
        .random = {1},
        .centers = allocate(count, sizeof *bench.centers),
        .entries = allocate(count, sizeof *bench.entries),
        .positions = allocate(count, sizeof *bench.positions),
        .atlas_coordinates = allocate(count, sizeof *bench.atlas_coordinates),
        .colors = allocate(count, sizeof *bench.colors),
        .indices = allocate(count, sizeof *bench.indices),
    };
    float *pivots = scattered(&bench.random, 3 * count, -1000, 1000);
    float *sizes = scattered(&bench.random, 2 * count, 5, 30);
    float *rectangles = scattered(&bench.random, 4 * count, 0, 1);
    uint8_t *colors = memset(allocate(count, 4), 200, 4 * count);
    for (size_t i = 0; i < count; i++) {
        pivots[3 * i + 2] = 200 + pivots[3 * i + 2] / 20;
    }
    bench.query.billboards = (sl_billboards){count, pivots, sizes, rectangles, colors};
    sl_error error;
    must(sl_world_create(&(sl_scene){0}, &bench.world, &error), &error);
    must(sl_scratch_create(SL_VECTOR_AUTO, &bench.scratch, &error), &error);
    const comparison match = {.state = &bench,
                              .rounds = rounds,
                              .rival_count = 2,
                              .prepare = prepare,
                              .run = run,
                              .check = check};
    figures found = comparison_run(&match, count, NULL);
    bench.query.mesh = true;
    figures meshed = comparison_run(&match, count, NULL);
    snprintf(found.remark, sizeof found.remark,
             "a puff; with the mesh %.1f against %.1f, ratio %.2f", meshed.ours, meshed.peer,
             meshed.peer / meshed.ours);
    sl_scratch_destroy(bench.scratch);
    sl_world_release(bench.world);
    void *blocks[] = {bench.centers, bench.entries, bench.positions, bench.atlas_coordinates,
                      bench.colors,  bench.indices, pivots,          sizes,
                      rectangles,    colors};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
    return found;
}

figures row_billboards_10k(level *map) {
    (void)map;
    return time_billboards(10000, 200);
}

figures row_billboards_1m(level *map) {
    (void)map;
    return time_billboards(1000000, 7);
}
