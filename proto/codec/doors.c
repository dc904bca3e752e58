#include "codec.h"
#include "columns.h"

sl_status sl_doors_to_wire(const sl_doors *doors, Sightline__V1__Doors *storage,
                           Sightline__V1__Doors **field, sl_error *error) {
    *field = NULL;
    if (doors->portal_count == 0 && doors->name_count == 0) {
        return SL_OK;
    }
    SL_TRY(sl_column_check_given("shut.portals", doors->portals, doors->portal_count, error));
    SL_TRY(sl_column_check_given("shut.names", doors->names, doors->name_count, error));
    for (size_t i = 0; i < doors->name_count; i++) {
        if (!doors->names[i]) {
            return SL_FAIL(error, SL_INVALID, "shut.names[%zu] is NULL", i);
        }
    }
    sightline__v1__doors__init(storage);
    SL_SET_COLUMN(*storage, portals, doors->portals, doors->portal_count);
    SL_SET_COLUMN(*storage, names, doors->names, doors->name_count);
    *field = storage;
    return SL_OK;
}

sl_doors sl_doors_from_wire(const Sightline__V1__Doors *wire) {
    if (!wire) {
        return (sl_doors){0};
    }
    return (sl_doors){
        .portals = wire->portals,
        .portal_count = wire->n_portals,
        .names = (const char *const *)wire->names,
        .name_count = wire->n_names,
    };
}
