/* The tfrags query: what each tfrag holds. */
#include "fail.h"
#include "query/scratch.h"

sl_status sl_world_tfrags(const sl_world *world, sl_scratch *scratch, const sl_tfrags_query *query,
                          sl_tfrags_result *result, sl_error *error) {
    *result = (sl_tfrags_result){0};
    const sl_tfrags *tfrags = &world->tfrags;
    size_t total = world->description.tfrag_count;
    if (query->first > total) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no tfrag %zu; the world has %zu",
                       query->first, total);
    }
    size_t remaining = total - query->first;
    size_t count = query->count == 0 || query->count > remaining ? remaining : query->count;
    const uint32_t *starts = &tfrags->first_triangles[query->first];
    const int32_t *members = &tfrags->triangles[starts[0]];
    size_t triangle_count = starts[count] - starts[0];

    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    uint32_t *firsts = sl_columns_take(columns, count + 1, sizeof *firsts);
    sl_triangle *vertices =
        sl_columns_take(columns, query->vertices ? triangle_count : 0, sizeof *vertices);
    if (!firsts || !vertices) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i <= count; i++) {
        firsts[i] = starts[i] - starts[0];
    }
    for (size_t i = 0; query->vertices && i < triangle_count; i++) {
        vertices[i] = world->triangles[members[i]];
    }
    *result = (sl_tfrags_result){
        .count = count,
        .spheres = (const float *)(tfrags->spheres + query->first),
        .corners = (const float *)(tfrags->corners + query->first),
        .first_triangles = firsts,
        .triangle_count = triangle_count,
        .triangles = members,
        .vertices = query->vertices ? (const float *)vertices : NULL,
    };
    return SL_OK;
}
