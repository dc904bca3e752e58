#include "queries/character/places/room.h"

#include "math/polygon.h"
#include "queries/character/move/move.h"
#include "queries/character/strip.h"

#include <stdlib.h>

static double radius_of(const sl_room *room) {
    return room->walker->query->radius;
}

double sl_room_height(const sl_room *room) {
    const sl_walker *walker = room->walker;
    return walker->query->height > 0 ? sl_walker_head(walker)
                                     : sl_max(2 * radius_of(room), sl_walker_head(walker));
}

void sl_room_set_floor(sl_room *room, sl_face floor) {
    sl_triangle triangle = sl_face_triangle(floor);
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, room->walker->axes, &triangle);
    sl_vec3 normal = sl_corners_normal(corners);
    normal = (sl_vec3){normal.x / normal.z, normal.y / normal.z, 1};
    room->floor = floor;
    room->plane = (sl_plane){normal, -sl_dot(normal, corners[0])};
    room->slope_lift = radius_of(room) * (sl_length(normal) - 1);
}

sl_box sl_plan_box(sl_plan_axes axes, const sl_vec3 *points, size_t count, double aside,
                   double below, double above) {
    sl_vec3 low = points[0];
    sl_vec3 high = points[0];
    for (const sl_vec3 *point = points + 1; point < points + count; point++) {
        low = (sl_vec3){sl_min(low.x, point->x), sl_min(low.y, point->y), sl_min(low.z, point->z)};
        high =
            (sl_vec3){sl_max(high.x, point->x), sl_max(high.y, point->y), sl_max(high.z, point->z)};
    }
    sl_box box;
    sl_from_plan(box.min, axes, sl_sub(low, (sl_vec3){aside, aside, below}));
    sl_from_plan(box.max, axes, sl_add(high, (sl_vec3){aside, aside, above}));
    return box;
}

typedef struct gathering {
    sl_room *room;
    double lowest, highest; /* Over the floor. */
    size_t most;
} gathering;

static bool add_face(void *data, const sl_candidate *candidate) {
    const gathering *gather = data;
    const sl_room *room = gather->room;
    sl_walker *walker = room->walker;
    sl_room_face added = {.face = candidate->face, .flags = candidate->flags};
    sl_triangle_to_plan(added.corners, walker->axes, candidate->triangle);
    double least = INFINITY;
    double greatest = -INFINITY;
    for (int i = 0; i < 3; i++) {
        least = sl_min(least, sl_plane_distance(room->plane, added.corners[i]));
        greatest = sl_max(greatest, sl_plane_distance(room->plane, added.corners[i]));
    }
    if (greatest >= gather->lowest && least <= gather->highest) {
        added.footing = added.flags & SL_OBJECT_GROUND
                            ? sl_walker_footing(walker, sl_corners_normal(added.corners),
                                                sl_face_surface(added.face))
                            : SL_FOOTING_WALL;
        walker->out_of_memory |= !SL_PUSH(*room->faces, added);
    }
    return room->faces->count <= gather->most && !sl_walker_must_stop(walker);
}

static int by_face(const void *left, const void *right) {
    sl_face a = ((const sl_room_face *)left)->face;
    sl_face b = ((const sl_room_face *)right)->face;
    return sl_face_precedes(b, a) - sl_face_precedes(a, b);
}

bool sl_room_gather(sl_room *room, const sl_vec3 *corners, size_t count, size_t most) {
    const sl_walker *walker = room->walker;
    double spare = 2 * walker->height_tolerance;
    double aside = radius_of(room) + spare;
    double most_lift = sl_max(walker->query->step, radius_of(room)) + room->slope_lift;
    gathering gather = {room, -room->slope_lift - spare,
                        sl_room_height(room) + most_lift + room->slope_lift + spare, most};
    double tilt = aside * sl_plan_length(room->plane.normal);
    sl_box box = sl_plan_box(walker->axes, corners, count, aside, tilt - gather.lowest,
                             tilt + gather.highest);
    room->faces->count = 0;
    if (!sl_overlap_box(walker->context, &walker->filter, box, add_face, &gather)) {
        return false;
    }
    if (room->faces->count > 1) {
        qsort(room->faces->items, room->faces->count, sizeof *room->faces->items, by_face);
    }
    sl_walker_add_work(walker, 8 * room->faces->count);
    return true;
}

