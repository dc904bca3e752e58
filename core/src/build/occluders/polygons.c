#include "build/occluders/polygons.h"

#include "build/occluders/stitch.h"
#include "math/exact.h"

#include <stdlib.h>

enum {
    MAX_EDGES_SKIPPED = 32, /* In looking for the edge that carries on from another. */
    /* In one polygon. More would save steps of a flood, but give each step more edges to test. */
    MAX_FLAT_TRIANGLES = 48,
    MAX_CURVED_TRIANGLES = 128,
};

static const double gentle = 0.98;           /* The cosine of about 11 degrees. */
static const double small_share = 1.0 / 128; /* Of the mesh's size. */

/* An edge of a polygon. Its ends are in the order of compare_points. */
typedef struct outer_edge {
    float ends[2][3];
    int32_t neighbor;
    bool absorbed;
} outer_edge;

typedef struct builder {
    sl_occluder_mesh *made;
    sl_axis up;
    double small_size;
    sl_pool temporary;
    sl_stitching stitched;
    /* By opaque triangle. */
    sl_triangle *triangles;
    uint64_t *classes;
    uint32_t *numbers; /* In the collision mesh. */
    uint32_t *first_edges;
    int32_t *polygon_of;
    uint32_t *order; /* By polygon. */
    SL_ARRAY(sl_occluder_polygon) polygons;
    SL_ARRAY(outer_edge) outline; /* Of one polygon. */
    SL_ARRAY(float) rows;
} builder;

/* Triangles can share a polygon only if whatever counts one counts the other. */
static uint64_t class_of(sl_occluder_kind kind, int32_t owner, uint32_t layers) {
    return (uint64_t)layers << 32 | (kind == SL_OCCLUDER_FIXED ? 0 : (uint32_t)owner << 2 | kind);
}

static void add_triangle(builder *self, const sl_triangle *triangle, size_t number,
                         uint64_t class) {
    size_t index = self->stitched.triangle_count;
    self->triangles[index] = *triangle;
    self->classes[index] = class;
    self->numbers[index] = (uint32_t)number;
    self->stitched.triangle_count += sl_largest_coordinate(sl_triangle_normal(triangle)) > 0;
}

static uint64_t class_of_object(const sl_world_data *world, int32_t object) {
    const sl_object_info *info = &world->description.objects[object];
    return class_of(info->flags & SL_OBJECT_MOVABLE ? SL_OCCLUDER_MOVABLE : SL_OCCLUDER_FIXED,
                    object, info->layers);
}

static void choose_triangles(builder *self, const sl_world_data *world,
                             const sl_collision_mesh *mesh) {
    for (int32_t i = 0; i < (int32_t)mesh->triangle_count; i++) {
        if (sl_mesh_is_translucent(mesh, i) ||
            (mesh->owners &&
             !sl_flags_are_opaque(world->description.objects[mesh->owners[i]].flags))) {
            continue;
        }
        sl_triangle triangle = sl_mesh_triangle(mesh, i);
        add_triangle(self, &triangle, (size_t)i,
                     mesh->owners ? class_of_object(world, mesh->owners[i])
                                  : class_of(SL_OCCLUDER_FIXED, 0, UINT32_MAX));
    }
}

static void choose_doors_and_welded(builder *self, const sl_world_data *world) {
    const sl_collision_mesh *doors = &world->door_mesh;
    for (size_t i = 0; i < doors->triangle_count; i++) {
        add_triangle(self, &doors->triangles[i], world->mesh.triangle_count + i,
                     class_of(SL_OCCLUDER_DOOR, doors->owners[i], UINT32_MAX));
    }
    for (size_t index = 0; index < world->fixed.count; index++) {
        const sl_placed_mesh *placed = &world->fixed.meshes[index];
        int32_t first = world->welded.firsts[index];
        for (int32_t i = 0; first != SL_NONE && i < (int32_t)placed->mesh->triangle_count; i++) {
            if (!sl_mesh_is_translucent(placed->mesh, i)) {
                sl_triangle triangle = sl_place_triangle(placed, i);
                add_triangle(self, &triangle, (size_t)first + (size_t)i,
                             class_of_object(world, placed->object));
            }
        }
    }
}

static double distance_from(sl_plane plane, const sl_triangle *triangle) {
    double farthest = 0;
    for (int i = 0; i < 3; i++) {
        farthest =
            sl_max(farthest, fabs(sl_plane_distance(plane, sl_vec3_load(triangle->vertices[i]))));
    }
    return farthest;
}

