/* The rules for steps and slopes. The walker keeps to one span until that ends or another rises
 * above it. It strides over steep ground with its body level, and that succeeds if walkable ground
 * comes within a step. It crosses a narrow gap on a span that is made up for it, a bridge. */
#include "queries/character/body.h"
#include "queries/character/course_state.h"

static const sl_stop reached = {SL_WALK_REACHED, 0, {NULL, SL_NONE}, {0, 0, 0}};

/* The edge margin is wider than the gap kept from walls, so it can reach through one. */
static bool is_behind_wall(const sl_course *way, const sl_span *span) {
    sl_walker *walker = way->walker;
    sl_vec3 corners[3];
    sl_line_transform_face(corners, &way->strip->line, walker->axes, span->face);
    sl_vec3 body = {way->distance, 0, way->height + (sl_course_knee(way) + way->head) / 2};
    sl_vec3 move = sl_sub(sl_nearest_on_outline(corners, 3, body), body);
    move.z = 0;
    return sl_plan_length(move) > walker->skin / 4 &&
           sl_strip_blocks(way->strip, walker, body,
                           sl_add(move, sl_scale(sl_plan_direction(move), walker->skin / 4)));
}

const sl_span *sl_course_choose(const sl_course *way, double down, double up) {
    sl_walker *walker = way->walker;
    double distance = way->distance;
    const sl_span *best = NULL;
    double best_rank = -INFINITY;
    sl_walker_add_work(walker, way->strip->spans.count);
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        if (distance < span->padded_first ||
            distance >= (span->footing == SL_FOOTING_WALL ? span->last : span->padded_last)) {
            continue;
        }
        double error = walker->height_tolerance + span->height_error + way->span.height_error;
        double climb = sl_span_height(span, distance) - way->height;
        bool inside = sl_span_covers(span, distance);
        bool ahead = distance > 0 && distance < span->first && span->first < span->last;
        if (span->footing == SL_FOOTING_FORBIDDEN && !inside && !ahead && distance > 0) {
            continue;
        }
        if (climb < -(inside || ahead || distance == 0 ? down : 0) - error ||
            climb > (inside || ahead ? up : 0) + error) {
            continue;
        }
        double rank =
            inside ? climb : sl_min(climb, 0) - walker->height_tolerance - span->height_error;
        bool forbids = best && (span->footing == SL_FOOTING_FORBIDDEN) !=
                                   (best->footing == SL_FOOTING_FORBIDDEN);
        double tie = sl_walker_tie(walker) / (forbids ? 16 : 2);
        bool is_better = !best || rank > best_rank + tie ||
                         (rank >= best_rank - tie && sl_face_precedes(span->face, best->face));
        if (is_better && (inside || !is_behind_wall(way, span))) {
            best = span;
            best_rank = rank;
        }
    }
    return best;
}

/* Narrows an interval to where value + rise * x is not negative. */
static void keep_positive(double *from, double *to, double value, double rise) {
    if (value + rise * *from < 0) {
        *from = rise > 0 ? sl_max(*from, -value / rise) : INFINITY;
    } else if (rise < 0) {
        *to = sl_min(*to, -value / rise);
    }
}

const sl_span *sl_course_find_higher(const sl_course *way, double height, double rise,
                                     double *end) {
    sl_walker *walker = way->walker;
    const sl_span *higher = NULL;
    sl_walker_add_work(walker, way->strip->spans.count);
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        double from = sl_max(way->distance, span->first);
        double to = sl_min(*end, span->last);
        if (from >= to || sl_face_equals(span->face, way->span.face)) {
            continue;
        }
        /* A forbidden floor also counts where it ties and comes first, as for the ground query. */
        bool wins_ties = span->footing == SL_FOOTING_FORBIDDEN &&
                         span->last - from > sl_walker_tie(walker) &&
                         sl_face_precedes(span->face, way->span.face);
        /* The walker stops a little before such a tie, and may always walk away from one. */
        wins_ties &= span->rise > way->span.rise ||
                     sl_span_height(span, span->last) >
                         sl_span_height(&way->span, span->last) - sl_walker_tie(walker);
        double lead = wins_ties ? -sl_walker_tie(walker) : sl_walker_tie(walker);
        keep_positive(&from, &to, span->height - way->span.height - lead,
                      span->rise - way->span.rise);
        if (from < to) {
            keep_positive(&from, &to, height + sl_course_knee(way) - span->height,
                          rise - span->rise);
        }
        /* Past a wall's edge its plane falls far, so being above that plane is not enough. */
        if (from < to && way->span.footing == SL_FOOTING_WALL) {
            keep_positive(&from, &to,
                          span->height - (way->height - walker->drop - walker->height_tolerance),
                          span->rise);
        }
        if (from < to) {
            *end = from;
            higher = span;
        }
    }
    return higher;
}

