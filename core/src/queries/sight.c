/* The sight query: its forms, its doors and its result columns. */
#include "build/build.h"
#include "collide/segment.h"
#include "queries/doors.h"
#include "queries/identity.h"
#include "world/occluder_cache.h"

#include <stdlib.h>

/* Gives each triangle its object's layers if the object has the flag, and else none. Returns
 * whether any has the flag. */
static bool find_layers(const sl_world *world, uint32_t flag, uint32_t *layers) {
    bool any = false;
    for (size_t i = 0; i < world->description.triangle_count; i++) {
        const sl_object_info *object = &world->description.objects[world->triangle_objects[i]];
        layers[i] = object->flags & flag ? object->layers : 0;
        any |= layers[i] != 0;
    }
    return any;
}

static bool build_tree(sl_world *world, sl_triangle_tree *tree, uint32_t flag, uint32_t *layers) {
    return !find_layers(world, flag, layers) ||
           sl_triangle_tree_build(tree, &world->pool, world->description.up, world->triangles,
                                  layers, world->description.triangle_count);
}

sl_status sl_build_sight(sl_build *build) {
    sl_world *world = build->world;
    uint32_t *layers = malloc((world->description.triangle_count + 1) * sizeof *layers);
    bool built =
        layers &&
        build_tree(world, &world->sight_by_layer, SL_OBJECT_BLOCKS_SIGHT_BY_LAYER, layers) &&
        build_tree(world, &world->sight, SL_OBJECT_BLOCKS_SIGHT, layers) &&
        sl_occluder_cache_build(world, layers);
    free(layers);
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}

static bool describe_hits(const sl_sighting *run, uint8_t *statuses, sl_sight_result *result) {
    const sl_world *world = run->world;
    sl_columns *columns = &run->scratch->columns;
    size_t count = run->lines.count;
    float *fractions = sl_columns_take(columns, count, sizeof *fractions);
    float *normals = sl_columns_take(columns, 3 * count, sizeof *normals);
    int32_t *triangles = sl_columns_take(columns, count, sizeof *triangles);
    int32_t *doors = sl_columns_take(columns, count, sizeof *doors);
    if (columns->out_of_memory ||
        !sl_find_hits(run, &(sl_hit_columns){statuses, fractions, normals, triangles}, doors)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        fractions[i] = fractions[i] < INFINITY ? fractions[i] : NAN;
    }
    for (size_t i = 0; run->scratch->shut.members.count > 0 && i < count; i++) {
        if (doors[i] != SL_NONE) {
            doors[i] = world->doors.triangle_portals[doors[i]];
            triangles[i] = SL_NONE;
        }
    }
    sl_identities ids;
    if (!sl_identify(world, run->scratch, triangles, count, &ids)) {
        return false;
    }
    *result = (sl_sight_result){.fractions = fractions,
                                .normals = normals,
                                .objects = ids.objects,
                                .triangles = triangles,
                                .surfaces = ids.surfaces,
                                .doors = doors,
                                .movers = ids.movers};
    return true;
}

static bool find_all_pairs(const sl_sighting *all, uint8_t *statuses, sl_sight_result *result) {
    const float *points = all->lines.origins;
    sl_end_owners owners = all->at_origins;
    size_t count = all->lines.count;
    size_t row_bytes = (count + 7) / 8;
    uint8_t *matrix = sl_columns_take(&all->scratch->columns, count, row_bytes);
    uint8_t *row = sl_columns_take(&all->scratch->columns, count, 1);
    if (!matrix || !row) {
        return false;
    }
    memset(matrix, 0, count * row_bytes);
    sl_sighting back = *all;
    back.at_targets = owners;
    for (size_t i = 0; i < count; i++) {
        statuses[i] = sl_point_is_valid(&points[3 * i]) ? SL_SIGHT_CLEAR : SL_SIGHT_INVALID;
        /* Sight is symmetric, so each point looks only at itself and those before it. */
        back.lines = (sl_lines){.origins = &points[3 * i],
                                .targets = points,
                                .count = i + 1,
                                .layers = all->lines.layers};
        back.at_origins = (sl_end_owners){owners.objects ? owners.objects + i : NULL,
                                          owners.movers ? owners.movers + i : NULL};
        sl_find_blocked(&back, row);
        for (size_t j = 0; j <= i; j++) {
            unsigned sees = row[j] == SL_SIGHT_CLEAR;
            matrix[i * row_bytes + j / 8] |= (uint8_t)(sees << j % 8);
            matrix[j * row_bytes + i / 8] |= (uint8_t)(sees << i % 8);
        }
    }
    *result = (sl_sight_result){.matrix = matrix, .row_bytes = row_bytes};
    return true;
}

