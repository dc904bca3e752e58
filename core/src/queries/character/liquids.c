#include "queries/character/liquids.h"

#include "collide/volumes.h"

static void add_limit(sl_walker *walker, uint32_t kinds, double depth) {
    if (sl_has_volumes(walker->context->world, kinds)) {
        walker->liquid_limits[walker->liquid_limit_count++] = (sl_liquid_limit){kinds, depth, 0};
    }
}

void sl_choose_liquid_limits(sl_walker *walker) {
    const sl_walk_query *query = walker->query;
    walker->liquid_limit_count = 0;
    if (!query->allow_lava) {
        add_limit(walker, SL_HARMFUL_LIQUIDS, 0);
    }
    if (query->wade.set && query->wade.value < SL_MAX_COORDINATE) {
        add_limit(walker, SL_LIQUIDS, query->wade.value);
    }
}

/* It depends on the point alone, so that a walk's end is judged alike as the next one's start. */
double sl_liquid_limit_height(const sl_walker *walker, const sl_liquid_limit *limit,
                              const float floor[3]) {
    double slack = sl_rounding_slack(sl_point_size(floor) + (float)limit->depth);
    return limit->depth + sl_max(walker->context->world->description.tolerance, 2 * slack);
}

/* False if that is beyond the greatest coordinate, where there is no liquid. */
static bool raise_to_limit(const sl_walker *walker, const sl_liquid_limit *limit, float point[3]) {
    int up = walker->axes.up;
    point[up] = (float)(point[up] + sl_liquid_limit_height(walker, limit, point));
    return sl_point_is_valid(point);
}

bool sl_is_past_limit(const sl_walker *walker, const sl_liquid_limit *limit, const float floor[3]) {
    float point[3] = {floor[0], floor[1], floor[2]};
    return raise_to_limit(walker, limit, point) &&
           sl_find_volume_entry(walker->context, limit->kinds, point, point).volume != SL_NONE;
}

bool sl_enters_liquid(const sl_walker *walker, const float floor[3], double distance) {
    bool enters = false;
    for (int i = 0; i < walker->liquid_limit_count && !enters; i++) {
        const sl_liquid_limit *limit = &walker->liquid_limits[i];
        enters = distance >= limit->held_from && sl_is_past_limit(walker, limit, floor);
    }
    return enters;
}

bool sl_is_too_wet(const sl_walker *walker, const float floor[3]) {
    return sl_enters_liquid(walker, floor, INFINITY);
}

/* A part of a leg, against one limit. */
typedef struct wading {
    sl_walker *walker;
    const sl_strip *strip;
    sl_liquid_limit *limit;
    const sl_leg *leg;
    double from, to;
} wading;

static void floor_at(const wading *way, double distance, float floor[3]) {
    double height = sl_span_footing_height(&way->leg->span, distance);
    sl_from_plan(floor, way->walker->axes, sl_line_point(&way->strip->line, distance, height));
}

typedef sl_volume_entry volume_search(const sl_context *context, uint32_t kinds,
                                      const float from[3], const float to[3]);

static sl_volume_entry search_along(const wading *way, volume_search *search) {
    float from[3];
    float to[3];
    floor_at(way, way->from, from);
    floor_at(way, way->to, to);
    return raise_to_limit(way->walker, way->limit, from) &&
                   raise_to_limit(way->walker, way->limit, to)
               ? search(way->walker->context, way->limit->kinds, from, to)
               : (sl_volume_entry){.volume = SL_NONE};
}

/* Moves the start of the part on to where it is out of the liquid. False if it never is. */
static bool wade_out(wading *way) {
    while (!sl_walker_must_stop(way->walker)) {
        float floor[3];
        floor_at(way, way->from, floor);
        if (!sl_is_past_limit(way->walker, way->limit, floor)) {
            return true;
        }
        sl_volume_entry face = search_along(way, sl_find_volume_face);
        if (face.volume == SL_NONE) {
            return false;
        }
        way->from += face.fraction * (way->to - way->from) + 2 * way->walker->edge_margin;
        if (way->from > way->to) {
            return false;
        }
    }
    return false;
}

static sl_stop stop_at(const wading *way, sl_volume_entry entry) {
    const sl_strip *strip = way->strip;
    const sl_leg *leg = way->leg;
    sl_stop stop = {SL_WALK_LIQUID, way->from + entry.fraction * (way->to - way->from), SL_NO_FACE,
                    (sl_vec3){-1, 0, 0}};
    /* This is the level way out from the liquid's face, for feet that keep to the floor. */
    sl_vec3 normal = sl_vec3_to_plan(way->walker->axes, entry.normal);
    sl_vec3 along = strip->line.direction;
    sl_vec3 away = {sl_plan_dot(normal, along), sl_cross(along, normal).z, 0};
    if (!leg->span.is_bridge) {
        away = sl_add(away, sl_scale(sl_span_gradient(way->walker, strip, &leg->span), normal.z));
    }
    if (away.x < 0) {
        stop.normal = sl_plan_direction(away);
    } else if (leg > strip->legs.items) {
        /* It has stepped down into the liquid. */
        stop.normal = sl_course_refuse(way->walker, strip, &leg[-1].span, NULL, leg->from).normal;
    }
    return stop;
}

static void stop_at_limit(sl_walker *walker, const sl_strip *strip, sl_liquid_limit *limit,
                          sl_stop *stop) {
    const sl_leg *legs = strip->legs.items;
    sl_vec3 feet = strip->line.origin;
    float start[3];
    feet.z =
        fabs(legs->span.height - feet.z) > walker->height_tolerance ? legs->span.height : feet.z;
    sl_from_plan(start, walker->axes, feet);
    limit->held_from = sl_is_past_limit(walker, limit, start) ? INFINITY : 0;
    for (const sl_leg *leg = legs; leg < legs + strip->legs.count && leg->from < stop->distance;
         leg++) {
        wading way = {walker, strip, limit, leg, leg->from, sl_min(leg->to, stop->distance)};
        if (limit->held_from == INFINITY) {
            if (!wade_out(&way)) {
                continue;
            }
            limit->held_from = way.from;
        }
        sl_volume_entry entry = search_along(&way, sl_find_volume_entry);
        /* Rounding can make a start that is just outside seem to touch. It may still walk away. */
        if (entry.volume != SL_NONE && entry.fraction == 0 && way.from == 0 && way.to > 0) {
            way.from = sl_min(way.to, 2 * walker->edge_margin);
            entry = search_along(&way, sl_find_volume_entry);
        }
        if (entry.volume != SL_NONE) {
            *stop = stop_at(&way, entry);
            return;
        }
    }
}

void sl_stop_at_liquid(sl_walker *walker, const sl_strip *strip, sl_stop *stop) {
    for (int i = 0; i < walker->liquid_limit_count; i++) {
        stop_at_limit(walker, strip, &walker->liquid_limits[i], stop);
    }
}
