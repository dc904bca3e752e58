/* libsightline: build a world from a scene, change it through instances, and query it in-process.
 */
#ifndef SIGHTLINE_SIGHTLINE_H
#define SIGHTLINE_SIGHTLINE_H

#include <sightline/instance.h>
#include <sightline/world.h>

#endif
