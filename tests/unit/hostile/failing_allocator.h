/* Makes one allocation fail. A program that links this has its malloc replaced, so allocations in
 * libraries and on every thread count too. */
#ifndef TEST_FAILING_ALLOCATOR_H
#define TEST_FAILING_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Lets `successes` allocations through and fails the next. If `lasting`, it fails all later ones.
 */
void fail_allocation_after(size_t successes, bool lasting);

/* Returns whether an allocation was failed. Call it before asserting, since cmocka allocates. */
bool stop_failing_allocations(void);

/* Blocks allocated and not yet freed. Only differences between two calls have a meaning. */
long live_allocations(void);

#endif
