/* The tfrags query: what each tfrag holds. */
#include "fail.h"
#include "games/tfrags/queries.h"
#include "games/tfrags/tfrags.h"

static void copy_volumes(const sl_tfrags *tfrags, size_t tfrag, float sphere[4],
                         float corners[24]) {
    for (int axis = 0; axis < 3; axis++) {
        sphere[axis] = tfrags->spheres.centers[axis][tfrag];
        for (int corner = 0; corner < 8; corner++) {
            corners[3 * corner + axis] = tfrags->corners[tfrag].rows[axis][corner];
        }
    }
    sphere[3] = fabsf(tfrags->spheres.radii[tfrag]);
}

sl_status sl_query_tfrags(const sl_context *context, const sl_tfrags_query *query,
                          sl_tfrags_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    const sl_tfrags *tfrags = sl_tfrags_of(world);
    size_t first = query->first;
    size_t total = world->description.tfrag_count;
    if (first > total) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no tfrag %zu; the world has %zu", first,
                       total);
    }
    if (query->lod >= SL_LOD_COUNT) {
        return SL_FAIL(error, SL_INVALID, "the LOD is %u; it must be 0, 1 or 2", query->lod);
    }
    size_t count = query->count == 0 || query->count > total - first ? total - first : query->count;
    const uint32_t *starts = &tfrags->lods[query->lod].firsts[first];
    const int32_t *items = &tfrags->lods[query->lod].items[starts[0]];
    const uint32_t *mini_starts = &tfrags->first_minis[first];
    size_t triangle_count = starts[count] - starts[0];

    sl_columns *columns = &context->scratch->columns;
    sl_work *work = &context->scratch->work;
    float *spheres = sl_columns_take(columns, 4 * count, sizeof *spheres);
    float *corners = sl_columns_take(columns, 24 * count, sizeof *corners);
    uint8_t *base_only = sl_columns_take(columns, count, 1);
    uint32_t *counts = sl_columns_take(columns, SL_LOD_COUNT * count, sizeof *counts);
    uint32_t *firsts = sl_columns_take(columns, count + 1, sizeof *firsts);
    uint32_t *first_minis = sl_columns_take(columns, count + 1, sizeof *first_minis);
    int32_t *triangles = sl_columns_take(columns, triangle_count, sizeof *triangles);
    sl_triangle *vertices =
        sl_columns_take_if(columns, query->vertices, triangle_count, sizeof *vertices);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, work) {
        copy_volumes(tfrags, first + i, &spheres[4 * i], &corners[24 * i]);
        base_only[i] = signbit(tfrags->spheres.radii[first + i]) != 0;
        for (size_t lod = 0; lod < SL_LOD_COUNT; lod++) {
            const uint32_t *own = &tfrags->lods[lod].firsts[first + i];
            counts[SL_LOD_COUNT * i + lod] = own[1] - own[0];
        }
    }
    SL_FOR_COUNTED(i, 0, count + 1, work) {
        firsts[i] = starts[i] - starts[0];
        first_minis[i] = mini_starts[i] - mini_starts[0];
    }
    SL_FOR_COUNTED(i, 0, triangle_count, work) {
        triangles[i] = items[i] >= 0 ? items[i] : SL_NONE;
        if (vertices) {
            vertices[i] = sl_tfrag_triangle(world, tfrags, items[i]);
        }
    }
    *result = (sl_tfrags_result){
        .count = count,
        .spheres = spheres,
        .corners = corners,
        .first_triangles = firsts,
        .triangle_count = triangle_count,
        .triangles = triangles,
        .vertices = (const float *)vertices,
        .triangle_counts = counts,
        .base_only = base_only,
        .first_mini_spheres = first_minis,
        .mini_sphere_count = mini_starts[count] - mini_starts[0],
        .mini_spheres = (const float *)(tfrags->mini_spheres + mini_starts[0]),
        .mini_distances = tfrags->mini_distances + mini_starts[0],
        .mini_textures = tfrags->mini_textures + mini_starts[0],
    };
    return SL_OK;
}
