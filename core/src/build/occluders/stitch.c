#include "build/occluders/stitch.h"

#include "accel/dynamic_tree.h"
#include "base/hash_table.h"
#include "golden_ratio.h"
#include "math/exact.h"
#include "pool.h"

#include <stdlib.h>

enum {
    /* Past these, the rest stay unjoined. That hides less, and keeps the time linear. */
    MAX_AT_ONE_EDGE = 16,
    MAX_JUNCTIONS = 256,
    MAX_SEARCH_STEPS = 2048,
};

/* Shares of the tolerance. Each side of a seam can be welded and then bent to a T-junction, so
 * 2 * (weld_share + junction_share) = 1. */
static const double weld_share = 0.2;
static const double junction_share = 0.3;

static const double flat = 0.9999; /* The cosine of about one degree. */

typedef struct stitcher {
    sl_stitching *mesh;
    sl_work *work;
    sl_pool pool;
    sl_hash_table table;
    sl_dynamic_tree tree; /* Of vertices, padded by the reach of a T-junction. */
    uint32_t *welded;     /* By vertex, the one that stands for it. */
    double widest_weld, widest_junction;
} stitcher;

/* Returns the index of the first vertex with those bits. The table must have room. */
static uint32_t find_vertex(stitcher *self, const float point[3]) {
    uint32_t bits[3];
    memcpy(bits, point, sizeof bits);
    sl_vec3 vertex = sl_vec3_load(point);
    sl_stitching *mesh = self->mesh;
    uint64_t key = ((uint64_t)bits[0] << 32 | bits[1]) + bits[2] * SL_GOLDEN_RATIO;
    int32_t found = sl_hash_table_get(&self->table, key);
    /* Should two keys collide, welding joins what this misses. */
    if (found == SL_NONE ||
        sl_largest_coordinate(sl_sub(mesh->vertices.items[found], vertex)) > 0) {
        found = (int32_t)mesh->vertices.count++;
        mesh->vertices.items[found] = vertex;
        sl_hash_table_set(&self->table, key, found);
    }
    return (uint32_t)found;
}

static bool add_edges(stitcher *self) {
    sl_stitching *mesh = self->mesh;
    if (!SL_RESERVE(mesh->edges, 3 * mesh->triangle_count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (!sl_work_add(self->work, 8) || !sl_hash_table_reserve(&self->table, 3) ||
            !SL_RESERVE(mesh->vertices, mesh->vertices.count + 3)) {
            return false;
        }
        uint32_t corners[3];
        for (int j = 0; j < 3; j++) {
            corners[j] = find_vertex(self, mesh->triangles[i].vertices[j]);
        }
        for (int j = 0; j < 3; j++) {
            mesh->edges.items[mesh->edges.count++] =
                (sl_half_edge){corners[j], corners[(j + 1) % 3], i, SL_NONE};
        }
    }
    return true;
}

/* Each vertex goes to the first that is near enough and has not itself moved, so none drifts. */
static bool weld(stitcher *self) {
    sl_stitching *mesh = self->mesh;
    size_t count = mesh->vertices.count;
    const sl_vec3 *vertices = mesh->vertices.items;
    sl_box *boxes = sl_pool_allocate(&self->pool, count, sizeof *boxes);
    self->welded = sl_pool_allocate(&self->pool, count, sizeof *self->welded);
    if (!boxes || !self->welded) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = sl_box_padded(sl_box_around(vertices[i]), junction_share * mesh->tolerance);
        self->welded[i] = i;
    }
    if (!sl_work_add(self->work, 8 * count) || !sl_dynamic_tree_build(&self->tree, boxes, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count && sl_work_add(self->work, 4); i++) {
        if (self->welded[i] != i) {
            continue;
        }
        sl_box at = sl_box_around(vertices[i]);
        sl_box_search search;
        sl_box_search_begin(&search, sl_dynamic_tree_root(&self->tree), &at);
        for (int32_t other; (other = sl_box_search_next(&search)) != SL_NONE;) {
            double gap = sl_length(sl_sub(vertices[other], vertices[i]));
            if (other > (int32_t)i && self->welded[other] == (uint32_t)other &&
                gap <= weld_share * mesh->tolerance) {
                self->welded[other] = i;
                self->widest_weld = sl_max(self->widest_weld, gap);
            }
        }
    }
    for (size_t i = 0; i < mesh->edges.count; i++) {
        sl_half_edge *edge = &mesh->edges.items[i];
        edge->from = self->welded[edge->from];
        edge->to = self->welded[edge->to];
    }
    return true;
}

/* The unit vector from the edge into its triangle, at right angles to the edge. */
static sl_vec3 inward(const sl_stitching *mesh, const sl_half_edge *edge) {
    sl_vec3 along = sl_sub(mesh->vertices.items[edge->to], mesh->vertices.items[edge->from]);
    return sl_normalize(sl_cross(sl_triangle_normal(&mesh->triangles[edge->triangle]), along));
}

/* From 1 where one triangle carries on from the other, to -1 where it folds back. A sliver that is
 * its own neighbour comes first of all. */
static double flatness(const sl_stitching *mesh, const sl_half_edge *a, const sl_half_edge *b) {
    if (a->triangle == b->triangle) {
        return INFINITY;
    }
    /* Of a sheet's two sides, the one that faces the same way wins. */
    return (a->from == b->to ? 0x1p-16 : 0) - sl_dot(inward(mesh, a), inward(mesh, b));
}

/* Any pairing keeps the proofs right. The flattest keeps them short, and most often possible. */
static void pair_up(sl_stitching *mesh, const int32_t *group, size_t count, bool flat_only) {
    sl_half_edge *edges = mesh->edges.items;
    for (;;) {
        double best = -INFINITY;
        int32_t pair[2] = {SL_NONE, SL_NONE};
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i && edges[group[i]].twin == SL_NONE; j++) {
                const sl_half_edge *a = &edges[group[i]];
                const sl_half_edge *b = &edges[group[j]];
                double score = b->twin == SL_NONE ? flatness(mesh, a, b) : -INFINITY;
                bool alike = mesh->classes[a->triangle] == mesh->classes[b->triangle];
                if (score < (flat_only ? flat : -flat) || (flat_only && !alike)) {
                    continue;
                }
                /* A pair that a door or a layer can part must not displace one that always holds.
                 */
                score += alike ? 4 : 0;
                if (score > best) {
                    best = score;
                    pair[0] = group[i];
                    pair[1] = group[j];
                }
            }
        }
        if (pair[0] == SL_NONE) {
            return;
        }
        edges[pair[0]].twin = pair[1];
        edges[pair[1]].twin = pair[0];
    }
}

