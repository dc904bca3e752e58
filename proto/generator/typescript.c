/* Printing the generated part of client/typescript. */
#include "bindings.h"

#include <string.h>

#define HEAD "// Generated from sightline.proto.\n"

typedef struct spelling {
    const char *wire; /* The type's name in values.ts. */
    const char *single;
    const char *input_column;
    const char *output_column;
} spelling;

static const spelling spellings[] = {
    [PB__FIELD__TYPE__DOUBLE] = {"double", "number", "Numbers", "Float64Array"},
    [PB__FIELD__TYPE__FLOAT] = {"float", "number", "Numbers", "Float32Array"},
    [PB__FIELD__TYPE__UINT64] = {"uint64", "number", "Numbers", "Float64Array"},
    [PB__FIELD__TYPE__FIXED64] = {"fixed64", "bigint", "Ids", "BigUint64Array"},
    [PB__FIELD__TYPE__FIXED32] = {"fixed32", "number", "Numbers", "Uint32Array"},
    [PB__FIELD__TYPE__BOOL] = {"bool", "boolean", "Numbers", "Uint8Array"},
    [PB__FIELD__TYPE__BYTES] = {"byte", "number", "Numbers", "Uint8Array"},
    [PB__FIELD__TYPE__UINT32] = {"uint32", "number", "Numbers", "Uint32Array"},
    [PB__FIELD__TYPE__ENUM] = {"uint32", "number", "Numbers", "Uint32Array"},
    [PB__FIELD__TYPE__SFIXED32] = {"sfixed32", "number", "Numbers", "Int32Array"},
    [PB__FIELD__TYPE__SINT32] = {"sint32", "number", "Numbers", "Int32Array"},
};

static void print_doc(const char *indent, const char *text) {
    if (*text) {
        printf("%s/** %s */\n", indent, text);
    }
}

/* Types. */

static void print_constant(const char *name, long value, const char *text) {
    print_doc("  ", text);
    printf("  %s: %ld,\n", name, value);
}

static void print_constants(const schema *self) {
    for (size_t i = 0; i < self->file->n_enum_type; i++) {
        const Pb__Enum *each = self->file->enum_type[i];
        print_doc("", prose(enum_comments(self, i)));
        printf("export const %s = {\n", each->name);
        for (size_t j = 0; j < each->n_value; j++) {
            print_constant(value_name(each, j), each->value[j]->number,
                           prose(value_comments(self, i, j)));
        }
        printf("} as const;\nexport type %s = (typeof %s)[keyof typeof %s];\n\n", each->name,
               each->name, each->name);
    }
    for (size_t i = 0; i < sizeof flag_sets / sizeof *flag_sets; i++) {
        printf("export const %s = {\n", flag_sets[i].name);
        for (const struct flag *each = flag_sets[i].flags; each->name; each++) {
            print_constant(each->name, each->value, each->prose);
        }
        puts("} as const;\n");
    }
    puts("export const Indices = {");
    for (size_t i = 0; i < sizeof special_indices / sizeof *special_indices; i++) {
        print_constant(special_indices[i].name, special_indices[i].value, special_indices[i].prose);
    }
    puts("} as const;\n");
}

static const char *type_of(const schema *self, const message *owner, const field *member,
                           bool as_input) {
    if (member->message || is_text(member)) {
        const char *one = !member->message ? "string"
                          : as_input       ? input_name(self, member->message)
                                           : member->message->name;
        return is_repeated(member) ? format("readonly %s[]", one) : one;
    }
    const spelling *spelled = &spellings[member->wire->type];
    if (!is_column(member)) {
        bool is_id = as_input && member->wire->type == PB__FIELD__TYPE__FIXED64;
        return is_id ? "number | bigint" : enum_of(member) ? enum_of(member) : spelled->single;
    }
    return as_input                    ? spelled->input_column
           : offsets_of(owner, member) ? format("Runs<%s>", spelled->output_column)
                                       : spelled->output_column;
}

static void print_interface(const schema *self, const message *type, bool as_input) {
    const char *name = as_input ? input_name(self, type) : type->name;
    print_doc("", prose(type->comments));
    if (type->field_count == 0) {
        printf("export type %s = Record<string, never>;\n\n", name);
        return;
    }
    printf("export interface %s {\n", name);
    FOR_EACH_FIELD(each, type) {
        if (!as_input && divides_a_column(type, each)) {
            continue;
        }
        const char *text = prose(each->comments);
        if (is_column(each) && enum_of(each)) {
            text = format("Values of {@link %s}. %s", enum_of(each), text);
        }
        bool is_required = as_input ? is_item_column(each) && !has(each->comments, "custom")
                                    : !each->wire->has_oneof_index;
        print_doc("  ", text);
        printf("  readonly %s%s: %s%s;\n", camel_case(each->name), is_required ? "" : "?",
               type_of(self, type, each, as_input), is_required ? "" : " | undefined");
    }
    puts("}\n");
}

