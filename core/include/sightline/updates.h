/* Changes to an instance, common to the library and the client. As with queries, zeros give every
 * default, and later versions add fields at the end. */
#ifndef SIGHTLINE_UPDATES_H
#define SIGHTLINE_UPDATES_H

#include <sightline/visibility.h>

/* A door in both lists ends up shut. */
typedef struct sl_doors_update {
    sl_doors open;
    sl_doors shut;
} sl_doors_update;

/* Moving objects.
 *
 * A mover is a box, or the mesh of one of the world's objects, under an id of the caller's choice.
 * Its shape is scaled, then rotated about the origin, then moved by its position. A mesh starts
 * from where its object stands in the world as loaded.
 *
 * The world's SL_OBJECT_MOVABLE objects are changed in the same way, by index. They keep their own
 * shape, and results go on naming them by their index. */

typedef enum sl_update_action {
    /* Replaces whatever has that id. A movable object returns to the state it was loaded in, and
     * then takes the columns given. */
    SL_UPDATE_ADD = 0,
    SL_UPDATE_MOVE = 1,   /* Changes the columns given, and keeps the rest. */
    SL_UPDATE_REMOVE = 2, /* Reads no other column. A movable object is gone until it is added. */
} sl_update_action;

enum {
    /* In place of a mesh: the sphere or ellipsoid that fills the box, as 320 triangles inside it.
     */
    SL_SPHERE = -2
};

/* A column is NULL, or has an entry for each item. Items take effect in order. */
typedef struct sl_movers_update {
    sl_update_action action;
    size_t count;
    /* Exactly one of these two. */
    const uint64_t *ids;
    const int32_t *objects;

    const float *positions; /* Triples. Default 0. */
    const float *rotations; /* Quaternions x, y, z, w, of any length but 0. Default none. */
    const float *scales;    /* Triples. Default 1. */

    const float *boxes; /* Six each: the least x, y and z, then the greatest. Default a point. */
    const int32_t
        *meshes; /* An object with triangles, SL_SPHERE, or the default, SL_NONE, for the box. */

    const uint32_t *flags;   /* sl_object_flag. Default 0: reported when visible, and no more. */
    const uint32_t *layers;  /* 0, the default, means the first layer. */
    const int32_t *surfaces; /* Of a box. Default SL_NONE. */
    const int32_t *systems;  /* A system, SL_OUTDOORS, or the default, SL_AUTOMATIC. */

    /* For interest. */
    const float *velocities; /* Triples, in units a second. They move nothing. Default 0. */
    const int32_t *teams;    /* Not negative, or the default, SL_NONE. */
} sl_movers_update;

typedef enum sl_update_status {
    SL_UPDATE_DONE = 0,
    SL_UPDATE_UNKNOWN = 1, /* There is no such thing to move or remove. */
    /* A number is not finite or takes it beyond SL_MAX_COORDINATE, or its box is inside out. */
    SL_UPDATE_INVALID = 2,
} sl_update_status;

/* An item that is not done changes nothing. */
typedef struct sl_update_result {
    size_t count;
    const uint8_t *statuses; /* sl_update_status */
} sl_update_result;

/* Watching: what entered and left each viewer's visible set since it last asked. */

typedef struct sl_watch_query {
    sl_views_query views;
    const uint64_t *viewers; /* An id for each camera. A new one starts with an empty set. */
    /* Viewers whose sets are dropped first, as when a player leaves. Unknown ones are ignored. */
    const uint64_t *forgotten;
    size_t forgotten_count;
    bool whole; /* List each whole set as entered, and nothing as left. */
} sl_watch_query;

/* A viewer whose camera is invalid keeps its set, and has empty lists. */
typedef struct sl_watch_result {
    sl_views_result entered; /* Its clusters, if asked for, are all that were reached. */
    sl_object_lists left;
} sl_watch_result;

#endif
