/* Sight.
 *
 * A line is blocked when it crosses a triangle or a shut door from either side, edges and corners
 * included. A triangle does not block when an end lies on its plane: within 4 float steps, at the
 * size of the largest coordinate of that end and the triangle. The exception is an end on ground,
 * which counts as on its upper side, so the floor hides it from below. */
#ifndef SIGHTLINE_SIGHT_H
#define SIGHTLINE_SIGHT_H

#include <sightline/selection.h>

typedef enum sl_sight_form {
    SL_SIGHT_PAIRS = 0,       /* From origin i to target i. */
    SL_SIGHT_ONE_TO_MANY = 1, /* From a single origin to each target. */
    SL_SIGHT_ALL_PAIRS = 2,   /* Between every two origins. There are no targets and no hits. */
} sl_sight_form;

typedef enum sl_sight_status {
    SL_SIGHT_CLEAR = 0,
    SL_SIGHT_BLOCKED = 1,
    SL_SIGHT_INVALID = 2, /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE. */
} sl_sight_status;

typedef struct sl_sight_query {
    sl_sight_form form;
    const float *origins;
    const float *targets;
    size_t count;            /* Lines; for all pairs, points. */
    sl_optional_mask layers; /* An object counts if it has any of them. Default all. */
    bool hits;               /* Also find each line's nearest hit. */
    sl_doors shut;           /* Besides those that the instance has shut. */

    /* What does not block. Unknown ids and SL_NONE match nothing. */
    sl_objects ignored; /* By every line. */
    /* Each list is empty or has an entry for each origin, such as the shooter, which the lines from
     * there ignore. For all pairs, a line ignores the entries of both of its points. */
    sl_objects at_origins;
    sl_objects at_targets; /* The same for each target. */
} sl_sight_query;

typedef struct sl_sight_result {
    size_t count;
    const uint8_t *statuses; /* sl_sight_status. For all pairs, clear or invalid for each point. */

    /* With hits. Where nothing was hit: NaN, three zeros and SL_NONE. */
    const float *fractions; /* 0 at the origin, 1 at the target. */
    const float *normals;   /* Unit triples, turned toward the origin. */
    const int32_t *objects;
    const int32_t *triangles;
    const int32_t *surfaces;
    const int32_t *doors; /* The portal, where the hit is on a shut door and so on no object. */

    /* For all pairs: i sees j when bit j % 8 of matrix[i * row_bytes + j / 8] is set. */
    const uint8_t *matrix;
    size_t row_bytes; /* (count + 7) / 8 */

    /* With hits, if the instance has movers: the id where the object is SL_MOVER, and else 0. The
     * triangle is then that of the mover's mesh, or SL_NONE on a box. */
    const uint64_t *movers;
    /* With hits, each triangle's place in its object or mover's mesh. Unlike `triangles`, which is
     * SL_NONE past INT32_MAX, it names a triangle in a world of any size. */
    const int32_t *object_triangles;
} sl_sight_result;

#endif
