#include "queries/interest/search.h"

#include "collide/ray_cast.h"
#include "math/crossing.h"

enum {
    MAX_HALVINGS = 4,
    MAX_PAIR_UNITS = 600, /* Keeps one pair from using up a viewer's budget. */
};

sl_region sl_region_of(const sl_box *box, const float velocity[3], float lookahead) {
    sl_float4 min = sl_float4_load(box->min);
    sl_float4 max = sl_float4_load(box->max);
    sl_float4 sweep = sl_float4_load(velocity) * (lookahead / 2);
    sl_float4 rounding =
        0x1p-22F * (sl_float4_abs(min) + sl_float4_abs(max) + sl_float4_abs(sweep));
    return (sl_region){(min + max) / 2 + sweep, (max - min) / 2 + rounding, sweep};
}

static bool is_ignored(const sl_interest_pair *pair, const sl_placed_mesh *placed) {
    return placed->kind == SL_PLACED_MOVER &&
           (placed->id == pair->ids[0] || placed->id == pair->ids[1]);
}

bool sl_pair_can_use(const sl_interest_pair *pair, sl_occluder occluder) {
    if (occluder.slot == SL_NONE) {
        return true;
    }
    const sl_mover *mover = sl_state_mover(pair->filter->context->state, occluder.slot);
    return mover->present && mover->placed.opaque &&
           (mover->placed.layers & pair->filter->layers) && !is_ignored(pair, &mover->placed) &&
           (size_t)occluder.polygon < sl_occluders_of(mover->placed.mesh)->polygon_count;
}

/* Just inside the region's farthest point in a direction, so as not to graze a floor. */
static sl_float4 extreme_point(const sl_region *region, sl_float4 direction) {
    sl_float4 offset = region->sweep * copysignf(1, sl_float4_dot(region->sweep, direction));
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] += copysignf(region->half_size[axis], direction[axis]);
    }
    return region->center + 0.98F * offset;
}

static void sample_line(const sl_region *eye, const sl_region *body, sl_axis up, uint8_t line,
                        float from[3], float to[3]) {
    sl_float4 ends[2] = {eye->center, body->center};
    if (line > 0) {
        sl_float4 direction = body->center - eye->center;
        sl_float4 frame[2];
        sl_frame_around(direction / sqrtf(sl_float4_dot(direction, direction)), up, frame);
        direction = frame[0] * (line % 2 ? 1.0F : -1.0F) + frame[1] * (line <= 2 ? 1.0F : -1.0F);
        ends[0] = extreme_point(eye, direction);
        ends[1] = extreme_point(body, direction);
    }
    memcpy(from, &ends[0], sizeof(float[3]));
    memcpy(to, &ends[1], sizeof(float[3]));
}

/* One line's way through the occluders. */
typedef struct line_search {
    const sl_interest_pair *pair;
    sl_ray_cast cast;
    bool floods; /* From each occluder that it crosses. Otherwise the first ends the search. */
    float enough_slack;
    bool blocked;
    sl_finding best;
} line_search;

