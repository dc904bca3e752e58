/* Runs interest on every vector path, keeps each viewer's set as a client would, and fails the test
 * if the oracle finds a clear line to a mover that a set lacks. */
#ifndef TEST_AUDIT_H
#define TEST_AUDIT_H

#include "oracle/interest.h"
#include "support/check.h"

#include <sightline/sightline.h>

enum {
    AUDIT_IDS = 1024, /* Viewers and movers have ids below it. */
    AUDIT_PATHS = SL_VECTOR_AVX512 - SL_VECTOR_PORTABLE + 1,
};

typedef struct audit_counts {
    size_t pairs;
    size_t hidden; /* In range, and not in the set. */
    size_t spare;  /* In the set with no clear line found, in calls that have no other reason. */
} audit_counts;

typedef struct audit {
    oracle reference;
    oracle_occluders occluders;
    int tries; /* Lines for each pair. */
    rng random;
    audit_counts counts;

    size_t path_count;
    sl_scratch *scratches[AUDIT_PATHS];
    sl_instance *instances[AUDIT_PATHS];

    oracle_mover movers[AUDIT_IDS]; /* In the order in which they were first put. */
    size_t mover_count;
    bool sets[AUDIT_IDS][AUDIT_IDS]; /* By viewer, then mover. */
} audit;

/* The scene must outlive it. */
audit *audit_create(const sl_scene *scene, sl_world *world, uint64_t seed);
void audit_destroy(audit *self);

/* A box with that half size about the position, and every other default. */
oracle_mover audit_box(uint64_t id, const float position[3], float half_size);

/* Adds, changes or, if it is not present, removes it. */
void audit_put(audit *self, const oracle_mover *mover);

void audit_shut(audit *self, int32_t door, bool shut);

/* The result lasts until the next call. */
sl_interest_result audit_ask(audit *self, const sl_interest_query *query);

#endif
