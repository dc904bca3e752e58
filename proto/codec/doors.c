#include "codec.h"
#include "columns.h"

sl_status sl_doors_update_to_wire(const sl_doors_update *update, sl_wire_doors_update *wire,
                                  sl_error *error) {
    sightline__v1__doors_update__init(&wire->message);
    SL_TRY(sl_doors_to_wire("open", &update->open, &wire->open, &wire->message.open, error));
    return sl_doors_to_wire("shut", &update->shut, &wire->shut, &wire->message.shut, error);
}

sl_doors_update sl_doors_update_from_wire(const Sightline__V1__DoorsUpdate *wire) {
    return (sl_doors_update){sl_doors_from_wire(wire->open), sl_doors_from_wire(wire->shut)};
}

Sightline__V1__DoorsResult sl_doors_result_to_wire(const sl_doors_result *result) {
    Sightline__V1__DoorsResult wire = SIGHTLINE__V1__DOORS_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, portals, result->count);
    SL_PASS_BYTES(wire, *result, shut, result->count);
    return wire;
}

sl_status sl_doors_result_from_wire(const Sightline__V1__DoorsResult *wire, sl_doors_result *result,
                                    sl_error *error) {
    SL_CHECK_COLUMN(*wire, portals, wire->shut.len, error);
    *result = (sl_doors_result){wire->shut.len, wire->portals, wire->shut.data};
    return SL_OK;
}
