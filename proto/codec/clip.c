/* Clip, for one camera and for many. */
#include "codec.h"
#include "columns.h"

/* The options that the two queries share. TYPE is the message's name in capitals. */
#define SEND_OPTIONS(message, TYPE, query)                                                         \
    SL_SET_OPTION(message, optional_draw_distance, draw_distance,                                  \
                  SIGHTLINE__V1__##TYPE##__OPTIONAL_DRAW_DISTANCE_DRAW_DISTANCE,                   \
                  (query).draw_distance);                                                          \
    SL_SET_OPTION(message, optional_guard_band, guard_band,                                        \
                  SIGHTLINE__V1__##TYPE##__OPTIONAL_GUARD_BAND_GUARD_BAND, (query).guard_band);    \
    SL_SET_OPTION(message, optional_lod_base, lod_base,                                            \
                  SIGHTLINE__V1__##TYPE##__OPTIONAL_LOD_BASE_LOD_BASE, (query).lod_base);          \
    (message).preset = (Sightline__V1__ClipPreset)(query).preset;                                  \
    (message).cull_by_portals = (query).cull_by_portals

#define TAKEN_OPTIONS(message)                                                                     \
    .draw_distance = SL_OPTION(message, optional_draw_distance, draw_distance),                    \
    .guard_band = SL_OPTION(message, optional_guard_band, guard_band),                             \
    .lod_base = SL_OPTION(message, optional_lod_base, lod_base),                                   \
    .preset = (sl_clip_preset)(message).preset, .cull_by_portals = (message).cull_by_portals,      \
    .shut = sl_doors_from_wire((message).shut)

sl_status sl_clip_query_to_wire(const sl_clip_query *query, sl_wire_clip_query *wire,
                                sl_error *error) {
    Sightline__V1__ClipQuery *message = &wire->message;
    sightline__v1__clip_query__init(message);
    message->camera = &wire->camera.message;
    SEND_OPTIONS(*message, CLIP_QUERY, *query);
    SL_SET_OPTION(*message, optional_system, system,
                  SIGHTLINE__V1__CLIP_QUERY__OPTIONAL_SYSTEM_SYSTEM, query->system);
    SL_TRY(sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error));
    return sl_camera_to_wire(&query->camera, &wire->camera, error);
}

sl_status sl_clip_query_from_wire(const Sightline__V1__ClipQuery *wire, sl_clip_query *query,
                                  sl_error *error) {
    *query =
        (sl_clip_query){TAKEN_OPTIONS(*wire), .system = SL_OPTION(*wire, optional_system, system)};
    return sl_camera_from_wire(wire->camera, &query->camera, error);
}

Sightline__V1__ClipResult sl_clip_result_to_wire(const sl_clip_result *result) {
    Sightline__V1__ClipResult wire = SIGHTLINE__V1__CLIP_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, tfrags, result->count);
    SL_PASS_BYTES(wire, *result, modes, result->count);
    SL_PASS_BYTES(wire, *result, lods, result->count);
    wire.widened = result->widened;
    return wire;
}

sl_status sl_clip_result_from_wire(const Sightline__V1__ClipResult *wire, sl_clip_result *result,
                                   sl_error *error) {
    *result =
        (sl_clip_result){.count = wire->n_tfrags, .tfrags = wire->tfrags, .widened = wire->widened};
    SL_TAKE_BYTES(*result, *wire, modes, wire->n_tfrags, error);
    SL_TAKE_BYTES(*result, *wire, lods, wire->n_tfrags, error);
    return SL_OK;
}

sl_status sl_clip_views_query_to_wire(const sl_clip_views_query *query,
                                      sl_wire_clip_views_query *wire, sl_error *error) {
    Sightline__V1__ClipViewsQuery *message = &wire->message;
    sightline__v1__clip_views_query__init(message);
    message->cameras = &wire->cameras.message;
    SEND_OPTIONS(*message, CLIP_VIEWS_QUERY, *query);
    SL_PASS_COLUMN(*message, *query, systems, query->cameras.count);
    SL_TRY(sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error));
    return sl_cameras_to_wire(&query->cameras, &wire->cameras, error);
}

sl_status sl_clip_views_query_from_wire(const Sightline__V1__ClipViewsQuery *wire,
                                        sl_clip_views_query *query, sl_error *error) {
    *query = (sl_clip_views_query){TAKEN_OPTIONS(*wire), .systems = wire->systems};
    SL_TRY(sl_cameras_from_wire(wire->cameras, &query->cameras, error));
    SL_CHECK_OPTIONAL(*wire, systems, 1, query->cameras.count, error);
    return SL_OK;
}

Sightline__V1__ClipViewsResult sl_clip_views_result_to_wire(const sl_clip_views_result *result) {
    Sightline__V1__ClipViewsResult wire = SIGHTLINE__V1__CLIP_VIEWS_RESULT__INIT;
    size_t total = sl_runs_total(result->first_tfrags, result->count);
    SL_PASS_BYTES(wire, *result, statuses, result->count);
    SL_PASS_COLUMN(wire, *result, first_tfrags, result->count + 1);
    SL_PASS_COLUMN(wire, *result, tfrags, total);
    SL_PASS_BYTES(wire, *result, modes, total);
    SL_PASS_BYTES(wire, *result, lods, total);
    return wire;
}

sl_status sl_clip_views_result_from_wire(const Sightline__V1__ClipViewsResult *wire, sl_shape shape,
                                         sl_clip_views_result *result, sl_error *error) {
    SL_CHECK_RUNS(*wire, tfrags, shape.count, error);
    *result = (sl_clip_views_result){
        .count = shape.count, .first_tfrags = wire->first_tfrags, .tfrags = wire->tfrags};
    SL_TAKE_BYTES(*result, *wire, statuses, shape.count, error);
    SL_TAKE_BYTES(*result, *wire, modes, wire->n_tfrags, error);
    SL_TAKE_BYTES(*result, *wire, lods, wire->n_tfrags, error);
    return SL_OK;
}
