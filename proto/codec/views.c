/* Views, and watch, which is views with a memory. */
#include "codec.h"
#include "columns.h"

enum {
    WANTS_CLUSTERS = 1 << 0
};

sl_status sl_views_query_to_wire(const sl_views_query *query, sl_wire_views_query *wire,
                                 sl_shape *shape, sl_error *error) {
    size_t count = query->cameras.count;
    *shape = (sl_shape){count, query->clusters ? WANTS_CLUSTERS : 0U};
    Sightline__V1__ViewsQuery *message = &wire->message;
    sightline__v1__views_query__init(message);
    message->cameras = &wire->cameras.message;
    message->clusters = query->clusters;
    SL_PASS_COLUMN(*message, *query, systems, count);
    SL_PASS_COLUMN(*message, *query, camera_layers, count);
    SL_SET_OPTION(*message, optional_layers, layers,
                  SIGHTLINE__V1__VIEWS_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
    SL_TRY(sl_cameras_to_wire(&query->cameras, &wire->cameras, error));
    return sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error);
}

sl_status sl_views_query_from_wire(const Sightline__V1__ViewsQuery *wire, sl_views_query *query,
                                   sl_error *error) {
    *query = (sl_views_query){
        .systems = wire->systems,
        .layers = SL_OPTION(*wire, optional_layers, layers),
        .camera_layers = wire->camera_layers,
        .shut = sl_doors_from_wire(wire->shut),
        .clusters = wire->clusters,
    };
    SL_TRY(sl_cameras_from_wire(wire->cameras, &query->cameras, error));
    SL_CHECK_OPTIONAL(*wire, systems, 1, query->cameras.count, error);
    SL_CHECK_OPTIONAL(*wire, camera_layers, 1, query->cameras.count, error);
    return SL_OK;
}

static Sightline__V1__ObjectLists lists_to_wire(const sl_object_lists *lists, size_t count) {
    Sightline__V1__ObjectLists wire = SIGHTLINE__V1__OBJECT_LISTS__INIT;
    SL_PASS_COLUMN(wire, *lists, first_objects, count + 1);
    SL_PASS_COLUMN(wire, *lists, objects, sl_runs_total(lists->first_objects, count));
    SL_PASS_COLUMN(wire, *lists, first_movers, count + 1);
    SL_PASS_COLUMN(wire, *lists, movers, sl_runs_total(lists->first_movers, count));
    return wire;
}

static sl_status lists_from_wire(const Sightline__V1__ObjectLists *wire, size_t count,
                                 sl_object_lists *lists, sl_error *error) {
    if (!wire) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply lacks its lists of objects");
    }
    SL_CHECK_RUNS(*wire, objects, count, error);
    SL_CHECK_RUNS(*wire, movers, count, error);
    *lists =
        (sl_object_lists){wire->first_objects, wire->objects, wire->first_movers, wire->movers};
    return SL_OK;
}

void sl_views_result_to_wire(const sl_views_result *result, sl_wire_views_result *wire) {
    Sightline__V1__ViewsResult *message = &wire->message;
    sightline__v1__views_result__init(message);
    wire->seen = lists_to_wire(&result->seen, result->count);
    message->seen = &wire->seen;
    message->statuses = sl_byte_column(result->statuses, result->count);
    SL_PASS_COLUMN(*message, *result, first_clusters, result->count + 1);
    SL_PASS_COLUMN(*message, *result, clusters,
                   sl_runs_total(result->first_clusters, result->count));
}

sl_status sl_views_result_from_wire(const Sightline__V1__ViewsResult *wire, sl_shape shape,
                                    sl_views_result *result, sl_error *error) {
    SL_TRY(sl_column_check_length("statuses", wire->statuses.len, shape.count, error));
    *result = (sl_views_result){.count = shape.count, .statuses = wire->statuses.data};
    if (shape.options & WANTS_CLUSTERS) {
        SL_CHECK_RUNS(*wire, clusters, shape.count, error);
        result->first_clusters = wire->first_clusters;
        result->clusters = wire->clusters;
    }
    return lists_from_wire(wire->seen, shape.count, &result->seen, error);
}

sl_status sl_watch_query_to_wire(const sl_watch_query *query, sl_wire_watch_query *wire,
                                 sl_shape *shape, sl_error *error) {
    size_t count = query->views.cameras.count;
    SL_TRY(sl_column_check_given("viewers", query->viewers, count, error));
    SL_TRY(sl_column_check_given("forgotten", query->forgotten, query->forgotten_count, error));
    sightline__v1__watch_query__init(&wire->message);
    wire->message.views = &wire->views.message;
    SL_PASS_COLUMN(wire->message, *query, viewers, count);
    SL_PASS_COLUMN(wire->message, *query, forgotten, query->forgotten_count);
    return sl_views_query_to_wire(&query->views, &wire->views, shape, error);
}

sl_status sl_watch_query_from_wire(const Sightline__V1__WatchQuery *wire, sl_watch_query *query,
                                   sl_error *error) {
    static const Sightline__V1__ViewsQuery no_views = SIGHTLINE__V1__VIEWS_QUERY__INIT;
    *query = (sl_watch_query){.viewers = wire->viewers,
                              .forgotten = wire->forgotten,
                              .forgotten_count = wire->n_forgotten};
    SL_TRY(sl_views_query_from_wire(wire->views ? wire->views : &no_views, &query->views, error));
    if (wire->n_viewers != query->views.cameras.count) {
        return SL_FAIL(error, SL_INVALID, "there are %zu viewers for %zu cameras", wire->n_viewers,
                       query->views.cameras.count);
    }
    return SL_OK;
}

void sl_watch_result_to_wire(const sl_watch_result *result, sl_wire_watch_result *wire) {
    sightline__v1__watch_result__init(&wire->message);
    sl_views_result_to_wire(&result->entered, &wire->entered);
    wire->left = lists_to_wire(&result->left, result->entered.count);
    wire->message.entered = &wire->entered.message;
    wire->message.left = &wire->left;
}

sl_status sl_watch_result_from_wire(const Sightline__V1__WatchResult *wire, sl_shape shape,
                                    sl_watch_result *result, sl_error *error) {
    if (!wire->entered) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply lacks what entered");
    }
    SL_TRY(sl_views_result_from_wire(wire->entered, shape, &result->entered, error));
    return lists_from_wire(wire->left, shape.count, &result->left, error);
}
