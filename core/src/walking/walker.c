/* One walk: its lines, the exact place where each ends, and what it passed. */
#include "walking/course.h"

enum {
    MAX_SLIDES = 8,
    MAX_RETREATS = 6,
};

/* The highest floor at a float point that is where the leg says the feet are, with its exact
 * height. NULL if the point is only in a fringe; its height is then the leg's. */
static const sl_span *find_floor(sl_walker *walker, sl_strip *strip, const sl_leg *leg,
                                 double distance, float point[3]) {
    double level = sl_span_footing_height(&leg->span, distance);
    if (distance < strip->first || distance > strip->last ||
        fabs(level - strip->level) > strip->leeway) {
        sl_strip_cover(strip, walker, distance, level, distance);
    }
    const sl_span *best = NULL;
    float highest = -INFINITY;
    for (size_t i = 0; i < strip->spans.count; i++) {
        const sl_span *span = &strip->spans.items[i];
        if (distance < span->loose_first || distance > span->loose_last) {
            continue;
        }
        const sl_triangle *triangle = sl_face_triangle(walker->world, walker->scratch, span->face);
        float height = sl_floor_height(triangle, walker->axes, point);
        if (fabs(height - level) <= walker->allowance + span->give + leg->span.give &&
            (!best || height > highest ||
             (height == highest &&
              sl_face_precedes(walker->world, walker->scratch, span->face, best->face)))) {
            best = span;
            highest = height;
        }
    }
    point[walker->axes.up] = best ? highest : (float)level + 0.0F;
    walker->is_on_fringe = !best;
    return best;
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

/* Puts a walker that was stopped on firm ground itself, not on a fringe or in mid-stride, so that
 * a ground query finds it there. */
static void retreat(sl_walker *walker, sl_strip *strip, double distance, sl_walk_end *end) {
    const sl_leg *leg = leg_at(strip, distance);
    while (leg->span.footing != SL_FOOTING_FIRM && distance > 0) {
        distance = leg->from - walker->skin;
        leg = leg_at(strip, distance);
    }
    double back = walker->skin;
    for (int i = 0; i < MAX_RETREATS; i++) {
        const sl_span *floor = stand_at(walker, strip, sl_max(distance, 0), end);
        if ((floor && floor->footing == SL_FOOTING_FIRM) || distance <= 0) {
            return;
        }
        leg = leg_at(strip, distance);
        if (leg->span.first < leg->span.last) {
            double firm =
                distance < leg->span.first ? leg->from : sl_max(leg->span.last, leg->from);
            distance = sl_min(distance, firm);
        }
        distance -= back;
        back *= 2;
    }
}

static void land(sl_walker *walker, sl_strip *strip, sl_stop *stop, const float target[3],
                 sl_walk_end *end) {
    if (stop->status == SL_WALK_REACHED) {
        sl_leg *leg = leg_at(strip, stop->distance);
        leg->to = stop->distance;
        memcpy(end->point, target, sizeof end->point);
        const sl_span *floor = find_floor(walker, strip, leg, stop->distance, end->point);
        end->face = floor ? floor->face : leg->span.face;
        if (!floor || floor->footing == SL_FOOTING_FIRM || leg->span.footing != SL_FOOTING_FIRM ||
            stop->distance < leg->span.last) {
            return;
        }
        /* Only the fringe got it here, so the course has not yet judged this floor. */
        sl_line onward = {
            sl_line_point(&strip->line, stop->distance, sl_span_height(&leg->span, stop->distance)),
            strip->line.direction, 2 * walker->fringe};
        if (floor->footing != SL_FOOTING_FORBIDDEN &&
            sl_course_scout(walker, onward) == SL_WALK_REACHED) {
            return;
        }
        *stop = sl_course_refuse(walker, strip, &leg->span, floor, stop->distance);
    }
    bool at_edge = stop->status == SL_WALK_SURFACE || stop->status == SL_WALK_LEDGE;
    retreat(walker, strip, stop->distance - (at_edge ? walker->skin : 0), end);
}

/* Rounds off the digits that are only noise, so that an edge at 0 is given as 0. */
static sl_vec3 tidied(sl_vec3 v, double grain) {
    return (sl_vec3){rint(v.x / grain) * grain, rint(v.y / grain) * grain,
                     rint(v.z / grain) * grain};
}

static void pass_on_line(sl_walker *walker, const sl_strip *strip, const sl_span *span,
                         double distance) {
    float point[3];
    sl_vec3 exact = sl_line_point(&strip->line, distance, sl_span_height(span, distance));
    sl_from_plan(point, walker->axes, tidied(exact, sl_rounding_slack((float)walker->skin) * 128));
    sl_walker_pass(walker, point);
}

/* A triangle that moves is nothing to come back to, nor is whatever lies under it. */
static void remember(sl_walker *walker, int32_t face) {
    if (sl_face_facet(walker->world, walker->scratch, face)) {
        walker->memory = (sl_memory){0};
    } else {
        sl_memory_note(&walker->memory, face);
    }
}

static void record(sl_walker *walker, const sl_strip *strip, const sl_walk_end *end) {
    double passed = 0;
    for (size_t i = 0; i < strip->legs.count; i++) {
        const sl_leg *leg = &strip->legs.items[i];
        /* The path turns at the triangles' own edges, not where their fringes end. */
        double from = sl_max(passed, leg->span.first);
        double to = sl_min(leg->to, leg->span.last);
        if (from < to) {
            if (walker->query->paths) {
                pass_on_line(walker, strip, &leg->span, from);
                pass_on_line(walker, strip, &leg->span, to);
            }
            remember(walker, leg->span.face);
            passed = to;
        }
    }
    sl_walker_pass(walker, end->point);
    remember(walker, end->face);
}

/* Goes from end->point toward the target. Returns how far it got. */
static double walk_line(sl_walker *walker, const float target[3], bool at_start, sl_walk_end *end) {
    sl_strip *strip = &walker->scratch->walking->way;
    sl_vec3 origin = sl_to_plan(walker->axes, end->point);
    sl_vec3 way = sl_sub(sl_to_plan(walker->axes, target), origin);
    double length = sl_plan_length(way);
    sl_vec3 direction = {length > 0 ? way.x / length : 1, length > 0 ? way.y / length : 0, 0};
    sl_strip_begin(strip, walker, (sl_line){origin, direction, length}, walker->query->radius);
    sl_stop stop = sl_course_follow(walker, strip, at_start);
    if (strip->legs.count == 0) {
        end->status = at_start || stop.status == SL_WALK_LIMIT ? stop.status : end->status;
        return 0;
    }
    if (at_start && walker->query->paths) {
        end->point[walker->axes.up] = (float)strip->legs.items[0].span.height + 0.0F;
        sl_walker_pass(walker, end->point);
    }
    land(walker, strip, &stop, target, end);
    if (walker->query->paths || walker->query->remember || walker->query->memories) {
        record(walker, strip, end);
    }
    if (at_start || stop.status != SL_WALK_REACHED) {
        end->status = stop.status;
        end->cause = stop.cause;
        end->normal = sl_line_unturn(&strip->line, stop.normal);
    }
    return stop.status == SL_WALK_REACHED ? INFINITY : strip->legs.items[strip->legs.count - 1].to;
}

static void slide(sl_walker *walker, const float target[3], sl_walk_end *end) {
    int idle = 0;
    for (int i = 0; i < MAX_SLIDES && idle < 2 && end->status <= SL_WALK_SURFACE; i++) {
        sl_vec3 here = sl_to_plan(walker->axes, end->point);
        sl_vec3 rest = sl_sub(sl_to_plan(walker->axes, target), here);
        sl_vec3 tangent = {-end->normal.y, end->normal.x, 0};
        double along = sl_plan_dot(rest, tangent);
        if (fabs(along) < 2 * walker->fringe) {
            return;
        }
        /* Bearing away a little keeps rounding from ever taking it nearer. */
        sl_vec3 aim =
            sl_add(sl_add(here, sl_scale(tangent, along)), sl_scale(end->normal, walker->skin / 2));
        float point[3];
        sl_from_plan(point, walker->axes, aim);
        double gone = sl_point_is_valid(point) ? walk_line(walker, point, false, end) : INFINITY;
        if (gone == INFINITY) {
            return;
        }
        idle = gone < walker->fringe ? idle + 1 : 0;
    }
}

static void choose_margins(sl_walker *walker, const float start[3], const float target[3]) {
    const sl_description *description = &walker->world->description;
    /* A target far beyond the world is only a direction, and must not coarsen the walk. */
    float size = sl_point_size(start);
    float far = sl_maxf(fabsf(target[walker->axes.across]), fabsf(target[walker->axes.along]));
    size = sl_maxf(size, sl_minf(far, sl_maxf(sl_box_size(&description->bounds), 2 * size)));
    double slack = sl_rounding_slack(size);
    walker->skin = sl_max(description->tolerance / 10, slack);
    walker->fringe = sl_max(description->tolerance / 2, 2 * slack);
    walker->allowance = 2 * walker->fringe;
}

sl_walk_end sl_walker_go(sl_walker *walker, const float start[3], const float target[3]) {
    sl_walk_end end = {
        SL_WALK_NO_GROUND, {start[0], start[1], start[2]}, SL_NONE, SL_NONE, {0, 0, 0}};
    if (walker->memory.slots[0] != 0) {
        sl_floor known =
            sl_memory_recall(&walker->memory, walker->world, &walker->rules, start, &walker->work);
        end.point[walker->axes.up] =
            known.triangle == SL_NONE ? start[walker->axes.up] : known.height;
    }
    choose_margins(walker, end.point, target);
    walker->is_on_fringe = false;
    walk_line(walker, target, true, &end);
    if (walker->query->slide && end.status != SL_WALK_REACHED) {
        slide(walker, target, &end);
    }
    if (walker->is_on_fringe && !sl_walker_is_spent(walker)) {
        sl_leave_fringe(walker, &end);
    }
    end.normal = tidied(end.normal, 0x1p-26);
    return end;
}
