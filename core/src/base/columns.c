#include "base/columns.h"

#include <assert.h>
#include <stdlib.h>

void *sl_columns_take(sl_columns *columns, size_t count, size_t item_bytes) {
    assert(columns->taken < SL_MAX_COLUMNS);
    size_t slot = columns->taken++;
    if (!SL_RESERVE(columns->slots[slot], count * item_bytes + 1)) {
        columns->out_of_memory = true;
        return NULL;
    }
    return columns->slots[slot].items;
}

void sl_columns_free(sl_columns *columns) {
    for (size_t i = 0; i < SL_MAX_COLUMNS; i++) {
        free(columns->slots[i].items);
    }
}
