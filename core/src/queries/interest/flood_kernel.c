/* Floods an occluder mesh through a shaft, as shaft.h describes. Nothing here fuses a multiply with
 * an add, so every vector path gives the same bits. */
#include "queries/interest/shaft.h"

enum {
    MAX_POLYGONS = 96,
    MAX_BORDER = 512,
    /* Once it has a proof, a flood takes up to this many more polygons to gain slack. */
    MAX_EXTRA_POLYGONS = 3,
    MAX_PLACED_EDGES = 256, /* A mover's polygon with more hides nothing. */
};

/* Everything is relative to the eye's centre, which keeps its digits far from the origin. */
typedef struct shaft_planes {
    sl_float4 origin;
    sl_region eye, body;
    sl_float4 direction; /* Of unit length. */
    float length;
    sl_float4 frame[2];
    /* Four planes with unit normals hold both regions, and so the shaft. They face along +frame[0],
     * -frame[0], +frame[1] and -frame[1]. A lane is a plane. */
    sl_float4 normals[3], offsets;
    float error; /* Of any distance, besides what the size of a polygon adds. */
} shaft_planes;

/* How far the region reaches from the origin along each of four directions. */
WIDE_INLINE sl_float4 supports(const sl_region *region, const sl_float4 n[3]) {
    sl_float4 reach =
        sl_float4_abs(n[0] * region->sweep[0] + n[1] * region->sweep[1] + n[2] * region->sweep[2]);
    for (int axis = 0; axis < 3; axis++) {
        reach += n[axis] * region->center[axis] + sl_float4_abs(n[axis]) * region->half_size[axis];
    }
    return reach;
}

WIDE_INLINE void shaft_begin(shaft_planes *self, const sl_region *eye, const sl_region *body,
                             sl_axis up) {
    self->origin = eye->center;
    self->eye = (sl_region){{0}, eye->half_size, eye->sweep};
    self->body = (sl_region){body->center - eye->center, body->half_size, body->sweep};
    self->length = sqrtf(sl_float4_dot(self->body.center, self->body.center));
    float inverse_length = 1 / self->length;
    self->direction = self->body.center * inverse_length;
    sl_frame_around(self->direction, up, self->frame);
    sl_float4 *n = self->normals;
    for (int axis = 0; axis < 3; axis++) {
        n[axis] = (sl_float4){self->frame[0][axis], -self->frame[0][axis], self->frame[1][axis],
                              -self->frame[1][axis]};
    }
    /* Each pass tilts the planes toward touching both regions. Any tilt is safe. */
    for (int pass = 0; pass < 2; pass++) {
        sl_float4 tilt = (supports(&self->eye, n) - supports(&self->body, n)) * inverse_length;
        for (int axis = 0; axis < 3; axis++) {
            n[axis] += tilt * self->direction[axis];
        }
    }
    sl_float4 scale = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
    for (int lane = 0; lane < 4; lane++) {
        scale[lane] = 1 / sqrtf(scale[lane]);
    }
    for (int axis = 0; axis < 3; axis++) {
        n[axis] *= scale;
    }
    sl_float4 near = supports(&self->eye, n);
    sl_float4 far = supports(&self->body, n);
    for (int lane = 0; lane < 4; lane++) {
        self->offsets[lane] = sl_maxf(near[lane], far[lane]);
    }
    /* The first term also keeps an end from lying on a plane, as sight defines that. */
    self->error = 0x1p-20F * sl_float4_largest(sl_float4_abs(self->origin)) +
                  0x1p-18F * (self->length +
                              sl_float4_largest(sl_region_extent(eye) + sl_region_extent(body)));
}

/* An edge of a polygon in the set, whose neighbour is not. */
typedef struct border_edge {
    float clearance; /* Its distance from the shaft, or less. */
    int32_t neighbor;
} border_edge;

typedef struct flood {
    shaft_planes shaft;
    int32_t members[MAX_POLYGONS];
    size_t member_count;
    border_edge border[MAX_BORDER];
    size_t border_count;
    float limit; /* No more polygons can raise the slack over this. */
    bool odd;
    int32_t crossed; /* The first member that the central line crosses. */
} flood;

