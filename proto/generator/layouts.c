/* Printing a layout for each message of the operations, and the words of each enum. */
#include "schema.h"

#include <ctype.h>
#include <string.h>

/* By the field's type: the C type of a value, and that of the same value when it is optional. */
static const struct {
    const char *plain;
    const char *optional;
} c_types[PB__FIELD__TYPE__SINT32 + 1] = {
    [PB__FIELD__TYPE__DOUBLE] = {.plain = "double"},
    [PB__FIELD__TYPE__FLOAT] = {"float", "sl_optional_float"},
    [PB__FIELD__TYPE__FIXED64] = {.plain = "uint64_t"},
    [PB__FIELD__TYPE__FIXED32] = {.plain = "uint32_t"},
    [PB__FIELD__TYPE__BOOL] = {.plain = "bool"},
    [PB__FIELD__TYPE__STRING] = {.plain = "const char *"},
    [PB__FIELD__TYPE__BYTES] = {.plain = "uint8_t"},
    [PB__FIELD__TYPE__UINT32] = {.optional = "sl_optional_mask"},
    [PB__FIELD__TYPE__SFIXED32] = {.plain = "int32_t"},
    [PB__FIELD__TYPE__SINT32] = {"int32_t", "sl_optional_index"},
};

static bool equals(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

/* Reading the annotations. */

static bool is_column(const field *self) {
    return self->wire->label == PB__FIELD__LABEL__REPEATED ||
           self->wire->type == PB__FIELD__TYPE__BYTES;
}

/* A handwritten field is in the table only so that it can be sliced. */
static bool is_in_table(const message *owner, const field *self) {
    return !equals(argument(owner->comments, "custom", 0), "all") &&
           (!has(self->comments, "custom") || has(self->comments, "per"));
}

/* What a column has an entry or a run for. NULL for a list, and for a column that is in runs. */
static const char *dimension_of(const field *self) {
    return argument(self->comments, has(self->comments, "runs") ? "runs" : "per", 0);
}

static const char *count_member(const field *self) {
    const char *dimension = dimension_of(self);
    if (dimension) {
        return equals(dimension, "row") ? "count" : format("%s_count", dimension);
    }
    int length = (int)strlen(self->name);
    return format("%.*s_count", length - (self->name[length - 1] == 's'), self->name);
}

/* NULL if the message has no items, or if its parent counts them. */
static const char *items_member(const message *self) {
    const char *stated = argument(self->comments, "items", 0);
    if (stated) {
        return equals(stated, "parent") ? NULL : stated;
    }
    FOR_EACH_FIELD(each, self) {
        if (equals(dimension_of(each), "item")) {
            return "count";
        }
    }
    return NULL;
}

static bool is_item_count(const message *owner, const field *self) {
    return equals(self->name, "count") && equals(items_member(owner), "count");
}

/* Whether a decoder takes the number of entries from this column's length, if it has none yet. */
static bool sets_count(const message *owner, const field *self) {
    const char *dimension = dimension_of(self);
    bool is_first = true;
    bool states_count = false;
    FOR_EACH_FIELD(each, owner) {
        states_count |= is_item_count(owner, each);
        is_first &= each >= self || !dimension ||
                    !(equals(dimension_of(each), dimension) ||
                      equals(argument(each->comments, "total", 0), dimension));
    }
    if (!equals(dimension, "item")) {
        return is_first && !has(self->comments, "in");
    }
    return owner->in_query && !has(owner->comments, "items") &&
           (states_count || (is_first && !has(self->comments, "optional")));
}

/* What errors call the items: the column that counts them, or the field that holds it. */
static const char *items_name(const message *self) {
    FOR_EACH_FIELD(each, self) {
        if (equals(dimension_of(each), "item") && sets_count(self, each)) {
            return each->name;
        }
        if (each->message && items_member(each->message)) {
            return has(each->message->comments, "items") ? items_name(each->message) : each->name;
        }
    }
    return "items";
}

/* Columns come last, as a nested message may hold their count. */
static size_t table_position(const message *owner, const field *self) {
    size_t position = 0;
    FOR_EACH_FIELD(each, owner) {
        bool is_before = is_column(each) == is_column(self) ? each < self : is_column(self);
        position += is_before && is_in_table(owner, each);
    }
    return position;
}

/* protobuf-c orders a message's fields by number. */
static size_t descriptor_position(const message *owner, const field *self) {
    size_t position = 0;
    FOR_EACH_FIELD(each, owner) {
        position += each->wire->number < self->wire->number;
    }
    return position;
}

/* The query that a condition reads: the message itself, or XQuery for XResult. */
static const char *query_type(const schema *self, const message *owner) {
    int length = (int)(strlen(owner->name) - strlen("Result"));
    return owner->in_query ? owner->c_type
                           : find_message(self, format("%.*sQuery", length, owner->name))->c_type;
}

static int enum_number(const schema *self, const char *name) {
    for (size_t i = 0; i < self->file->n_enum_type; i++) {
        const Pb__Enum *type = self->file->enum_type[i];
        for (size_t j = 0; j < type->n_value; j++) {
            if (equals(type->value[j]->name, name)) {
                return type->value[j]->number;
            }
        }
    }
    die("no enum has the value %s", name);
}

/* Fields. */

static void print_condition(const schema *self, const message *owner, const field *member) {
    printf("\nstatic bool %s_%s_applies(const void *untyped) {\n"
           "    const %s *query = untyped;\n    return false",
           owner->snake_name, member->name, query_type(self, owner));
    const char *term = NULL;
    for (size_t i = 0; *(term = argument(member->comments, "with", i)); i++) {
        int length = (int)strcspn(term, "=");
        printf(" || query->%.*s %s", length, term,
               term[length] ? format("== %d", enum_number(self, term + length + 1)) : "!= 0");
    }
    puts(";\n}");
}

/* A member whose type is named must have it, or the table does not compile. */
static void print_member(const message *owner, const char *key, const char *member,
                         const char *type) {
    printf(", .%s = %s", key,
           type ? format("SL_MEMBER(%s, %s, %s)", owner->c_type, member, type)
                : format("offsetof(%s, %s)", owner->c_type, member));
}

static void print_column(const message *owner, const field *self) {
    const char *comments = self->comments;
    const char *type = c_types[self->wire->type].plain;
    if (!type) {
        die("%s.%s cannot be a column of that type", owner->name, self->name);
    }
    bool is_text = self->wire->type == PB__FIELD__TYPE__STRING && owner->in_query;
    printf("SL_FIELD_%s", is_text ? "TEXTS" : has(comments, "runs") ? "OFFSETS" : "COLUMN");
    print_member(owner, "offset", self->name, format("%s const *", type));
    printf(", .bytes = sizeof(%s), .sets_count = %d, .width = 1", type, sets_count(owner, self));
    const char *shaped = has(comments, "in") ? "in" : "per";
    for (size_t i = 1; has(comments, shaped) && *argument(comments, shaped, i); i++) {
        printf(" * %s", argument(comments, shaped, i));
    }
    if (has(comments, "in")) {
        const field *offsets = find_field(owner, argument(comments, "in", 0));
        if (offsets > self || !has(offsets->comments, "runs")) {
            die("%s.%s must come after a column with @runs", owner->name, self->name);
        }
        printf(", .offsets = &%s_fields[%zu]", owner->snake_name, table_position(owner, offsets));
    } else if (!equals(dimension_of(self), "item")) {
        print_member(owner, "count_offset", count_member(self), "size_t");
    }
    if (has(comments, "total")) {
        printf(", .has_total = true, .else_one = %d", has(comments, "else_one"));
        print_member(owner, "total_offset", format("%s_count", argument(comments, "total", 0)),
                     "size_t");
    }
}

static void print_single(const message *owner, const field *self) {
    const char *type = c_types[self->wire->type].plain;
    if (self->wire->has_oneof_index) {
        type = c_types[self->wire->type].optional;
        if (!type) {
            die("%s.%s cannot be optional, or needs @custom", owner->name, self->name);
        }
        printf("SL_FIELD_OPTIONAL");
    } else if (self->message) {
        type = self->message->c_type;
        printf("SL_FIELD_MESSAGE, .layout = &sl_%s_layout", self->message->snake_name);
    } else if (self->wire->type == PB__FIELD__TYPE__STRING) {
        if (owner->in_result) {
            die("%s.%s is a string in a result, and needs @custom", owner->name, self->name);
        }
        printf("SL_FIELD_TEXT");
    } else {
        printf("SL_FIELD_%s, .bytes = sizeof(((%s *)0)->%s)",
               is_item_count(owner, self) ? "ITEM_COUNT" : "SCALAR", owner->c_type, self->name);
    }
    print_member(owner, "offset", self->name, type);
    if (self->wire->type == PB__FIELD__TYPE__ENUM) {
        printf(", .words = &sl_%s_words", snake_case(strrchr(self->wire->type_name, '.') + 1));
    }
}

static void print_field(const schema *self, const message *owner, const field *member) {
    const char *comments = member->comments;
    const char *option = argument(comments, "option", 0);
    printf("    [%zu] = {.index = %zu, .option = \"%s\", .kind = ", table_position(owner, member),
           descriptor_position(owner, member), option ? option : kebab_case(member->name));
    is_column(member) ? print_column(owner, member) : print_single(owner, member);
    printf(", .per_item = %d, .optional = %d, .counted = %d, .custom = %d",
           equals(dimension_of(member), "item"), has(comments, "optional"),
           has(comments, "counted"), has(comments, "custom"));
    if (has(comments, "with")) {
        printf(", .applies = %s_%s_applies", owner->snake_name, member->name);
    }
    if (has(comments, "of")) {
        printf(", .query_offset = offsetof(%s, %s)", query_type(self, owner),
               argument(comments, "of", 0));
    }
    puts("},");
}

/* Messages. */

/* Returns their number. */
static size_t print_fields(const schema *self, const message *owner) {
    size_t count = 0;
    FOR_EACH_FIELD(each, owner) {
        count += is_in_table(owner, each);
        if (has(each->comments, "with")) {
            print_condition(self, owner, each);
        }
    }
    if (count > 0) {
        printf("\nstatic const sl_field %s_fields[%zu] = {\n", owner->snake_name, count);
        FOR_EACH_FIELD(each, owner) {
            if (is_in_table(owner, each)) {
                print_field(self, owner, each);
            }
        }
        puts("};");
    }
    return count;
}

static void print_layout(const schema *self, const message *owner) {
    const char *name = owner->snake_name;
    size_t field_count = print_fields(self, owner);
    char *capitals = format("%s", name);
    for (char *letter = capitals; *letter; letter++) {
        *letter = (char)toupper(*letter);
    }
    printf("\nstatic const Sightline__V1__%s %s_empty = SIGHTLINE__V1__%s__INIT;\n", owner->name,
           name, capitals);
    bool is_custom = has(owner->comments, "custom");
    if (is_custom) {
        printf("static sl_status %s_to_wire(const void *value, void *wire, sl_codec codec) {\n"
               "    return sl_%s_to_wire(value, wire, codec);\n}\n"
               "static sl_status %s_from_wire(const void *wire, void *value, sl_codec codec) {\n"
               "    return sl_%s_from_wire(wire, value, codec);\n}\n",
               name, name, name, name);
    }
    bool is_flat = !is_custom;
    FOR_EACH_FIELD(each, owner) {
        is_flat &= !each->message;
    }
    printf("const sl_layout sl_%s_layout = {.empty = &%s_empty.base, .is_flat = %d", name, name,
           is_flat);
    if (owner->field_count > 0) {
        printf(", .bytes = sizeof(%s)", owner->c_type);
    }
    if (field_count > 0) {
        printf(", .fields = %s_fields, .field_count = %zu", name, field_count);
    }
    if (items_member(owner)) {
        printf(", .has_items = true, .items_name = \"%s\"", items_name(owner));
        print_member(owner, "items_offset", items_member(owner), "size_t");
    }
    puts(is_custom ? format(", .to_wire = %s_to_wire, .from_wire = %s_from_wire};", name, name)
                   : "};");
}

/* GROUND_PICK_NEAREST of GroundPick is "nearest". */
static void print_words(const Pb__Enum *type) {
    const char *name = snake_case(type->name);
    int highest = 0;
    printf("\nconst sl_words sl_%s_words = {(const char *const[]){", name);
    for (size_t i = 0; i < type->n_value; i++) {
        const Pb__EnumValue *value = type->value[i];
        printf("[%d] = \"%s\", ", value->number, kebab_case(value->name + strlen(name) + 1));
        highest = value->number > highest ? value->number : highest;
    }
    printf("}, %d};\n", highest + 1);
}

void print_layouts(const schema *self) {
    puts("#include \"codec.h\"");
    for (size_t i = 0; i < self->file->n_enum_type; i++) {
        print_words(self->file->enum_type[i]);
    }
    for (const message *each = self->messages; each < self->messages + self->message_count;
         each++) {
        if (each->in_query || each->in_result) {
            print_layout(self, each);
        }
    }
}

void print_layouts_header(const schema *self) {
    puts("#pragma once\n#include \"layout.h\"\n");
    for (size_t i = 0; i < self->file->n_enum_type; i++) {
        printf("extern const sl_words sl_%s_words;\n", snake_case(self->file->enum_type[i]->name));
    }
    for (const message *each = self->messages; each < self->messages + self->message_count;
         each++) {
        if (each->in_query || each->in_result) {
            printf("extern const sl_layout sl_%s_layout;\n", each->snake_name);
        }
        if (has(each->comments, "custom")) {
            printf("sl_status sl_%s_to_wire(const %s *, Sightline__V1__%s *, sl_codec);\n"
                   "sl_status sl_%s_from_wire(const Sightline__V1__%s *, %s *, sl_codec);\n",
                   each->snake_name, each->c_type, each->name, each->snake_name, each->name,
                   each->c_type);
        }
    }
}
