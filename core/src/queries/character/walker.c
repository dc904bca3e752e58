/* One walk: its lines, the exact place where each ends, and what it passed. */
#include "queries/character/body.h"
#include "queries/character/liquids.h"
#include "queries/options.h"

enum {
    MAX_SLIDES = 8,
    MAX_RETREATS = 6,
};

/* As sl_strip_floor_at, except that where there is no floor, a leg on a bridge gives that. */
static const sl_span *find_floor(sl_walker *walker, sl_strip *strip, const sl_leg *leg,
                                 double distance, float point[3]) {
    double level = sl_span_footing_height(&leg->span, distance);
    if (distance < strip->first || distance > strip->last ||
        fabs(level - strip->level) > strip->height_range) {
        sl_strip_cover(strip, walker, distance, level, distance);
    }
    const sl_span *best = sl_strip_floor_at(strip, walker, &leg->span, distance, point);
    return best || !leg->span.is_bridge ? best : &leg->span;
}

/* Drops the legs that begin at or past a distance, but never the first. */
static sl_leg *leg_at(sl_strip *strip, double distance) {
    while (strip->legs.count > 1 && strip->legs.items[strip->legs.count - 1].from >= distance) {
        strip->legs.count--;
    }
    return &strip->legs.items[strip->legs.count - 1];
}

static const sl_span *stand_at(sl_walker *walker, sl_strip *strip, double distance,
                               sl_walk_end *end) {
    sl_leg *leg = leg_at(strip, distance);
    leg->to = distance;
    sl_from_plan(end->point, walker->axes, sl_line_point(&strip->line, distance, 0));
    const sl_span *floor = find_floor(walker, strip, leg, distance, end->point);
    end->face = floor ? floor->face : leg->span.face;
    return floor;
}

/* The body was swept along the leg's plane. Within the edge margin the real floor can be a little
 * higher or lower, so this looks at what the centre is inside of there. */
static sl_contact contact_at_end(sl_walker *walker, sl_strip *strip, const sl_leg *leg,
                                 const sl_walk_end *end) {
    double height = end->point[walker->axes.up];
    if (walker->has_ducked || leg->to <= 0 ||
        fabs(height - sl_span_height(&leg->span, leg->to)) <= walker->skin / 2) {
        return (sl_contact){0};
    }
    sl_sweep body = {leg->to,
                     leg->to,
                     height,
                     .bottom = sl_walker_knee(walker),
                     .top = sl_walker_head(walker),
                     .radius = walker->skin};
    return sl_body_sweep(walker, strip, &body, NULL);
}

/* A stop before overhanging ground that it may not stand on can round to just under that. */
static bool is_under_barrier(const sl_walker *walker, const sl_strip *strip, const float feet[3]) {
    for (size_t i = 0; i < strip->spans.count && !walker->has_ducked; i++) {
        const sl_span *span = &strip->spans.items[i];
        if (span->footing != SL_FOOTING_WALKABLE) {
            sl_triangle triangle = sl_face_triangle(span->face);
            double climb = sl_floor_height(&triangle, walker->axes, feet) - feet[walker->axes.up];
            if (climb > walker->height_tolerance && climb <= sl_walker_knee(walker)) {
                return true;
            }
        }
    }
    return false;
}

/* Where the line was last on walkable ground at the leg's height, up to a distance. The leg's edge
 * margin may have carried the walker over smaller triangles. */
static double last_floor(const sl_walker *walker, const sl_strip *strip, const sl_leg *leg,
                         double distance) {
    if (!(leg->span.first < leg->span.last)) {
        return distance;
    }
    double last = distance < leg->span.first ? leg->from : sl_max(leg->span.last, leg->from);
    for (size_t i = 0; i < strip->spans.count; i++) {
        const sl_span *span = &strip->spans.items[i];
        double own_last = sl_min(span->last, distance);
        if (span->footing == SL_FOOTING_WALKABLE && span->first < own_last && own_last > last &&
            fabs(sl_span_height(span, own_last) - sl_span_height(&leg->span, own_last)) <=
                walker->height_tolerance) {
            last = own_last;
        }
    }
    return sl_min(distance, last);
}

/* Puts a walker that was stopped on walkable ground itself, not in an edge margin or in mid-stride,
 * so that a ground query finds it there. It goes back a leg at a time, at worst to its start. */
