/* Whether a material's effect can be seen through. One that is damaged is never refused. */
#ifndef SL_COLLADA_EFFECTS_H
#define SL_COLLADA_EFFECTS_H

#include "document.h"

bool sl_collada_is_translucent(const sl_collada *document, const xmlNode *material);

#endif
