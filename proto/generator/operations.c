/* Printing the table of operations, the daemon's calls of its handlers, and the client's functions.
 */
#include "schema.h"

/* The text, unless the message is empty and so has no struct. */
static const char *unless_empty(const message *type, const char *text) {
    return type->field_count > 0 ? text : "";
}

static const char *query_parameter(const field *operation) {
    return unless_empty(operation->message,
                        format(", const %s *query", operation->message->c_type));
}

static const char *result_parameter(const message *result) {
    return unless_empty(result, format(", %s *result", result->c_type));
}

static void print_union(const schema *self, const char *name, bool of_results) {
    printf("\ntypedef union %s {\n", name);
    FOR_EACH_OPERATION(each, self) {
        const message *type = of_results ? result_of(self, each) : each->message;
        fputs(unless_empty(type, format("    %s %s;\n", type->c_type, each->name)), stdout);
    }
    printf("} %s;\n", name);
}

void print_operations_header(const schema *self) {
    puts("#pragma once\n#include \"layout.h\"\n");
    unsigned highest = 0;
    FOR_EACH_OPERATION(each, self) {
        printf("extern const sl_operation sl_%s_operation;\n", each->name);
        highest = each->wire->number > highest ? each->wire->number : highest;
    }
    printf("\n/* By number. NULL where there is none. */\n"
           "extern const sl_operation *const sl_operations[%u];\n",
           highest + 1);
    print_union(self, "sl_any_query", false);
    print_union(self, "sl_any_result", true);
}

static const char *access_of(const field *operation) {
    const char *comments = operation->comments;
    if (has(comments, "read") + has(comments, "play") + has(comments, "admin") != 1) {
        die("%s needs one of @read, @play and @admin", operation->name);
    }
    return has(comments, "read") ? "READ" : has(comments, "play") ? "PLAY" : "ADMINISTER";
}

/* Only columns can be joined. */
static void check_joinable(const message *result) {
    for (const field *each = result->fields; each < result->fields + result->field_count; each++) {
        if (each->message) {
            check_joinable(each->message);
        } else if (each->wire->label != PB__FIELD__LABEL__REPEATED &&
                   each->wire->type != PB__FIELD__TYPE__BYTES) {
            die("%s.%s is no column, so its operation cannot be @sliced", result->name, each->name);
        }
    }
}

void print_operations(const schema *self) {
    puts("#include \"codec.h\"\n");
    FOR_EACH_OPERATION(each, self) {
        bool is_sliced = has(each->comments, "sliced");
        if (is_sliced) {
            check_joinable(result_of(self, each));
        }
        printf("const sl_operation sl_%s_operation = {.name = \"%s\", .number = %u,\n"
               "    .access = SL_ACCESS_%s, .needs_world = %d, .own_items = %d, .is_sliced = %d,\n"
               "    .query = &sl_%s_layout, .result = &sl_%s_layout};\n",
               each->name, each->name, each->wire->number, access_of(each),
               !has(each->comments, "no_world"), has(each->comments, "item"), is_sliced,
               each->message->snake_name, result_of(self, each)->snake_name);
    }
    puts("\nconst sl_operation *const sl_operations[] = {");
    FOR_EACH_OPERATION(each, self) {
        printf("    [%u] = &sl_%s_operation,\n", each->wire->number, each->name);
    }
    puts("};");
}

#define DISPATCH                                                                                   \
    "sl_status sl_call_handler(sl_call *call, const sl_operation *operation,\n"                    \
    "    const sl_any_query *query, sl_any_result *result, sl_error *error)"

void print_handlers_header(const schema *self) {
    puts("#pragma once\n#include \"service/call.h\"\n\n" DISPATCH ";\n");
    FOR_EACH_OPERATION(each, self) {
        printf("sl_status sl_answer_%s(sl_call *call%s%s, sl_error *error);\n", each->name,
               query_parameter(each), result_parameter(result_of(self, each)));
    }
}

void print_handlers(const schema *self) {
    puts("#include <sightline.handlers.h>\n\n" DISPATCH " {\n    switch (operation->number) {");
    FOR_EACH_OPERATION(each, self) {
        printf("    case %u: return sl_answer_%s(call%s%s, error);\n", each->wire->number,
               each->name, unless_empty(each->message, format(", &query->%s", each->name)),
               unless_empty(result_of(self, each), format(", &result->%s", each->name)));
    }
    puts("    default: __builtin_unreachable();\n    }\n}");
}

/* Those for administrators must be alone in a request, so the client has blocking calls for them.
 */
void print_batch_functions(const schema *self) {
    puts("#include \"batch.h\"");
    FOR_EACH_OPERATION(each, self) {
        if (has(each->comments, "admin")) {
            continue;
        }
        printf("\nsize_t sl_batch_add_%s(sl_batch *batch%s) {\n"
               "    return sl_batch_add(batch, &sl_%s_operation, %s);\n}\n",
               each->name, query_parameter(each), each->name,
               each->message->field_count > 0 ? "query" : "NULL");
        const message *result = result_of(self, each);
        if (result->field_count > 0) {
            printf(
                "\nsl_status sl_batch_get_%s(sl_batch *batch, size_t index%s, sl_error *error) {\n"
                "    return sl_batch_get(batch, index, &sl_%s_operation, result, error);\n}\n",
                each->name, result_parameter(result), each->name);
        }
    }
}
