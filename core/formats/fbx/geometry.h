/* The polygons of an FBX mesh. */
#ifndef SL_FBX_GEOMETRY_H
#define SL_FBX_GEOMETRY_H

#include "common/nodes.h"
#include "records.h"

/* Adds to the tree's mesh in the making. `materials` are the names of the model's, in order. */
void sl_fbx_add_geometry(sl_fbx_file *file, sl_nodes *tree, const sl_fbx_record *geometry,
                         const char *const *materials, size_t material_count);

#endif
