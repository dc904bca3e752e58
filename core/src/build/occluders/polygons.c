#include "build/occluders/polygons.h"

#include "build/occluders/stitch.h"
#include "math/exact.h"

#include <stdlib.h>

typedef struct builder {
    sl_occluder_mesh *made;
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

static void choose_triangles(builder *self, const sl_world_data *world,
                             const sl_collision_mesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const sl_object_info *object =
            mesh->owners ? &world->description.objects[mesh->owners[i]] : NULL;
        if ((mesh->translucent && mesh->translucent[i]) ||
            (object && !sl_flags_are_opaque(object->flags))) {
            continue;
        }
        bool movable = object && (object->flags & SL_OBJECT_MOVABLE);
        add_triangle(self, &mesh->triangles[i], i,
                     class_of(movable ? SL_OCCLUDER_MOVABLE : SL_OCCLUDER_FIXED,
                              movable ? mesh->owners[i] : 0, object ? object->layers : UINT32_MAX));
    }
    const sl_collision_mesh *doors = &world->door_mesh;
    for (size_t i = 0; mesh == &world->mesh && i < doors->triangle_count; i++) {
        add_triangle(self, &doors->triangles[i], mesh->triangle_count + i,
                     class_of(SL_OCCLUDER_DOOR, doors->owners[i], UINT32_MAX));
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

/* Gathers the seed's coplanar neighbours, breadth first, into `members`. Returns their number. */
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
            if (count < SL_POLYGON_MAX_TRIANGLES && self->polygon_of[other] == SL_NONE &&
                self->classes[other] == self->classes[seed] &&
                distance_from(plane, &self->triangles[other]) <= self->stitched.tolerance) {
                self->polygon_of[other] = (int32_t)self->polygons.count;
                members[count++] = other;
            }
        }
    }
    sl_vec3_store(polygon->center, sl_box_center(&bounds));
    sl_vec3_store(polygon->half_size, sl_box_half_size(&bounds));
    polygon->offset = (float)-sl_plane_distance(plane, sl_vec3_load(polygon->center));
    polygon->thickness = (float)thickness;
    return count;
}

static int32_t neighbor_across(const builder *self, const sl_half_edge *edge) {
    return edge->twin == SL_NONE
               ? SL_NONE
               : self->polygon_of[self->stitched.edges.items[edge->twin].triangle];
}

/* Counts each polygon's outer edges. With `rows`, it writes them instead. */
static void outline_polygons(builder *self, float *rows) {
    uint32_t column = 0;
    for (size_t i = 0; i < self->stitched.triangle_count; i++) {
        uint32_t triangle = self->order[i];
        int32_t index = self->polygon_of[triangle];
        sl_occluder_polygon *polygon = &self->polygons.items[index];
        column = i > 0 && self->polygon_of[self->order[i - 1]] == index ? column : 0;
        for (uint32_t j = self->first_edges[triangle]; j < self->first_edges[triangle + 1]; j++) {
            const sl_half_edge *edge = &self->stitched.edges.items[j];
            int32_t neighbor = neighbor_across(self, edge);
            if (neighbor == index) {
                continue;
            }
            if (!rows) {
                polygon->edge_count++;
                continue;
            }
            float words[SL_EDGE_ROWS];
            sl_vec3_store(&words[SL_EDGE_FROM], self->stitched.vertices.items[edge->from]);
            sl_vec3_store(&words[SL_EDGE_TO], self->stitched.vertices.items[edge->to]);
            memcpy(&words[SL_EDGE_NEIGHBOR], &neighbor, sizeof neighbor);
            float *first = rows + (size_t)SL_EDGE_ROWS * polygon->first_edge + column++;
            for (size_t row = 0; row < SL_EDGE_ROWS; row++) {
                memcpy(first + row * polygon->edge_count, &words[row], sizeof *words);
            }
        }
    }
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

static bool store(builder *self, size_t number_count) {
    sl_occluder_mesh *made = self->made;
    outline_polygons(self, NULL);
    size_t edge_count = 0;
    for (size_t i = 0; i < self->polygons.count; i++) {
        self->polygons.items[i].first_edge = (uint32_t)edge_count;
        edge_count += self->polygons.items[i].edge_count;
    }
    float *rows =
        sl_pool_allocate(&made->pool, SL_EDGE_ROWS * edge_count + SL_EDGE_PADDING, sizeof *rows);
    int32_t *polygon_of = sl_pool_allocate(&made->pool, number_count, sizeof *polygon_of);
    made->polygons = sl_pool_copy(&made->pool, self->polygons.items, self->polygons.count,
                                  sizeof *made->polygons);
    if (!rows || !polygon_of || !made->polygons) {
        return false;
    }
    outline_polygons(self, rows);
    memset(polygon_of, 0xFF, number_count * sizeof *polygon_of);
    for (size_t i = 0; i < self->stitched.triangle_count; i++) {
        polygon_of[self->numbers[i]] = self->polygon_of[i];
    }
    made->polygon_count = self->polygons.count;
    made->edges = rows;
    made->polygon_of = polygon_of;
    made->widest_seam = (float)self->stitched.widest_seam;
    return true;
}

static bool build(builder *self, const sl_context *context, const sl_collision_mesh *mesh) {
    const sl_world_data *world = context->world;
    size_t most =
        mesh->triangle_count + (mesh == &world->mesh ? world->door_mesh.triangle_count : 0);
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
    bool is_own = mesh == &world->mesh || mesh->surfaces;
    self->stitched = (sl_stitching){self->triangles, self->classes,
                                    .tolerance = is_own ? world->description.tolerance : 0x1p-20};
    choose_triangles(self, world, mesh);
    sl_work *work = &context->scratch->work;
    return sl_stitch(&self->stitched, work) && merge_triangles(self, work) && store(self, most);
}

static void destroy(sl_occluder_mesh *made) {
    if (made) {
        sl_pool_free(&made->pool);
        free(made);
    }
}

static bool prepare(const sl_context *context, const sl_collision_mesh *mesh) {
    if (sl_occluders_of(mesh)) {
        return true;
    }
    builder self = {.made = calloc(1, sizeof *self.made)};
    bool built = self.made && build(&self, context, mesh);
    sl_pool_free(&self.temporary);
    sl_stitching_free(&self.stitched);
    free(self.polygons.items);
    /* Should two threads race, both made the same, and the first one's is kept. */
    sl_occluder_mesh *none = NULL;
    if (!built || !atomic_compare_exchange_strong(&((sl_collision_mesh *)mesh)->occluder_mesh,
                                                  &none, self.made)) {
        destroy(self.made);
    }
    return built;
}

bool sl_prepare_occluders(const sl_context *context) {
    const sl_bvh_node *opaque = sl_dynamic_tree_root(&context->state->movers.opaque_tree);
    const float far = 2 * SL_MAX_COORDINATE;
    sl_box_search search;
    sl_box_search_begin(&search, opaque, &(sl_box){{-far, -far, -far}, {far, far, far}});
    for (int32_t slot; (slot = sl_box_search_next(&search)) != SL_NONE;) {
        if (!prepare(context, sl_state_mover(context->state, slot)->placed.mesh)) {
            return false;
        }
    }
    return prepare(context, &context->world->mesh);
}

void sl_free_occluders(const sl_collision_mesh *mesh) {
    destroy((sl_occluder_mesh *)sl_occluders_of(mesh));
}
