/* Assertions that a result equals the oracle's, wherever the result came from. */
#ifndef TEST_AGREE_H
#define TEST_AGREE_H

#include "oracle/oracle.h"

/* Each returns how many items were blocked or found, so that a test can show that it covered both
 * outcomes. Doors must be shut by index. */
size_t assert_sight_agrees(const oracle *reference, const sl_sight_query *query,
                           const sl_sight_result *result);
size_t assert_ground_agrees(const oracle *reference, const sl_ground_query *query,
                            const sl_ground_result *result);

/* For a perspective camera, or an all-round one with no range. The result must hold all that the
 * exact walk finds and, unless it was widened, nothing else. Objects are compared if they are
 * points. Returns the walk's number of clusters. */
size_t assert_visible_agrees(const oracle *reference, const sl_visible_query *query,
                             const sl_visible_result *result, bool objects_are_points);

bool lists(const int32_t *items, size_t count, int32_t item);

#endif
