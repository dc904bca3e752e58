/* Storing billboard sets, finding them by name, and reading one back. */
#include "games/billboards/sets.h"

#include "fail.h"
#include "games/billboards/billboards.h"

#include <stdlib.h>

sl_billboard_array sl_billboard_array_in(void *block, size_t capacity) {
    sl_billboard_array members = {.capacity = capacity, .pivots = block};
    members.sizes = (void *)(members.pivots + capacity);
    members.atlas_rectangles = (void *)(members.sizes + capacity);
    members.colors = (void *)(members.atlas_rectangles + capacity);
    return members;
}

static bool all_within(const float *column, size_t index, size_t width, float least) {
    bool within = true;
    for (size_t i = width * index; column && i < width * (index + 1); i++) {
        within &= column[i] >= least && column[i] <= SL_MAX_COORDINATE;
    }
    return within;
}

const char *sl_billboard_fault(const sl_billboards *billboards, size_t index) {
    if (!all_within(billboards->pivots, index, 3, -SL_MAX_COORDINATE)) {
        return "a pivot that is not finite and within 2^30";
    }
    if (!all_within(billboards->sizes, index, 2, 0)) {
        return "a size that is not from 0 to 2^30";
    }
    if (!all_within(billboards->atlas_rectangles, index, 4, -SL_MAX_COORDINATE)) {
        return "an atlas rectangle that is not finite and within 2^30";
    }
    return NULL;
}

void sl_billboard_array_set(sl_billboard_array *members, size_t index, const sl_billboards *from,
                            size_t item) {
    sl_column_read(members->pivots[index], from->pivots, item, sizeof *members->pivots);
    sl_column_read(members->sizes[index], from->sizes, item, sizeof *members->sizes);
    sl_column_read(members->atlas_rectangles[index], from->atlas_rectangles, item,
                   sizeof *members->atlas_rectangles);
    sl_column_read(members->colors[index], from->colors, item, sizeof *members->colors);
}

void sl_billboard_array_clear(sl_billboard_array *members, size_t index) {
    const sl_billboards gap = {1, (const float[]){NAN, NAN, NAN}, (const float[]){1, 1},
                               (const float[]){0, 0, 1, 1}, (const uint8_t[]){255, 255, 255, 255}};
    sl_billboard_array_set(members, index, &gap, 0);
}

int sl_compare_set_names(const void *a, const void *b) {
    return strcmp(((const sl_billboard_set_name *)a)->name,
                  ((const sl_billboard_set_name *)b)->name);
}

sl_status sl_billboard_set_find(const sl_world_data *world, const char *name, int32_t *set,
                                sl_error *error) {
    const sl_description *description = &world->description;
    size_t count = description->billboard_set_count;
    sl_billboard_set_name wanted = {name ? name : "", SL_NONE};
    const sl_billboard_set_name *found =
        bsearch(&wanted, world->billboards->names, count, sizeof wanted, sl_compare_set_names);
    if (!found && count == 0) {
        return SL_FAIL(error, SL_NOT_FOUND,
                       "there is no billboard set \"%.100s\"; the world has none", wanted.name);
    }
    if (!found) {
        return SL_FAIL(
            error, SL_NOT_FOUND, "there is no billboard set \"%.100s\"; the world has \"%.100s\"%s",
            wanted.name, description->billboard_sets[0].name, count > 1 ? " and others" : "");
    }
    *set = found->set;
    return SL_OK;
}

const sl_billboard_array *sl_billboard_set_members(const sl_context *context, int32_t set) {
    const sl_changed_sets *changed = context->state->billboards;
    int32_t copy = changed ? sl_hash_table_get(&changed->by_set, (uint32_t)set) : SL_NONE;
    return copy == SL_NONE ? &context->world->billboards->members[set]
                           : &changed->copies.items[copy];
}

size_t sl_changed_sets_bytes(const sl_changed_sets *sets) {
    return sets ? sizeof *sets + sl_hash_table_bytes(&sets->by_set) + SL_ARRAY_BYTES(sets->copies) +
                      sets->capacity * SL_BILLBOARD_BYTES
                : 0;
}

void sl_changed_sets_free(sl_changed_sets *sets) {
    if (!sets) {
        return;
    }
    for (size_t i = 0; i < sets->copies.count; i++) {
        free(sets->copies.items[i].pivots);
    }
    free(sets->copies.items);
    free(sets->by_set.entries);
    free(sets);
}

sl_status sl_query_billboard_set(const sl_context *context, const sl_billboard_set_query *query,
                                 sl_billboard_set_result *result, sl_error *error) {
    sl_scratch *scratch = context->scratch;
    int32_t set;
    SL_TRY(sl_billboard_set_find(context->world, query->set, &set, error));
    const sl_billboard_array *members = sl_billboard_set_members(context, set);
    int32_t *indices = sl_columns_take(&scratch->columns, members->count, sizeof *indices);
    void *block = sl_columns_take(&scratch->columns, members->count, SL_BILLBOARD_BYTES);
    if (!indices || !block) {
        return SL_FAIL_MEMORY(error);
    }
    sl_billboards all = sl_billboard_array_columns(members);
    sl_billboard_array present = sl_billboard_array_in(block, members->count);
    SL_FOR_COUNTED(i, 0, members->count, &scratch->work) {
        if (sl_billboard_array_has(members, i)) {
            indices[present.count] = (int32_t)i;
            sl_billboard_array_set(&present, present.count++, &all, i);
        }
    }
    *result = (sl_billboard_set_result){indices, sl_billboard_array_columns(&present)};
    return SL_OK;
}
