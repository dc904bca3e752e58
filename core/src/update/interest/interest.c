/* The interest operation: its checks, its viewers, and their sets. */
#include "update/interest/interest.h"

#include "base/sorted_ids.h"
#include "base/spread.h"
#include "build/occluders/polygons.h"
#include "fail.h"
#include "queries/options.h"
#include "update/instance.h"

#include <stdlib.h>

typedef SL_ARRAY(uint64_t) id_list;

typedef struct span {
    uint32_t first, count;
} span;

/* One of the call's viewers. */
typedef struct asker {
    int32_t slot; /* SL_NONE if it is invalid. */
    bool forgotten;
    bool is_new;
    span members; /* Its new set, in the workspace. */
} asker;

typedef struct set_workspace {
    sl_sparse_set slots;
    SL_ARRAY(uint32_t) calls_left; /* By slot; good for those in `slots`. */
    sl_set_members members;
    id_list team_movers; /* A team in the high half, and a slot in the low. Sorted. */
    id_list entered, left;
} set_workspace;

static void free_workspace(void *memory) {
    set_workspace *sets = memory;
    sl_sparse_set_free(&sets->slots);
    free(sets->calls_left.items);
    free(sets->members.items);
    free(sets->team_movers.items);
    free(sets->entered.items);
    free(sets->left.items);
}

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
    sl_box box = sl_box_padded(sl_box_around(sl_vec3_load(point)), query->margin);
    *eye = sl_region_of(&box, velocity, query->lookahead);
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
    const asker *askers;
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
static sl_status look(const sl_interest_call *call, const uint64_t *forgotten, asker *askers,
                      uint8_t *statuses, sl_error *error) {
    const sl_interest_query *query = call->query;
    sl_interest *interest = call->interest;
    sl_work *work = &call->filter.context->scratch->work;
    for (size_t i = 0; i < query->count && sl_work_add(work, 16); i++) {
        askers[i] = (asker){SL_NONE, .forgotten = sl_ids_hold(forgotten, query->forgotten_count,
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

/* The new sets. */

static void keep(set_workspace *sets, int32_t slot, uint32_t calls_left) {
    uint32_t *kept = &sets->calls_left.items[slot];
    *kept =
        sl_sparse_set_add(&sets->slots, (uint32_t)slot) || calls_left > *kept ? calls_left : *kept;
}

/* Adds what one viewer needs, and what it still holds. */
static void keep_for_viewer(const sl_interest_call *call, set_workspace *sets, size_t item,
                            const asker *who) {
    const sl_interest_query *query = call->query;
    const sl_tracked_mover *movers = call->interest->movers.items;
    const sl_interest_viewer *viewer = &call->interest->viewers.all.items[who->slot];
    float near = query->near_distance;
    for (size_t i = 0; i < viewer->pairs.count; i++) {
        const sl_pair_record *pair = &viewer->pairs.items[i];
        if (!pair->hidden || (near > 0 && sl_region_distance_squared(
                                              &viewer->eye.region,
                                              &movers[pair->slot].place.region) <= near * near)) {
            keep(sets, pair->slot, query->hold);
        }
    }
    int32_t team = query->teams ? query->teams[item] : SL_NONE;
    int32_t body =
        sl_mover_set_find(&call->filter.context->state->movers, SL_MOVER, query->viewers[item]);
    if (team != SL_NONE && body != SL_NONE && movers[body].counts) {
        keep(sets, body, query->hold);
    }
    /* What it held for another team must not reach this one. */
    for (size_t i = 0;
         query->hold > 0 && !who->forgotten && viewer->team == team && i < viewer->members.count;
         i++) {
        sl_set_member member = viewer->members.items[i];
        if (member.calls_left > 0 && movers[member.slot].counts &&
            movers[member.slot].id == member.id) {
            keep(sets, member.slot,
                 (member.calls_left < query->hold ? member.calls_left : query->hold) - 1);
        }
    }
    sl_work_add(&call->filter.context->scratch->work,
                (viewer->pairs.count + viewer->members.count) / 4);
}

static bool list_team_movers(const sl_interest_call *call, id_list *keys) {
    keys->count = 0;
    for (uint32_t slot = 0; call->query->teams && slot < call->interest->movers.count; slot++) {
        const sl_tracked_mover *mover = &call->interest->movers.items[slot];
        if (mover->counts && mover->team != SL_NONE &&
            !SL_PUSH(*keys, (uint64_t)mover->team << 32 | slot)) {
            return false;
        }
    }
    sl_sort_ids(keys->items, keys->count);
    return true;
}

/* Gives each asker a span of the workspace's members. Those of a team get the same. */
static sl_status make_sets(const sl_interest_call *call, set_workspace *sets, asker *askers) {
    const sl_interest_query *query = call->query;
    const sl_interest *interest = call->interest;
    uint64_t *by_team =
        sl_columns_take(&call->filter.context->scratch->columns, query->count, sizeof *by_team);
    if (!by_team || !SL_RESERVE(sets->calls_left, interest->movers.count) ||
        !list_team_movers(call, &sets->team_movers)) {
        return SL_NO_MEMORY;
    }
    size_t count = 0;
    for (size_t i = 0; i < query->count; i++) {
        by_team[count] = (uint64_t)(query->teams ? query->teams[i] : SL_NONE) << 32 | i;
        count += askers[i].slot != SL_NONE;
    }
    sl_sort_ids(by_team, query->teams ? count : 0);
    sets->members.count = 0;
    for (size_t first = 0, end = 0, next_mover = 0; first < count; first = end) {
        uint64_t team = by_team[first] >> 32;
        if (!sl_sparse_set_reset(&sets->slots, interest->movers.count)) {
            return SL_NO_MEMORY;
        }
        do {
            keep_for_viewer(call, sets, (uint32_t)by_team[end], &askers[(uint32_t)by_team[end]]);
        } while (++end < count && by_team[end] >> 32 == team && team != (uint32_t)SL_NONE);
        for (; next_mover < sets->team_movers.count &&
               sets->team_movers.items[next_mover] >> 32 <= team;
             next_mover++) {
            if (sets->team_movers.items[next_mover] >> 32 == team) {
                keep(sets, (int32_t)(uint32_t)sets->team_movers.items[next_mover], query->hold);
            }
        }
        sl_sparse_set_sort(&sets->slots);
        span members = {(uint32_t)sets->members.count, (uint32_t)sets->slots.members.count};
        if (members.first + members.count > SL_MAX_LISTED) {
            return SL_LIMIT;
        }
        if (!SL_RESERVE(sets->members, members.first + members.count + 1)) {
            return SL_NO_MEMORY;
        }
        for (size_t i = 0; i < members.count; i++) {
            int32_t slot = sets->slots.members.items[i];
            sets->members.items[sets->members.count++] = (sl_set_member){
                interest->movers.items[slot].id, slot, sets->calls_left.items[slot]};
        }
        for (size_t i = first; i < end; i++) {
            askers[(uint32_t)by_team[i]].members = members;
        }
    }
    return SL_OK;
}

/* The changes. */

/* Sorts the ends of both lists. An id in both was removed and added again, and so is no change. */
static void cancel_common(set_workspace *sets, size_t first_entered, size_t first_left) {
    uint64_t *entered = sets->entered.items;
    uint64_t *left = sets->left.items;
    sl_sort_ids(entered + first_entered, sets->entered.count - first_entered);
    sl_sort_ids(left + first_left, sets->left.count - first_left);
    size_t entered_count = sets->entered.count;
    size_t left_count = sets->left.count;
    sets->entered.count = first_entered;
    sets->left.count = first_left;
    for (size_t i = first_entered, j = first_left; i < entered_count || j < left_count;) {
        if (j == left_count || (i < entered_count && entered[i] < left[j])) {
            entered[sets->entered.count++] = entered[i++];
        } else if (i == entered_count || left[j] < entered[i]) {
            left[sets->left.count++] = left[j++];
        } else {
            i++;
            j++;
        }
    }
}

static bool append_changes(set_workspace *sets, const sl_set_member *before, size_t before_count,
                           span after) {
    size_t first_entered = sets->entered.count;
    size_t first_left = sets->left.count;
    if (!SL_RESERVE(sets->entered, first_entered + after.count + 1) ||
        !SL_RESERVE(sets->left, first_left + before_count + 1)) {
        return false;
    }
    const sl_set_member *now = sets->members.items + after.first;
    for (size_t i = 0, j = 0; i < after.count || j < before_count;) {
        if (i < after.count && j < before_count && now[i].id == before[j].id) {
            i++;
            j++;
        } else if (j == before_count || (i < after.count && now[i].slot < before[j].slot)) {
            sets->entered.items[sets->entered.count++] = now[i++].id;
        } else {
            sets->left.items[sets->left.count++] = before[j++].id;
        }
    }
    cancel_common(sets, first_entered, first_left);
    return true;
}

/* Also makes room in each viewer for its new set. */
static sl_status list_changes(const sl_interest_call *call, set_workspace *sets,
                              const asker *askers, uint32_t *first_entered, uint32_t *first_left) {
    const sl_interest_query *query = call->query;
    sets->entered.count = sets->left.count = first_entered[0] = first_left[0] = 0;
    for (size_t i = 0; i < query->count; i++) {
        if (askers[i].slot != SL_NONE) {
            sl_set_members *before = &call->interest->viewers.all.items[askers[i].slot].members;
            bool afresh = query->whole || askers[i].forgotten;
            if (!SL_RESERVE(*before, askers[i].members.count + 1) ||
                !append_changes(sets, before->items, afresh ? 0 : before->count,
                                askers[i].members)) {
                return SL_NO_MEMORY;
            }
            sl_work_add(&call->filter.context->scratch->work,
                        sets->entered.count - first_entered[i] + before->count / 4);
        }
        SL_TRY(sets->entered.count + sets->left.count > SL_MAX_LISTED ? SL_LIMIT : SL_OK);
        first_entered[i + 1] = (uint32_t)sets->entered.count;
        first_left[i + 1] = (uint32_t)sets->left.count;
    }
    return SL_OK;
}

static sl_status list_sets(const sl_interest_call *call, set_workspace *sets, asker *askers,
                           uint32_t *first_entered, uint32_t *first_left, sl_error *error) {
    sl_status status = make_sets(call, sets, askers);
    status = status == SL_OK ? list_changes(call, sets, askers, first_entered, first_left) : status;
    if (status == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT,
                       "the sets have more than %d movers in all, which is the limit",
                       SL_MAX_LISTED);
    }
    return status == SL_OK ? SL_OK : SL_FAIL_MEMORY(error);
}

static void store_sets(const sl_interest_call *call, const set_workspace *sets,
                       const asker *askers) {
    const sl_interest_query *query = call->query;
    for (size_t i = 0; i < query->count; i++) {
        if (askers[i].slot != SL_NONE) {
            sl_interest_viewer *viewer = &call->interest->viewers.all.items[askers[i].slot];
            viewer->team = query->teams ? query->teams[i] : SL_NONE;
            viewer->members.count = askers[i].members.count;
            memcpy(viewer->members.items, sets->members.items + askers[i].members.first,
                   viewer->members.count * sizeof(sl_set_member));
            SL_TRIM(viewer->members);
        } else if (askers[i].forgotten) {
            forget(call->interest, query->viewers[i]);
        }
    }
}

sl_status sl_update_interest(sl_instance_data *instance, sl_scratch *scratch,
                             const sl_interest_query *query, sl_interest_result *result,
                             sl_error *error) {
    static const sl_workspace_type type = {sizeof(set_workspace), free_workspace};
    SL_TRY(check_query(query, error));
    instance->interest =
        instance->interest ? instance->interest : calloc(1, sizeof *instance->interest);
    set_workspace *sets = sl_scratch_workspace(scratch, &type);
    if (!instance->interest || !sets) {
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
    asker *askers = sl_columns_take(columns, query->count, sizeof *askers);
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    uint32_t *first_entered = sl_columns_take(columns, query->count + 1, sizeof *first_entered);
    uint32_t *first_left = sl_columns_take(columns, query->count + 1, sizeof *first_left);
    if (columns->out_of_memory || !sl_prepare_occluders(&context) || !sl_track_movers(&call)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(check_pair_count(&call, &ids, error));
    memset(askers, 0, query->count * sizeof *askers);
    sl_status status = look(&call, ids.forgotten, askers, statuses, error);
    if (status == SL_OK) {
        status = list_sets(&call, sets, askers, first_entered, first_left, error);
    }
    status = status == SL_OK ? sl_work_commit(&scratch->work) : status;
    if (status != SL_OK) {
        for (size_t i = 0; i < query->count; i++) {
            if (askers[i].is_new) {
                forget(call.interest, query->viewers[i]);
            }
        }
        return status;
    }
    store_sets(&call, sets, askers);
    for (size_t i = 0; i < query->forgotten_count; i++) {
        if (!sl_ids_hold(ids.asking, query->count, ids.forgotten[i])) {
            forget(call.interest, ids.forgotten[i]);
        }
    }
    *result = (sl_interest_result){query->count,        statuses,   first_entered,
                                   sets->entered.items, first_left, sets->left.items};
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
