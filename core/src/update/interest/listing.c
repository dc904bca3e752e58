/* Listing interest's viewers, and their sets as they stand. */
#include "base/sorted_ids.h"
#include "fail.h"
#include "update/instance.h"
#include "update/interest/interest.h"

static const sl_interest_viewer *viewer_of(const sl_interest *interest, uint64_t id) {
    return &interest->viewers.all.items[sl_hash_table_get(&interest->viewers_by_id, id)];
}

static void list_ids(const sl_hash_table *table, uint64_t *ids) {
    size_t count = 0;
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].value != SL_NONE) {
            ids[count++] = table->entries[i].key;
        }
    }
    sl_sort_ids(ids, count);
}

static sl_status list_sets(const sl_interest *interest, sl_scratch *scratch,
                           sl_viewers_result *result, sl_error *error) {
    const uint32_t *firsts = result->first_movers;
    uint64_t *movers = sl_columns_take(&scratch->columns, firsts[result->count], sizeof *movers);
    if (!movers) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < result->count && sl_work_add(&scratch->work, firsts[i + 1] - firsts[i]);
         i++) {
        const sl_set_member *members = viewer_of(interest, result->ids[i])->members.items;
        for (size_t next = firsts[i]; next < firsts[i + 1]; next++) {
            movers[next] = members[next - firsts[i]].id;
        }
        sl_sort_ids(movers + firsts[i], firsts[i + 1] - firsts[i]);
    }
    result->movers = movers;
    return SL_OK;
}

sl_status sl_list_viewers(const sl_instance_data *instance, sl_scratch *scratch,
                          const sl_viewers_query *query, sl_viewers_result *result,
                          sl_error *error) {
    static const sl_interest no_interest;
    if (query->set_count > SL_MAX_CAMERAS) {
        return SL_FAIL(error, SL_LIMIT, "the query names more than %d viewers, which is the limit",
                       SL_MAX_CAMERAS);
    }
    if (query->set_count > 0 && !query->sets) {
        return SL_FAIL(error, SL_INVALID, "the query has no ids for its sets");
    }
    const sl_interest *interest = instance->interest ? instance->interest : &no_interest;
    size_t count = interest->viewers_by_id.count;
    sl_columns *columns = &scratch->columns;
    uint64_t *wanted = sl_columns_take(columns, query->set_count, sizeof *wanted);
    uint64_t *ids = sl_columns_take(columns, count, sizeof *ids);
    float *eyes = sl_columns_take(columns, count, 3 * sizeof *eyes);
    int32_t *teams = sl_columns_take(columns, count, sizeof *teams);
    uint32_t *firsts = sl_columns_take(columns, count + 1, sizeof *firsts);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < query->set_count; i++) {
        wanted[i] = query->sets[i];
    }
    sl_sort_ids(wanted, query->set_count);
    list_ids(&interest->viewers_by_id, ids);
    sl_work_add(&scratch->work, count + query->set_count);
    firsts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        const sl_interest_viewer *viewer = viewer_of(interest, ids[i]);
        sl_float4 eye = viewer->eye.region.center - viewer->eye.region.sweep;
        memcpy(&eyes[3 * i], &eye, 3 * sizeof *eyes);
        teams[i] = viewer->team;
        size_t size = sl_ids_hold(wanted, query->set_count, ids[i]) ? viewer->members.count : 0;
        if (firsts[i] + size > SL_MAX_LISTED) {
            return SL_FAIL(error, SL_LIMIT,
                           "the sets have more than %d movers in all, which is the limit",
                           SL_MAX_LISTED);
        }
        firsts[i + 1] = firsts[i] + (uint32_t)size;
    }
    *result = (sl_viewers_result){count, ids, eyes, teams, .first_movers = firsts};
    return list_sets(interest, scratch, result, error);
}
