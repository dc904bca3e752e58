#include "build/volumes/shell.h"

#include "math/plan.h"

#include <stdlib.h>

/* A face is upright if it shows less than this share of its area from above. */
#define UPRIGHT 1e-4

typedef struct edge {
    float ends[2][3]; /* In the order of their bytes, so that neighbours' edges are equal. */
    uint32_t triangle;
    int32_t direction; /* 1 if its triangle runs from the first end to the second, else -1. */
} edge;

static int by_ends(const void *left, const void *right) {
    return memcmp(left, right, offsetof(edge, direction));
}

/* Three for each triangle, sorted. NULL when memory ran out. */
static edge *list_edges(const sl_triangle *triangles, size_t count) {
    edge *edges = calloc(3 * count + 1, sizeof *edges);
    for (size_t i = 0; edges && i < 3 * count; i++) {
        const void *from = triangles[i / 3].vertices[i % 3];
        const void *to = triangles[i / 3].vertices[(i + 1) % 3];
        int order = memcmp(from, to, sizeof edges->ends[0]);
        memcpy(edges[i].ends[0], order < 0 ? from : to, sizeof edges->ends[0]);
        memcpy(edges[i].ends[1], order < 0 ? to : from, sizeof edges->ends[0]);
        edges[i].triangle = (uint32_t)(i / 3);
        edges[i].direction = (order < 0) - (order > 0);
    }
    if (edges) {
        qsort(edges, 3 * count, sizeof *edges, by_ends);
    }
    return edges;
}

/* How many edges from the first have its ends. */
static size_t count_equal(const edge *first, const edge *end) {
    const edge *next = first;
    while (next < end && memcmp(next, first, offsetof(edge, triangle)) == 0) {
        next++;
    }
    return (size_t)(next - first);
}

static void turn_over(sl_triangle *triangle) {
    sl_triangle given = *triangle;
    memcpy(triangle->vertices[1], given.vertices[2], sizeof given.vertices[2]);
    memcpy(triangle->vertices[2], given.vertices[1], sizeof given.vertices[1]);
}

/* Orienting. A patch is triangles joined by edges that only two of them share. Patches are the sets
 * of a union-find, in which each triangle knows whether it is wound against its parent. */

typedef struct patch_node {
    uint32_t parent;
    int32_t winding; /* 1 or -1, times its parent's. */
    bool is_open;    /* These three are of the patch, at its root. */
    double area;     /* Signed by winding. */
    double volume;
} patch_node;

/* Also makes the root the triangle's parent. */
static patch_node *find_root(patch_node *nodes, uint32_t triangle) {
    uint32_t root = triangle;
    int32_t winding = 1;
    for (; nodes[root].parent != root; root = nodes[root].parent) {
        winding *= nodes[root].winding;
    }
    while (triangle != root) {
        patch_node old = nodes[triangle];
        nodes[triangle].parent = root;
        nodes[triangle].winding = winding;
        winding *= old.winding;
        triangle = old.parent;
    }
    return &nodes[root];
}

static void join_patches(patch_node *nodes, const edge *edges, const edge *end) {
    for (size_t count; edges < end; edges += count) {
        count = count_equal(edges, end);
        if (count != 2 || edges->direction == 0) {
            for (size_t i = 0; i < count; i++) {
                find_root(nodes, edges[i].triangle)->is_open = true;
            }
            continue;
        }
        patch_node *kept = find_root(nodes, edges[0].triangle);
        patch_node *joined = find_root(nodes, edges[1].triangle);
        if (kept != joined) {
            /* Neighbours that are wound alike run opposite ways along their edge. */
            joined->winding = -edges[0].direction * nodes[edges[0].triangle].winding *
                              edges[1].direction * nodes[edges[1].triangle].winding;
            joined->parent = kept->parent;
            kept->is_open |= joined->is_open;
        }
    }
}