static sl_status take_owners(sl_end_owners *owners, const sl_objects *given, size_t count,
                             const char *ends, sl_error *error) {
    *owners = (sl_end_owners){given->object_count ? given->objects : NULL,
                              given->mover_count ? given->movers : NULL};
    bool objects_fit = given->object_count == 0 || given->object_count == count;
    if (!objects_fit || (given->mover_count != 0 && given->mover_count != count)) {
        return SL_FAIL(error, SL_INVALID, "the query has %zu %s, but %zu %s to ignore at them",
                       count, ends, objects_fit ? given->mover_count : given->object_count,
                       objects_fit ? "movers" : "objects");
    }
    return SL_OK;
}

static sl_status take_ignored(sl_sighting *run, const sl_sight_query *query, sl_error *error) {
    const sl_objects *ignored = &query->ignored;
    size_t object_count = run->world->description.object_count;
    SL_TRY(take_owners(&run->at_origins, &query->at_origins,
                       query->form == SL_SIGHT_ONE_TO_MANY ? 1 : query->count, "origins", error));
    SL_TRY(take_owners(&run->at_targets, &query->at_targets,
                       query->form == SL_SIGHT_ALL_PAIRS ? 0 : query->count, "targets", error));
    uint64_t *ids = sl_columns_take(&run->scratch->columns, ignored->mover_count, sizeof *ids);
    if (!ids || !sl_sparse_set_reset(&run->scratch->objects, object_count)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < ignored->object_count; i++) {
        if ((size_t)ignored->objects[i] < object_count) {
            sl_sparse_set_add(&run->scratch->objects, (uint32_t)ignored->objects[i]);
        }
    }
    for (size_t i = 0; i < ignored->mover_count; i++) {
        ids[i] = ignored->movers[i];
    }
    sl_sort_ids(ids, ignored->mover_count);
    run->ignored_movers = ids;
    run->ignored_mover_count = ignored->mover_count;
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
    SL_TRY(sl_doors_find_shut(world, &query->shut, &scratch->shut, error));
    sl_columns_reset(&scratch->columns);
    sl_sighting run = {world, scratch,
                       .lines = {
                           .origins = query->origins,
                           .origin_step = query->form == SL_SIGHT_ONE_TO_MANY ? 0 : 3,
                           .targets = query->targets,
                           .count = query->count,
                           .layers = query->layers.set ? query->layers.value : UINT32_MAX,
                       }};
    SL_TRY(take_ignored(&run, query, error));
    uint8_t *statuses = sl_columns_take(&scratch->columns, query->count, 1);
    bool done = statuses != NULL;
    if (done && query->form == SL_SIGHT_ALL_PAIRS) {
        done = find_all_pairs(&run, statuses, result);
    } else if (done && query->hits) {
        done = describe_hits(&run, statuses, result);
    } else if (done) {
        sl_find_blocked(&run, statuses);
    }
    if (!done) {
        return SL_FAIL_MEMORY(error);
    }
    result->count = query->count;
    result->statuses = statuses;
    return SL_OK;
}
