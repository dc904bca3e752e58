/* The rules for steps and slopes. The walker keeps to one span until that ends or another rises
 * above it. It strides over steep ground with its body level, and that succeeds if walkable ground
 * comes within a step. It crosses a narrow gap on a span that is made up for it, a bridge. */
#include "walking/course.h"

#include "walking/body.h"
#include "walking/gaps.h"

typedef struct course {
    sl_walker *walker;
    sl_strip *strip;
    bool at_start;
    double distance;
    double height; /* Of the feet; while striding, where they left walkable ground. */
    /* The walker's own, unless it is ducking. Then they are lower until it reaches `duck_last`. */
    double step, head, duck_last;
    sl_span span;
    /* On a stride or a bridge: the ground that it left, or the first span of all, and where. */
    sl_span takeoff;
    double takeoff_distance;
    sl_span bevel; /* The steep span that the stride is blamed on. */
    double stride_end;
    bool has_fallen; /* Onto the present span, and not yet gone on from there. */
} course;

static const sl_stop reached = {SL_WALK_REACHED, 0, SL_NONE, {0, 0, 0}};

/* Floors this near in height are one floor. */
static double tie_of(const sl_walker *walker) {
    return walker->skin / 4;
}

static double knee_of(const course *way) {
    return way->step + way->walker->height_tolerance;
}

static bool precedes(const sl_walker *walker, const sl_span *a, const sl_span *b) {
    return sl_face_precedes(walker->world, walker->scratch, a->face, b->face);
}

static bool covers(const sl_span *span, double distance) {
    return span->first <= distance && distance < span->last;
}

/* The edge margin is wider than the gap kept from walls, so it can reach through one. */
static bool is_behind_wall(const course *way, const sl_span *span) {
    sl_walker *walker = way->walker;
    sl_vec3 corners[3];
    sl_line_transform(corners, &way->strip->line, walker->axes,
                      sl_face_triangle(walker->world, walker->scratch, span->face));
    sl_vec3 body = {way->distance, 0, way->height + (knee_of(way) + way->head) / 2};
    sl_vec3 move = sl_sub(sl_nearest_on_outline(corners, 3, body), body);
    move.z = 0;
    return sl_plan_length(move) > walker->skin / 4 &&
           sl_strip_blocks(way->strip, walker, body,
                           sl_add(move, sl_scale(sl_plan_direction(move), walker->skin / 4)));
}

/* The highest floor from `down` below the feet to `up` above them, or NULL. A span whose edge
 * margin alone holds the walker loses to one at its height that is really there. It counts at
 * another height than the feet's only if the walker is about to enter it. */
