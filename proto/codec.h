/* Between the public structs and the schema's messages, by the generated tables.
 *
 * Columns are never copied: the output points into the input. Reading a message checks the length
 * of every column, and a result's against the query that it answers. The values of a query's
 * options are left for the core to judge. */
#ifndef SL_CODEC_H
#define SL_CODEC_H

#include <sightline.layouts.h>
#include <sightline.operations.h>

/* NULL if there is none of that number. */
static inline const sl_operation *sl_operation_find(unsigned number) {
    return number < sizeof sl_operations / sizeof(const sl_operation *) ? sl_operations[number]
                                                                        : NULL;
}

/* codec/to_wire.c and codec/from_wire.c. What they make lives in the arena. */

sl_status sl_query_to_wire(const sl_operation *operation, const void *query, sl_arena *arena,
                           ProtobufCMessage **wire, sl_error *error);
sl_status sl_query_from_wire(const sl_operation *operation, const ProtobufCMessage *wire,
                             sl_arena *arena, void *query, sl_error *error);
sl_status sl_result_to_wire(const sl_operation *operation, const void *result, sl_arena *arena,
                            ProtobufCMessage **wire, sl_error *error);
/* The codec must have the query and the reply's world hash. */
sl_status sl_result_from_wire(const sl_operation *operation, const ProtobufCMessage *wire,
                              void *result, sl_codec codec);

/* For handwritten codecs: the fields that are in the table, and not @custom. The message must begin
 * with its defaults, and the struct with zeros, but for a number of items that is already known. */
sl_status sl_fields_to_wire(const sl_layout *layout, const void *value, ProtobufCMessage *wire,
                            sl_codec codec);
sl_status sl_fields_from_wire(const sl_layout *layout, const ProtobufCMessage *wire, void *value,
                              sl_codec codec);

/* Text in a request is compiled as bytes. NULL gives an empty text. */
ProtobufCBinaryData sl_text_to_wire(const char *text);

/* Refuses a NUL. The message and the field's name are for the error. */
sl_status sl_text_from_wire(const ProtobufCMessage *message, const char *name,
                            ProtobufCBinaryData wire, const char **text, sl_codec codec);

/* codec/columns.c */

/* Values of equal size keep their bits. Otherwise they are unsigned, and one that is too large for
 * the target becomes the largest that fits. */
void sl_copy_number(void *target, size_t target_bytes, const void *source, size_t source_bytes);

/* codec/slices.c */

/* The entries of its @counted fields. */
size_t sl_counted_entries(const sl_layout *layout, const void *value);

/* The size of its columns. */
size_t sl_column_bytes(const sl_layout *layout, const void *value);

/* Makes the query for `count` of a query's items, whose columns point into the whole one's. False
 * if a list that should have an entry for each item has another length. */
bool sl_query_slice(const sl_layout *layout, const void *whole, size_t first, size_t count,
                    void *slice);

/* Puts the results of consecutive slices end to end, in the arena. So with one part, it makes a
 * copy that outlives the scratch. False when the arena fails. */
bool sl_result_join(const sl_layout *layout, const void *const *parts, size_t part_count,
                    sl_arena *arena, void *whole);

#endif
