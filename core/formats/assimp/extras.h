/* A node's glTF extras or FBX user properties. Keys that mean nothing here are another tool's. */
#ifndef SL_ASSIMP_EXTRAS_H
#define SL_ASSIMP_EXTRAS_H

#include "common/draft.h"
#include "common/flags.h"

#include <assimp/scene.h>

typedef struct sl_extras {
    sl_draft *draft;
    const struct aiMetadata *values; /* May be NULL. */
    const char *source;
} sl_extras;

/* A number or a truth value. False if it is absent, or with a warning if it is neither. */
bool sl_extras_number(const sl_extras *extras, const char *key, double *number);

void sl_extras_edit_flags(const sl_extras *extras, const sl_flag_key *keys, uint32_t *flags);

/* Applies flags, layers and a surface. */
void sl_extras_edit_object(const sl_extras *extras, sl_object *object);

#endif