bool sl_room_cut(const sl_room *room, const sl_vec3 corners[3], double bottom, double top,
                 sl_outline *outline) {
    sl_plane plane = room->plane;
    sl_vec3 lower[4];
    size_t count =
        sl_polygon_clip(lower, corners, 3, (sl_plane){plane.normal, plane.offset - top}, 0);
    outline->count =
        (int)sl_polygon_clip(outline->corners, lower, count,
                             sl_plane_flip((sl_plane){plane.normal, plane.offset - bottom}), 0);
    return outline->count > 0;
}

bool sl_room_touch(const sl_room *room, const sl_room_face *face, double bottom, double top,
                   sl_outline *outline) {
    outline->radius = radius_of(room) + room->walker->skin / 2;
    return (face->flags & SL_OBJECT_BLOCKS_MOVEMENT) && !sl_face_equals(face->face, room->floor) &&
           sl_room_cut(room, face->corners, bottom, top, outline);
}

/* Of floors at one height, the first counts. The outline is narrowed, so that a floor's neighbours
 * do not cover its edges. */
bool sl_room_cover(const sl_room *room, const sl_room_face *face, sl_outline *outline) {
    const sl_walker *walker = room->walker;
    double tie = sl_face_precedes(face->face, room->floor) ? -walker->skin / 2 : walker->skin / 2;
    double top =
        face->flags & SL_OBJECT_BLOCKS_MOVEMENT ? sl_room_height(room) : sl_walker_knee(walker);
    outline->radius = -walker->skin / 2;
    return face->footing != SL_FOOTING_WALL && !sl_face_equals(face->face, room->floor) &&
           sl_room_cut(room, face->corners, tie, top, outline);
}

/* What is under this height lifts the capsule, and does not block it. Its round end lets it stand
 * in a hollow of walkable ground, and it rests on nothing that is steep or is not ground. */
static double bottom_for(const sl_room *room, const sl_room_face *face, double knee) {
    knee = (face->flags & SL_OBJECT_GROUND) && face->footing != SL_FOOTING_STEEP ? knee : 0;
    return (face->footing == SL_FOOTING_WALKABLE ? sl_max(knee, radius_of(room)) : knee) +
           room->walker->height_tolerance;
}

bool sl_room_block(const sl_room *room, const sl_room_face *face, double knee, double lift,
                   sl_outline *outline) {
    return sl_room_touch(room, face, bottom_for(room, face, knee),
                         sl_room_height(room) + lift + room->slope_lift, outline);
}

/* The height of the centre of a sphere that is lowered over a point until it touches an edge. */
static double rest_on_edge(sl_vec3 from, sl_vec3 to, sl_vec3 point, double radius) {
    sl_vec3 edge = sl_sub(to, from);
    sl_vec3 offset = sl_sub(point, from);
    double length = sl_plan_length(edge);
    double part = 0;
    if (length > 0) {
        /* The sphere meets the edge's upright plane in a circle, which touches the edge's line. */
        double aside = sl_cross(edge, offset).z / length;
        double circle = sqrt(sl_max(radius * radius - aside * aside, 0));
        double along = sl_plan_dot(offset, edge) / length + circle * edge.z / sl_length(edge);
        part = sl_min(sl_max(along / length, 0), 1);
    }
    sl_vec3 touch = sl_lerp(from, to, part);
    sl_vec3 gap = sl_sub(touch, point);
    double squared = radius * radius - sl_plan_dot(gap, gap);
    return squared > 0 ? touch.z + sqrt(squared) : -INFINITY;
}

typedef struct support {
    double height; /* Of the sphere's centre. */
    const sl_room_face *face;
    bool is_on_edge;
} support;

/* The same for a part of a face. */
static support rest_on(const sl_room_face *face, const sl_outline *part, sl_vec3 point,
                       double radius) {
    sl_vec3 normal = sl_normalize(sl_corners_normal(face->corners));
    normal = sl_scale(normal, copysign(1, normal.z));
    sl_vec3 touch = sl_sub(point, sl_scale(normal, radius));
    if (normal.z > 0x1p-20 && sl_plan_holds(part->corners, (size_t)part->count, touch)) {
        double rise = (radius - sl_dot(sl_sub(point, face->corners[0]), normal)) / normal.z;
        return (support){point.z + rise, face, false};
    }
    double highest = -INFINITY;
    for (int i = 0, last = part->count - 1; i < part->count; last = i++) {
        highest =
            sl_max(highest, rest_on_edge(part->corners[last], part->corners[i], point, radius));
    }
    return (support){highest, face, true};
}

