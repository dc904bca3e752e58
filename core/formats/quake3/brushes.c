/* A brush is a convex solid given by planes. Its faces share their vertices, so it is watertight.
 * A face that is wholly buried in other brushes is left out: nothing can reach it, and it would be
 * a false floor. One that is partly buried stays whole, since cutting it would open cracks. */
#include "model.h"

#include "hull.h"

#include <stdlib.h>

/* Planes are stored as floats, so four that should meet in one corner miss by about this. */
#define WELD_DISTANCE (2 * SL_Q3_EPSILON)

enum {
    GRID_PER_UNIT = 8, /* The editor's finest grid. */
    /* Past any of these, a face counts as not buried, which costs only its triangles. */
    MAX_BURIAL_DEPTH = 24,
    MAX_BURIAL_STEPS = 4096,
    MAX_NEIGHBOURS = 1024,
};

typedef struct q3_solid {
    sl_vec3 min, max;
    size_t first_side; /* In the builder's planes and shaders. */
    size_t side_count;
    uint32_t contents;
    bool has_sky;
    bool drawn; /* These two are on any side. */
    bool see_through;
} q3_solid;

/* Solids in the order of min.x, so that a search for neighbours can stop early. */
typedef struct q3_span {
    double start;
    const q3_solid *solid;
} q3_span;

typedef struct brush_builder {
    sl_q3_map *map;
    sl_error *error;
    sl_q3_geometry *geometry;
    SL_ARRAY(q3_solid) solids;
    SL_ARRAY(sl_plane) planes;
    SL_ARRAY(uint32_t) shaders;
    SL_ARRAY(q3_span) spans;

    const q3_solid *neighbours[MAX_NEIGHBOURS]; /* Those that may bury the current solid. */
    size_t neighbour_count;
    int burial_steps_left;
} brush_builder;

static void extend_bounds(q3_solid *solid, const sl_q3_polygon *face) {
    for (size_t i = 0; i < face->count; i++) {
        sl_vec3 v = face->vertices[i];
        solid->min = (sl_vec3){sl_min(solid->min.x, v.x), sl_min(solid->min.y, v.y),
                               sl_min(solid->min.z, v.z)};
        solid->max = (sl_vec3){sl_max(solid->max.x, v.x), sl_max(solid->max.y, v.y),
                               sl_max(solid->max.z, v.z)};
    }
}

/* Gives the brush's planes, and marks those that are no bevels: sides that the compiler added for
 * sweeping boxes, and that have no face. Returns false if they enclose nothing. */
static bool find_sides(sl_q3_map *map, const sl_q3_brush *brush, sl_plane *planes, bool *bounding) {
    for (size_t i = 0; i < brush->sides.count; i++) {
        planes[i] = map->planes[map->sides[brush->sides.first + i].plane];
    }
    return brush->sides.count > 0 &&
           sl_q3_hull_mark(map, bounding, planes, brush->sides.count, SL_Q3_EPSILON);
}

static void add_solid(brush_builder *builder, const sl_q3_brush *brush) {
    sl_q3_map *map = builder->map;
    sl_plane planes[SL_Q3_MAX_BRUSH_SIDES];
    bool bounding[SL_Q3_MAX_BRUSH_SIDES];
    if (!find_sides(map, brush, planes, bounding)) {
        return;
    }
    q3_solid solid = {.min = {INFINITY, INFINITY, INFINITY},
                      .max = {-INFINITY, -INFINITY, -INFINITY},
                      .first_side = builder->planes.count,
                      .contents = map->shaders[brush->shader].contents};
    for (size_t i = 0; i < brush->sides.count; i++) {
        uint32_t shader = map->sides[brush->sides.first + i].shader;
        if (bounding[i] && SL_APPEND(builder->error, builder->planes, planes[i]) &&
            SL_APPEND(builder->error, builder->shaders, shader)) {
            planes[solid.side_count++] = planes[i];
            solid.has_sky |= (map->shaders[shader].surface_flags & SL_Q3_SURFACE_SKY) != 0;
            solid.drawn |= !(map->shaders[shader].surface_flags & SL_Q3_SURFACE_NODRAW);
            solid.see_through |= map->shaders[shader].see_through;
        }
    }
    for (size_t i = 0; i < solid.side_count; i++) {
        sl_q3_polygon face;
        sl_q3_hull_face(map, &face, planes, solid.side_count, i);
        extend_bounds(&solid, &face);
    }
    SL_APPEND(builder->error, builder->solids, solid);
}

