/* Following the ground along one straight line. */
#ifndef SL_QUERIES_CHARACTER_COURSE_H
#define SL_QUERIES_CHARACTER_COURSE_H

#include "queries/character/strip.h"

typedef struct sl_stop {
    sl_walk_status status;
    double distance;
    sl_face cause;  /* May be no face. */
    sl_vec3 normal; /* In the line's frame. */
} sl_stop;

/* Walks the strip's line, and leaves its legs in the strip: at least one, unless the status is
 * SL_WALK_NO_GROUND or SL_WALK_LIMIT. They may run past the stop, and the stop may lie past
 * walkable ground. `at_start` is for the first line of a walk. */
sl_stop sl_course_follow(sl_walker *walker, sl_strip *strip, bool at_start);

/* The status that a walker would get on another line, if it kept no distance from walls. */
sl_walk_status sl_course_try(sl_walker *walker, sl_line line);

/* Whether there is ground within a step of feet at that point in plan. */
bool sl_course_has_floor(sl_walker *walker, sl_vec3 feet);

/* How much the span's face rises for each unit along the line, in x, and to its left, in y. */
sl_vec3 sl_span_gradient(const sl_walker *walker, const sl_strip *strip, const sl_span *span);

/* The stop for stepping from one span onto another that is not walkable or, with NULL, onto none.
 */
sl_stop sl_course_refuse(const sl_walker *walker, const sl_strip *strip, const sl_span *from,
                         const sl_span *onto, double distance);

/* Moves an end that is only within an edge margin onto a floor. False if something is in the way.
 * The strip must hold what is around the end. */
bool sl_leave_crack(sl_walker *walker, const sl_strip *strip, bool prefers_ahead, sl_walk_end *end);

#endif
