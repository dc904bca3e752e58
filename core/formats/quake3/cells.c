/* A map stores no portals. Each node's plane is cut to that node's volume and pushed down both
 * subtrees, and each piece that arrives is the whole contact between two leaves. */
#include "cells.h"

#include "hull.h"

#include <stdlib.h>

enum {
    FRONT = 0,
    BACK = 1,
    MAX_PATH_PLANES = 6 + SL_Q3_MAX_DEPTH,
    /* What a stored part costs, so that the allowance of work bounds memory too. */
    STEPS_PER_PART = 256,
};

/* Far below the world's tolerance, so a cell holds the same points without such a plane. */
#define CELL_MARGIN 0.001

typedef struct q3_cell {
    int32_t cluster; /* The map's own number. */
    uint32_t leaf;
} q3_cell;

/* A piece of a node's plane, on its way down the front subtree and then the back one. */
typedef struct q3_piece {
    int32_t child;
    int32_t front_cell; /* SL_NONE until it has left the front subtree. */
    sl_q3_polygon polygon;
} q3_piece;

typedef struct cell_builder {
    sl_q3_map *map;
    int32_t *leaf_cells; /* SL_NONE for a leaf that is no cell. */
    SL_ARRAY(q3_cell) cells;
    SL_ARRAY(q3_piece) pieces;      /* A stack. */
    sl_plane path[MAX_PATH_PLANES]; /* Outward, from the root's box down to the current node. */
} cell_builder;

static uint32_t leaf_of(int32_t child) {
    return (uint32_t)(-1 - child);
}

/* Some leaves that have a cluster number are not in the tree, so the lump cannot be trusted. */
static void find_cells(cell_builder *builder, int32_t child) {
    const sl_q3_map *map = builder->map;
    if (child >= 0) {
        find_cells(builder, map->nodes[child].children[FRONT]);
        find_cells(builder, map->nodes[child].children[BACK]);
    } else if (map->leaf_clusters[leaf_of(child)] >= 0) {
        SL_APPEND(&map->draft->error, builder->cells,
                  (q3_cell){map->leaf_clusters[leaf_of(child)], leaf_of(child)});
    }
}

static int compare_cells(const void *left, const void *right) {
    const q3_cell *a = left;
    const q3_cell *b = right;
    if (a->cluster != b->cluster) {
        return a->cluster < b->cluster ? -1 : 1;
    }
    return (a->leaf > b->leaf) - (a->leaf < b->leaf);
}

/* Adds the clusters in the order of the map's numbers, as yet without their planes. */
static void number_cells(cell_builder *builder) {
    sl_draft *draft = builder->map->draft;
    for (size_t i = 0; i < builder->map->leaf_count; i++) {
        builder->leaf_cells[i] = SL_NONE;
    }
    find_cells(builder, 0);
    if (builder->cells.count > 0) {
        qsort(builder->cells.items, builder->cells.count, sizeof(q3_cell), compare_cells);
    }
    bool renumbered = false;
    for (size_t i = 0; i < builder->cells.count && sl_ok(&draft->error); i++) {
        q3_cell cell = builder->cells.items[i];
        builder->leaf_cells[cell.leaf] = (int32_t)i;
        renumbered |= (size_t)cell.cluster != i;
        sl_draft_add_cluster(
            draft, &(sl_cluster){.name = sl_draft_text(draft, "cell %d", cell.cluster),
                                 .source = sl_draft_text(draft, "%s: leaf %u", draft->scene.source,
                                                         cell.leaf)});
    }
    if (renumbered) {
        sl_draft_warn(draft, draft->scene.source,
                      "its leaves share or skip cluster numbers, so only the clusters' names, and "
                      "not their indices, give the map's numbers");
    }
}

static void bound_cell(cell_builder *builder, int32_t cell, size_t path_count) {
    sl_draft *draft = builder->map->draft;
    bool bounding[MAX_PATH_PLANES];
    double planes[4 * MAX_PATH_PLANES];
    size_t count = 0;
    sl_q3_hull_mark(builder->map, bounding, builder->path, path_count, CELL_MARGIN);
    for (size_t i = 0; i < path_count; i++) {
        if (bounding[i]) {
            double *plane = planes + 4 * count++;
            plane[0] = builder->path[i].normal.x;
            plane[1] = builder->path[i].normal.y;
            plane[2] = builder->path[i].normal.z;
            plane[3] = builder->path[i].offset;
        }
    }
    draft->clusters.items[cell].planes = sl_draft_copy(draft, planes, 4 * count, sizeof *planes);
    draft->clusters.items[cell].plane_count = count;
}

