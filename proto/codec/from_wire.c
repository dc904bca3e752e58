/* From messages to structs, checking every length. */
#include "columns.h"

#include <string.h>

sl_status sl_text_from_wire(const ProtobufCMessage *message, const char *name,
                            ProtobufCBinaryData wire, const char **text, sl_codec codec) {
    *text = "";
    if (wire.len == 0) {
        return SL_OK;
    }
    if (memchr(wire.data, '\0', wire.len)) {
        return SL_FAIL(codec.error, SL_INVALID, "%s.%s holds a NUL character",
                       message->descriptor->short_name, name);
    }
    const char *copy = sl_arena_copy_text(codec.arena, (const char *)wire.data, wire.len);
    if (!copy) {
        return sl_codec_refuse_memory(codec);
    }
    *text = copy;
    return SL_OK;
}

static sl_status convert_texts(const ProtobufCMessage *wire, const char *name,
                               sl_field_values *values, sl_codec codec) {
    const ProtobufCBinaryData *texts = values->items;
    const char **converted = sl_arena_allocate(codec.arena, values->count, sizeof *converted);
    if (!converted) {
        return sl_codec_refuse_memory(codec);
    }
    for (size_t i = 0; i < values->count; i++) {
        SL_TRY(sl_text_from_wire(wire, name, texts[i], &converted[i], codec));
    }
    values->items = converted;
    return SL_OK;
}

static sl_status refuse_length(const sl_layout *layout, const sl_field *field, size_t length,
                               size_t entries, sl_error *error) {
    const char *name = sl_field_descriptor(layout, field)->name;
    if (field->optional || (field->width != 1 && field->width != 3)) {
        return SL_FAIL(error, SL_INVALID,
                       "%s has %zu values, and needs %s%zu for each of %zu items", name, length,
                       field->optional ? "none or " : "", field->width, entries);
    }
    if (field->width == 1) {
        return SL_FAIL(error, SL_INVALID, "there are %zu %s for %zu %s", length, name, entries,
                       layout->items_name);
    }
    SL_TRY(field->sets_count ? sl_column_count_points(name, length, &entries, error) : SL_OK);
    return SL_FAIL(error, SL_INVALID, "%s has %zu floats, and needs three for each of %zu %s", name,
                   length, entries, layout->items_name);
}

static sl_status check_offsets(const char *name, const uint32_t *offsets, size_t run_count,
                               sl_error *error) {
    bool in_order = offsets[0] == 0;
    for (size_t i = 0; i < run_count; i++) {
        in_order &= offsets[i] <= offsets[i + 1];
    }
    return in_order
               ? SL_OK
               : SL_FAIL(error, SL_PROTOCOL, "the reply's column %s does not rise from 0", name);
}

static sl_status take_array(const sl_layout *layout, const sl_field *field,
                            const ProtobufCMessage *wire, void *value, sl_codec codec) {
    const ProtobufCFieldDescriptor *descriptor = sl_field_descriptor(layout, field);
    sl_field_values values = sl_message_column(wire, descriptor);
    bool is_offsets = field->kind == SL_FIELD_OFFSETS;
    if (field->sets_count && values.count > 0) {
        size_t *count =
            sl_size_member(value, field->per_item ? layout->items_offset : field->count_offset);
        *count = *count ? *count : (values.count - is_offsets) / field->width;
    }
    size_t items = sl_layout_items(layout, value, codec.items);
    size_t entries = sl_field_entries(field, value, items);
    bool is_absent = (field->optional && values.count == 0) ||
                     (field->applies && !field->applies(codec.is_reply ? codec.query : value));
    size_t expected = is_absent ? 0 : sl_field_length(field, value, items);
    if (values.count != expected) {
        return codec.is_reply
                   ? sl_column_check_length(descriptor->name, values.count, expected, codec.error)
                   : refuse_length(layout, field, values.count, entries, codec.error);
    }
    size_t total = field->else_one ? entries : 0;
    if (values.count > 0 && is_offsets) {
        SL_TRY(check_offsets(descriptor->name, values.items, entries, codec.error));
        total = ((const uint32_t *)values.items)[entries];
    } else if (values.count > 0 && field->kind == SL_FIELD_TEXTS) {
        SL_TRY(convert_texts(wire, descriptor->name, &values, codec));
    }
    if (field->has_total) {
        *sl_size_member(value, field->total_offset) = total;
    }
    *(const void **)sl_member(value, field->offset) = values.count > 0 ? values.items : NULL;
    return SL_OK;
}

/* A message that was left out has its defaults. */
static sl_status take_message(const sl_layout *layout, const ProtobufCMessage *wire, void *value,
                              sl_codec codec) {
    if (!wire && layout->is_flat && !codec.is_reply) {
        return SL_OK;
    }
    wire = wire ? wire : layout->empty;
    return layout->from_wire ? layout->from_wire(wire, value, codec)
                             : sl_fields_from_wire(layout, wire, value, codec);
}

static sl_status take_field(const sl_layout *layout, const sl_field *field,
                            const ProtobufCMessage *wire, void *value, sl_codec codec) {
    const ProtobufCFieldDescriptor *descriptor = sl_field_descriptor(layout, field);
    const void *source = sl_member(wire, descriptor->offset);
    void *member = sl_member(value, field->offset);
    switch (field->kind) {
    case SL_FIELD_ITEM_COUNT:
    case SL_FIELD_SCALAR:
        if (field->kind == SL_FIELD_SCALAR || *(const uint32_t *)source != 0) {
            sl_copy_number(member, field->bytes, source, sl_wire_number_bytes(descriptor));
        }
        return SL_OK;
    case SL_FIELD_OPTIONAL:
        *(bool *)member = *(const uint32_t *)sl_member(wire, descriptor->quantifier_offset) != 0;
        memcpy(sl_member(member, SL_OPTIONAL_VALUE_OFFSET), source, SL_OPTIONAL_VALUE_BYTES);
        return SL_OK;
    case SL_FIELD_TEXT:
        return sl_text_from_wire(wire, descriptor->name, *(const ProtobufCBinaryData *)source,
                                 member, codec);
    case SL_FIELD_MESSAGE:
        codec.items = sl_layout_items(layout, value, codec.items);
        codec.query = codec.query ? sl_member(codec.query, field->query_offset) : NULL;
        return take_message(field->layout, *(const ProtobufCMessage *const *)source, member, codec);
    default:
        return take_array(layout, field, wire, value, codec);
    }
}

sl_status sl_fields_from_wire(const sl_layout *layout, const ProtobufCMessage *wire, void *value,
                              sl_codec codec) {
    SL_FOR_EACH_FIELD(field, layout) {
        if (!field->custom) {
            SL_TRY(take_field(layout, field, wire, value, codec));
        }
    }
    return SL_OK;
}

sl_status sl_query_from_wire(const sl_operation *operation, const ProtobufCMessage *wire,
                             sl_arena *arena, void *query, sl_error *error) {
    memset(query, 0, operation->query->bytes);
    return take_message(operation->query, wire, query, (sl_codec){.arena = arena, .error = error});
}

sl_status sl_result_from_wire(const sl_operation *operation, const ProtobufCMessage *wire,
                              void *result, sl_codec codec) {
    const sl_layout *layout = operation->result;
    memset(result, 0, layout->bytes);
    if (layout->has_items) {
        *sl_size_member(result, layout->items_offset) =
            sl_layout_items(operation->query, codec.query, 0);
    }
    return take_message(layout, wire, result, codec);
}
