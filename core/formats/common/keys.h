/* The keys of objects and volumes. A level is still a level without them, so those that pass the
 * world's limit are left out with a warning. */
#ifndef SL_KEYS_H
#define SL_KEYS_H

#include "draft.h"

#include <jansson.h>

/* One part's keys in the making. Filled with zeros, it is empty. */
typedef SL_ARRAY(sl_key) sl_key_list;

/* False once the draft has read too many keys, and after any failure. */
bool sl_keys_have_room(const sl_draft *draft);

/* The text must last as long as the draft. */
void sl_keys_add(sl_draft *draft, sl_key_list *list, sl_key key);

/* Hands the keys to the draft, and leaves the list empty. */
void sl_keys_keep(sl_draft *draft, sl_key_list *list, const sl_key **keys, size_t *count);

/* Adds an object's members to a part's keys, in place of any with the same names. A string stays as
 * it is, and any other value becomes its JSON. Anything but an object adds nothing. */
void sl_keys_add_json(sl_draft *draft, const json_t *object, const sl_key **keys, size_t *count);

/* Call it last. It leaves out the keys that would pass the world's limit. */
void sl_keys_limit(sl_draft *draft);

#endif
