/* The interest operation: its checks and its viewers. */
#include "update/interest/interest.h"

#include "base/sorted_ids.h"
#include "base/spread.h"
#include "build/occluders/prepare.h"
#include "fail.h"
#include "queries/options.h"
#include "update/instance.h"
#include "update/interest/sets.h"

#include <stdlib.h>

static sl_status check_query(const sl_interest_query *query, sl_error *error) {
    SL_TRY(sl_check_interest_reach(query->margin, query->lookahead, error));
    float range = query->range.set ? query->range.value : INFINITY;
    if (!(range >= 0 && query->near_distance >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the range is %g and near is %g; each must be at least 0",
                       range, query->near_distance);
    }
    if (query->count > 0 && !query->eyes) {
        return SL_FAIL(error, SL_INVALID, "the query has no eyes");
    }
    for (size_t i = 0; query->teams && i < query->count; i++) {
        if (query->teams[i] < SL_NONE) {
            return SL_FAIL(error, SL_INVALID,
                           "item %zu has the team %d; it must be at least 0, or -1 for none", i,
                           query->teams[i]);
        }
    }
    return SL_OK;
}

static void free_viewer(sl_interest_viewer *viewer) {
    free(viewer->pairs.items);
    free(viewer->members.items);
    *viewer = (sl_interest_viewer){.team = SL_NONE};
}

static void forget(sl_interest *interest, uint64_t id) {
    int32_t slot = sl_hash_table_get(&interest->viewers_by_id, id);
    if (slot != SL_NONE) {
        free_viewer(&interest->viewers.all.items[slot]);
        sl_hash_table_set(&interest->viewers_by_id, id, SL_NONE);
        SL_SLOTS_GIVE_BACK(interest->viewers, slot);
    }
}

static int32_t find_or_add(sl_interest *interest, uint64_t id) {
    int32_t slot = sl_hash_table_get(&interest->viewers_by_id, id);
    if (slot == SL_NONE && SL_SLOTS_RESERVE(interest->viewers, 1) &&
        sl_hash_table_reserve(&interest->viewers_by_id, 1)) {
        slot = SL_SLOTS_TAKE(interest->viewers);
        interest->viewers.all.items[slot] = (sl_interest_viewer){.team = SL_NONE};
        sl_hash_table_set(&interest->viewers_by_id, id, slot);
    }
    return slot;
}

/* False if the item is invalid. */
static bool eye_of(const sl_interest_query *query, size_t item, sl_region *eye) {
    const float *point = &query->eyes[3 * item];
    const float *velocity = query->velocities ? &query->velocities[3 * item] : (const float[3]){0};
    if (!sl_point_is_valid(point) || !sl_velocity_is_valid(velocity)) {
        return false;
    }
    *eye = sl_eye_region(sl_vec3_load(point), query->margin, velocity, query->lookahead);
    return true;
}

static size_t pairs_of(const sl_interest *interest, uint64_t viewer) {
    int32_t slot = sl_hash_table_get(&interest->viewers_by_id, viewer);
    return slot == SL_NONE ? 0 : interest->viewers.all.items[slot].pairs.count;
}

/* Counts the pairs that the call would leave, before any memory or work goes on them. */
static sl_status check_pair_count(const sl_interest_call *call, const sl_viewer_ids *ids,
                                  sl_error *error) {
    const sl_interest_query *query = call->query;
    const sl_interest *interest = call->interest;
    sl_work *work = &call->filter.context->scratch->work;
    size_t total = 0;
    for (size_t i = 0; i < interest->viewers.all.count; i++) {
        total += interest->viewers.all.items[i].pairs.count;
    }
    if (total + query->count * interest->counted_movers <= SL_MAX_INTEREST_PAIRS) {
        return SL_OK;
    }
    for (size_t i = 0; i < query->forgotten_count; i++) {
        if (i == 0 || ids->forgotten[i] != ids->forgotten[i - 1]) {
            total -= pairs_of(interest, ids->forgotten[i]);
        }
    }
    sl_region eye;
    for (size_t i = 0; i < query->count; i++) {
        if (eye_of(query, i, &eye) &&
            !sl_ids_hold(ids->forgotten, query->forgotten_count, query->viewers[i])) {
            total -= pairs_of(interest, query->viewers[i]);
        }
    }
    for (size_t i = 0; i < query->count && sl_work_add(work, 16); i++) {
        size_t count;
        if (!eye_of(query, i, &eye)) {
            continue;
        }
        if (!sl_count_pairs(call, &eye, &count)) {
            return SL_FAIL_MEMORY(error);
        }
        total += count;
        if (total > SL_MAX_INTEREST_PAIRS) {
            return SL_FAIL(error, SL_LIMIT,
                           "the viewers have more than %d movers in range in all, which is the "
                           "limit; give a shorter range",
                           SL_MAX_INTEREST_PAIRS);
        }
    }
    return work->stop.status;
}

typedef struct looking {
    const sl_interest_call *call;
    const sl_asker *askers;
    uint8_t *statuses;
} looking;

static sl_status decide_viewers(void *shared, sl_scratch *scratch, sl_items *items,
                                sl_error *error) {
    const looking *self = shared;
    sl_interest_call call = *self->call;
    sl_context context = {call.filter.context->world, call.filter.context->state, scratch};
    call.filter.context = &context;
    for (size_t i; sl_work_add(&scratch->work, 1) && sl_items_take(items, &i);) {
        if (self->askers[i].slot == SL_NONE) {
            continue;
        }
        sl_interest_viewer *viewer = &call.interest->viewers.all.items[self->askers[i].slot];
        if (!sl_find_pairs(&call, viewer)) {
            return SL_FAIL_MEMORY(error);
        }
        bool is_exact = sl_decide_pairs(&call, viewer, call.query->viewers[i]);
        self->statuses[i] = is_exact ? SL_VIEW_EXACT : SL_VIEW_WIDENED;
    }
    return SL_OK;
}

