/* Comparing two worlds that should hold the same level. */
#ifndef TEST_ALIKE_H
#define TEST_ALIKE_H

#include "loading.h"

/* Unlike load(), this leaves other worlds loaded. The caller releases it. */
sl_world *read_world(const char *path, float tolerance);

/* Asks both at random about sight, ground and visible objects, with doors open and shut.
 *
 * With `scale` 0 every answer must be the same, bit for bit. Otherwise `copy` may have another up
 * axis, be that many times as large and list its objects in another order, and heights may differ
 * by rounding. */
void assert_alike(const sl_world *original, const sl_world *copy, float scale);

/* Exports the file's world, and compares it with what its world file then gives. */
void assert_survives_export(const char *path);

#endif
