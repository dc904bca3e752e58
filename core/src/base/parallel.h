/* The threads of a build, which share its loops, and its progress.
 *
 * A thread is started when a loop has items left and the team has a thread to spare, and it ends
 * with that loop. So loops may be nested, and a recursion spreads to whichever threads fall idle.
 */
#ifndef SL_BASE_PARALLEL_H
#define SL_BASE_PARALLEL_H

#include <sightline/world.h>

#include <pthread.h>
#include <stdatomic.h>

typedef struct sl_team {
    sl_build_options options;
    atomic_size_t spare_threads;
    size_t expected_work;
    atomic_size_t done_work;
    pthread_mutex_t report_lock;
    atomic_uint reported_percent;
} sl_team;

void sl_team_begin(sl_team *team, const sl_build_options *options);
void sl_team_end(sl_team *team);

/* The rest accept NULL, for the caller's thread alone and no progress. */

/* Counts work toward `expected_work`. */
void sl_team_advance(sl_team *team, size_t work);

/* Does the items from `first` up to `end`. Returning false gives up the items not yet begun. */
typedef bool sl_range_function(void *context, size_t first, size_t end);

/* Calls the function for each range of `grain` items, in any order and on any threads. The ranges
 * do not depend on the threads. Each should be worth starting a thread for, so about 0.2 ms or
 * more. Returns whether every call returned true. */
bool sl_parallel_for(sl_team *team, size_t count, size_t grain, sl_range_function *function,
                     void *context);

#endif
