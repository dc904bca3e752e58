/* Clip against a plain loop over the game's steps, on rolling terrain with the game's camera. */
#include "bench/rows.h"
#include "oracle/points.h"

#include <string.h>

enum {
    WIDTH = 500, /* Of the terrain. It is about that of a retail level. */
    LOD_BASE = 16,
    TFRAGS_A_ROUND = 400000,
};

typedef struct plain_camera {
    float eye[3], right[3], up[3], forward[3];
} plain_camera;

typedef struct clip_bench {
    size_t count;
    float (*spheres)[4];
    float (*corners)[8][3];
    uint8_t *base_only;
    sl_world *world;
    sl_scratch *scratch;
    rng random;

    size_t camera_count;
    sl_clip_query *queries;
    plain_camera *cameras;
    int32_t *tfrags;
    uint8_t *modes;
    size_t plain_count; /* For the last camera. */
    sl_clip_result result;
    size_t kept, compared, differing;
} clip_bench;

static const float near_plane = 1.0F / 32;
static const float far_plane = 728;
static const float draw_distance = 500;
static const float tx = 0.63F;
static const float ty = 0.63F * 0.775F;
static const float kx = 1.181905F;
static const float ky = 1.112829F;

static void to_camera(const plain_camera *camera, const float point[3], float seen[3]) {
    float x = point[0] - camera->eye[0];
    float y = point[1] - camera->eye[1];
    float z = point[2] - camera->eye[2];
    seen[0] = x * camera->right[0] + y * camera->right[1] + z * camera->right[2];
    seen[1] = x * camera->up[0] + y * camera->up[1] + z * camera->up[2];
    seen[2] = x * camera->forward[0] + y * camera->forward[1] + z * camera->forward[2];
}

static int outcode(const float p[3], float widths) {
    float x_edge = widths * tx * fabsf(p[2]);
    float y_edge = widths * ty * fabsf(p[2]);
    return (p[0] > x_edge) | (p[0] < -x_edge) << 1 | (p[1] > y_edge) << 2 | (p[1] < -y_edge) << 3 |
           (p[2] > far_plane) << 4 | (p[2] < near_plane) << 5;
}

static uint8_t plain_mode(const clip_bench *bench, const plain_camera *camera, size_t i) {
    float c[3];
    to_camera(camera, bench->spheres[i], c);
    float r = bench->spheres[i][3];
    float near = c[2] - r;
    float far = c[2] + r;
    if (near > draw_distance || far <= near_plane || tx * c[2] < fabsf(c[0]) - kx * r ||
        ty * c[2] < fabsf(c[1]) - ky * r) {
        return 0;
    }
    if (tx * c[2] < fabsf(c[0]) + kx * r || ty * c[2] < fabsf(c[1]) + ky * r || near < near_plane ||
        far >= far_plane) {
        int view = 0x3F;
        int guard = 0;
        for (int corner = 0; corner < 8; corner++) {
            to_camera(camera, bench->corners[i][corner], c);
            view &= outcode(c, 1);
            guard |= outcode(c, 4);
        }
        if (view || guard) {
            return view ? 0 : 0x02;
        }
    }
    return bench->base_only[i] || near >= 6 * LOD_BASE ? 0x06
           : far >= 6 * LOD_BASE                       ? 0x08
           : near >= 4 * LOD_BASE                      ? 0x0A
           : far >= 4 * LOD_BASE                       ? 0x0E
           : far >= 2 * LOD_BASE                       ? 0x10
                                                       : 0x14;
}

static float height_at(float x, float y) {
    return 8 * sinf(x / 37) * cosf(y / 29);
}

/* Row by row, which is the kindest order for the plain loop's branches. */
static void lay_terrain(clip_bench *bench) {
    size_t side = (size_t)ceil(sqrt((double)bench->count));
    float half = WIDTH / 2.0F / (float)side;
    for (size_t i = 0; i < bench->count; i++) {
        size_t row = i / side;
        float *sphere = bench->spheres[i];
        sphere[0] = half * (float)(2 * (i % side) + 1);
        sphere[1] = half * (float)(2 * row + 1);
        sphere[2] = height_at(sphere[0], sphere[1]);
        sphere[3] = 1.5F * half;
        for (int corner = 0; corner < 8; corner++) {
            for (int axis = 0; axis < 3; axis++) {
                float reach = axis < 2 ? half : half / 2;
                bench->corners[i][corner][axis] =
                    sphere[axis] + (corner >> axis & 1 ? reach : -reach);
            }
        }
    }
}

static void store(float *to, oracle_point point) {
    memcpy(to, (const float[]){(float)point.x, (float)point.y, (float)point.z}, sizeof(float[3]));
}

