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

typedef struct clip_race {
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
} clip_race;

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

static uint8_t plain_mode(const clip_race *race, const plain_camera *camera, size_t i) {
    float c[3];
    to_camera(camera, race->spheres[i], c);
    float r = race->spheres[i][3];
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
            to_camera(camera, race->corners[i][corner], c);
            view &= outcode(c, 1);
            guard |= outcode(c, 4);
        }
        if (view || guard) {
            return view ? 0 : 0x02;
        }
    }
    return race->base_only[i] || near >= 6 * LOD_BASE ? 0x06
           : far >= 6 * LOD_BASE                      ? 0x08
           : near >= 4 * LOD_BASE                     ? 0x0A
           : far >= 4 * LOD_BASE                      ? 0x0E
           : far >= 2 * LOD_BASE                      ? 0x10
                                                      : 0x14;
}

static float height_at(float x, float y) {
    return 8 * sinf(x / 37) * cosf(y / 29);
}

/* Row by row, which is the kindest order for the plain loop's branches. */
static void lay_terrain(clip_race *race) {
    size_t side = (size_t)ceil(sqrt((double)race->count));
    float half = WIDTH / 2.0F / (float)side;
    for (size_t i = 0; i < race->count; i++) {
        size_t row = i / side;
        float *sphere = race->spheres[i];
        sphere[0] = half * (float)(2 * (i % side) + 1);
        sphere[1] = half * (float)(2 * row + 1);
        sphere[2] = height_at(sphere[0], sphere[1]);
        sphere[3] = 1.5F * half;
        for (int corner = 0; corner < 8; corner++) {
            for (int axis = 0; axis < 3; axis++) {
                float reach = axis < 2 ? half : half / 2;
                race->corners[i][corner][axis] =
                    sphere[axis] + (corner >> axis & 1 ? reach : -reach);
            }
        }
    }
}

static void store(float *to, oracle_point point) {
    memcpy(to, (const float[]){(float)point.x, (float)point.y, (float)point.z}, sizeof(float[3]));
}

static void prepare(void *state) {
    clip_race *race = state;
    for (size_t i = 0; i < race->camera_count; i++) {
        float x = rng_between(&race->random, 0, WIDTH);
        float y = rng_between(&race->random, 0, WIDTH);
        float yaw = rng_between(&race->random, 0, 6.283);
        sl_camera camera = {
            .eye = {x, y, height_at(x, y) + 3},
            .forward = {cosf(yaw), sinf(yaw), rng_between(&race->random, -0.4, 0.1)}};
        race->queries[i] = (sl_clip_query){.camera = camera, .preset = SL_PRESET_RATCHET};
        oracle_camera axes = oracle_camera_from(&camera, SL_AXIS_Z);
        store(race->cameras[i].eye, axes.eye);
        store(race->cameras[i].right, axes.right);
        store(race->cameras[i].up, axes.up);
        store(race->cameras[i].forward, axes.forward);
    }
}

static void run_plain(clip_race *race, plain_camera camera) {
    const clip_race local = *race;
    size_t count = 0;
    for (size_t i = 0; i < local.count; i++) {
        uint8_t mode = plain_mode(&local, &camera, i);
        if (mode != 0) {
            local.tfrags[count] = (int32_t)i;
            local.modes[count++] = mode;
        }
    }
    race->plain_count = count;
}

static void run(void *state, size_t rival) {
    clip_race *race = state;
    sl_error error;
    for (size_t i = 0; i < race->camera_count; i++) {
        if (rival == 0) {
            must(
                sl_world_clip(race->world, race->scratch, &race->queries[i], &race->result, &error),
                &error);
        } else {
            run_plain(race, race->cameras[i]);
        }
    }
}

static void check(void *state) {
    clip_race *race = state;
    uint8_t *modes = allocate(race->count, 1);
    for (size_t i = 0; i < race->plain_count; i++) {
        modes[race->tfrags[i]] = race->modes[i];
    }
    for (size_t i = 0; i < race->result.count; i++) {
        modes[race->result.tfrags[i]] ^= race->result.modes[i];
    }
    for (size_t i = 0; i < race->count; i++) {
        race->differing += modes[i] != 0;
    }
    race->kept += race->result.count;
    race->compared += race->count;
    free(modes);
}

static figures race_clip(size_t count) {
    size_t cameras = TFRAGS_A_ROUND / count + 12;
    clip_race race = {
        .count = count,
        .spheres = allocate(count, sizeof *race.spheres),
        .corners = allocate(count, sizeof *race.corners),
        .base_only = allocate(count, 1),
        .random = {1},
        .camera_count = cameras,
        .queries = allocate(cameras, sizeof *race.queries),
        .cameras = allocate(cameras, sizeof *race.cameras),
        .tfrags = allocate(count, sizeof *race.tfrags),
        .modes = allocate(count, 1),
    };
    lay_terrain(&race);
    sl_tfrag_block block = {.count = count,
                            .spheres = (const float *)race.spheres,
                            .corners = (const float *)race.corners,
                            .base_only = race.base_only,
                            .lod_base = {true, LOD_BASE}};
    sl_scene scene = {.tfrag_blocks = &block, .tfrag_block_count = 1};
    sl_error error;
    must(sl_world_create(&scene, &race.world, &error), &error);
    must(sl_scratch_create(SL_VECTOR_AUTO, &race.scratch, &error), &error);
    const contest match = {.state = &race,
                           .rounds = 100,
                           .rival_count = 2,
                           .prepare = prepare,
                           .run = run,
                           .check = check};
    figures found = contest_run(&match, cameras, NULL);
    /* The two round differently, so they may part within rounding of a plane. */
    if (race.differing > race.compared / 20000) {
        quit("clip and the plain loop differ on %zu of %zu tfrags", race.differing, race.compared);
    }
    snprintf(found.remark, sizeof found.remark, "a camera; %.0f%% not culled",
             100 * (double)race.kept / (double)race.compared);
    sl_scratch_destroy(race.scratch);
    sl_world_release(race.world);
    void *blocks[] = {race.spheres, race.corners, race.base_only, race.queries,
                      race.cameras, race.tfrags,  race.modes};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
    return found;
}

figures row_clip_1k(level *map) {
    (void)map;
    return race_clip(1000);
}

figures row_clip_100k(level *map) {
    (void)map;
    return race_clip(100000);
}
