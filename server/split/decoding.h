/* Decoding a large request over several turns.
 *
 * Nearly all of the time goes into copying its long columns. So protobuf-c gets the message with a
 * short stand-in for each of those, and they are copied in afterwards, a little at a time. */
#ifndef SL_DECODING_H
#define SL_DECODING_H

#include "message.h"

typedef struct sl_late_column {
    size_t offset; /* In the message's bytes. */
    size_t bytes;
    uint8_t *target;
} sl_late_column;

/* What remains to be copied. Zeros are nothing. */
typedef struct sl_decoding {
    sl_late_column *columns;
    size_t count;
} sl_decoding;

/* As sl_message_decode into an empty arena, but the contents of long columns may yet be missing. */
sl_status sl_decoding_begin(const uint8_t *bytes, size_t size, sl_arena *arena,
                            ProtobufCMessage **request, sl_decoding *decoding, sl_error *error);

/* Copies at most that much from the same bytes, which may have moved. */
void sl_decoding_continue(sl_decoding *decoding, const uint8_t *bytes, size_t most_bytes);

#endif
