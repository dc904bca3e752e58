/* Sorting billboards, and reading and changing their sets. */
#include "codec.h"
#include "columns.h"

#include <string.h>

enum {
    WANTS_MESH = 1 << 0
};

enum {
    COLOR_BYTES = 4,
    QUAD_VERTICES = 4,
    QUAD_INDICES = 6,
};

/* The columns of floats, with their number of values for a billboard. */
#define FLOAT_COLUMNS(X) X(pivots, 3) X(sizes, 2) X(atlas_rectangles, 4)

sl_status sl_billboards_to_wire(const sl_billboards *billboards, Sightline__V1__Billboards *wire,
                                sl_error *error) {
    SL_TRY(sl_column_check_given("billboards", billboards, billboards->count, error));
    sightline__v1__billboards__init(wire);
    wire->count = (uint32_t)billboards->count;
#define SEND(field, width) SL_PASS_COLUMN(*wire, *billboards, field, (width)*billboards->count);
    FLOAT_COLUMNS(SEND)
    SL_PASS_BYTES(*wire, *billboards, colors, COLOR_BYTES * billboards->count);
    return SL_OK;
}

/* `count` is what another column has settled, or 0. */
static sl_status take_billboards(const Sightline__V1__Billboards *wire, size_t count,
                                 sl_billboards *billboards, sl_error *error) {
    *billboards = (sl_billboards){.count = count};
    if (!wire) {
        return SL_OK;
    }
    count = wire->count ? wire->count : count;
#define TAKE(field, width)                                                                         \
    count = count ? count : wire->n_##field / (width);                                             \
    SL_CHECK_OPTIONAL(*wire, field, width, count, error);                                          \
    billboards->field = wire->field;
    FLOAT_COLUMNS(TAKE)
    billboards->count = count ? count : wire->colors.len / COLOR_BYTES;
    billboards->colors = wire->colors.data;
    return sl_column_check_optional("colors", wire->colors.len, COLOR_BYTES, billboards->count,
                                    error);
}

sl_status sl_billboards_from_wire(const Sightline__V1__Billboards *wire, sl_billboards *billboards,
                                  sl_error *error) {
    return take_billboards(wire, 0, billboards, error);
}

sl_status sl_billboards_query_to_wire(const sl_billboards_query *query,
                                      sl_wire_billboards_query *wire, sl_shape *shape,
                                      sl_error *error) {
    SL_TRY(sl_column_check_names("sets", query->sets, query->set_count, error));
    *shape = (sl_shape){query->billboards.count, query->mesh ? WANTS_MESH : 0U};
    Sightline__V1__BillboardsQuery *message = &wire->message;
    sightline__v1__billboards_query__init(message);
    message->camera = &wire->camera.message;
    message->billboards = &wire->billboards;
    message->order = (Sightline__V1__BillboardOrder)query->order;
    message->cull_by_view = query->cull_by_view;
    message->cull_by_portals = query->cull_by_portals;
    message->mesh = query->mesh;
    message->z_ahead = query->z_ahead;
    SL_PASS_COLUMN(*message, *query, sets, query->set_count);
    SL_SET_OPTION(*message, optional_system, system,
                  SIGHTLINE__V1__BILLBOARDS_QUERY__OPTIONAL_SYSTEM_SYSTEM, query->system);
    SL_TRY(sl_billboards_to_wire(&query->billboards, &wire->billboards, error));
    SL_TRY(sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error));
    return sl_camera_to_wire(&query->camera, &wire->camera, error);
}

sl_status sl_billboards_query_from_wire(const Sightline__V1__BillboardsQuery *wire,
                                        sl_billboards_query *query, sl_error *error) {
    *query = (sl_billboards_query){
        .sets = (const char *const *)wire->sets,
        .set_count = wire->n_sets,
        .order = (sl_billboard_order)wire->order,
        .cull_by_view = wire->cull_by_view,
        .cull_by_portals = wire->cull_by_portals,
        .system = SL_OPTION(*wire, optional_system, system),
        .shut = sl_doors_from_wire(wire->shut),
        .mesh = wire->mesh,
        .z_ahead = wire->z_ahead,
    };
    SL_TRY(sl_billboards_from_wire(wire->billboards, &query->billboards, error));
    return sl_camera_from_wire(wire->camera, &query->camera, error);
}

