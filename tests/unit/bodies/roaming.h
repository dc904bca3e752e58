/* Characters that run, turn and jump at random, with the oracle judging each of their moves. */
#ifndef TEST_ROAMING_H
#define TEST_ROAMING_H

#include "oracle/oracle.h"
#include "support/random.h"

#include <sightline/sightline.h>

typedef struct roaming {
    const sl_world *world;
    const oracle *reference;
    sl_move_query body; /* Its sizes and its slope limit. */
    size_t moves;
    /* Gives feet for a new character. They are tried until it fits there. */
    void (*spawn)(void *data, rng *random, float feet[3]);
    /* May be NULL. Says whether the centre of a character has gone where it cannot. */
    bool (*is_astray)(void *data, const float from[3], const float to[3]);
    void *data;
} roaming;

typedef struct roaming_tally {
    size_t statuses[SL_MOVE_INVALID + 1];
    size_t hindered; /* Moves that did not go all their level way. */
    uint64_t hash;   /* Of the ends and their ground. */
} roaming_tally;

/* Fails if a character overlaps or passes through a triangle, hangs in the air, cannot move at
 * all, gains speed, creeps, shakes, or is told of ground that is not there. It adds to the tally.
 */
void roam(const roaming *setup, rng *random, roaming_tally *tally);

#endif
