/* One thread's working memory. It knows nothing of what any query keeps in it. */
#ifndef SL_SCRATCH_H
#define SL_SCRATCH_H

#include "base/columns.h"
#include "base/work.h"

/* Describes the memory that one module keeps between calls. Its address is its name. */
typedef struct sl_workspace_type {
    size_t bytes;
    void (*free_contents)(void *workspace); /* May be NULL. */
} sl_workspace_type;

typedef struct sl_workspace {
    const sl_workspace_type *type;
    void *memory;
} sl_workspace;

struct sl_scratch {
    sl_vector_path path;
    sl_work work;
    sl_spreader *spreader;
    void *spreader_context;
    sl_columns columns;
    SL_ARRAY(sl_workspace) workspaces;
};

static inline void sl_scratch_begin_call(sl_scratch *scratch) {
    sl_columns_reset(&scratch->columns);
    scratch->work.stop.status = SL_OK;
    scratch->work.committed = false;
}

/* Filled with zeros when it is first asked for. NULL when memory ran out. */
void *sl_scratch_workspace(sl_scratch *scratch, const sl_workspace_type *type);

#endif
