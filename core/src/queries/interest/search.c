#include "queries/interest/search.h"

#include "collide/ray_cast.h"
#include "math/crossing.h"
#include "queries/interest/flood.h"

enum {
    /* Sample lines are the central one, one along each corner of the shaft, and the central one of
     * each part. */
    FIRST_CORNER_LINE = 1,
    FIRST_PART_LINE = 5,
    PART_RENEWALS = 4,
    MAX_PAIR_UNITS = 600, /* Keeps one pair from using up a viewer's budget. */
    UNITS_FOR_PARTS = 3,  /* For a polygon that is tested against them all. */
    MAX_TRIED = 32,
};

/* A proof with slack of this share of the shaft's length ends a search. */
static const float enough_share = 1.0F / 16;

/* Dividing a shaft. */

/* Each halving moves a part's eye and body one way or the other by these steps. */
typedef struct division {
    sl_region regions[2]; /* With the sizes of a part, and the centres of the whole. */
    sl_float4 steps[SL_PART_HALVINGS][2];
} division;

/* Each time, it halves whichever of the regions' sides and sweeps looks widest along the shaft. */
static division divide(const sl_interest_pair *pair) {
    division made = {{*pair->eye, *pair->body}, {{{0}}}};
    sl_float4 direction = pair->body->center - pair->eye->center;
    float inverse = 1 / sl_float4_dot(direction, direction);
    float widths[8]; /* Squared. */
    for (int i = 0; i < 2; i++) {
        const sl_region *region = &made.regions[i];
        sl_float4 sides =
            region->half_size * region->half_size * (1 - direction * direction * inverse);
        float depth = sl_float4_dot(region->sweep, direction);
        sides[3] = sl_float4_dot(region->sweep, region->sweep) - depth * inverse * depth;
        memcpy(&widths[4 * i], &sides, sizeof sides);
    }
    for (int halving = 0; halving < SL_PART_HALVINGS; halving++) {
        int widest = 0;
        for (int i = 1; i < 8; i++) {
            widest = widths[i] > widths[widest] ? i : widest;
        }
        widths[widest] /= 4;
        sl_region *region = &made.regions[widest / 4];
        static const sl_float4 halves[4] = {{0.5F}, {0, 0.5F}, {0, 0, 0.5F}, {0}};
        sl_float4 of_size = region->half_size * halves[widest % 4];
        sl_float4 of_sweep = region->sweep * (widest % 4 == 3 ? 0.5F : 0);
        region->half_size -= of_size;
        region->sweep -= of_sweep;
        made.steps[halving][widest / 4] = of_size + of_sweep;
    }
    for (int i = 0; i < 2; i++) {
        const sl_region *whole = i == 0 ? pair->eye : pair->body;
        made.regions[i].half_size +=
            0x1p-22F * (sl_float4_abs(whole->center) + sl_region_extent(whole));
    }
    return made;
}

static inline sl_region region_of_part(const division *divided, size_t part, int end) {
    sl_float4 offset = {0};
    for (int i = 0; i < SL_PART_HALVINGS; i++) {
        offset += part >> i & 1 ? divided->steps[i][end] : -divided->steps[i][end];
    }
    sl_region region = divided->regions[end];
    region.center += offset;
    return region;
}

/* Sample lines. */

/* Just inside the region's farthest point in a direction, so as not to graze a floor. */
static sl_float4 extreme_point(const sl_region *region, sl_float4 direction) {
    sl_float4 offset = region->sweep * copysignf(1, sl_float4_dot(region->sweep, direction));
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] += copysignf(region->half_size[axis], direction[axis]);
    }
    return region->center + 0.98F * offset;
}

static void find_sample_line(const sl_interest_pair *pair, uint8_t line, sl_float4 ends[2]) {
    ends[0] = pair->eye->center;
    ends[1] = pair->body->center;
    if (line >= FIRST_PART_LINE) {
        division divided = divide(pair);
        for (int end = 0; end < 2; end++) {
            ends[end] = region_of_part(&divided, line - FIRST_PART_LINE, end).center;
        }
    } else if (line >= FIRST_CORNER_LINE) {
        sl_float4 d = ends[1] - ends[0];
        bool y_is_up = pair->filter->context->world->description.up == SL_AXIS_Y;
        sl_float4 side = y_is_up ? (sl_float4){-d[2], 0, d[0], 0} : (sl_float4){d[1], -d[0], 0, 0};
        sl_float4 above = y_is_up ? (sl_float4){0, 1, 0, 0} : (sl_float4){0, 0, 1, 0};
        above = above * sl_float4_dot(d, d) - d * sl_float4_dot(d, above);
        above /= sl_float4_largest(sl_float4_abs(d));
        d = side * (line % 2 ? 1.0F : -1.0F) + above * (line <= 2 ? 1.0F : -1.0F);
        ends[0] = extreme_point(pair->eye, d);
        ends[1] = extreme_point(pair->body, d);
    }
}

