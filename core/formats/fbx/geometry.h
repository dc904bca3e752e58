/* The polygons of an FBX mesh. */
#ifndef SL_FBX_GEOMETRY_H
#define SL_FBX_GEOMETRY_H

#include "common/nodes.h"
#include "records.h"

typedef struct sl_fbx_material {
    const char *name;
    bool translucent;
} sl_fbx_material;

/* Adds to the tree's mesh in the making. `materials` are the model's, in order. */
void sl_fbx_add_geometry(sl_fbx_file *file, sl_nodes *tree, const sl_fbx_record *geometry,
                         const sl_fbx_material *materials, size_t material_count);

#endif
