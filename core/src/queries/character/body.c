/* Each triangle is cut to the body's heights and seen from above, which leaves a disc moving along
 * the x axis toward a convex polygon. */
#include "queries/character/body.h"

#include "queries/character/sifting.h"

enum {
    MAX_CORNERS = 8,   /* Two cuts of a triangle leave five, or six if rounding bends it. */
    MAX_SEPARATORS = 8 /* A body that overlaps more walls than this is stuck. */
};

typedef struct polygon {
    sl_vec3 corners[MAX_CORNERS];
    int count;
} polygon;

/* The plane of a wall that the body overlaps and is not moving toward. Nothing behind that plane
 * can come any closer, so it is ignored. */
typedef struct separator {
    sl_contact contact;
    double offset;
} separator;

typedef struct sweep_state {
    sl_walker *walker;
    const sl_strip *strip;
    const sl_sweep *sweep;
    separator separators[MAX_SEPARATORS];
    int separator_count;
} sweep_state;

/* Keeps the part where side * (z - level) is not negative. sl_polygon_clip would do, but is slower.
 */
static inline void cut(polygon *kept, const polygon *whole, double level, double side) {
    int count = 0;
    const sl_vec3 *last = &whole->corners[whole->count > 0 ? whole->count - 1 : 0];
    for (int i = 0; i < whole->count; last = &whole->corners[i++]) {
        double before = side * (last->z - level);
        double after = side * (whole->corners[i].z - level);
        if ((before < 0) != (after < 0)) {
            kept->corners[count++] = sl_lerp(*last, whole->corners[i], before / (before - after));
        }
        if (after >= 0) {
            kept->corners[count++] = whole->corners[i];
        }
    }
    kept->count = count;
}

/* The part of the obstacle that is at the body's heights. False if there is none. */
static bool cut_to_body(polygon *outline, const sweep_state *state, const sl_obstacle *obstacle) {
    const sl_sweep *sweep = state->sweep;
    sl_obstacle_corners(outline->corners, state->strip, obstacle);
    outline->count = 3;
    for (int i = 0; i < 3; i++) {
        outline->corners[i].z -= sweep->height + sweep->rise * outline->corners[i].x;
    }
    polygon upper;
    cut(&upper, outline, sweep->bottom, 1);
    cut(outline, &upper, sweep->top, -1);
    return outline->count > 0;
}

/* Whether the point is inside the outline. An upright wall's outline has no inside, even if
 * rounding gives it some area. */
static bool holds(const polygon *outline, sl_vec3 point, double rounding) {
    double least = INFINITY;
    double greatest = -INFINITY;
    double area = 0;
    double perimeter = 0;
    for (int i = 0, last = outline->count - 1; i < outline->count; last = i++) {
        sl_vec3 edge = sl_sub(outline->corners[i], outline->corners[last]);
        double side = sl_cross(edge, sl_sub(point, outline->corners[last])).z;
        least = sl_min(least, side);
        greatest = sl_max(greatest, side);
        area += side;
        perimeter += fabs(edge.x) + fabs(edge.y);
    }
    return (least >= 0 || greatest <= 0) && fabs(area) > rounding * perimeter;
}

/* Where the disc first touches, from a place at which it does not. Infinite if it never does. */
static double first_touch(const polygon *outline, double from, double radius) {
    double first = INFINITY;
    for (int i = 0, last = outline->count - 1; i < outline->count; last = i++) {
        sl_vec3 corner = outline->corners[i];
        if (fabs(corner.y) < radius && corner.x >= from) {
            first = sl_min(first, corner.x - sqrt(radius * radius - corner.y * corner.y));
        }
        sl_vec3 edge = sl_sub(outline->corners[last], corner);
        if (edge.y == 0) {
            continue;
        }
        /* From the disc's centre to the point of its circle that meets the edge. */
        double scale = copysign(radius, edge.y) / sl_plan_length(edge);
        sl_vec3 touch = {edge.y * scale, -edge.x * scale, 0};
        double part = (touch.y - corner.y) / edge.y;
        double x = corner.x + edge.x * part;
        if (part >= 0 && part <= 1 && x >= from) {
            first = sl_min(first, x - touch.x);
        }
    }
    return sl_max(first, from);
}

static bool is_separated(const sweep_state *state, const polygon *outline) {
    for (int i = 0; i < state->separator_count; i++) {
        bool behind = true;
        for (int j = 0; j < outline->count; j++) {
            behind &= sl_plan_dot(outline->corners[j], state->separators[i].contact.normal) <=
                      state->separators[i].offset;
        }
        if (behind) {
            return true;
        }
    }
    return false;
}

static sl_vec3 nearest_to(const sweep_state *state, const polygon *outline, sl_vec3 centre) {
    return holds(outline, centre, state->walker->skin * 0x1p-12)
               ? centre
               : sl_nearest_on_outline(outline->corners, outline->count, centre);
}

/* A door is blamed before the frame that it is flush with, and the last of several doors. */
static bool wins_tie(sl_face a, sl_face b) {
    bool has_door = a.placed->kind == SL_PLACED_DOORS || b.placed->kind == SL_PLACED_DOORS;
    return has_door ? sl_face_precedes(b, a) : sl_face_precedes(a, b);
}

