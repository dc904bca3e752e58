/* The faces of a Collada mesh. */
#ifndef SL_COLLADA_GEOMETRY_H
#define SL_COLLADA_GEOMETRY_H

#include "common/nodes.h"
#include "document.h"

/* The material that an instance of a geometry binds to one of its primitives, or NULL. */
const xmlNode *sl_collada_material(const sl_collada *document, const xmlNode *instance,
                                   const xmlNode *primitive);

/* Adds only the vertices of a <mesh>, which may be NULL. */
void sl_collada_add_vertices(const sl_collada *document, sl_nodes *tree, const xmlNode *mesh);

/* Adds a <mesh> to the tree's mesh in the making. */
void sl_collada_add_mesh(const sl_collada *document, sl_nodes *tree, const xmlNode *instance,
                         const xmlNode *mesh);

#endif
