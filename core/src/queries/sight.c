/* The sight query: its forms, its filter and its result columns. */
#include "collide/segment.h"
#include "fail.h"
#include "queries/options.h"
#include "queries/queries.h"
#include "queries/results.h"

static bool find_hits(const sl_context *context, const sl_filter *filter, sl_segments lines,
                      uint8_t *statuses, sl_sight_result *result) {
    sl_columns *columns = &context->scratch->columns;
    sl_hit_columns hits = {statuses, .faces = sl_face_column_take(columns, lines.count)};
    hits.fractions = sl_columns_take(columns, lines.count, sizeof *hits.fractions);
    hits.normals = sl_columns_take(columns, 3 * lines.count, sizeof *hits.normals);
    sl_identity_columns ids;
    if (columns->out_of_memory || !sl_cast_nearest(context, filter, lines, &hits) ||
        !sl_identify_faces(context, hits.faces, lines.count, true, &ids)) {
        return false;
    }
    for (size_t i = 0; i < lines.count; i++) {
        hits.fractions[i] = hits.fractions[i] < INFINITY ? hits.fractions[i] : NAN;
    }
    *result = (sl_sight_result){.fractions = hits.fractions,
                                .normals = hits.normals,
                                .objects = ids.objects,
                                .triangles = ids.triangles,
                                .object_triangles = ids.object_triangles,
                                .surfaces = ids.surfaces,
                                .doors = ids.doors,
                                .movers = ids.movers};
    return true;
}

static bool find_all_pairs(const sl_context *context, sl_filter filter, const float *points,
                           size_t count, uint8_t *statuses, sl_sight_result *result) {
    size_t row_bytes = (count + 7) / 8;
    uint8_t *matrix = sl_columns_take(&context->scratch->columns, count, row_bytes);
    uint8_t *row = sl_columns_take(&context->scratch->columns, count, 1);
    if (!matrix || !row) {
        return false;
    }
    memset(matrix, 0, count * row_bytes);
    filter.bodies[1] = filter.bodies[0];
    for (size_t i = 0; i < count && !sl_work_is_stopped(&context->scratch->work); i++) {
        statuses[i] = sl_point_is_valid(&points[3 * i]) ? SL_SIGHT_CLEAR : SL_SIGHT_INVALID;
        filter.bodies[0] = sl_bodies_from(filter.bodies[1], i);
        filter.bodies[0].step = 0;
        /* Sight is symmetric, so each point looks only at itself and those before it. */
        if (!sl_cast_any(context, &filter, (sl_segments){&points[3 * i], 0, points, i + 1}, row)) {
            return false;
        }
        for (size_t j = 0; j <= i; j++) {
            unsigned sees = row[j] == SL_SIGHT_CLEAR;
            matrix[i * row_bytes + j / 8] |= (uint8_t)(sees << j % 8);
            matrix[j * row_bytes + i / 8] |= (uint8_t)(sees << i % 8);
        }
    }
    *result = (sl_sight_result){.matrix = matrix, .row_bytes = row_bytes};
    return true;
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

static sl_status make_filter(const sl_context *context, const sl_sight_query *query,
                             sl_filter *filter, sl_error *error) {
    *filter =
        (sl_filter){.flags = SL_OBJECT_BLOCKS_SIGHT, .layers = sl_layers_or_all(query->layers)};
    /* A mask such as `~glass` leaves layers out. It does not ask for all that it happens to keep.
     */
    if (__builtin_popcount(filter->layers) <= SL_LAYER_COUNT / 2) {
        filter->flags |= SL_OBJECT_BLOCKS_SIGHT_BY_LAYER;
    }
    SL_TRY(sl_filter_prepare(context, filter, &query->shut, &query->ignored, error));
    bool one_origin = query->form == SL_SIGHT_ONE_TO_MANY;
    SL_TRY(sl_bodies_take(&filter->bodies[0], &query->at_origins, one_origin ? 1 : query->count,
                          "origins", "to ignore at them", error));
    filter->bodies[0].step = !one_origin;
    return sl_bodies_take(&filter->bodies[1], &query->at_targets,
                          query->form == SL_SIGHT_ALL_PAIRS ? 0 : query->count, "targets",
                          "to ignore at them", error);
}

sl_status sl_query_sight(const sl_context *context, const sl_sight_query *query,
                         sl_sight_result *result, sl_error *error) {
    *result = (sl_sight_result){0};
    sl_filter filter;
    SL_TRY(check_query(query, error));
    SL_TRY(make_filter(context, query, &filter, error));
    sl_segments lines = {query->origins, query->form == SL_SIGHT_ONE_TO_MANY ? 0 : 3,
                         query->targets, query->count};
    uint8_t *statuses = sl_columns_take(&context->scratch->columns, query->count, 1);
    bool done = statuses != NULL;
    if (done && query->form == SL_SIGHT_ALL_PAIRS) {
        done = find_all_pairs(context, filter, query->origins, query->count, statuses, result);
    } else if (done && query->hits) {
        done = find_hits(context, &filter, lines, statuses, result);
    } else if (done) {
        done = sl_cast_any(context, &filter, lines, statuses);
    }
    if (!done) {
        return SL_FAIL_MEMORY(error);
    }
    result->count = query->count;
    result->statuses = statuses;
    return SL_OK;
}