/* Returns whether to go on along the line. */
typedef bool occluder_visitor(void *data, sl_occluder occluder, sl_face face);

/* One line's way through the occluders. */
typedef struct line_search {
    const sl_interest_pair *pair;
    sl_ray_cast cast;
    occluder_visitor *visit;
    void *data;
    bool blocked;
} line_search;

static sl_occluder fixed_occluder_of(const sl_world_data *world, sl_face face) {
    if (!sl_flags_are_opaque(face.placed->flags)) {
        return (sl_occluder){SL_NONE, SL_NONE};
    }
    int32_t index = (int32_t)(face.placed - world->fixed.meshes);
    if (face.placed->mesh->heights) {
        bool hides = !sl_mesh_is_translucent(face.placed->mesh, face.triangle);
        return (sl_occluder){sl_fixed_slot(index), hides ? face.triangle : SL_NONE};
    }
    const sl_occluder_mesh *whole = sl_occluders_of(&world->mesh);
    int32_t first = world->welded.firsts[index];
    return first != SL_NONE
               ? (sl_occluder){SL_NONE, whole->polygon_of[first + face.triangle]}
               : (sl_occluder){sl_fixed_slot(index),
                               sl_occluders_of(face.placed->mesh)->polygon_of[face.triangle]};
}

static sl_occluder occluder_of(const sl_context *context, sl_face face) {
    const sl_placed_mesh *placed = face.placed;
    if (placed->mesh->owners) {
        size_t first = placed->kind == SL_PLACED_DOORS ? context->world->mesh.triangle_count : 0;
        return (sl_occluder){
            SL_NONE,
            sl_occluders_of(&context->world->mesh)->polygon_of[first + (size_t)face.triangle]};
    }
    if (placed->kind == SL_PLACED_FIXED) {
        return fixed_occluder_of(context->world, face);
    }
    return (sl_occluder){sl_mover_set_find(&context->state->movers, placed->object, placed->id),
                         sl_occluders_of(placed->mesh)->polygon_of[face.triangle]};
}

static bool is_crossed(const line_search *search, const sl_candidate *candidate) {
    sl_crossing crossing = sl_line_crosses(candidate->triangle, candidate->face.placed->up,
                                           search->cast.from, search->cast.to);
    return !isnan(crossing.fraction) && !crossing.resting_end;
}

static bool try_candidate(void *data, const sl_candidate *candidate) {
    line_search *search = data;
    sl_occluder occluder = occluder_of(search->cast.context, candidate->face);
    /* Vector paths differ in their other candidates, so only true crossings may count. */
    if (occluder.polygon == SL_NONE || !(candidate->is_crossed || is_crossed(search, candidate))) {
        return true;
    }
    search->blocked = true;
    return search->visit && --*search->pair->budget > 0 &&
           search->visit(search->data, occluder, candidate->face);
}

/* Returns whether it is blocked. Without a visitor, the first occluder ends it. */
static bool cast_line(const sl_interest_pair *pair, const sl_float4 ends[2],
                      occluder_visitor *visit, void *data) {
    const sl_context *context = pair->filter->context;
    float points[2][4];
    memcpy(points, ends, sizeof points);
    sl_filter filter = {
        .flags = SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_OPAQUE,
        .layers = pair->filter->layers,
        .shut_doors = pair->filter->shut_doors->members.count > 0 ? pair->filter->shut_doors : NULL,
        .bodies = {{.movers = &pair->ids[0]}, {.movers = &pair->ids[1]}}};
    line_search search = {
        pair,
        {context, &filter, 0, points[0], points[1], INFINITY, try_candidate, &search},
        visit,
        data,
        false};
    --*pair->budget;
    SL_KERNEL(context->scratch->path, sl_cast_ray)
    (&search.cast, true, sl_mover_tree(context->state, &context->state->movers.opaque_tree));
    return search.blocked;
}

static bool is_clear(const sl_interest_pair *pair, uint8_t line) {
    sl_float4 ends[2];
    find_sample_line(pair, line, ends);
    return !cast_line(pair, ends, NULL, NULL);
}

static sl_finding seen_along(uint8_t line) {
    return (sl_finding){.hint = {SL_NONE, .line = line}};
}