/* Decides every viewer's pairs. That changes no set, so the call can still be stopped. */
static sl_status look(const sl_interest_call *call, const uint64_t *forgotten, sl_asker *askers,
                      uint8_t *statuses, sl_error *error) {
    const sl_interest_query *query = call->query;
    sl_interest *interest = call->interest;
    sl_work *work = &call->filter.context->scratch->work;
    for (size_t i = 0; i < query->count && sl_work_add(work, 16); i++) {
        askers[i] = (sl_asker){SL_NONE, .forgotten = sl_ids_hold(forgotten, query->forgotten_count,
                                                                 query->viewers[i])};
        statuses[i] = SL_VIEW_INVALID;
        sl_region eye;
        if (!eye_of(query, i, &eye)) {
            continue;
        }
        size_t known = interest->viewers_by_id.count;
        askers[i].slot = find_or_add(interest, query->viewers[i]);
        askers[i].is_new = interest->viewers_by_id.count > known;
        if (askers[i].slot == SL_NONE) {
            return SL_FAIL_MEMORY(error);
        }
        sl_interest_viewer *viewer = &interest->viewers.all.items[askers[i].slot];
        sl_track_region(&viewer->eye, eye, call->filter.context->world->description.up);
    }
    SL_TRY(work->stop.status);
    return sl_spread(call->filter.context->scratch, query->count, decide_viewers,
                     &(looking){call, askers, statuses}, error);
}

sl_status sl_update_interest(sl_instance_data *instance, sl_scratch *scratch,
                             const sl_interest_query *query, sl_interest_result *result,
                             sl_error *error) {
    SL_TRY(check_query(query, error));
    instance->interest =
        instance->interest ? instance->interest : calloc(1, sizeof *instance->interest);
    if (!instance->interest) {
        return SL_FAIL_MEMORY(error);
    }
    sl_context context = sl_instance_context(instance, scratch);
    sl_interest_call call = {
        query,
        {&context, sl_layers_or_all(query->layers), .lookahead = query->lookahead},
        query->range.set && query->range.value < 4 * SL_MAX_COORDINATE ? query->range.value
                                                                       : INFINITY,
        instance->interest};
    sl_viewer_ids ids = {query->viewers, query->count, query->forgotten, query->forgotten_count};
    SL_TRY(sl_check_viewers(instance, scratch, &call.interest->viewers_by_id, &ids, "eyes", error));
    SL_TRY(sl_doors_find_shut(&context, &(sl_doors){0}, &call.filter.shut_doors, error));
    sl_columns *columns = &scratch->columns;
    sl_asker *askers = sl_columns_take(columns, query->count, sizeof *askers);
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    SL_TRY(sl_prepare_occluders(&context, error));
    if (columns->out_of_memory || !sl_track_movers(&call)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(check_pair_count(&call, &ids, error));
    memset(askers, 0, query->count * sizeof *askers);
    sl_status status = look(&call, ids.forgotten, askers, statuses, error);
    sl_interest_result changes = {query->count, .statuses = statuses};
    status = status == SL_OK ? sl_list_interest_changes(&call, askers, &changes, error) : status;
    status = status == SL_OK ? sl_work_commit(&scratch->work) : status;
    if (status != SL_OK) {
        for (size_t i = 0; i < query->count; i++) {
            if (askers[i].is_new) {
                forget(call.interest, query->viewers[i]);
            }
        }
        return status;
    }
    for (size_t i = 0; i < query->count; i++) {
        if (askers[i].slot != SL_NONE) {
            sl_store_interest_set(&call, &askers[i], query->teams ? query->teams[i] : SL_NONE);
        } else if (askers[i].forgotten) {
            forget(call.interest, query->viewers[i]);
        }
    }
    for (size_t i = 0; i < query->forgotten_count; i++) {
        if (!sl_ids_hold(ids.asking, query->count, ids.forgotten[i])) {
            forget(call.interest, ids.forgotten[i]);
        }
    }
    *result = changes;
    return SL_OK;
}

size_t sl_interest_bytes(const sl_interest *interest) {
    if (!interest) {
        return 0;
    }
    size_t bytes = sizeof *interest + sl_hash_table_bytes(&interest->viewers_by_id) +
                   SL_SLOTS_BYTES(interest->viewers) + SL_ARRAY_BYTES(interest->movers) +
                   sl_dynamic_tree_bytes(&interest->tree);
    for (size_t i = 0; i < interest->viewers.all.count; i++) {
        bytes += SL_ARRAY_BYTES(interest->viewers.all.items[i].pairs) +
                 SL_ARRAY_BYTES(interest->viewers.all.items[i].members);
    }
    return bytes;
}

void sl_interest_destroy(sl_interest *interest) {
    if (!interest) {
        return;
    }
    for (size_t i = 0; i < interest->viewers.all.count; i++) {
        free_viewer(&interest->viewers.all.items[i]);
    }
    SL_SLOTS_FREE(interest->viewers);
    free(interest->viewers_by_id.entries);
    free(interest->movers.items);
    sl_dynamic_tree_free(&interest->tree);
    free(interest);
}
