/* Where the game starts a model, which need not be where the map stores it. */
#ifndef SL_Q3_START_H
#define SL_Q3_START_H

#include "entities.h"

/* Three rows of four, which last as long as the draft. */
const double *sl_q3_start_placement(sl_q3_map *map, const sl_q3_entities *entities,
                                    const sl_q3_entity *entity);

#endif