WIDE_INLINE wide along(wide3 point, float x, float y, float z) {
    return point.x * x + point.y * y + point.z * z;
}

WIDE_INLINE wide pick(wide_int first, wide a, wide b) {
    return (wide)((first & (wide_int)a) | (~first & (wide_int)b));
}

/* Gives a lower bound on each edge's distance from the shaft. Returns a bit for each edge that a
 * half-line from the central line along frame[0] crosses. That bit is the same for either direction
 * of an edge, so the edges inside the set cancel. */
WIDE_INLINE uint32_t test_edges(const shaft_planes *self, const wide3 ends[2], wide *clearances) {
    wide x[2];
    wide y[2];
    wide distances[4][2];
    for (int end = 0; end < 2; end++) {
        x[end] = along(ends[end], self->frame[0][0], self->frame[0][1], self->frame[0][2]);
        y[end] = along(ends[end], self->frame[1][0], self->frame[1][1], self->frame[1][2]);
        for (int i = 0; i < 4; i++) {
            distances[i][end] =
                along(ends[end], self->normals[0][i], self->normals[1][i], self->normals[2][i]) -
                self->offsets[i];
        }
    }
    wide turn = x[0] * y[1] - x[1] * y[0];
    wide_int right = (wide_int)turn ^ ((wide_int)(y[1] - y[0]) & INT32_MIN);
    wide_int above = (wide_int)turn ^ ((wide_int)(x[0] - x[1]) & INT32_MIN);
    /* An edge that passes a corner of the shaft is outside a blend of the corner's two planes. */
    wide a[2];
    wide b[2];
    for (int end = 0; end < 2; end++) {
        a[end] = pick(right >= 0, distances[0][end], distances[1][end]);
        b[end] = pick(above >= 0, distances[2][end], distances[3][end]);
    }
    wide rise_a = wide_abs(a[1] - a[0]);
    wide rise_b = wide_abs(b[1] - b[0]);
    wide share = rise_b / (rise_a + rise_b + 0x1p-100F);
    wide best = wide_min(b[0] + share * (a[0] - b[0]), b[1] + share * (a[1] - b[1]));
    for (int i = 0; i < 4; i++) {
        best = wide_max(best, wide_min(distances[i][0], distances[i][1]));
    }
    *clearances = best;
    wide zero = wide_splat(0);
    return (wide_at_most(y[0], zero) ^ wide_at_most(y[1], zero)) & ~wide_at_most((wide)right, zero);
}

/* The polygon's least distance from the region, or less. */
WIDE_INLINE float gap_to(const sl_region *region, sl_float4 center, sl_float4 half_size,
                         sl_float4 normal, float height) {
    float reach = sl_float4_dot(sl_float4_abs(normal), region->half_size) +
                  fabsf(sl_float4_dot(normal, region->sweep));
    return sl_maxf(height - reach, sl_float4_largest(sl_float4_abs(center - region->center) -
                                                     half_size - sl_region_extent(region)));
}

WIDE_INLINE bool is_member(const flood *self, int32_t polygon) {
    bool found = false;
    for (size_t i = 0; i < self->member_count; i++) {
        found |= self->members[i] == polygon;
    }
    return found;
}

