/* The trace query: the views that one traversal brings to each cluster. */
#include "fail.h"
#include "queries/visibility/queries.h"
#include "queries/visibility/visibility.h"

/* A first pass, with the columns NULL, only counts. */
typedef struct trace_writer {
    size_t count;
    size_t edge_count;
    int32_t *clusters;
    int32_t *portals;
    uint32_t *first_edges;
    float *edges;
} trace_writer;

static void add_view(const sl_traversal *traversal, const sl_view *view, trace_writer *out) {
    sl_outline outline = sl_traversal_outline(traversal, view);
    if (out->clusters) {
        out->clusters[out->count] = sl_node_cluster(&traversal->world->graph, view->node);
        out->portals[out->count] = view->portal;
        out->first_edges[out->count] = (uint32_t)out->edge_count;
        for (size_t i = 0; i < outline.count; i++) {
            sl_vec3 aside = sl_add(sl_scale(traversal->rays[0], outline.x[i]),
                                   sl_scale(traversal->rays[1], outline.y[i]));
            sl_vec3_store(&out->edges[3 * (out->edge_count + i)],
                          sl_normalize(sl_add(aside, traversal->rays[2])));
        }
    }
    out->count++;
    out->edge_count += outline.count;
}

static bool trace_faces(sl_visibility *visibility, trace_writer *out, bool *widened) {
    const sl_traversal *traversal = &visibility->traversal;
    for (int face = 0; face < sl_visibility_face_count(visibility); face++) {
        if (!sl_visibility_traverse(visibility, face)) {
            return false;
        }
        *widened |= traversal->widened;
        SL_FOR_COUNTED(i, 0, traversal->reached.members.count, traversal->work) {
            uint32_t node = (uint32_t)traversal->reached.members.items[i];
            for (const sl_view *view = NULL;
                 (view = sl_traversal_next_view(traversal, node, view));) {
                add_view(traversal, view, out);
            }
        }
    }
    return !sl_work_is_stopped(traversal->work);
}

sl_status sl_query_trace(const sl_context *context, const sl_visible_query *query,
                         sl_trace_result *result, sl_error *error) {
    sl_visibility *visibility;
    SL_TRY(sl_visibility_prepare(context, query, &visibility, error));
    trace_writer counted = {0};
    bool widened = false;
    if (!trace_faces(visibility, &counted, &widened)) {
        return SL_FAIL_MEMORY(error);
    }
    if (counted.edge_count > SL_MAX_LISTED) {
        return SL_FAIL(error, SL_LIMIT, "the views have %zu edges; the limit is %d",
                       counted.edge_count, SL_MAX_LISTED);
    }
    sl_columns *columns = &context->scratch->columns;
    trace_writer out = {
        .clusters = sl_columns_take(columns, counted.count, sizeof(int32_t)),
        .portals = sl_columns_take(columns, counted.count, sizeof(int32_t)),
        .first_edges = sl_columns_take(columns, counted.count + 1, sizeof(uint32_t)),
        .edges = sl_columns_take(columns, counted.edge_count, 3 * sizeof(float)),
    };
    if (columns->out_of_memory || !trace_faces(visibility, &out, &widened)) {
        return SL_FAIL_MEMORY(error);
    }
    out.first_edges[out.count] = (uint32_t)out.edge_count;
    *result = (sl_trace_result){out.count,       out.clusters, out.portals,
                                out.first_edges, out.edges,    widened};
    return SL_OK;
}
