/* libsightline-formats: read level files into scenes. */
#ifndef SIGHTLINE_FORMATS_H
#define SIGHTLINE_FORMATS_H

#include <sightline/scene.h>

/* Zeros take each format's own conventions. */
typedef struct sl_read_options {
    bool up_stated;
    sl_axis up;
    bool clockwise;  /* Mesh files list each face's corners clockwise, as left-handed tools do. */
    float tolerance; /* 0: the file's own, or the default. */
} sl_read_options;

/* Reads the file by its extension, in any letter case. `options` may be NULL. The scene is
 * validated when a world is built from it. */
SL_API sl_status sl_scene_read(const char *path, const sl_read_options *options, sl_scene **scene,
                               sl_error *error);

/* Frees a scene that sl_scene_read gave. Accepts NULL. */
SL_API void sl_scene_destroy(sl_scene *scene);

#endif
