/* One tile of a Detour navigation mesh, as dtCreateNavMeshData lays it out. */
#ifndef SL_DETOUR_TILE_H
#define SL_DETOUR_TILE_H

#include "common/cursor.h"
#include "common/draft.h"

#include <string.h>

/* Magic numbers are little-endian words, so in a file their letters are reversed. */
#define SL_DETOUR_TILE_MAGIC "VAND"

enum {
    SL_DETOUR_MAX_FILE_MEBIBYTES = 2048
};

/* Whether the file has these four bytes, that far past the cursor. */
static inline bool sl_detour_has_magic(const sl_cursor *cursor, size_t ahead, const char *magic) {
    return cursor->size - cursor->offset >= ahead + 4 &&
           memcmp(cursor->data + cursor->offset + ahead, magic, 4) == 0;
}

/* Adds the tile in the next `size` bytes as a walk mesh. `up` is that of the coordinates that its
 * game uses: with Z, the game's (x, y, z) is Detour's (z, x, y), as in World of Warcraft. */
void sl_detour_add_tile(sl_draft *draft, sl_cursor *cursor, size_t size, sl_axis up);

#endif