static bool is_striding(const sl_course *way) {
    return way->span.footing != SL_FOOTING_WALKABLE;
}

/* A short bridge that leads to no ground, such as one across the inner corner of a ledge, is not
 * stopped on. */
static bool is_on_short_bridge(const sl_course *way) {
    return way->span.is_bridge && !way->takeoff.is_bridge &&
           way->distance - way->takeoff_distance <= way->walker->query->radius;
}

static sl_stop refuse_stride(const sl_course *way) {
    return sl_course_refuse(way->walker, way->strip, &way->takeoff, &way->bevel,
                            way->takeoff_distance);
}

/* Tries walking from where the body is at the contact to the point that it touches. */
static sl_walk_status try_toward(const sl_course *way, const sl_sweep *body,
                                 const sl_contact *contact) {
    const sl_line *line = &way->strip->line;
    sl_line toward = {
        sl_line_point(line, contact->distance, body->height + body->rise * contact->distance),
        sl_line_to_plan(line, sl_scale(contact->normal, -1)), contact->gap};
    sl_walk_status status = sl_course_try(way->walker, toward);
    /* A point inside the circle can lie on a bevel, too far from its far side to tell. */
    if (status == SL_WALK_SLOPE && toward.length < way->strip->radius - way->walker->skin) {
        toward.length = way->strip->radius;
        return sl_course_try(way->walker, toward) == SL_WALK_REACHED ? SL_WALK_REACHED : status;
    }
    return status;
}

/* Whether it is already too near a wall, and the ground ends before it can draw away. */
static bool is_cornered(const sl_course *way, const sl_sweep *body, const sl_contact *wall) {
    double tolerance = way->walker->height_tolerance;
    double overlap = body->radius - wall->gap;
    if (wall->distance > body->from || overlap <= tolerance) {
        return false;
    }
    sl_contact behind = {.distance = wall->distance,
                         .normal = sl_scale(wall->normal, -1),
                         .gap = sl_min(overlap, 8 * tolerance)};
    sl_walk_status status = try_toward(way, body, &behind);
    return status == SL_WALK_LEDGE || status == SL_WALK_SLOPE || status == SL_WALK_SURFACE;
}

/* Shortens the sweep to where the body's side touches a wall. Whatever the centre could walk up to
 * is a stair or a ramp, and is passed over. */
static sl_stop sweep_rim(const sl_course *way, sl_sweep *body) {
    sl_walker *walker = way->walker;
    sl_sweep whole = *body;
    whole.radius = way->strip->radius;
    whole.passes_climbable = true;
    sl_contact opposite;
    for (sl_contact contact;
         (contact = sl_body_sweep(walker, way->strip, &whole, &opposite)).obstacle;) {
        sl_walk_status status = try_toward(way, &whole, &contact);
        if (status == SL_WALK_REACHED) {
            contact.obstacle->climbable = true;
        } else if (opposite.obstacle && whole.radius > 2 * walker->skin &&
                   try_toward(way, &whole, &opposite) != SL_WALK_REACHED) {
            /* Between walls that are too close for it, it squeezes through. */
            whole.radius = sl_max(opposite.gap / 2, walker->skin);
        } else if (is_cornered(way, &whole, &contact)) {
            whole.radius = sl_max(contact.gap / 2, walker->skin);
        } else {
            body->to = contact.distance;
            /* A walker that lands too near a wall is not put back on the ledge. */
            double stop = way->has_fallen ? sl_max(contact.stop, body->from + walker->skin / 4)
                                          : contact.stop;
            return (sl_stop){status == SL_WALK_SLOPE ? status : SL_WALK_WALL, stop,
                             contact.obstacle->face, contact.normal};
        }
    }
    return reached;
}

