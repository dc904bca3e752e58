#include "update/interest/sets.h"

#include "base/sorted_ids.h"
#include "fail.h"
#include "update/instance.h"

#include <stdlib.h>

typedef SL_ARRAY(uint64_t) id_list;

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

static const sl_workspace_type workspace_type = {sizeof(set_workspace), free_workspace};

/* The new sets. */

static void keep(set_workspace *sets, int32_t slot, uint32_t calls_left) {
    uint32_t *kept = &sets->calls_left.items[slot];
    *kept =
        sl_sparse_set_add(&sets->slots, (uint32_t)slot) || calls_left > *kept ? calls_left : *kept;
}

/* Adds what one viewer needs, and what it still holds. */
static void keep_for_viewer(const sl_interest_call *call, set_workspace *sets, size_t item,
                            const sl_asker *who) {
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
static sl_status make_sets(const sl_interest_call *call, set_workspace *sets, sl_asker *askers) {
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
        sl_member_span members = {(uint32_t)sets->members.count,
                                  (uint32_t)sets->slots.members.count};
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
                           sl_member_span after) {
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
                              const sl_asker *askers, uint32_t *first_entered,
                              uint32_t *first_left) {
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

/* Team-mates and held movers are in a set without being in range, so the pairs do not bound it. */
static size_t count_members(const sl_interest_call *call, const sl_asker *askers) {
    const sl_interest_viewer *viewers = call->interest->viewers.all.items;
    size_t total = 0;
    for (size_t i = 0; i < call->interest->viewers.all.count; i++) {
        total += viewers[i].members.count;
    }
    for (size_t i = 0; i < call->query->count; i++) {
        if (askers[i].slot != SL_NONE) {
            total = total - viewers[askers[i].slot].members.count + askers[i].members.count;
        }
    }
    return total;
}

sl_status sl_list_interest_changes(const sl_interest_call *call, sl_asker *askers,
                                   sl_interest_result *result, sl_error *error) {
    sl_scratch *scratch = call->filter.context->scratch;
    size_t count = call->query->count;
    set_workspace *sets = sl_scratch_workspace(scratch, &workspace_type);
    uint32_t *first_entered = sl_columns_take(&scratch->columns, count + 1, sizeof *first_entered);
    uint32_t *first_left = sl_columns_take(&scratch->columns, count + 1, sizeof *first_left);
    if (!sets || !first_entered || !first_left) {
        return SL_FAIL_MEMORY(error);
    }
    sl_status status = make_sets(call, sets, askers);
    if (status == SL_OK && count_members(call, askers) > SL_MAX_INTEREST_PAIRS) {
        return SL_FAIL(error, SL_LIMIT,
                       "the instance's sets would hold more than %d movers in all, which is the "
                       "limit; forget some viewers first",
                       SL_MAX_INTEREST_PAIRS);
    }
    status = status == SL_OK ? list_changes(call, sets, askers, first_entered, first_left) : status;
    if (status == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT,
                       "the sets have more than %d movers in all, which is the limit",
                       SL_MAX_LISTED);
    }
    result->first_entered = first_entered;
    result->entered = sets->entered.items;
    result->first_left = first_left;
    result->left = sets->left.items;
    return status == SL_OK ? SL_OK : SL_FAIL_MEMORY(error);
}

void sl_store_interest_set(const sl_interest_call *call, const sl_asker *asker, int32_t team) {
    const set_workspace *sets =
        sl_scratch_workspace(call->filter.context->scratch, &workspace_type);
    sl_interest_viewer *viewer = &call->interest->viewers.all.items[asker->slot];
    viewer->team = team;
    viewer->members.count = asker->members.count;
    memcpy(viewer->members.items, sets->members.items + asker->members.first,
           viewer->members.count * sizeof(sl_set_member));
    SL_TRIM(viewer->members);
}
