/* The lines on a floor at which a liquid passes one of a walker's limits. */
#ifndef SL_QUERIES_CHARACTER_PLACES_SHORES_H
#define SL_QUERIES_CHARACTER_PLACES_SHORES_H

#include "queries/character/places/room.h"

/* Returns false to end the search. */
typedef bool sl_shore_visitor(void *data, const sl_outline *shore);

/* Visits at least those that touch a part of the room's floor, in a fixed order. A convex part that
 * touches none is wholly past a limit, or wholly within them all. False if a visit was. */
bool sl_visit_shores(const sl_room *room, const sl_vec3 *corners, size_t count,
                     sl_shore_visitor *visit, void *data);

#endif
