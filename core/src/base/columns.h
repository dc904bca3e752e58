/* Memory for a query's columns, kept from one query to the next. */
#ifndef SL_BASE_COLUMNS_H
#define SL_BASE_COLUMNS_H

#include "array.h"

enum {
    SL_MAX_COLUMNS = 24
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

void sl_columns_free(sl_columns *columns);

#endif
