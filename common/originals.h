/* Which of a scene's parts repeat an earlier part's mesh or keys.
 *
 * A part's original is the first with the same, which may be itself. There are at most INT32_MAX
 * parts. Lists of originals are from malloc, and NULL when memory ran out. */
#ifndef SL_ORIGINALS_H
#define SL_ORIGINALS_H

#include <sightline/scene.h>

/* By the mesh or height field, surfaces and translucency that the objects point to. */
int32_t *sl_find_originals(const sl_object *objects, size_t count);

/* The triangles of the meshes of the objects that are not their own originals. */
size_t sl_count_copied_triangles(const sl_object *objects, const int32_t *originals, size_t count);

/* By the text of the keys, in order. */
int32_t *sl_find_object_key_originals(const sl_object *objects, size_t count);
int32_t *sl_find_volume_key_originals(const sl_volume *volumes, size_t count);

#endif