/* Adds the polygon's edges to the border. Returns whether the endless central line crosses it. */
WIDE_INLINE bool add_edges(flood *self, const float *rows, size_t count, float error) {
    uint32_t crossings = 0;
    for (size_t first = 0; first < count && self->limit > 0; first += WIDE_LANES) {
        wide3 ends[2];
        for (size_t end = 0; end < 2; end++) {
            const float *x = rows + 3 * end * count + first;
            ends[end] = (wide3){wide_load(x) - self->shaft.origin[0],
                                wide_load(x + count) - self->shaft.origin[1],
                                wide_load(x + 2 * count) - self->shaft.origin[2]};
        }
        wide clearances;
        uint32_t real = wide_first_lanes(count - first);
        crossings ^= test_edges(&self->shaft, ends, &clearances) & real;
        clearances -= error;
        wide_int neighbors = (wide_int)wide_load(rows + SL_EDGE_NEIGHBOR * count + first);
        for (uint32_t near = ~wide_at_most(wide_splat(self->limit), clearances) & real; near != 0;
             near &= near - 1) {
            border_edge edge = {clearances[__builtin_ctz(near)], neighbors[__builtin_ctz(near)]};
            if (!(edge.clearance < self->limit) || is_member(self, edge.neighbor)) {
                continue;
            }
            if (edge.neighbor == SL_NONE || self->border_count == MAX_BORDER) {
                self->limit = edge.clearance;
            } else {
                self->border[self->border_count++] = edge;
            }
        }
    }
    return __builtin_parity(crossings);
}

WIDE_INLINE void add_polygon(flood *self, int32_t index, const sl_occluder_polygon *polygon,
                             const float *rows) {
    const shaft_planes *shaft = &self->shaft;
    sl_float4 center = sl_float4_load(polygon->center) - shaft->origin;
    sl_float4 half_size = sl_float4_load(polygon->half_size);
    sl_float4 normal = sl_float4_load(polygon->normal);
    float error = shaft->error + 0x1p-18F * sl_float4_largest(sl_float4_abs(center) + half_size);
    float plane = sl_float4_dot(normal, center) + polygon->offset;
    float eye_height = fabsf(plane) - polygon->thickness;
    float body_side = plane - sl_float4_dot(normal, shaft->body.center);
    float body_height = fabsf(body_side) - polygon->thickness;
    float gap = sl_minf(gap_to(&shaft->eye, center, half_size, normal, eye_height),
                        gap_to(&shaft->body, center, half_size, normal, body_height));
    self->limit = sl_minf(self->limit, gap - error);

    /* A crossing of the endless line counts only between the two centres. */
    bool between = (plane < 0) != (body_side < 0);
    if (sl_minf(eye_height, body_height) <= error) {
        float depth = sl_float4_dot(center, shaft->direction);
        float reach = sl_float4_dot(half_size, sl_float4_abs(shaft->direction)) + error;
        between = true;
        self->limit = depth > reach && depth + reach < shaft->length ? self->limit : 0;
    }
    self->members[self->member_count++] = index;
    if (add_edges(self, rows, polygon->edge_count, error) && between) {
        self->odd = !self->odd;
        self->crossed = self->crossed == SL_NONE ? index : self->crossed;
    }
}

/* Drops the edges that lead to the newest member. Returns the nearest of the rest. */
WIDE_INLINE border_edge nearest_border(flood *self) {
    border_edge nearest = {self->limit, SL_NONE};
    int32_t newest = self->members[self->member_count - 1];
    size_t kept = 0;
    for (size_t i = 0; i < self->border_count; i++) {
        border_edge edge = self->border[i];
        self->border[kept] = edge;
        kept += edge.neighbor != newest;
        nearest = edge.neighbor != newest && edge.clearance < nearest.clearance ? edge : nearest;
    }
    self->border_count = kept;
    return nearest;
}

