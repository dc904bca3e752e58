/* The trace query: the views that one walk brings to each cluster. */
#include "fail.h"
#include "queries/visibility/visibility.h"

/* Written only once the columns are not NULL. */
typedef struct trace {
    size_t count;
    size_t edge_count;
    int32_t *clusters;
    int32_t *portals;
    uint32_t *first_edges;
    float *edges;
} trace;

static void add_view(const sl_traversal *walk, const sl_view *view, trace *out) {
    sl_outline outline = sl_traversal_outline(walk, view);
    if (out->clusters) {
        bool outdoors = view->node == walk->world->graph.outdoors;
        out->clusters[out->count] = outdoors ? SL_OUTDOORS : (int32_t)view->node;
        out->portals[out->count] = view->portal;
        out->first_edges[out->count] = (uint32_t)out->edge_count;
        for (size_t i = 0; i < outline.count; i++) {
            sl_vec3 aside = sl_add(sl_scale(walk->rays[0], outline.x[i]),
                                   sl_scale(walk->rays[1], outline.y[i]));
            sl_vec3_store(&out->edges[3 * (out->edge_count + i)],
                          sl_normalize(sl_add(aside, walk->rays[2])));
        }
    }
    out->count++;
    out->edge_count += outline.count;
}

static bool walk_faces(const sl_world *world, sl_scratch *scratch, trace *out, bool *widened) {
    const sl_traversal *walk = &scratch->walk;
    for (int face = 0; face < sl_visibility_face_count(scratch); face++) {
        if (!sl_visibility_walk(world, scratch, face)) {
            return false;
        }
        *widened |= walk->widened;
        for (size_t i = 0; i < walk->reached.members.count; i++) {
            int32_t view = walk->visits.items[walk->reached.members.items[i]].passed;
            for (; view != SL_NONE; view = walk->views.items[view].next) {
                add_view(walk, &walk->views.items[view], out);
            }
        }
    }
    return true;
}

sl_status sl_world_trace(const sl_world *world, sl_scratch *scratch, const sl_visible_query *query,
                         sl_trace_result *result, sl_error *error) {
    *result = (sl_trace_result){0};
    SL_TRY(sl_visibility_prepare(world, scratch, query, error));
    trace counted = {0};
    bool widened = false;
    if (!walk_faces(world, scratch, &counted, &widened)) {
        return SL_FAIL_MEMORY(error);
    }
    if (counted.edge_count > SL_MAX_LISTED) {
        return SL_FAIL(error, SL_LIMIT, "the views have %zu edges; the limit is %d",
                       counted.edge_count, SL_MAX_LISTED);
    }
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    trace out = {
        .clusters = sl_columns_take(columns, counted.count, sizeof(int32_t)),
        .portals = sl_columns_take(columns, counted.count, sizeof(int32_t)),
        .first_edges = sl_columns_take(columns, counted.count + 1, sizeof(uint32_t)),
        .edges = sl_columns_take(columns, counted.edge_count, 3 * sizeof(float)),
    };
    if (columns->out_of_memory || !walk_faces(world, scratch, &out, &widened)) {
        return SL_FAIL_MEMORY(error);
    }
    out.first_edges[out.count] = (uint32_t)out.edge_count;
    *result = (sl_trace_result){out.count,       out.clusters, out.portals,
                                out.first_edges, out.edges,    widened};
    return SL_OK;
}
