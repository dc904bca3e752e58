/* Arrays whose items keep their index, and whose freed slots are used again. */
#ifndef SL_BASE_SLOTS_H
#define SL_BASE_SLOTS_H

#include "array.h"

#include <stdint.h>

#define SL_SLOTS(type)                                                                             \
    struct {                                                                                       \
        SL_ARRAY(type) all;                                                                        \
        SL_ARRAY(int32_t) freed;                                                                   \
    }

/* After this, taking that many slots and freeing any cannot fail. */
#define SL_SLOTS_RESERVE(slots, more)                                                              \
    (SL_RESERVE((slots).all, (slots).all.count + (more)) &&                                        \
     SL_RESERVE((slots).freed, (slots).all.capacity))

#define SL_SLOTS_TAKE(slots)                                                                       \
    ((slots).freed.count > 0 ? (slots).freed.items[--(slots).freed.count]                          \
                             : (int32_t)(slots).all.count++)

#define SL_SLOTS_GIVE_BACK(slots, index) ((slots).freed.items[(slots).freed.count++] = (index))

#define SL_SLOTS_BYTES(slots) (SL_ARRAY_BYTES((slots).all) + SL_ARRAY_BYTES((slots).freed))

#define SL_SLOTS_FREE(slots) (free((slots).all.items), free((slots).freed.items))

#endif
