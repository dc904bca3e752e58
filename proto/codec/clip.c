#include "codec.h"
#include "columns.h"

sl_status sl_clip_query_to_wire(const sl_clip_query *query, sl_wire_clip_query *wire,
                                sl_error *error) {
    Sightline__V1__ClipQuery *message = &wire->message;
    sightline__v1__clip_query__init(message);
    message->camera = &wire->camera.message;
    SL_SET_OPTION(*message, optional_draw_distance, draw_distance,
                  SIGHTLINE__V1__CLIP_QUERY__OPTIONAL_DRAW_DISTANCE_DRAW_DISTANCE,
                  query->draw_distance);
    SL_SET_OPTION(*message, optional_guard_band, guard_band,
                  SIGHTLINE__V1__CLIP_QUERY__OPTIONAL_GUARD_BAND_GUARD_BAND, query->guard_band);
    SL_SET_OPTION(*message, optional_lod_base, lod_base,
                  SIGHTLINE__V1__CLIP_QUERY__OPTIONAL_LOD_BASE_LOD_BASE, query->lod_base);
    return sl_camera_to_wire(&query->camera, &wire->camera, error);
}

sl_status sl_clip_query_from_wire(const Sightline__V1__ClipQuery *wire, sl_clip_query *query,
                                  sl_error *error) {
    *query = (sl_clip_query){
        .draw_distance = SL_OPTION(*wire, optional_draw_distance, draw_distance),
        .guard_band = SL_OPTION(*wire, optional_guard_band, guard_band),
        .lod_base = SL_OPTION(*wire, optional_lod_base, lod_base),
    };
    return sl_camera_from_wire(wire->camera, &query->camera, error);
}

Sightline__V1__ClipResult sl_clip_result_to_wire(const sl_clip_result *result) {
    Sightline__V1__ClipResult wire = SIGHTLINE__V1__CLIP_RESULT__INIT;
    SL_SET_COLUMN(wire, tfrags, result->tfrags, result->count);
    wire.modes = sl_byte_column(result->modes, result->count);
    wire.lods = sl_byte_column(result->lods, result->count);
    return wire;
}

sl_status sl_clip_result_from_wire(const Sightline__V1__ClipResult *wire, sl_clip_result *result,
                                   sl_error *error) {
    SL_TRY(sl_column_check_length("modes", wire->modes.len, wire->n_tfrags, error));
    SL_TRY(sl_column_check_length("lods", wire->lods.len, wire->n_tfrags, error));
    *result = (sl_clip_result){
        .count = wire->n_tfrags,
        .tfrags = wire->tfrags,
        .modes = wire->modes.data,
        .lods = wire->lods.data,
    };
    return SL_OK;
}
