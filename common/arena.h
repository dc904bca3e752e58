/* Capped memory for one decoded message, released all at once.
 *
 * protobuf-c can ask for fifty times a message's size, and copies quadratically when it merges.
 * Counting every byte ever asked for bounds both its memory and its time. */
#ifndef SL_ARENA_H
#define SL_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* Zeros with a limit make an empty arena. */
typedef struct sl_arena {
    size_t limit_bytes;
    size_t used_bytes;
    bool over_limit; /* Why an allocation has failed since the last reset. */
    bool out_of_memory;
    struct sl_arena_chunk *chunks;
    size_t expected_bytes; /* The least size of a new chunk. A reset sets it from what was used. */
} sl_arena;

/* Aligned to 8 bytes and not cleared. NULL on failure, and never for a count of zero. */
void *sl_arena_allocate(sl_arena *arena, size_t count, size_t item_bytes);

/* A copy of that many bytes, ended by a NUL. NULL on failure. */
char *sl_arena_copy_text(sl_arena *arena, const char *text, size_t length);

/* Ends every allocation but keeps memory, so that a run of like messages stops allocating. */
void sl_arena_reset(sl_arena *arena);

/* Leaves it empty and usable. */
void sl_arena_free(sl_arena *arena);

#endif
