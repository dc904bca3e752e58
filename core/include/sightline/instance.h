/* Instances: one match's changing state over a world. */
#ifndef SIGHTLINE_INSTANCE_H
#define SIGHTLINE_INSTANCE_H

#include <sightline/updates.h>
#include <sightline/world.h>

/* It shares its world's geometry, and takes memory for its changes alone. Any number of threads may
 * query it at once, but a call that changes it must have it to itself. */
typedef struct sl_instance sl_instance;

/* Zeros give the defaults. A change that would pass a limit is refused with SL_LIMIT. */
typedef struct sl_instance_limits {
    size_t movers;     /* Default 2^16. */
    size_t viewers;    /* Whose sets are remembered. Default 2^12. */
    size_t billboards; /* In the sets that it has changed, gaps included. Default 2^20. */
} sl_instance_limits;

enum {
    SL_MAX_MOVER_TRIANGLES = 1 << 16 /* In an object that serves as a mover's mesh. */
};

/* The instance takes a reference to the world. `limits` may be NULL. */
SL_API sl_status sl_instance_create(sl_world *world, const sl_instance_limits *limits,
                                    sl_instance **instance, sl_error *error);

/* Accepts NULL. */
SL_API void sl_instance_destroy(sl_instance *instance);

/* Undoes every change, and gives back their memory. */
SL_API void sl_instance_reset(sl_instance *instance);

/* The world as the instance has changed it, to pass to any query. It follows later changes, and
 * lasts as long as the instance. */
SL_API const sl_world *sl_instance_world(const sl_instance *instance);

typedef struct sl_instance_census {
    size_t shut_doors;
    size_t movers;
    size_t viewers;
    size_t bytes; /* Not counting its world's. */
} sl_instance_census;

SL_API sl_instance_census sl_instance_count(const sl_instance *instance);

SL_API sl_status sl_instance_viewers(const sl_instance *instance, sl_scratch *scratch,
                                     const sl_viewers_query *query, sl_viewers_result *result,
                                     sl_error *error);

/* A call that fails changes nothing, unless memory ran out: then it has applied some of its items,
 * each of them whole. Results are valid until the scratch's next use. */

SL_API sl_status sl_instance_set_doors(sl_instance *instance, sl_scratch *scratch,
                                       const sl_doors_update *update, sl_error *error);

SL_API sl_status sl_instance_set_locks(sl_instance *instance, const sl_locks_update *update,
                                       sl_error *error);

SL_API sl_status sl_instance_set_movers(sl_instance *instance, sl_scratch *scratch,
                                        const sl_movers_update *update, sl_update_result *result,
                                        sl_error *error);

SL_API sl_status sl_instance_set_billboards(sl_instance *instance, sl_scratch *scratch,
                                            const sl_billboards_update *update,
                                            sl_update_result *result, sl_error *error);

SL_API sl_status sl_instance_watch(sl_instance *instance, sl_scratch *scratch,
                                   const sl_watch_query *query, sl_watch_result *result,
                                   sl_error *error);

SL_API sl_status sl_instance_interest(sl_instance *instance, sl_scratch *scratch,
                                      const sl_interest_query *query, sl_interest_result *result,
                                      sl_error *error);

#endif
