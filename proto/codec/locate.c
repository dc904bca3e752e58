#include "codec.h"
#include "columns.h"

sl_status sl_locate_query_to_wire(const sl_locate_query *query, Sightline__V1__LocateQuery *wire,
                                  sl_error *error) {
    sightline__v1__locate_query__init(wire);
    SL_PASS_COLUMN(*wire, *query, points, 3 * query->count);
    return sl_column_check_given("points", query->points, query->count, error);
}

sl_status sl_locate_query_from_wire(const Sightline__V1__LocateQuery *wire, sl_locate_query *query,
                                    sl_error *error) {
    *query = (sl_locate_query){.points = wire->points};
    return sl_column_count_points("points", wire->n_points, &query->count, error);
}

Sightline__V1__LocateResult sl_locate_result_to_wire(const sl_locate_result *result) {
    Sightline__V1__LocateResult wire = SIGHTLINE__V1__LOCATE_RESULT__INIT;
    SL_PASS_BYTES(wire, *result, statuses, result->count);
    SL_PASS_COLUMN(wire, *result, systems, result->count);
    SL_PASS_COLUMN(wire, *result, first_clusters, result->count + 1);
    SL_PASS_COLUMN(wire, *result, clusters, sl_runs_total(result->first_clusters, result->count));
    return wire;
}

sl_status sl_locate_result_from_wire(const Sightline__V1__LocateResult *wire, sl_shape shape,
                                     sl_locate_result *result, sl_error *error) {
    SL_TRY(sl_column_check_length("statuses", wire->statuses.len, shape.count, error));
    SL_CHECK_COLUMN(*wire, systems, shape.count, error);
    SL_CHECK_RUNS(*wire, clusters, shape.count, error);
    *result = (sl_locate_result){
        .count = shape.count,
        .statuses = wire->statuses.data,
        .systems = wire->systems,
        .first_clusters = wire->first_clusters,
        .clusters = wire->clusters,
    };
    return SL_OK;
}