static void add_portal(sl_q3_map *map, int32_t node, const q3_piece *piece, int32_t back_cell) {
    sl_draft *draft = map->draft;
    size_t count = piece->polygon.count;
    float *vertices = sl_draft_allocate(draft, 3 * count, sizeof *vertices);
    if (!vertices || !sl_q3_spend(map, STEPS_PER_PART + 12 * count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sl_vec3_store(vertices + 3 * i, piece->polygon.vertices[i]);
    }
    sl_draft_add_portal(draft, &(sl_portal){.source = sl_draft_text(draft, "%s: node %d",
                                                                    draft->scene.source, node),
                                            .mesh = {.vertices = vertices, .vertex_count = count},
                                            .clusters_stated = true,
                                            .clusters = {piece->front_cell, back_cell}});
}

/* Takes the top piece down one level, splitting it if need be. `normal` is its own. */
static void descend(cell_builder *builder, sl_vec3 normal) {
    sl_q3_map *map = builder->map;
    if (!sl_allocated(&map->draft->error, SL_RESERVE(builder->pieces, builder->pieces.count + 1))) {
        return;
    }
    q3_piece *piece = &builder->pieces.items[builder->pieces.count - 1];
    const sl_q3_node *node = &map->nodes[piece->child];
    sl_plane plane = map->planes[node->plane];
    sl_side side =
        sl_polygon_side(piece->polygon.vertices, piece->polygon.count, plane, SL_Q3_EPSILON);
    if (side == SL_SIDE_ON) {
        /* Go to the side on which this subtree lies. */
        bool aligned = sl_dot(plane.normal, normal) > 0;
        side = aligned == (piece->front_cell == SL_NONE) ? SL_SIDE_FRONT : SL_SIDE_BACK;
    }
    if (side == SL_SIDE_BOTH) {
        q3_piece *front = &builder->pieces.items[builder->pieces.count++];
        front->child = node->children[FRONT];
        front->front_cell = piece->front_cell;
        sl_q3_polygon_clip(map, &front->polygon, &piece->polygon, sl_plane_flip(plane),
                           SL_Q3_EPSILON);
        sl_q3_polygon_clip(map, &piece->polygon, &piece->polygon, plane, SL_Q3_EPSILON);
    }
    piece->child = node->children[side == SL_SIDE_FRONT ? FRONT : BACK];
}

static void add_node_portals(cell_builder *builder, int32_t index, size_t path_count) {
    sl_q3_map *map = builder->map;
    const sl_q3_node *node = &map->nodes[index];
    sl_plane plane = map->planes[node->plane];
    q3_piece *whole = &builder->pieces.items[0];
    whole->child = node->children[FRONT];
    whole->front_cell = SL_NONE;
    sl_q3_polygon_on(&whole->polygon, plane);
    for (size_t i = 0; i < path_count; i++) {
        sl_q3_polygon_clip(map, &whole->polygon, &whole->polygon, builder->path[i], SL_Q3_EPSILON);
    }
    builder->pieces.count = whole->polygon.count > 0 ? 1 : 0;
    while (builder->pieces.count > 0 && sl_q3_spend(map, 1)) {
        q3_piece *piece = &builder->pieces.items[builder->pieces.count - 1];
        if (piece->child >= 0) {
            descend(builder, plane.normal);
            continue;
        }
        int32_t cell = builder->leaf_cells[leaf_of(piece->child)];
        if (cell != SL_NONE && piece->front_cell == SL_NONE) {
            piece->front_cell = cell;
            piece->child = node->children[BACK];
            continue;
        }
        if (cell != SL_NONE) {
            add_portal(map, index, piece, cell);
        }
        builder->pieces.count--;
    }
}

static void visit(cell_builder *builder, int32_t child, size_t path_count) {
    sl_q3_map *map = builder->map;
    if (!sl_q3_spend(map, 1)) {
        return;
    }
    if (child < 0) {
        if (builder->leaf_cells[leaf_of(child)] != SL_NONE) {
            bound_cell(builder, builder->leaf_cells[leaf_of(child)], path_count);
        }
        return;
    }
    const sl_q3_node *node = &map->nodes[child];
    add_node_portals(builder, child, path_count);
    builder->path[path_count] = sl_plane_flip(map->planes[node->plane]);
    visit(builder, node->children[FRONT], path_count + 1);
    builder->path[path_count] = map->planes[node->plane];
    visit(builder, node->children[BACK], path_count + 1);
}

void sl_q3_add_cells(sl_q3_map *map) {
    cell_builder builder = {
        .map = map,
        .leaf_cells = sl_q3_allocate(map, map->leaf_count, sizeof *builder.leaf_cells),
        .path = {{{-1, 0, 0}, map->min.x},
                 {{1, 0, 0}, -map->max.x},
                 {{0, -1, 0}, map->min.y},
                 {{0, 1, 0}, -map->max.y},
                 {{0, 0, -1}, map->min.z},
                 {{0, 0, 1}, -map->max.z}},
    };
    if (builder.leaf_cells && sl_allocated(&map->draft->error, SL_RESERVE(builder.pieces, 1))) {
        number_cells(&builder);
        visit(&builder, 0, 6);
    }
    free(builder.cells.items);
    free(builder.pieces.items);
}
