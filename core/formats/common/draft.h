/* A scene in the making, which owns everything that the scene points at.
 *
 * Readers only describe. Whether a cluster is convex or a portal flat is for the core to say. */
#ifndef SL_DRAFT_H
#define SL_DRAFT_H

#include "names.h"
#include "pool.h"

#include <sightline/formats.h>

/* The layer and the surface of whatever names none. */
#define SL_DEFAULT_NAME "default"

/* What came of adding a JSON object's members to a part's keys. */
typedef struct sl_edited_keys {
    struct json_t *members; /* Retained, so that no other takes its address. */
    sl_keys result;
} sl_edited_keys;

typedef struct sl_draft {
    sl_scene scene; /* First, so that a scene leads back to its draft. */
    sl_error error; /* The first failure. */

    const char *path; /* To open. Messages use scene.source. */
    sl_read_options options;
    const struct sl_height_map *height_map; /* While one is read. */
    int story_state;                        /* Of an FF7 world map. */

    SL_ARRAY(sl_system) systems;
    SL_ARRAY(sl_cluster) clusters;
    SL_ARRAY(sl_portal) portals;
    SL_ARRAY(sl_object) objects;
    SL_ARRAY(sl_volume) volumes;
    SL_ARRAY(sl_tfrag_block) tfrag_blocks;
    SL_ARRAY(sl_billboard_set) billboard_sets;
    SL_ARRAY(const char *) surface_names;
    SL_ARRAY(const char *) warnings;
    sl_names surfaces;
    size_t key_bytes;
    sl_names key_edits; /* By the addresses of the members and the keys, into `edited_keys`. */
    SL_ARRAY(sl_edited_keys) edited_keys;
    size_t volume_triangle_count;
    double metres_per_unit;     /* 0 if the file declares no unit. */
    bool has_mesh_files;        /* So its axes and winding may have been misread. */
    const double *upright_turn; /* What made Y of an up axis that no world can have, or NULL. */
    bool is_navmesh;            /* Which way is up is certain, so a stated up axis turns it. */
    bool is_export;             /* Sightline wrote the file, so no role in it is an accident. */
    size_t named_porch_count;

    sl_pool pool;
    SL_ARRAY(void *) kept;
    struct sl_draft *next; /* Drafts whose meshes this one borrows. They are freed with it. */
} sl_draft;

/* NULL when memory ran out. */
sl_draft *sl_draft_create(const char *path, const char *source, const sl_read_options *options);

void sl_draft_destroy(sl_draft *draft);

/* Points the scene at the parts that were added. */
void sl_draft_finish(sl_draft *draft);

/* These give memory that lasts as long as the draft, or NULL after reporting that it ran out. */

void *sl_draft_allocate(sl_draft *draft, size_t count, size_t item_bytes);

void *sl_draft_copy(sl_draft *draft, const void *items, size_t count, size_t item_bytes);

/* Takes over a block from malloc, which saves copying a large mesh. */
void *sl_draft_keep(sl_draft *draft, void *block);

/* Gives an empty string in place of NULL. */
__attribute__((format(printf, 2, 3))) const char *sl_draft_text(sl_draft *draft, const char *format,
                                                                ...);

/* These refuse a part that takes the scene past one of its limits. */

void sl_draft_add_system(sl_draft *draft, const sl_system *system);
void sl_draft_add_cluster(sl_draft *draft, const sl_cluster *cluster);
void sl_draft_add_portal(sl_draft *draft, const sl_portal *portal);
void sl_draft_add_object(sl_draft *draft, const sl_object *object);
void sl_draft_add_volume(sl_draft *draft, const sl_volume *volume);
void sl_draft_add_tfrag_block(sl_draft *draft, const sl_tfrag_block *block);
void sl_draft_add_billboard_set(sl_draft *draft, const sl_billboard_set *set);

/* The index of a surface, which is added if it is new. */
uint16_t sl_draft_surface(sl_draft *draft, const char *name);

/* The mask of a layer, or 0 if there is none of that name. */
uint32_t sl_draft_find_layer(const sl_draft *draft, const char *name);

/* The mask of a layer, which is added if it is new. */
uint32_t sl_draft_layer(sl_draft *draft, const char *name);

__attribute__((format(printf, 3, 4))) void sl_draft_warn(sl_draft *draft, const char *place,
                                                         const char *format, ...);

#endif
