#include "queries/interest/parts.h"
#include "queries/interest/shaft_tests.h"

WIDE_INLINE wide_int lanes_of(uint32_t parts, size_t first) {
    return ((int32_t)(parts >> first) & (1 << wide_lane_numbers())) != 0;
}

/* Tests one edge against all parts. It becomes a near edge, or else limits the polygon. */
WIDE_INLINE uint32_t add_edge(sl_parts *self, const float *column, size_t stride,
                              const polygon_test *wholes, wide *limits) {
    wide3 ends[2];
    for (size_t end = 0; end < 2; end++) {
        const float *x = column + 3 * end * stride;
        ends[end] = (wide3){wide_splat(x[0]), wide_splat(x[stride]), wide_splat(x[2 * stride])};
    }
    sl_near_edge *edge = &self->edges[self->edge_count];
    uint32_t crossed = 0;
    uint32_t touched = 0;
    for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
        edge_test test = test_edge((shaft_lanes){&self->shafts, first, false}, ends);
        wide clearances = test.clearance - wholes[first / WIDE_LANES].edge_error;
        memcpy(edge->clearances + first, &clearances, sizeof clearances);
        crossed |= test.crossed << first;
        touched |= wide_at_most(clearances, wide_splat(0)) << first;
    }
    memcpy(&edge->neighbor, column + SL_EDGE_NEIGHBOR * stride, sizeof edge->neighbor);
    edge->tested_neighbor = SL_NONE;
    edge->touched = touched;
    bool is_kept =
        (touched != 0) & (edge->neighbor != SL_NONE) & (self->edge_count + 1 < SL_PARTS_MAX_EDGES);
    wide least = wide_splat(is_kept ? INFINITY : 0);
    for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
        wide *limit = &limits[first / WIDE_LANES];
        *limit = wide_min(*limit, wide_max(wide_load(edge->clearances + first), least));
    }
    self->edge_count += is_kept;
    return crossed;
}

