#include "queries/interest/flood.h"
#include "queries/interest/shaft_tests.h"

enum {
    MAX_BORDER = 512,
    /* Once it has a proof, a flood takes up to this many more polygons to gain slack. */
    MAX_EXTRA_POLYGONS = 3,
};

/* Slack of this share of the shaft's length is not worth more polygons. */
static const float ample_share = 1.0F / 16;

typedef struct flood {
    sl_flooded *members;
    float limit; /* No more polygons can raise the slack over this. */
    float ample;
    bool odd;
    int32_t crossed; /* The first member that the central line crosses. */
    /* The members' edges that are nearer than `ample`, and lead to polygons that are no members. */
    size_t border_count;
    float *clearances;
    int32_t *neighbors;
} flood;

WIDE_INLINE void add_polygon(flood *self, shaft_lanes shaft, int32_t index,
                             const sl_occluder_polygon *polygon, const float *rows) {
    polygon_test whole = test_polygon(shaft, polygon);
    size_t count = polygon->edge_count;
    size_t room = MAX_BORDER - self->border_count;
    wide ample = wide_splat(count <= room ? self->ample : -INFINITY);
    wide limits = whole.gap;
    uint32_t crossings = 0;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        wide3 ends[2];
        load_edges(rows, count, first, ends);
        edge_test edges = test_edge(shaft, ends);
        wide clearances = edges.clearance - whole.edge_error;
        wide_int neighbors = (wide_int)wide_load(rows + SL_EDGE_NEIGHBOR * count + first);
        wide_int outer = wide_lane_numbers() < (int32_t)(count - first);
        for (size_t i = 0; i < self->members->count; i++) {
            outer &= neighbors != self->members->polygons[i];
        }
        wide_int open = outer & (neighbors != SL_NONE) & (clearances < ample);
        limits = pick(outer & ~open, wide_min(limits, clearances), limits);
        crossings ^= edges.crossed & wide_first_lanes(count - first);
        uint32_t kept = wide_shares(&open, 1);
        wide_keep(self->clearances + self->border_count, (wide_int)clearances, kept);
        self->border_count += wide_keep(self->neighbors + self->border_count, neighbors, kept);
    }
    self->limit = sl_minf(self->limit, wide_least(limits));
    self->members->polygons[self->members->count++] = index;
    bool crosses = (uint32_t)__builtin_parity(crossings) & whole.between;
    self->odd ^= crosses;
    self->crossed = crosses && self->crossed == SL_NONE ? index : self->crossed;
}

typedef struct border_edge {
    float clearance;
    int32_t neighbor;
} border_edge;

/* Drops the edges that lead to the newest member. Returns the nearest of the rest. */
WIDE_INLINE border_edge nearest_border(flood *self, int32_t newest) {
    border_edge nearest = {self->limit, SL_NONE};
    size_t kept = 0;
    for (size_t i = 0; i < self->border_count; i++) {
        border_edge edge = {self->clearances[i], self->neighbors[i]};
        self->clearances[kept] = edge.clearance;
        self->neighbors[kept] = edge.neighbor;
        kept += edge.neighbor != newest;
        edge.clearance = edge.neighbor != newest ? edge.clearance : INFINITY;
        nearest.neighbor = edge.clearance < nearest.clearance ? edge.neighbor : nearest.neighbor;
        nearest.clearance = sl_minf(edge.clearance, nearest.clearance);
    }
    self->border_count = kept;
    return nearest;
}

/* A placed mesh's polygon, in world space. Returns false if it has too many edges. */
static bool place_polygon(const sl_placement *placement, sl_axis up, sl_occluder_polygon *polygon,
                          const float *given,
                          float rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING]) {
    size_t count = polygon->edge_count;
    if (count > SL_MAX_PLACED_EDGES) {
        return false;
    }
    sl_vec3 normal = sl_normalize(sl_placement_normal(placement, sl_vec3_load(polygon->normal)));
    sl_vec3 center = sl_placement_point(placement, sl_vec3_load(polygon->center));
    sl_vec3 on_plane = sl_add(sl_vec3_load(polygon->center),
                              sl_scale(sl_vec3_load(polygon->normal), polygon->offset));
    for (size_t i = 0; i < 2 * count; i++) {
        size_t x = i / count * 3 * count + i % count;
        sl_vec3 placed = sl_placement_point(
            placement, (sl_vec3){given[x], given[x + count], given[x + 2 * count]});
        rows[x] = (float)placed.x;
        rows[x + count] = (float)placed.y;
        rows[x + 2 * count] = (float)placed.z;
    }
    memcpy(rows + SL_EDGE_NEIGHBOR * count, given + SL_EDGE_NEIGHBOR * count,
           (count + SL_EDGE_PADDING) * sizeof *rows);
    sl_vec3 half_size = sl_vec3_load(polygon->half_size);
    for (int axis = 0; axis < 3; axis++) {
        const double *row = &placement->rows[4 * axis];
        polygon->half_size[axis] =
            (float)sl_dot(sl_abs((sl_vec3){row[0], row[1], row[2]}), half_size);
    }
    polygon->offset =
        (float)sl_dot(normal, sl_sub(sl_placement_point(placement, on_plane), center));
    polygon->thickness = (float)(polygon->thickness * sl_placement_stretch(placement));
    sl_vec3_store(polygon->center, center);
    sl_vec3_store(polygon->normal, normal);
    polygon->height_weight = sl_height_weight(polygon->normal, up);
    return true;
}

