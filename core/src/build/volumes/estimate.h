#ifndef SL_BUILD_VOLUMES_ESTIMATE_H
#define SL_BUILD_VOLUMES_ESTIMATE_H

#include <sightline/scene.h>

/* About how many triangles the volumes have once they are closed, erring high. The scene need not
 * be valid. */
size_t sl_estimate_volume_triangles(const sl_scene *scene);

#endif