static void retreat(sl_walker *walker, sl_strip *strip, double distance, sl_walk_end *end) {
    double back = walker->skin;
    for (int tries = 1;; tries++) {
        const sl_leg *leg = leg_at(strip, distance);
        while (leg->span.footing != SL_FOOTING_WALKABLE && distance > 0) {
            distance = leg->from - walker->skin;
            leg = leg_at(strip, distance);
        }
        const sl_span *floor = stand_at(walker, strip, sl_max(distance, 0), end);
        if (sl_walker_must_stop(walker) || (floor && floor->footing == SL_FOOTING_WALKABLE &&
                                            !contact_at_end(walker, strip, leg, end).obstacle &&
                                            !is_under_barrier(walker, strip, end->point) &&
                                            !sl_enters_liquid(walker, end->point, distance))) {
            return;
        }
        /* A walker that has gone along a crack leaves it sideways. */
        if ((!floor && (tries >= MAX_RETREATS || distance <= 0) &&
             sl_leave_crack(walker, strip, false, end)) ||
            distance <= 0) {
            return;
        }
        distance = last_floor(walker, strip, leg, distance);
        distance -= back;
        back *= 2;
    }
}

/* The last leg on walkable ground, or else the first of all. */
static const sl_leg *takeoff_leg(const sl_strip *strip) {
    const sl_leg *leg = &strip->legs.items[strip->legs.count - 1];
    while (leg > strip->legs.items && leg->span.footing != SL_FOOTING_WALKABLE) {
        leg--;
    }
    return leg;
}

/* A walk may end on steep ground only if that is a bevel: it is within a step of the walkable
 * ground behind, and a walker that starts there gets off it by going on. */
static bool is_on_bevel(sl_walker *walker, const sl_strip *strip, const sl_walk_end *end) {
    const sl_leg *takeoff = takeoff_leg(strip);
    sl_vec3 feet = sl_to_plan(walker->axes, end->point);
    double climb = feet.z - sl_span_footing_height(&takeoff->span, takeoff->to);
    sl_line onward = {feet, strip->line.direction, 2 * walker->edge_margin};
    return fabs(climb) <= sl_walker_knee(walker) + takeoff->span.height_error &&
           sl_course_try(walker, onward) == SL_WALK_REACHED;
}

/* Sets the end to the target. Returns what is wrong with standing there, if anything. */
static sl_stop stand_at_target(sl_walker *walker, sl_strip *strip, const float target[3],
                               sl_walk_end *end) {
    double distance = strip->line.length;
    const sl_stop reached = {SL_WALK_REACHED, distance, SL_NO_FACE, {0, 0, 0}};
    sl_leg *leg = leg_at(strip, distance);
    leg->to = distance;
    memcpy(end->point, target, sizeof end->point);
    const sl_span *floor = find_floor(walker, strip, leg, distance, end->point);
    sl_span under = floor ? *floor : leg->span;
    end->face = under.face;
    if (under.footing != SL_FOOTING_WALKABLE) {
        bool may_stay = under.footing == SL_FOOTING_FORBIDDEN
                            ? leg->span.footing == SL_FOOTING_FORBIDDEN
                            : floor && is_on_bevel(walker, strip, end);
        const sl_leg *takeoff = takeoff_leg(strip);
        return may_stay || distance == 0
                   ? reached
                   : sl_course_refuse(walker, strip, &takeoff->span, &under, takeoff->to);
    }
    if (!floor && !sl_leave_crack(walker, strip, distance > 0, end) && distance > 0) {
        return sl_course_refuse(walker, strip, &leg->span, NULL, distance);
    }
    sl_contact contact = contact_at_end(walker, strip, leg, end);
    return contact.obstacle
               ? (sl_stop){SL_WALK_WALL, distance, contact.obstacle->face, contact.normal}
               : reached;
}

static void land(sl_walker *walker, sl_strip *strip, sl_stop *stop, const float target[3],
                 sl_walk_end *end) {
    sl_stop_at_liquid(walker, strip, stop);
    if (stop->status == SL_WALK_REACHED) {
        *stop = stand_at_target(walker, strip, target, end);
    }
    /* Rounding, or leaving a crack, can take the end just into a liquid. */
    if (stop->status == SL_WALK_REACHED && stop->distance > 0 &&
        sl_enters_liquid(walker, end->point, stop->distance)) {
        *stop = (sl_stop){SL_WALK_LIQUID, stop->distance, SL_NO_FACE, {-1, 0, 0}};
    }
    if (stop->status != SL_WALK_REACHED) {
        bool at_edge = stop->status != SL_WALK_WALL && stop->status != SL_WALK_LIMIT;
        retreat(walker, strip, stop->distance - (at_edge ? walker->skin : 0), end);
    }
}

/* Rounds off the digits that are only noise, so that an edge at 0 is given as 0. */
static sl_vec3 rounded(sl_vec3 v, double grain) {
    return (sl_vec3){rint(v.x / grain) * grain, rint(v.y / grain) * grain,
                     rint(v.z / grain) * grain};
}

