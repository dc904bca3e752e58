/* The columns that say which face each item hit or stands on. */
#ifndef SL_QUERIES_RESULTS_H
#define SL_QUERIES_RESULTS_H

#include "world/context.h"

/* A face, as results name it. */
typedef struct sl_face_identity {
    int32_t object, triangle, surface, door;
    uint64_t mover;
} sl_face_identity;

static inline sl_face_identity sl_face_identify(sl_face face) {
    if (face.triangle == SL_NONE) {
        return (sl_face_identity){SL_NONE, SL_NONE, SL_NONE, SL_NONE, 0};
    }
    const sl_placed_mesh *placed = face.placed;
    if (placed->kind == SL_PLACED_STATIC) {
        return (sl_face_identity){placed->mesh->owners[face.triangle], face.triangle,
                                  placed->mesh->surfaces[face.triangle], SL_NONE, 0};
    }
    if (placed->kind == SL_PLACED_DOORS) {
        return (sl_face_identity){SL_NONE, SL_NONE, SL_NONE, placed->mesh->owners[face.triangle],
                                  0};
    }
    int32_t triangle =
        placed->first_triangle == SL_NONE ? SL_NONE : placed->first_triangle + face.triangle;
    return (sl_face_identity){placed->object, triangle, sl_face_surface(face), SL_NONE, placed->id};
}

typedef struct sl_identity_columns {
    int32_t *objects;
    int32_t *triangles;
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
