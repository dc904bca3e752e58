/* The trace query: the views that one traversal brings to each cluster. */
#include "fail.h"
#include "math/polygon.h"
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

enum {
    /* A face of a cube or a screen, cut at both ends of each arc. */
    MAX_CUT_CORNERS = 4 + 2 * SL_ARCS,
};

static void add_pyramid(const sl_traversal *traversal, const sl_view *view, const sl_vec3 *corners,
                        size_t count, trace_writer *out) {
    if (out->clusters) {
        out->clusters[out->count] = sl_node_cluster(&traversal->world->graph, view->node);
        out->portals[out->count] = view->portal;
        out->first_edges[out->count] = (uint32_t)out->edge_count;
        for (size_t i = 0; i < count; i++) {
            sl_vec3_store(&out->edges[3 * (out->edge_count + i)], sl_normalize(corners[i]));
        }
    }
    out->count++;
    out->edge_count += count;
}

/* The plane through the eye that has the angles just over this one in front. */
static sl_plane plane_at(const sl_arc_axes *axes, int arc, int angle) {
    double a = 1 - fabs((double)angle / SL_QUARTER_TURN);
    double b = copysign(1 - fabs(a), angle);
    double normal[3];
    for (int i = 0; i < 3; i++) {
        normal[i] = a * axes->w[i][arc] - b * axes->u[i][arc];
    }
    sl_plane plane = {{normal[0], normal[1], normal[2]}, 0};
    return arc < SL_ARC_AXES ? plane : sl_plane_flip(plane);
}

/* Cuts a pyramid to the arcs that are under half a turn, and returns its number of corners. */
static size_t cut_to_arcs(sl_vec3 *corners, const sl_arc_axes *axes, const sl_arcs *arcs) {
    sl_vec3 half_cut[MAX_CUT_CORNERS];
    size_t count = 4;
    for (int i = 0; i < SL_ARCS; i++) {
        if (arcs->high[i] - arcs->low[i] < SL_HALF_TURN) {
            sl_plane low = sl_plane_flip(plane_at(axes, i, arcs->low[i]));
            count = sl_polygon_clip(half_cut, corners, count, low, 0);
            count = sl_polygon_clip(corners, half_cut, count, plane_at(axes, i, arcs->high[i]), 0);
        }
    }
    return count;
}

static sl_projection cube_face(int face) {
    static const sl_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return (sl_projection){.depth = sl_scale(axes[face / 2], face % 2 ? -1 : 1),
                           .across = axes[(face / 2 + 1) % 3],
                           .upward = axes[(face / 2 + 2) % 3]};
}

static void add_view(const sl_traversal *traversal, int32_t index, trace_writer *out) {
    const sl_view *view = &traversal->views.items[index];
    sl_vec3 corners[SL_CONE_MAX_CORNERS];
    if (!traversal->widened && view->corner_count > 0) {
        sl_cone cone = sl_traversal_cone(traversal, view);
        size_t count = 0;
        for (size_t i = 0; i < cone.count; i++) {
            corners[count] = sl_cone_corner(cone, i);
            count += sl_length(sl_sub(corners[count], sl_cone_corner(cone, i + 1))) > 0;
        }
        add_pyramid(traversal, view, corners, count, out);
        return;
    }
    bool all_round = traversal->projection.all_round;
    for (int face = 0; face < (all_round ? 6 : 1); face++) {
        sl_projection screen = all_round ? cube_face(face) : traversal->projection;
        sl_projection_corners(&screen, corners);
        size_t count = traversal->widened ? cut_to_arcs(corners, &traversal->arc_axes,
                                                        &traversal->arcs.items[index])
                                          : 4;
        if (count >= 3) {
            add_pyramid(traversal, view, corners, count, out);
        }
    }
}

/* False if the call was stopped. */
static bool add_views(const sl_traversal *traversal, trace_writer *out) {
    SL_FOR_COUNTED(i, 0, traversal->reached.members.count, traversal->work) {
        for (int32_t view =
                 traversal->node_views.items[traversal->reached.members.items[i]].expanded;
             view != SL_NONE && sl_work_add(traversal->work, SL_ARCS);
             view = traversal->views.items[view].next) {
            add_view(traversal, view, out);
        }
    }
    return !sl_work_is_stopped(traversal->work);
}

sl_status sl_query_trace(const sl_context *context, const sl_visible_query *query,
                         sl_trace_result *result, sl_error *error) {
    sl_visibility *visibility;
    SL_TRY(sl_visibility_prepare(context, query, &visibility, error));
    trace_writer counted = {0};
    const sl_traversal *traversal = &visibility->traversal;
    if (!sl_visibility_traverse(visibility) || !add_views(traversal, &counted)) {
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
    if (columns->out_of_memory || !add_views(traversal, &out)) {
        return SL_FAIL_MEMORY(error);
    }
    out.first_edges[out.count] = (uint32_t)out.edge_count;
    *result = (sl_trace_result){out.count,       out.clusters, out.portals,
                                out.first_edges, out.edges,    traversal->widened};
    return SL_OK;
}