static sl_shell_shape measure(const sl_triangle *triangles, patch_node *nodes, size_t count,
                              sl_axis up) {
    sl_vec3 apex = sl_vec3_load(triangles->vertices[0]);
    double area = 0;
    double wall_area = 0;
    double plan_area = 0;
    double net_plan_area = 0;
    float size = 0;
    for (uint32_t i = 0; i < count; i++) {
        sl_vec3 normal = sl_triangle_normal(&triangles[i]);
        double upness = sl_triangle_upness(&triangles[i], up);
        area += sl_length(normal);
        wall_area += fabs(upness) < 0.1 * sl_length(normal) ? sl_length(normal) : 0;
        plan_area += fabs(upness);
        net_plan_area += upness;
        size = sl_maxf(size, sl_point_size(triangles[i].vertices[0]));
        find_root(nodes, i)->volume +=
            sl_dot(normal, sl_sub(sl_vec3_load(triangles[i].vertices[0]), apex)) / 3;
    }
    /* Whole shells are counted apart, since one may be inside out. */
    double in_shells = 0;
    double in_the_rest = 0;
    for (size_t i = 0; i < count; i++) {
        in_shells += nodes[i].is_open ? 0 : fabs(nodes[i].volume);
        in_the_rest += nodes[i].is_open ? nodes[i].volume : 0;
    }
    bool is_flat = in_shells + fabs(in_the_rest) <= plan_area * sl_rounding_slack(size) / 4;
    return (sl_shell_shape){
        .is_flat = is_flat,
        .is_closed = !is_flat && plan_area > 0 && fabs(net_plan_area) <= 1e-4 * plan_area,
        .has_walls = !is_flat && wall_area > area / 4,
    };
}

bool sl_shell_orient(sl_triangle_array *triangles, size_t first, sl_axis up,
                     sl_shell_shape *shape) {
    sl_triangle *own = triangles->items + first;
    size_t count = triangles->count - first;
    edge *edges = list_edges(own, count);
    patch_node *nodes = calloc(count, sizeof *nodes);
    bool allocated = edges && nodes;
    if (allocated) {
        for (uint32_t i = 0; i < count; i++) {
            nodes[i] = (patch_node){.parent = i, .winding = 1};
        }
        join_patches(nodes, edges, edges + 3 * count);
        for (uint32_t i = 0; i < count; i++) {
            patch_node *root = find_root(nodes, i);
            root->area += nodes[i].winding * sl_length(sl_triangle_normal(&own[i]));
        }
        for (uint32_t i = 0; i < count; i++) {
            if ((find_root(nodes, i)->area < 0) != (nodes[i].winding < 0)) {
                turn_over(&own[i]);
            }
        }
        *shape = measure(own, nodes, count, up);
    }
    free(edges);
    free(nodes);
    return allocated;
}

/* Extruding. */

static bool covers(const sl_triangle *triangle, sl_axis up) {
    return fabs(sl_triangle_upness(triangle, up)) >
           UPRIGHT * sl_length(sl_triangle_normal(triangle));
}

/* Hangs a wall from an edge that has the surface on its left. */
static bool add_wall(sl_triangle_array *triangles, const float from[3], const float to[3], int up,
                     float bottom) {
    sl_triangle halves[2];
    const float *corners[6] = {to, from, from, to, from, to};
    for (int i = 0; i < 6; i++) {
        float *corner = halves[i / 3].vertices[i % 3];
        memcpy(corner, corners[i], 3 * sizeof *corner);
        corner[up] = i == 2 || i > 3 ? bottom : corner[up];
    }
    return SL_PUSH(*triangles, halves[0]) && SL_PUSH(*triangles, halves[1]);
}

/* An edge needs as many walls as it has more triangles on one side than on the other. */
static bool add_walls(sl_triangle_array *triangles, const edge *edges, const edge *end, int up,
                      float bottom) {
    for (size_t count; edges < end; edges += count) {
        count = count_equal(edges, end);
        int32_t excess = 0;
        for (size_t i = 0; i < count; i++) {
            excess += edges[i].direction;
        }
        for (int32_t i = 0; i < abs(excess); i++) {
            if (!add_wall(triangles, edges->ends[excess < 0], edges->ends[excess > 0], up,
                          bottom)) {
                return false;
            }
        }
    }
    return true;
}

bool sl_shell_extrude(sl_triangle_array *triangles, size_t first, sl_axis up, float bottom) {
    int up_axis = sl_plan_axes_for(up).up;
    size_t end = first;
    for (size_t i = first; i < triangles->count; i++) {
        if (covers(&triangles->items[i], up)) {
            triangles->items[end] = triangles->items[i];
            sl_triangle_face_up(&triangles->items[end++], up);
        }
    }
    if (end == first) {
        return true;
    }
    triangles->count = end;
    for (size_t i = first; i < end; i++) {
        sl_triangle under = triangles->items[i];
        turn_over(&under);
        for (int corner = 0; corner < 3; corner++) {
            under.vertices[corner][up_axis] = bottom;
        }
        if (!SL_PUSH(*triangles, under)) {
            return false;
        }
    }
    edge *edges = list_edges(triangles->items + first, end - first);
    bool added = edges && add_walls(triangles, edges, edges + 3 * (end - first), up_axis, bottom);
    free(edges);
    return added;
}
