/* What the parts of the glTF reader share. Only what bears on geometry is ever looked at, so
 * nothing else in a file can fail its load. */
#ifndef SL_GLTF_H
#define SL_GLTF_H

#include "common/json.h"
#include "common/nodes.h"
#include "common/scalars.h"

typedef struct sl_gltf_bytes {
    const uint8_t *data; /* NULL after a failure. */
    size_t size;
} sl_gltf_bytes;

/* A run of elements, each of `width` numbers. */
typedef struct sl_gltf_accessor {
    const uint8_t *data; /* NULL if it is absent, or after a failure. */
    size_t stride;       /* 0 if the file gives it no data, and so all are zeros. */
    size_t count;
    size_t width;
    sl_scalar type;
    bool normalized;
} sl_gltf_accessor;

typedef struct sl_gltf {
    sl_draft *draft;
    sl_nodes tree;
    sl_pool pool;
    sl_gltf_bytes text, binary_chunk;
    bool meshes_in_children; /* A tool may have moved each mesh into an unnamed child node. */
    sl_json root, accessors, buffers, views, materials, meshes, nodes, skins;

    /* By index, and filled in when first needed. */
    sl_gltf_bytes *loaded_buffers;
    sl_gltf_bytes *decoded_views;
    sl_gltf_accessor *sparse_accessors;
    size_t *parents; /* Of nodes. One more than the index, or 0 for none. */
} sl_gltf;

/* gltf.c */

/* The item of the list whose index is under the key. Its value is NULL if the key is absent, or
 * after a failure. */
sl_json sl_gltf_follow(const sl_json *list, const sl_json *node, const char *key);

/* A count, offset or length. It is 0 if absent. */
size_t sl_gltf_size(const sl_json *node, const char *key);

/* Zeroed memory that lasts as long as the reader, or NULL after any failure. */
void *sl_gltf_allocate(sl_gltf *gltf, size_t count, size_t item_bytes);

/* version_1.c */

/* Rewrites the root of a glTF 1.0 file as 2.0. */
void sl_gltf_upgrade(sl_gltf *gltf);

/* buffers.c */

/* A copy of the JSON in which each long run of base64 is only "@" and its offset in `gltf->text`.
 * The parser would take several times as long over it as decoding does. */
sl_gltf_bytes sl_gltf_shorten_text(sl_gltf *gltf);

/* The bytes of the node's "bufferView", decompressed. `stride` may be NULL. */
sl_gltf_bytes sl_gltf_view(sl_gltf *gltf, const sl_json *node, size_t *stride);

/* accessors.c */

/* The accessor whose index is under the key. Its elements must have that width. */
sl_gltf_accessor sl_gltf_accessor_at(sl_gltf *gltf, const sl_json *node, const char *key,
                                     size_t width);

void sl_gltf_element(const sl_gltf_accessor *accessor, size_t index, double *numbers);

/* primitives.c */

/* Where a mesh's vertices stand, besides what they say themselves. */
typedef struct sl_gltf_pose {
    sl_json weights;            /* Of the morph targets. */
    const sl_placement *joints; /* From the mesh's space to the world's. NULL without a skin. */
    size_t joint_count;
} sl_gltf_pose;

/* Adds to the tree's mesh in the making. */
void sl_gltf_add_primitive(sl_gltf *gltf, const sl_json *primitive, const sl_gltf_pose *pose);

/* scene.c */

void sl_gltf_add_scene(sl_gltf *gltf);

/* materials.c */

/* The material may be NULL. */
bool sl_gltf_is_translucent(const sl_gltf *gltf, const json_t *material);

#endif
