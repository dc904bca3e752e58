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
    SL_TRY(sl_doors_to_wire(&query->shut, &wire->shut, &message->shut, error));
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
    SL_SET_COLUMN(wire, objects, result->objects, result->object_count);
    SL_SET_COLUMN(wire, clusters, result->clusters, result->cluster_count);
    SL_SET_COLUMN(wire, start_clusters, result->start_clusters, result->start_cluster_count);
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
    };
}
