/* A skinned mesh stands where its joints put it, whatever its own node says. */
#ifndef SL_COLLADA_SKIN_H
#define SL_COLLADA_SKIN_H

#include "common/faces.h"
#include "document.h"

/* Moves the vertices of an <instance_controller> into the scene's space. Returns whether that
 * mirrored most of them. */
bool sl_collada_apply_skin(const sl_collada *document, const xmlNode *instance, const xmlNode *skin,
                           sl_vertices *vertices);

#endif