static void bound_heights(sl_parts *self) {
    shaft_lanes whole = {self->whole, self->whole_lane, true};
    wide most[4] = {0};
    for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
        shaft_lanes parts = {&self->shafts, first, false};
        wide3 above = row3(parts, SL_SHAFT_ABOVE);
        wide3 tilt = abs3(wide3_sub(above, row3(whole, SL_SHAFT_ABOVE)));
        wide shift =
            dot(above, wide3_sub(row3(parts, SL_SHAFT_ORIGIN), row3(whole, SL_SHAFT_ORIGIN)));
        const wide changes[4] = {tilt.x, tilt.y, tilt.z, wide_abs(shift)};
        for (int i = 0; i < 4; i++) {
            most[i] = wide_max(most[i], changes[i]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        self->height_tilt[axis] = 0x1p-18F - wide_least(-most[axis]);
    }
    self->height_shift = row(whole, SL_SHAFT_ERROR)[0] - wide_least(-most[3]);
}

/* A bit for each edge that is outside the whole shaft, and is above or below every part's central
 * line. Such an edge only lowers the limit. */
WIDE_INLINE uint32_t skip_edges(const sl_parts *self, const wide3 ends[2], uint32_t real,
                                float error, wide *limit) {
    shaft_lanes whole = {self->whole, self->whole_lane, true};
    edge_test test = test_edge(whole, ends);
    wide_int over = ~(wide_int){0};
    wide_int under = over;
    for (int end = 0; end < 2; end++) {
        wide3 offset = abs3(wide3_sub(ends[end], row3(whole, SL_SHAFT_ORIGIN)));
        wide doubt = dot(offset, wide3_splat(self->height_tilt)) + self->height_shift;
        over &= test.heights[end] > doubt;
        under &= test.heights[end] < -doubt;
    }
    wide clearances = test.clearance - error;
    wide_int skipped = (over | under) & (clearances > 0) & lanes_of(real, 0);
    *limit = pick(skipped, wide_min(*limit, clearances), *limit);
    return wide_shares(&skipped, 1);
}

/* Without a polygon, it counts for no part. */
static void add_polygon(const sl_occluder_filter *filter, sl_parts *self, int32_t id,
                        const sl_occluder_polygon *polygon, const float *rows) {
    self->polygon_ids[self->polygon_count] = id;
    sl_tested_polygon *tested = &self->polygons[self->polygon_count++];
    *tested = (sl_tested_polygon){.first_edge = (uint32_t)self->edge_count,
                                  .end_edge = (uint32_t)self->edge_count,
                                  .is_fixed = polygon && polygon->kind == SL_OCCLUDER_FIXED};
    if (!polygon || !sl_polygon_counts(filter, polygon)) {
        return;
    }
    polygon_test wholes[SL_SHAFT_LANES / WIDE_LANES];
    wide limits[SL_SHAFT_LANES / WIDE_LANES];
    uint32_t between = 0;
    for (size_t first = 0, i = 0; first < SL_SHAFT_LANES; first += WIDE_LANES, i++) {
        wholes[i] = test_polygon((shaft_lanes){&self->shafts, first, false}, polygon);
        limits[i] = wholes[i].gap;
        between |= wholes[i].between << first;
    }
    uint32_t crossed = 0;
    size_t count = polygon->edge_count;
    wide far = wide_splat(INFINITY);
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        wide3 ends[2];
        load_edges(rows, count, first, ends);
        uint32_t left = wide_first_lanes(count - first);
        left ^= skip_edges(self, ends, left, wholes[0].edge_error[0], &far);
        for (; left != 0; left &= left - 1) {
            crossed ^= add_edge(self, rows + first + __builtin_ctz(left), count, wholes, limits);
        }
    }
    far = wide_splat(wide_least(far));
    for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
        limits[first / WIDE_LANES] = wide_min(limits[first / WIDE_LANES], far);
        tested->usable |= (wide_at_most(limits[first / WIDE_LANES], wide_splat(0)) ^ WIDE_ALL)
                          << first;
    }
    memcpy(tested->limits, limits, sizeof limits);
    tested->crossed = crossed & between;
    tested->end_edge = (uint32_t)self->edge_count;
}

static void add_patch(const sl_occluder_filter *filter, sl_parts *self, int32_t id) {
    sl_occluder_polygon patch;
    float rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING];
    add_polygon(filter, self, id, sl_make_patch(&self->patches, id, &patch, rows) ? &patch : NULL,
                rows);
}

/* SL_NONE if there is no room. */
static int32_t find_or_test(const sl_occluder_filter *filter, sl_parts *self, int32_t id) {
    int32_t found = SL_NONE;
    for (size_t i = 0; i < self->polygon_count; i++) {
        found = self->polygon_ids[i] == id ? (int32_t)i : found;
    }
    if (found == SL_NONE && self->polygon_count < SL_PARTS_MAX_POLYGONS) {
        found = (int32_t)self->polygon_count;
        const sl_occluder_mesh *mesh = sl_occluders_of(&filter->context->world->mesh);
        if (id < SL_NONE) {
            add_patch(filter, self, id);
        } else {
            add_polygon(filter, self, id, &mesh->polygons[id],
                        mesh->edges + (size_t)SL_EDGE_ROWS * mesh->polygons[id].first_edge);
        }
    }
    return found;
}

/* Carries each part's flood across the edges that touch it, until its border is clear. Returns the
 * parts that have not failed. */
WIDE_INLINE uint32_t spread(const sl_occluder_filter *filter, sl_parts *self, size_t start) {
    uint32_t alive = self->polygons[start].members;
    uint64_t waiting = (uint64_t)1 << start;
    while (waiting != 0) {
        sl_tested_polygon *polygon = &self->polygons[__builtin_ctzll(waiting)];
        waiting &= waiting - 1;
        alive &= polygon->usable | ~polygon->members;
        uint32_t fresh = polygon->members & ~polygon->spread & alive;
        polygon->spread = polygon->members;
        for (size_t i = polygon->first_edge; fresh != 0 && i < polygon->end_edge; i++) {
            sl_near_edge *edge = &self->edges[i];
            uint32_t crossing = fresh & edge->touched;
            if (crossing == 0) {
                continue;
            }
            if (edge->tested_neighbor == SL_NONE) {
                edge->tested_neighbor = find_or_test(filter, self, edge->neighbor);
            }
            if (edge->tested_neighbor != SL_NONE) {
                uint32_t *members = &self->polygons[edge->tested_neighbor].members;
                waiting |= (uint64_t)((crossing & ~*members) != 0) << edge->tested_neighbor;
                *members |= crossing;
            }
        }
    }
    return alive;
}

