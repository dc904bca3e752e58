/* Each pass goes over the whole batch, so that the processor can overlap its steps. */
#include "collide/volumes.h"
#include "queries/character/course_state.h"
#include "queries/character/open_floor/body_box.h"
#include "queries/character/open_floor/packet.h"

static bool is_open(const sl_open_steps *batch, uint32_t index) {
    return batch->open >> index & 1;
}

static bool is_near_liquid(const sl_walker *walker, const sl_box *box) {
    bool is_near = false;
    for (int i = 0; i < walker->liquid_limit_count; i++) {
        const sl_liquid_limit *limit = &walker->liquid_limits[i];
        sl_box deeper = *box;
        deeper.max[walker->axes.up] += (float)(limit->depth * (1 + 0x1p-16));
        is_near |= sl_may_touch_volume(walker->context, limit->kinds, &deeper);
    }
    return is_near;
}

/* Gives the step its line, and the box in which any face matters. */
WIDE_INLINE bool begin_step(sl_walker *walker, size_t item, sl_open_step *step, sl_box *box) {
    const sl_walk_query *query = walker->query;
    const float *start = &query->starts[3 * item];
    const float *target = &query->targets[3 * item];
    step->crossed_count = 0;
    step->chain.span_count = 0;
    step->chain.ceiling = INFINITY;
    if (!sl_point_is_valid(start) || !sl_point_is_valid(target)) {
        return false;
    }
    step->slack = sl_walk_slack(walker, start, target);
    sl_walker_set_margins(walker, step->slack);
    const sl_line line = step->line = sl_line_between(walker->axes, start, target);
    double skin = walker->skin;
    double radius = query->radius + 2 * skin;
    step->rounded =
        (sl_float_line){{(float)line.origin.x, (float)line.origin.y, (float)line.origin.z},
                        (float)line.length,
                        (float)line.direction.x,
                        (float)line.direction.y,
                        (float)radius,
                        (float)skin};
    /* This allows for a slope of 45 degrees, or for a stair. */
    double range = line.length + 2 * SL_HEIGHT_ERRORS * walker->edge_margin;
    *box = sl_line_box(&line, walker->axes, 0, line.length, radius + skin,
                       line.origin.z - range - sl_max(radius - query->step, 0),
                       line.origin.z + sl_max(range + radius, range / 2 + query->step) +
                           sl_walker_head(walker));
    return walker->liquid_limit_count == 0 || !is_near_liquid(walker, box);
}

/* Lists the crossed pairs and the near ones. */
WIDE_INLINE void sort_pairs(const sl_walker *walker, sl_open_steps *batch) {
    uint32_t crossed = 0;
    uint32_t near = 0;
    sl_face_pairs *found = batch->found;
    for (uint32_t i = found->count; i % WIDE_LANES != 0; i++) {
        found->vertices[i] = found->vertices[0];
        found->boxes[i] = found->boxes[0];
    }
    for (uint32_t first = 0; first < found->count; first += WIDE_LANES) {
        const float *lines[WIDE_LANES];
        for (uint32_t i = 0; i < WIDE_LANES; i++) {
            lines[i] = (const float *)&batch->steps[found->boxes[first + i]].rounded;
        }
        packet faces = packet_load(&found->vertices[first], lines, walker->axes.up == 1);
        wide gap = level_gap(faces.corners, faces.length) - faces.error;
        wide_int pairs = wide_lane_numbers() + (int32_t)first;
        uint32_t lanes = wide_first_lanes(found->count - first);
        crossed += wide_keep(&batch->crossed.pairs[crossed], pairs,
                             lanes & wide_at_most(gap, faces.skin) &
                                 ~never_underfoot(&faces, walker->query->step));
        near += wide_keep(&batch->near.pairs[near], pairs, lanes & wide_at_most(gap, faces.radius));
    }
    batch->crossed.count = crossed;
    batch->near.count = near;
}

