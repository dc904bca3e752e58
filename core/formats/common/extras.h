/* A node's glTF extras or FBX user properties. Keys that mean nothing here are another tool's. */
#ifndef SL_EXTRAS_H
#define SL_EXTRAS_H

#include "roles.h"

#include <jansson.h>

/* Edits the part that was last added with that role. `values` may be NULL. */
void sl_apply_extras(sl_draft *draft, const char *source, sl_role role, const json_t *values);

#endif
