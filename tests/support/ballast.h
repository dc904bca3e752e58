/* Makes a small scene's world share its meshes, as only a large one's would. */
#ifndef TEST_BALLAST_H
#define TEST_BALLAST_H

#include "support/scene_builder.h"

/* Adds hidden markers with one mesh. They shrink to a vertex of the first object, and so leave the
 * world's bounds as they are. */
void ballast_add(scene_builder *builder, size_t triangle_count, size_t copies);

/* Adds just too many of them to flatten. */
void ballast_add_enough(scene_builder *builder);

#endif
