/* Keeping the results of slices, and joining them into the result of the whole.
 *
 * This suits any result made of columns, `bytes` and messages of the same kind. Columns are put end
 * to end, except that one named first_* holds offsets, which are carried on from piece to piece. */
#ifndef SL_PIECES_H
#define SL_PIECES_H

#include "message.h"

typedef struct sl_piece sl_piece;

/* A copy of a slice's result, to be freed. NULL when memory ran out. */
sl_piece *sl_piece_create(const ProtobufCMessage *result);

/* The size of its columns. */
size_t sl_piece_bytes(const sl_piece *piece);

/* Uses up the pieces, of which there is at least one, but does not free them. The result lives in
 * the arena. NULL if that fails. */
ProtobufCMessage *sl_pieces_join(sl_piece *const *pieces, size_t count, sl_arena *arena);

#endif
