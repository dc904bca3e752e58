/* The snap query, and its parts for games that have rules of their own for ground. */
#ifndef SL_QUERIES_CHARACTER_SNAP_H
#define SL_QUERIES_CHARACTER_SNAP_H

#include "queries/character/ground_search.h"

sl_status sl_query_snap(const sl_context *context, const sl_snap_query *query,
                        sl_snap_result *result, sl_error *error);

static inline bool sl_snap_has_body(const sl_snap_query *query) {
    return query->radius != 0 || query->height != 0;
}

/* Checks the query, and sets up a search for it, which nothing hides ground from. */
sl_status sl_snap_begin(sl_ground_search *search, const sl_context *context,
                        const sl_snap_query *query, sl_error *error);

/* Runs the search, which has been given a valid point. If that finds a face, writes the answer. */
typedef void sl_snap_function(sl_ground_search *search, const float given[3], float point[3]);

sl_status sl_snap_all(sl_ground_search *search, const sl_snap_query *query, sl_snap_function *snap,
                      sl_snap_result *result, sl_error *error);

/* Writes a float point near a place on the best face. False unless a ground query finds it there.
 */
typedef bool sl_point_rounder(const sl_ground_search *search, sl_vec3 near, float point[3]);

/* Rounding can put the nearest point just outside its triangle, so it is moved in by growing
 * steps. The last resort is a corner, plus `shift`. */
void sl_snap_round_inward(const sl_ground_search *search, sl_point_rounder *round_point,
                          double step, sl_vec3 shift, float point[3]);

#endif