static sl_finding undecided_at(size_t part) {
    return (sl_finding){
        .hint = {SL_NONE, .line = (uint8_t)(FIRST_PART_LINE + part), .is_undecided = true}};
}

/* Proofs in parts. */

typedef struct parts_search {
    sl_parts parts;
    division divided;
    const sl_interest_pair *pair;
    sl_face face;
    size_t part; /* Whose line is being cast. */
} parts_search;

/* Returns false if rounding has brought the regions together. */
static bool begin_parts(parts_search *self, const sl_interest_pair *pair, const sl_shafts *whole,
                        size_t lane) {
    sl_float4 scale = sl_float4_abs(pair->eye->center) + sl_float4_abs(pair->body->center) +
                      sl_region_extent(pair->eye) + sl_region_extent(pair->body);
    if (sl_float4_largest(sl_region_gaps(pair->eye, pair->body) - 0x1p-19F * scale) <= 0) {
        return false;
    }
    self->pair = pair;
    self->divided = divide(pair);
    self->face = SL_NO_FACE;
    sl_parts *parts = &self->parts;
#pragma GCC unroll 16
    for (size_t part = 0; part < SL_SHAFT_LANES; part++) {
        sl_region eye = region_of_part(&self->divided, part, 0);
        sl_region body = region_of_part(&self->divided, part, 1);
        sl_shafts_put(&parts->shafts, part, &eye, &body);
        parts->slacks[part] = 0;
    }
    sl_shafts_prepare(&parts->shafts, SL_SHAFT_LANES, pair->filter->context);
    parts->whole = whole;
    parts->whole_lane = lane;
    parts->blocked = 0;
    parts->lasts = true;
    parts->seeds.count = 0;
    sl_patches_begin(&parts->patches, pair->filter, &self->divided.regions[0],
                     &self->divided.regions[1]);
    parts->polygon_count = parts->edge_count = 0;
    return true;
}

static void flood_parts(parts_search *self, int32_t polygon) {
    const sl_interest_pair *pair = self->pair;
    size_t before = self->parts.polygon_count;
    SL_KERNEL(pair->filter->context->scratch->path, sl_flood_parts)
    (pair->filter, &self->parts, polygon);
    *pair->budget -= UNITS_FOR_PARTS * (int64_t)(self->parts.polygon_count - before);
}

static bool is_part_blocked(const parts_search *self) {
    return self->parts.blocked >> self->part & 1;
}

static bool try_for_part(void *data, sl_occluder occluder, sl_face face) {
    parts_search *self = data;
    const sl_interest_pair *pair = self->pair;
    if (occluder.slot == SL_NONE) {
        flood_parts(self, occluder.polygon);
    } else if (face.placed->mesh->heights) {
        for (int attempt = 0; attempt < 2 && !is_part_blocked(self); attempt++) {
            int32_t patch = sl_patch_of(&self->parts.patches, face, attempt == 0);
            if (patch != SL_NONE) {
                flood_parts(self, patch);
            }
        }
    } else {
        sl_flooded flooded;
        sl_proof proof = SL_KERNEL(pair->filter->context->scratch->path, sl_flood_placed)(
            pair->filter, region_of_part(&self->divided, self->part, 0),
            region_of_part(&self->divided, self->part, 1), occluder, &flooded);
        *pair->budget -= (int64_t)flooded.count;
        if (proof.slack > 0) {
            self->parts.slacks[self->part] = proof.slack;
            self->parts.blocked |= 1U << self->part;
            self->parts.lasts &= proof.lasts;
        }
    }
    bool blocked = is_part_blocked(self);
    self->face = blocked && !self->face.placed ? face : self->face;
    return !blocked;
}

/* Floods from the seeds, and then from what lies on the central line of each part that is left. */
static sl_finding prove_in_parts(const sl_interest_pair *pair, const sl_shafts *whole, size_t lane,
                                 const sl_seeds *seeds) {
    parts_search self;
    sl_parts *parts = &self.parts;
    if (!begin_parts(&self, pair, whole, lane)) {
        return undecided_at(0);
    }
    for (size_t i = 0; i < seeds->count && parts->blocked != SL_ALL_PARTS; i++) {
        flood_parts(&self, seeds->polygons[i]);
    }
    while (parts->blocked != SL_ALL_PARTS) {
        self.part = (size_t)__builtin_ctz(~parts->blocked);
        const sl_float4 ends[2] = {region_of_part(&self.divided, self.part, 0).center,
                                   region_of_part(&self.divided, self.part, 1).center};
        if (!cast_line(pair, ends, try_for_part, &self)) {
            return seen_along((uint8_t)(FIRST_PART_LINE + self.part));
        }
        if (!(parts->blocked >> self.part & 1)) {
            return undecided_at(self.part);
        }
    }
    sl_finding found = {
        INFINITY, parts->lasts, {SL_NONE, parts->seeds, .renewals_left = PART_RENEWALS}, self.face};
    for (size_t part = 0; part < SL_SHAFT_LANES; part++) {
        found.slack = sl_minf(found.slack, parts->slacks[part]);
    }
    return found;
}

