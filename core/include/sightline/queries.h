/* Queries and their results, common to the library and the client.
 *
 * A query filled with zeros has every default. Points are x, y, z triples in the world's own axes
 * and units. A result column that was not asked for is NULL. Later versions add fields at the end
 * of these structs, so initialise them by field name. */
#ifndef SIGHTLINE_QUERIES_H
#define SIGHTLINE_QUERIES_H

#include <sightline/billboards.h>
#include <sightline/bodies.h>
#include <sightline/clip.h>
#include <sightline/geometry.h>
#include <sightline/ground.h>
#include <sightline/interest.h>
#include <sightline/sight.h>
#include <sightline/state.h>
#include <sightline/trace.h>
#include <sightline/visibility.h>
#include <sightline/volumes.h>
#include <sightline/walk.h>

#endif
