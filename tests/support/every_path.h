/* Asks on every vector path that the machine has. The portable path's result must agree with the
 * oracle, which is slow, and the others must have the same bits. */
#ifndef TEST_EVERY_PATH_H
#define TEST_EVERY_PATH_H

#include "support/agree.h"

#include <sightline/sightline.h>

/* Each returns how many items were blocked or found. */
size_t assert_sight_on_every_path(const sl_world *world, const oracle *reference,
                                  const sl_sight_query *query);
size_t assert_ground_on_every_path(const sl_world *world, const oracle *reference,
                                   const sl_ground_query *query);

#endif