/* Proofs of the whole shaft. */

typedef struct whole_search {
    const sl_interest_pair *pair;
    const sl_shafts *shafts;
    size_t lane;
    float enough; /* Slack that ends the search. */
    sl_finding best;
    size_t tried_count;
    int32_t tried[MAX_TRIED]; /* Polygons of the static mesh and patches that a flood has taken. */
    sl_patches patches;
} whole_search;

/* From a polygon of the static mesh or a patch, unless a flood that took it has failed. */
static sl_proof flood_once(whole_search *self, int32_t polygon) {
    const sl_occluder_filter *filter = self->pair->filter;
    sl_vector_path path = filter->context->scratch->path;
    bool tried = polygon == SL_NONE;
    for (size_t i = 0; i < self->tried_count; i++) {
        tried |= self->tried[i] == polygon;
    }
    if (tried) {
        return (sl_proof){0};
    }
    sl_flooded flooded;
    sl_proof proof =
        polygon < SL_NONE
            ? SL_KERNEL(path, sl_flood_patches)(&self->patches, self->shafts, self->lane, polygon,
                                                &flooded)
            : SL_KERNEL(path, sl_flood)(filter, self->shafts, self->lane, polygon, &flooded);
    for (size_t i = 0; proof.slack <= 0 && i < flooded.count && self->tried_count < MAX_TRIED;
         i++) {
        self->tried[self->tried_count++] = flooded.polygons[i];
    }
    *self->pair->budget -= (int64_t)flooded.count;
    return proof;
}

static sl_proof flood_whole(whole_search *self, sl_occluder occluder) {
    const sl_interest_pair *pair = self->pair;
    const sl_context *context = pair->filter->context;
    if (occluder.slot == SL_NONE) {
        return flood_once(self, occluder.polygon);
    }
    sl_face face = {sl_slot_mesh(context, occluder.slot), occluder.polygon};
    if (face.placed->mesh->heights) {
        sl_proof proof = flood_once(self, sl_patch_of(&self->patches, face, true));
        proof =
            proof.slack > 0 ? proof : flood_once(self, sl_patch_of(&self->patches, face, false));
        proof.occluder = occluder;
        return proof;
    }
    sl_flooded flooded;
    sl_proof proof = SL_KERNEL(context->scratch->path, sl_flood_placed)(
        pair->filter, *pair->eye, *pair->body, occluder, &flooded);
    *pair->budget -= (int64_t)flooded.count;
    return proof;
}

static bool try_for_whole(void *data, sl_occluder occluder, sl_face face) {
    whole_search *self = data;
    sl_proof proof = flood_whole(self, occluder);
    sl_finding *best = &self->best;
    if (proof.slack > 0 && (proof.lasts != best->lasts ? proof.lasts : proof.slack > best->slack)) {
        *best = (sl_finding){proof.slack,
                             proof.lasts,
                             {proof.occluder.slot, .seeds = {{proof.occluder.polygon}, 1}},
                             face};
    }
    /* The next slope of the terrain would cost a whole flood, and seldom has more slack. */
    bool is_terrain = proof.slack > 0 && face.placed && face.placed->mesh->heights;
    return !(best->lasts && (best->slack >= self->enough || is_terrain));
}

static void begin_whole(whole_search *self, const sl_interest_pair *pair, const sl_shafts *shafts,
                        size_t lane) {
    self->pair = pair;
    self->shafts = shafts;
    self->lane = lane;
    self->enough = enough_share * shafts->rows[SL_SHAFT_LENGTH][lane];
    self->best = seen_along(0);
    self->tried_count = 0;
    sl_patches_begin(&self->patches, pair->filter, pair->eye, pair->body);
}

/* Returns false if the central line is clear. */
static bool search_whole(whole_search *self) {
    const sl_float4 ends[2] = {self->pair->eye->center, self->pair->body->center};
    return cast_line(self->pair, ends, try_for_whole, self);
}

