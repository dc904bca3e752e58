/* A tfrag's geometry: five lists of commands for the PS2's VIF, the unit that unpacks data for its
 * vector unit. The game draws with them; this only collects what they unpack. */
#ifndef SL_TFRAG_LISTS_H
#define SL_TFRAG_LISTS_H

#include "common/cursor.h"

#include <sightline/clip.h>

enum {
    SL_TFRAG_LISTS = 5,
    SL_TFRAG_RAW_UNITS = 1024, /* In a world unit. */
    /* One command unpacks at most 256 elements. Three lists have positions, and a LOD's indices are
     * four to an element. */
    SL_TFRAG_MAX_POSITIONS = 3 * 256,
    SL_TFRAG_MAX_INDICES = 4 * 256,
};

/* Reads one tfrag's fields from anywhere in the block. After a failure every field is zero. */
typedef struct sl_tfrag_reader {
    sl_cursor cursor;
    size_t tfrag;
} sl_tfrag_reader;

__attribute__((format(printf, 3, 4))) void sl_tfrag_fail(sl_tfrag_reader *reader, uint64_t offset,
                                                         const char *format, ...);

/* Moves the cursor to a part, or fails if that does not lie in the block. */
bool sl_tfrag_seek(sl_tfrag_reader *reader, uint64_t offset, uint64_t bytes, const char *part);

typedef struct sl_tfrag_mesh {
    size_t position_count;
    float positions[SL_TFRAG_MAX_POSITIONS][3]; /* In world units. */
    size_t triangle_counts[SL_LOD_COUNT];
    uint32_t triangles[SL_LOD_COUNT][SL_TFRAG_MAX_INDICES][3];
} sl_tfrag_mesh;

/* List i runs from bounds[i] up to bounds[i + 1]. */
void sl_tfrag_read_lists(sl_tfrag_reader *reader, const uint64_t bounds[SL_TFRAG_LISTS + 1],
                         sl_tfrag_mesh *mesh);

#endif
