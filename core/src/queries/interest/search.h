/* Looks for a proof that a region is hidden from another, or for a clear line between them. */
#ifndef SL_QUERIES_INTEREST_SEARCH_H
#define SL_QUERIES_INTEREST_SEARCH_H

#include "queries/interest/shaft.h"

enum {
    SL_SAMPLE_LINES = 5, /* The central line, and one along each corner of the shaft. */
};

typedef struct sl_interest_pair {
    const sl_occluder_filter *filter;
    const sl_region *eye, *body;
    uint64_t ids[2]; /* Of the viewer and the mover, which hide nothing. */
    /* In units that are the same on every machine: a line cast, a triangle that it crosses, or a
     * polygon flooded. */
    int64_t *budget;
} sl_interest_pair;

typedef struct sl_finding {
    sl_proof proof;
    sl_face face;       /* With a proof, the first of its faces that was found. */
    uint8_t clear_line; /* Without one, the sample line that is worth trying first next time. */
} sl_finding;

/* The region that a box sweeps over the look-ahead. */
sl_region sl_region_of(const sl_box *box, const float velocity[3], float lookahead);

/* Whether the mover is in the state's tree of occluders, and counts for the pair. */
bool sl_pair_can_use(const sl_interest_pair *pair, sl_occluder occluder);

/* The regions must be apart. Out of budget, it finds no proof. */
sl_finding sl_search_pair(const sl_interest_pair *pair, uint8_t first_line);

/* Fills in the part of an explanation that is about interest. */
sl_status sl_explain_occlusion(const sl_context *context, const sl_explain_query *query,
                               sl_explain_result *result, sl_error *error);

/* Checks the options that interest and its explanation share. */
sl_status sl_check_interest_reach(float margin, float lookahead, sl_error *error);

#endif