/* On terrain no two triangles share a plane, so small ones that nearly do are taken as well. */
static bool can_join(const builder *self, sl_plane plane, size_t count,
                     const sl_triangle *triangle) {
    sl_box box = sl_triangle_box(triangle);
    return (count < MAX_FLAT_TRIANGLES &&
            distance_from(plane, triangle) <= self->stitched.tolerance) ||
           (count < MAX_CURVED_TRIANGLES &&
            sl_largest_coordinate(sl_box_half_size(&box)) <= self->small_size &&
            sl_dot(plane.normal, sl_normalize(sl_triangle_normal(triangle))) > gentle);
}

/* Gathers the seed's neighbours, breadth first, into `members`. Returns their number. */
static size_t grow(builder *self, uint32_t seed, uint32_t *members, sl_occluder_polygon *polygon) {
    const sl_half_edge *edges = self->stitched.edges.items;
    sl_vec3 normal = sl_normalize(sl_triangle_normal(&self->triangles[seed]));
    sl_vec3_store(polygon->normal, normal);
    normal = sl_vec3_load(polygon->normal);
    sl_plane plane = {normal, -sl_dot(normal, sl_vec3_load(self->triangles[seed].vertices[0]))};
    sl_box bounds = sl_box_empty();
    double thickness = 0;
    size_t count = 1;
    members[0] = seed;
    self->polygon_of[seed] = (int32_t)self->polygons.count;
    for (size_t next = 0; next < count; next++) {
        sl_box box = sl_triangle_box(&self->triangles[members[next]]);
        sl_box_add_box(&bounds, &box);
        thickness = sl_max(thickness, distance_from(plane, &self->triangles[members[next]]));
        for (uint32_t i = self->first_edges[members[next]];
             i < self->first_edges[members[next] + 1]; i++) {
            uint32_t other = edges[i].twin == SL_NONE ? seed : edges[edges[i].twin].triangle;
            if (self->polygon_of[other] == SL_NONE && self->classes[other] == self->classes[seed] &&
                can_join(self, plane, count, &self->triangles[other])) {
                self->polygon_of[other] = (int32_t)self->polygons.count;
                members[count++] = other;
            }
        }
    }
    sl_vec3_store(polygon->center, sl_box_center(&bounds));
    sl_vec3_store(polygon->half_size, sl_box_half_size(&bounds));
    polygon->offset = (float)-sl_plane_distance(plane, sl_vec3_load(polygon->center));
    polygon->thickness = (float)thickness;
    polygon->height_weight = sl_height_weight(polygon->normal, self->up);
    return count;
}

static int32_t neighbor_across(const builder *self, const sl_half_edge *edge) {
    return edge->twin == SL_NONE
               ? SL_NONE
               : self->polygon_of[self->stitched.edges.items[edge->twin].triangle];
}

