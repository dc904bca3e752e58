/* What the parts of the writer share. */
#ifndef SL_EXPORT_H
#define SL_EXPORT_H

#include "common/faces.h"
#include "common/placed.h"
#include "common/roles.h"

#include <jansson.h>

enum {
    SL_MAX_EXPORT_ENTRIES =
        (1 << 16) - 1 /* With the main OBJ file, as many as a world file may list. */
};

typedef struct sl_output {
    const char *path;
    const char *temporary_path;
} sl_output;

/* A part goes by a label in both files. It is unique among its kind, survives Blender, and has
 * nothing in it that an OBJ file, a role or a pattern would give a meaning to. */
typedef struct sl_export {
    const sl_scene *scene;
    sl_draft *draft; /* Holds the labels and the first failure. */
    bool overwrite;
    SL_ARRAY(sl_output) outputs;
    FILE *obj;
    json_t *overrides;
    size_t key_bytes; /* Of the text of the keys so far, counting each part that repeats them. */
    bool has_walk_meshes;
    bool has_parts; /* In the main OBJ file. */

    /* By object. Both are NULL if every object is written where it stands. */
    const int32_t *originals;
    bool *is_shared;
    json_t *tables; /* The world file's entries for those, and for height maps. */

    const char **systems;
    const char **clusters;
    const char **portals;
    const char **objects;
    const char **billboard_sets;
    const char **surfaces;
    size_t surface_count;
    const char *layers[SL_LAYER_COUNT]; /* NULL after the last that is named or used. */

    SL_ARRAY(uint32_t) numbers; /* In the file, of the current mesh's vertices. 0: not written. */
    uint32_t vertex_count;
    uint8_t *surface_uses; /* By surface, for the current object. Zeros between objects. */
} sl_export;

/* height_fields.c */

/* The same scene, with meshes in place of those that go in the OBJ file. It lasts as long as the
 * draft. */
sl_scene sl_expand_height_fields(sl_draft *draft, const sl_scene *scene, bool flatten);

/* Writes those that are left. */
void sl_export_height_fields(sl_export *export);

/* export.c */

/* Opens a file beside the main one. Its name has the same stem, the number unless that is 0, and
 * the extension. NULL after any failure. */
FILE *sl_export_open(sl_export *export, size_t number, const char *extension, const char **name);

/* Takes the file that was opened last, or NULL. */
void sl_export_close(sl_export *export, FILE *file);

void sl_export_begin_obj(sl_export *export);

/* copies.c */

void sl_export_find_copies(sl_export *export);
void sl_export_copies(sl_export *export);

/* labels.c */

void sl_export_label(sl_export *export);

/* meshes.c: each writes one part to the OBJ file, and adds its override. */

void sl_export_cluster(sl_export *export, size_t index);
void sl_export_portal(sl_export *export, size_t index);
void sl_export_object(sl_export *export, size_t index);

/* Writes the object's mesh as a solid, in its own space. */
void sl_export_shared_mesh(sl_export *export, const char *label, const sl_object *object);

sl_role sl_export_role_of(const sl_object *object);

/* world_file.c: each adds what differs from the part that the OBJ file alone would give. */

void sl_override_cluster(sl_export *export, size_t index, sl_role role, const sl_plane *planes,
                         size_t plane_count);
void sl_override_portal(sl_export *export, size_t index, sl_role role);
void sl_override_object(sl_export *export, size_t index, sl_role role);

/* Adds an entry that places the mesh by the table, with the properties of one of its objects. */
void sl_export_table_entry(sl_export *export, size_t index, const char *mesh_file,
                           const char *table);

/* Adds an entry for an object that is a height field, from the keys that name its files. */
void sl_export_height_map_entry(sl_export *export, size_t index, json_t *files);

void sl_export_world_file(sl_export *export, FILE *file, const char *obj_name);

/* Fails the export if the world file, at this size, could not be read again. */
void sl_export_check_size(const sl_export *export, size_t bytes);

/* Writes the text and then the value, which it takes over. */
void sl_export_value(const sl_export *export, FILE *file, const char *text, json_t *value);

/* volumes.c */

/* NULL when memory ran out. */
json_t *sl_export_keys(sl_export *export, const sl_key *keys, size_t count);

void sl_export_volumes(sl_export *export, FILE *file);

/* hull.c */

/* Adds the faces of the volume behind the planes. Returns whether reading those would give the
 * same volume, as it does not if the corners were rounded or it is too thin. */
bool sl_hull_faces(sl_error *error, sl_vertices *vertices, sl_faces *faces, const sl_plane *planes,
                   size_t count, double tolerance);

#endif
