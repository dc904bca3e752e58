#include "queries/interest/patches.h"

#include "queries/interest/seams.h"

enum {
    /* A patch's number has its page, the column and row there of its first cell, and two bits that
     * are a triangle's half, or SQUARE. */
    PAGE_BITS = 11,
    PAGE_MASK = (1 << PAGE_BITS) - 1,
    SQUARE = 2,
    MAX_POINTS = (SL_MAX_PATCH_SIDE + 1) * (SL_MAX_PATCH_SIDE + 1),
};

/* Numbers. */

static int32_t number_of(sl_patches *patches, const sl_placed_mesh *placed, sl_half_cell cell,
                         bool is_square) {
    sl_patch_page page = {placed, cell.column & ~(uint32_t)PAGE_MASK,
                          cell.row & ~(uint32_t)PAGE_MASK};
    uint32_t index = 0;
    while (index < patches->page_count &&
           (patches->pages[index].placed != placed || patches->pages[index].column != page.column ||
            patches->pages[index].row != page.row)) {
        index++;
    }
    if (index == SL_MAX_PATCH_PAGES) {
        return SL_NONE;
    }
    patches->pages[index] = page;
    patches->page_count += index == patches->page_count;
    uint32_t mask = PAGE_MASK & (is_square ? -patches->side : ~0U);
    uint32_t place = (index << PAGE_BITS | (cell.column & mask)) << PAGE_BITS | (cell.row & mask);
    return INT32_MIN + (int32_t)(place << 2 | (is_square ? SQUARE : cell.half));
}

int32_t sl_patch_of(sl_patches *patches, sl_face face, bool is_square) {
    const sl_height_tree *tree = face.placed->mesh->heights;
    if (patches->page_count == 0) {
        double cell =
            sl_max(tree->spacing[0], tree->spacing[1]) * face.placed->mesh->greatest_stretch;
        for (patches->side = 2;
             patches->side < SL_MAX_PATCH_SIDE && patches->side * cell < patches->width;) {
            patches->side *= 2;
        }
    }
    return number_of(patches, face.placed, sl_half_cell_of(tree, face.triangle), is_square);
}

/* One patch. */

typedef struct patch_edge {
    uint16_t points[2];
    int32_t neighbor;
} patch_edge;

typedef struct patch {
    sl_patches *all;
    int32_t number;
    bool is_square;
    const sl_placed_mesh *placed;
    sl_half_cell first;
    uint32_t columns, rows;       /* Of cells. */
    sl_float4 points[MAX_POINTS]; /* Column by column. */
    bool used[MAX_POINTS];
    size_t edge_count;
    patch_edge edges[SL_MAX_PLACED_EDGES];
} patch;

static uint16_t point_of(const patch *self, sl_half_cell cell, int corner) {
    sl_sample_place place = sl_half_cell_corner(cell, corner % 3);
    return (uint16_t)((place.column - self->first.column) * (self->rows + 1) + place.row -
                      self->first.row);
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
            self->points[i] = (sl_float4){(float)point.x, (float)point.y, (float)point.z, 0};
        }
    }
}

static int32_t neighbor_across(const patch *self, sl_half_cell cell, int corner) {
    const sl_occluder_filter *filter = self->all->filter;
    const sl_collision_mesh *mesh = self->placed->mesh;
    sl_half_cell other = sl_half_cell_across(cell, corner);
    if (sl_half_cell_hides(mesh, other)) {
        return number_of(self->all, self->placed, other, self->is_square);
    }
    if ((other.column < mesh->heights->columns && other.row < mesh->heights->rows) ||
        sl_seam_reach(filter->context->world) == 0) {
        return SL_NONE;
    }
    sl_tile_edge twin =
        sl_seam_twin(filter->context, filter->layers, (sl_tile_edge){self->placed, cell, corner});
    return twin.placed ? number_of(self->all, twin.placed, twin.cell, self->is_square) : SL_NONE;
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
    bool is_whole = self->is_square && !mesh->translucent &&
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
    } else if (!self->is_square) {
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
    size_t last = (self->columns + 1) * (self->rows + 1) - 1;
    size_t corners[4] = {0, self->rows, last, last - self->rows};
    if (!self->is_square) {
        corners[self->first.half == 0 ? 3 : 1] = 0;
    }
    const sl_float4 a = self->points[corners[2]] - self->points[corners[0]];
    const sl_float4 b = self->points[corners[3]] - self->points[corners[1]];
    sl_vec3 normal = sl_cross((sl_vec3){a[0], a[1], a[2]}, (sl_vec3){b[0], b[1], b[2]});
    return sl_length(normal) > 0 ? sl_normalize(normal) : (sl_vec3){0, 1, 0};
}

