#include "queries/character/places/snap_body.h"

#include "queries/character/liquids.h"
#include "queries/character/places/shores.h"
#include "queries/character/places/solids.h"
#include "queries/character/strip.h"

/* For the body's planes, which have been written in plan. */
static sl_cutter cutter_for(sl_snap_body *body, int count) {
    const sl_walker *walker = body->room.walker;
    for (int i = 0; i < count; i++) {
        body->planes[i].normal = sl_vec3_from_plan(walker->axes, body->planes[i].normal);
    }
    return (sl_cutter){body->planes, count, sl_room_margin(&body->room)};
}

/* Rounding can take a point off its triangle, so it is moved into the polygon by growing steps. */
static bool round_inward(sl_snap_body *body, sl_vec3 point, sl_vec3 middle, float rounded[3]) {
    double length = sl_length(sl_sub(middle, point));
    double part = 0;
    while (!sl_room_round(&body->room, sl_lerp(point, middle, sl_min(part, 1)), rounded)) {
        if (part >= 1) {
            return false;
        }
        part = 2 * part + body->room.walker->skin / 4 / length;
    }
    return true;
}

/* The polygon in plan, and moved by an offset. It lies past the end of the corners. */
static sl_vec3 *copy_in_plan(sl_walker *walker, sl_corners *corners, sl_corner_run polygon,
                             sl_vec3 offset) {
    sl_vec3 *copy = &corners->items[corners->count];
    for (size_t i = 0; i < polygon.count; i++) {
        copy[i] = sl_add(sl_vec3_to_plan(walker->axes, corners->items[polygon.first + i]), offset);
    }
    return copy;
}

/* Where the point that is `height` over the feet is in the brush. */
static sl_cutter cutter_for_brush(sl_snap_body *body, const sl_brush *brush, double height) {
    const sl_walker *walker = body->room.walker;
    for (uint32_t i = 0; i < brush->plane_count; i++) {
        sl_plane plane = brush->planes[i];
        plane.offset += height * sl_vec3_to_plan(walker->axes, plane.normal).z;
        body->planes[i] = sl_plane_flip(plane);
    }
    return (sl_cutter){body->planes, (int)brush->plane_count, sl_room_margin(&body->room)};
}

/* Gives where the point at that offset from the feet is in no cluster, as it is for these feet.
 * False if that takes too many planes. */
static bool cut_off_outdoors(sl_snap_body *body, sl_corners *corners, sl_corner_run polygon,
                             sl_vec3 feet, sl_vec3 offset, sl_cutter *cutter) {
    sl_walker *walker = body->room.walker;
    size_t count =
        sl_bound_outdoors(walker, copy_in_plan(walker, corners, polygon, offset), polygon.count,
                          sl_add(feet, offset), body->planes, SL_MAX_OUTLINE_PLANES);
    if (count > SL_MAX_OUTLINE_PLANES) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        body->planes[i].offset += sl_dot(body->planes[i].normal, offset);
    }
    *cutter = cutter_for(body, (int)count);
    return true;
}

/* For an outline that overlaps a polygon. */
typedef struct divider_search {
    sl_snap_body *body;
    sl_corners *corners;
    sl_corner_run polygon;
    sl_vec3 point;
    sl_cutter cutter; /* Of the last outline that was tried. */
} divider_search;

static bool misses_polygon(void *data, const sl_outline *outline) {
    divider_search *search = data;
    sl_snap_body *body = search->body;
    search->cutter = cutter_for(body, sl_outline_planes(outline, 1, body->planes));
    size_t count;
    sl_common_part(search->corners, search->polygon,
                   &(sl_cutter){search->cutter.planes, search->cutter.count, 0}, &count);
    sl_walker_add_work(body->room.walker, 32);
    return count == 0;
}

static bool misses_point(void *data, const sl_outline *outline) {
    divider_search *search = data;
    search->cutter = cutter_for(search->body, sl_outline_planes(outline, 1, search->body->planes));
    return sl_outline_depth(outline, search->point) <= 0;
}

/* The body can leave a solid only through a face. So gives a face that stands
 * somewhere on the polygon, or else all space. */
static sl_cutter find_way_out(sl_snap_body *body, sl_corners *corners, sl_corner_run polygon) {
    sl_room *room = &body->room;
    sl_walker *walker = room->walker;
    divider_search search = {body, corners, .polygon = polygon};
    sl_room_gather(room, copy_in_plan(walker, corners, polygon, (sl_vec3){0, 0, 0}), polygon.count,
                   SIZE_MAX);
    for (size_t i = 0; i < room->faces->count && !sl_walker_must_stop(walker); i++) {
        sl_outline outline;
        if (sl_room_block(room, &room->faces->items[i], walker->query->step, 0, &outline)) {
            outline.radius = walker->skin;
            if (!misses_polygon(&search, &outline)) {
                return search.cutter;
            }
        }
    }
    return (sl_cutter){0};
}

static void set_floor(sl_snap_body *body, sl_face floor, sl_vec3 point) {
    sl_walker_reset_at(body->room.walker, point, 0);
    sl_room_set_floor(&body->room, floor);
}

static bool reserve(sl_walker *walker, sl_corners *corners, sl_corner_run polygon) {
    walker->out_of_memory |=
        !sl_reserve_for_cut(corners, polygon, &(sl_cutter){.count = SL_MAX_OUTLINE_PLANES});
    return !walker->out_of_memory;
}

