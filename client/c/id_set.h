/* Ascending ids, and what enters and leaves them. */
#ifndef SL_ID_SET_H
#define SL_ID_SET_H

#include "array.h"

#include <stdint.h>

typedef SL_ARRAY(uint64_t) sl_id_set;

/* Ascending ids in a result's column, of 4 or 8 bytes each. */
typedef struct sl_id_list {
    void *ids;
    size_t id_bytes;
    size_t count;
} sl_id_list;

/* These need room: in the set for all that enters, and in the lists that they append to. */

/* Makes the set that list. */
void sl_id_set_assign(sl_id_set *set, sl_id_list whole);

/* Appends what the set lacks of the whole list to `entered`, and what that lacks to `left`. */
void sl_id_set_compare(const sl_id_set *set, sl_id_list whole, sl_id_list *entered,
                       sl_id_list *left);

void sl_id_set_change(sl_id_set *set, sl_id_list entered, sl_id_list left);

void sl_id_list_append(sl_id_list *list, sl_id_list more);

#endif