/* It rounds by less than test_polygon allows for a polygon's size. */
static void measure(const patch *self, sl_occluder_polygon *polygon) {
    sl_vec3_store(polygon->normal, normal_of(self));
    sl_float4 normal = sl_float4_load(polygon->normal);
    /* Each has a point's offset from the start, and its height over the plane. */
    sl_float4 start = self->points[self->edges->points[0]];
    sl_float4 low = {0};
    sl_float4 high = {0};
    for (size_t i = 0; i < (self->columns + 1) * (self->rows + 1); i++) {
        sl_float4 offset = (self->points[i] - start) * (float)self->used[i];
        offset[3] = sl_float4_dot(offset, normal);
        for (int lane = 0; lane < 4; lane++) {
            low[lane] = sl_minf(low[lane], offset[lane]);
            high[lane] = sl_maxf(high[lane], offset[lane]);
        }
    }
    sl_float4 center = start + (low + high) / 2;
    sl_float4 half_size = (high - low) / 2;
    memcpy(polygon->center, &center, sizeof polygon->center);
    memcpy(polygon->half_size, &half_size, sizeof polygon->half_size);
    polygon->offset = center[3] - sl_float4_dot(sl_float4_load(polygon->center) - start, normal);
    polygon->thickness = half_size[3];
    polygon->height_weight = sl_height_weight(polygon->normal, self->placed->up);
}

bool sl_make_patch(sl_patches *patches, int32_t number, sl_occluder_polygon *polygon,
                   float rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING]) {
    patch self;
    self.all = patches;
    self.number = number;
    uint32_t bits = (uint32_t)(number - INT32_MIN);
    const sl_patch_page *page = &patches->pages[bits >> (2 * PAGE_BITS + 2)];
    self.is_square = bits & SQUARE;
    self.placed = page->placed;
    self.first = (sl_half_cell){page->column + (bits >> (PAGE_BITS + 2) & PAGE_MASK),
                                page->row + (bits >> 2 & PAGE_MASK), bits & 1};
    const sl_height_tree *tree = self.placed->mesh->heights;
    uint32_t side = self.is_square ? patches->side : 1;
    self.columns = (uint32_t)sl_min(side, tree->columns - self.first.column);
    self.rows = (uint32_t)sl_min(side, tree->rows - self.first.row);
    add_edges(&self);
    place_points(&self);
    size_t count = self.edge_count;
    /* Once the work is stopped, seams are no longer found. */
    if (!sl_work_add(&patches->filter->context->scratch->work, count + side * side) || count == 0 ||
        count > SL_MAX_PLACED_EDGES) {
        return false;
    }
    *polygon = (sl_occluder_polygon){
        .edge_count = (uint32_t)count,
        .layers = self.placed->layers,
        .kind = self.placed->flags & SL_OBJECT_MOVABLE ? SL_OCCLUDER_MOVABLE : SL_OCCLUDER_FIXED,
        .owner = self.placed->object};
    measure(&self, polygon);
    for (size_t i = 0; i < count; i++) {
        for (size_t end = 0; end < 2; end++) {
            for (size_t axis = 0; axis < 3; axis++) {
                rows[(3 * end + axis) * count + i] = self.points[self.edges[i].points[end]][axis];
            }
        }
        memcpy(&rows[SL_EDGE_NEIGHBOR * count + i], &self.edges[i].neighbor, sizeof *rows);
    }
    memset(&rows[SL_EDGE_ROWS * count], 0, SL_EDGE_PADDING * sizeof *rows);
    return true;
}
