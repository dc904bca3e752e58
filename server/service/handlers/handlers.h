/* A handler for each kind of operation, and what they share. */
#ifndef SL_HANDLERS_H
#define SL_HANDLERS_H

#include "codec/codec.h"
#include "fail.h"
#include "service/operations.h"

#define KIND(name) SIGHTLINE__V1__OPERATION__KIND_##name

/* Adds the result to the reply, fails, or sets `call->suspended`. */
typedef sl_status sl_handler(sl_call *call, const sl_wire_operation *operation, sl_error *error);

/* queries.c */
sl_handler sl_answer_sight, sl_answer_ground, sl_answer_walk, sl_answer_snap, sl_answer_locks,
    sl_answer_visible, sl_answer_clip, sl_answer_clip_views, sl_answer_billboards,
    sl_answer_billboard_set, sl_answer_tfrags, sl_answer_describe, sl_answer_views,
    sl_answer_explain, sl_answer_trace, sl_answer_locate, sl_answer_doors, sl_answer_movers,
    sl_answer_triangles, sl_answer_shapes;

/* play.c */
sl_handler sl_answer_create_instance, sl_answer_reset_instance, sl_answer_drop_instance,
    sl_answer_set_doors, sl_answer_set_locks, sl_answer_set_movers, sl_answer_set_billboards,
    sl_answer_watch;

/* served.c */
sl_handler sl_answer_worlds, sl_answer_instances, sl_answer_stats, sl_answer_upload,
    sl_answer_unload;

/* For items that are known beforehand, so that the refusal costs no work. */
static inline sl_status claim_items(sl_call *call, uint64_t count, sl_error *error) {
    if (count > call->items_left) {
        return SL_FAIL(error, SL_LIMIT, "the request passes the limit on items, %zu",
                       call->host->limits->items);
    }
    call->items_left -= (size_t)count;
    return SL_OK;
}

/* For rows that are known only once the work is done. It is later operations that are refused. */
static inline void count_rows(sl_call *call, size_t count) {
    call->items_left -= count < call->items_left ? count : call->items_left;
}

static inline size_t listed_count(const sl_object_lists *lists, size_t view_count) {
    return (size_t)lists->first_objects[view_count] + lists->first_movers[view_count];
}

static inline size_t views_row_count(const sl_views_result *result) {
    return listed_count(&result->seen, result->count) +
           (result->first_clusters ? result->first_clusters[result->count] : 0);
}

static inline sl_status answer_done(sl_call *call, const sl_wire_operation *operation,
                                    sl_error *error) {
    Sightline__V1__Done wire = SIGHTLINE__V1__DONE__INIT;
    return sl_reply_add_result(call->reply, operation->kind_case, &wire.base, error);
}

#endif