/* The usual step has one face under it, which holds both of its ends. */
WIDE_INLINE bool stay_on_face(const sl_walker *walker, sl_open_step *step, sl_candidate face,
                              size_t item) {
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, walker->axes, face.triangle);
    for (int i = 0; i < 3; i++) {
        corners[i].x -= step->line.origin.x;
        corners[i].y -= step->line.origin.y;
    }
    sl_vec3 normal = sl_corners_normal(corners);
    /* One that is nearly too steep, or nearly too thin, is left to the full walk. */
    sl_vec3 steeper = {normal.x, normal.y, normal.z * (1 - 0x1p-30)};
    sl_vec3 sides =
        sl_add(sl_abs(sl_sub(corners[1], corners[0])), sl_abs(sl_sub(corners[2], corners[0])));
    if (!(face.flags & SL_OBJECT_GROUND) || normal.z < walker->skin * (sides.x + sides.y) ||
        sl_walker_footing(walker, steeper, sl_face_surface(face.face)) != SL_FOOTING_WALKABLE) {
        return false;
    }
    const float *target = &walker->query->targets[3 * item];
    bool holds_start =
        sl_least(sl_cross(corners[0], corners[1]).z, sl_cross(corners[1], corners[2]).z,
                 sl_cross(corners[2], corners[0]).z) >= 0;
    float end_height = sl_floor_height(face.triangle, walker->axes, target);
    sl_chain *chain = &step->chain;
    sl_span *span = chain->spans;
    double scale = 1 / normal.z;
    span->height = corners[0].z + sl_plan_dot(normal, corners[0]) * scale;
    span->rise = -sl_plan_dot(normal, step->line.direction) * scale;
    span->face = chain->end_face = face.face;
    chain->length = 1;
    chain->links[0] = (sl_link){0, step->line.length, span};
    memcpy(chain->end, target, sizeof chain->end);
    chain->end[walker->axes.up] = end_height;
    return holds_start & !isnan(end_height) &
           (fabs(span->height - step->line.origin.z) <= walker->height_tolerance / 2);
}

/* These are the spans that the full walk would have. */
WIDE_INLINE void add_span(const sl_walker *walker, sl_open_step *step, sl_candidate face) {
    sl_chain *chain = &step->chain;
    sl_vec3 c[3];
    sl_line_transform(c, &step->line, walker->axes, face.triangle);
    sl_span *span = &chain->spans[chain->span_count];
    if ((face.flags & SL_OBJECT_GROUND) && sl_find_span(walker, c, face.face, span)) {
        chain->span_count += span->first < span->last;
    } else if (sl_is_ceiling(c, true)) {
        sl_span over = sl_span_of(walker, c, face.face, sl_corners_normal(c));
        bool is_over_feet = over.padded_first <= 0 && over.padded_last > 0 &&
                            over.height > step->line.origin.z + sl_floor_thickness(walker);
        chain->ceiling = is_over_feet ? sl_min(chain->ceiling, over.height) : chain->ceiling;
    }
}

/* Keeps in `crossed` the pairs that are their step's only one, and lists the others in `shared`.
 * Each list then has a loop of its own, in which no branch has to guess the kind of step. */
WIDE_INLINE void divide_crossed(sl_open_steps *batch) {
    const uint32_t *indices = batch->found->boxes;
    uint32_t count = batch->crossed.count;
    uint32_t alone = 0;
    uint32_t shared = 0;
    for (uint32_t i = 0; i < count; i++) {
        batch->steps[indices[batch->crossed.pairs[i]]].crossed_count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pair = batch->crossed.pairs[i];
        uint32_t faces = batch->steps[indices[pair]].crossed_count;
        batch->crossed.pairs[alone] = batch->shared.pairs[shared] = pair;
        alone += faces == 1;
        shared += (faces > 1) & (faces <= SL_MAX_CHAIN);
    }
    batch->crossed.count = alone;
    batch->shared.count = shared;
}

WIDE_INLINE sl_open_step *take_step(sl_walker *walker, sl_open_steps *batch, uint32_t index) {
    sl_walker_set_margins(walker, batch->steps[index].slack);
    return &batch->steps[index];
}

