/* What an instance remembers of the characters that it has moved.
 *
 * A character has no id, so it is known by the feet that it was given. That lets its next move
 * carry and push it by exactly what the movers have done since, however often either is updated.
 * This is the one part of a state that a query changes, and it has a lock of its own. */
#ifndef SL_WORLD_RIDERS_H
#define SL_WORLD_RIDERS_H

#include "world/pose.h"

/* A time in the life of an instance's movers. */
typedef struct sl_moment {
    uint64_t updates;
    /* The sum, over those updates, of the farthest that any point of a colliding mover went. */
    double travel;
} sl_moment;

/* A mover or a movable object, until it is added again. */
typedef struct sl_mover_name {
    int32_t object; /* SL_NONE for none. */
    uint32_t added; /* As in sl_mover. */
    uint64_t id;
} sl_mover_name;

#define SL_NO_MOVER ((sl_mover_name){SL_NONE, 0, 0})

typedef struct sl_rider {
    float feet[3];
    float margin; /* By how much the feet may have been rounded when they come back. Over 0. */
    sl_moment moment;
    sl_mover_name carrier; /* What it stood on. */
    sl_pose carrier_pose;
    sl_mover_name crusher;
    float crush_normal[3]; /* In plan: the way that the crusher first pressed it. */
    int32_t own_slot;      /* Of the mover that is its own body, or SL_NONE. */
    uint32_t own_added;
    bool is_new; /* The feet are the caller's, and no move gave them. */
    /* Once the feet have come back, they count only until the next update. So a request can be
     * repeated, and a later character at the same place starts afresh. */
    bool is_used;
    uint64_t used_at; /* A count of updates. */
} sl_rider;

enum {
    /* One is forgotten after so many others have been put. Those on a carrier are counted apart. */
    SL_MAX_RIDERS = 1 << 16
};

typedef struct sl_riders sl_riders;

/* NULL when memory ran out. */
sl_riders *sl_riders_create(void);

/* These three accept NULL. */
void sl_riders_destroy(sl_riders *riders);
size_t sl_riders_bytes(sl_riders *riders);

/* Counts of updates, or 0 for never. */
typedef struct sl_last_moves {
    uint64_t of_any;   /* When a character was last moved. */
    uint64_t of_known; /* When feet last came back. */
} sl_last_moves;

sl_last_moves sl_riders_last_moves(sl_riders *riders);

bool sl_riders_find(sl_riders *riders, const float feet[3], sl_rider *found);

/* For feet that were rounded: the nearest unused rider that has that margin, and is within it. */
bool sl_riders_find_near(sl_riders *riders, const float feet[3], float margin, sl_rider *found);

/* Whether the mover in that slot has been any character's own body. */
bool sl_riders_own(sl_riders *riders, int32_t slot, uint32_t added);

/* Each replaces any rider with the same feet, and the used go first. False when memory ran out. */
bool sl_riders_put(sl_riders *riders, const sl_rider *items, size_t count);

#endif
