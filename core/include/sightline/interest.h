/* Interest: which movers each viewer must be told about.
 *
 * A mover is in a viewer's set if any straight line from anywhere the eye may be reaches any part
 * of where the mover's bounds may be. Only a proof that opaque things stop every such line removes
 * it. A mover with the viewer's id is its own body, which hides nothing from it. */
#ifndef SIGHTLINE_INTEREST_H
#define SIGHTLINE_INTEREST_H

#include <sightline/visibility.h>

enum {
    /* Of a viewer and a mover within its range, in one instance, and also of a viewer and a mover
     * in its set. Beyond it a call is refused. */
    SL_MAX_INTEREST_PAIRS = 1 << 25,
    SL_MAX_LOOKAHEAD = 60, /* Seconds. */
};

/* Lengths are in the world's units, and not negative. */
typedef struct sl_interest_query {
    const uint64_t *viewers; /* Their ids. A new one starts with an empty set. */
    const float *eyes;
    size_t count;
    const float *velocities; /* NULL, or a triple for each viewer, in units a second. */
    /* NULL, or for each viewer a team or SL_NONE. The viewers of a team share one set, which has
     * their own bodies and every mover of that team. */
    const int32_t *teams;

    float margin; /* The eye may be this far away along each axis. */
    /* For this many seconds, each viewer and mover may be anywhere along its velocity. */
    float lookahead;
    uint32_t hold;           /* A mover stays for this many calls after it was last needed. */
    sl_optional_float range; /* Nothing farther is needed. Default unlimited. */
    float near_distance;     /* Anything nearer is needed, whatever hides it. */
    sl_optional_mask layers; /* What hides, and which movers count. Default all. */
    bool whole;              /* List each whole set as entered, and nothing as left. */

    /* Viewers whose sets are dropped first, as when a player leaves. Unknown ones are ignored. */
    const uint64_t *forgotten;
    size_t forgotten_count;
} sl_interest_query;

/* Viewer i has the ids from first_entered[i] up to first_entered[i + 1], ascending, and likewise
 * for those that left. A viewer that is invalid keeps its set, and has empty lists. */
typedef struct sl_interest_result {
    size_t count;
    /* sl_view_status. Widened means that the viewer's budget ran out, so it kept some movers
     * without trying to hide them. */
    const uint8_t *statuses;
    const uint32_t *first_entered;
    const uint64_t *entered;
    const uint32_t *first_left;
    const uint64_t *left;
} sl_interest_result;

/* Reading what interest remembers, as a tool does that watches a match. */

typedef struct sl_viewers_query {
    const uint64_t *sets; /* The viewers whose sets are wanted. Unknown ones are ignored. */
    size_t set_count;
} sl_viewers_query;

/* Every viewer, by rising id, as of its last call. Viewer i's set is from first_movers[i] up to
 * first_movers[i + 1], ascending, and is empty unless it was asked for. */
typedef struct sl_viewers_result {
    size_t count;
    const uint64_t *ids;
    const float *eyes;
    const int32_t *teams;
    const uint32_t *first_movers;
    const uint64_t *movers;
} sl_viewers_result;

#endif
