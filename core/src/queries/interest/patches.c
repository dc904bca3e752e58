#include "queries/interest/patches.h"

#include "queries/interest/seams.h"

enum {
    /* A patch's number has its tile, and these low bits of its column and row. No flood goes far
     * enough to use one twice. */
    PLACE_BITS = 12,
    PLACE_MASK = (1 << PLACE_BITS) - 1,
    MAX_POINTS = (SL_MAX_PATCH_SIDE + 1) * (SL_MAX_PATCH_SIDE + 1),
};

uint32_t sl_patch_side_for(const sl_placed_mesh *tile, float width) {
    const double *spacing = tile->mesh->heights->spacing;
    double cell = sl_max(spacing[0], spacing[1]) * sl_placement_stretch(&tile->placement);
    uint32_t side = 2;
    while (side < SL_MAX_PATCH_SIDE && side * cell < width) {
        side *= 2;
    }
    return side;
}

/* Numbers. */

static uint32_t shift_of(const sl_patches *patches) {
    return patches->side ? (uint32_t)__builtin_ctz(patches->side) : 0;
}

static int32_t number_in(const sl_patches *patches, size_t tile, sl_half_cell cell) {
    uint32_t column = cell.column >> shift_of(patches) & PLACE_MASK;
    uint32_t row = cell.row >> shift_of(patches) & PLACE_MASK;
    return (int32_t)((((uint32_t)tile << PLACE_BITS | column) << PLACE_BITS | row) << 1 |
                     (patches->side ? 0 : cell.half));
}

/* The patch's first triangle, or its only one. */
static sl_half_cell first_of(const sl_patches *patches, const sl_patched_tile *tile,
                             int32_t number) {
    uint32_t column = tile->column - PLACE_MASK / 2;
    uint32_t row = tile->row - PLACE_MASK / 2;
    column += (((uint32_t)number >> (PLACE_BITS + 1)) - column) & PLACE_MASK;
    row += (((uint32_t)number >> 1) - row) & PLACE_MASK;
    return (sl_half_cell){column << shift_of(patches), row << shift_of(patches),
                          (uint32_t)number & 1};
}

/* SL_NONE if there is no room for another tile, or the cell is too far from its first. */
static int32_t number_of(sl_patches *patches, const sl_placed_mesh *placed, sl_half_cell cell) {
    sl_patched_tile here = {placed, cell.column >> shift_of(patches),
                            cell.row >> shift_of(patches)};
    size_t index = 0;
    while (index < patches->tile_count && patches->tiles[index].placed != placed) {
        index++;
    }
    if (index == SL_MAX_PATCHED_TILES) {
        return SL_NONE;
    }
    if (index == patches->tile_count) {
        patches->tiles[patches->tile_count++] = here;
    }
    const sl_patched_tile *tile = &patches->tiles[index];
    bool is_near = here.column - tile->column + PLACE_MASK / 4 < PLACE_MASK / 2 &&
                   here.row - tile->row + PLACE_MASK / 4 < PLACE_MASK / 2;
    return is_near ? number_in(patches, index, cell) : SL_NONE;
}

int32_t sl_patches_begin(sl_patches *patches, const sl_occluder_filter *filter, sl_face face,
                         uint32_t side) {
    patches->filter = filter;
    patches->side = side;
    patches->tile_count = 0;
    return number_of(patches, face.placed,
                     sl_half_cell_of(face.placed->mesh->heights, face.triangle));
}

/* One patch. */

typedef struct patch_edge {
    uint16_t points[2];
    int32_t neighbor;
} patch_edge;

typedef struct patch {
    sl_patches *all;
    int32_t number;
    size_t tile;
    const sl_placed_mesh *placed;
    sl_half_cell first;
    uint32_t columns, rows;      /* Of cells. */
    float points[3][MAX_POINTS]; /* Column by column. */
    bool used[MAX_POINTS];
    size_t edge_count;
    patch_edge edges[SL_MAX_PLACED_EDGES];
} patch;

static uint16_t point_of(const patch *self, sl_half_cell cell, int corner) {
    sl_sample_place place = sl_half_cell_corner(cell, corner % 3);
    return (uint16_t)((place.column - self->first.column) * (self->rows + 1) + place.row -
                      self->first.row);
}

static sl_vec3 point_at(const patch *self, size_t i) {
    return (sl_vec3){self->points[0][i], self->points[1][i], self->points[2][i]};
}

static void place_points(patch *self) {
    const sl_occluder_filter *filter = self->all->filter;
    const sl_height_tree *tree = self->placed->mesh->heights;
    bool has_seams = sl_seam_reach(filter->context->world) > 0;
    size_t i = 0;
    for (uint32_t column = 0; column <= self->columns; column++) {
        for (uint32_t row = 0; row <= self->rows; row++, i++) {
            sl_sample_place place = {self->first.column + column, self->first.row + row};
            sl_vec3 point =
                has_seams && sl_sample_is_on_border(tree, place)
                    ? sl_seam_point(filter->context, filter->layers, self->placed, place)
                    : sl_place_sample(self->placed, place);
            self->points[0][i] = (float)point.x;
            self->points[1][i] = (float)point.y;
            self->points[2][i] = (float)point.z;
        }
    }
}

static int32_t neighbor_across(const patch *self, sl_half_cell cell, int corner) {
    const sl_occluder_filter *filter = self->all->filter;
    const sl_collision_mesh *mesh = self->placed->mesh;
    sl_half_cell other = sl_half_cell_across(cell, corner);
    if (sl_half_cell_hides(mesh, other)) {
        return number_in(self->all, self->tile, other);
    }
    if ((other.column < mesh->heights->columns && other.row < mesh->heights->rows) ||
        sl_seam_reach(filter->context->world) == 0) {
        return SL_NONE;
    }
    sl_tile_edge twin =
        sl_seam_twin(filter->context, filter->layers, (sl_tile_edge){self->placed, cell, corner});
    return twin.placed ? number_of(self->all, twin.placed, twin.cell) : SL_NONE;
}

