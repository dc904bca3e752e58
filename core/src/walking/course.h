/* Following the ground along one straight line. */
#ifndef SL_COURSE_H
#define SL_COURSE_H

#include "walking/strip.h"

typedef struct sl_stop {
    sl_walk_status status;
    double distance;
    int32_t cause;  /* A face, or SL_NONE. */
    sl_vec3 normal; /* In the line's frame. */
} sl_stop;

/* Walks the strip's line, and leaves its legs in the strip: at least one, unless the status is
 * SL_WALK_NO_GROUND or the walker is spent. They may run past the stop, and the stop may lie past
 * firm ground. `at_start` is for the first line of a walk. */
sl_stop sl_course_follow(sl_walker *walker, sl_strip *strip, bool at_start);

/* How a walker with no radius would fare on another line. */
sl_walk_status sl_course_scout(sl_walker *walker, sl_line line);

/* The stop for stepping from one span onto another that is not firm or, with NULL, onto none. */
sl_stop sl_course_refuse(const sl_walker *walker, const sl_strip *strip, const sl_span *from,
                         const sl_span *onto, double distance);

/* Moves an end that is only on its face's fringe onto the face, unless something is in the way. */
void sl_leave_fringe(sl_walker *walker, sl_walk_end *end);

#endif
