/* Batches of segments against everything that a filter accepts. */
#ifndef SL_SEGMENT_H
#define SL_SEGMENT_H

#include "collide/filter.h"

typedef struct sl_segments {
    const float *origins;
    size_t origin_step; /* In floats: 3, or 0 when all share one. */
    const float *targets;
    size_t count;
} sl_segments;

/* Where nothing was hit: infinity, three zeros and no face. */
typedef struct sl_hit_columns {
    uint8_t *statuses; /* sl_sight_status */
    float *fractions;
    float *normals;
    sl_face_column faces;
} sl_hit_columns;

/* Both return false when memory ran out. */

/* Writes an sl_sight_status for each segment. */
bool sl_cast_any(const sl_context *context, const sl_filter *filter, sl_segments segments,
                 uint8_t *statuses);

bool sl_cast_nearest(const sl_context *context, const sl_filter *filter, sl_segments segments,
                     const sl_hit_columns *hits);

typedef struct sl_segment_hit {
    sl_face face; /* No face if the segment is clear. */
    float fraction;
} sl_segment_hit;

/* The nearest hit of one segment. Lack of memory is noted in the scratch's columns. */
sl_segment_hit sl_cast_segment(const sl_context *context, const sl_filter *filter,
                               const float from[3], const float to[3]);

#endif