static const sl_span *choose(const course *way, double down, double up) {
    sl_walker *walker = way->walker;
    double distance = way->distance;
    const sl_span *best = NULL;
    double best_rank = -INFINITY;
    walker->work += way->strip->spans.count;
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        if (distance < span->padded_first ||
            distance >= (span->footing == SL_FOOTING_WALL ? span->last : span->padded_last)) {
            continue;
        }
        double error = walker->height_tolerance + span->height_error + way->span.height_error;
        double climb = sl_span_height(span, distance) - way->height;
        bool inside = covers(span, distance);
        bool ahead = distance > 0 && distance < span->first && span->first < span->last;
        if (climb < -(inside || ahead || distance == 0 ? down : 0) - error ||
            climb > (inside || ahead ? up : 0) + error) {
            continue;
        }
        double rank =
            inside ? climb : sl_min(climb, 0) - walker->height_tolerance - span->height_error;
        bool is_better = !best || rank > best_rank + tie_of(walker) / 2 ||
                         (rank >= best_rank - tie_of(walker) / 2 && precedes(walker, span, best));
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

/* The first floor to come above the present one, within a step, before `end`, which it lowers. */
static const sl_span *find_higher_floor(const course *way, const sl_sweep *body, double *end) {
    sl_walker *walker = way->walker;
    const sl_span *higher = NULL;
    walker->work += way->strip->spans.count;
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        double from = sl_max(way->distance, span->first);
        double to = sl_min(*end, span->last);
        if (from >= to || span->face == way->span.face) {
            continue;
        }
        /* A forbidden floor also counts where it ties and comes first, as for the ground query. */
        bool wins_ties = span->footing == SL_FOOTING_FORBIDDEN &&
                         span->last - from > tie_of(walker) && precedes(walker, span, &way->span);
        /* The walker stops well before the tie, so that it does not start its next walk in it. */
        double near_tie = span->rise > way->span.rise ? tie_of(walker) : tie_of(walker) / 4;
        double lead = wins_ties ? -near_tie : tie_of(walker);
        keep_positive(&from, &to, span->height - way->span.height - lead,
                      span->rise - way->span.rise);
        if (from < to) {
            keep_positive(&from, &to, body->height + body->bottom - span->height,
                          body->rise - span->rise);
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

/* The normal, turned against the line, of the edge at which it leaves or else enters the span. */
static sl_vec3 edge_normal(const sl_walker *walker, const sl_strip *strip, const sl_span *span,
                           bool leaving) {
    sl_vec3 corners[3];
    sl_line_transform(corners, &strip->line, walker->axes,
                      sl_face_triangle(walker->world, walker->scratch, span->face));
    double side = leaving ? 1 : -1;
    double first = INFINITY;
    sl_vec3 normal = {-1, 0, 0};
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_vec3 edge = sl_plan_direction(sl_sub(corners[i], corners[last]));
        /* The skin keeps an edge that the line runs along from counting as crossed. */
        double inside = edge.y * corners[i].x - edge.x * corners[i].y + walker->skin / 4;
        if (side * edge.y > 0 && inside / fabs(edge.y) < first) {
            first = inside / fabs(edge.y);
            normal = (sl_vec3){-side * edge.y, side * edge.x, 0};
        }
    }
    return normal;
}

static sl_vec3 gradient_of(const sl_walker *walker, const sl_strip *strip, const sl_span *span) {
    sl_vec3 corners[3];
    sl_line_transform(corners, &strip->line, walker->axes,
                      sl_face_triangle(walker->world, walker->scratch, span->face));
    sl_vec3 normal = sl_corners_normal(corners);
    return sl_scale(normal, -1 / normal.z);
}

sl_stop sl_course_refuse(const sl_walker *walker, const sl_strip *strip, const sl_span *from,
                         const sl_span *onto, double distance) {
    sl_stop stop = {SL_WALK_LEDGE, distance, SL_NONE, {-1, 0, 0}};
    if (onto && (onto->footing != SL_FOOTING_WALL || onto->rise > 0)) {
        stop.cause = onto->face;
        stop.status = onto->footing == SL_FOOTING_FORBIDDEN ? SL_WALK_SURFACE
                      : onto->footing == SL_FOOTING_STEEP   ? SL_WALK_SLOPE
                                                            : SL_WALK_WALL;
    }
    if (!onto || (distance >= from->last && !from->is_bridge)) {
        stop.normal = edge_normal(walker, strip, from, true);
    } else if (distance > onto->first && onto->rise > from->rise && !from->is_bridge) {
        /* It comes up through this floor. */
        stop.normal = sl_plan_direction(
            sl_sub(gradient_of(walker, strip, from), gradient_of(walker, strip, onto)));
    } else if (onto->face != from->face) {
        stop.normal = edge_normal(walker, strip, onto, false);
    }
    return stop;
}

static bool is_striding(const course *way) {
    return way->span.footing != SL_FOOTING_WALKABLE;
}

/* A short bridge that leads to no ground, such as one across the inner corner of a ledge, is not
 * stopped on. */
static bool is_on_short_bridge(const course *way) {
    return way->span.is_bridge && !way->takeoff.is_bridge &&
           way->distance - way->takeoff_distance <= way->walker->query->radius;
}

static sl_stop refuse_stride(const course *way) {
    return sl_course_refuse(way->walker, way->strip, &way->takeoff, &way->bevel,
                            way->takeoff_distance);
}

/* Tries walking from where the body is at the contact to the point that it touches. */
static sl_walk_status try_toward(const course *way, const sl_sweep *body,
                                 const sl_contact *contact) {
    const sl_line *line = &way->strip->line;
    sl_line toward = {
        sl_line_point(line, contact->distance, body->height + body->rise * contact->distance),
        sl_line_to_plan(line, sl_scale(contact->normal, -1)), contact->gap};
    sl_walk_status status = sl_course_try(way->walker, toward);
    /* A point inside the rim can lie on a bevel, too far from its far side to tell. */
    if (status == SL_WALK_SLOPE && toward.length < way->strip->radius - way->walker->skin) {
        toward.length = way->strip->radius;
        return sl_course_try(way->walker, toward) == SL_WALK_REACHED ? SL_WALK_REACHED : status;
    }
    return status;
}

/* Shortens the sweep to where the body's rim touches a wall. Whatever the centre could walk up to
 * is a stair or a ramp, and is passed over. */
static sl_stop sweep_rim(const course *way, sl_sweep *body) {
    sl_walker *walker = way->walker;
    sl_sweep wide = *body;
    wide.radius = way->strip->radius;
    wide.passes_climbable = true;
    sl_contact opposite;
    for (sl_contact rim; (rim = sl_body_sweep(walker, way->strip, &wide, &opposite)).obstacle;) {
        sl_walk_status status = try_toward(way, &wide, &rim);
        if (status == SL_WALK_REACHED) {
            rim.obstacle->climbable = true;
        } else if (opposite.obstacle && wide.radius > 2 * walker->skin &&
                   try_toward(way, &wide, &opposite) != SL_WALK_REACHED) {
            /* Between walls that are too close for it, it keeps only the distance that it has. */
            wide.radius = sl_max(opposite.gap - walker->skin, walker->skin);
        } else {
            body->to = rim.distance;
            /* A walker that lands too near a wall is not put back on the ledge. */
            double stop =
                way->has_fallen ? sl_max(rim.stop, body->from + walker->skin / 4) : rim.stop;
            return (sl_stop){status == SL_WALK_SLOPE ? status : SL_WALK_WALL, stop,
                             rim.obstacle->face, rim.normal};
        }
    }
    return reached;
}

static sl_stop sweep_body(const course *way, sl_sweep body) {
    sl_stop stop = way->strip->radius > way->walker->skin ? sweep_rim(way, &body) : reached;
    /* The centre is stopped by everything, even by what the rim passed over. */
    sl_contact centre = sl_body_sweep(way->walker, way->strip, &body, NULL);
    if (centre.obstacle && (stop.status == SL_WALK_REACHED || centre.stop < stop.distance)) {
        return (sl_stop){SL_WALK_WALL, centre.stop, centre.obstacle->face, centre.normal};
    }
    return stop;
}

static sl_sweep body_of(const course *way) {
    bool level = is_striding(way);
    return (sl_sweep){.from = way->distance,
                      .to = way->distance,
                      .height = level ? way->height : way->span.height,
                      .rise = level ? 0 : way->span.rise,
                      .bottom = knee_of(way),
                      .top = way->head,
                      .radius = way->walker->skin,
                      .at_start = way->at_start && way->distance == 0};
}

static sl_stop refuse_edge(const course *way) {
    const sl_span *from = is_striding(way) ? &way->takeoff : &way->span;
    sl_stop stop = sl_course_refuse(way->walker, way->strip, from, NULL, way->distance);
    /* Ground that does not block movement is a wall all the same, if it is too high to step on. */
    const sl_span *high = choose(way, 0, way->head);
    if (high && sl_span_height(high, way->distance) > way->height + knee_of(way)) {
        stop.status = SL_WALK_WALL;
        stop.cause = high->face;
    }
    return stop;
}

/* Goes over to another span, or says why it cannot. */
static sl_stop step_onto(course *way, sl_span next) {
    sl_walker *walker = way->walker;
    if (next.footing == SL_FOOTING_FORBIDDEN && is_on_short_bridge(way)) {
        return sl_course_refuse(walker, way->strip, &way->takeoff, &next, way->takeoff_distance);
    }
    if (next.footing == SL_FOOTING_FORBIDDEN) {
        return sl_course_refuse(walker, way->strip, is_striding(way) ? &way->takeoff : &way->span,
                                &next, way->distance);
    }
    double height = sl_span_height(&next, way->distance);
    bool starts_stride = next.footing != SL_FOOTING_WALKABLE && !is_striding(way);
    if (starts_stride ? !is_on_short_bridge(way)
                      : next.is_bridge && !way->span.is_bridge && !is_striding(way)) {
        way->takeoff = way->span;
        way->takeoff_distance = way->distance;
    }
    if (starts_stride) {
        way->bevel = next;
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
static double stride_limit(const course *way) {
    const sl_walker *walker = way->walker;
    const sl_span *span = &way->span;
    double step = way->step;
    double down = span->footing == SL_FOOTING_WALL ? walker->drop : sl_min(step, walker->drop);
    double error = span->first < span->last ? sl_min(span->height_error, way->takeoff.height_error)
                                            : span->height_error;
    double lowest = way->height - down - walker->height_tolerance - error;
    double highest = way->height + knee_of(way) + error;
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
static double strip_limit(const course *way, double rise) {
    const sl_strip *strip = way->strip;
    double room = strip->height_range - copysign(1, rise) * (way->height - strip->level);
    return room < fabs(rise) * (strip->last - way->distance) ? way->distance + room / fabs(rise)
                                                             : strip->last;
}

static bool is_at_feet(const course *way, const sl_span *span, double height) {
    return height >= way->height - way->walker->height_tolerance - span->height_error -
                         way->span.height_error;
}

/* The lowest that the span is on the rest of the line, if the walker would stride over it. */
static double bottom_of(const course *way, const sl_span *span) {
    double here = height_within(span, way->distance);
    bool strides = span->footing == SL_FOOTING_STEEP || span->footing == SL_FOOTING_WALL;
    return strides ? sl_min(here, height_within(span, span->last)) : here;
}

/* Ground must be in front of this plane to be a side of a gap whose bottom is `under`. Otherwise
 * the floor at the foot of any step, as it rises a little, would make a gap with the step. */
static sl_plane gap_bottom(const course *way, const sl_span *under) {
    double tolerance = way->walker->height_tolerance;
    if (!under) {
        return (sl_plane){{0, 0, 0}, 1};
    }
    double bottom = bottom_of(way, under);
    if (under->footing == SL_FOOTING_STEEP || under->footing == SL_FOOTING_WALL) {
        return (sl_plane){{0, 0, 1}, -sl_max(bottom + 2 * tolerance, way->height - knee_of(way))};
    }
    sl_vec3 gradient = gradient_of(way->walker, way->strip, under);
    double depth = sl_max(sl_min(way->height - bottom, way->step) / 2, tolerance);
    return (sl_plane){{-gradient.x, -gradient.y, 1}, -under->height - depth};
}

/* Whether going onto `under`, which may be NULL, would be a fall into a narrow gap. Its sides may
 * be `down` below the feet. */
static sl_gap find_gap(const course *way, const sl_span *under, double down, bool at_start) {
    sl_walker *walker = way->walker;
    if (walker->query->radius <= 4 * walker->edge_margin ||
        (under && is_at_feet(way, under, bottom_of(way, under)))) {
        return (sl_gap){0};
    }
    sl_gap_query query = {&way->strip->line,
                          way->distance,
                          way->height,
                          way->height - down - walker->height_tolerance,
                          way->height + knee_of(way),
                          gap_bottom(way, under),
                          at_start};
    sl_gap gap = sl_find_gap(walker, &query);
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
static sl_stop refuse_hole(const course *way, const sl_gap *gap, sl_stop stop) {
    if (gap->is_between_corners || !is_on_short_bridge(way)) {
        stop.normal = gap->normal;
        return stop;
    }
    return sl_course_refuse(way->walker, way->strip, &way->takeoff, NULL, way->takeoff_distance);
}

static sl_stop change_span(course *way, const sl_span *higher) {
    const sl_walker *walker = way->walker;
    const sl_span *next = choose(way, walker->drop, way->step);
    /* A forbidden floor was found a little before it ties. */
    double lead = (higher && higher->footing == SL_FOOTING_FORBIDDEN ? -2 : 0.5) * tie_of(walker);
    if (higher &&
        (!next || !covers(next, way->distance) ||
         sl_span_height(next, way->distance) < sl_span_height(higher, way->distance) - lead)) {
        next = higher;
    }
    sl_gap gap = higher ? (sl_gap){0} : find_gap(way, next, walker->drop, false);
    next = gap.is_narrow ? &gap.bridge : next;
    sl_stop stop = next ? step_onto(way, *next) : refuse_edge(way);
    return stop.status == SL_WALK_LEDGE && way->span.is_bridge && sl_plan_length(gap.normal) > 0
               ? refuse_hole(way, &gap, stop)
               : stop;
}

/* Anything nearer the feet than this is taken for part of the floor. */
static double floor_thickness(const sl_walker *walker) {
    return 4 * walker->height_tolerance;
}

/* Fits the body under the lowest ceiling that is more than `lowest` over the feet, or gives it its
 * full size if there is none. */
static void duck(course *way, double lowest) {
    sl_walker *walker = way->walker;
    way->step = walker->query->step;
    way->head = sl_walker_head(walker);
    way->duck_last = INFINITY;
    sl_ceiling ceiling = sl_strip_ceiling(way->strip, walker, way->distance, way->height + lowest,
                                          way->height + way->head - walker->skin, false);
    if (ceiling.height == INFINITY) {
        return;
    }
    double clearance = ceiling.height - way->height;
    double over_knee = clearance - knee_of(way);
    if (over_knee > 0 && over_knee < walker->height_tolerance && lowest >= knee_of(way)) {
        /* Rounding has taken it just into the top of something that it was stepping through. */
        way->step += over_knee + walker->skin;
        way->head = sl_max(way->head, knee_of(way) + walker->skin);
    } else {
        way->step = sl_min(way->step, clearance / 2);
        way->head = sl_max(clearance - walker->skin / 4, knee_of(way) + walker->skin);
    }
    way->duck_last = ceiling.last;
    walker->has_ducked = true;
}

/* Walks one leg. Returns whether the course goes on. */
static bool advance(course *way, sl_stop *stop) {
    sl_walker *walker = way->walker;
    sl_strip *strip = way->strip;
    double goal = is_striding(way) ? stride_limit(way) : strip->line.length;
    sl_strip_cover(strip, walker, way->distance, way->height, strip->line.length);
    if (way->distance >= way->duck_last) {
        duck(way, knee_of(way));
    }
    sl_sweep body = body_of(way);
    body.to = sl_min(sl_min(goal, way->span.padded_last),
                     sl_min(way->duck_last, strip_limit(way, body.rise)));
    body.to = sl_max(body.to, way->distance);
    const sl_span *higher = find_higher_floor(way, &body, &body.to);
    *stop = sweep_body(way, body);
    walker->work += 16;
    walker->out_of_memory |= !SL_PUSH(strip->legs, (sl_leg){body.from, body.to, way->span});
    if (sl_walker_must_stop(walker)) {
        *stop = (sl_stop){SL_WALK_LIMIT, way->distance, SL_NONE, {0, 0, 0}};
        return false;
    }
    if (stop->status != SL_WALK_REACHED) {
        return false;
    }
    way->distance = body.to;
    way->has_fallen = false;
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

/* Whether a walker that stands on one floor goes up onto another that is over its feet. It does
 * if its feet are inside a low solid, such as a rug or a rising lift, but not if they are under a
 * shelf. Only a mover lifts a walker that is not going anywhere. */
static bool may_rise(const course *way, const sl_span *top) {
    sl_walker *walker = way->walker;
    const sl_strip *strip = way->strip;
    if (sl_face_facet(walker->world, walker->scratch, top->face)) {
        return sl_strip_ceiling(strip, walker, 0, way->height + floor_thickness(walker),
                                top->height, true)
                   .height == INFINITY;
    }
    return strip->line.length > 0 &&
           sl_strip_ceiling(strip, walker, 0, way->height + floor_thickness(walker),
                            top->height + tie_of(walker), true)
                   .height == INFINITY &&
           sl_strip_ceiling(strip, walker, 0, top->height + knee_of(way), top->height + way->head,
                            false)
                   .height == INFINITY;
}

/* Sets the span to the ground at the start, which may be `down` below the feet. */
static bool find_ground(course *way, double down) {
    const sl_span *floor = choose(way, down, way->step);
    sl_gap gap = find_gap(way, floor, down, true);
    if (gap.is_narrow || floor) {
        way->span = gap.is_narrow ? gap.bridge : *floor;
    }
    return gap.is_narrow || floor;
}

/* Puts the walker on the ground at the start of its line, with a body that fits there. */
static bool settle(course *way) {
    sl_walker *walker = way->walker;
    /* A bridge must be found again as it was found on the way here, so the drop comes first. */
    double height = walker->query->height;
    if (!find_ground(way, walker->drop) &&
        !(way->at_start && height > walker->drop && find_ground(way, height))) {
        return false;
    }
    bool stays = false;
    if ((way->at_start || walker->has_ducked) && way->span.height > way->height + tie_of(walker)) {
        sl_span top = way->span;
        way->span.height_error = 0;
        const sl_span *standing = choose(way, 0, 0);
        bool is_another = standing && standing->face != top.face &&
                          standing->height < top.height - tie_of(walker);
        stays = is_another && !may_rise(way, &top);
        way->span = stays ? *standing : top;

        walker->has_risen |= is_another && !stays;
    }
    way->takeoff = way->bevel = way->span;
    way->height = way->span.height;
    if (way->at_start) {
        sl_vec3 feet = way->strip->line.origin;
        walker->out_of_memory |=
            !sl_find_enclosures(&walker->filter, feet, way->height + knee_of(way),
                                way->height + way->head, &walker->work);
        if (walker->filter.enclosures->count > 0) {
            sl_strip_begin(way->strip, walker, way->strip->line, way->strip->radius);
            sl_strip_cover(way->strip, walker, 0, way->height, way->strip->line.length);
        }
    }
    if (stays || walker->has_ducked) {
        duck(way, stays ? floor_thickness(walker) : knee_of(way));
    }
    return true;
}

static course begin(sl_walker *walker, sl_strip *strip, bool at_start) {
    sl_strip_cover(strip, walker, 0, strip->line.origin.z, strip->line.length);
    return (course){walker,
                    strip,
                    at_start,
                    .height = strip->line.origin.z,
                    .step = walker->query->step,
                    .head = sl_walker_head(walker),
                    .duck_last = INFINITY,
                    .span.face = SL_NONE};
}

static sl_stop follow(sl_walker *walker, sl_strip *strip, bool at_start) {
    course way = begin(walker, strip, at_start);
    if (sl_walker_must_stop(walker) || !settle(&way)) {
        return (sl_stop){
            sl_walker_must_stop(walker) ? SL_WALK_LIMIT : SL_WALK_NO_GROUND, 0, SL_NONE, {0, 0, 0}};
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

/* Few walks start under a low ceiling, so it is looked for only once the walker is found stuck. */
sl_stop sl_course_follow(sl_walker *walker, sl_strip *strip, bool at_start) {
    sl_stop stop = follow(walker, strip, at_start);
    if (!at_start || walker->has_ducked || stop.status == SL_WALK_REACHED || stop.distance > 0 ||
        strip->legs.count == 0) {
        return stop;
    }
    double feet = strip->legs.items[0].span.height;
    if (sl_strip_ceiling(strip, walker, 0, feet + sl_walker_knee(walker),
                         feet + sl_walker_head(walker) - walker->skin, false)
            .height == INFINITY) {
        return stop;
    }
    walker->has_ducked = true;
    sl_strip_begin(strip, walker, strip->line, strip->radius);
    return follow(walker, strip, true);
}

sl_walk_status sl_course_try(sl_walker *walker, sl_line line) {
    sl_strip *trial = &walker->scratch->walking->trial;
    sl_strip_begin(trial, walker, line, 0);
    return follow(walker, trial, false).status;
}

bool sl_course_has_floor(sl_walker *walker, sl_vec3 feet) {
    sl_strip *trial = &walker->scratch->walking->trial;
    sl_strip_begin(trial, walker, (sl_line){feet, {1, 0, 0}, 0}, 0);
    course way = begin(walker, trial, false);
    return find_ground(&way, way.step);
}