/* Returns a bit for each step that has a chain. */
WIDE_INLINE uint32_t find_chains(sl_walker *walker, sl_open_steps *batch) {
    const sl_face_pairs *found = batch->found;
    uint32_t chained = 0;
    uint32_t with_spans = 0;
    for (uint32_t i = 0; i < batch->crossed.count; i++) {
        uint32_t pair = batch->crossed.pairs[i];
        uint32_t index = found->boxes[pair];
        sl_candidate face = sl_pair_face(walker->context, &walker->filter, found, pair);
        chained |= (uint32_t)stay_on_face(walker, take_step(walker, batch, index), face,
                                          batch->first + index)
                   << index;
    }
    for (uint32_t i = 0; i < batch->shared.count; i++) {
        uint32_t pair = batch->shared.pairs[i];
        uint32_t index = found->boxes[pair];
        sl_candidate face = sl_pair_face(walker->context, &walker->filter, found, pair);
        add_span(walker, take_step(walker, batch, index), face);
        with_spans |= 1U << index;
    }
    for (; with_spans != 0; with_spans &= with_spans - 1) {
        uint32_t index = (uint32_t)__builtin_ctz(with_spans);
        sl_open_step *step = take_step(walker, batch, index);
        const float *target = &walker->query->targets[3 * (batch->first + index)];
        bool is_chain = (step->chain.span_count == 2 &&
                         sl_chain_join(&step->chain, walker, &step->line, target)) ||
                        sl_chain_follow(&step->chain, walker, &step->line, target);
        chained |= (uint32_t)is_chain << index;
    }
    return chained;
}

WIDE_INLINE void find_obstacles(const sl_walker *walker, sl_open_steps *batch) {
    const sl_face_pairs *found = batch->found;
    sl_pair_list *near = &batch->near;
    for (uint32_t i = near->count; i % WIDE_LANES != 0; i++) {
        near->pairs[i] = near->pairs[0];
    }
    for (const uint32_t *pairs = near->pairs; pairs < near->pairs + near->count;
         pairs += WIDE_LANES) {
        const float *vertices[WIDE_LANES];
        const float *lines[WIDE_LANES];
        const float *bodies[WIDE_LANES];
        for (uint32_t i = 0; i < WIDE_LANES; i++) {
            const sl_open_step *step = &batch->steps[found->boxes[pairs[i]]];
            vertices[i] = found->vertices[pairs[i]];
            lines[i] = (const float *)&step->rounded;
            bodies[i] = (const float *)&step->body;
        }
        packet faces = packet_load(vertices, lines, walker->axes.up == 1);
        for (uint32_t lanes = may_touch(&faces, bodies); lanes != 0; lanes &= lanes - 1) {
            uint32_t pair = pairs[__builtin_ctz(lanes)];
            uint32_t index = found->boxes[pair];
            sl_candidate face = sl_pair_face(walker->context, &walker->filter, found, pair);
            if (is_open(batch, index) && (face.flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
                sl_touches_body(walker, &batch->steps[index], face.triangle)) {
                batch->open &= ~(1U << index);
            }
        }
    }
}

void WIDE_NAME(sl_find_open_steps)(sl_walker *walker, size_t first, sl_open_steps *batch) {
    size_t rest = walker->query->count - first;
    uint32_t count = rest < SL_PAIR_BOXES ? (uint32_t)rest : SL_PAIR_BOXES;
    batch->first = first;
    batch->end = first + count;
    batch->open = 0;
    batch->found = &walker->workspace->pairs;
    walker->is_stranded = false;
    for (uint32_t i = 0; i < count; i++) {
        batch->open |= (uint32_t)begin_step(walker, first + i, &batch->steps[i], &batch->boxes[i])
                       << i;
    }
    batch->found->given_up = ~batch->open;
    WIDE_NAME(sl_find_pairs)(walker->context, &walker->filter, batch->boxes, count, batch->found);
    batch->open = ~batch->found->given_up;
    sort_pairs(walker, batch);
    divide_crossed(batch);
    batch->open &= find_chains(walker, batch);
    for (uint32_t left = batch->open; left != 0; left &= left - 1) {
        uint32_t i = (uint32_t)__builtin_ctz(left);
        batch->open ^=
            (uint32_t)!sl_bound_body(walker, take_step(walker, batch, i), &batch->boxes[i]) << i;
    }
    find_obstacles(walker, batch);
}