static uint64_t key_of(const sl_half_edge *edge) {
    return edge->from < edge->to ? (uint64_t)edge->from << 32 | edge->to
                                 : (uint64_t)edge->to << 32 | edge->from;
}

/* Joins free half-edges that have the same two vertices. */
static bool join(stitcher *self, bool flat_only) {
    sl_stitching *mesh = self->mesh;
    free(self->table.entries);
    self->table = (sl_hash_table){0};
    int32_t *earlier = sl_pool_allocate(&self->pool, mesh->edges.count, sizeof *earlier);
    for (size_t i = 0; earlier && i < mesh->edges.count; i++) {
        if (!sl_work_add(self->work, 2) || !sl_hash_table_reserve(&self->table, 1)) {
            return false;
        }
        if (mesh->edges.items[i].twin == SL_NONE) {
            earlier[i] = sl_hash_table_get(&self->table, key_of(&mesh->edges.items[i]));
            sl_hash_table_set(&self->table, key_of(&mesh->edges.items[i]), (int32_t)i);
        }
    }
    for (size_t i = 0; earlier && i < self->table.capacity; i++) {
        int32_t group[MAX_AT_ONE_EDGE];
        size_t count = 0;
        for (int32_t edge = self->table.entries[i].value;
             edge != SL_NONE && count < MAX_AT_ONE_EDGE; edge = earlier[edge]) {
            group[count++] = edge;
        }
        pair_up(mesh, group, count, flat_only);
        if (!sl_work_add(self->work, count * count)) {
            return false;
        }
    }
    return earlier;
}

typedef struct edge_shape {
    sl_box box;
    float origin[3], direction[3];
} edge_shape;

/* Besides the boxes' own axes, a line can be parted from them only along cross products. */
static uint32_t test_edge(const sl_bvh_node *node, const void *shape) {
    const edge_shape *edge = shape;
    uint32_t touched = sl_bvh_test_box(node, &edge->box);
    for (uint32_t left = touched; left != 0; left &= left - 1) {
        sl_box box = sl_bvh_child_box(node, (size_t)__builtin_ctz(left));
        sl_vec3 line = sl_vec3_load(edge->direction);
        sl_vec3 gap =
            sl_abs(sl_cross(line, sl_sub(sl_box_center(&box), sl_vec3_load(edge->origin))));
        sl_vec3 half = sl_scale(sl_box_half_size(&box), 1.01);
        line = sl_abs(line);
        if (gap.x > half.y * line.z + half.z * line.y ||
            gap.y > half.z * line.x + half.x * line.z ||
            gap.z > half.x * line.y + half.y * line.x) {
            touched ^= left & -left;
        }
    }
    return touched;
}

