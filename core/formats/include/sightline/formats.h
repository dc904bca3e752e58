/* libsightline-formats: read level files into scenes, and write scenes out. */
#ifndef SIGHTLINE_FORMATS_H
#define SIGHTLINE_FORMATS_H

#include <sightline/scene.h>

typedef enum sl_engine {
    SL_ENGINE_NONE,
    SL_ENGINE_UNITY,  /* Left-handed, Y up, metres. */
    SL_ENGINE_UNREAL, /* Left-handed, Z up, centimetres. */
    SL_ENGINE_GODOT,  /* Right-handed, Y up, metres. */
} sl_engine;

/* Zeros take each format's own conventions. */
typedef struct sl_read_options {
    bool up_stated;
    sl_axis up;
    bool clockwise;  /* Mesh files list each face's corners clockwise, as left-handed tools do. */
    float tolerance; /* 0: the file's own, or the default. */

    /* Either may be NULL. They run on the caller's thread, and `path` lasts only for the call. */

    /* Before each file is opened, so also for one that is missing. A path may come repeatedly. */
    void (*opening)(void *context, const char *path);
    /* As a file is read: for OBJ after every mebibyte, and for other formats at least once. */
    void (*progress)(void *context, const char *path, uint64_t done_bytes, uint64_t total_bytes);
    void *context;

    /* Converts mesh files to that engine's own axes and unit. For a mesh file, `up` is then the
     * file's. */
    sl_engine engine;
} sl_read_options;

/* Reads the file by its extension, in any letter case. "FILE.pk3:MAP" is a map in an archive.
 * `options` may be NULL. The scene is validated when a world is built from it. */
SL_API sl_status sl_scene_read(const char *path, const sl_read_options *options, sl_scene **scene,
                               sl_error *error);

/* Frees a scene that sl_scene_read gave. Accepts NULL. */
SL_API void sl_scene_destroy(sl_scene *scene);

typedef struct sl_write_options {
    bool overwrite; /* Otherwise a file that exists is an error. */
    bool flatten;   /* Write shared meshes and height fields into the one OBJ file. */
} sl_write_options;

/* Writes "NAME.obj", in the world's coordinates and with roles in the names, and beside it the
 * world file "NAME.json" for the rest. Reading the latter gives the same answers and indices,
 * except that FF7's rules and native tfrags are left out, and only their triangles written.
 *
 * If the scene's objects point to the same meshes so often that a world would share them, each
 * such mesh is written once, as "NAME-N.obj", with tables of its placements, "NAME-N.csv". Those
 * objects then come after the others, mesh by mesh. Height fields with more than
 * SL_MAX_COPIED_TRIANGLES in all are written as height maps, and come just before those.
 *
 * The scene must be one that sl_world_create accepts. `options` may be NULL. A failure leaves any
 * earlier files as they were. */
SL_API sl_status sl_scene_write(const sl_scene *scene, const char *obj_path,
                                const sl_write_options *options, sl_error *error);

#endif
