/* What the parts of the world file's reader share. docs/worlds.md describes the format. */
#ifndef SL_WORLD_FILE_H
#define SL_WORLD_FILE_H

#include "json.h"
#include "placement.h"

#define SL_PLACEMENT_KEYS "position yaw_degrees quaternion scale matrix"
#define SL_OBJECT_KEYS                                                                             \
    "role blocks_sight blocks_movement ground hidden unclustered movable two_sided "               \
    "blocks_sight_by_layer ground_of layers surface clusters"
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
    const char *prefix;
} sl_placed_file;

typedef struct sl_included_file {
    const sl_scene *scene; /* Its objects already use the world's layers and surfaces. */
    bool follows_world;    /* Its format leaves the up axis open. */
} sl_included_file;

typedef struct sl_world_file {
    sl_draft *draft;
    bool up_stated;
    bool clockwise;
    sl_names systems;
    sl_names clusters; /* By system and name. */
    sl_names paths;    /* Into `included`. */
    SL_ARRAY(sl_included_file) included;
    SL_ARRAY(sl_placed_file) placed;
    size_t edits_left;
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

/* files.c */

/* Gives the world its first file's up axis, unless one is stated. */
void sl_adopt_first_axis(sl_world_file *world, const sl_json *root);

void sl_place_file(sl_world_file *world, const sl_json *entry);

/* properties.c: each applies the keys that the entry has. Name the clusters first. */

void sl_name_clusters(sl_world_file *world);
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

void sl_read_cluster(sl_world_file *world, const sl_json *entry);
void sl_read_portal(sl_world_file *world, const sl_json *entry);
void sl_read_object(sl_world_file *world, const sl_json *entry);

/* billboards.c */

void sl_read_billboard_set(sl_world_file *world, const sl_json *entry);

#endif