static int compare_points(const float a[3], const float b[3]) {
    int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

static int compare_edges(const void *first, const void *second) {
    const outer_edge *a = first;
    const outer_edge *b = second;
    if (a->neighbor != b->neighbor) {
        return a->neighbor < b->neighbor ? -1 : 1;
    }
    int order = compare_points(a->ends[0], b->ends[0]);
    return order != 0 ? order : compare_points(a->ends[1], b->ends[1]);
}

static bool carries_on(const outer_edge *edge, const outer_edge *next) {
    sl_vec3 from = sl_vec3_load(edge->ends[0]);
    return !next->absorbed && compare_points(edge->ends[1], next->ends[0]) == 0 &&
           sl_largest_coordinate(sl_cross(sl_sub(sl_vec3_load(edge->ends[1]), from),
                                          sl_sub(sl_vec3_load(next->ends[1]), from))) == 0;
}

/* Makes one edge of each straight run that has one neighbour. The neighbour sorts the same edges in
 * the same way, so it makes the same. Returns how many are left. */
static size_t join_straight_edges(outer_edge *edges, size_t count) {
    if (count > 1) {
        qsort(edges, count, sizeof *edges, compare_edges);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        outer_edge edge = edges[i];
        for (size_t next = i + 1, last = i;
             !edge.absorbed && next < count && next - last <= MAX_EDGES_SKIPPED &&
             edges[next].neighbor == edge.neighbor;
             next++) {
            if (carries_on(&edge, &edges[next])) {
                memcpy(edge.ends[1], edges[next].ends[1], sizeof edge.ends[1]);
                edges[next].absorbed = true;
                last = next;
            }
        }
        edges[kept] = edge;
        kept += !edge.absorbed;
    }
    return kept;
}

static bool add_outer_edges(builder *self, uint32_t triangle) {
    for (uint32_t i = self->first_edges[triangle]; i < self->first_edges[triangle + 1]; i++) {
        const sl_half_edge *edge = &self->stitched.edges.items[i];
        outer_edge outer = {.neighbor = neighbor_across(self, edge)};
        if (outer.neighbor == self->polygon_of[triangle]) {
            continue;
        }
        float ends[2][3];
        sl_vec3_store(ends[0], self->stitched.vertices.items[edge->from]);
        sl_vec3_store(ends[1], self->stitched.vertices.items[edge->to]);
        bool swap = compare_points(ends[0], ends[1]) > 0;
        memcpy(outer.ends[0], ends[swap], sizeof *ends);
        memcpy(outer.ends[1], ends[!swap], sizeof *ends);
        if (!SL_PUSH(self->outline, outer)) {
            return false;
        }
    }
    return true;
}

static bool add_rows(builder *self, sl_occluder_polygon *polygon) {
    size_t count = join_straight_edges(self->outline.items, self->outline.count);
    if (!SL_RESERVE(self->rows, self->rows.count + SL_EDGE_ROWS * count + SL_EDGE_PADDING)) {
        return false;
    }
    polygon->first_edge = (uint32_t)(self->rows.count / SL_EDGE_ROWS);
    polygon->edge_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        float words[SL_EDGE_ROWS];
        memcpy(&words[SL_EDGE_FROM], self->outline.items[i].ends, sizeof(float[2][3]));
        memcpy(&words[SL_EDGE_NEIGHBOR], &self->outline.items[i].neighbor, sizeof *words);
        for (size_t row = 0; row < SL_EDGE_ROWS; row++) {
            memcpy(&self->rows.items[self->rows.count + row * count + i], &words[row],
                   sizeof *words);
        }
    }
    self->rows.count += SL_EDGE_ROWS * count;
    return true;
}

static bool outline_polygons(builder *self, sl_work *work) {
    size_t count = self->stitched.triangle_count;
    for (size_t i = 0; i < count;) {
        int32_t index = self->polygon_of[self->order[i]];
        self->outline.count = 0;
        for (; i < count && self->polygon_of[self->order[i]] == index; i++) {
            if (!add_outer_edges(self, self->order[i])) {
                return false;
            }
        }
        if (!sl_work_add(work, 8 * self->outline.count) ||
            !add_rows(self, &self->polygons.items[index])) {
            return false;
        }
    }
    return true;
}

static bool merge_triangles(builder *self, sl_work *work) {
    size_t count = self->stitched.triangle_count;
    for (size_t i = 0; i < self->stitched.edges.count; i++) {
        self->first_edges[self->stitched.edges.items[i].triangle + 1]++;
    }
    for (size_t i = 0; i < count; i++) {
        self->first_edges[i + 1] += self->first_edges[i];
        self->polygon_of[i] = SL_NONE;
    }
    for (uint32_t seed = 0, merged = 0; seed < count; seed++) {
        if (!sl_work_add(work, 8)) {
            return false;
        }
        if (self->polygon_of[seed] == SL_NONE) {
            uint64_t class = self->classes[seed];
            sl_occluder_polygon polygon = {.layers = (uint32_t)(class >> 32),
                                           .kind = (sl_occluder_kind)(class & 3),
                                           .owner = (int32_t)((uint32_t) class >> 2)};
            merged += (uint32_t)grow(self, seed, &self->order[merged], &polygon);
            if (!SL_PUSH(self->polygons, polygon)) {
                return false;
            }
        }
    }
    return true;
}

/* Whole cache lines get a chunk of their own size. A pool would otherwise take 64 KiB, even for a
 * mesh of one triangle. */
static void *keep(sl_occluder_mesh *made, size_t count, size_t item_bytes) {
    enum {
        LINE_BYTES = 64
    };
    return sl_pool_allocate(&made->pool, count * item_bytes / LINE_BYTES + 1, LINE_BYTES);
}

