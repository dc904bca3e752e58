/* Each triangle is cut to the body's heights and seen from above, which leaves a disc moving along
 * the x axis toward a convex polygon. */
#include "queries/character/body.h"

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
    const sl_sweep *sweep;
    separator separators[MAX_SEPARATORS];
    int separator_count;
} sweep_state;

/* Keeps the part where side * (z - level) is not negative. sl_polygon_clip would do, but this is
 * an eighth of a walk's time. */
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

/* Copies the obstacle with its heights measured from the ground. False if all of it is under or
 * over the body. */
static inline bool shear(polygon *outline, const sl_obstacle *obstacle, const sl_sweep *sweep) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = 0; i < 3; i++) {
        sl_vec3 corner = obstacle->corners[i];
        corner.z -= sweep->height + sweep->rise * corner.x;
        outline->corners[i] = corner;
        lowest = sl_min(lowest, corner.z);
        highest = sl_max(highest, corner.z);
    }
    outline->count = 3;
    return highest > sweep->bottom && lowest < sweep->top;
}

static bool cut_to_body(polygon *outline, const sl_sweep *sweep) {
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

/* Most triangles that are near the line are large, and still far from this piece of it: on the far
 * side of one of their own edges, as seen from above. */
static inline bool is_out_of_reach(const sl_obstacle *obstacle, const sl_sweep *sweep,
                                   double radius) {
    for (int i = 0; i < 3; i++) {
        const sl_vec3 *corners = obstacle->corners;
        sl_vec3 edge = sl_sub(corners[(i + 1) % 3], corners[i]);
        double third = sl_cross(edge, sl_sub(corners[(i + 2) % 3], corners[i])).z;
        double origin = edge.y * corners[i].x - edge.x * corners[i].y;
        double from = origin - edge.y * sweep->from;
        double to = origin - edge.y * sweep->to;
        double gap =
            sl_max(sl_min(from, to) - sl_max(third, 0), sl_min(third, 0) - sl_max(from, to));
        if (gap > 0 && gap * gap > radius * radius * sl_plan_dot(edge, edge)) {
            return true;
        }
    }
    return false;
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

/* The obstacle that it overlaps most or else touches first, with how far it goes until then. An
 * overlap counts as less than 0. */
static sl_obstacle *find_first(const sweep_state *state, sl_strip *strip, double *travel) {
    const sl_sweep *sweep = state->sweep;
    double radius = sweep->radius - state->walker->skin / 2;
    sl_vec3 centre = {sweep->from, 0, 0};
    sl_obstacle *first = NULL;
    *travel = sweep->to - sweep->from;
    sl_walker_add_work(state->walker, strip->obstacles.count);
    for (size_t i = 0; i < strip->obstacles.count; i++) {
        sl_obstacle *obstacle = &strip->obstacles.items[i];
        polygon outline;
        if (obstacle->aside > radius || obstacle->first > sweep->to + radius ||
            obstacle->last < sweep->from - radius ||
            (obstacle->climbable && sweep->passes_climbable) || !shear(&outline, obstacle, sweep) ||
            is_out_of_reach(obstacle, sweep, radius) || !cut_to_body(&outline, sweep) ||
            is_separated(state, &outline)) {
            continue;
        }
        sl_walker_add_work(state->walker, 8);
        double gap = INFINITY;
        if (obstacle->first < sweep->from + radius) {
            gap = sl_plan_length(sl_sub(nearest_to(state, &outline, centre), centre)) - radius;
        }
        double free = gap < 0 ? gap : first_touch(&outline, sweep->from, radius) - sweep->from;
        if (free < *travel ||
            (free == *travel && (!first || wins_tie(obstacle->face, first->face)))) {
            *travel = free;
            first = obstacle;
        }
    }
    return first;
}

/* Fills in the rest of a contact from its obstacle and distance. */
static void describe(const sweep_state *state, sl_contact *contact, bool overlaps) {
    const sl_sweep *sweep = state->sweep;
    double skin = state->walker->skin;
    polygon outline;
    shear(&outline, contact->obstacle, sweep);
    cut_to_body(&outline, sweep);
    sl_vec3 centre = {contact->distance, 0, 0};
    contact->point = nearest_to(state, &outline, centre);
    sl_vec3 away = sl_sub(centre, contact->point);
    contact->gap = sl_plan_length(away);
    contact->normal = sl_plan_direction(away);
    if (contact->gap < skin / 8) {
        /* Only a face's winding can tell which side of it the walker is on. */
        sl_vec3 front = sl_corners_normal(contact->obstacle->corners);
        bool is_level = sl_plan_length(front) <= 0x1p-10 * fabs(front.z);
        contact->normal =
            sweep->at_start && !is_level ? sl_plan_direction(front) : (sl_vec3){-1, 0, 0};
    }
    double wider = sweep->radius + skin / 2;
    sl_vec3 start = {sweep->from, 0, 0};
    bool near =
        overlaps || sl_plan_length(sl_sub(nearest_to(state, &outline, start), start)) <= wider;
    contact->stop = near ? sweep->from - skin
                         : sl_min(first_touch(&outline, sweep->from, wider), contact->distance);
}

static sl_contact find_opposite(const sweep_state *state, const sl_contact *contact) {
    sl_contact nearest = {.gap = state->sweep->radius - state->walker->skin};
    for (int i = 0; i < state->separator_count; i++) {
        sl_contact other = state->separators[i].contact;
        /* The walls of a square corner are not opposite, even after rounding. */
        if (sl_plan_dot(other.normal, contact->normal) < -0.01) {
            other.distance = contact->distance;
            describe(state, &other, true);
            nearest = other.gap < nearest.gap ? other : nearest;
        }
    }
    return nearest;
}

sl_contact sl_body_sweep(sl_walker *walker, sl_strip *strip, const sl_sweep *sweep,
                         sl_contact *opposite) {
    sweep_state state;
    state.walker = walker;
    state.sweep = sweep;
    state.separator_count = 0;
    for (;;) {
        double travel;
        sl_contact contact = {.obstacle = find_first(&state, strip, &travel)};
        if (!contact.obstacle) {
            return contact;
        }
        contact.distance = sweep->from + sl_max(travel, 0);
        describe(&state, &contact, travel < 0);
        if (travel >= 0 || contact.normal.x < -0x1p-30 || state.separator_count == MAX_SEPARATORS) {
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
