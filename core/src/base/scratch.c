#include "base/scratch.h"

#include <stdlib.h>

void *sl_scratch_workspace(sl_scratch *scratch, const sl_workspace_type *type) {
    for (size_t i = 0; i < scratch->workspaces.count; i++) {
        if (scratch->workspaces.items[i].type == type) {
            return scratch->workspaces.items[i].memory;
        }
    }
    sl_workspace added = {type, calloc(1, type->bytes)};
    if (!added.memory || !SL_PUSH(scratch->workspaces, added)) {
        free(added.memory);
        return NULL;
    }
    return added.memory;
}

void sl_scratch_destroy(sl_scratch *scratch) {
    if (!scratch) {
        return;
    }
    for (size_t i = 0; i < scratch->workspaces.count; i++) {
        sl_workspace workspace = scratch->workspaces.items[i];
        if (workspace.type->free_contents) {
            workspace.type->free_contents(workspace.memory);
        }
        free(workspace.memory);
    }
    free(scratch->workspaces.items);
    sl_columns_free(&scratch->columns);
    free(scratch);
}