typedef struct junction {
    double fraction;
    uint32_t vertex;
} junction;

/* Lists the vertices that lie on the edge, in order along it. */
static size_t find_junctions(stitcher *self, const sl_half_edge *edge,
                             junction found[MAX_JUNCTIONS]) {
    const sl_vec3 *vertices = self->mesh->vertices.items;
    sl_vec3 from = vertices[edge->from];
    sl_vec3 along = sl_sub(vertices[edge->to], from);
    edge_shape shape = {.box = sl_box_around(from)};
    sl_box_add_vec3(&shape.box, vertices[edge->to]);
    sl_vec3_store(shape.origin, from);
    sl_vec3_store(shape.direction, along);
    sl_bvh_cursor cursor;
    sl_bvh_begin(&cursor, sl_dynamic_tree_root(&self->tree), test_edge, &shape);
    size_t count = 0;
    for (int32_t vertex; count < MAX_JUNCTIONS && ++cursor.steps < MAX_SEARCH_STEPS &&
                         (vertex = sl_bvh_next(&cursor, test_edge, &shape)) != SL_NONE;) {
        sl_vec3 offset = sl_sub(vertices[vertex], from);
        double fraction = sl_dot(offset, along) / sl_dot(along, along);
        double gap = sl_length(sl_sub(offset, sl_scale(along, fraction)));
        if (self->welded[vertex] == (uint32_t)vertex && fraction > 0 && fraction < 1 &&
            gap <= junction_share * self->mesh->tolerance) {
            size_t place = count++;
            for (; place > 0 && found[place - 1].fraction > fraction; place--) {
                found[place] = found[place - 1];
            }
            found[place] = (junction){fraction, (uint32_t)vertex};
            self->widest_junction = sl_max(self->widest_junction, gap);
        }
    }
    sl_work_add(self->work, cursor.steps);
    return count;
}

/* Cuts each free half-edge at its T-junctions, and drops those that welding left with no length. */
static bool split_at_junctions(stitcher *self) {
    sl_stitching *mesh = self->mesh;
    size_t count = mesh->edges.count;
    const sl_half_edge *whole = sl_pool_copy(&self->pool, mesh->edges.items, count, sizeof *whole);
    int32_t *moved_to = sl_pool_allocate(&self->pool, count, sizeof *moved_to);
    if (!whole || !moved_to) {
        return false;
    }
    mesh->edges.count = 0;
    for (size_t i = 0; i < count; i++) {
        sl_half_edge edge = whole[i];
        if (edge.from == edge.to) {
            continue;
        }
        junction found[MAX_JUNCTIONS];
        size_t cuts = edge.twin == SL_NONE ? find_junctions(self, &edge, found) : 0;
        if (sl_work_is_stopped(self->work) || mesh->edges.count + cuts >= INT32_MAX ||
            !SL_RESERVE(mesh->edges, mesh->edges.count + cuts + 1)) {
            return false;
        }
        moved_to[i] = (int32_t)mesh->edges.count;
        for (size_t j = 0; j <= cuts; j++) {
            edge.to = j < cuts ? found[j].vertex : whole[i].to;
            mesh->edges.items[mesh->edges.count++] = edge;
            edge.from = edge.to;
        }
    }
    for (size_t i = 0; i < mesh->edges.count; i++) {
        int32_t *twin = &mesh->edges.items[i].twin;
        *twin = *twin == SL_NONE ? SL_NONE : moved_to[*twin];
    }
    return true;
}

bool sl_stitch(sl_stitching *mesh, sl_work *work) {
    stitcher self = {mesh, .work = work};
    /* Most edges are inside flat faces, and joining those first spares them the search. A fold
     * stays open, since its two sides would only cancel each other. */
    bool done = add_edges(&self) && weld(&self) && join(&self, true) && split_at_junctions(&self) &&
                join(&self, false);
    mesh->widest_seam = 2 * (self.widest_weld + self.widest_junction);
    sl_pool_free(&self.pool);
    free(self.table.entries);
    sl_dynamic_tree_free(&self.tree);
    return done;
}

void sl_stitching_free(sl_stitching *mesh) {
    free(mesh->vertices.items);
    free(mesh->edges.items);
}
