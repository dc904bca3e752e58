/* Gaps in the ground that are narrower than a walker's radius. */
#ifndef SL_QUERIES_CHARACTER_GAPS_H
#define SL_QUERIES_CHARACTER_GAPS_H

#include "queries/character/strip.h"

/* A place on a line with no floor at the feet. All is in the line's frame. */
typedef struct sl_gap_query {
    const sl_strip *strip;
    const sl_span *left; /* The walkable ground that the walker has just left, or NULL. */
    double distance;
    double feet;
    double lowest, highest; /* The heights at which ground counts as a side of the gap. */
    sl_plane bottom;        /* The ground must also be in front of this. */
    bool at_start;          /* Then the place may be a little way into a hole, from rounding. */
} sl_gap_query;

typedef struct sl_gap {
    bool is_narrow;
    sl_span bridge; /* If it is narrow: what carries the walker for some way on. */
    /* If not: whether the place is between two corners, as at the open end of a narrow gap, and a
     * level normal that points away from the hole. */
    bool is_between_corners;
    sl_vec3 normal;
} sl_gap;

sl_gap sl_find_gap(sl_walker *walker, const sl_gap_query *query);

#endif