static int compare_spans(const void *left, const void *right) {
    const q3_span *a = left;
    const q3_span *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    return (a->solid > b->solid) - (a->solid < b->solid);
}

static void sort_spans(brush_builder *builder) {
    size_t count = builder->solids.count;
    if (count == 0 || !sl_allocated(builder->error, SL_RESERVE(builder->spans, count))) {
        return;
    }
    q3_span *spans = builder->spans.items;
    for (size_t i = 0; i < count; i++) {
        const q3_solid *solid = &builder->solids.items[i];
        spans[i] = (q3_span){solid->min.x, solid};
    }
    builder->spans.count = count;
    qsort(spans, count, sizeof *spans, compare_spans);
}

static bool touch(const q3_solid *a, const q3_solid *b) {
    return a->min.x <= b->max.x + SL_Q3_EPSILON && b->min.x <= a->max.x + SL_Q3_EPSILON &&
           a->min.y <= b->max.y + SL_Q3_EPSILON && b->min.y <= a->max.y + SL_Q3_EPSILON &&
           a->min.z <= b->max.z + SL_Q3_EPSILON && b->min.z <= a->max.z + SL_Q3_EPSILON;
}

/* A query may leave out a layer, so only the solid layer buries the faces of another. */
static void find_neighbours(brush_builder *builder, const q3_solid *solid) {
    sl_q3_layer layer = sl_q3_layer_of(solid->contents, solid->has_sky, solid->drawn);
    size_t tested = 0;
    builder->neighbour_count = 0;
    for (; tested < builder->spans.count && builder->neighbour_count < MAX_NEIGHBOURS; tested++) {
        const q3_span *span = &builder->spans.items[tested];
        if (span->start > solid->max.x + SL_Q3_EPSILON) {
            break;
        }
        const q3_solid *other = span->solid;
        if (other != solid && touch(solid, other)) {
            sl_q3_layer other_layer = sl_q3_layer_of(other->contents, other->has_sky, other->drawn);
            if (other_layer == SL_Q3_SOLID || other_layer == layer) {
                builder->neighbours[builder->neighbour_count++] = other;
            }
        }
    }
    sl_q3_spend(builder->map, tested / 16);
}

/* Whether the solid may hold some of the space just in front of the face. */
static bool may_cover(brush_builder *builder, const q3_solid *solid, const sl_q3_polygon *face,
                      sl_vec3 normal) {
    for (size_t i = 0; i < solid->side_count; i++) {
        sl_plane plane = builder->planes.items[solid->first_side + i];
        sl_side side = sl_polygon_side(face->vertices, face->count, plane, SL_Q3_EPSILON);
        builder->burial_steps_left--;
        if (side == SL_SIDE_FRONT || (side == SL_SIDE_ON && sl_dot(plane.normal, normal) > -0.99)) {
            return false;
        }
    }
    return true;
}

