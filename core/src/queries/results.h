/* The columns that say which face each item hit or stands on. */
#ifndef SL_QUERIES_RESULTS_H
#define SL_QUERIES_RESULTS_H

#include "world/context.h"
#include "world/numbers.h"

/* A face, as results name it. */
typedef struct sl_face_identity {
    int32_t object, triangle, object_triangle, surface, door;
    uint64_t mover;
} sl_face_identity;

static inline sl_face_identity sl_face_identify(const sl_world_data *world, sl_face face) {
    sl_face_identity identity = {SL_NONE, SL_NONE, SL_NONE, SL_NONE, SL_NONE, 0};
    const sl_placed_mesh *placed = face.placed;
    if (face.triangle == SL_NONE) {
        return identity;
    }
    if (placed->kind == SL_PLACED_DOORS) {
        identity.door = placed->mesh->owners[face.triangle];
        return identity;
    }
    identity.object = sl_face_object(face);
    identity.surface = sl_face_surface(face);
    identity.mover = placed->id;
    if (placed->kind == SL_PLACED_STATIC) {
        identity.object_triangle = face.triangle - world->storage[identity.object].first_static;
    } else if (placed->first_triangle != SL_NONE) {
        identity.object_triangle = face.triangle;
    } else {
        return identity;
    }
    int64_t number = sl_face_number(world, face);
    identity.triangle = number <= INT32_MAX ? (int32_t)number : SL_NONE;
    return identity;
}

typedef struct sl_identity_columns {
    int32_t *objects;
    int32_t *triangles;
    int32_t *object_triangles;
    int32_t *surfaces;
    int32_t *doors;   /* NULL unless asked for. */
    uint64_t *movers; /* NULL unless the instance has any. */
} sl_identity_columns;

/* Check the scratch's columns for lack of memory afterwards. */
sl_face_column sl_face_column_take(sl_columns *columns, size_t count);

/* Names the faces, whose column of triangles is used up. False when memory ran out. */
bool sl_identify_faces(const sl_context *context, sl_face_column faces, size_t count, bool doors,
                       sl_identity_columns *identities);

#endif