static sl_stop sweep_body(const sl_course *way, sl_sweep body) {
    sl_stop stop = way->strip->radius > way->walker->skin ? sweep_rim(way, &body) : reached;
    /* The centre is stopped by everything, even by what the body's side passed over. */
    sl_contact centre = sl_body_sweep(way->walker, way->strip, &body, NULL);
    if (centre.obstacle && (stop.status == SL_WALK_REACHED || centre.stop < stop.distance)) {
        return (sl_stop){SL_WALK_WALL, centre.stop, centre.obstacle->face, centre.normal};
    }
    return stop;
}

static sl_sweep body_of(const sl_course *way) {
    bool level = is_striding(way);
    return (sl_sweep){.from = way->distance,
                      .to = way->distance,
                      .height = level ? way->height : way->span.height,
                      .rise = level ? 0 : way->span.rise,
                      .bottom = sl_course_knee(way),
                      .top = way->head,
                      .radius = way->walker->skin,
                      .at_start = way->at_start && way->distance == 0};
}

static sl_stop refuse_edge(const sl_course *way) {
    const sl_span *from = is_striding(way) ? &way->takeoff : &way->span;
    sl_stop stop = sl_course_refuse(way->walker, way->strip, from, NULL, way->distance);
    /* Ground that does not block movement is a wall all the same, if it is too high to step on. */
    const sl_span *high = sl_course_choose(way, 0, way->head);
    if (high && sl_span_height(high, way->distance) > way->height + sl_course_knee(way)) {
        stop.status = SL_WALK_WALL;
        stop.cause = high->face;
    }
    return stop;
}

/* Goes over to another span, or says why it cannot. */
static sl_stop step_onto(sl_course *way, sl_span next) {
    sl_walker *walker = way->walker;
    if (next.footing == SL_FOOTING_FORBIDDEN && is_on_short_bridge(way)) {
        return sl_course_refuse(walker, way->strip, &way->takeoff, &next, way->takeoff_distance);
    }
    if (next.footing == SL_FOOTING_FORBIDDEN) {
        return sl_course_refuse(walker, way->strip, is_striding(way) ? &way->takeoff : &way->span,
                                &next, way->distance);
    }
    double height = sl_span_height(&next, way->distance);
    /* A leaning wall may have taken it down by more than a step, and then it cannot step back up.
     */
    if (is_striding(way) && next.footing == SL_FOOTING_WALKABLE && !next.is_bridge &&
        way->stride_lowest < way->height - sl_course_knee(way) &&
        height > way->stride_lowest + sl_course_knee(way)) {
        return sl_course_refuse(walker, way->strip, &way->takeoff, NULL, way->takeoff_distance);
    }
    bool starts_stride = next.footing != SL_FOOTING_WALKABLE && !is_striding(way);
    if (starts_stride ? !is_on_short_bridge(way)
                      : next.is_bridge && !way->span.is_bridge && !is_striding(way)) {
        way->takeoff = way->span;
        way->takeoff_distance = way->distance;
    }
    if (starts_stride) {
        way->bevel = next;
        way->stride_lowest = way->height;
    } else if (next.footing == SL_FOOTING_STEEP && way->bevel.footing == SL_FOOTING_WALL) {
        /* The walker got over the leaning kerb, so the slope behind it is to blame. */
        way->bevel = next;
    } else if (next.footing == SL_FOOTING_WALKABLE &&
               height < way->height - walker->height_tolerance) {
        sl_sweep fall = body_of(way);
        fall.height = height;
        fall.rise = 0;
        fall.top += way->height - height;
        if (sl_body_sweep(walker, way->strip, &fall, NULL).obstacle) {
            return refuse_edge(way);
        }
        way->has_fallen = true;
    }
    way->stride_end = is_striding(way) ? way->distance : way->stride_end;
    way->height = next.footing == SL_FOOTING_WALKABLE ? height : way->height;
    way->span = next;
    return reached;
}

/* The height, held level past the span's edges. A steep face's plane rises by several times the
 * tolerance within the edge margin. */
static double height_within(const sl_span *span, double distance) {
    bool is_crossed = span->first < span->last;
    return is_crossed ? sl_span_height(span, sl_max(span->first, sl_min(distance, span->last)))
                      : sl_span_footing_height(span, distance);
}

