/* A map's liquids and triggers. Both are made of brushes, and stop nothing. */
#ifndef SL_Q3_VOLUMES_H
#define SL_Q3_VOLUMES_H

#include "entities.h"

/* Adds a volume for each pool: brushes of one kind of liquid that touch. `owner` gives the source
 * and the placement. */
void sl_q3_add_liquids(sl_q3_map *map, sl_q3_run brushes, const sl_object *owner);

/* `owner` also gives the name and the keys. */
void sl_q3_add_trigger(sl_q3_map *map, const sl_q3_entities *entities, const sl_q3_entity *entity,
                       const sl_object *owner);

#endif
