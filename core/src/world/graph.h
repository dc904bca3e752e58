/* The clusters and portals of a world, as the visibility walk needs them. */
#ifndef SL_WORLD_GRAPH_H
#define SL_WORLD_GRAPH_H

#include "accel/box_tree.h"

/* A list for each of several owners, stored end to end. */
typedef struct sl_lists {
    uint32_t *starts; /* One more than there are owners. */
    uint32_t *items;
} sl_lists;

typedef struct sl_volume_shape {
    const sl_plane *planes; /* Unit normals, pointing out. */
    size_t plane_count;
    sl_vec3 center;
    double tolerance;
} sl_volume_shape;

/* One side of a division of the clusters. Step 0 stands for none. */
typedef struct sl_order_step {
    sl_plane plane;  /* The other side is its front. */
    uint32_t others; /* The clusters there. */
    uint32_t above;  /* The side that was divided. */
} sl_order_step;

/* Four of a portal's edges, as five corners. The last rim repeats the first corner to its end. */
typedef struct sl_edge_packet {
    double x[5], y[5], z[5];
    double spare;
} sl_edge_packet;

typedef struct sl_portal_shape {
    sl_plane plane;
    const sl_vec3 *corners; /* In the plane, convex, anticlockwise from the front. */
    const sl_edge_packet *rims;
    uint32_t corner_count;
    double tolerance;
} sl_portal_shape;

/* A portal as seen from one of its clusters. */
typedef struct sl_exit {
    sl_plane plane;        /* The cluster's own side is the front. */
    sl_plane portal_plane; /* Which may tilt from a face that holds the portal. */
    const sl_edge_packet *rims;
    double tolerance;
    uint32_t portal;
    uint32_t neighbor;
    uint16_t rim_count;
    bool to_parents_view;  /* The neighbour receives its parent's view. */
    bool on_face;          /* The cluster ends at the plane. */
    bool on_neighbor_face; /* So does the neighbour. */
    bool faces_away;       /* Its winding is kept, and its front is the neighbour's side. */
} sl_exit;

/* Whether an eye at that height over the exit's plane is in front of the portal. */
static inline bool sl_exit_faces(const sl_exit *exit, double height) {
    return exit->faces_away ? height < 0 : height > 0;
}

/* The lists are by node: the clusters, then one for outdoors. */
typedef struct sl_graph {
    uint32_t outdoors;
    sl_volume_shape *volumes;
    sl_box_tree volume_tree; /* Of bounds, padded by the tolerance. */
    const sl_order_step *order_steps;
    uint32_t *order_leaves; /* By cluster: the last division that it is on one side of. */
    sl_portal_shape *portals;
    uint32_t *system_depths;

    uint32_t *exit_starts;
    sl_exit *exits;
    sl_lists view_takers; /* Parents and children that receive a node's view unchanged. */
    sl_lists members;     /* Objects. One more list, after outdoors, has the unclustered ones. */
    sl_lists stated_clusters; /* By object: those that the scene named for it. */
} sl_graph;

/* How far the point lies outside the volume's farthest plane. Negative inside. */
static inline double sl_volume_gap(const sl_volume_shape *volume, sl_vec3 point) {
    double gap = -INFINITY;
    for (size_t i = 0; i < volume->plane_count; i++) {
        gap = sl_max(gap, sl_plane_distance(volume->planes[i], point));
    }
    return gap;
}

/* Start with a cursor of 0. Returns the next cluster that holds the point, or SL_NONE. */
static inline int32_t sl_graph_next_holder(const sl_graph *graph, sl_vec3 point, uint32_t *cursor) {
    sl_box box = sl_box_around(point);
    for (;;) {
        int32_t cluster = sl_box_tree_next(&graph->volume_tree, &box, cursor);
        if (cluster == SL_NONE ||
            sl_volume_gap(&graph->volumes[cluster], point) <= graph->volumes[cluster].tolerance) {
            return cluster;
        }
    }
}

#endif