/* How far a stride can go on the present span before that is too far above or below the feet. */
static double stride_limit(const sl_course *way) {
    const sl_walker *walker = way->walker;
    const sl_span *span = &way->span;
    double step = way->step;
    double down = span->footing == SL_FOOTING_WALL ? walker->drop : sl_min(step, walker->drop);
    double error = span->first < span->last ? sl_min(span->height_error, way->takeoff.height_error)
                                            : span->height_error;
    double lowest = way->height - down - walker->height_tolerance - error;
    double highest = way->height + sl_course_knee(way) + error;
    double height = height_within(span, way->distance);
    if (height < lowest || height > highest) {
        return way->distance;
    }
    /* It looks a step's length past its target, for the far side of a bevel that it ends on. */
    double goal = way->strip->line.length + step + walker->edge_margin;
    double last_height = height_within(span, goal);
    if (last_height >= lowest && last_height <= highest) {
        return goal;
    }
    return ((span->rise > 0 ? highest : lowest) - span->height) / span->rise;
}

/* Where the feet leave the heights for which the strip was gathered. */
static double strip_limit(const sl_course *way, double rise) {
    const sl_strip *strip = way->strip;
    double room = strip->height_range - copysign(1, rise) * (way->height - strip->level);
    return room < fabs(rise) * (strip->last - way->distance) ? way->distance + room / fabs(rise)
                                                             : strip->last;
}

/* The lowest that the span is on the rest of the line, if the walker would stride over it. */
static double bottom_of(const sl_course *way, const sl_span *span) {
    double here = height_within(span, way->distance);
    bool strides = span->footing == SL_FOOTING_STEEP || span->footing == SL_FOOTING_WALL;
    return strides ? sl_min(here, height_within(span, span->last)) : here;
}

static bool is_at_feet(const sl_course *way, const sl_span *span, bool at_start) {
    const sl_walker *walker = way->walker;
    if (at_start && span->footing != SL_FOOTING_WALKABLE) {
        return span->height >= way->height - walker->skin;
    }
    return bottom_of(way, span) >=
           way->height - walker->height_tolerance - span->height_error - way->span.height_error;
}

/* Ground must be in front of this plane to be a side of a gap whose bottom is `under`. Otherwise
 * the floor at the foot of any step, as it rises a little, would make a gap with the step. */
static sl_plane gap_bottom(const sl_course *way, const sl_span *under, bool is_lenient) {
    double tolerance = way->walker->height_tolerance;
    if (!under) {
        return (sl_plane){{0, 0, 0}, 1};
    }
    double bottom = bottom_of(way, under);
    double step_down = way->height - sl_course_knee(way);
    if (under->footing == SL_FOOTING_STEEP || under->footing == SL_FOOTING_WALL) {
        return (sl_plane){{0, 0, 1},
                          is_lenient ? -step_down : -sl_max(bottom + 2 * tolerance, step_down)};
    }
    sl_vec3 gradient = sl_span_gradient(way->walker, way->strip, under);
    double depth =
        is_lenient ? tolerance : sl_max(sl_min(way->height - bottom, way->step) / 2, tolerance);
    return (sl_plane){{-gradient.x, -gradient.y, 1}, -under->height - depth};
}

/* Where the floor under a bridge stops being `under`. The sides of a gap depend on its bottom, so
 * from there on it may be no gap. */
static double end_of_bottom(const sl_course *way, const sl_span *under, const sl_span *bridge) {
    const sl_walker *walker = way->walker;
    double soonest = way->distance + walker->skin / 4;
    double end = under->last > soonest ? sl_min(bridge->last, under->last) : bridge->last;
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        double from = sl_max(way->distance, span->first);
        double to = sl_min(end, span->last);
        keep_positive(&from, &to, span->height - under->height - sl_walker_tie(walker),
                      span->rise - under->rise);
        if (from > soonest && from < to &&
            sl_span_height(span, from) < sl_span_height(bridge, from) - walker->height_tolerance) {
            end = from;
        }
    }
    return end;
}

