/* What the parts of the world file's reader share. docs/worlds.md describes the format. */
#ifndef SL_WORLD_FILE_H
#define SL_WORLD_FILE_H

#include "common/json.h"
#include "math/placement.h"

#define SL_PLACEMENT_KEYS "position yaw_degrees quaternion scale matrix"
#define SL_PART_KEYS "name system " SL_PLACEMENT_KEYS
#define SL_OBJECT_KEYS                                                                             \
    "role blocks_sight blocks_movement ground hidden unclustered movable two_sided "               \
    "blocks_sight_by_layer translucent opaque indoors translucent_faces ground_of layers surface " \
    "clusters keys"
#define SL_CLUSTER_KEYS "parent_visible visible_from_parent"
#define SL_PORTAL_KEYS "door keep_winding clusters"

typedef struct sl_part_range {
    size_t first;
    size_t end;
} sl_part_range;

/* Where the parts of one entry of "files" went. */
typedef struct sl_placed_file {
    sl_part_range clusters;
    sl_part_range portals;
    sl_part_range objects;
    sl_part_range volumes; /* Apart from those that its objects become. */
    const char *prefix;
    /* With a table of placements that names any, each row's name or NULL. */
    const char *const *row_names;
    size_t row_count;
} sl_placed_file;

typedef struct sl_included_file {
    const sl_scene *scene;      /* Its objects already use the world's layers and surfaces. */
    bool follows_world;         /* Its format leaves the up axis open. */
    double metres_per_unit;     /* 0 if it declares no unit. */
    const double *upright_turn; /* These are as in its draft. */
    bool is_navmesh;
    bool is_mesh_file;
} sl_included_file;

/* Some of a mesh's triangles. They have one surface if `surfaces` is NULL. */
typedef struct sl_mesh_piece {
    const uint32_t *indices;
    const uint16_t *surfaces;
    const uint8_t *translucent;
    size_t triangle_count;
    uint16_t surface;
} sl_mesh_piece;

typedef struct sl_world_file {
    sl_draft *draft;
    bool up_stated;
    sl_engine engine;
    bool clockwise;
    sl_names systems;
    sl_names clusters; /* By system and name. */
    sl_names paths;    /* Into `included`. */
    SL_ARRAY(sl_included_file) included;
    SL_ARRAY(sl_placed_file) placed;
    size_t edits_left;

    double metres_per_unit;   /* 0 until a file declares its unit. */
    double first_scaled_unit; /* The same for that file, after its entry's scale. */

    sl_names pattern_lists; /* Of materials. */
    int32_t pattern_list_count;
    sl_names splits; /* By pattern list and mesh, into `pieces`. */
    SL_ARRAY(sl_mesh_piece) pieces;

    sl_names markings; /* By a list of translucent faces and a mesh, into `marks`. */
    SL_ARRAY(const uint8_t *) marks;
} sl_world_file;

/* Counts work that a short file can multiply, such as overrides times the parts that each is tried
 * on. False once there has been too much, or after any other failure. */
bool sl_spend_edits(sl_world_file *world, const sl_json *entry, size_t edits);

/* values.c: keys that many kinds of entry have. */

sl_axis sl_read_up(const sl_json *entry, sl_axis fallback);

bool sl_read_clockwise(const sl_json *entry, bool fallback);

/* Kept by the draft. Empty if the entry has none. */
const char *sl_read_name(const sl_json *entry);

/* Kept by the draft. NULL if the entry has none of the keys. */
const double *sl_read_placement(const sl_json *entry);

/* Adds the entry's "keys" to a part's. */
void sl_read_keys(const sl_json *entry, const sl_key **keys, size_t *count);

/* Quarter turns are exact, so that walls which met before still meet. */
sl_placement sl_yaw(sl_axis up, double degrees);

/* Applies `inner`, then `outer`. NULL stands for no change. */
const double *sl_compose_placements(sl_draft *draft, const double *outer, const double *inner);

/* systems.c */

void sl_read_systems(sl_world_file *world, const sl_json *root);

