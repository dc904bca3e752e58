/* The tables that the generator prints from the schema: each operation, and how each message maps
 * to its public struct. The schema's head explains the annotations that they come from. */
#ifndef SL_LAYOUT_H
#define SL_LAYOUT_H

#include "message.h"

#include <sightline/description.h>
#include <sightline/queries.h>
#include <sightline/served.h>
#include <sightline/updates.h>

/* The offset of a member, which must have that type. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define SL_MEMBER(owner, member, type)                                                             \
    _Generic(((owner *)0)->member, type : offsetof(owner, member))

/* The structs of the two messages that have no public ones. */

typedef struct sl_upload_slice {
    uint64_t total_bytes;
    uint64_t offset;
    const uint8_t *slice;
    size_t slice_count;
} sl_upload_slice;

typedef struct sl_upload_result {
    uint64_t hash;
} sl_upload_result;

/* An enum's values as users write them, such as "no-ground", by number. A gap is NULL. */
typedef struct sl_words {
    const char *const *words;
    size_t count;
} sl_words;

/* What protobuf-c's descriptor does not say of a field of bytes. Text that the daemon receives is
 * compiled as bytes, so that a NUL in it can be refused. */
typedef struct sl_bytes_field {
    const ProtobufCMessageDescriptor *type; /* NULL ends the table. */
    unsigned number;
    bool is_text;
    const sl_words *words; /* From @enum, or NULL. */
} sl_bytes_field;

extern const sl_bytes_field sl_bytes_fields[]; /* In sightline.bytes.c. */

/* What converting one message needs. Begin with the first three and zeros. */
typedef struct sl_codec {
    sl_arena *arena; /* For messages, texts and rows. Columns are never copied. */
    sl_error *error;
    bool is_reply;

    /* For reading a reply. Only the query's options are read, never what it points to. */
    const void *query;
    uint64_t world_hash;

    /* Within a nested message: the items of the one around it, and its field's name there. */
    size_t items;
    const char *name;
} sl_codec;

typedef enum sl_field_kind {
    SL_FIELD_SCALAR,
    SL_FIELD_ITEM_COUNT, /* A scalar that states the number of items, unless it is 0. */
    SL_FIELD_OPTIONAL,   /* An sl_optional_*, and on the wire the only member of a oneof. */
    SL_FIELD_TEXT,
    SL_FIELD_MESSAGE,
    /* From here on, the member points to an array. */
    SL_FIELD_COLUMN,
    SL_FIELD_OFFSETS, /* Of runs, so it has one more value than there are runs. */
    SL_FIELD_TEXTS,
} sl_field_kind;

typedef struct sl_field {
    sl_field_kind kind;
    unsigned index;     /* Among the fields of protobuf-c's descriptor. */
    size_t offset;      /* Of the member. */
    size_t bytes;       /* Of a scalar member, or of a value in an array. */
    const char *option; /* Its name on the command line. */
    const sl_words *words;

    /* An array has `width` values for each entry. The number of entries is the number of items if
     * `per_item`, else the last of `offsets` if there are any, else the member at `count_offset`.
     */
    size_t width;
    const struct sl_field *offsets;
    size_t count_offset;
    bool per_item;
    bool sets_count; /* Its length gives that number, unless an earlier field has. */

    bool optional;
    bool counted;
    bool custom;
    bool (*applies)(const void *query); /* From @with. NULL if it always does. */

    /* For offsets: the member that repeats the last of them. */
    bool has_total;
    bool else_one;
    size_t total_offset;

    /* For a message. */
    const struct sl_layout *layout;
    size_t query_offset;
} sl_field;

typedef struct sl_layout {
    const ProtobufCMessage *empty; /* With every default. */
    size_t bytes;                  /* Of the struct. A message with no fields has none. */
    const sl_field *fields;        /* Arrays come last. */
    size_t field_count;
    /* It has no handwritten codec and no nested message. In a query, a struct of zeros and a
     * message that is left out then stand for each other, which spares small requests a walk of the
     * fields. */
    bool is_flat;

    bool has_items;
    size_t items_offset;
    const char *items_name;

    /* The handwritten codec of a @custom message, or NULL. */
    sl_status (*to_wire)(const void *value, void *wire, sl_codec codec);
    sl_status (*from_wire)(const void *wire, void *value, sl_codec codec);
} sl_layout;

/* In rising order. A request needs the highest of its operations'. */
typedef enum sl_access {
    SL_ACCESS_READ,       /* Changes nothing, so it is safe to repeat. */
    SL_ACCESS_PLAY,       /* Changes an instance. */
    SL_ACCESS_ADMINISTER, /* Changes which worlds are served. */
} sl_access;

typedef struct sl_operation {
    const char *name;
    unsigned number; /* Of its field in Operation, and in Result. */
    sl_access access;
    bool needs_world;
    size_t own_items; /* What it counts as against the limit, besides its query's items. */
    bool is_sliced;
    const sl_layout *query;
    const sl_layout *result;
} sl_operation;

/* Reading a struct through its layout. */

#define SL_FOR_EACH_FIELD(field, layout)                                                           \
    for (const sl_field *field = (layout)->fields;                                                 \
         (field) && (field) < (layout)->fields + (layout)->field_count; (field)++)

static inline void *sl_member(const void *value, size_t offset) {
    return (char *)value + offset;
}

static inline size_t *sl_size_member(const void *value, size_t offset) {
    return sl_member(value, offset);
}

static inline const void *sl_field_array(const sl_field *field, const void *value) {
    return *(const void **)sl_member(value, field->offset);
}

static inline const ProtobufCFieldDescriptor *sl_field_descriptor(const sl_layout *layout,
                                                                  const sl_field *field) {
    return &layout->empty->descriptor->fields[field->index];
}

/* `outer_items` are those of the struct around it, or 0. */
static inline size_t sl_layout_items(const sl_layout *layout, const void *value,
                                     size_t outer_items) {
    return layout->has_items ? *sl_size_member(value, layout->items_offset) : outer_items;
}

/* The entries that an array has if it is present. For offsets, the number of runs. */
static inline size_t sl_field_entries(const sl_field *field, const void *value, size_t items) {
    if (field->offsets) {
        const uint32_t *offsets = sl_field_array(field->offsets, value);
        return offsets ? offsets[sl_field_entries(field->offsets, value, items)] : 0;
    }
    return field->per_item ? items : *sl_size_member(value, field->count_offset);
}

/* The values that an array has if it is present. */
static inline size_t sl_field_length(const sl_field *field, const void *value, size_t items) {
    return field->width * sl_field_entries(field, value, items) + (field->kind == SL_FIELD_OFFSETS);
}

#endif
