/* The keys under which files spell flags. Each list ends with a NULL key. */
#ifndef SL_FLAGS_H
#define SL_FLAGS_H

#include <sightline/scene.h>

typedef struct sl_flag_key {
    const char *key;
    uint32_t flag;
} sl_flag_key;

extern const sl_flag_key sl_object_flag_keys[];
extern const sl_flag_key sl_cluster_flag_keys[];
extern const sl_flag_key sl_portal_flag_keys[];

/* Call after a file has stated some of an object's flags. What it says of "opaque" or "translucent"
 * outranks the object's materials, and whatever was said before. */
void sl_state_opacity(sl_object *object, uint32_t stated);

#endif
