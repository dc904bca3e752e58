/* The sight query: its forms, its doors and its result columns. */
#include "math/exact.h"
#include "portals/doors.h"
#include "query/scratch.h"
#include "world/build.h"

#include <stdlib.h>

sl_status sl_build_sight(sl_build *build) {
    sl_world *world = build->world;
    size_t count = world->description.triangle_count;
    uint32_t *layers = malloc((count + 1) * sizeof *layers);
    for (size_t i = 0; layers && i < count; i++) {
        const sl_object_info *object = &world->description.objects[world->triangle_objects[i]];
        layers[i] = object->flags & SL_OBJECT_BLOCKS_SIGHT ? object->layers : 0;
    }
    bool built =
        layers && sl_tree_build(&world->sight, &world->pool, world->triangles, layers, count);
    free(layers);
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}

/* A shut door blocks every layer. */
static sl_lines against_doors(const sl_world *world, const sl_scratch *scratch, sl_lines lines) {
    lines.layers = UINT32_MAX;
    lines.owners = world->doors.triangle_portals;
    lines.marked_owners = &scratch->shut;
    return lines;
}

static void find_blocked(const sl_world *world, sl_scratch *scratch, sl_lines lines,
                         uint8_t *statuses) {
    memset(statuses, SL_SIGHT_CLEAR, lines.count);
    scratch->kernels->block(&world->sight, &lines, &scratch->wave, statuses);
    if (scratch->shut.members.count > 0) {
        lines = against_doors(world, scratch, lines);
        scratch->kernels->block(&world->doors.tree, &lines, &scratch->wave, statuses);
    }
}

static void store_normal(float *normal, const sl_triangle *triangle, const float *origin) {
    sl_vec3 front = sl_normalize(sl_triangle_normal(triangle));
    sl_vec3 offset = sl_sub(sl_vec3_load(origin), sl_vec3_load(triangle->vertices[0]));
    sl_vec3_store(normal, sl_scale(front, sl_dot(front, offset) < 0 ? -1 : 1));
}

static sl_status find_hits(const sl_world *world, sl_scratch *scratch, sl_lines lines,
                           uint8_t *statuses, sl_sight_result *result, sl_error *error) {
    sl_columns *columns = &scratch->columns;
    size_t count = lines.count;
    float *fractions = sl_columns_take(columns, count, sizeof *fractions);
    float *normals = sl_columns_take(columns, 3 * count, sizeof *normals);
    int32_t *objects = sl_columns_take(columns, count, sizeof *objects);
    int32_t *triangles = sl_columns_take(columns, count, sizeof *triangles);
    int32_t *surfaces = sl_columns_take(columns, count, sizeof *surfaces);
    int32_t *doors = sl_columns_take(columns, count, sizeof *doors);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        statuses[i] = SL_SIGHT_CLEAR;
        fractions[i] = INFINITY;
        objects[i] = triangles[i] = surfaces[i] = doors[i] = SL_NONE;
    }
    memset(normals, 0, 3 * count * sizeof *normals);
    scratch->kernels->hit(&world->sight, &lines, &scratch->wave, statuses, fractions, triangles);
    if (scratch->shut.members.count > 0) {
        sl_lines door_lines = against_doors(world, scratch, lines);
        scratch->kernels->hit(&world->doors.tree, &door_lines, &scratch->wave, statuses, fractions,
                              doors);
    }
    for (size_t i = 0; i < count; i++) {
        const float *origin = &lines.origins[lines.origin_step * i];
        if (doors[i] != SL_NONE) {
            store_normal(&normals[3 * i], &world->doors.tree.triangles[doors[i]], origin);
            doors[i] = world->doors.triangle_portals[doors[i]];
            triangles[i] = SL_NONE;
        } else if (triangles[i] != SL_NONE) {
            store_normal(&normals[3 * i], &world->triangles[triangles[i]], origin);
            objects[i] = world->triangle_objects[triangles[i]];
            surfaces[i] = world->triangle_surfaces[triangles[i]];
        } else {
            fractions[i] = NAN;
        }
    }
    result->fractions = fractions;
    result->normals = normals;
    result->objects = objects;
    result->triangles = triangles;
    result->surfaces = surfaces;
    result->doors = doors;
    return SL_OK;
}