/* Cuts away the first neighbour that reaches the face, and asks the same of each piece left. */
static bool is_buried(brush_builder *builder, const sl_q3_polygon *face, sl_vec3 normal,
                      size_t neighbour, int depth) {
    while (neighbour < builder->neighbour_count &&
           !may_cover(builder, builder->neighbours[neighbour], face, normal)) {
        neighbour++;
    }
    if (neighbour == builder->neighbour_count || depth == MAX_BURIAL_DEPTH ||
        builder->burial_steps_left < 0) {
        return false;
    }
    const q3_solid *solid = builder->neighbours[neighbour];
    sl_q3_polygon inside;
    sl_q3_polygon outside;
    for (size_t i = 0; i < solid->side_count; i++) {
        sl_plane plane = builder->planes.items[solid->first_side + i];
        if (sl_polygon_side(face->vertices, face->count, plane, SL_Q3_EPSILON) & SL_SIDE_FRONT) {
            sl_q3_polygon_clip(builder->map, &outside, face, sl_plane_flip(plane), SL_Q3_EPSILON);
            if (!is_buried(builder, &outside, normal, neighbour + 1, depth + 1)) {
                return false;
            }
            sl_q3_polygon_clip(builder->map, &inside, face, plane, SL_Q3_EPSILON);
            face = &inside;
        }
    }
    return true;
}

/* Recovers the corner that the designer drew, so that brushes that share it agree exactly. */
static sl_vec3 snap_to_grid(sl_vec3 point) {
    sl_vec3 scaled = sl_scale(point, GRID_PER_UNIT);
    sl_vec3 snapped =
        sl_scale((sl_vec3){round(scaled.x), round(scaled.y), round(scaled.z)}, 1.0 / GRID_PER_UNIT);
    return sl_largest_coordinate(sl_sub(snapped, point)) <= SL_Q3_EPSILON ? snapped : point;
}

/* The brush's vertex at the point, which is added if there is none from `first` onward. */
static uint32_t weld(sl_q3_map *map, sl_vertices *vertices, size_t first, sl_vec3 point) {
    size_t count = vertices->count / 3;
    point = snap_to_grid(point);
    sl_q3_spend(map, (count - first) / 8);
    for (size_t i = first; i < count; i++) {
        sl_vec3 offset = sl_sub(sl_vec3_load(vertices->items + 3 * i), point);
        if (sl_largest_coordinate(offset) <= WELD_DISTANCE) {
            return (uint32_t)i;
        }
    }
    sl_vertices_add(&map->draft->error, vertices, point);
    return (uint32_t)count;
}

/* Gives the vertices of a face, and their number. That is 0 if welding has left it no area. */
static size_t weld_face(sl_q3_map *map, sl_vertices *vertices, size_t first_vertex,
                        const sl_q3_polygon *face, uint32_t corners[SL_MAX_PORTAL_VERTICES]) {
    size_t count = 0;
    for (size_t i = 0; i < face->count; i++) {
        uint32_t corner = weld(map, vertices, first_vertex, face->vertices[i]);
        if (count == 0 || (corner != corners[count - 1] && corner != corners[0])) {
            corners[count++] = corner;
        }
    }
    return count >= 3 && sl_q3_spend(map, (count - 2) * SL_Q3_STEPS_PER_TRIANGLE) ? count : 0;
}

static void add_face(brush_builder *builder, const q3_solid *solid, const sl_q3_shader *shader,
                     const sl_q3_polygon *face, size_t first_vertex) {
    uint32_t corners[SL_MAX_PORTAL_VERTICES];
    size_t count =
        weld_face(builder->map, &builder->geometry->vertices, first_vertex, face, corners);
    if (count == 0) {
        return;
    }
    /* The undrawn back of a sky brush is sky too, or leaving out that layer would open nothing. */
    bool sky = solid->has_sky && shader->surface_flags & (SL_Q3_SURFACE_SKY | SL_Q3_SURFACE_NODRAW);
    sl_q3_layer layer = sl_q3_layer_of(solid->contents, sky, solid->drawn);
    sl_faces *faces = &builder->geometry->faces[layer];
    size_t first = sl_faces_count(faces);
    sl_faces_add(builder->error, faces, builder->geometry->vertices.items, corners, count,
                 sl_draft_surface(builder->map->draft, shader->name));
    /* The backs of faces are not drawn, so a player who sees into a brush sees through it. */
    if (layer == SL_Q3_SOLID && solid->see_through) {
        sl_faces_mark_translucent(builder->error, faces, first);
    }
}