/* A mover's polygon, in world space. Returns false if it has too many edges. */
static bool place_polygon(const sl_placement *placement, sl_occluder_polygon *polygon,
                          const float *given,
                          float rows[SL_EDGE_ROWS * MAX_PLACED_EDGES + SL_EDGE_PADDING]) {
    size_t count = polygon->edge_count;
    if (count > MAX_PLACED_EDGES) {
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
    return true;
}

WIDE_INLINE bool counts(const sl_occluder_filter *filter, const sl_occluder_polygon *polygon) {
    if (polygon->kind == SL_OCCLUDER_DOOR) {
        return sl_sparse_set_has(filter->shut_doors, (uint32_t)polygon->owner);
    }
    return (polygon->layers & filter->layers) &&
           (polygon->kind == SL_OCCLUDER_FIXED ||
            sl_mover_set_find(&filter->context->state->movers, polygon->owner, 0) == SL_NONE);
}

/* With a placement, the mesh is a mover's. */
WIDE_INLINE sl_proof run(flood *self, const sl_occluder_filter *filter,
                         const sl_occluder_mesh *mesh, const sl_placement *placement,
                         sl_occluder start, int64_t *budget) {
    sl_proof best = {0, false, start};
    bool lasts = !placement;
    self->member_count = self->border_count = 0;
    self->limit = self->shaft.length;
    self->odd = false;
    self->crossed = SL_NONE;
    for (int32_t next = start.polygon, extra = 0; self->member_count < MAX_POLYGONS;) {
        const sl_occluder_polygon *polygon = &mesh->polygons[next];
        const float *rows = mesh->edges + (size_t)SL_EDGE_ROWS * polygon->first_edge;
        lasts &= polygon->kind == SL_OCCLUDER_FIXED;
        if (!counts(filter, polygon) || (best.lasts && !lasts)) {
            break;
        }
        --*budget;
        if (placement) {
            sl_occluder_polygon placed = *polygon;
            float placed_rows[SL_EDGE_ROWS * MAX_PLACED_EDGES + SL_EDGE_PADDING];
            if (!place_polygon(placement, &placed, rows, placed_rows)) {
                break;
            }
            add_polygon(self, next, &placed, placed_rows);
        } else {
            add_polygon(self, next, polygon, rows);
        }
        border_edge nearest = nearest_border(self);
        if (self->odd && nearest.clearance > best.slack) {
            best = (sl_proof){nearest.clearance, lasts, {start.slot, self->crossed}};
        }
        bool closed = nearest.clearance > 0;
        if (nearest.neighbor == SL_NONE || self->limit <= best.slack ||
            (closed && (!self->odd || !lasts || extra++ == MAX_EXTRA_POLYGONS ||
                        16 * best.slack > self->shaft.length))) {
            break;
        }
        next = nearest.neighbor;
    }
    return best;
}

/* Moving an occluder is the same as moving both regions the other way. */
static sl_proof flood_mover(flood *self, const sl_occluder_filter *filter, sl_region eye,
                            sl_region body, sl_occluder start, int64_t *budget) {
    const sl_world_data *world = filter->context->world;
    const sl_mover *mover = sl_state_mover(filter->context->state, start.slot);
    const sl_occluder_mesh *mesh = sl_occluders_of(mover->placed.mesh);
    sl_placement placement = sl_placed_mesh_to_world(&mover->placed);
    double stretch = sl_placement_stretch(&placement);
    sl_float4 travel = sl_float4_load(mover->velocity) * (filter->lookahead / 2);
    for (int i = 0; i < 2; i++) {
        sl_region *region = i == 0 ? &eye : &body;
        region->center -= travel;
        region->half_size += sl_float4_abs(travel) + 0x1p-22F * sl_float4_abs(region->center);
    }
    if (mesh->widest_seam * stretch > world->description.tolerance ||
        !sl_regions_are_apart(&eye, &body)) {
        return (sl_proof){0, false, start};
    }
    shaft_begin(&self->shaft, &eye, &body, world->description.up);
    self->shaft.error +=
        (float)((mesh->widest_seam + 0x1p-20 * sl_box_size(&mover->placed.mesh->bounds)) *
                stretch) +
        0x1p-20F * sl_box_size(&mover->placed.bounds);
    return run(self, filter, mesh, &placement, start, budget);
}

sl_proof WIDE_NAME(sl_flood)(const sl_occluder_filter *filter, const sl_region *eye,
                             const sl_region *body, sl_occluder start, int64_t *budget) {
    flood self;
    if (start.slot != SL_NONE) {
        return flood_mover(&self, filter, *eye, *body, start, budget);
    }
    const sl_world_data *world = filter->context->world;
    const sl_occluder_mesh *mesh = sl_occluders_of(&world->mesh);
    shaft_begin(&self.shaft, eye, body, world->description.up);
    self.shaft.error += mesh->widest_seam;
    return run(&self, filter, mesh, NULL, start, budget);
}
