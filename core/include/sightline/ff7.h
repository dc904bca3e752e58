/* Final Fantasy VII's world maps and fields, where ground and walk follow the PlayStation game.
 *
 * Coordinates are rounded down to whole units to find a triangle and its height. Only the file's
 * own triangles count, not movers or doors. */
#ifndef SIGHTLINE_FF7_H
#define SIGHTLINE_FF7_H

#include <sightline/base.h>

typedef enum sl_ff7_kind {
    SL_FF7_NONE = 0,
    SL_FF7_WM0 = 1,   /* The surface: 36 by 28 chunks from the origin. Y is up. */
    SL_FF7_WM2 = 2,   /* The sea floor: 12 by 16 chunks from x 98304, z 65536. */
    SL_FF7_WM3 = 3,   /* The snow field: 8 by 8 chunks from the origin. */
    SL_FF7_FIELD = 4, /* Z is up. */
} sl_ff7_kind;

enum {
    SL_FF7_CHUNK_SIZE = 8192,
    SL_FF7_MAX_CHUNK_TRIANGLES = 1024, /* The game has room for fewer than 400. */
    SL_FF7_MAX_FIELD_TRIANGLES = 32768,
};

/* What the game's rules need besides a scene's triangles.
 *
 * On a world map the scene's first objects are the chunks, row by row from the least z. In a field
 * the first object is the walkmesh. Their meshes are `clockwise`, with the corners in the file's
 * order and at whole coordinates. */
typedef struct sl_ff7_scene {
    sl_ff7_kind kind;
    /* A world map has the game's terrain word for each triangle of the chunks: the type in bits 0
     * to 4, the script in 5 to 7, the region in 9 to 13 and chocobo tracks in 15. */
    const uint32_t *terrains;
    size_t terrain_count;
    /* A field has three for each triangle: the neighbour across each edge, or negative for a wall.
     */
    const int32_t *links;
    size_t link_count;
} sl_ff7_scene;

/* Part of a ground, walk or snap query. In other worlds, any but `plain` is SL_INVALID. */
typedef struct sl_ff7_options {
    /* Who moves on a world map, which decides what is walkable: "on-foot", "gold-chocobo", "buggy"
     * and so on. An unknown name is SL_NOT_FOUND, and the message lists them. NULL or empty: every
     * terrain is walkable. */
    const char *model;
    bool getting_off;     /* The model's rules for the step on which its rider gets off. */
    bool on_bridge;       /* Apply the bridge rule, even if no memory or start says so. */
    bool skip_degenerate; /* Leave out triangles that are a line or a point from above. */
    bool wide_fans;       /* A walk turns by 320 of 4096 between candidates, not 160. */
    bool plain;           /* Treat the triangles as those of any other world. */
    /* A walk longer than this is cut into equal frames. 0 means 256 on a map and 8 in a field. */
    float stride;
} sl_ff7_options;

/* Locks a field's triangles in an instance, as the game's scripts do. One in both lists ends up
 * locked. An unknown triangle is SL_NOT_FOUND, and a world that is no field is SL_INVALID. */
typedef struct sl_locks_update {
    const int32_t *unlock;
    size_t unlock_count;
    const int32_t *lock;
    size_t lock_count;
} sl_locks_update;

typedef struct sl_locks_result {
    size_t count;
    const int32_t *triangles; /* Those that are locked, ascending. */
} sl_locks_result;

#endif