static sl_status find_all_pairs(const sl_world *world, sl_scratch *scratch, sl_lines lines,
                                uint8_t *statuses, sl_sight_result *result, sl_error *error) {
    const float *points = lines.origins;
    size_t count = lines.count;
    size_t row_bytes = (count + 7) / 8;
    uint8_t *matrix = sl_columns_take(&scratch->columns, count, row_bytes);
    uint8_t *row = sl_columns_take(&scratch->columns, count, 1);
    if (!matrix || !row) {
        return SL_FAIL_MEMORY(error);
    }
    memset(matrix, 0, count * row_bytes);
    for (size_t i = 0; i < count; i++) {
        statuses[i] = sl_point_is_valid(&points[3 * i]) ? SL_SIGHT_CLEAR : SL_SIGHT_INVALID;
        /* Sight is symmetric, so each point looks only at itself and those before it. */
        sl_lines back = {
            .origins = &points[3 * i], .targets = points, .count = i + 1, .layers = lines.layers};
        find_blocked(world, scratch, back, row);
        for (size_t j = 0; j <= i; j++) {
            unsigned sees = row[j] == SL_SIGHT_CLEAR;
            matrix[i * row_bytes + j / 8] |= (uint8_t)(sees << j % 8);
            matrix[j * row_bytes + i / 8] |= (uint8_t)(sees << i % 8);
        }
    }
    result->matrix = matrix;
    result->row_bytes = row_bytes;
    return SL_OK;
}

static sl_status check_query(const sl_sight_query *query, sl_error *error) {
    bool all_pairs = query->form == SL_SIGHT_ALL_PAIRS;
    if (query->form != SL_SIGHT_PAIRS && query->form != SL_SIGHT_ONE_TO_MANY && !all_pairs) {
        return SL_FAIL(error, SL_UNSUPPORTED, "sight form %d is unknown", (int)query->form);
    }
    int limit = all_pairs ? SL_MAX_ALL_PAIRS_POINTS : SL_MAX_ITEMS;
    if (query->count > (size_t)limit) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu %s; the limit is %d", query->count,
                       all_pairs ? "points for all pairs" : "lines", limit);
    }
    if (all_pairs && query->hits) {
        return SL_FAIL(error, SL_INVALID, "all pairs gives no hits; ask for pairs instead");
    }
    if (query->count > 0 && (!query->origins || (!all_pairs && !query->targets))) {
        return SL_FAIL(error, SL_INVALID, "the query has no %s",
                       query->origins ? "targets" : "origins");
    }
    return SL_OK;
}

sl_status sl_world_sight(const sl_world *world, sl_scratch *scratch, const sl_sight_query *query,
                         sl_sight_result *result, sl_error *error) {
    *result = (sl_sight_result){0};
    SL_TRY(check_query(query, error));
    SL_TRY(sl_doors_find(world, &query->shut, &scratch->shut, error));
    sl_columns_reset(&scratch->columns);
    uint8_t *statuses = sl_columns_take(&scratch->columns, query->count, 1);
    if (!statuses) {
        return SL_FAIL_MEMORY(error);
    }
    sl_lines lines = {
        .origins = query->origins,
        .origin_step = query->form == SL_SIGHT_ONE_TO_MANY ? 0 : 3,
        .targets = query->targets,
        .count = query->count,
        .layers = query->layers.set ? query->layers.value : UINT32_MAX,
    };
    if (query->form == SL_SIGHT_ALL_PAIRS) {
        SL_TRY(find_all_pairs(world, scratch, lines, statuses, result, error));
    } else if (query->hits) {
        SL_TRY(find_hits(world, scratch, lines, statuses, result, error));
    } else {
        find_blocked(world, scratch, lines, statuses);
    }
    result->count = query->count;
    result->statuses = statuses;
    return SL_OK;
}
