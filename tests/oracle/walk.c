#include "oracle/walk.h"

#include "oracle/points.h"

#include <stdlib.h>

enum {
    WALL_DEGREES = 80,
    DISC_ANGLES = 64,
    DISC_RINGS = 4,
};

/* Here z is up, whatever the world's axes. */
typedef struct face {
    oracle_point corners[3];
    oracle_point normal;
    double degrees; /* Of its slope. Over 90 if it faces down. */
    bool is_ground, blocks, is_allowed;
} face;

typedef struct trip {
    const oracle_walker *walker;
    face *faces;
    size_t count;
} trip;

typedef struct foothold {
    const face *on; /* NULL for none. */
    double height;
} foothold;

static oracle_point z_up(const oracle *reference, oracle_point p) {
    return reference->scene->up == SL_AXIS_Y ? (oracle_point){p.z, p.x, p.y} : p;
}

static oracle_point in_world(const oracle *reference, oracle_point p) {
    return z_up(reference, z_up(reference, p));
}

static face face_of(const oracle *reference, const oracle_triangle *triangle) {
    face made = {.is_ground = triangle->flags & SL_OBJECT_GROUND,
                 .blocks = triangle->flags & SL_OBJECT_BLOCKS_MOVEMENT};
    for (int i = 0; i < 3; i++) {
        made.corners[i] = z_up(reference, point_at(triangle->vertices[i]));
    }
    made.normal =
        outer(minus(made.corners[1], made.corners[0]), minus(made.corners[2], made.corners[0]));
    made.degrees = atan2(hypot(made.normal.x, made.normal.y), made.normal.z) * 180 / acos(-1);
    made.is_ground &= made.normal.z > 0;
    return made;
}

static bool is_near(const oracle *reference, const oracle_triangle *triangle, oracle_point a,
                    oracle_point b, double margin) {
    oracle_point low = z_up(reference, point_at(triangle->bounds.min));
    oracle_point high = z_up(reference, point_at(triangle->bounds.max));
    return (low.x <= a.x + margin || low.x <= b.x + margin) &&
           (high.x >= a.x - margin || high.x >= b.x - margin) &&
           (low.y <= a.y + margin || low.y <= b.y + margin) &&
           (high.y >= a.y - margin || high.y >= b.y - margin);
}

static void *allocate(size_t count, size_t bytes) {
    void *items = calloc(count + 1, bytes);
    if (!items) {
        abort();
    }
    return items;
}

oracle oracle_around(const oracle *reference, oracle_point point, double distance) {
    oracle near = *reference;
    near.triangles = allocate(reference->triangle_count, sizeof *near.triangles);
    near.triangle_count = 0;
    point = z_up(reference, point);
    for (size_t i = 0; i < reference->triangle_count; i++) {
        if (is_near(reference, &reference->triangles[i], point, point, distance)) {
            near.triangles[near.triangle_count++] = reference->triangles[i];
        }
    }
    return near;
}

static bool is_beside(const face *next, oracle_point a, oracle_point b, double margin) {
    oracle_point way = minus(b, a);
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        double aside = outer(way, minus(next->corners[i], a)).z / hypot(way.x, way.y);
        sides += (aside > margin) - (aside < -margin);
    }
    return abs(sides) == 3;
}

/* The faces that may come within the margin of the line, as seen from above. */
static trip pack(const oracle *reference, const oracle_walker *walker, oracle_point a,
                 oracle_point b, double margin) {
    size_t most = reference->triangle_count;
    for (size_t i = 0; walker->liquids && i < walker->liquids->count; i++) {
        most += walker->liquids->items[i].triangle_count;
    }
    trip way = {walker, allocate(most, sizeof(face)), 0};
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        if (triangle->door != SL_NONE || !is_near(reference, triangle, a, b, margin)) {
            continue;
        }
        face *added = &way.faces[way.count];
        *added = face_of(reference, triangle);
        added->is_allowed = walker->surface_count == 0;
        for (size_t j = 0; j < walker->surface_count; j++) {
            added->is_allowed |= walker->surfaces[j] == triangle->surface;
        }
        way.count += !is_beside(added, a, b, margin);
    }
    return way;
}

/* Adds faces that are neither ground nor in the way, so that no corner of a liquid is stepped over.
 */