/* An obstacle, as the body finds it at the start of the sweep. */
typedef struct encounter {
    sl_obstacle *obstacle;
    polygon outline;
    sl_vec3 nearest;
    double travel; /* Until it touches. An overlap counts as less than 0. */
} encounter;

/* The obstacle that it overlaps most or else touches first, or NULL. `two` holds the result. */
static const encounter *find_first(const sweep_state *state, encounter two[2]) {
    const sl_strip *strip = state->strip;
    const sl_sweep *sweep = state->sweep;
    double radius = sweep->radius - state->walker->skin / 2;
    sl_vec3 centre = {sweep->from, 0, 0};
    const encounter *first = NULL;
    double travel = sweep->to - sweep->from;
    sl_walker_add_work(state->walker, strip->obstacles.count);
    sl_obstacle_search search = {state->walker, strip, sweep, radius, 0, 0};
    for (encounter *next = two; (next->obstacle = sl_next_obstacle(&search));) {
        if ((next->obstacle->climbable && sweep->passes_climbable) ||
            !cut_to_body(&next->outline, state, next->obstacle) ||
            is_separated(state, &next->outline)) {
            continue;
        }
        sl_walker_add_work(state->walker, 8);
        next->nearest = nearest_to(state, &next->outline, centre);
        double gap = sl_plan_length(sl_sub(next->nearest, centre)) - radius;
        /* It must go at least that far to touch. */
        if (gap >= 0 && gap > travel + state->walker->skin) {
            continue;
        }
        next->travel =
            gap < 0 ? gap : first_touch(&next->outline, sweep->from, radius) - sweep->from;
        if (next->travel < travel ||
            (next->travel == travel &&
             (!first || wins_tie(next->obstacle->face, first->obstacle->face)))) {
            travel = next->travel;
            first = next;
            next = next == two ? two + 1 : two;
        }
    }
    return first;
}

/* The contact when the centre is at that distance, and that point of the obstacle is nearest. */
static sl_contact describe(const sweep_state *state, sl_obstacle *obstacle, double distance,
                           sl_vec3 point) {
    const sl_sweep *sweep = state->sweep;
    double skin = state->walker->skin;
    sl_vec3 centre = {distance, 0, 0};
    sl_vec3 away = sl_sub(centre, point);
    sl_contact contact = {obstacle,
                          distance,
                          sweep->from - skin,
                          point,
                          sl_plan_direction(away),
                          sl_plan_length(away)};
    if (contact.gap < skin / 8) {
        /* Only a face's winding can tell which side of it the walker is on. */
        sl_vec3 corners[3];
        sl_obstacle_corners(corners, state->strip, obstacle);
        sl_vec3 front = sl_corners_normal(corners);
        bool is_level = sl_plan_length(front) <= 0x1p-10 * fabs(front.z);
        contact.normal =
            sweep->at_start && !is_level ? sl_plan_direction(front) : (sl_vec3){-1, 0, 0};
    }
    return contact;
}

static sl_contact contact_with(const sweep_state *state, const encounter *met) {
    const sl_sweep *sweep = state->sweep;
    if (met->travel < 0) {
        return describe(state, met->obstacle, sweep->from, met->nearest);
    }
    sl_vec3 centre = {sweep->from + met->travel, 0, 0};
    sl_contact contact =
        describe(state, met->obstacle, centre.x, nearest_to(state, &met->outline, centre));
    double wider = sweep->radius + state->walker->skin / 2;
    if (sl_plan_length(sl_sub(met->nearest, (sl_vec3){sweep->from, 0, 0})) > wider) {
        contact.stop = sl_min(first_touch(&met->outline, sweep->from, wider), contact.distance);
    }
    return contact;
}

static sl_contact find_opposite(const sweep_state *state, const sl_contact *contact) {
    sl_contact nearest = {.gap = state->sweep->radius - state->walker->skin};
    for (int i = 0; i < state->separator_count; i++) {
        sl_contact other = state->separators[i].contact;
        /* The walls of a square corner are not opposite, even after rounding. */
        if (sl_plan_dot(other.normal, contact->normal) < -0.01) {
            polygon outline;
            cut_to_body(&outline, state, other.obstacle);
            other = describe(state, other.obstacle, contact->distance,
                             nearest_to(state, &outline, (sl_vec3){contact->distance, 0, 0}));
            nearest = other.gap < nearest.gap ? other : nearest;
        }
    }
    return nearest;
}

sl_contact sl_body_sweep(sl_walker *walker, sl_strip *strip, const sl_sweep *sweep,
                         sl_contact *opposite) {
    sweep_state state;
    state.walker = walker;
    state.strip = strip;
    state.sweep = sweep;
    state.separator_count = 0;
    for (;;) {
        encounter two[2];
        const encounter *met = find_first(&state, two);
        if (!met) {
            return (sl_contact){0};
        }
        sl_contact contact = contact_with(&state, met);
        if (met->travel >= 0 || contact.normal.x < -0x1p-30 ||
            state.separator_count == MAX_SEPARATORS) {
            if (opposite) {
                *opposite = find_opposite(&state, &contact);
            }
            return contact;
        }
        /* The wall's other triangles may stand out from this one by rounding. */
        double unevenness = sl_min(walker->skin, sl_max(contact.gap / 2, walker->skin / 8));
        state.separators[state.separator_count++] =
            (separator){contact, sl_plan_dot(contact.point, contact.normal) + unevenness};
    }
}
