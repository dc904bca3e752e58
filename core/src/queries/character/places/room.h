/* The room over one floor: the faces there, and where each keeps a body from standing.
 *
 * As in a walk, the body is an upright cylinder that is sheared to follow the floor. The capsule of
 * the same size lies within it once that rests on the ground. All is in plan. */
#ifndef SL_QUERIES_CHARACTER_PLACES_ROOM_H
#define SL_QUERIES_CHARACTER_PLACES_ROOM_H

#include "queries/character/places/outline.h"
#include "queries/character/walker.h"

typedef struct sl_room_face {
    sl_vec3 corners[3];
    sl_face face;
    uint32_t flags;
    sl_footing footing; /* A wall, unless it is ground. */
} sl_room_face;

typedef SL_ARRAY(sl_room_face) sl_room_faces;

typedef struct sl_room {
    sl_walker *walker; /* Gives the body, the filter and the margins. */
    sl_room_faces *faces;
    sl_face floor;
    sl_plane plane;    /* Its "distance" is the height over the floor. */
    double slope_lift; /* How far the floor's slope holds a capsule's feet over it. */
} sl_room;

static inline bool sl_is_walkable(const sl_walker *walker, const sl_candidate *ground) {
    sl_vec3 normal = sl_vec3_to_plan(walker->axes, sl_triangle_normal(ground->triangle));
    return normal.z > 0 &&
           sl_walker_footing(walker, normal, sl_face_surface(ground->face)) == SL_FOOTING_WALKABLE;
}

static inline bool sl_is_walkable_face(const sl_walker *walker, sl_face ground) {
    sl_triangle triangle = sl_face_triangle(ground);
    return sl_is_walkable(walker, &(sl_candidate){ground, &triangle, .flags = 0});
}

/* The floor must face up. */
void sl_room_set_floor(sl_room *room, sl_face floor);

/* A body that was given no height is a sphere, or else just taller than its step. */
double sl_room_height(const sl_room *room);

/* Whether a capsule would slide off the floor, although a walker may cross it. */
static inline bool sl_room_is_too_steep(const sl_room *room) {
    const sl_walk_query *body = room->walker->query;
    return body->radius > 0 && !body->max_slope_degrees.set &&
           sl_length(room->plane.normal) * cos(SL_STANDING_SLOPE_DEGREES * SL_RADIANS_PER_DEGREE) >
               1;
}

static inline sl_vec3 sl_room_on_floor(const sl_room *room, sl_vec3 point) {
    return (sl_vec3){point.x, point.y, point.z - sl_plane_distance(room->plane, point)};
}

/* The world's box around some points in plan, with room to the sides, below and above. */
sl_box sl_plan_box(sl_plan_axes axes, const sl_vec3 *points, size_t count, double aside,
                   double below, double above);

/* Lists the faces that a body can touch from a part of the floor, in the order that settles ties.
 * False if there are more than `most`, or if the walker must stop. */
bool sl_room_gather(sl_room *room, const sl_vec3 *corners, size_t count, size_t most);

/* Sets an outline's polygon to the part of a triangle between two heights over the floor. False if
 * there is none. */
bool sl_room_cut(const sl_room *room, const sl_vec3 corners[3], double bottom, double top,
                 sl_outline *outline);

/* Each of these three gives an outline that the body's centre may not enter, or returns false. */

/* Where the face touches the body between two heights over the floor. */
bool sl_room_touch(const sl_room *room, const sl_room_face *face, double bottom, double top,
                   sl_outline *outline);

/* Where the face is ground that the body would stand on instead. */
bool sl_room_cover(const sl_room *room, const sl_room_face *face, sl_outline *outline);

/* Where the face is in the way of a body that stands over whatever is lower than `knee`. Its feet
 * are `lift` over the floor. */
bool sl_room_block(const sl_room *room, const sl_room_face *face, double knee, double lift,
                   sl_outline *outline);

/* Outlines are cut out of the ground with this to spare, so that what is left is outside them even
 * after rounding. */
static inline double sl_room_margin(const sl_room *room) {
    return 1.5 * room->walker->skin;
}

typedef struct sl_place {
    bool fits;
    double lift;        /* If it fits: how far the resting capsule's feet are over the floor. */
    sl_outline blocker; /* If not. */
} sl_place;

/* Tries a point of the floor. It gathers the faces itself. */
sl_place sl_room_try(sl_room *room, sl_vec3 point, double knee);

/* Rounds a point of the floor to floats. False if that takes it off the floor's triangle. */
bool sl_room_round(const sl_room *room, sl_vec3 point, float rounded[3]);

/* The middle of the body that stands at a point of the floor. */
sl_vec3 sl_room_middle(const sl_room *room, sl_vec3 point);

#endif
