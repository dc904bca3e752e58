#include "oracle/walk.h"

#include "oracle/points.h"

#include <stdlib.h>

enum {
    WALL_DEGREES = 80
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

static oracle_point z_up(const oracle *twin, oracle_point p) {
    return twin->scene->up == SL_AXIS_Y ? (oracle_point){p.z, p.x, p.y} : p;
}

static oracle_point in_world(const oracle *twin, oracle_point p) {
    return z_up(twin, z_up(twin, p));
}

static face face_of(const oracle *twin, const oracle_triangle *triangle) {
    face made = {.is_ground = triangle->flags & SL_OBJECT_GROUND,
                 .blocks = triangle->flags & SL_OBJECT_BLOCKS_MOVEMENT};
    for (int i = 0; i < 3; i++) {
        made.corners[i] = z_up(twin, point_at(triangle->vertices[i]));
    }
    made.normal =
        outer(minus(made.corners[1], made.corners[0]), minus(made.corners[2], made.corners[0]));
    made.degrees = atan2(hypot(made.normal.x, made.normal.y), made.normal.z) * 180 / acos(-1);
    made.is_ground &= made.normal.z > 0;
    return made;
}

static bool is_near(const oracle *twin, const oracle_triangle *triangle, oracle_point a,
                    oracle_point b, double margin) {
    oracle_point low = z_up(twin, point_at(triangle->bounds.min));
    oracle_point high = z_up(twin, point_at(triangle->bounds.max));
    return (low.x <= a.x + margin || low.x <= b.x + margin) &&
           (high.x >= a.x - margin || high.x >= b.x - margin) &&
           (low.y <= a.y + margin || low.y <= b.y + margin) &&
           (high.y >= a.y - margin || high.y >= b.y - margin);
}

static trip pack(const oracle *twin, const oracle_walker *walker, oracle_point a, oracle_point b) {
    trip way = {walker, malloc((twin->triangle_count + 1) * sizeof(face)), 0};
    if (!way.faces) {
        abort();
    }
    for (size_t i = 0; i < twin->triangle_count; i++) {
        const oracle_triangle *triangle = &twin->triangles[i];
        if (!is_near(twin, triangle, a, b, walker->pace + walker->overhang)) {
            continue;
        }
        face *added = &way.faces[way.count++];
        *added = face_of(twin, triangle);
        if (triangle->door != SL_NONE) {
            added->is_ground = false;
            added->blocks = walker->doors_are_shut;
        }
        added->is_allowed = walker->surface_count == 0;
        for (size_t j = 0; j < walker->surface_count; j++) {
            added->is_allowed |= walker->surfaces[j] == triangle->surface;
        }
    }
    return way;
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

static foothold highest_floor(const trip *way, oracle_point p, double low, double high) {
    const oracle_walker *walker = way->walker;
    double steepest = fmin(WALL_DEGREES, walker->hides_slopes ? walker->max_slope_degrees : 90);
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
        if (inside && height >= low && height <= high &&
            height > best.height + 1e-5 * walker->height) {
            best = (foothold){next, height};
        }
    }
    return best;
}

/* What keeps a walker from standing there. */
static sl_walk_status objection_to(const trip *way, const face *floor) {
    return floor->degrees > WALL_DEGREES                     ? SL_WALK_WALL
           : !floor->is_allowed                              ? SL_WALK_SURFACE
           : floor->degrees > way->walker->max_slope_degrees ? SL_WALK_SLOPE
                                                             : SL_WALK_REACHED;
}

/* One tiny step. `feet` stay at the height of the last firm ground. */
static sl_walk_status take_step(const trip *way, oracle_point *feet, oracle_point next,
                                foothold *under) {
    const oracle_walker *walker = way->walker;
    double level = feet->z;
    const face *met = obstacle_in(way, *feet, next, level + walker->step, level + walker->height);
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
    if (found.on && behind == SL_WALK_REACHED && walker->hides_slopes) {
        foothold same =
            highest_floor(&(trip){walker, (face *)under->on, 1}, next, -INFINITY, INFINITY);
        bool hides = same.on && objection_to(way, found.on) == SL_WALK_SLOPE &&
                     found.height < same.height + walker->overhang / 8;
        found = hides ? same : found;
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
        return height < level - walker->pace * 6 ? SL_WALK_LEDGE : SL_WALK_WALL;
    }
    *feet = at_height(next, height);
    *under = found;
    return SL_WALK_REACHED;
}

static oracle_walk_end travel(const trip *way, oracle_point start, oracle_point heading,
                              double length) {
    const oracle_walker *walker = way->walker;
    foothold under = highest_floor(way, start, start.z - fmax(walker->drop, walker->height),
                                   start.z + walker->step);
    if (!under.on) {
        return (oracle_walk_end){SL_WALK_NO_GROUND, start};
    }
    oracle_point feet = at_height(start, under.height);
    oracle_walk_end end = {objection_to(way, under.on), feet};
    oracle_point goal = feet;
    bool is_on_slope = end.status == SL_WALK_SLOPE; /* At any time since the last firm ground. */
    size_t steps = (size_t)ceil(length / walker->pace);
    double pace = length / (double)steps;
    /* On a bevel it goes on past the goal, to see whether it would get over. */
    for (size_t i = 1; end.status != SL_WALK_SURFACE && steps > 0; i++) {
        double before = under.height;
        end.status = take_step(way, &feet, plus(start, times((double)i * pace, heading)), &under);
        if (end.status != SL_WALK_REACHED) {
            break;
        }
        goal = i == steps ? at_height(feet, under.height) : goal;
        end.status = objection_to(way, under.on);
        is_on_slope = end.status == SL_WALK_SLOPE || (is_on_slope && end.status != SL_WALK_REACHED);
        if (end.status == SL_WALK_REACHED) {
            end.point = i < steps ? feet : goal;
        }
        if (i >= steps &&
            (end.status == SL_WALK_REACHED || (double)(i - steps) * pace > walker->step)) {
            end.status =
                end.status == SL_WALK_WALL && under.height < before ? SL_WALK_LEDGE : end.status;
            break;
        }
    }
    if (is_on_slope) {
        end.status = SL_WALK_SLOPE;
    }
    return end;
}

oracle_walk_end oracle_tiptoe(const oracle *twin, const oracle_walker *walker, oracle_point start,
                              oracle_point target) {
    start = z_up(twin, start);
    oracle_point move = at_height(minus(z_up(twin, target), start), 0);
    double length = sqrt(inner(move, move));
    oracle_point heading = length > 0 ? unit(move) : move;
    trip way = pack(twin, walker, start, plus(start, times(length + walker->step, heading)));
    oracle_walk_end end = travel(&way, start, heading, length);
    free(way.faces);
    end.point = in_world(twin, end.point);
    return end;
}

bool oracle_wall_between(const oracle *twin, oracle_point from, oracle_point to) {
    from = z_up(twin, from);
    to = z_up(twin, to);
    for (size_t i = 0; i < twin->triangle_count; i++) {
        if (twin->triangles[i].door == SL_NONE && is_near(twin, &twin->triangles[i], from, to, 0)) {
            face wall = face_of(twin, &twin->triangles[i]);
            if (wall.blocks && fabs(wall.degrees - 90) < 90 - WALL_DEGREES &&
                pierces(from, to, wall.corners)) {
                return true;
            }
        }
    }
    return false;
}

static double distance_to_edge(oracle_point p, oracle_point a, oracle_point b) {
    oracle_point edge = minus(b, a);
    double part = fmin(1, fmax(0, inner(minus(p, a), edge) / inner(edge, edge)));
    oracle_point gap = minus(p, plus(a, times(part, edge)));
    return sqrt(inner(gap, gap));
}

double oracle_ground_distance(const oracle *twin, oracle_point point, double max_slope_degrees) {
    double least = INFINITY;
    point = z_up(twin, point);
    for (size_t i = 0; i < twin->triangle_count; i++) {
        face floor = face_of(twin, &twin->triangles[i]);
        if (twin->triangles[i].door != SL_NONE || !floor.is_ground ||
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
