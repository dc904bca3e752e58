/* Changing a billboard set in an instance. */
#include "fail.h"
#include "games/billboards/sets.h"
#include "update/instance.h"

#include <stdlib.h>

static int64_t index_of(const sl_billboards_update *update, size_t item) {
    return update->indices ? update->indices[item] : (int64_t)item;
}

static bool shifts(const sl_billboards_update *update) {
    return update->shift[0] != 0 || update->shift[1] != 0 || update->shift[2] != 0;
}

static sl_status check_shift(const sl_billboard_array *members, const float shift[3], sl_work *work,
                             sl_error *error) {
    bool within = sl_point_is_valid(shift);
    SL_FOR_COUNTED(i, 0, members->count, work) {
        for (int axis = 0; axis < 3; axis++) {
            /* A gap's NaN passes. */
            within &= !(fabsf(members->pivots[i][axis] + shift[axis]) > SL_MAX_COORDINATE);
        }
    }
    if (!within) {
        return SL_FAIL(error, SL_INVALID,
                       "the shift, (%g, %g, %g), must be finite and keep every pivot within 2^30",
                       shift[0], shift[1], shift[2]);
    }
    return SL_OK;
}

/* Also gives one more than the highest index that is added, or 0. */
static sl_status check_update(const sl_billboards_update *update, size_t *added_end, sl_work *work,
                              sl_error *error) {
    size_t count = update->members.count;
    if ((unsigned)update->action > SL_UPDATE_REMOVE) {
        return SL_FAIL(error, SL_UNSUPPORTED, "action %d is unknown", (int)update->action);
    }
    if (count > SL_MAX_BILLBOARDS) {
        return SL_FAIL(error, SL_LIMIT, "the update has %zu billboards; the limit is %d", count,
                       SL_MAX_BILLBOARDS);
    }
    if (update->action == SL_UPDATE_ADD && count > 0 && !update->members.pivots) {
        return SL_FAIL(error, SL_INVALID, "adding billboards needs their pivots");
    }
    *added_end = 0;
    SL_FOR_COUNTED(i, 0, update->action == SL_UPDATE_ADD ? count : 0, work) {
        if (index_of(update, i) < 0 || index_of(update, i) >= SL_MAX_BILLBOARDS) {
            return SL_FAIL(error, index_of(update, i) < 0 ? SL_INVALID : SL_LIMIT,
                           "item %zu has the index %lld; it must be from 0 to %d", i,
                           (long long)index_of(update, i), SL_MAX_BILLBOARDS - 1);
        }
        size_t end = (size_t)index_of(update, i) + 1;
        *added_end = end > *added_end ? end : *added_end;
    }
    return SL_OK;
}

/* Gives the instance's own copy of the set, with room for that many. */
static sl_status own_copy(sl_instance_data *instance, const sl_context *context, int32_t set,
                          size_t needed, sl_billboard_array **copy, sl_error *error) {
    if (!instance->state.billboards) {
        instance->state.billboards = calloc(1, sizeof(sl_changed_sets));
    }
    sl_changed_sets *changed = instance->state.billboards;
    if (!changed) {
        return SL_FAIL_MEMORY(error);
    }
    int32_t slot = sl_hash_table_get(&changed->by_set, (uint32_t)set);
    bool copied = changed->copies.count > 0 && slot != SL_NONE;
    sl_billboard_array old = copied ? changed->copies.items[slot] : (sl_billboard_array){0};
    if (copied && needed <= old.capacity) {
        *copy = &changed->copies.items[slot];
        return SL_OK;
    }
    size_t others = changed->capacity - old.capacity;
    size_t room = instance->limits.billboards - others;
    if (needed > room) {
        return SL_FAIL(error, SL_LIMIT,
                       "a set of %zu, gaps included, and %zu in other changed sets pass the limit "
                       "on billboards in an instance, %zu",
                       needed, others, instance->limits.billboards);
    }
    /* Spare room counts against the limit, so it is kept small. */
    size_t spare = copied ? needed / 8 : 0;
    size_t capacity = needed + spare < room ? needed + spare : room;
    sl_billboards current = sl_billboard_array_columns(sl_billboard_set_members(context, set));
    void *block = malloc(capacity * SL_BILLBOARD_BYTES + 1);
    if (!block || !sl_hash_table_reserve(&changed->by_set, 1) ||
        !SL_RESERVE(changed->copies, changed->copies.count + 1)) {
        free(block);
        return SL_FAIL_MEMORY(error);
    }
    slot = copied ? slot : (int32_t)changed->copies.count++;
    sl_hash_table_set(&changed->by_set, (uint32_t)set, slot);
    *copy = &changed->copies.items[slot];
    **copy = sl_billboard_array_in(block, capacity);
    (*copy)->count = current.count;
    SL_FOR_COUNTED(i, 0, current.count, &context->scratch->work) {
        sl_billboard_array_set(*copy, i, &current, i);
    }
    free(old.pivots);
    changed->capacity = others + capacity;
    return SL_OK;
}

static sl_update_status apply_item(sl_billboard_array *members, const sl_billboards_update *update,
                                   size_t item, sl_work *work) {
    size_t index = (size_t)index_of(update, item);
    if (update->action != SL_UPDATE_ADD && !sl_billboard_array_has(members, index)) {
        return SL_UPDATE_UNKNOWN;
    }
    if (update->action != SL_UPDATE_REMOVE && sl_billboard_fault(&update->members, item)) {
        return SL_UPDATE_INVALID;
    }
    SL_FOR_COUNTED(gap, members->count, index + 1, work) {
        sl_billboard_array_clear(members, members->count++);
    }
    if (update->action != SL_UPDATE_MOVE) {
        sl_billboard_array_clear(members, index);
    }
    if (update->action != SL_UPDATE_REMOVE) {
        sl_billboard_array_set(members, index, &update->members, item);
    }
    return SL_UPDATE_DONE;
}

sl_status sl_update_billboards(sl_instance_data *instance, sl_scratch *scratch,
                               const sl_billboards_update *update, sl_update_result *result,
                               sl_error *error) {
    sl_context context = sl_instance_context(instance, scratch);
    sl_work *work = &scratch->work;
    int32_t set;
    size_t added_end;
    SL_TRY(check_update(update, &added_end, work, error));
    SL_TRY(sl_billboard_set_find(instance->world, update->set, &set, error));
    const sl_billboard_array *current = sl_billboard_set_members(&context, set);
    SL_TRY(shifts(update) ? check_shift(current, update->shift, work, error) : SL_OK);
    uint8_t *statuses = sl_columns_take(&scratch->columns, update->members.count, 1);
    if (!statuses) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_work_commit(work));
    sl_billboard_array *members;
    size_t needed = added_end > current->count ? added_end : current->count;
    SL_TRY(own_copy(instance, &context, set, needed, &members, error));
    const float shift[3] = {update->shift[0], update->shift[1], update->shift[2]};
    SL_FOR_COUNTED(i, 0, shifts(update) ? members->count : 0, work) {
        for (int axis = 0; axis < 3; axis++) {
            members->pivots[i][axis] += shift[axis];
        }
    }
    SL_FOR_COUNTED(i, 0, update->members.count, work) {
        statuses[i] = (uint8_t)apply_item(members, update, i, work);
    }
    /* Gaps at the end would slow every later query. */
    while (members->count > 0 && !sl_billboard_array_has(members, members->count - 1)) {
        members->count--;
        sl_work_add(work, 1);
    }
    *result = (sl_update_result){update->members.count, statuses};
    return SL_OK;
}