static void pack_liquids(const oracle *reference, trip *way, oracle_point a, oracle_point b) {
    const oracle_liquids *liquids = way->walker->liquids;
    for (size_t i = 0; liquids && i < liquids->count; i++) {
        const oracle_liquid *liquid = &liquids->items[i];
        oracle_point overlap = minus(least(greatest(a, b), z_up(reference, liquid->high)),
                                     greatest(least(a, b), z_up(reference, liquid->low)));
        for (size_t j = 0; j < liquid->triangle_count && overlap.x >= 0 && overlap.y >= 0; j++) {
            face *added = &way->faces[way->count];
            *added = (face){0};
            for (int k = 0; k < 3; k++) {
                added->corners[k] = z_up(reference, liquid->triangles[j][k]);
            }
            way->count += !is_beside(added, a, b, 0);
        }
    }
}

int oracle_wetness(const oracle *reference, const oracle_walker *walker, oracle_point floor) {
    oracle_point up = in_world(reference, (oracle_point){0, 0, 1});
    const double depths[2] = {walker->wade, walker->lava_wade};
    int wetness = 0;
    for (int i = 0; i < 2 && walker->liquids; i++) {
        wetness |= (isfinite(depths[i]) &&
                    oracle_is_in_liquid(walker->liquids, plus(floor, times(depths[i], up)), i == 1))
                   << i;
    }
    return wetness;
}