/* It has no face if nothing lifts the capsule off the point. */
static support find_support(const sl_room *room, sl_vec3 point, double knee) {
    double radius = radius_of(room);
    support highest = {point.z + radius + room->walker->skin / 64, NULL, false};
    for (size_t i = 0; i < room->faces->count && radius > 0; i++) {
        const sl_room_face *face = &room->faces->items[i];
        sl_outline part;
        if ((face->flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
            sl_room_cut(room, face->corners, -room->slope_lift, bottom_for(room, face, knee),
                        &part)) {
            support found = rest_on(face, &part, point, radius);
            highest = found.height > highest.height ? found : highest;
        }
    }
    return highest;
}

/* Gives the outline that the point is deepest in. */
static bool find_blocker(const sl_room *room, sl_vec3 point, double knee, double lift,
                         sl_outline *blocker) {
    double deepest = 0;
    for (size_t i = 0; i < 2 * room->faces->count; i++) {
        const sl_room_face *face = &room->faces->items[i / 2];
        sl_outline outline;
        bool exists = i % 2 ? sl_room_cover(room, face, &outline)
                            : sl_room_block(room, face, knee, lift, &outline);
        double depth = exists ? sl_outline_depth(&outline, point) : 0;
        if (depth > deepest) {
            deepest = depth;
            *blocker = outline;
        }
    }
    return deepest > 0;
}

/* By the rules of a move, for a capsule that rests at that height over a point of the floor. */
static bool would_stand(const sl_room *room, sl_vec3 point, double lift) {
    sl_walker *walker = room->walker;
    const sl_walk_query *query = walker->query;
    double min_up = query->max_slope_degrees.set
                        ? walker->rules.min_up
                        : cos(SL_STANDING_SLOPE_DEGREES * SL_RADIANS_PER_DEGREE);
    sl_character_body body = {query->radius, query->height, query->step, min_up, &walker->filter};
    float feet[3];
    sl_from_plan(feet, walker->axes, (sl_vec3){point.x, point.y, point.z + lift});
    bool stands = false;
    walker->out_of_memory |= !sl_character_stands(walker->context, &body, feet, &stands);
    return stands;
}

sl_place sl_room_try(sl_room *room, sl_vec3 point, double knee) {
    sl_place place = {0};
    if (!sl_room_gather(room, &point, 1, SIZE_MAX) ||
        find_blocker(room, point, knee, 0, &place.blocker)) {
        return place;
    }
    support under = find_support(room, point, knee);
    if (!under.face) {
        return (sl_place){.fits = true};
    }
    /* It would slide off the side of a leaning step. */
    if (!under.is_on_edge && under.face->footing != SL_FOOTING_WALKABLE &&
        sl_room_block(room, under.face, 0, 0, &place.blocker) &&
        sl_outline_depth(&place.blocker, point) > 0) {
        return place;
    }
    /* The skin keeps it clear of rounding. */
    place.lift = under.height - radius_of(room) - point.z + room->walker->skin / 2;
    place.fits = !find_blocker(room, point, knee, place.lift, &place.blocker);
    /* What lifts it off its floor may be too steep to hold it, and no step. */
    if (place.fits &&
        sl_room_touch(room, under.face, -room->slope_lift, sl_room_height(room), &place.blocker)) {
        place.fits = would_stand(room, point, place.lift);
    }
    return place;
}

bool sl_room_round(const sl_room *room, sl_vec3 point, float rounded[3]) {
    sl_plan_axes axes = room->walker->axes;
    sl_triangle triangle = sl_face_triangle(room->floor);
    sl_from_plan(rounded, axes, point);
    rounded[axes.up] = sl_floor_height(&triangle, axes, rounded);
    return !isnan(rounded[axes.up]);
}

sl_vec3 sl_room_middle(const sl_room *room, sl_vec3 point) {
    double middle = (sl_walker_knee(room->walker) + sl_room_height(room)) / 2;
    return (sl_vec3){point.x, point.y, point.z + middle};
}
