/* What lies in the world's liquids and triggers. A volume includes its faces, and whatever is
 * within rounding of them. Every point must be valid. */
#ifndef SL_COLLIDE_VOLUMES_H
#define SL_COLLIDE_VOLUMES_H

#include "base/sparse_set.h"
#include "world/context.h"

static inline bool sl_has_volumes(const sl_world_data *world, uint32_t kinds) {
    return (world->volumes.kinds & kinds) != 0;
}

/* An upright capsule whose feet go along a segment. It is at least a sphere, whatever its height.
 * With zeros for both sizes, it is a point. */
typedef struct sl_swept_body {
    const float *from;
    const float *to;
    float radius;
    float height;
} sl_swept_body;

/* Adds the volumes that the body touches at any moment. The set must have room for them all. */
void sl_find_volumes(const sl_context *context, const sl_swept_body *body, sl_sparse_set *found);

typedef struct sl_liquid {
    int32_t volume; /* SL_NONE where the floor is dry. */
    sl_volume_kind kind;
    float surface; /* The height at which the liquids end, going up. NaN where it is dry. */
} sl_liquid;

/* The liquid that stands on a floor, deeper than the world's tolerance. Of several, the most
 * harmful wins, and then the first. */
sl_liquid sl_liquid_over(const sl_context *context, const float floor[3]);

typedef struct sl_volume_entry {
    int32_t volume; /* SL_NONE if the segment enters none. */
    double fraction;
    sl_vec3 normal; /* Unit, turned back along the segment. Zero if it starts inside. */
} sl_volume_entry;

/* Where a segment is first in a volume of those kinds. */
sl_volume_entry sl_find_volume_entry(const sl_context *context, uint32_t kinds, const float from[3],
                                     const float to[3]);

/* The same, except that a segment that starts inside goes on to the first face that it meets. */
sl_volume_entry sl_find_volume_face(const sl_context *context, uint32_t kinds, const float from[3],
                                    const float to[3]);

/* Whether the bounds of such a volume touch the box. */
bool sl_may_touch_volume(const sl_context *context, uint32_t kinds, const sl_box *box);

/* Returns false to end the search. */
typedef bool sl_volume_face_visitor(void *data, const sl_triangle *triangle);

/* Visits the faces of such volumes whose bounds touch the box. False if a visit was. */
bool sl_overlap_volume_faces(const sl_context *context, uint32_t kinds, sl_box box,
                             sl_volume_face_visitor *visit, void *data);

#endif
