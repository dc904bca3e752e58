/* Where Collada's nodes stand. */
#ifndef SL_COLLADA_TRANSFORM_H
#define SL_COLLADA_TRANSFORM_H

#include "document.h"
#include "math/placement.h"

/* Within its parent. */
sl_placement sl_collada_own_placement(const sl_collada *document, const xmlNode *node);

/* Within the scene, by the nodes that it is written inside. */
sl_placement sl_collada_world_placement(const sl_collada *document, const xmlNode *node);

/* No change for NULL, or for an element that is no transform. */
sl_placement sl_collada_transform(const sl_collada *document, const xmlNode *element);

#endif