static bool store(builder *self, size_t number_count) {
    sl_occluder_mesh *made = self->made;
    float *rows = keep(made, self->rows.count + SL_EDGE_PADDING, sizeof *rows);
    int32_t *polygon_of = keep(made, number_count, sizeof *polygon_of);
    sl_occluder_polygon *polygons = keep(made, self->polygons.count, sizeof *polygons);
    if (!rows || !polygon_of || !polygons) {
        return false;
    }
    if (self->rows.count > 0) {
        memcpy(rows, self->rows.items, self->rows.count * sizeof *rows);
    }
    for (size_t i = 0; i < self->polygons.count; i++) {
        polygons[i] = self->polygons.items[i];
    }
    memset(polygon_of, 0xFF, number_count * sizeof *polygon_of);
    for (size_t i = 0; i < self->stitched.triangle_count; i++) {
        polygon_of[self->numbers[i]] = self->polygon_of[i];
    }
    made->polygons = polygons;
    made->polygon_count = self->polygons.count;
    made->edges = rows;
    made->polygon_of = polygon_of;
    made->widest_seam = (float)self->stitched.widest_seam;
    return true;
}

static bool build(builder *self, const sl_context *context, const sl_collision_mesh *mesh) {
    const sl_world_data *world = context->world;
    bool is_static = mesh == &world->mesh;
    size_t most = mesh->triangle_count +
                  (is_static ? world->door_mesh.triangle_count + world->welded.triangle_count : 0);
    sl_pool *pool = &self->temporary;
    self->triangles = sl_pool_allocate(pool, most, sizeof *self->triangles);
    self->classes = sl_pool_allocate(pool, most, sizeof *self->classes);
    self->numbers = sl_pool_allocate(pool, most, sizeof *self->numbers);
    self->first_edges = sl_pool_allocate(pool, most + 1, sizeof *self->first_edges);
    self->polygon_of = sl_pool_allocate(pool, most, sizeof *self->polygon_of);
    self->order = sl_pool_allocate(pool, most, sizeof *self->order);
    if (!self->triangles || !self->classes || !self->numbers || !self->first_edges ||
        !self->polygon_of || !self->order) {
        return false;
    }
    /* A box's mesh has no unit of length, and no seams. */
    double tolerance = is_static || mesh->surfaces ? world->description.tolerance : 0x1p-20;
    /* A shared mesh is treated as its largest placement would be in the static mesh. */
    bool is_shared = mesh->greatest_stretch > 0;
    double stretch = is_shared ? mesh->greatest_stretch : 1;
    self->stitched =
        (sl_stitching){self->triangles, self->classes, .tolerance = tolerance / stretch};
    const sl_box *bounds = is_static || is_shared ? &world->description.bounds : &mesh->bounds;
    self->small_size = small_share * sl_largest_coordinate(sl_box_half_size(bounds)) / stretch;
    choose_triangles(self, world, mesh);
    if (is_static) {
        choose_doors_and_welded(self, world);
    }
    sl_work *work = &context->scratch->work;
    return sl_stitch(&self->stitched, work) && merge_triangles(self, work) &&
           outline_polygons(self, work) && store(self, most);
}

static void destroy(sl_occluder_mesh *made) {
    if (made) {
        sl_pool_free(&made->pool);
        free(made);
    }
}

bool sl_make_occluders(const sl_context *context, const sl_collision_mesh *mesh,
                       atomic_size_t *kept_bytes) {
    if (sl_occluders_of(mesh)) {
        return true;
    }
    builder self = {calloc(1, sizeof *self.made), .up = context->world->description.up};
    sl_work *work = &context->scratch->work;
    bool was_committed = work->committed;
    work->committed |= sl_must_finish_occluders(context->world, mesh);
    bool built = self.made && build(&self, context, mesh);
    work->committed = was_committed;
    sl_pool_free(&self.temporary);
    sl_stitching_free(&self.stitched);
    free(self.polygons.items);
    free(self.outline.items);
    free(self.rows.items);
    /* Should two threads race for a mover's mesh, both made the same, and the first one's is kept.
     */
    sl_occluder_mesh *none = NULL;
    if (built && atomic_compare_exchange_strong(&((sl_collision_mesh *)mesh)->occluder_mesh, &none,
                                                self.made)) {
        *kept_bytes += self.made->pool.total_bytes;
    } else {
        destroy(self.made);
    }
    return built;
}

void sl_free_occluders(const sl_collision_mesh *mesh) {
    destroy((sl_occluder_mesh *)sl_occluders_of(mesh));
}