sl_gap sl_course_find_gap(const sl_course *way, const sl_span *under, double down, bool at_start) {
    sl_walker *walker = way->walker;
    if (walker->query->radius <= 4 * walker->edge_margin ||
        (under && is_at_feet(way, under, at_start))) {
        return (sl_gap){0};
    }
    bool has_left_ground = !at_start && !is_striding(way) && !way->span.is_bridge;
    sl_gap_query query = {way->strip,
                          has_left_ground ? &way->span : NULL,
                          way->distance,
                          way->height,
                          way->height - down - walker->height_tolerance,
                          way->height + sl_course_knee(way),
                          gap_bottom(way, under, at_start),
                          at_start};
    sl_gap gap = sl_find_gap(walker, &query);
    /* The bottom depends on where the walker came from, so feet that are already at the bridge's
     * height are held to a lenient one. Others are not. */
    if (at_start && under && gap.is_narrow &&
        fabs(gap.bridge.height - way->height) > walker->height_tolerance) {
        query.bottom = gap_bottom(way, under, false);
        gap = sl_find_gap(walker, &query);
    }
    if (gap.is_narrow && under) {
        gap.bridge.last = gap.bridge.padded_last = end_of_bottom(way, under, &gap.bridge);
    }
    /* The bridge also ends where ground that is not walkable begins at its level. */
    for (size_t i = 0; gap.is_narrow && i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        if (span->first > way->distance && span->first < sl_min(span->last, gap.bridge.last) &&
            fabs(sl_span_height(span, span->first) - sl_span_height(&gap.bridge, span->first)) <=
                walker->height_tolerance) {
            gap.bridge.last = gap.bridge.padded_last = span->first;
        }
    }
    return gap;
}

/* At the open end of a gap the hole's own normal is given, so that a slide gets across. */
static sl_stop refuse_hole(const sl_course *way, const sl_gap *gap, sl_stop stop) {
    if (gap->is_between_corners || !is_on_short_bridge(way)) {
        stop.normal = gap->normal;
        return stop;
    }
    return sl_course_refuse(way->walker, way->strip, &way->takeoff, NULL, way->takeoff_distance);
}

const sl_span *sl_course_next_span(const sl_course *way, const sl_span *higher) {
    const sl_walker *walker = way->walker;
    const sl_span *next = sl_course_choose(way, walker->drop, way->step);
    /* A forbidden floor was found a little before it ties. */
    double lead =
        (higher && higher->footing == SL_FOOTING_FORBIDDEN ? -2 : 0.5) * sl_walker_tie(walker);
    if (higher &&
        (!next || !sl_span_covers(next, way->distance) ||
         sl_span_height(next, way->distance) < sl_span_height(higher, way->distance) - lead)) {
        return higher;
    }
    return next;
}

static sl_stop change_span(sl_course *way, const sl_span *higher) {
    const sl_walker *walker = way->walker;
    const sl_span *next = sl_course_next_span(way, higher);
    sl_gap gap = higher ? (sl_gap){0} : sl_course_find_gap(way, next, walker->drop, false);
    next = gap.is_narrow ? &gap.bridge : next;
    sl_stop stop = next ? step_onto(way, *next) : refuse_edge(way);
    return stop.status == SL_WALK_LEDGE && way->span.is_bridge && sl_plan_length(gap.normal) > 0
               ? refuse_hole(way, &gap, stop)
               : stop;
}

