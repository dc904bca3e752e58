/* A Quake 3 map used as the game uses it, with no polygons: an oracle for the reader.
 * It trusts the file, and needs a little-endian machine. */
#ifndef TEST_RAW_MAP_H
#define TEST_RAW_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The lumps that hold cells and collision geometry. */
enum {
    ENTITIES,
    SHADERS,
    PLANES,
    NODES,
    LEAVES,
    MODELS = 7,
    BRUSHES,
    SIDES,
    VERTICES,
    FACES = 13,
    LUMP_COUNT = 17
};

enum {
    RAW_SOLID = 0x1,
    RAW_PLAYER_CLIP = 0x10000
};

typedef struct raw_map {
    uint8_t *data; /* From malloc. */
    size_t size;
} raw_map;

raw_map raw_map_read(const char *path);

size_t raw_map_solid_brushes(const raw_map *map);

/* The cluster number of the leaf that holds the point. */
int32_t raw_map_locate(const raw_map *map, const float point[3]);

/* The fraction at which the segment first enters a brush of the world that has any of the
 * contents, with the brush's sides moved outward by `growth`. Infinite if it enters none. */
double raw_map_trace(const raw_map *map, const float from[3], const float to[3], int32_t contents,
                     double growth);

/* Whether the point is within the box of some patch's control points. */
bool raw_map_near_patch(const raw_map *map, const float point[3]);

#endif