Sightline__V1__BillboardsResult sl_billboards_result_to_wire(const sl_billboards_result *result) {
    Sightline__V1__BillboardsResult wire = SIGHTLINE__V1__BILLBOARDS_RESULT__INIT;
    size_t vertex_count = QUAD_VERTICES * result->count;
    SL_PASS_COLUMN(wire, *result, indices, result->count);
    SL_PASS_COLUMN(wire, *result, depths, result->count);
    SL_PASS_COLUMN(wire, *result, sets, result->count);
    SL_PASS_BYTES(wire, *result, statuses, result->status_count);
    wire.widened = result->widened;
    SL_PASS_COLUMN(wire, *result, positions, 3 * vertex_count);
    SL_PASS_COLUMN(wire, *result, atlas_coordinates, 2 * vertex_count);
    SL_PASS_BYTES(wire, *result, colors, COLOR_BYTES * vertex_count);
    SL_PASS_COLUMN(wire, *result, mesh_indices, QUAD_INDICES * result->count);
    return wire;
}

sl_status sl_billboards_result_from_wire(const Sightline__V1__BillboardsResult *wire,
                                         sl_shape shape, sl_billboards_result *result,
                                         sl_error *error) {
    size_t count = wire->n_indices;
    size_t quad_count = shape.options & WANTS_MESH ? count : 0;
    size_t vertex_count = QUAD_VERTICES * quad_count;
    *result = (sl_billboards_result){.count = count,
                                     .indices = wire->indices,
                                     .status_count = shape.count,
                                     .widened = wire->widened};
    SL_TAKE_COLUMN(*result, *wire, depths, count, error);
    SL_TAKE_IF_SENT(*result, *wire, sets, count, error);
    SL_TAKE_BYTES(*result, *wire, statuses, shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, positions, 3 * vertex_count, error);
    SL_TAKE_COLUMN(*result, *wire, atlas_coordinates, 2 * vertex_count, error);
    SL_TAKE_BYTES(*result, *wire, colors, COLOR_BYTES * vertex_count, error);
    SL_TAKE_COLUMN(*result, *wire, mesh_indices, QUAD_INDICES * quad_count, error);
    return SL_OK;
}

sl_status sl_billboard_set_result_to_wire(const sl_billboard_set_result *result,
                                          sl_wire_billboard_set_result *wire, sl_error *error) {
    sightline__v1__billboard_set_result__init(&wire->message);
    wire->message.members = &wire->members;
    SL_PASS_COLUMN(wire->message, *result, indices, result->members.count);
    return sl_billboards_to_wire(&result->members, &wire->members, error);
}

sl_status sl_billboard_set_result_from_wire(const Sightline__V1__BillboardSetResult *wire,
                                            sl_billboard_set_result *result, sl_error *error) {
    if (!wire->members) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply lacks the set's members");
    }
    size_t count = wire->n_indices;
    *result = (sl_billboard_set_result){wire->indices, {.count = count}};
#define RECEIVE(field, width)                                                                      \
    SL_TAKE_COLUMN(result->members, *wire->members, field, (width)*count, error);
    FLOAT_COLUMNS(RECEIVE)
    SL_TAKE_BYTES(result->members, *wire->members, colors, COLOR_BYTES * count, error);
    return SL_OK;
}

sl_status sl_billboards_update_to_wire(const sl_billboards_update *update,
                                       sl_wire_billboards_update *wire, sl_error *error) {
    Sightline__V1__BillboardsUpdate *message = &wire->message;
    sightline__v1__billboards_update__init(message);
    message->set = update->set ? (char *)update->set : message->set;
    message->action = (Sightline__V1__UpdateAction)update->action;
    message->members = &wire->members;
    message->shift = (float *)update->shift;
    message->n_shift = 3;
    SL_PASS_COLUMN(*message, *update, indices, update->members.count);
    return sl_billboards_to_wire(&update->members, &wire->members, error);
}

sl_status sl_billboards_update_from_wire(const Sightline__V1__BillboardsUpdate *wire,
                                         sl_billboards_update *update, sl_error *error) {
    *update = (sl_billboards_update){
        .set = wire->set, .action = (sl_update_action)wire->action, .indices = wire->indices};
    if (wire->n_shift == 3) {
        memcpy(update->shift, wire->shift, sizeof update->shift);
    } else if (wire->n_shift != 0) {
        return SL_FAIL(error, SL_INVALID, "shift has %zu floats, and needs none or 3",
                       wire->n_shift);
    }
    SL_TRY(take_billboards(wire->members, wire->n_indices, &update->members, error));
    SL_CHECK_OPTIONAL(*wire, indices, 1, update->members.count, error);
    return SL_OK;
}
