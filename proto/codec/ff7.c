/* FF7's options, and locks. */
#include "codec.h"
#include "columns.h"

Sightline__V1__Ff7Options *sl_ff7_options_to_wire(const sl_ff7_options *options,
                                                  Sightline__V1__Ff7Options *storage) {
    sightline__v1__ff7_options__init(storage);
    storage->model = options->model ? (char *)options->model : storage->model;
    storage->getting_off = options->getting_off;
    storage->on_bridge = options->on_bridge;
    storage->skip_degenerate = options->skip_degenerate;
    storage->wide_fans = options->wide_fans;
    storage->plain = options->plain;
    storage->stride = options->stride;
    return protobuf_c_message_get_packed_size(&storage->base) > 0 ? storage : NULL;
}

sl_ff7_options sl_ff7_options_from_wire(const Sightline__V1__Ff7Options *wire) {
    if (!wire) {
        return (sl_ff7_options){0};
    }
    return (sl_ff7_options){
        .model = wire->model,
        .getting_off = wire->getting_off,
        .on_bridge = wire->on_bridge,
        .skip_degenerate = wire->skip_degenerate,
        .wide_fans = wire->wide_fans,
        .plain = wire->plain,
        .stride = wire->stride,
    };
}

sl_status sl_locks_update_to_wire(const sl_locks_update *update, Sightline__V1__LocksUpdate *wire,
                                  sl_error *error) {
    SL_TRY(sl_column_check_given("unlock", update->unlock, update->unlock_count, error));
    SL_TRY(sl_column_check_given("lock", update->lock, update->lock_count, error));
    sightline__v1__locks_update__init(wire);
    SL_PASS_COLUMN(*wire, *update, unlock, update->unlock_count);
    SL_PASS_COLUMN(*wire, *update, lock, update->lock_count);
    return SL_OK;
}

sl_locks_update sl_locks_update_from_wire(const Sightline__V1__LocksUpdate *wire) {
    return (sl_locks_update){wire->unlock, wire->n_unlock, wire->lock, wire->n_lock};
}

Sightline__V1__LocksResult sl_locks_result_to_wire(const sl_locks_result *result) {
    Sightline__V1__LocksResult wire = SIGHTLINE__V1__LOCKS_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, triangles, result->count);
    return wire;
}

sl_locks_result sl_locks_result_from_wire(const Sightline__V1__LocksResult *wire) {
    return (sl_locks_result){wire->n_triangles, wire->triangles};
}
