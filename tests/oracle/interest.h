/* Looks for a clear line between an eye and a mover by sampling. To find one shows that the mover
 * must be sent. To find none proves nothing. */
#ifndef ORACLE_INTEREST_H
#define ORACLE_INTEREST_H

#include "oracle/occluders.h"
#include "support/random.h"

/* A box that may be anywhere from where it is to `travel` away. */
typedef struct oracle_region {
    oracle_box box;
    oracle_point travel;
} oracle_region;

typedef struct oracle_pair {
    oracle_region eye, body;
    double lookahead;
    uint32_t layers;
    uint64_t ids[2]; /* Of the viewer and the mover. */
} oracle_pair;

oracle_pair oracle_pair_of(const oracle *reference, const sl_interest_query *query, size_t viewer,
                           const oracle_mover *mover);

/* The least that it finds between the regions, so never less than the true distance. */
double oracle_pair_distance(const oracle_pair *pair);

/* Tries that many lines. Some join random points of the regions, most often their corners, and the
 * rest are aimed just past an edge or a corner of the face that stopped the line before. */
bool oracle_find_clear_line(const oracle_occluders *occluders, const oracle_pair *pair, int tries,
                            rng *random, oracle_line *found);

#endif
