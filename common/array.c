#include "array.h"

#include <stdint.h>
#include <stdlib.h>

void *sl_array_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes) {
    size_t wanted = *capacity + *capacity / 2 + 16;
    if (wanted < needed) {
        wanted = needed;
    }
    void *grown = wanted <= SIZE_MAX / item_bytes ? realloc(items, wanted * item_bytes) : NULL;
    if (!grown) {
        return items;
    }
    *capacity = wanted;
    return grown;
}

void *sl_array_trim(void *items, size_t *capacity, size_t count, size_t item_bytes) {
    size_t enough = 2 * count + 16;
    void *trimmed = *capacity > 2 * enough ? realloc(items, enough * item_bytes) : NULL;
    *capacity = trimmed ? enough : *capacity;
    return trimmed ? trimmed : items;
}
