#include "codec.h"
#include "columns.h"

sl_status sl_visible_query_to_wire(const sl_visible_query *query, sl_wire_visible_query *wire,
                                   sl_error *error) {
    Sightline__V1__VisibleQuery *message = &wire->message;
    sightline__v1__visible_query__init(message);
    message->camera = &wire->camera.message;
    SL_SET_OPTION(*message, optional_system, system,
                  SIGHTLINE__V1__VISIBLE_QUERY__OPTIONAL_SYSTEM_SYSTEM, query->system);
    SL_SET_OPTION(*message, optional_layers, layers,
                  SIGHTLINE__V1__VISIBLE_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
    SL_TRY(sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error));
    return sl_camera_to_wire(&query->camera, &wire->camera, error);
}

sl_status sl_visible_query_from_wire(const Sightline__V1__VisibleQuery *wire,
                                     sl_visible_query *query, sl_error *error) {
    *query = (sl_visible_query){
        .system = SL_OPTION(*wire, optional_system, system),
        .layers = SL_OPTION(*wire, optional_layers, layers),
        .shut = sl_doors_from_wire(wire->shut),
    };
    return sl_camera_from_wire(wire->camera, &query->camera, error);
}

Sightline__V1__VisibleResult sl_visible_result_to_wire(const sl_visible_result *result) {
    Sightline__V1__VisibleResult wire = SIGHTLINE__V1__VISIBLE_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, objects, result->object_count);
    SL_PASS_COLUMN(wire, *result, clusters, result->cluster_count);
    SL_PASS_COLUMN(wire, *result, start_clusters, result->start_cluster_count);
    SL_PASS_COLUMN(wire, *result, movers, result->mover_count);
    wire.widened = result->widened;
    return wire;
}

sl_visible_result sl_visible_result_from_wire(const Sightline__V1__VisibleResult *wire) {
    return (sl_visible_result){
        .objects = wire->objects,
        .object_count = wire->n_objects,
        .clusters = wire->clusters,
        .cluster_count = wire->n_clusters,
        .start_clusters = wire->start_clusters,
        .start_cluster_count = wire->n_start_clusters,
        .widened = wire->widened,
        .movers = wire->movers,
        .mover_count = wire->n_movers,
    };
}

sl_status sl_explain_query_to_wire(const sl_explain_query *query, sl_wire_explain_query *wire,
                                   sl_error *error) {
    Sightline__V1__ExplainQuery *message = &wire->message;
    sightline__v1__explain_query__init(message);
    message->view = &wire->view.message;
    if (query->object == SL_MOVER) {
        message->subject_case = SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT_MOVER;
        message->mover = query->mover;
    } else {
        message->subject_case = SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT_OBJECT;
        message->object = query->object;
    }
    return sl_visible_query_to_wire(&query->view, &wire->view, error);
}

sl_status sl_explain_query_from_wire(const Sightline__V1__ExplainQuery *wire,
                                     sl_explain_query *query, sl_error *error) {
    if (!wire->view || wire->subject_case == SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT__NOT_SET) {
        return SL_FAIL(error, SL_INVALID, "explain needs a view, and an object or a mover");
    }
    bool is_mover = wire->subject_case == SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT_MOVER;
    *query = (sl_explain_query){.object = is_mover ? SL_MOVER : wire->object,
                                .mover = is_mover ? wire->mover : 0};
    return sl_visible_query_from_wire(wire->view, &query->view, error);
}

Sightline__V1__ExplainResult sl_explain_result_to_wire(const sl_explain_result *result) {
    Sightline__V1__ExplainResult wire = SIGHTLINE__V1__EXPLAIN_RESULT__INIT;
    wire.verdict = (Sightline__V1__Verdict)result->verdict;
    SL_PASS_COLUMN(wire, *result, clusters, result->count);
    SL_PASS_COLUMN(wire, *result, portals, result->count);
    SL_PASS_COLUMN(wire, *result, homes, result->home_count);
    wire.stopping_portal = result->stopping_portal;
    wire.widened = result->widened;
    return wire;
}

sl_status sl_explain_result_from_wire(const Sightline__V1__ExplainResult *wire,
                                      sl_explain_result *result, sl_error *error) {
    SL_CHECK_COLUMN(*wire, portals, wire->n_clusters, error);
    *result = (sl_explain_result){
        .verdict = (sl_verdict)wire->verdict,
        .count = wire->n_clusters,
        .clusters = wire->clusters,
        .portals = wire->portals,
        .stopping_portal = wire->stopping_portal,
        .homes = wire->homes,
        .home_count = wire->n_homes,
        .widened = wire->widened,
    };
    return SL_OK;
}

Sightline__V1__TraceResult sl_trace_result_to_wire(const sl_trace_result *result) {
    Sightline__V1__TraceResult wire = SIGHTLINE__V1__TRACE_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, clusters, result->count);
    SL_PASS_COLUMN(wire, *result, portals, result->count);
    SL_PASS_COLUMN(wire, *result, first_edges, result->count + 1);
    SL_PASS_COLUMN(wire, *result, edges, 3 * sl_runs_total(result->first_edges, result->count));
    wire.widened = result->widened;
    return wire;
}

sl_status sl_trace_result_from_wire(const Sightline__V1__TraceResult *wire, sl_trace_result *result,
                                    sl_error *error) {
    SL_CHECK_COLUMN(*wire, portals, wire->n_clusters, error);
    SL_CHECK_WIDE_RUNS(*wire, edges, 3, wire->n_clusters, error);
    *result = (sl_trace_result){
        .count = wire->n_clusters,
        .clusters = wire->clusters,
        .portals = wire->portals,
        .first_edges = wire->first_edges,
        .edges = wire->edges,
        .widened = wire->widened,
    };
    return SL_OK;
}