static void add_faces(brush_builder *builder, const q3_solid *solid) {
    sl_q3_map *map = builder->map;
    size_t first_vertex = builder->geometry->vertices.count / 3;
    find_neighbours(builder, solid);
    for (size_t i = 0; i < solid->side_count; i++) {
        const sl_plane *planes = builder->planes.items + solid->first_side;
        sl_q3_polygon face;
        sl_q3_hull_face(map, &face, planes, solid->side_count, i);
        builder->burial_steps_left = MAX_BURIAL_STEPS;
        if (face.count > 0 && !is_buried(builder, &face, planes[i].normal, 0, 0)) {
            add_face(builder, solid, &map->shaders[builder->shaders.items[solid->first_side + i]],
                     &face, first_vertex);
        }
        sl_q3_spend(map, (uint64_t)(MAX_BURIAL_STEPS - builder->burial_steps_left));
    }
}

static void list_brush(brush_builder *builder, const q3_solid *solid) {
    sl_q3_layer layer = sl_q3_layer_of(solid->contents, solid->has_sky, solid->drawn);
    sl_q3_brush_list *list = &builder->geometry->brushes[layer];
    sl_box bounds;
    sl_vec3_store(bounds.min, solid->min);
    sl_vec3_store(bounds.max, solid->max);
    if (!(solid->min.x <= solid->max.x)) {
        return;
    }
    SL_APPEND(builder->error, list->bounds, bounds);
    SL_APPEND(builder->error, list->plane_counts, (uint32_t)solid->side_count);
    for (size_t i = 0; i < solid->side_count; i++) {
        SL_APPEND(builder->error, list->planes, builder->planes.items[solid->first_side + i]);
    }
}

void sl_q3_add_brushes(sl_q3_map *map, sl_q3_geometry *geometry, sl_q3_run brushes) {
    brush_builder builder = {.map = map, .error = &map->draft->error, .geometry = geometry};
    for (size_t i = 0; i < brushes.count && sl_q3_spend(map, 1); i++) {
        const sl_q3_brush *brush = &map->brushes[brushes.first + i];
        if (sl_q3_collides(&map->shaders[brush->shader])) {
            add_solid(&builder, brush);
        }
    }
    sort_spans(&builder);
    for (size_t i = 0; i < builder.solids.count && sl_ok(builder.error); i++) {
        add_faces(&builder, &builder.solids.items[i]);
        list_brush(&builder, &builder.solids.items[i]);
    }
    free(builder.solids.items);
    free(builder.planes.items);
    free(builder.shaders.items);
    free(builder.spans.items);
}

void sl_q3_add_hull(sl_q3_map *map, sl_vertices *vertices, sl_faces *faces,
                    const sl_q3_brush *brush) {
    sl_plane planes[SL_Q3_MAX_BRUSH_SIDES];
    bool bounding[SL_Q3_MAX_BRUSH_SIDES];
    if (!find_sides(map, brush, planes, bounding)) {
        return;
    }
    size_t side_count = 0;
    for (size_t i = 0; i < brush->sides.count; i++) {
        planes[side_count] = planes[i];
        side_count += bounding[i];
    }
    size_t first_vertex = vertices->count / 3;
    for (size_t i = 0; i < side_count; i++) {
        sl_q3_polygon face;
        uint32_t corners[SL_MAX_PORTAL_VERTICES];
        sl_q3_hull_face(map, &face, planes, side_count, i);
        size_t count = weld_face(map, vertices, first_vertex, &face, corners);
        if (count > 0) {
            sl_faces_add(&map->draft->error, faces, vertices->items, corners, count, 0);
        }
    }
}
