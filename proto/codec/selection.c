#include "codec.h"
#include "columns.h"

sl_status sl_doors_to_wire(const char *name, const sl_doors *doors, Sightline__V1__Doors *storage,
                           Sightline__V1__Doors **field, sl_error *error) {
    *field = NULL;
    if (doors->portal_count == 0 && doors->name_count == 0) {
        return SL_OK;
    }
    SL_TRY(sl_column_check_given(name, doors->portals, doors->portal_count, error));
    SL_TRY(sl_column_check_names(name, doors->names, doors->name_count, error));
    sightline__v1__doors__init(storage);
    SL_PASS_COLUMN(*storage, *doors, portals, doors->portal_count);
    SL_PASS_COLUMN(*storage, *doors, names, doors->name_count);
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

sl_status sl_objects_to_wire(const char *name, const sl_objects *objects,
                             Sightline__V1__Selection *storage, Sightline__V1__Selection **field,
                             sl_error *error) {
    SL_TRY(sl_column_check_given(name, objects->objects, objects->object_count, error));
    SL_TRY(sl_column_check_given(name, objects->movers, objects->mover_count, error));
    sightline__v1__selection__init(storage);
    SL_PASS_COLUMN(*storage, *objects, objects, objects->object_count);
    SL_PASS_COLUMN(*storage, *objects, movers, objects->mover_count);
    *field = objects->object_count + objects->mover_count > 0 ? storage : NULL;
    return SL_OK;
}

sl_objects sl_objects_from_wire(const Sightline__V1__Selection *wire) {
    return wire ? (sl_objects){wire->objects, wire->n_objects, wire->movers, wire->n_movers}
                : (sl_objects){0};
}
