/* A map's entities: blocks of quoted keys and values, in text. */
#ifndef SL_Q3_ENTITIES_H
#define SL_Q3_ENTITIES_H

#include "common/cursor.h"
#include "map.h"

typedef struct sl_q3_entity {
    size_t offset;       /* In the file. */
    char class_name[64]; /* Empty if it has none, and cut short if it is longer. */
    char name[64];       /* Its "targetname", or else its "team". Likewise. */
    sl_vec3 origin;
    int32_t model; /* One of the map's, or SL_NONE. */
} sl_q3_entity;

sl_cursor sl_q3_entities(const sl_q3_map *map);

/* False after the last one, and after any failure. */
bool sl_q3_next_entity(const sl_q3_map *map, sl_cursor *text, sl_q3_entity *entity);

#endif
