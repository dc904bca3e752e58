#include "queries/results.h"

sl_face_column sl_face_column_take(sl_columns *columns, size_t count) {
    sl_face_column faces;
    faces.meshes = sl_columns_take(columns, count, sizeof(const void *));
    faces.triangles = sl_columns_take(columns, count, sizeof *faces.triangles);
    return faces;
}

/* With no branch on whether there is a face, since half of all lines may have none. */
static void identify_static_faces(const sl_context *context, const int32_t *triangles, size_t count,
                                  const sl_identity_columns *ids) {
    const int32_t *owners = context->world->mesh.owners;
    const uint16_t *surfaces = context->world->mesh.surfaces;
    const sl_object_storage *storage = context->world->storage;
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        int32_t none = triangles[i] >> 31;
        int32_t triangle = triangles[i] & ~none;
        int32_t object = owners[triangle];
        ids->objects[i] = object | none;
        ids->object_triangles[i] = (triangle - storage[object].first_static) | none;
        ids->surfaces[i] = surfaces[triangle] | none;
    }
    if (ids->doors) {
        memset(ids->doors, SL_NONE, count * sizeof *ids->doors);
    }
}

static bool are_all_static(const sl_world_data *world, sl_face_column faces, size_t count) {
    size_t others = world->fixed.count + (world->mesh.triangle_count == 0);
    for (size_t i = 0; others == 0 && i < count; i++) {
        others = (faces.meshes[i] != &world->placed_static) & (faces.triangles[i] != SL_NONE);
    }
    return others == 0;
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
    *identities = ids;
    if (!ids.movers && are_all_static(context->world, faces, count)) {
        identify_static_faces(context, faces.triangles, count, &ids);
        return true;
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
    return true;
}
