/* Memory for a query's columns, kept from one query to the next. */
#ifndef SL_BASE_COLUMNS_H
#define SL_BASE_COLUMNS_H

#include "array.h"

#include <string.h>

enum {
    SL_MAX_COLUMNS = 32
};

typedef struct sl_columns {
    SL_ARRAY(char) slots[SL_MAX_COLUMNS];
    size_t taken;
    bool out_of_memory; /* Since the reset. */
} sl_columns;

static inline void sl_columns_reset(sl_columns *columns) {
    columns->taken = 0;
    columns->out_of_memory = false;
}

/* Not zeroed, and valid until the next reset. NULL only when memory ran out. */
void *sl_columns_take(sl_columns *columns, size_t count, size_t item_bytes);

/* NULL for a column that is not wanted. */
static inline void *sl_columns_take_if(sl_columns *columns, bool wanted, size_t count,
                                       size_t item_bytes) {
    return wanted ? sl_columns_take(columns, count, item_bytes) : NULL;
}

void sl_columns_free(sl_columns *columns);

/* Copies one entry of a caller's column, unless the column is NULL. */
static inline void sl_column_read(void *entry, const void *column, size_t index, size_t bytes) {
    if (column) {
        memcpy(entry, (const char *)column + index * bytes, bytes);
    }
}

#endif
