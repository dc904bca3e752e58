/* Where each mover was when a character was last put on it.
 *
 * A character has no id, so it is known by the feet that it was given. That lets its next move
 * carry it by exactly what the mover has done since, however often either is updated. This is the
 * one part of a state that a query changes, and it has a lock of its own. */
#ifndef SL_WORLD_RIDERS_H
#define SL_WORLD_RIDERS_H

#include <sightline/base.h>

typedef struct sl_pose {
    float position[3];
    float rotation[4];
    float scale[3];
} sl_pose;

#define SL_POSE_AS_LOADED ((sl_pose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct sl_rider {
    float feet[3];
    int32_t object; /* With the id, it names the mover. */
    uint64_t id;
    uint32_t added; /* The mover's, as in sl_mover. */
    sl_pose pose;
    /* Once the feet have come back, they count only while the mover stays as it then was. So a
     * request can be repeated, and a later character at the same place starts afresh. */
    bool is_used;
    uint32_t used_at; /* The mover's count of changes. */
    float margin;     /* By how much the feet may have been rounded when they come back. Over 0. */
} sl_rider;

enum {
    SL_MAX_RIDERS = 1 << 16 /* One is forgotten after so many others have been put. */
};

typedef struct sl_riders sl_riders;

/* NULL when memory ran out. */
sl_riders *sl_riders_create(void);

/* These two accept NULL. */
void sl_riders_destroy(sl_riders *riders);
size_t sl_riders_bytes(sl_riders *riders);

bool sl_riders_find(sl_riders *riders, const float feet[3], sl_rider *found);

/* For feet that were rounded: the nearest unused rider that has that margin, and is within it. */
bool sl_riders_find_near(sl_riders *riders, const float feet[3], float margin, sl_rider *found);

/* Each replaces any rider with the same feet, and the used go first. False when memory ran out. */
bool sl_riders_put(sl_riders *riders, const sl_rider *items, size_t count);

#endif
