#include "build/occluders/likely_lines.h"

#include "build/occluders/trials.h"

#include "build/build.h"
#include "collide/ray_tests.h"

#include <stdlib.h>

enum {
    BATCH = 512,
    MOST_LINES = 4096,
    /* Of the blocked lines, one in this many is kept. The occluder cache stops most of them, and
     * the clear ones go through the whole tree. */
    BLOCKED_STRIDE = 8,
    /* Several times what a real level takes. It ends the drawing in a dense heap of triangles. */
    MAX_STEPS = SL_MAX_TRIAL_STEPS / 8,
};

typedef struct line_batch {
    float ends[2][3 * BATCH];
    uint8_t statuses[BATCH];
    float fractions[BATCH];
    float normals[3 * BATCH];
    const sl_placed_mesh *meshes[BATCH];
    int32_t triangles[BATCH];
    unsigned seed;
    sl_work work;
    sl_wave wave;
} line_batch;

static void cast_batch(line_batch *batch, const sl_world_data *world, const sl_triangle_tree *tree,
                       sl_point_run eyes) {
    for (size_t i = 0; i < BATCH; i++) {
        for (size_t end = 0; end < 2; end++) {
            size_t drawn = (size_t)rand_r(&batch->seed) % eyes.count;
            memcpy(&batch->ends[end][3 * i], eyes.points[drawn], sizeof(float[3]));
        }
        batch->statuses[i] = SL_SIGHT_CLEAR;
        batch->fractions[i] = INFINITY;
    }
    sl_tree_cast cast = {{batch->ends[0], 3, batch->ends[1], BATCH},
                         &world->placed_static,
                         tree,
                         UINT32_MAX,
                         .work = &batch->work};
    /* On one path, so that every machine builds the same tree. */
    sl_nearest_hit_portable(
        &cast, &batch->wave,
        &(sl_hit_columns){
            batch->statuses, batch->fractions, batch->normals, {batch->meshes, batch->triangles}});
}

bool sl_draw_likely_lines(const sl_world_data *world, const sl_triangle_tree *tree,
                          sl_point_run eyes, sl_pool *pool, sl_line_sample *sample) {
    size_t wanted = (size_t)sl_min(MOST_LINES, (double)world->mesh.triangle_count + 256);
    line_batch *batch = sl_pool_allocate(pool, 1, sizeof *batch);
    *sample = (sl_line_sample){sl_pool_allocate(pool, wanted, sizeof *sample->lines), 0};
    if (!batch || !sample->lines) {
        return false;
    }
    batch->work = sl_limited_work(MAX_STEPS);
    while (sample->count < wanted) {
        cast_batch(batch, world, tree, eyes);
        if (sl_work_is_stopped(&batch->work)) {
            break;
        }
        for (size_t i = 0; i < BATCH && sample->count < wanted; i++) {
            float4 from = load_point(&batch->ends[0][3 * i]);
            float4 to = load_point(&batch->ends[1][3 * i]);
            if (batch->statuses[i] == SL_SIGHT_CLEAR || i % BLOCKED_STRIDE == 0) {
                sample->lines[sample->count++] =
                    sl_sample_line_of(from, from + (to - from) * sl_minf(batch->fractions[i], 1));
            }
        }
    }
    return true;
}
