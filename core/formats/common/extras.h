/* A node's glTF extras or FBX user properties. Some are flags, and an object keeps all as keys. */
#ifndef SL_EXTRAS_H
#define SL_EXTRAS_H

#include "roles.h"

#include <jansson.h>

/* Edits the part that was last added with that role. `values` may be NULL. */
void sl_apply_extras(sl_draft *draft, const char *source, sl_role role, const json_t *values);

#endif
