/* Running Assimp on a draft's file. */
#ifndef SL_ASSIMP_IMPORT_H
#define SL_ASSIMP_IMPORT_H

#include "common/draft.h"

#include <assimp/scene.h>

/* Release it with aiReleaseImport. NULL after a failure. */
const struct aiScene *sl_assimp_import(sl_draft *draft);

void sl_ply_check_length(sl_draft *draft, FILE *file);

#endif