static void prepare(void *state) {
    clip_bench *bench = state;
    for (size_t i = 0; i < bench->camera_count; i++) {
        float x = rng_between(&bench->random, 0, WIDTH);
        float y = rng_between(&bench->random, 0, WIDTH);
        float yaw = rng_between(&bench->random, 0, 6.283);
        sl_camera camera = {
            .eye = {x, y, height_at(x, y) + 3},
            .forward = {cosf(yaw), sinf(yaw), rng_between(&bench->random, -0.4, 0.1)}};
        bench->queries[i] = (sl_clip_query){.camera = camera, .preset = SL_PRESET_RATCHET};
        oracle_camera axes = oracle_camera_from(&camera, SL_AXIS_Z);
        store(bench->cameras[i].eye, axes.eye);
        store(bench->cameras[i].right, axes.right);
        store(bench->cameras[i].up, axes.up);
        store(bench->cameras[i].forward, axes.forward);
    }
}

static void run_plain(clip_bench *bench, plain_camera camera) {
    const clip_bench local = *bench;
    size_t count = 0;
    for (size_t i = 0; i < local.count; i++) {
        uint8_t mode = plain_mode(&local, &camera, i);
        if (mode != 0) {
            local.tfrags[count] = (int32_t)i;
            local.modes[count++] = mode;
        }
    }
    bench->plain_count = count;
}

static void run(void *state, size_t rival) {
    clip_bench *bench = state;
    sl_error error;
    for (size_t i = 0; i < bench->camera_count; i++) {
        if (rival == 0) {
            must(sl_world_clip(bench->world, bench->scratch, &bench->queries[i], &bench->result,
                               &error),
                 &error);
        } else {
            run_plain(bench, bench->cameras[i]);
        }
    }
}

static void check(void *state) {
    clip_bench *bench = state;
    uint8_t *modes = allocate(bench->count, 1);
    for (size_t i = 0; i < bench->plain_count; i++) {
        modes[bench->tfrags[i]] = bench->modes[i];
    }
    for (size_t i = 0; i < bench->result.count; i++) {
        modes[bench->result.tfrags[i]] ^= bench->result.modes[i];
    }
    for (size_t i = 0; i < bench->count; i++) {
        bench->differing += modes[i] != 0;
    }
    bench->kept += bench->result.count;
    bench->compared += bench->count;
    free(modes);
}

static figures time_clip(size_t count) {
    size_t cameras = TFRAGS_A_ROUND / count + 12;
    clip_bench bench = {
        .count = count,
        .spheres = allocate(count, sizeof *bench.spheres),
        .corners = allocate(count, sizeof *bench.corners),
        .base_only = allocate(count, 1),
        .random = {1},
        .camera_count = cameras,
        .queries = allocate(cameras, sizeof *bench.queries),
        .cameras = allocate(cameras, sizeof *bench.cameras),
        .tfrags = allocate(count, sizeof *bench.tfrags),
        .modes = allocate(count, 1),
    };
    lay_terrain(&bench);
    sl_tfrag_block block = {.count = count,
                            .spheres = (const float *)bench.spheres,
                            .corners = (const float *)bench.corners,
                            .base_only = bench.base_only,
                            .lod_base = {true, LOD_BASE}};
    sl_scene scene = {.tfrag_blocks = &block, .tfrag_block_count = 1};
    sl_error error;
    must(sl_world_create(&scene, &bench.world, &error), &error);
    must(sl_scratch_create(SL_VECTOR_AUTO, &bench.scratch, &error), &error);
    const comparison match = {.state = &bench,
                              .rounds = 100,
                              .rival_count = 2,
                              .prepare = prepare,
                              .run = run,
                              .check = check};
    figures found = comparison_run(&match, cameras, NULL);
    /* The two round differently, so they may part within rounding of a plane. */
    if (bench.differing > bench.compared / 20000) {
        quit("clip and the plain loop differ on %zu of %zu tfrags", bench.differing,
             bench.compared);
    }
    snprintf(found.remark, sizeof found.remark, "a camera; %.0f%% not culled",
             100 * (double)bench.kept / (double)bench.compared);
    sl_scratch_destroy(bench.scratch);
    sl_world_release(bench.world);
    void *blocks[] = {bench.spheres, bench.corners, bench.base_only, bench.queries,
                      bench.cameras, bench.tfrags,  bench.modes};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
    return found;
}

figures row_clip_1k(level *map) {
    (void)map;
    return time_clip(1000);
}

figures row_clip_100k(level *map) {
    (void)map;
    return time_clip(100000);
}
