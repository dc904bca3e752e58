/* The daemon's named instances: how long they last, and who may use each just now.
 *
 * Each has a reader-writer lock, which a request takes before its first operation and gives up
 * after its last. Lock requests are granted in the order that they were made, so neither readers
 * nor writers starve. No call here waits for one to be granted. Any thread may call. */
#ifndef SL_INSTANCES_H
#define SL_INSTANCES_H

#include "service/registry.h"
#include "service/tokens.h"
#include "service/waker.h"

#include <sightline/served.h>

#include <sys/queue.h>

typedef struct sl_instances sl_instances;

typedef enum sl_lock_state {
    SL_LOCK_NONE,
    SL_LOCK_WAITING, /* Its waker will be called when this changes. */
    SL_LOCK_HELD,
    SL_LOCK_REFUSED, /* The instance ended while it waited. */
} sl_lock_state;

/* A connection has one, and reuses it. It also stands for the connection as the maker of instances
 * that are not lasting. Begin with zeros and a waker, and do not move it. */
typedef struct sl_lock_request {
    sl_waker waker;
    const sl_credential *credential; /* Who asks. NULL may do anything. */
    /* For its request to use, while it is held. */
    sl_instance *instance;
    sl_served_world *world;
    uint64_t instance_id; /* Random, so that another instance of the same name has another, even in
                             another daemon. */

    /* Private. */
    sl_lock_state state;
    bool writes;
    bool has_created;
    struct sl_instance_shard *shard; /* Of its last instance, or NULL. */
    struct sl_named_instance *named;
    TAILQ_ENTRY(sl_lock_request) in_queue;
} sl_lock_request;

/* NULL when memory ran out. The limits must outlive it. */
sl_instances *sl_instances_create(const sl_limits *limits);

/* Has large instances freed there when they end. Call it before any is added. */
struct sl_thread_pool;
void sl_instances_set_threads(sl_instances *instances, struct sl_thread_pool *threads);

/* Accepts NULL. No lock request may remain. */
void sl_instances_destroy(sl_instances *instances);

/* Makes an instance, and locks it for writing. */
sl_status sl_instances_add(sl_instances *instances, const char *name, sl_served_world *world,
                           sl_lifetime lifetime, sl_lock_request *request, sl_error *error);

/* Makes the request, or looks again at one that was waiting. `*held` says if it is granted. Only
 * the instance's owner and admins may write. */
sl_status sl_instances_lock(sl_instances *instances, const char *name, bool writes,
                            sl_lock_request *request, bool *held, sl_error *error);

/* Gives the request up, whatever its state. */
void sl_instances_unlock(sl_lock_request *request);

/* Unlocks, and ends the instances that it made and that are not lasting. */
void sl_instances_leave(sl_instances *instances, sl_lock_request *request);

/* For an instance that is locked for writing. Refuses the request if a later connection of the same
 * client has already changed it. */
sl_status sl_instances_check_order(sl_lock_request *request, uint64_t client_id,
                                   uint64_t connection_number, sl_error *error);

/* Ends an instance that is locked for writing. It is still to be unlocked. */
void sl_instances_drop(sl_lock_request *request);

/* Notes the size of an instance that is locked, for lists and for the limit on memory. */
void sl_instances_recount(sl_lock_request *request);

/* Fails once all instances together have reached the limit on their memory. */
sl_status sl_instances_check_room(sl_instances *instances, sl_error *error);

typedef struct sl_instance_totals {
    size_t count;
    uint64_t bytes;
} sl_instance_totals;

sl_instance_totals sl_instances_total(sl_instances *instances);

/* Ends those that have been idle too long. Requests never see them, so this only frees memory. */
void sl_instances_sweep(sl_instances *instances);

/* In the order of their names. The result lives in the arena. */
sl_status sl_instances_list(sl_instances *instances, sl_arena *arena, sl_instances_result *result,
                            sl_error *error);

#endif