/* Past the limit, edges are only counted. */
static void add_edge(patch *self, sl_half_cell cell, int corner) {
    patch_edge edge = {{point_of(self, cell, corner), point_of(self, cell, corner + 1)},
                       neighbor_across(self, cell, corner)};
    self->used[edge.points[0]] = true;
    if (edge.neighbor != self->number && self->edge_count++ < SL_MAX_PLACED_EDGES) {
        self->edges[self->edge_count - 1] = edge;
    }
}

static void add_triangle(patch *self, sl_half_cell cell) {
    for (int corner = 0; corner < 3 && sl_half_cell_hides(self->placed->mesh, cell); corner++) {
        add_edge(self, cell, corner);
    }
}

static void add_edges(patch *self) {
    const sl_collision_mesh *mesh = self->placed->mesh;
    const sl_half_cell first = self->first;
    bool is_whole = self->all->side > 0 && !mesh->translucent &&
                    sl_cells_are_whole(mesh->heights, first, self->columns, self->rows);
    memset(self->used, is_whole, (self->columns + 1) * (self->rows + 1));
    self->edge_count = 0;
    if (is_whole) {
        for (uint32_t row = first.row; row < first.row + self->rows; row++) {
            add_edge(self, (sl_half_cell){first.column, row, 0}, 0);
            add_edge(self, (sl_half_cell){first.column + self->columns - 1, row, 1}, 1);
        }
        for (uint32_t column = first.column; column < first.column + self->columns; column++) {
            add_edge(self, (sl_half_cell){column, first.row + self->rows - 1, 0}, 1);
            add_edge(self, (sl_half_cell){column, first.row, 1}, 2);
        }
    } else if (self->all->side == 0) {
        add_triangle(self, first);
    } else {
        for (uint32_t i = 0; i < 2 * self->columns * self->rows; i++) {
            add_triangle(self, (sl_half_cell){first.column + i / 2 % self->columns,
                                              first.row + i / 2 / self->columns, i % 2});
        }
    }
}

/* Any normal is right, since the thickness is measured along it. */
static sl_vec3 normal_of(const patch *self) {
    sl_vec3 normal = {0, 0, 0};
    sl_vec3 start = point_at(self, self->edges[0].points[0]);
    for (const patch_edge *edge = self->edges; edge < self->edges + self->edge_count; edge++) {
        normal = sl_add(normal, sl_cross(sl_sub(point_at(self, edge->points[0]), start),
                                         sl_sub(point_at(self, edge->points[1]), start)));
    }
    return sl_length(normal) > 0 ? sl_normalize(normal) : (sl_vec3){0, 1, 0};
}

static void measure(const patch *self, sl_occluder_polygon *polygon) {
    sl_vec3_store(polygon->normal, normal_of(self));
    sl_vec3 normal = sl_vec3_load(polygon->normal);
    sl_box bounds = sl_box_empty();
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < (self->columns + 1) * (self->rows + 1); i++) {
        if (self->used[i]) {
            sl_box_add_vec3(&bounds, point_at(self, i));
            low = sl_min(low, sl_dot(normal, point_at(self, i)));
            high = sl_max(high, sl_dot(normal, point_at(self, i)));
        }
    }
    sl_vec3_store(polygon->center, sl_box_center(&bounds));
    sl_vec3_store(polygon->half_size, sl_box_half_size(&bounds));
    polygon->offset = (float)((low + high) / 2 - sl_dot(normal, sl_vec3_load(polygon->center)));
    polygon->thickness = (float)((high - low) / 2);
    polygon->height_weight = sl_height_weight(polygon->normal, self->placed->up);
}

bool sl_make_patch(sl_patches *patches, int32_t number, sl_occluder_polygon *polygon,
                   float rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING]) {
    patch self;
    self.all = patches;
    self.number = number;
    self.tile = (size_t)number >> (2 * PLACE_BITS + 1);
    self.placed = patches->tiles[self.tile].placed;
    self.first = first_of(patches, &patches->tiles[self.tile], number);
    const sl_height_tree *tree = self.placed->mesh->heights;
    uint32_t side = 1U << shift_of(patches);
    self.columns = (uint32_t)sl_min(side, tree->columns - self.first.column);
    self.rows = (uint32_t)sl_min(side, tree->rows - self.first.row);
    add_edges(&self);
    size_t count = self.edge_count;
    if (!sl_work_add(&patches->filter->context->scratch->work, count + side * side) ||
        count > SL_MAX_PLACED_EDGES) {
        return false;
    }
    place_points(&self);
    *polygon = (sl_occluder_polygon){
        .edge_count = (uint32_t)count,
        .layers = self.placed->layers,
        .kind = self.placed->flags & SL_OBJECT_MOVABLE ? SL_OCCLUDER_MOVABLE : SL_OCCLUDER_FIXED,
        .owner = self.placed->object};
    measure(&self, polygon);
    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; row < SL_EDGE_NEIGHBOR; row++) {
            rows[row * count + i] = self.points[row % 3][self.edges[i].points[row / 3]];
        }
        memcpy(&rows[SL_EDGE_NEIGHBOR * count + i], &self.edges[i].neighbor, sizeof *rows);
    }
    memset(&rows[SL_EDGE_ROWS * count], 0, SL_EDGE_PADDING * sizeof *rows);
    return true;
}
