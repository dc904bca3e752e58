/* Movers that have a walker or a snapped point inside them. Their faces do not block the way out.
 */
#ifndef SL_QUERIES_CHARACTER_ENCLOSURES_H
#define SL_QUERIES_CHARACTER_ENCLOSURES_H

#include "collide/filter.h"

typedef struct sl_enclosure {
    const sl_placed_mesh *mover;
    sl_vec3 inside;
    double tolerance;
} sl_enclosure;

/* In the order of their addresses. */
typedef SL_ARRAY(sl_enclosure) sl_enclosures;

/* Finds the movers that block movement and hold some of the upright segment from `low` to `high`
 * over a point in plan. False when memory ran out. */
bool sl_find_enclosures(sl_enclosures *enclosures, const sl_context *context,
                        const sl_filter *filter, sl_vec3 point, double low, double high);

bool sl_is_exit(const sl_enclosures *enclosures, sl_face face);

static inline bool sl_blocks_movement(const sl_enclosures *enclosures,
                                      const sl_candidate *candidate) {
    return (candidate->flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
           !(enclosures->count > 0 && sl_is_exit(enclosures, candidate->face));
}

#endif
