/* Triangles are numbered through the objects, in order, however each object is stored. */
#ifndef SL_WORLD_NUMBERS_H
#define SL_WORLD_NUMBERS_H

#include "world/world.h"

/* A triangle of an object as it was loaded, counted from the object's first. */
static inline sl_face sl_object_face(const sl_world_data *world, int32_t object, int32_t triangle) {
    const sl_object_storage *storage = &world->storage[object];
    return storage->fixed == SL_NONE ? sl_static_face(world, storage->first_static + triangle)
                                     : (sl_face){&world->fixed.meshes[storage->fixed], triangle};
}

/* The face must not be of a door, a box or a sphere. */
static inline int64_t sl_face_number(const sl_world_data *world, sl_face face) {
    if (face.placed->kind != SL_PLACED_STATIC) {
        return face.placed->first_triangle + face.triangle;
    }
    if (world->fixed.count == 0) {
        return face.triangle;
    }
    const sl_object_storage *storage = &world->storage[sl_face_object(face)];
    return storage->first_triangle + face.triangle - storage->first_static;
}

/* The world must have that triangle. */
static inline sl_face sl_numbered_face(const sl_world_data *world, int64_t number) {
    if (world->fixed.count == 0) {
        return sl_static_face(world, (int32_t)number);
    }
    /* The last object that begins no later. */
    const sl_object_storage *found = world->storage;
    for (size_t count = world->description.object_count; count > 1; count -= count / 2) {
        found += found[count / 2].first_triangle <= number ? count / 2 : 0;
    }
    return sl_object_face(world, (int32_t)(found - world->storage),
                          (int32_t)(number - found->first_triangle));
}

#endif