void print_typescript_types(const schema *self) {
    puts(HEAD "import type { Ids, Numbers, Runs } from '../columns.js';\n");
    print_constants(self);
    for (const message *each = self->messages; each < self->messages + self->message_count;
         each++) {
        if (is_input(self, each)) {
            print_interface(self, each, true);
        }
        if (is_output(self, each)) {
            print_interface(self, each, false);
        }
    }
}

/* Tables and methods. */

static const char *wire_type(const field *member) {
    bool is_mask =
        member->wire->type == PB__FIELD__TYPE__UINT32 && strcmp(member->name, "layers") == 0;
    return member->message   ? format("() => messages.%s", member->message->name)
           : is_text(member) ? "'text'"
           : is_mask         ? "'mask'"
                             : format("'%s'", spellings[member->wire->type].wire);
}

static void print_field_table(const message *owner, const field *member) {
    printf("    { name: '%s', number: %u, type: %s", camel_case(member->name), member->wire->number,
           wire_type(member));
    if (is_repeated(member) || is_column(member)) {
        printf(", repeated: true");
    }
    if (member->wire->has_oneof_index) {
        printf(", oneof: %d", member->wire->oneof_index);
    }
    if (offsets_of(owner, member)) {
        printf(", runs: { offsets: %u, width: %lu }", offsets_of(owner, member)->wire->number,
               run_width(member));
    }
    printf("%s },\n", divides_a_column(owner, member) ? ", isOffsets: true" : "");
}

static void print_message_tables(const schema *self) {
    const message *end = self->messages + self->message_count;
    printf("export const messages: Record<never");
    for (const message *each = self->messages; each < end; each++) {
        printf(" | '%s'", each->name);
    }
    puts(", Message> = {");
    for (const message *each = self->messages; each < end; each++) {
        printf("  %s: new Message('%s', [\n", each->name, each->name);
        FOR_EACH_FIELD(member, each) {
            print_field_table(each, member);
        }
        puts("  ]),");
    }
    puts("};\n");
}

static const char *path_in_result(column_path path) {
    return format("result.%s%s", path.prefix, camel_case(path.column->name));
}

static void print_operation_table(const schema *self, const field *operation) {
    const char *name = camel_case(operation->name);
    printf("export const %sOperation: Operation<types.%s, types.%s> = {\n"
           "  name: '%s',\n  onlyReads: %s,\n  isAboutTheDaemon: %s,\n",
           name, input_name(self, operation->message), result_of(self, operation)->name, name,
           has(operation->comments, "read") ? "true" : "false",
           is_about_the_daemon(operation) ? "true" : "false");
    set_shape sets = set_shape_of(self, operation, camel_case);
    if (sets.ids) {
        printf(
            "  sets: {\n    query: (query) => ({ ...query, ids: query.%s }),\n"
            "    isValid: (result, item) => %s[item] !== %s.Invalid,\n    lists: (result) => [\n",
            camel_case(sets.ids->name), path_in_result(sets.statuses),
            format("types.%s", enum_of(sets.statuses.column)));
        for (size_t i = 0; i < sets.list_count; i++) {
            printf("      { entered: %s, left: %s },\n", path_in_result(sets.entered[i]),
                   path_in_result(sets.left[i]));
        }
        puts("    ],\n  },");
    }
    puts("};\n");
}

static void print_methods(const schema *self, const char *class_name, const char *wrapper,
                          bool has_options) {
    const char *options = has_options ? ", options?: CallOptions" : "";
    printf("export abstract class %s {\n"
           "  protected abstract submit<Q, R>(operation: Operation<Q, R>, query: Q%s): %s<R>;\n",
           class_name, options, wrapper);
    FOR_EACH_OPERATION(each, self) {
        if (!has_generated_method(each)) {
            continue;
        }
        bool has_required = false;
        FOR_EACH_FIELD(member, each->message) {
            has_required |= is_item_column(member);
        }
        puts("");
        print_doc("  ", operation_prose(self, each));
        printf("  %s(query: types.%s%s%s): %s<types.%s> {\n"
               "    return this.submit(%sOperation, query%s);\n  }\n",
               camel_case(each->name), input_name(self, each->message), has_required ? "" : " = {}",
               options, wrapper, result_of(self, each)->name, camel_case(each->name),
               has_options ? ", options" : "");
    }
    puts("}\n");
}

void print_typescript_operations(const schema *self) {
    puts(HEAD "import type { Pending } from '../batch.js';\n"
              "import type { CallOptions } from '../client.js';\n"
              "import { Message } from '../codec.js';\n"
              "import type { Operation } from '../operation.js';\n"
              "import * as types from './types.js';\n");
    print_message_tables(self);
    FOR_EACH_OPERATION(each, self) {
        print_operation_table(self, each);
    }
    print_methods(self, "BatchOperations", "Pending", false);
    print_methods(self, "ClientOperations", "Promise", true);
}