static bool pierces(oracle_point from, oracle_point to, const oracle_point corners[3]) {
    oracle_point way = minus(to, from);
    oracle_point normal = outer(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    double before = inner(minus(from, corners[0]), normal);
    double after = inner(minus(to, corners[0]), normal);
    if (before * after > 0 || before == after) {
        return false;
    }
    oracle_point hit = plus(from, times(before / (before - after), way));
    for (int i = 0; i < 3; i++) {
        oracle_point edge = minus(corners[(i + 1) % 3], corners[i]);
        if (inner(outer(edge, minus(hit, corners[i])), normal) < -1e-12 * inner(normal, normal)) {
            return false;
        }
    }
    return true;
}

static oracle_point at_height(oracle_point p, double height) {
    return (oracle_point){p.x, p.y, height};
}

/* What the upright rectangle between two points and two heights meets, or NULL. Two flat shapes
 * meet where an edge of one passes through the other. */
static const face *obstacle_in(const trip *way, oracle_point a, oracle_point b, double low,
                               double high) {
    const oracle_point ring[6] = {at_height(a, low),  at_height(b, low), at_height(b, high),
                                  at_height(a, high), at_height(a, low), at_height(b, low)};
    for (const face *next = way->faces; next < way->faces + way->count; next++) {
        const oracle_point *c = next->corners;
        if (!next->blocks || (c[0].z < low && c[1].z < low && c[2].z < low) ||
            (c[0].z > high && c[1].z > high && c[2].z > high)) {
            continue;
        }
        for (int i = 0; i < 4; i++) {
            if (pierces(ring[i], ring[i + 1], c) ||
                (i < 3 && (pierces(c[i], c[(i + 1) % 3], ring) ||
                           pierces(c[i], c[(i + 1) % 3], ring + 2)))) {
                return next;
            }
        }
    }
    return NULL;
}

/* Of floors that are within a quarter of the skin in height, the first wins. */
static foothold highest_floor(const trip *way, oracle_point p, double low, double high) {
    const oracle_walker *walker = way->walker;
    double steepest = fmin(WALL_DEGREES, walker->max_slope_degrees);
    foothold best = {NULL, -INFINITY};
    for (const face *next = way->faces; next < way->faces + way->count; next++) {
        bool inside = next->is_ground;
        double overhang = next->degrees > steepest ? 0 : walker->overhang;
        for (int i = 0; inside && i < 3; i++) {
            oracle_point edge = minus(next->corners[(i + 1) % 3], next->corners[i]);
            inside = outer(edge, minus(p, next->corners[i])).z >=
                     -1e-9 * next->normal.z - overhang * hypot(edge.x, edge.y);
        }
        double height = p.z - inner(minus(p, next->corners[0]), next->normal) / next->normal.z;
        if (inside && height >= low && height <= high && height > best.height + walker->skin / 4) {
            best = (foothold){next, height};
        }
    }
    return best;
}

/* What keeps a walker from standing there. */
static sl_walk_status objection_to(const trip *way, const face *floor) {
    return floor->degrees > WALL_DEGREES                            ? SL_WALK_WALL
           : !floor->is_allowed && !way->walker->is_leaving_surface ? SL_WALK_SURFACE
           : floor->degrees > way->walker->max_slope_degrees        ? SL_WALK_SLOPE
                                                                    : SL_WALK_REACHED;
}

/* One tiny step. `feet` stay at the height of the last walkable ground. */
static sl_walk_status take_step(const trip *way, oracle_point *feet, oracle_point next,
                                oracle_point heading, foothold *under) {
    const oracle_walker *walker = way->walker;
    double level = feet->z;
    oracle_point front = plus(next, times(walker->skin, heading));
    const face *met = obstacle_in(way, *feet, front, level + walker->step, level + walker->height);
    if (met) {
        return SL_WALK_WALL;
    }
    sl_walk_status behind = objection_to(way, under->on);
    foothold found = highest_floor(way, next, level - walker->drop, level + walker->step);
    if (behind != SL_WALK_REACHED) {
        /* A steep face is followed beyond the step and the drop, to see where it leads. */
        foothold same =
            highest_floor(&(trip){walker, (face *)under->on, 1}, next, -INFINITY, INFINITY);
        found = same.on && same.height > found.height ? same : found;
    }
    if (!found.on) {
        return highest_floor(way, next, level, level + walker->height).on ? SL_WALK_WALL
                                                                          : SL_WALK_LEDGE;
    }
    sl_walk_status objection = objection_to(way, found.on);
    double fall = objection == SL_WALK_SLOPE ? fmin(walker->step, walker->drop) : walker->drop;
    if (objection == SL_WALK_SURFACE ||
        (objection != SL_WALK_REACHED &&
         (found.height > level + walker->step || found.height < level - fall))) {
        return objection == SL_WALK_WALL && found.height < level ? SL_WALK_LEDGE : objection;
    }
    double height = objection == SL_WALK_REACHED ? found.height : level;
    met = obstacle_in(way, next, next, height + walker->step, fmax(level, height) + walker->height);
    if (met) {
        return height < level - walker->precision * 6 ? SL_WALK_LEDGE : SL_WALK_WALL;
    }
    *feet = at_height(next, height);
    *under = found;
    return SL_WALK_REACHED;
}

typedef struct journey {
    const trip *way;
    oracle_point start, heading;
    double distance;
    oracle_point feet;
    foothold under;
    const oracle *reference;
    int wetness;
} journey;

static int wetness_of(const journey *now) {
    return oracle_wetness(now->reference, now->way->walker,
                          in_world(now->reference, at_height(now->feet, now->under.height)));
}

/* The next place just before or just past any face's edge, so that no sliver is stepped over. */
static double next_edge(const journey *now) {
    double next = INFINITY;
    for (const face *each = now->way->faces; each < now->way->faces + now->way->count; each++) {
        for (int i = 0; i < 3; i++) {
            oracle_point from = minus(each->corners[i], now->start);
            oracle_point to = minus(each->corners[(i + 1) % 3], now->start);
            double before = outer(now->heading, from).z;
            double after = outer(now->heading, to).z;
            if (before * after <= 0 && before != after) {
                double at = inner(plus(from, times(before / (before - after), minus(to, from))),
                                  now->heading);
                double before_edge = at - now->way->walker->precision / 2;
                at = before_edge > now->distance ? before_edge
                                                 : at + now->way->walker->precision / 2;
                next = at > now->distance ? fmin(next, at) : next;
            }
        }
    }
    return next;
}

/* Takes the longest step, up to `last`, in which nothing changes, or else a very short one. */
static sl_walk_status advance(journey *now, double last) {
    const oracle_walker *walker = now->way->walker;
    double to = fmin(fmin(now->distance + walker->pace, last), next_edge(now));
    for (;;) {
        journey next = *now;
        next.distance = to;
        sl_walk_status status =
            take_step(now->way, &next.feet, plus(now->start, times(to, now->heading)), now->heading,
                      &next.under);
        next.wetness = wetness_of(&next);
        if (to - now->distance <= walker->precision ||
            (status == SL_WALK_REACHED && next.under.on == now->under.on &&
             next.wetness == now->wetness)) {
            *now = next;
            return status;
        }
        to = (now->distance + to) / 2;
    }
}

/* Walks until it is past `length` and on walkable ground. From a bevel it goes on for up to a
 * step's length, to see whether it would get over. */
static oracle_walk_end travel(const oracle *reference, const trip *way, oracle_walker *walker,
                              oracle_point start, oracle_point heading, double length) {
    foothold under = highest_floor(way, start, start.z - fmax(walker->drop, walker->height),
                                   start.z + walker->step);
    if (!under.on) {
        return (oracle_walk_end){SL_WALK_NO_GROUND, .point = start};
    }
    journey now = {way, start, heading, 0, at_height(start, under.height), under, reference, 0};
    now.wetness = wetness_of(&now);
    walker->is_leaving_surface = length > 0 && objection_to(way, under.on) == SL_WALK_SURFACE;
    bool has_met_liquid = false;
    oracle_walk_end end = {objection_to(way, under.on), now.feet, 1, INFINITY};
    oracle_point goal = now.feet;
    sl_walk_status at_goal = SL_WALK_REACHED; /* It may not end more than a step down a cliff. */
    double run = INFINITY;
    double lowest = INFINITY;
    bool is_on_slope = end.status == SL_WALK_SLOPE; /* At any time since walkable ground. */
    while (end.status != SL_WALK_SURFACE) {
        double before = now.under.height;
        double from = now.distance;
        double level = now.feet.z;
        bool was_striding = end.status != SL_WALK_REACHED;
        bool was_on_slope = is_on_slope;
        int wetness = now.wetness;
        end.status = advance(&now, now.distance < length ? length : INFINITY);
        if (end.status != SL_WALK_REACHED) {
            break;
        }
        end.status = objection_to(way, now.under.on);
        has_met_liquid |= (now.wetness & ~wetness) && now.distance <= length;
        walker->is_leaving_surface &= end.status != SL_WALK_REACHED || !now.under.on->is_allowed;
        is_on_slope = end.status == SL_WALK_SLOPE || (is_on_slope && end.status != SL_WALK_REACHED);
        /* Having fallen down a leaning wall, it climbs no more than a step from the bottom. */
        if (end.status == SL_WALK_REACHED && lowest < level - walker->step &&
            now.under.height > lowest + walker->step) {
            end.status = SL_WALK_LEDGE;
            is_on_slope = was_on_slope;
            break;
        }
        lowest = end.status == SL_WALK_REACHED ? INFINITY
                 : end.status == SL_WALK_WALL  ? fmin(lowest, now.under.height)
                                               : lowest;
        bool falls = end.status == SL_WALK_WALL && now.under.height < before;
        sl_walk_status refusal = falls ? SL_WALK_LEDGE : end.status;
        if (now.distance == length) {
            goal = at_height(now.feet, now.under.height);
            at_goal = fabs(goal.z - now.feet.z) > walker->step ? refusal : SL_WALK_REACHED;
        }
        if (end.status == SL_WALK_REACHED && at_goal == SL_WALK_REACHED) {
            /* A liquid on a slope is to blame only if the slope would have been crossed. */
            if (has_met_liquid) {
                end.status = SL_WALK_LIQUID;
                break;
            }
            double pace = now.distance - from;
            if (was_striding || fabs(now.under.height - before) > 6 * pace + walker->least_break) {
                end.run_count++;
                end.shortest_run = fmin(end.shortest_run, run);
                run = 0;
            }
            run += pace;
            end.point = now.distance < length ? now.feet : goal;
        }
        if (now.distance >= length &&
            (end.status == SL_WALK_REACHED || now.distance - length > walker->step)) {
            end.status = end.status == SL_WALK_REACHED ? at_goal : refusal;
            break;
        }
    }
    end.shortest_run = fmin(end.shortest_run, run);
    end.status = is_on_slope ? SL_WALK_SLOPE : end.status;
    return end;
}

oracle_walk_end oracle_walk_line(const oracle *reference, const oracle_walker *walker,
                                 oracle_point start, oracle_point target) {
    start = z_up(reference, start);
    oracle_point move = at_height(minus(z_up(reference, target), start), 0);
    double length = sqrt(inner(move, move));
    oracle_point heading = unit(move);
    oracle_walker own = *walker;
    trip way = pack(reference, &own, start, plus(start, times(length + walker->step, heading)),
                    walker->pace + walker->overhang);
    pack_liquids(reference, &way, start, plus(start, move));
    oracle_walk_end end = travel(reference, &way, &own, start, heading, length);
    free(way.faces);
    end.point = in_world(reference, end.point);
    return end;
}

bool oracle_is_between(const oracle *reference, uint32_t flags, oracle_point from,
                       oracle_point to) {
    from = z_up(reference, from);
    to = z_up(reference, to);
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        if (triangle->door == SL_NONE && (triangle->flags & flags) &&
            is_near(reference, triangle, from, to, 0) &&
            pierces(from, to, face_of(reference, triangle).corners)) {
            return true;
        }
    }
    return false;
}