/* The hint's line is known to be blocked. */
static sl_finding search(whole_search *self, const sl_hint *hint) {
    if (!search_whole(self) || self->best.slack > 0) {
        return self->best;
    }
    bool was_in_parts = hint->seeds.count > 1;
    for (uint8_t line = FIRST_CORNER_LINE; !was_in_parts && line < (uint8_t)FIRST_PART_LINE;
         line++) {
        if (line != hint->line && is_clear(self->pair, line)) {
            return seen_along(line);
        }
    }
    return prove_in_parts(self->pair, self->shafts, self->lane,
                          was_in_parts ? &hint->seeds : &(sl_seeds){0});
}

/* A part that had no proof seldom has one at the next look, and it is quickest to try alone. */
static bool is_still_undecided(const sl_interest_pair *pair, size_t part) {
    division divided = divide(pair);
    sl_region eye = region_of_part(&divided, part, 0);
    sl_region body = region_of_part(&divided, part, 1);
    if (!sl_regions_are_apart(&eye, &body)) {
        return false;
    }
    sl_interest_pair smaller = *pair;
    smaller.eye = &eye;
    smaller.body = &body;
    sl_shafts shafts;
    sl_shafts_put(&shafts, 0, &eye, &body);
    sl_shafts_prepare(&shafts, 1, pair->filter->context);
    whole_search self;
    begin_whole(&self, &smaller, &shafts, 0);
    self.enough = 0;
    search_whole(&self);
    return self.best.slack <= 0;
}

/* Whether the occluder is still there, and counts for the pair. */
static bool can_use(const sl_interest_pair *pair, sl_occluder occluder) {
    if (occluder.slot == SL_NONE) {
        return true;
    }
    const sl_context *context = pair->filter->context;
    if (occluder.slot < SL_NONE) {
        sl_filter any = {.flags = UINT32_MAX, .layers = pair->filter->layers};
        return sl_filter_accepts_mesh(context, &any, 0, sl_slot_mesh(context, occluder.slot));
    }
    const sl_mover *mover = sl_state_mover(context->state, occluder.slot);
    const sl_placed_mesh *placed = &mover->placed;
    bool is_ignored = placed->kind == SL_PLACED_MOVER &&
                      (placed->id == pair->ids[0] || placed->id == pair->ids[1]);
    return mover->present && placed->opaque && (placed->layers & pair->filter->layers) &&
           !is_ignored && (size_t)occluder.polygon < sl_occluders_of(placed->mesh)->polygon_count;
}

static sl_finding renew(const sl_interest_pair *pair, const sl_shafts *shafts, size_t lane,
                        const sl_hint *hint) {
    if (hint->renewals_left > 0 && hint->seeds.count > 1) {
        sl_finding found = prove_in_parts(pair, shafts, lane, &hint->seeds);
        found.hint.renewals_left = hint->renewals_left - 1;
        return found;
    }
    whole_search self;
    begin_whole(&self, pair, shafts, lane);
    sl_occluder occluder = {hint->slot, hint->seeds.polygons[0]};
    if (hint->seeds.count > 0 && can_use(pair, occluder)) {
        try_for_whole(&self, occluder, SL_NO_FACE);
    }
    return self.best.slack > 0 ? self.best : search(&self, hint);
}

/* Holds back the budget that one pair may not use. Add it again afterwards. */
static int64_t hold_back(int64_t *budget) {
    int64_t held = *budget > MAX_PAIR_UNITS ? *budget - MAX_PAIR_UNITS : 0;
    *budget -= held;
    return held;
}

sl_finding sl_renew_proof(const sl_interest_pair *pair, const sl_shafts *shafts, size_t lane,
                          const sl_hint *hint) {
    int64_t held = hold_back(pair->budget);
    sl_finding found = renew(pair, shafts, lane, hint);
    *pair->budget += held;
    return found;
}

sl_finding sl_search_pair(const sl_interest_pair *pair, const sl_hint *hint) {
    if (is_clear(pair, hint->line)) {
        return seen_along(hint->line);
    }
    if (hint->is_undecided && is_still_undecided(pair, hint->line - FIRST_PART_LINE)) {
        return (sl_finding){.hint = *hint};
    }
    sl_shafts shafts;
    sl_shafts_put(&shafts, 0, pair->eye, pair->body);
    sl_shafts_prepare(&shafts, 1, pair->filter->context);
    whole_search self;
    begin_whole(&self, pair, &shafts, 0);
    int64_t held = hold_back(pair->budget);
    sl_finding found = search(&self, hint);
    *pair->budget += held;
    return found;
}
