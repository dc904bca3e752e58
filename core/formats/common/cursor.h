/* Reads little-endian fields from bytes in memory. After a failure every field is zero. */
#ifndef SL_CURSOR_H
#define SL_CURSOR_H

#include "report.h"
#include "vec3.h"

typedef struct sl_cursor {
    const uint8_t *data;
    size_t size;
    const char *source;
    sl_error *error;
    size_t offset;
    size_t field_offset; /* Where the last field began, for messages. */
} sl_cursor;

/* Reports a failure at the last field. */
__attribute__((format(printf, 3, 4))) void sl_cursor_fail(const sl_cursor *cursor, sl_status status,
                                                          const char *format, ...);

/* Steps over bytes and returns them, or NULL if the file ends first. */
const uint8_t *sl_cursor_take(sl_cursor *cursor, uint64_t bytes);

uint8_t sl_cursor_u8(sl_cursor *cursor);
uint16_t sl_cursor_u16(sl_cursor *cursor);
uint32_t sl_cursor_u32(sl_cursor *cursor);
int32_t sl_cursor_i32(sl_cursor *cursor);
uint64_t sl_cursor_u64(sl_cursor *cursor);

/* These refuse numbers that are not finite. */
float sl_cursor_f32(sl_cursor *cursor);
sl_vec3 sl_cursor_vec3(sl_cursor *cursor);

/* A 32-bit count of items that follow, each of at least `item_bytes`. It is refused if the rest
 * of the file is too short for them, so it is safe to allocate by. */
size_t sl_cursor_count(sl_cursor *cursor, size_t item_bytes);

#endif
