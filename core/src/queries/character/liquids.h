/* The liquids that a walker keeps out of: lava and slime, and any that is deeper than it wades. */
#ifndef SL_QUERIES_CHARACTER_LIQUIDS_H
#define SL_QUERIES_CHARACTER_LIQUIDS_H

#include "queries/character/course.h"

/* Sets the walker's limits from its query. Those that cannot apply in its world are left out. */
void sl_choose_liquid_limits(sl_walker *walker);

/* How far over a floor a liquid must reach to be past the limit. */
double sl_liquid_limit_height(const sl_walker *walker, const sl_liquid_limit *limit,
                              const float floor[3]);

bool sl_is_past_limit(const sl_walker *walker, const sl_liquid_limit *limit, const float floor[3]);

/* Whether a point of a floor is past any limit. */
bool sl_is_too_wet(const sl_walker *walker, const float floor[3]);

/* The same for a point at a distance along the present line. A walker that started the line past a
 * limit is not held to it until it is out. */
bool sl_enters_liquid(const sl_walker *walker, const float floor[3], double distance);

/* Brings the stop forward to where the strip's legs first enter a liquid, if they do. */
void sl_stop_at_liquid(sl_walker *walker, const sl_strip *strip, sl_stop *stop);

#endif