sl_walk_status oracle_footing(const oracle *reference, const oracle_walker *walker,
                              oracle_point point, double margin) {
    point = z_up(reference, point);
    trip way = pack(reference, walker, point, point, walker->overhang);
    sl_walk_status best = SL_WALK_NO_GROUND;
    for (face *next = way.faces; next < way.faces + way.count && best != SL_WALK_REACHED; next++) {
        if (highest_floor(&(trip){walker, next, 1}, point, point.z - margin, point.z + margin).on) {
            best = objection_to(&way, next);
        }
    }
    free(way.faces);
    return best;
}

static double distance_to_edge(oracle_point p, oracle_point a, oracle_point b) {
    oracle_point edge = minus(b, a);
    double part = fmin(1, fmax(0, inner(minus(p, a), edge) / inner(edge, edge)));
    oracle_point gap = minus(p, plus(a, times(part, edge)));
    return sqrt(inner(gap, gap));
}

static bool disc_touches(const face *floor, oracle_point centre, double radius) {
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        oracle_point from = at_height(floor->corners[i], centre.z);
        oracle_point to = at_height(floor->corners[(i + 1) % 3], centre.z);
        if (distance_to_edge(centre, from, to) < radius) {
            return true;
        }
        inside &= outer(minus(to, from), minus(centre, from)).z >= 0;
    }
    return inside;
}

