/* From structs to messages. */
#include "columns.h"

#include <string.h>

ProtobufCBinaryData sl_text_to_wire(const char *text) {
    return sl_byte_column((const uint8_t *)text, text ? strlen(text) : 0);
}

static sl_status make_message(const sl_layout *layout, const void *value, ProtobufCMessage **wire,
                              sl_codec codec) {
    size_t bytes = layout->empty->descriptor->sizeof_message;
    *wire = sl_arena_allocate(codec.arena, 1, bytes);
    if (!*wire) {
        return sl_codec_refuse_memory(codec);
    }
    memcpy(*wire, layout->empty, bytes);
    return layout->to_wire ? layout->to_wire(value, *wire, codec)
                           : sl_fields_to_wire(layout, value, *wire, codec);
}

/* A query leaves out a part that says nothing. Clients count on every part of a result. */
static sl_status put_message(const sl_layout *layout, const void *value, ProtobufCMessage **wire,
                             sl_codec codec) {
    static const unsigned char zeros[sizeof(sl_any_query)];
    bool is_left_out =
        !codec.is_reply && layout->is_flat && memcmp(value, zeros, layout->bytes) == 0;
    return is_left_out ? SL_OK : make_message(layout, value, wire, codec);
}

static sl_status convert_texts(const char *name, sl_field_values *values, sl_codec codec) {
    const char *const *texts = values->items;
    ProtobufCBinaryData *converted =
        sl_arena_allocate(codec.arena, values->count, sizeof *converted);
    if (!converted) {
        return sl_codec_refuse_memory(codec);
    }
    for (size_t i = 0; i < values->count; i++) {
        if (!texts[i]) {
            return SL_FAIL(codec.error, SL_INVALID, "name %zu of %s is NULL", i, name);
        }
        converted[i] = sl_text_to_wire(texts[i]);
    }
    values->items = converted;
    return SL_OK;
}

static sl_status put_array(const sl_field *field, const ProtobufCFieldDescriptor *descriptor,
                           const void *value, ProtobufCMessage *wire, sl_codec codec) {
    const char *name = codec.name ? codec.name : descriptor->name;
    sl_field_values values = {(void *)sl_field_array(field, value),
                              sl_field_length(field, value, codec.items)};
    if (!codec.is_reply && !field->optional) {
        SL_TRY(sl_column_check_given(name, values.items,
                                     sl_field_entries(field, value, codec.items), codec.error));
    }
    if (values.items && values.count > 0) {
        SL_TRY(field->kind == SL_FIELD_TEXTS ? convert_texts(name, &values, codec) : SL_OK);
        sl_message_set_column(wire, descriptor, values);
    }
    return SL_OK;
}

static sl_status put_field(const sl_field *field, const ProtobufCFieldDescriptor *descriptor,
                           const void *value, ProtobufCMessage *wire, sl_codec codec) {
    const void *member = sl_member(value, field->offset);
    void *target = sl_member(wire, descriptor->offset);
    switch (field->kind) {
    case SL_FIELD_ITEM_COUNT:
    case SL_FIELD_SCALAR:
        sl_copy_number(target, sl_wire_number_bytes(descriptor), member, field->bytes);
        return field->kind == SL_FIELD_ITEM_COUNT
                   ? sl_column_check_given(codec.name ? codec.name : "count", value, codec.items,
                                           codec.error)
                   : SL_OK;
    case SL_FIELD_OPTIONAL:
        if (*(const bool *)member) {
            *(uint32_t *)sl_member(wire, descriptor->quantifier_offset) = descriptor->id;
            memcpy(target, sl_member(member, SL_OPTIONAL_VALUE_OFFSET), SL_OPTIONAL_VALUE_BYTES);
        }
        return SL_OK;
    case SL_FIELD_TEXT:
        *(ProtobufCBinaryData *)target = sl_text_to_wire(*(const char *const *)member);
        return SL_OK;
    case SL_FIELD_MESSAGE:
        codec.name = descriptor->name;
        return put_message(field->layout, member, target, codec);
    default:
        return put_array(field, descriptor, value, wire, codec);
    }
}

sl_status sl_fields_to_wire(const sl_layout *layout, const void *value, ProtobufCMessage *wire,
                            sl_codec codec) {
    codec.items = sl_layout_items(layout, value, codec.items);
    SL_FOR_EACH_FIELD(field, layout) {
        if (!field->custom) {
            SL_TRY(put_field(field, sl_field_descriptor(layout, field), value, wire, codec));
        }
    }
    return SL_OK;
}

sl_status sl_query_to_wire(const sl_operation *operation, const void *query, sl_arena *arena,
                           ProtobufCMessage **wire, sl_error *error) {
    return make_message(operation->query, query, wire, (sl_codec){.arena = arena, .error = error});
}

sl_status sl_result_to_wire(const sl_operation *operation, const void *result, sl_arena *arena,
                            ProtobufCMessage **wire, sl_error *error) {
    return make_message(operation->result, result, wire,
                        (sl_codec){arena, error, .is_reply = true});
}
