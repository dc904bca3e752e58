#include "codec.h"
#include "columns.h"

/* Each column, with its number of values for an item. The struct and the message name it alike. */
#define STATE_COLUMNS(X)                                                                           \
    X(ids, 1)                                                                                      \
    X(objects, 1)                                                                                  \
    X(positions, 3)                                                                                \
    X(rotations, 4) X(scales, 3) X(boxes, 6) X(meshes, 1) X(flags, 1) X(layers, 1) X(systems, 1)
#define UPDATE_COLUMNS(X) STATE_COLUMNS(X) X(surfaces, 1)
#define RESULT_COLUMNS(X) STATE_COLUMNS(X) X(bounds, 6)

sl_status sl_movers_update_to_wire(const sl_movers_update *update,
                                   Sightline__V1__MoversUpdate *wire, sl_error *error) {
    const void *keys = update->ids ? (const void *)update->ids : update->objects;
    SL_TRY(sl_column_check_given("ids", keys, update->count, error));
    sightline__v1__movers_update__init(wire);
    wire->action = (Sightline__V1__UpdateAction)update->action;
#define SEND(field, width) SL_PASS_COLUMN(*wire, *update, field, (width)*update->count);
    UPDATE_COLUMNS(SEND)
    return SL_OK;
}

sl_status sl_movers_update_from_wire(const Sightline__V1__MoversUpdate *wire,
                                     sl_movers_update *update, sl_error *error) {
    if (wire->n_ids > 0 && wire->n_objects > 0) {
        return SL_FAIL(error, SL_INVALID, "an update takes ids or objects, but not both");
    }
    *update = (sl_movers_update){.action = (sl_update_action)wire->action,
                                 .count = wire->n_ids + wire->n_objects};
#define TAKE(field, width)                                                                         \
    SL_CHECK_OPTIONAL(*wire, field, width, update->count, error);                                  \
    update->field = wire->field;
    UPDATE_COLUMNS(TAKE)
    if (update->count == 0) {
        /* The wire cannot tell an empty column from none, and the core wants one of the two. */
        static const uint64_t no_ids[1];
        update->ids = no_ids;
    }
    return SL_OK;
}

Sightline__V1__UpdateResult sl_update_result_to_wire(const sl_update_result *result) {
    Sightline__V1__UpdateResult wire = SIGHTLINE__V1__UPDATE_RESULT__INIT;
    SL_PASS_BYTES(wire, *result, statuses, result->count);
    return wire;
}

sl_status sl_update_result_from_wire(const Sightline__V1__UpdateResult *wire, sl_shape shape,
                                     sl_update_result *result, sl_error *error) {
    SL_TRY(sl_column_check_length("statuses", wire->statuses.len, shape.count, error));
    *result = (sl_update_result){shape.count, wire->statuses.data};
    return SL_OK;
}

Sightline__V1__MoversResult sl_movers_result_to_wire(const sl_movers_result *result) {
    Sightline__V1__MoversResult wire = SIGHTLINE__V1__MOVERS_RESULT__INIT;
#define ANSWER(field, width) SL_PASS_COLUMN(wire, *result, field, (width)*result->count);
    RESULT_COLUMNS(ANSWER)
    return wire;
}

sl_status sl_movers_result_from_wire(const Sightline__V1__MoversResult *wire,
                                     sl_movers_result *result, sl_error *error) {
    *result = (sl_movers_result){.count = wire->n_objects};
#define RECEIVE(field, width)                                                                      \
    SL_CHECK_COLUMN(*wire, field, (width)*result->count, error);                                   \
    result->field = wire->field;
    RESULT_COLUMNS(RECEIVE)
    return SL_OK;
}
