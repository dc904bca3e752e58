/* The daemon's named instances: how long they last, and whose turn it is to use each.
 *
 * A request claims its instance before its first operation and releases it after its last. Readers
 * share an instance, and a writer has it alone. Claims are granted in the order that they were
 * made, so neither kind starves the other. No call here waits for a claim. Any thread may call. */
#ifndef SL_INSTANCES_H
#define SL_INSTANCES_H

#include "service/registry.h"
#include "service/waker.h"

#include <sightline/served.h>

#include <sys/queue.h>

typedef struct sl_instances sl_instances;

typedef enum sl_claim_state {
    SL_CLAIM_NONE,
    SL_CLAIM_WAITING, /* Its waker will be called when this changes. */
    SL_CLAIM_HELD,
    SL_CLAIM_REFUSED, /* The instance ended while it waited. */
} sl_claim_state;

/* A connection's part in instances: its one claim, and the ownership of those that end with it.
 * Begin with zeros and a waker, and do not move it. */
typedef struct sl_claim {
    sl_waker waker;
    /* For its own thread to use, while it is held. */
    sl_instance *instance;
    sl_served_world *world;
    uint64_t instance_id; /* Random, so that no namesake has it, even in another daemon. */

    /* Private. */
    sl_claim_state state;
    bool writes;
    bool has_created;
    struct sl_named_instance *named;
    TAILQ_ENTRY(sl_claim) in_queue;
} sl_claim;

/* NULL when memory ran out. The limits must outlive it. */
sl_instances *sl_instances_create(const sl_limits *limits);

/* Accepts NULL. No claim may remain. */
void sl_instances_destroy(sl_instances *instances);

/* Makes an instance, which the claim then holds for writing. */
sl_status sl_instances_add(sl_instances *instances, const char *name, sl_served_world *world,
                           sl_lifetime lifetime, sl_claim *claim, sl_error *error);

/* Makes the claim, or looks again at one that was waiting. `*held` says whether it may go on. */
sl_status sl_instances_claim(sl_instances *instances, const char *name, bool writes,
                             sl_claim *claim, bool *held, sl_error *error);

/* Gives the claim up, whatever its state. */
void sl_instances_release(sl_instances *instances, sl_claim *claim);

/* Releases it, and ends the instances that it made and that are not lasting. */
void sl_instances_leave(sl_instances *instances, sl_claim *claim);

/* These two are for a claim that is held for writing. */

/* Ends the instance. The claim is still to be released. */
void sl_instances_drop(sl_instances *instances, sl_claim *claim);

/* Notes its size after a change, for lists and for the limit on memory. */
void sl_instances_recount(sl_instances *instances, sl_claim *claim);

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