bool oracle_disc_fits(const oracle *reference, const oracle_walker *walker, oracle_point point,
                      double diameter, double down) {
    point = z_up(reference, point);
    trip way = pack(reference, walker, point, point, diameter);
    bool fits = false;
    for (int i = 0; i < DISC_ANGLES * DISC_RINGS && !fits; i++) {
        int ring = i / DISC_ANGLES;
        double angle = 2 * acos(-1) * i / DISC_ANGLES;
        double offset = (diameter / 2 - walker->overhang) * (1 - (double)ring / DISC_RINGS);
        oracle_point centre = plus(point, times(offset, (oracle_point){cos(angle), sin(angle), 0}));
        fits = true;
        for (const face *next = way.faces; next < way.faces + way.count && fits; next++) {
            const oracle_point *c = next->corners;
            fits = !next->is_ground || objection_to(&way, next) != SL_WALK_REACHED ||
                   fmax(c[0].z, fmax(c[1].z, c[2].z)) < point.z - down ||
                   fmin(c[0].z, fmin(c[1].z, c[2].z)) > point.z + walker->step ||
                   !disc_touches(next, centre, diameter / 2);
        }
    }
    free(way.faces);
    return fits;
}

double oracle_ground_distance(const oracle *reference, oracle_point point,
                              double max_slope_degrees) {
    double least = INFINITY;
    point = z_up(reference, point);
    for (size_t i = 0; i < reference->triangle_count; i++) {
        face floor = face_of(reference, &reference->triangles[i]);
        if (reference->triangles[i].door != SL_NONE || !floor.is_ground ||
            floor.degrees > fmin(max_slope_degrees, WALL_DEGREES)) {
            continue;
        }
        oracle_point up = unit(floor.normal);
        double over = inner(minus(point, floor.corners[0]), up);
        oracle_point foot = minus(point, times(over, up));
        if (pierces(plus(foot, up), minus(foot, up), floor.corners)) {
            least = fmin(least, fabs(over));
        }
        for (int j = 0; j < 3; j++) {
            least =
                fmin(least, distance_to_edge(point, floor.corners[j], floor.corners[(j + 1) % 3]));
        }
    }
    return least;
}
