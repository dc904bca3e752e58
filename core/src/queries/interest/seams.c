#include "queries/interest/seams.h"

/* Finds the tiles whose bounds are within reach of a point. */
typedef struct tile_search {
    const sl_context *context;
    uint32_t layers;
    sl_box_search boxes;
} tile_search;

static void begin_search(tile_search *search, const sl_context *context, uint32_t layers,
                         sl_vec3 point) {
    sl_box box = sl_box_padded(sl_box_around(point), sl_seam_reach(context->world));
    search->context = context;
    search->layers = layers;
    sl_box_search_begin(&search->boxes, context->world->terrain.tree, &box);
}

static const sl_placed_mesh *next_tile(tile_search *search) {
    for (int32_t tile; sl_work_add(&search->context->scratch->work, 4) &&
                       (tile = sl_box_search_next(&search->boxes)) != SL_NONE;) {
        const sl_placed_mesh *placed = &search->context->world->fixed.meshes[tile];
        if (sl_flags_are_opaque(placed->flags) && (placed->layers & search->layers)) {
            return placed;
        }
    }
    return NULL;
}

static sl_vec3 placed_sample(const sl_placed_mesh *tile, sl_sample_place place) {
    float rounded[3];
    sl_vec3_store(rounded, sl_place_sample(tile, place));
    return sl_vec3_load(rounded);
}

/* The sample that is nearest in the tile's own plan. Returns whether it is on the border. */
static bool find_border_sample(const sl_placed_mesh *tile, sl_vec3 point, sl_sample_place *place) {
    const sl_height_tree *tree = tile->mesh->heights;
    sl_vec3 own = sl_placement_point(&tile->inverse, point);
    double column = own.x / tree->spacing[0] + 0.5;
    double row = own.z / tree->spacing[1] + 0.5;
    if (!(column >= 0 && row >= 0 && column < tree->columns + 1 && row < tree->rows + 1)) {
        return false;
    }
    *place = (sl_sample_place){(uint32_t)column, (uint32_t)row};
    return sl_sample_is_on_border(tree, *place);
}

sl_vec3 sl_seam_point(const sl_context *context, uint32_t layers, const sl_placed_mesh *tile,
                      sl_sample_place place) {
    const sl_vec3 given = placed_sample(tile, place);
    sl_vec3 point = given;
    tile_search search;
    begin_search(&search, context, layers, given);
    for (const sl_placed_mesh *other; (other = next_tile(&search));) {
        if (other->object < tile->object && find_border_sample(other, given, &place) &&
            sl_length(sl_sub(placed_sample(other, place), given)) <=
                sl_seam_reach(context->world)) {
            point = placed_sample(other, place);
            tile = other;
        }
    }
    return point;
}

static sl_sample_place end_of(sl_tile_edge edge, int end) {
    return sl_half_cell_corner(edge.cell, (edge.corner + end) % 3);
}

/* The edge of the tile's border between the samples that are nearest to the two points. */
static sl_tile_edge border_edge(const sl_placed_mesh *tile, const sl_vec3 points[2],
                                sl_sample_place ends[2]) {
    const sl_height_tree *tree = tile->mesh->heights;
    if (!find_border_sample(tile, points[0], &ends[0]) ||
        !find_border_sample(tile, points[1], &ends[1])) {
        return (sl_tile_edge){0};
    }
    bool swap = ends[0].column + ends[0].row > ends[1].column + ends[1].row;
    sl_sample_place a = ends[swap];
    sl_sample_place b = ends[!swap];
    bool down = b.column == a.column && b.row == a.row + 1;
    bool along = b.row == a.row && b.column == a.column + 1;
    sl_tile_edge edge =
        down && a.column == 0               ? (sl_tile_edge){tile, {0, a.row, 0}, 0}
        : along && a.row == tree->rows      ? (sl_tile_edge){tile, {a.column, a.row - 1, 0}, 1}
        : down && a.column == tree->columns ? (sl_tile_edge){tile, {a.column - 1, a.row, 1}, 1}
        : along && a.row == 0               ? (sl_tile_edge){tile, {a.column, 0, 1}, 2}
                                            : (sl_tile_edge){0};
    return edge.placed && sl_half_cell_hides(tile->mesh, edge.cell) ? edge : (sl_tile_edge){0};
}

/* Of the edges that have the two seam points, the first tile's besides the given one. */
static sl_tile_edge first_other(const sl_context *context, uint32_t layers,
                                const sl_placed_mesh *tile, const sl_vec3 points[2]) {
    sl_tile_edge first = {0};
    tile_search search;
    begin_search(&search, context, layers, points[0]);
    for (const sl_placed_mesh *other; (other = next_tile(&search));) {
        if (other == tile || (first.placed && first.placed->object < other->object)) {
            continue;
        }
        sl_sample_place ends[2];
        sl_tile_edge edge = border_edge(other, points, ends);
        bool same = edge.placed;
        for (int i = 0; same && i < 2; i++) {
            sl_vec3 point = sl_seam_point(context, layers, other, ends[i]);
            same = sl_largest_coordinate(sl_sub(point, points[i])) == 0;
        }
        first = same ? edge : first;
    }
    return first;
}

sl_tile_edge sl_seam_twin(const sl_context *context, uint32_t layers, sl_tile_edge edge) {
    const sl_vec3 points[2] = {sl_seam_point(context, layers, edge.placed, end_of(edge, 0)),
                               sl_seam_point(context, layers, edge.placed, end_of(edge, 1))};
    sl_tile_edge twin = first_other(context, layers, edge.placed, points);
    sl_tile_edge back = twin.placed ? first_other(context, layers, twin.placed, points) : twin;
    return back.placed == edge.placed && back.corner == edge.corner &&
                   memcmp(&back.cell, &edge.cell, sizeof edge.cell) == 0
               ? twin
               : (sl_tile_edge){0};
}