/* Where a flood's polygons come from: a mesh, with a placement unless it is the static one, or else
 * the terrain. */
typedef struct polygon_source {
    const sl_occluder_mesh *mesh;
    const sl_placement *placement;
    sl_patches *patches;
} polygon_source;

/* `lasts` is false if an instance can change the source. */
WIDE_INLINE sl_proof run(const sl_occluder_filter *filter, shaft_lanes shaft, polygon_source source,
                         bool lasts, sl_occluder start, sl_flooded *members) {
    float clearances[MAX_BORDER + WIDE_LANES];
    int32_t neighbors[MAX_BORDER + WIDE_LANES];
    float length = row(shaft, SL_SHAFT_LENGTH)[0];
    flood self = {members, length, ample_share * length, false, SL_NONE, 0, clearances, neighbors};
    sl_proof best = {0, false, start};
    members->count = 0;
    for (int32_t next = start.polygon, extra = 0; members->count < SL_FLOOD_MAX_POLYGONS;) {
        sl_occluder_polygon made;
        float made_rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING];
        const sl_occluder_polygon *polygon = &made;
        const float *rows = made_rows;
        if (source.patches) {
            if (!sl_make_patch(source.patches, next, &made, made_rows)) {
                break;
            }
        } else {
            polygon = &source.mesh->polygons[next];
            rows = source.mesh->edges + (size_t)SL_EDGE_ROWS * polygon->first_edge;
        }
        lasts &= polygon->kind == SL_OCCLUDER_FIXED;
        if (!sl_polygon_counts(filter, polygon) || (best.lasts && !lasts)) {
            break;
        }
        if (source.placement) {
            made = *polygon;
            if (!place_polygon(source.placement, filter->context->world->description.up, &made,
                               rows, made_rows)) {
                break;
            }
            polygon = &made;
            rows = made_rows;
        }
        add_polygon(&self, shaft, next, polygon, rows);
        if (self.limit <= best.slack) {
            break;
        }
        border_edge nearest = nearest_border(&self, next);
        if (self.odd && nearest.clearance > best.slack) {
            best = (sl_proof){nearest.clearance, lasts, {start.slot, self.crossed}};
        }
        bool closed = nearest.clearance > 0;
        if (nearest.neighbor == SL_NONE ||
            (closed && (!self.odd || !lasts || extra++ == MAX_EXTRA_POLYGONS))) {
            break;
        }
        next = nearest.neighbor;
    }
    return best;
}

sl_proof WIDE_NAME(sl_flood)(const sl_occluder_filter *filter, const sl_shafts *shafts, size_t lane,
                             int32_t polygon, sl_flooded *flooded) {
    return run(filter, (shaft_lanes){shafts, lane, true},
               (polygon_source){.mesh = sl_occluders_of(&filter->context->world->mesh)}, true,
               (sl_occluder){SL_NONE, polygon}, flooded);
}

sl_proof WIDE_NAME(sl_flood_patches)(sl_patches *patches, const sl_shafts *shafts, size_t lane,
                                     int32_t patch, sl_flooded *flooded) {
    return run(patches->filter, (shaft_lanes){shafts, lane, true},
               (polygon_source){.patches = patches}, true, (sl_occluder){SL_NONE, patch}, flooded);
}

/* Moving an occluder is the same as moving both regions the other way. */
sl_proof WIDE_NAME(sl_flood_placed)(const sl_occluder_filter *filter, sl_region eye, sl_region body,
                                    sl_occluder start, sl_flooded *flooded) {
    const sl_world_data *world = filter->context->world;
    const sl_placed_mesh *placed = sl_slot_mesh(filter->context, start.slot);
    bool is_fixed = placed->kind == SL_PLACED_FIXED;
    const sl_occluder_mesh *mesh = sl_occluders_of(placed->mesh);
    sl_placement placement = sl_placed_mesh_to_world(placed);
    double stretch = sl_placement_stretch(&placement);
    sl_float4 travel = {0};
    if (!is_fixed) {
        travel = sl_float4_load(sl_state_mover(filter->context->state, start.slot)->velocity) *
                 (filter->lookahead / 2);
    }
    for (int i = 0; i < 2; i++) {
        sl_region *region = i == 0 ? &eye : &body;
        region->center -= travel;
        region->half_size += sl_float4_abs(travel) + 0x1p-22F * sl_float4_abs(region->center);
    }
    flooded->count = 0;
    if (mesh->widest_seam * stretch > world->description.tolerance ||
        !sl_regions_are_apart(&eye, &body)) {
        return (sl_proof){0, false, start};
    }
    float error =
        (float)((mesh->widest_seam + 0x1p-20 * sl_box_size(&placed->mesh->bounds)) * stretch) +
        0x1p-20F * sl_box_size(&placed->bounds);
    sl_shafts shafts;
    sl_shafts_put(&shafts, 0, &eye, &body);
    WIDE_NAME(sl_prepare_shafts)(&shafts, 1, world->description.up, error);
    return run(filter, (shaft_lanes){&shafts, 0, true}, (polygon_source){mesh, &placement, NULL},
               is_fixed && !(placed->flags & SL_OBJECT_MOVABLE), start, flooded);
}
