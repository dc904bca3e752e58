/* The clusters and portals of a world, as the portal traversal needs them. */
#ifndef SL_WORLD_GRAPH_H
#define SL_WORLD_GRAPH_H

#include "accel/bvh.h"

/* A list for each of several owners, stored end to end. */
typedef struct sl_lists {
    uint32_t *starts; /* One more than there are owners. */
    uint32_t *items;
} sl_lists;

typedef struct sl_polyhedron {
    const sl_plane *planes; /* Unit normals, pointing out. */
    size_t plane_count;
    sl_vec3 center;
    double tolerance;
} sl_polyhedron;

/* A node of the BSP tree that orders the clusters front to back. Node 0 is the root, and siblings
 * are stored in pairs after it. */
typedef struct sl_bsp_node {
    sl_plane plane;            /* Its sibling lies in front of this. */
    uint32_t sibling_clusters; /* How many its sibling holds. */
    uint32_t parent;
} sl_bsp_node;

/* Four of a portal's edges, as five corners. The last packet is padded with the first corner. */
typedef struct sl_edge_packet {
    double x[5], y[5], z[5];
    double padding;
} sl_edge_packet;

typedef struct sl_portal_shape {
    sl_plane plane;
    const sl_vec3 *corners; /* In the plane, convex, anticlockwise from the front. */
    const sl_edge_packet *edges;
    uint32_t corner_count;
    double tolerance;
} sl_portal_shape;

/* A portal as seen from one of its clusters. */
typedef struct sl_exit {
    sl_plane plane;        /* The cluster's own side is the front. */
    sl_plane portal_plane; /* Which may tilt from a face that holds the portal. */
    const sl_edge_packet *edges;
    double tolerance;
    uint32_t portal;
    uint32_t neighbor;
    uint16_t packet_count;
    bool neighbor_visible_from_parent;
    bool on_face;          /* The portal lies in a face of this cluster. */
    bool on_neighbor_face; /* The portal lies in a face of the neighbour. */
    bool faces_away;       /* Its winding is kept, and its front is the neighbour's side. */
} sl_exit;

/* Whether an eye at that height over the exit's plane is in front of the portal. */
static inline bool sl_exit_faces(const sl_exit *exit, double height) {
    return exit->faces_away ? height < 0 : height > 0;
}

enum {
    SL_ARC_AXES = 8
};

/* Axes through the eye, around which a widened view is measured. The unit vectors u and w lie
 * across an axis, and angles run from u toward w. Each row is stored twice, to fill a wide vector.
 */
typedef struct sl_arc_axes {
    float u[3][2 * SL_ARC_AXES];
    float w[3][2 * SL_ARC_AXES];
} sl_arc_axes;

static inline void sl_arc_axes_set(sl_arc_axes *axes, int index, sl_vec3 u, sl_vec3 w) {
    const double values[2][3] = {{u.x, u.y, u.z}, {w.x, w.y, w.z}};
    for (int i = 0; i < 3; i++) {
        axes->u[i][index] = axes->u[i][index + SL_ARC_AXES] = (float)values[0][i];
        axes->w[i][index] = axes->w[i][index + SL_ARC_AXES] = (float)values[1][i];
    }
}

/* The exits' planes in floats, with a row for each number, to sort most exits at once. With
 * h = (x, y, z) . eye, the eye is surely more than the tolerance in front of an exit's plane where
 * h > front, and behind it where h < back. Each row is padded by SL_BVH_WIDTH. */
typedef struct sl_exit_rows {
    float *x, *y, *z;
    float *front; /* Infinite if the neighbour is visible from its parent. */
    float *back;  /* Infinite unless the portal lies in a face. */
} sl_exit_rows;

/* The nodes are the clusters, and then one for the outdoors. */
typedef struct sl_graph {
    uint32_t outdoors;
    sl_polyhedron *polyhedra;
    const sl_bvh_node
        *cluster_tree; /* Of bounds, padded by the tolerance. NULL with no clusters. */
    const sl_bsp_node *bsp_nodes;
    uint32_t *bsp_leaves; /* By cluster. */
    sl_portal_shape *portals;
    uint32_t *system_depths;
    /* The axes are the commonest directions of the portals' edges. The first three are at right
     * angles, and each of those has the next two as its u and w. */
    sl_arc_axes arc_axes;
    sl_vec3 main_axes[3];

    uint32_t *exit_starts;
    sl_exit *exits;
    sl_exit_rows exit_rows;
    sl_lists linked_nodes;    /* By node: the parents and children that get its views unchanged. */
    sl_lists members;         /* By node, and for sl_unclustered_node: its objects. */
    sl_lists stated_clusters; /* By object: those that the scene named for it. */
} sl_graph;

/* A stand-in node for what belongs to no cluster, and is tested against the whole view. */
static inline uint32_t sl_unclustered_node(const sl_graph *graph) {
    return graph->outdoors + 1;
}

/* As results number it. */
static inline int32_t sl_node_cluster(const sl_graph *graph, uint32_t node) {
    return node == graph->outdoors ? SL_OUTDOORS : (int32_t)node;
}

/* How far the point lies outside the polyhedron's farthest plane. Negative inside. */
static inline double sl_polyhedron_gap(const sl_polyhedron *polyhedron, sl_vec3 point) {
    double gap = -INFINITY;
    for (size_t i = 0; i < polyhedron->plane_count; i++) {
        gap = sl_max(gap, sl_plane_distance(polyhedron->planes[i], point));
    }
    return gap;
}

static inline bool sl_polyhedron_contains(const sl_polyhedron *polyhedron, sl_vec3 point) {
    return sl_polyhedron_gap(polyhedron, point) <= polyhedron->tolerance;
}

#endif
