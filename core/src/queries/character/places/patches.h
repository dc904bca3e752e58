/* The ground in a square, as convex polygons within each of which a walker can go anywhere. They
 * are what is left of each walkable face once all that is in the way has been cut out. A face is
 * cut when it is first asked for, and one with much on it is first halved into smaller patches. */
#ifndef SL_QUERIES_CHARACTER_PLACES_PATCHES_H
#define SL_QUERIES_CHARACTER_PLACES_PATCHES_H

#include "base/hash_table.h"
#include "queries/character/cutting.h"
#include "queries/character/places/room.h"

/* In plan, and anticlockwise. */
typedef struct sl_free_polygon {
    sl_corner_run corners;
    sl_box box;
    sl_face face;
    uint32_t flags;
    /* With the face, it orders polygons alike however they were come upon. */
    uint32_t patch_path, number;
    bool is_reached;
} sl_free_polygon;

typedef enum sl_patch_state {
    SL_PATCH_UNCUT,
    SL_PATCH_HALVED,
    SL_PATCH_CUT,
} sl_patch_state;

typedef struct sl_patch {
    sl_corner_run corners;
    sl_box box;
    sl_face face;
    uint32_t flags;
    uint32_t path; /* 1 for a whole face, and then a bit for each halving. */
    sl_patch_state state;
    uint32_t first, count; /* Its two halves, or its polygons. */
    int32_t next;          /* Another face's whole patch with the same hash, or SL_NONE. */
} sl_patch;

typedef SL_ARRAY(sl_corner_run) sl_corner_runs;
typedef SL_ARRAY(uint32_t) sl_polygon_indices;

/* Memory that is kept between calls. Filled with zeros, it is empty. */
typedef struct sl_patch_memory {
    sl_hash_table by_face;
    SL_ARRAY(sl_patch) patches;
    SL_ARRAY(sl_free_polygon) polygons;
    sl_corners corners;
    sl_room_faces faces;
    sl_corners part_corners; /* These three are for the patch that is being cut. */
    sl_corner_runs parts, next_parts;
    sl_polygon_indices found_patches;
} sl_patch_memory;

void sl_patch_memory_free(sl_patch_memory *memory);

typedef struct sl_patches {
    sl_walker *walker;
    sl_patch_memory *memory;
    sl_vec3 center; /* Of the square, in plan. */
    double half_side;
} sl_patches;

/* Forgets all the polygons. */
void sl_patches_clear(sl_patches *patches);

/* Lists the polygons that touch a box and have not been reached. */
void sl_patches_find(sl_patches *patches, sl_box box, sl_polygon_indices *found);

/* The polygon that holds a point of a face, or SL_NONE. It overwrites the spare list. */
int32_t sl_patches_locate(sl_patches *patches, sl_face face, sl_vec3 point,
                          sl_polygon_indices *spare);

#endif
