#include "queries/results.h"

sl_face_column sl_face_column_take(sl_columns *columns, size_t count) {
    sl_face_column faces;
    faces.meshes = sl_columns_take(columns, count, sizeof(const void *));
    faces.triangles = sl_columns_take(columns, count, sizeof *faces.triangles);
    return faces;
}

bool sl_identify_faces(const sl_context *context, sl_face_column faces, size_t count, bool doors,
                       sl_identity_columns *identities) {
    sl_columns *columns = &context->scratch->columns;
    sl_identity_columns ids = {.triangles = faces.triangles};
    ids.objects = sl_columns_take(columns, count, sizeof *ids.objects);
    ids.object_triangles = sl_columns_take(columns, count, sizeof *ids.object_triangles);
    ids.surfaces = sl_columns_take(columns, count, sizeof *ids.surfaces);
    ids.doors = sl_columns_take_if(columns, doors, count, sizeof *ids.doors);
    ids.movers =
        sl_columns_take_if(columns, sl_has_mover_ids(context->state), count, sizeof *ids.movers);
    if (columns->out_of_memory) {
        return false;
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        sl_face_identity identity = sl_face_identify(context->world, sl_face_column_get(faces, i));
        ids.objects[i] = identity.object;
        ids.triangles[i] = identity.triangle;
        ids.object_triangles[i] = identity.object_triangle;
        ids.surfaces[i] = identity.surface;
        if (ids.doors) {
            ids.doors[i] = identity.door;
        }
        if (ids.movers) {
            ids.movers[i] = identity.mover;
        }
    }
    *identities = ids;
    return true;
}
