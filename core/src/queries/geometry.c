/* The triangles, placements, samples and shapes queries. */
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

/* A query's count of 0, or of more than remain, is all that remain. */
static sl_status take_run(const char *kind, const char *owner, size_t first, size_t *count,
                          size_t total, sl_error *error) {
    if (first > total) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no %s %zu; the %s has %zu", kind, first,
                       owner, total);
    }
    *count = *count == 0 || *count > total - first ? total - first : *count;
    return SL_OK;
}

/* NULL unless the object has a shared mesh. */
static const sl_placed_mesh *shared_placement(const sl_world_data *world, size_t object) {
    int32_t fixed =
        object < world->description.object_count ? world->storage[object].fixed : SL_NONE;
    return fixed != SL_NONE && world->fixed.meshes[fixed].mesh->triangles
               ? &world->fixed.meshes[fixed]
               : NULL;
}

static sl_status give_triangles(const sl_context *context, const sl_collision_mesh *mesh,
                                size_t first, size_t count, sl_triangles_result *result,
                                sl_error *error) {
    int32_t *surfaces = sl_columns_take(&context->scratch->columns, count, sizeof *surfaces);
    if (!surfaces) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        surfaces[i] = mesh->surfaces[first + i];
    }
    *result = (sl_triangles_result){count, (const float *)(mesh->triangles + first), surfaces,
                                    mesh->translucent ? mesh->translucent + first : NULL};
    return SL_OK;
}

sl_status sl_query_triangles(const sl_context *context, const sl_triangles_query *query,
                             sl_triangles_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    size_t count = query->count;
    if (query->mesh_of.set) {
        const sl_placed_mesh *placed = shared_placement(world, (size_t)query->mesh_of.value);
        if (!placed) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no object %d that shares a mesh",
                           query->mesh_of.value);
        }
        SL_TRY(take_run("triangle", "mesh", query->first, &count, placed->mesh->triangle_count,
                        error));
        return give_triangles(context, placed->mesh, query->first, count, result, error);
    }
    SL_TRY(take_run("triangle", "world", query->first, &count, world->description.triangle_count,
                    error));
    return world->fixed.count > 0
               ? place_triangles(context, query->first, count, result, error)
               : give_triangles(context, &world->mesh, query->first, count, result, error);
}

/* NULL unless the object is a height field. */
static const sl_tile *tile_of(const sl_world_data *world, size_t object) {
    int32_t fixed =
        object < world->description.object_count ? world->storage[object].fixed : SL_NONE;
    return fixed != SL_NONE ? world->fixed.meshes[fixed].mesh->tile : NULL;
}

sl_status sl_query_placements(const sl_context *context, const sl_placements_query *query,
                              sl_placements_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    size_t count = query->count;
    SL_TRY(
        take_run("object", "world", query->first, &count, world->description.object_count, error));
    sl_columns *columns = &context->scratch->columns;
    int32_t *meshes = sl_columns_take(columns, count, sizeof *meshes);
    int32_t *fields = sl_columns_take(columns, count, sizeof *fields);
    sl_placement *matrices = sl_columns_take(columns, count, sizeof *matrices);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        const sl_placed_mesh *placed = shared_placement(world, query->first + i);
        meshes[i] = placed ? (int32_t)(placed->mesh - world->shared_meshes) : SL_NONE;
        matrices[i] = placed ? placed->placement : (sl_placement){{0}};
        const sl_tile *tile = tile_of(world, query->first + i);
        fields[i] = tile ? tile->first_user : SL_NONE;
        if (tile) {
            matrices[i] = sl_placement_compose(tile->placed->placement.rows,
                                               sl_quarter_turn(world->description.up, SL_AXIS_Y));
        }
    }
    *result = (sl_placements_result){count, meshes, (const double *)matrices, fields};
    return SL_OK;
}

static bool is_used(const sl_height_tree *tree, sl_sample_place place) {
    bool used = !tree->present;
    for (int i = 0; !used && i < 6; i++) {
        sl_half_cell cell = {0, 0, (uint32_t)i / 3};
        sl_sample_place corner = sl_half_cell_corner(cell, i % 3);
        cell.column = place.column - corner.column;
        cell.row = place.row - corner.row;
        used = sl_half_cell_number(tree, cell) != SL_NONE;
    }
    return used;
}

sl_status sl_query_samples(const sl_context *context, const sl_samples_query *query,
                           sl_samples_result *result, sl_error *error) {
    const sl_tile *tile = tile_of(context->world, (size_t)query->object);
    if (!tile) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no object %d that is a height field",
                       query->object);
    }
    const sl_collision_mesh *mesh = tile->placed->mesh;
    const sl_height_tree *tree = mesh->heights;
    uint32_t columns = tree->columns + 1;
    size_t count = query->count;
    SL_TRY(take_run("sample", "height field", query->first, &count,
                    (size_t)columns * (tree->rows + 1), error));
    float *values = sl_columns_take(&context->scratch->columns, count, sizeof *values);
    uint8_t *holes = sl_columns_take(&context->scratch->columns, count, 1);
    if (!values || !holes) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        sl_sample_place place = {(uint32_t)(query->first + i) % columns,
                                 (uint32_t)(query->first + i) / columns};
        size_t index = sl_sample_index(tree, place);
        float value = tree->samples ? (float)tree->samples[index] : tree->float_samples[index];
        values[i] = is_used(tree, place) ? value : NAN;
        holes[i] =
            sl_half_cell_number(tree, (sl_half_cell){place.column, place.row, 0}) == SL_NONE &&
            sl_half_cell_number(tree, (sl_half_cell){place.column, place.row, 1}) == SL_NONE;
    }
    int32_t surface = mesh->surfaces || mesh->translucent ? SL_NONE : tile->placed->box_surface;
    *result = (sl_samples_result){
        count,   columns, tree->rows + 1, tree->spacing[0], tree->spacing[1], tree->scale,
        surface, values,  holes};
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
        firsts[i + 1] = firsts[i] + (uint32_t)graph->polyhedra[i].plane_count;
    }
    sl_plane *planes = sl_columns_take(columns, firsts[count], sizeof *planes);
    for (size_t i = 0;
         planes && i < count && sl_work_add(&scratch->work, firsts[i + 1] - firsts[i]); i++) {
        for (size_t face = 0; face < graph->polyhedra[i].plane_count; face++) {
            planes[firsts[i] + face] = graph->polyhedra[i].planes[face];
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
