/* Height fields for tests, and the triangles that they stand for. */
#ifndef TEST_TERRAIN_H
#define TEST_TERRAIN_H

#include "support/scene_builder.h"

typedef struct hills {
    size_t columns, rows; /* Of samples. */
    double spacing;
    double height;    /* Of the hills, at most. */
    size_t first[2];  /* The column and row at which it is cut from an endless landscape. */
    double roughness; /* The share of the height that is noise. */
    bool floats;
} hills;

/* It lasts as long as the builder. */
sl_height_field *terrain_hills(scene_builder *builder, hills shape);

/* Adds a solid object, moved by the offset. */
sl_object *terrain_add(scene_builder *builder, const sl_height_field *field, double x, double y,
                       double z);

/* Gives each of the builder's objects that has a height field a mesh in its place. */
void terrain_expand(scene_builder *builder);

#endif