/* Walks one leg. Returns whether the course goes on. */
static bool advance(sl_course *way, sl_stop *stop) {
    sl_walker *walker = way->walker;
    sl_strip *strip = way->strip;
    double goal = is_striding(way) ? stride_limit(way) : strip->line.length;
    sl_strip_cover(strip, walker, way->distance, way->height, strip->line.length);
    if (way->distance >= way->duck_last) {
        sl_course_duck(way, sl_course_knee(way));
    }
    sl_sweep body = body_of(way);
    body.to = sl_min(sl_min(goal, way->span.padded_last),
                     sl_min(way->duck_last, strip_limit(way, body.rise)));
    body.to = sl_max(body.to, way->distance);
    const sl_span *higher = sl_course_find_higher(way, body.height, body.rise, &body.to);
    *stop = sweep_body(way, body);
    sl_walker_add_work(walker, 16);
    walker->out_of_memory |= !SL_PUSH(strip->legs, (sl_leg){body.from, body.to, way->span});
    if (sl_walker_must_stop(walker)) {
        *stop = (sl_stop){SL_WALK_LIMIT, way->distance, SL_NO_FACE, {0, 0, 0}};
        return false;
    }
    if (stop->status != SL_WALK_REACHED) {
        return false;
    }
    way->distance = body.to;
    way->has_fallen = false;
    if (way->span.footing == SL_FOOTING_WALL) {
        way->stride_lowest = sl_min(way->stride_lowest, sl_min(height_within(&way->span, body.from),
                                                               height_within(&way->span, body.to)));
    }
    way->height = body.height + body.rise * body.to;
    if (way->distance >= goal && !higher) {
        *stop = is_striding(way) ? refuse_stride(way) : reached;
        if (is_striding(way)) {
            /* The status and cause come from the last span, and the place from the first. */
            sl_stop last = sl_course_refuse(walker, strip, &way->span, &way->span, 0);
            stop->status = last.status;
            stop->cause = last.cause;
        }
        return false;
    }
    bool changes = higher || way->distance >= way->span.padded_last;
    *stop = changes ? change_span(way, higher) : reached;
    stop->status = sl_walker_must_stop(walker) ? SL_WALK_LIMIT : stop->status;
    stop->distance = stop->status == SL_WALK_LIMIT ? way->distance : stop->distance;
    return stop->status == SL_WALK_REACHED;
}

static sl_course begin(sl_walker *walker, sl_strip *strip, bool at_start) {
    sl_strip_cover(strip, walker, 0, strip->line.origin.z, strip->line.length);
    return (sl_course){walker,
                       strip,
                       at_start,
                       .height = strip->line.origin.z,
                       .step = walker->query->step,
                       .head = sl_walker_head(walker),
                       .duck_last = INFINITY,
                       .span.face = SL_NO_FACE};
}

static sl_stop follow(sl_walker *walker, sl_strip *strip, bool at_start) {
    sl_course way = begin(walker, strip, at_start);
    if (sl_walker_must_stop(walker) || !sl_course_settle(&way)) {
        return (sl_stop){sl_walker_must_stop(walker) ? SL_WALK_LIMIT : SL_WALK_NO_GROUND,
                         0,
                         SL_NO_FACE,
                         {0, 0, 0}};
    }
    if (way.span.footing == SL_FOOTING_FORBIDDEN || strip->line.length == 0) {
        walker->out_of_memory |= !SL_PUSH(strip->legs, (sl_leg){0, 0, way.span});
        return is_striding(&way) ? refuse_stride(&way) : reached;
    }
    sl_stop stop;
    while (advance(&way, &stop)) {
    }
    /* A walker that is stopped on a slope, by anything, stays before that slope. */
    if (stop.status != SL_WALK_REACHED && stop.status != SL_WALK_LIMIT &&
        way.bevel.footing == SL_FOOTING_STEEP &&
        (is_striding(&way) || stop.distance <= way.stride_end)) {
        stop = refuse_stride(&way);
    }
    stop.distance = stop.status == SL_WALK_REACHED ? strip->line.length
                                                   : sl_min(stop.distance, strip->line.length);
    return stop;
}

/* Few walks start in a bad place, so that is looked into only once the walker is found stuck. */
sl_stop sl_course_follow(sl_walker *walker, sl_strip *strip, bool at_start) {
    sl_stop stop = follow(walker, strip, at_start);
    if (!at_start || stop.status == SL_WALK_REACHED || stop.distance > 0 ||
        strip->legs.count == 0 || !sl_allow_way_out(walker, strip)) {
        return stop;
    }
    sl_strip_begin(strip, walker, strip->line, strip->radius);
    return follow(walker, strip, true);
}

sl_walk_status sl_course_try(sl_walker *walker, sl_line line) {
    sl_strip *trial = &walker->workspace->trial;
    sl_strip_begin(trial, walker, line, 0);
    return follow(walker, trial, false).status;
}

bool sl_course_has_floor(sl_walker *walker, sl_vec3 feet) {
    sl_strip *trial = &walker->workspace->trial;
    sl_strip_begin(trial, walker, (sl_line){feet, {1, 0, 0}, 0}, 0);
    sl_course way = begin(walker, trial, false);
    return sl_course_find_ground(&way, way.step);
}
