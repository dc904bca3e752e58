/* An instance, and the changes that can be made to it. Each change is the public function of that
 * name, less what the api layer does for all. */
#ifndef SL_UPDATE_INSTANCE_H
#define SL_UPDATE_INSTANCE_H

#include "world/context.h"

/* What a viewer saw when it last asked. Both lists are ascending. */
typedef struct sl_viewer {
    SL_ARRAY(int32_t) objects;
    SL_ARRAY(uint64_t) movers;
} sl_viewer;

typedef struct sl_viewers {
    sl_hash_table by_id;
    SL_SLOTS(sl_viewer) slots;
    size_t capacity; /* Of all their lists. */
} sl_viewers;

/* A mesh for each object that has moved, or has served as a mover's shape. */
typedef struct sl_mover_meshes {
    sl_hash_table by_object;
    SL_ARRAY(const sl_collision_mesh *) meshes;
    sl_pool pool;
    size_t triangle_count;
} sl_mover_meshes;

typedef struct sl_instance_data {
    const sl_world_data *world;
    sl_instance_limits limits;
    sl_state state; /* What queries see. */
    sl_mover_meshes meshes;
    sl_viewers viewers;
    struct sl_interest *interest; /* NULL until it is first asked for. */
} sl_instance_data;

static inline sl_context sl_instance_context(const sl_instance_data *instance,
                                             sl_scratch *scratch) {
    return (sl_context){instance->world, &instance->state, scratch};
}

/* Undoes every change, and gives back its memory. */
void sl_instance_clear(sl_instance_data *instance);

/* For one that is new or has been cleared. */
void sl_instance_begin(sl_instance_data *instance);

/* Of its changes. */
size_t sl_instance_bytes(const sl_instance_data *instance);

sl_status sl_update_doors(sl_instance_data *instance, sl_scratch *scratch,
                          const sl_doors_update *update, sl_error *error);
sl_status sl_update_locks(sl_instance_data *instance, const sl_locks_update *update,
                          sl_error *error);
sl_status sl_update_movers(sl_instance_data *instance, sl_scratch *scratch,
                           const sl_movers_update *update, sl_update_result *result,
                           sl_error *error);
sl_status sl_update_billboards(sl_instance_data *instance, sl_scratch *scratch,
                               const sl_billboards_update *update, sl_update_result *result,
                               sl_error *error);
sl_status sl_update_watch(sl_instance_data *instance, sl_scratch *scratch,
                          const sl_watch_query *query, sl_watch_result *result, sl_error *error);

sl_status sl_update_interest(sl_instance_data *instance, sl_scratch *scratch,
                             const sl_interest_query *query, sl_interest_result *result,
                             sl_error *error);

/* It changes nothing. */
sl_status sl_list_viewers(const sl_instance_data *instance, sl_scratch *scratch,
                          const sl_viewers_query *query, sl_viewers_result *result,
                          sl_error *error);

/* The viewers that a call names. */
typedef struct sl_viewer_ids {
    const uint64_t *asking;
    size_t count;
    const uint64_t *forgotten;
    size_t forgotten_count;
} sl_viewer_ids;

/* Checks them against the instance's limit, given those that are known, and replaces both lists
 * with sorted copies. `items` is what a viewer may have only one of, such as "cameras". */
sl_status sl_check_viewers(const sl_instance_data *instance, sl_scratch *scratch,
                           const sl_hash_table *known, sl_viewer_ids *ids, const char *items,
                           sl_error *error);

#endif
