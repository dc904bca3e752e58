/* A morph blends a mesh with others of the same vertices, by the weights that the file stores. */
#ifndef SL_COLLADA_MORPH_H
#define SL_COLLADA_MORPH_H

#include "common/nodes.h"
#include "document.h"

/* Moves the vertices of the tree's mesh in the making, from `first_vertex` on. */
void sl_collada_apply_morph(const sl_collada *document, const xmlNode *morph, sl_nodes *tree,
                            size_t first_vertex);

#endif