static void pass_on_line(sl_walker *walker, const sl_strip *strip, const sl_span *span,
                         double distance) {
    float point[3];
    sl_vec3 exact = sl_line_point(&strip->line, distance, sl_span_height(span, distance));
    sl_from_plan(point, walker->axes, rounded(exact, sl_rounding_slack((float)walker->skin) * 128));
    sl_walker_add_path_point(walker, point);
}

static void record(sl_walker *walker, const sl_strip *strip, const sl_walk_end *end) {
    double passed = 0;
    for (size_t i = 0; i < strip->legs.count; i++) {
        const sl_leg *leg = &strip->legs.items[i];
        /* The path turns at the triangles' own edges, unless the leg ran a long way in the margin.
         */
        double long_way = 8 * walker->edge_margin;
        double from = sl_max(passed, leg->span.first);
        double to = sl_min(leg->to, leg->span.last);
        if (leg->to - leg->from - sl_max(to - from, 0) > long_way) {
            from = sl_max(passed, sl_min(from, leg->from));
            to = leg->to;
        }
        if (from < to) {
            if (walker->query->paths) {
                pass_on_line(walker, strip, &leg->span, from);
                pass_on_line(walker, strip, &leg->span, to);
            }
            sl_memory_note_face(&walker->memory, walker->context->world, leg->span.face);
            passed = to;
        }
    }
    sl_walker_add_path_point(walker, end->point);
    sl_memory_note_face(&walker->memory, walker->context->world, end->face);
}

static sl_stop follow_line(sl_walker *walker, const float from[3], const float target[3],
                           bool at_start) {
    sl_strip *strip = &walker->workspace->way;
    sl_strip_begin(strip, walker, sl_line_between(walker->axes, from, target),
                   walker->query->radius);
    return sl_course_follow(walker, strip, at_start);
}

/* Goes from end->point toward the target. Returns how far it got, or infinity if all the way. */
static double walk_line(sl_walker *walker, const float target[3], bool at_start, sl_walk_end *end) {
    sl_strip *strip = &walker->workspace->way;
    sl_stop stop = follow_line(walker, end->point, target, at_start);
    if (strip->legs.count == 0) {
        end->status = at_start || stop.status == SL_WALK_LIMIT ? stop.status : end->status;
        return 0;
    }
    if (at_start && walker->query->paths) {
        end->point[walker->axes.up] = (float)strip->legs.items[0].span.height + 0.0F;
        sl_walker_add_path_point(walker, end->point);
    }
    land(walker, strip, &stop, target, end);
    if (walker->query->paths || sl_walker_remembers(walker)) {
        record(walker, strip, end);
    }
    if (at_start || stop.status != SL_WALK_REACHED) {
        end->status = stop.status;
        end->cause = stop.cause;
        end->normal = sl_line_to_plan(&strip->line, stop.normal);
    }
    return stop.status == SL_WALK_REACHED ? INFINITY : strip->legs.items[strip->legs.count - 1].to;
}

static bool has_moved(const sl_walker *walker, const float from[3], const float to[3]) {
    return sl_plan_length(sl_sub(sl_to_plan(walker->axes, to), sl_to_plan(walker->axes, from))) > 0;
}

static bool is_forbidden(const sl_sparse_set *allowed, sl_face face) {
    int32_t surface = face.triangle == SL_NONE ? SL_NONE : sl_face_surface(face);
    return allowed && face.triangle != SL_NONE &&
           (surface == SL_NONE || !sl_sparse_set_has(allowed, (uint32_t)surface));
}

/* Finds a point just past where the line first comes onto an allowed surface, if it does. */
static bool find_allowed_ground(sl_walker *walker, const sl_sparse_set *allowed, sl_stop stop,
                                float point[3]) {
    const sl_strip *strip = &walker->workspace->way;
    for (size_t i = 0; i < strip->legs.count; i++) {
        const sl_leg *leg = &strip->legs.items[i];
        double distance = sl_max(leg->from, leg->span.first) + 2 * walker->edge_margin;
        if (distance < sl_min(leg->to, stop.distance) && leg->span.footing == SL_FOOTING_WALKABLE &&
            !is_forbidden(allowed, leg->span.face)) {
            sl_from_plan(point, walker->axes, sl_line_point(&strip->line, distance, 0));
            return true;
        }
    }
    return false;
}

/* As walk_line, except that a walker on a forbidden surface may cross any, until it is on one that
 * is allowed. */
