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
    RAW_LIQUID = 0x38,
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

/* Whether the point is in a brush of the world that has no contents. */
bool raw_map_in_passable_brush(const raw_map *map, const float point[3]);

/* The fraction at which the segment first enters a brush of the world that has any of the
 * contents, with the brush's sides moved outward by `growth`. Infinite if it enters none. */
double raw_map_trace(const raw_map *map, const float from[3], const float to[3], int32_t contents,
                     double growth);

/* The same for a box about the segment, as the game traces one: each side of a brush, with the
 * compiler's bevels among them, is moved out by the box's reach. The box is min and then max. */
double raw_map_trace_box(const raw_map *map, const float from[3], const float to[3],
                         const float box[6], int32_t contents, double growth);

/* Whether the box, at that point, truly overlaps such a brush. The trace can stop short of a
 * slanted edge, since the compiler does not add every bevel. */
bool raw_map_box_overlaps(const raw_map *map, const float point[3], const float box[6],
                          int32_t contents, double growth);

/* Whether the point is within the box of some patch's control points. */
bool raw_map_near_patch(const raw_map *map, const float point[3]);

#endif
