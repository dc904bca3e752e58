/* Blend shapes and skins. They move the vertices of a geometry, which are the last to have been
 * added, from `first_vertex` on. */
#ifndef SL_FBX_DEFORMERS_H
#define SL_FBX_DEFORMERS_H

#include "common/nodes.h"
#include "objects.h"

typedef struct sl_fbx_deforming {
    sl_fbx_file *file;
    const sl_fbx_objects *objects;
    const sl_fbx_record *geometry;
    sl_nodes *tree;
    size_t first_vertex;
} sl_fbx_deforming;

/* Each has the weight that the file stores for it. */
void sl_fbx_apply_blend_shapes(const sl_fbx_deforming *mesh);

/* Moves the vertices into the scene's space. Those that no bone holds follow the model. Returns a
 * negative number if that mirrored most of them. */
double sl_fbx_apply_skin(const sl_fbx_deforming *mesh, sl_fbx_properties model,
                         const sl_fbx_transform *transform);

#endif