static double walk_off_forbidden(sl_walker *walker, const float target[3], bool at_start,
                                 sl_walk_end *end) {
    const sl_sparse_set *allowed = walker->rules.surfaces;
    while (is_forbidden(allowed, end->face)) {
        walker->rules.surfaces = NULL;
        float next[3];
        bool finds_any = find_allowed_ground(
            walker, allowed, follow_line(walker, end->point, target, at_start), next);
        double gone = walk_line(walker, finds_any ? next : target, at_start, end);
        walker->rules.surfaces = allowed;
        if (!finds_any || gone < INFINITY) {
            return gone;
        }
    }
    return walk_line(walker, target, at_start, end);
}

static bool can_slide(sl_walk_status status) {
    return status <= SL_WALK_SURFACE || status == SL_WALK_LIQUID;
}

static void slide(sl_walker *walker, const float target[3], sl_walk_end *end) {
    int idle = 0;
    for (int i = 0; i < MAX_SLIDES && idle < 2 && can_slide(end->status); i++) {
        sl_vec3 here = sl_to_plan(walker->axes, end->point);
        sl_vec3 rest = sl_sub(sl_to_plan(walker->axes, target), here);
        sl_vec3 tangent = {-end->normal.y, end->normal.x, 0};
        double along = sl_plan_dot(rest, tangent);
        if (fabs(along) < 2 * walker->edge_margin) {
            return;
        }
        /* It aims a little away from the wall, so that rounding never takes it nearer. */
        sl_vec3 aim =
            sl_add(sl_add(here, sl_scale(tangent, along)), sl_scale(end->normal, walker->skin / 2));
        float point[3];
        sl_from_plan(point, walker->axes, aim);
        double gone =
            sl_point_is_valid(point) ? walk_off_forbidden(walker, point, false, end) : INFINITY;
        if (gone == INFINITY) {
            return;
        }
        idle = gone < walker->edge_margin ? idle + 1 : 0;
    }
}

static void choose_margins(sl_walker *walker, const float start[3], const float target[3]) {
    sl_walker_set_margins(walker, sl_walk_slack(walker, start, target));
}

static void forget_start(sl_walker *walker) {
    walker->has_ducked = walker->has_risen = walker->is_stranded = walker->is_crowded = false;
    walker->searched = sl_box_empty();
    walker->workspace->enclosures.count = 0;
}

void sl_walker_reset_at(sl_walker *walker, sl_vec3 point, double distance) {
    double size = sl_largest_coordinate(point);
    sl_walker_set_margins(walker, sl_slack_toward(walker, (float)size, (float)(size + distance)));
    forget_start(walker);
    walker->last_step =
        walker->work->checkpoint ? UINT64_MAX : walker->first_step + SL_MAX_QUERY_WORK;
}

/* A remembered floor gives the start its height, unless there is ground within a step of the feet.
 */
static void recall_height(sl_walker *walker, float feet[3], const float target[3]) {
    float *height = &feet[walker->axes.up];
    sl_floor known = sl_memory_recall(&walker->memory, walker->context, &walker->rules, feet);
    if (known.face.triangle != SL_NONE && known.height != *height &&
        !sl_course_has_floor(walker, sl_to_plan(walker->axes, feet))) {
        *height = known.height;
        choose_margins(walker, feet, target);
    }
}

/* A walker that stepped up at its start, and then got nowhere, stays on the floor that it was on.
 */
static void undo_rise(sl_walker *walker, const float feet[3], sl_walk_end *end) {
    sl_walk_end still = *end;
    memcpy(still.point, feet, sizeof still.point);
    walker->workspace->points.count = 3 * walker->first_point;
    walk_line(walker, feet, true, &still);
    memcpy(end->point, still.point, sizeof end->point);
    end->face = still.face;
}

sl_walk_end sl_walker_go(sl_walker *walker, const float start[3], const float target[3]) {
    float feet[3] = {start[0], start[1], start[2]};
    choose_margins(walker, feet, target);
    forget_start(walker);
    sl_walker_renew_work(walker);
    if (walker->memory.slots[0] != 0) {
        recall_height(walker, feet, target);
    }
    sl_walk_end end = sl_walk_end_at(SL_WALK_NO_GROUND, feet);
    walk_line(walker, target, true, &end);
    if (end.status == SL_WALK_SURFACE && !walker->has_risen &&
        is_forbidden(walker->rules.surfaces, end.face) && has_moved(walker, feet, target)) {
        walk_off_forbidden(walker, target, true, &end);
    }
    if (walker->query->slide && end.status != SL_WALK_REACHED) {
        slide(walker, target, &end);
    }
    if (walker->has_risen && end.status != SL_WALK_REACHED && !has_moved(walker, feet, end.point)) {
        undo_rise(walker, feet, &end);
    }
    end.normal = rounded(end.normal, 0x1p-26);
    return end;
}
