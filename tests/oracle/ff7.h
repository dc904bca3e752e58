/* FF7's world maps and fields as the game holds and searches them, and their files. */
#ifndef ORACLE_FF7_H
#define ORACLE_FF7_H

#include "support/random.h"

#include <sightline/queries.h>

enum {
    WM0_BLOCKS = 69,
    WM2_BLOCKS = 12,
    WM3_BLOCKS = 4,
    FF7_BLOCK_BYTES = 0xB800,
    FF7_MESH_TRIANGLES = 200,
    FF7_MESH_VERTICES = 122,
};

typedef struct ff7_record {
    uint8_t corners[3];
    uint16_t terrain;
} ff7_record;

typedef struct ff7_mesh {
    int triangle_count;
    int vertex_count;
    ff7_record triangles[FF7_MESH_TRIANGLES];
    int16_t vertices[FF7_MESH_VERTICES][4];
} ff7_mesh;

typedef struct ff7_map {
    int blocks;
    int story_state;
    ff7_mesh meshes[]; /* 16 for each block, as in the file. */
} ff7_map;

/* Every mesh is empty. Release it with free. */
ff7_map *ff7_map_create(int blocks);

/* Corners are x, y, z triples within the mesh. */
void ff7_mesh_add(ff7_mesh *mesh, const int16_t corners[9], uint16_t terrain);

/* Makes the mesh as full as retail ones are: uneven ground with a few bridges and walls, 140
 * triangles in all. Each gets one of the terrain words. */
void ff7_mesh_fill(ff7_mesh *mesh, rng *random, const uint16_t *terrains, size_t terrain_count);

typedef struct ff7_slot {
    const ff7_record *triangle;
    int column, row;
} ff7_slot;

/* Zeros, with a mask and a radius, are a newcomer who takes the nearest floor. */
typedef struct ff7_entity {
    uint32_t mask;
    bool takes_lowest;
    bool keeps_to_bridges;
    bool skips_degenerate;
    int radius;
    bool stores; /* Whether it has slots. */
    ff7_slot slots[6];
    int x, y, z;
    int terrain_type; /* That it stands on. */
    int preferred_fan;
    int frames_to_wait;
    int wide_frames;
} ff7_entity;

typedef struct ff7_answer {
    sl_ground_status status;
    int height;
    int triangle; /* In its mesh. */
    int terrain;
} ff7_answer;

/* The position must be within the world. The entity's y is the reference. */
ff7_answer ff7_look_up(const ff7_map *map, ff7_entity *entity, int x, int z);

/* One frame. Returns the number of the candidate that was taken, or -1. */
int ff7_step(const ff7_map *map, ff7_entity *entity, int dx, int dz);

typedef struct ff7_field_triangle {
    int16_t corners[3][3];
    int16_t links[3];
} ff7_field_triangle;

/* Follows links to a point, and gives its height there. `locked` may be NULL. */
sl_walk_status ff7_field_place(const ff7_field_triangle *triangles, int count, const bool *locked,
                               int *triangle, int x, int y, int *height);

/* Files. The caller frees the data. */

typedef struct ff7_bytes {
    uint8_t *data;
    size_t size;
} ff7_bytes;

/* A count, then LZSS with references. */
ff7_bytes ff7_pack(ff7_bytes plain);

ff7_bytes ff7_map_file(const ff7_map *map);

/* Not yet packed. */
ff7_bytes ff7_field_content(const ff7_field_triangle *triangles, int count, bool playstation);

#endif