/* Raises the slack of the parts that the flood blocks. */
WIDE_INLINE void settle(sl_parts *self, uint32_t alive) {
    uint32_t odd = 0;
    uint32_t changeable = 0;
    wide slacks[SL_SHAFT_LANES / WIDE_LANES];
    for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
        slacks[first / WIDE_LANES] = wide_splat(INFINITY);
    }
    for (size_t i = 0; i < self->polygon_count; i++) {
        const sl_tested_polygon *polygon = &self->polygons[i];
        uint32_t members = polygon->members & alive;
        if (members == 0) {
            continue;
        }
        odd ^= members & polygon->crossed;
        changeable |= polygon->is_fixed ? 0 : members;
        for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
            wide own = wide_load(polygon->limits + first);
            for (size_t j = polygon->first_edge; j < polygon->end_edge; j++) {
                const sl_near_edge *edge = &self->edges[j];
                uint32_t inner = edge->tested_neighbor == SL_NONE
                                     ? 0
                                     : self->polygons[edge->tested_neighbor].members;
                own = pick(lanes_of(inner, first), own,
                           wide_min(own, wide_load(edge->clearances + first)));
            }
            wide *slack = &slacks[first / WIDE_LANES];
            *slack = pick(lanes_of(members, first), wide_min(*slack, own), *slack);
        }
    }
    for (size_t first = 0; first < SL_SHAFT_LANES; first += WIDE_LANES) {
        wide best = wide_load(self->slacks + first);
        best = pick(lanes_of(odd, first), wide_max(best, slacks[first / WIDE_LANES]), best);
        memcpy(self->slacks + first, &best, sizeof best);
        self->blocked |= (wide_at_most(best, wide_splat(0)) ^ WIDE_ALL) << first;
    }
    self->lasts &= (odd & changeable & self->blocked) == 0;
}

/* For the parts that are not yet blocked, and have not tried it. */
WIDE_INLINE void flood_from(const sl_occluder_filter *filter, sl_parts *self, size_t start) {
    const sl_tested_polygon *first = &self->polygons[start];
    uint32_t parts = first->crossed & first->usable & ~first->flooded & ~self->blocked;
    if (parts == 0) {
        return;
    }
    uint32_t before = self->blocked;
    for (size_t i = 0; i < self->polygon_count; i++) {
        self->polygons[i].members = self->polygons[i].spread = 0;
    }
    self->polygons[start].members = parts;
    settle(self, spread(filter, self, start));
    for (size_t i = 0; i < self->polygon_count; i++) {
        self->polygons[i].flooded |= self->polygons[i].members;
    }
    /* A patch's number means nothing to a later search. */
    if (self->blocked != before && self->seeds.count < SL_MAX_SEEDS &&
        self->polygon_ids[start] >= 0) {
        self->seeds.polygons[self->seeds.count++] = self->polygon_ids[start];
    }
}

void WIDE_NAME(sl_flood_parts)(const sl_occluder_filter *filter, sl_parts *parts, int32_t polygon) {
    size_t known = parts->polygon_count;
    if (known == 0) {
        bound_heights(parts);
    }
    int32_t start = find_or_test(filter, parts, polygon);
    if (start == SL_NONE) {
        return;
    }
    flood_from(filter, parts, (size_t)start);
    for (size_t i = known; i < parts->polygon_count; i++) {
        flood_from(filter, parts, i);
    }
}