bool sl_snap_is_dry(sl_snap_body *body, sl_corners *corners, sl_ground_polygon polygon,
                    sl_vec3 point, sl_cutter *useless) {
    sl_walker *walker = body->room.walker;
    divider_search search = {body, corners, polygon.corners,
                             .point = sl_vec3_to_plan(walker->axes, point)};
    float floor[3];
    sl_vec3_store(floor, point);
    set_floor(body, polygon.face, search.point);
    *useless = (sl_cutter){0};
    /* A point that is right at a shore could round to its far side. */
    if (!sl_visit_shores(&body->room, &search.point, 1, misses_point, &search)) {
        *useless = search.cutter;
        return false;
    }
    if (!sl_is_too_wet(walker, floor)) {
        return true;
    }
    if (reserve(walker, corners, polygon.corners) &&
        !sl_visit_shores(&body->room,
                         copy_in_plan(walker, corners, polygon.corners, (sl_vec3){0, 0, 0}),
                         polygon.corners.count, misses_polygon, &search)) {
        *useless = search.cutter;
    }
    return false;
}

bool sl_snap_body_fits(sl_snap_body *body, sl_corners *corners, sl_ground_polygon polygon,
                       sl_vec3 point, sl_cutter *useless) {
    sl_room *room = &body->room;
    sl_walker *walker = room->walker;
    sl_vec3 middle = sl_corners_mean(&corners->items[polygon.corners.first], polygon.corners.count);
    float feet[3];
    point = sl_vec3_to_plan(walker->axes, point);
    set_floor(body, polygon.face, point);
    *useless = (sl_cutter){0};
    if (sl_room_is_too_steep(room) ||
        !round_inward(body, point, sl_vec3_to_plan(walker->axes, middle), feet) ||
        !reserve(walker, corners, polygon.corners)) {
        return false;
    }
    point = sl_to_plan(walker->axes, feet);
    middle = sl_room_middle(room, point);
    /* These two are cheap, and rule out much at once. */
    sl_vec3 side;
    if ((polygon.flags & SL_OBJECT_INDOORS) && sl_sticks_out(walker, middle, &side) &&
        cut_off_outdoors(body, corners, polygon.corners, point, sl_add(sl_sub(middle, point), side),
                         useless)) {
        return false;
    }
    const sl_brush *brush = sl_brush_at(walker, middle);
    if (brush && brush->plane_count <= SL_MAX_OUTLINE_PLANES) {
        *useless = cutter_for_brush(body, brush, middle.z - point.z);
        return false;
    }
    sl_place place = sl_room_try(room, point, walker->query->step);
    if (sl_walker_must_stop(walker)) {
        return false;
    }
    if (!place.fits) {
        *useless = cutter_for(
            body, sl_outline_planes_at(&place.blocker, point, body->given, body->planes));
        return false;
    }
    if (sl_is_off_limits(room, polygon.flags, point, place.lift)) {
        *useless = find_way_out(body, corners, polygon.corners);
        return false;
    }
    feet[walker->axes.up] = (float)(point.z + place.lift);
    memcpy(body->feet, feet, sizeof feet);
    return true;
}

typedef struct floor_search {
    const sl_walker *walker;
    float point[3];
    sl_floor highest;
    uint32_t flags;
} floor_search;

static bool try_floor(void *data, const sl_candidate *candidate) {
    floor_search *search = data;
    const sl_walker *walker = search->walker;
    if (!sl_is_walkable(walker, candidate)) {
        return true;
    }
    float height = sl_floor_height(candidate->triangle, walker->axes, search->point);
    const sl_floor *best = &search->highest;
    if (height <= search->point[walker->axes.up] &&
        (height > best->height ||
         (height == best->height && sl_face_precedes(candidate->face, best->face)))) {
        search->highest = (sl_floor){height, candidate->face};
        search->flags = candidate->flags;
    }
    return true;
}

sl_face sl_snap_body_stays(sl_snap_body *body) {
    sl_walker *walker = body->room.walker;
    sl_vec3 point = body->given;
    floor_search search = {walker, .highest = {-INFINITY, SL_NO_FACE}};
    sl_from_plan(search.point, walker->axes, point);
    sl_walker_reset_at(walker, point, 0);
    double most_lift = walker->query->step + walker->query->radius / SL_WALL_NORMAL_UP;
    sl_walker_overlap_ground(walker, sl_plan_box(walker->axes, &point, 1, 0, most_lift, 0),
                             try_floor, &search);
    if (search.highest.face.triangle == SL_NONE) {
        return SL_NO_FACE;
    }
    point.z = search.point[walker->axes.up] = search.highest.height;
    set_floor(body, search.highest.face, point);
    sl_place place = sl_room_try(&body->room, point, walker->query->step);
    if (!place.fits || sl_room_is_too_steep(&body->room) ||
        fabs(point.z + place.lift - body->given.z) > walker->height_tolerance ||
        sl_is_too_wet(walker, search.point) ||
        sl_is_off_limits(&body->room, search.flags, point, place.lift)) {
        return SL_NO_FACE;
    }
    sl_from_plan(body->feet, walker->axes, (sl_vec3){point.x, point.y, point.z + place.lift});
    return search.highest.face;
}