static sl_occluder occluder_of(const sl_context *context, sl_face face) {
    const sl_placed_mesh *placed = face.placed;
    if (placed->mesh->owners) {
        size_t first = placed->kind == SL_PLACED_DOORS ? context->world->mesh.triangle_count : 0;
        return (sl_occluder){
            SL_NONE,
            sl_occluders_of(&context->world->mesh)->polygon_of[first + (size_t)face.triangle]};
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
    const sl_interest_pair *pair = search->pair;
    const sl_context *context = pair->filter->context;
    sl_occluder occluder = occluder_of(context, candidate->face);
    /* Vector paths differ in their other candidates, so only true crossings may count. */
    if (occluder.polygon == SL_NONE || !(candidate->is_crossed || is_crossed(search, candidate))) {
        return true;
    }
    search->blocked = true;
    if (!search->floods || --*pair->budget <= 0) {
        return false;
    }
    sl_proof proof = SL_KERNEL(context->scratch->path, sl_flood)(
        pair->filter, pair->eye, pair->body, occluder, pair->budget);
    sl_proof *best = &search->best.proof;
    if (proof.slack > 0 && (proof.lasts != best->lasts ? proof.lasts : proof.slack > best->slack)) {
        search->best = (sl_finding){proof, candidate->face, 0};
    }
    return !(best->lasts && best->slack >= search->enough_slack);
}

static line_search cast_line(const sl_interest_pair *pair, uint8_t line, bool floods,
                             float enough_slack) {
    const sl_context *context = pair->filter->context;
    float from[3];
    float to[3];
    sample_line(pair->eye, pair->body, context->world->description.up, line, from, to);
    sl_filter filter = {
        .flags = SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_OPAQUE,
        .layers = pair->filter->layers,
        .shut_doors = pair->filter->shut_doors->members.count > 0 ? pair->filter->shut_doors : NULL,
        .bodies = {{.movers = &pair->ids[0]}, {.movers = &pair->ids[1]}}};
    line_search search = {pair,
                          {context, &filter, 0, from, to, INFINITY, try_candidate, &search},
                          floods,
                          .enough_slack = enough_slack};
    --*pair->budget;
    SL_KERNEL(context->scratch->path, sl_cast_ray)
    (&search.cast, true, &context->state->movers.opaque_tree);
    return search;
}

/* Halves whichever of a region's three sides or its sweep looks widest along the shaft. */
static void halve(const sl_interest_pair *pair, sl_region halves[2][2]) {
    const sl_region regions[2] = {*pair->eye, *pair->body};
    sl_float4 direction = regions[1].center - regions[0].center;
    direction /= sqrtf(sl_float4_dot(direction, direction));
    float widest = -1;
    int choice = 0;
    sl_float4 step = {0};
    for (int i = 0; i < 8; i++) {
        sl_float4 side = i % 4 == 3 ? regions[i / 4].sweep : (sl_float4){0};
        side[i % 4] = regions[i / 4].half_size[i % 4];
        float depth = sl_float4_dot(side, direction);
        float squared = sl_float4_dot(side, side) - depth * depth;
        if (squared > widest) {
            widest = squared;
            choice = i;
            step = side / 2;
        }
    }
    for (int half = 0; half < 2; half++) {
        memcpy(halves[half], regions, sizeof regions);
        sl_region *region = &halves[half][choice / 4];
        region->center += half ? step : -step;
        *(choice % 4 == 3 ? &region->sweep : &region->half_size) -= step;
        region->half_size += 0x1p-23F * sl_float4_abs(region->center);
    }
}

static sl_finding prove_whole(const sl_interest_pair *pair, bool *blocked) {
    sl_float4 between = pair->body->center - pair->eye->center;
    line_search search = cast_line(pair, 0, true, sl_float4_largest(sl_float4_abs(between)) / 32);
    *blocked = search.blocked;
    return search.best;
}

/* Different occluders may hide different parts. It gives up at the first part that has a clear
 * line, or that is halved too often. */
static sl_finding prove_halves(const sl_interest_pair *pair, int halvings) {
    sl_region halves[2][2];
    halve(pair, halves);
    sl_interest_pair parts[2] = {*pair, *pair};
    sl_finding found[2];
    for (int i = 0; i < 2; i++) {
        bool blocked = false;
        parts[i].eye = &halves[i][0];
        parts[i].body = &halves[i][1];
        if (*pair->budget > 0 && sl_regions_are_apart(parts[i].eye, parts[i].body)) {
            found[i] = prove_whole(&parts[i], &blocked);
        }
        if (!blocked || (found[i].proof.slack <= 0 && halvings == MAX_HALVINGS)) {
            return (sl_finding){0};
        }
    }
    for (int i = 0; i < 2; i++) {
        found[i] = found[i].proof.slack > 0 ? found[i] : prove_halves(&parts[i], halvings + 1);
        if (found[i].proof.slack <= 0) {
            return found[i];
        }
    }
    found[0].proof.slack = sl_minf(found[0].proof.slack, found[1].proof.slack);
    found[0].proof.lasts &= found[1].proof.lasts;
    return found[0];
}

static sl_finding search(const sl_interest_pair *pair, uint8_t first_line) {
    if (first_line > 0 && !cast_line(pair, first_line, false, 0).blocked) {
        return (sl_finding){.clear_line = first_line};
    }
    bool blocked;
    sl_finding found = prove_whole(pair, &blocked);
    if (!blocked || found.proof.slack > 0) {
        return found;
    }
    for (uint8_t line = 1; line < SL_SAMPLE_LINES; line++) {
        if (line != first_line && !cast_line(pair, line, false, 0).blocked) {
            return (sl_finding){.clear_line = line};
        }
    }
    return prove_halves(pair, 1);
}

sl_finding sl_search_pair(const sl_interest_pair *pair, uint8_t first_line) {
    int64_t given = *pair->budget < MAX_PAIR_UNITS ? *pair->budget : MAX_PAIR_UNITS;
    int64_t left = given;
    sl_interest_pair limited = *pair;
    limited.budget = &left;
    sl_finding found = search(&limited, first_line);
    *pair->budget -= given - left;
    return found;
}
