/* The triangles and shapes queries. */
#include "fail.h"
#include "queries/queries.h"
#include "world/numbers.h"

/* Places a run of triangles, some of which may be of fixed meshes. */
static sl_status place_triangles(const sl_context *context, size_t first, size_t count,
                                 sl_triangles_result *result, sl_error *error) {
    if (count > SL_MAX_TRIANGLES) {
        return SL_FAIL(error, SL_LIMIT, "the query asks for %zu triangles; the limit is %d", count,
                       SL_MAX_TRIANGLES);
    }
    sl_columns *columns = &context->scratch->columns;
    sl_triangle *triangles = sl_columns_take(columns, count, sizeof *triangles);
    int32_t *surfaces = sl_columns_take(columns, count, sizeof *surfaces);
    uint8_t *translucent = sl_columns_take(columns, count, 1);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        sl_face face = sl_numbered_face(context->world, (int64_t)(first + i));
        triangles[i] = sl_face_triangle(face);
        surfaces[i] = sl_face_surface(face);
        translucent[i] = sl_mesh_is_translucent(face.placed->mesh, face.triangle);
    }
    *result = (sl_triangles_result){count, (const float *)triangles, surfaces, translucent};
    return SL_OK;
}

sl_status sl_query_triangles(const sl_context *context, const sl_triangles_query *query,
                             sl_triangles_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    size_t total = world->description.triangle_count;
    if (query->first > total) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no triangle %zu; the world has %zu",
                       query->first, total);
    }
    size_t remaining = total - query->first;
    size_t count = query->count == 0 || query->count > remaining ? remaining : query->count;
    if (world->fixed.count > 0) {
        return place_triangles(context, query->first, count, result, error);
    }
    int32_t *surfaces = sl_columns_take(&context->scratch->columns, count, sizeof *surfaces);
    if (!surfaces) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        surfaces[i] = world->mesh.surfaces[query->first + i];
    }
    *result = (sl_triangles_result){
        count, (const float *)(world->mesh.triangles + query->first), surfaces,
        world->mesh.translucent ? world->mesh.translucent + query->first : NULL};
    return SL_OK;
}

static bool list_planes(const sl_graph *graph, sl_scratch *scratch, sl_shapes_result *result) {
    sl_columns *columns = &scratch->columns;
    size_t count = result->cluster_count;
    uint32_t *firsts = sl_columns_take(columns, count + 1, sizeof *firsts);
    if (!firsts) {
        return false;
    }
    firsts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        firsts[i + 1] = firsts[i] + (uint32_t)graph->volumes[i].plane_count;
    }
    sl_plane *planes = sl_columns_take(columns, firsts[count], sizeof *planes);
    for (size_t i = 0;
         planes && i < count && sl_work_add(&scratch->work, firsts[i + 1] - firsts[i]); i++) {
        for (size_t face = 0; face < graph->volumes[i].plane_count; face++) {
            planes[firsts[i] + face] = graph->volumes[i].planes[face];
        }
    }
    result->first_planes = firsts;
    result->planes = (const double *)planes;
    return planes != NULL;
}

static bool list_corners(const sl_graph *graph, sl_scratch *scratch, sl_shapes_result *result) {
    sl_columns *columns = &scratch->columns;
    size_t count = result->portal_count;
    uint32_t *firsts = sl_columns_take(columns, count + 1, sizeof *firsts);
    if (!firsts) {
        return false;
    }
    firsts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        firsts[i + 1] = firsts[i] + graph->portals[i].corner_count;
    }
    float(*corners)[3] = sl_columns_take(columns, firsts[count], sizeof *corners);
    for (size_t i = 0;
         corners && i < count && sl_work_add(&scratch->work, firsts[i + 1] - firsts[i]); i++) {
        for (size_t next = 0; next < graph->portals[i].corner_count; next++) {
            sl_vec3_store(corners[firsts[i] + next], graph->portals[i].corners[next]);
        }
    }
    result->first_corners = firsts;
    result->corners = (const float *)corners;
    return corners != NULL;
}

sl_status sl_query_shapes(const sl_context *context, sl_shapes_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    *result = (sl_shapes_result){
        .cluster_count = world->description.cluster_count,
        .portal_count = world->description.portal_count,
        .object_count = world->description.object_count,
        .first_clusters = world->graph.stated_clusters.starts,
        .clusters = (const int32_t *)world->graph.stated_clusters.items,
    };
    if (!list_planes(&world->graph, context->scratch, result) ||
        !list_corners(&world->graph, context->scratch, result)) {
        return SL_FAIL_MEMORY(error);
    }
    return SL_OK;
}
