/* Changing a set in an instance, and reading one back. */
#include "base/scratch.h"
#include "fail.h"
#include "update/instance.h"

static int64_t index_of(const sl_billboards_update *update, size_t item) {
    return update->indices ? update->indices[item] : (int64_t)item;
}

static bool shifts(const sl_billboards_update *update) {
    return update->shift[0] != 0 || update->shift[1] != 0 || update->shift[2] != 0;
}

static sl_status check_shift(const sl_members *members, const float shift[3], sl_error *error) {
    bool within = sl_point_is_valid(shift);
    for (size_t i = 0; i < members->count; i++) {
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

static sl_status check_update(const sl_billboards_update *update, sl_error *error) {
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
    for (size_t i = 0; update->action == SL_UPDATE_ADD && i < count; i++) {
        if (index_of(update, i) < 0 || index_of(update, i) >= SL_MAX_BILLBOARDS) {
            return SL_FAIL(error, index_of(update, i) < 0 ? SL_INVALID : SL_LIMIT,
                           "item %zu has the index %lld; it must be from 0 to %d", i,
                           (long long)index_of(update, i), SL_MAX_BILLBOARDS - 1);
        }
    }
    return SL_OK;
}

static size_t needed_count(const sl_members *members, const sl_billboards_update *update) {
    size_t needed = members->count;
    for (size_t i = 0; update->action == SL_UPDATE_ADD && i < update->members.count; i++) {
        size_t end = (size_t)index_of(update, i) + 1;
        needed = end > needed ? end : needed;
    }
    return needed;
}

/* Gives the instance's own copy of the set, with room for that many. */
static sl_status own_copy(sl_instance *instance, int32_t set, size_t needed, sl_members **copy,
                          sl_error *error) {
    sl_changed_sets *changed = &instance->changes.billboards;
    int32_t slot = sl_hash_table_get(&changed->by_set, (uint32_t)set);
    sl_members old = slot == SL_NONE ? (sl_members){0} : changed->copies.items[slot];
    if (slot != SL_NONE && needed <= old.capacity) {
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
    size_t spare = slot == SL_NONE ? 0 : needed / 8;
    size_t capacity = needed + spare < room ? needed + spare : room;
    sl_billboards current = sl_members_columns(sl_billboard_set_members(&instance->view, set));
    void *block = malloc(capacity * SL_MEMBER_BYTES + 1);
    if (!block || !sl_hash_table_reserve(&changed->by_set, 1) ||
        !SL_RESERVE(changed->copies, changed->copies.count + 1)) {
        free(block);
        return SL_FAIL_MEMORY(error);
    }
    slot = slot == SL_NONE ? (int32_t)changed->copies.count++ : slot;
    sl_hash_table_set(&changed->by_set, (uint32_t)set, slot);
    *copy = &changed->copies.items[slot];
    **copy = sl_members_in(block, capacity);
    (*copy)->count = current.count;
    for (size_t i = 0; i < current.count; i++) {
        sl_members_set(*copy, i, &current, i);
    }
    free(old.pivots);
    changed->capacity = others + capacity;
    return SL_OK;
}

static sl_update_status apply_item(sl_members *members, const sl_billboards_update *update,
                                   size_t item) {
    size_t index = (size_t)index_of(update, item);
    if (update->action != SL_UPDATE_ADD && !sl_members_has(members, index)) {
        return SL_UPDATE_UNKNOWN;
    }
    if (update->action != SL_UPDATE_REMOVE && sl_billboard_fault(&update->members, item)) {
        return SL_UPDATE_INVALID;
    }
    while (members->count <= index) {
        sl_members_clear(members, members->count++);
    }
    if (update->action != SL_UPDATE_MOVE) {
        sl_members_clear(members, index);
    }
    if (update->action != SL_UPDATE_REMOVE) {
        sl_members_set(members, index, &update->members, item);
    }
    return SL_UPDATE_DONE;
}

sl_status sl_instance_set_billboards(sl_instance *instance, sl_scratch *scratch,
                                     const sl_billboards_update *update, sl_update_result *result,
                                     sl_error *error) {
    *result = (sl_update_result){0};
    int32_t set;
    SL_TRY(check_update(update, error));
    SL_TRY(sl_billboard_set_find(instance->world, update->set, &set, error));
    const sl_members *current = sl_billboard_set_members(&instance->view, set);
    SL_TRY(shifts(update) ? check_shift(current, update->shift, error) : SL_OK);
    sl_columns_reset(&scratch->columns);
    uint8_t *statuses = sl_columns_take(&scratch->columns, update->members.count, 1);
    if (!statuses) {
        return SL_FAIL_MEMORY(error);
    }
    sl_members *members;
    SL_TRY(own_copy(instance, set, needed_count(current, update), &members, error));
    const float shift[3] = {update->shift[0], update->shift[1], update->shift[2]};
    for (size_t i = 0, count = shifts(update) ? members->count : 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            members->pivots[i][axis] += shift[axis];
        }
    }
    for (size_t i = 0; i < update->members.count; i++) {
        statuses[i] = (uint8_t)apply_item(members, update, i);
    }
    /* Gaps at the end would cost every later query its time. */
    while (members->count > 0 && !sl_members_has(members, members->count - 1)) {
        members->count--;
    }
    *result = (sl_update_result){update->members.count, statuses};
    return SL_OK;
}

sl_status sl_world_billboard_set(const sl_world *world, sl_scratch *scratch,
                                 const sl_billboard_set_query *query,
                                 sl_billboard_set_result *result, sl_error *error) {
    *result = (sl_billboard_set_result){0};
    int32_t set;
    SL_TRY(sl_billboard_set_find(world, query->set, &set, error));
    const sl_members *members = sl_billboard_set_members(world, set);
    sl_columns_reset(&scratch->columns);
    int32_t *indices = sl_columns_take(&scratch->columns, members->count, sizeof *indices);
    void *block = sl_columns_take(&scratch->columns, members->count, SL_MEMBER_BYTES);
    if (!indices || !block) {
        return SL_FAIL_MEMORY(error);
    }
    sl_billboards all = sl_members_columns(members);
    sl_members present = sl_members_in(block, members->count);
    for (size_t i = 0; i < members->count; i++) {
        if (sl_members_has(members, i)) {
            indices[present.count] = (int32_t)i;
            sl_members_set(&present, present.count++, &all, i);
        }
    }
    *result = (sl_billboard_set_result){indices, sl_members_columns(&present)};
    return SL_OK;
}
