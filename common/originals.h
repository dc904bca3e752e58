/* Which of a scene's objects have the same mesh, by the arrays that they point to. */
#ifndef SL_ORIGINALS_H
#define SL_ORIGINALS_H

#include <sightline/scene.h>

/* For each object, the first one with the same mesh, surfaces and translucency, which may be
 * itself. There are at most INT32_MAX. The result is from malloc, and NULL when memory ran out. */
int32_t *sl_find_originals(const sl_object *objects, size_t count);

/* The triangles of the objects that are not their own originals. */
size_t sl_count_copied_triangles(const sl_object *objects, const int32_t *originals, size_t count);

#endif
