/* Growable arrays. One filled with zeros is empty; free(array.items) releases it. */
#ifndef SL_ARRAY_H
#define SL_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define SL_ARRAY(type)                                                                             \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Returns the grown items, or the same items with *capacity unchanged when memory ran out. */
void *sl_array_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes);

/* Gives back memory if under a quarter of it is in use. It cannot fail. */
void *sl_array_trim(void *items, size_t *capacity, size_t count, size_t item_bytes);

#define SL_TRIM(array)                                                                             \
    ((array).items =                                                                               \
         sl_array_trim((array).items, &(array).capacity, (array).count, sizeof *(array).items))

#define SL_ARRAY_BYTES(array) ((array).capacity * sizeof *(array).items)

/* These yield false when memory ran out, and evaluate their arguments more than once. */

#define SL_RESERVE(array, needed)                                                                  \
    ((array).capacity >= (needed) ||                                                               \
     ((array).items =                                                                              \
          sl_array_grow((array).items, &(array).capacity, (needed), sizeof *(array).items),        \
      (array).capacity >= (needed)))

#define SL_PUSH(array, ...)                                                                        \
    (SL_RESERVE(array, (array).count + 1) &&                                                       \
     ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))

/* Copies the items of another array. */
#define SL_EXTEND(array, other)                                                                    \
    ((other).count == 0 || (SL_RESERVE(array, (array).count + (other).count) &&                    \
                            (memcpy((array).items + (array).count, (other).items,                  \
                                    (other).count * sizeof *(other).items),                        \
                             (array).count += (other).count, true)))

#endif
