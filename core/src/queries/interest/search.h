/* Looks for a proof that a region is hidden from another, or for a clear line between them. */
#ifndef SL_QUERIES_INTEREST_SEARCH_H
#define SL_QUERIES_INTEREST_SEARCH_H

#include "queries/interest/parts.h"

typedef struct sl_interest_pair {
    const sl_occluder_filter *filter;
    const sl_region *eye, *body;
    uint64_t ids[2]; /* Of the viewer and the mover, which hide nothing. */
    /* In units that are the same on every machine: a line cast, a triangle that it crosses, or a
     * polygon flooded. */
    int64_t *budget;
} sl_interest_pair;

/* What to try first at the next look. */
typedef struct sl_hint {
    int32_t slot;   /* If a placed mesh blocked the whole shaft. Otherwise SL_NONE. */
    sl_seeds seeds; /* The polygons that the proof started from. */
    /* For a proof in parts, how often it is renewed before a proof of the whole is sought. */
    uint8_t renewals_left;
    /* Without a proof, the sample line that was clear, or that of the part which had no proof. */
    uint8_t line;
    bool is_undecided; /* That line was blocked. */
} sl_hint;

typedef struct sl_finding {
    float slack; /* Positive if the pair is hidden. */
    bool lasts;
    sl_hint hint;
    sl_face face; /* With a proof from a search, the first of its faces that was found. */
} sl_finding;

/* For both, the regions must be apart. Out of budget, they find no proof. */

sl_finding sl_search_pair(const sl_interest_pair *pair, const sl_hint *hint);

/* Tries the last proof again, and searches if that fails. The pair's shaft is in the lane. */
sl_finding sl_renew_proof(const sl_interest_pair *pair, const sl_shafts *shafts, size_t lane,
                          const sl_hint *hint);

/* Fills in the part of an explanation that is about interest. */
sl_status sl_explain_occlusion(const sl_context *context, const sl_explain_query *query,
                               sl_explain_result *result, sl_error *error);

/* Checks the options that interest and its explanation share. */
sl_status sl_check_interest_reach(float margin, float lookahead, sl_error *error);

#endif