/* The system that a key names, or that `fallback` does if the key is absent. */
int32_t sl_find_system(sl_world_file *world, const sl_json *entry, const char *key,
                       const char *fallback);

/* The system that an entry's parts go in. */
int32_t sl_read_system_of(sl_world_file *world, const sl_json *entry);

/* include.c */

/* Reads the file whose path is under the key. Its scene is NULL after a failure. */
sl_included_file sl_include_file(sl_world_file *world, const sl_json *entry, const char *key);

/* units.c */

/* Call it for every file, in order, before any is placed. */
void sl_note_unit(sl_world_file *world, const sl_json *entry, sl_included_file file);

/* The placement that scales one of the entry's files to the world's unit. NULL if it needs none. */
const double *sl_unit_conversion(sl_world_file *world, const sl_json *entry, sl_included_file file);

/* materials.c */

/* The materials that an entry's overrides name. */
typedef struct sl_materials {
    bool *chosen; /* By surface. NULL if no override names any. */
    int32_t pattern_list;
} sl_materials;

sl_materials sl_choose_materials(sl_world_file *world, const sl_json *entry, const sl_scene *scene);

/* Adds the faces of other materials as one object, and then an object for each chosen material. */
void sl_add_by_material(sl_world_file *world, const sl_materials *materials, sl_object object);

/* placements.c */

typedef struct sl_placement_row {
    sl_placement placement;
    const char *name; /* Or NULL. */
    size_t line;
} sl_placement_row;

typedef SL_ARRAY(sl_placement_row) sl_placement_rows;

/* Reads the table that the entry names. The caller frees the rows. */
sl_placement_rows sl_read_placement_table(const sl_json *entry, const char **name);

/* Names parts after their rows, once overrides have found them by the names in their file.
 * `of_meshes` are the volumes that the file's objects have become. */
void sl_name_placed_rows(sl_world_file *world, const sl_placed_file *placed,
                         sl_part_range of_meshes);

/* files.c */

/* Gives the world its first file's up axis, unless one is stated. */
void sl_adopt_first_axis(sl_world_file *world, const sl_json *root);

/* Reads an entry's files, and notes their units. */
void sl_read_files_of(sl_world_file *world, const sl_json *entry);

void sl_place_file(sl_world_file *world, const sl_json *entry);

/* properties.c: each applies the keys that the entry has. Name the clusters first. */

void sl_name_clusters(sl_world_file *world, sl_part_range range);
void sl_edit_object(sl_world_file *world, const sl_json *entry, sl_object *object);
void sl_edit_cluster(const sl_json *entry, sl_cluster *cluster);
void sl_edit_portal(sl_world_file *world, const sl_json *entry, sl_portal *portal);

/* overrides.c */

/* Puts clusters in the systems that overrides name, as must be done before they are named. */
void sl_move_clusters(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed);

/* Applies a file entry's own object keys, and then its overrides. */
void sl_edit_file(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed);

/* parts.c: what the world file spells out itself. */

/* Like sl_read_system_of, but refuses the outdoors. */
int32_t sl_read_indoor_system(sl_world_file *world, const sl_json *entry);

void sl_read_planes(const sl_json *entry, sl_cluster *cluster);

sl_mesh sl_box_mesh(sl_draft *draft, sl_box box);

sl_mesh sl_read_box_or_mesh(const sl_world_file *world, const sl_json *entry);

void sl_read_cluster(sl_world_file *world, const sl_json *entry);
void sl_read_portal(sl_world_file *world, const sl_json *entry);
void sl_read_object(sl_world_file *world, const sl_json *entry);

/* volumes.c */

void sl_read_volume(sl_world_file *world, const sl_json *entry);
void sl_read_sea(sl_world_file *world, const sl_json *root);

/* `of_meshes` are the volumes that the file's objects have become. */
void sl_override_volumes(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed,
                         sl_part_range of_meshes);

/* billboards.c */

void sl_read_billboard_set(sl_world_file *world, const sl_json *entry);

#endif
