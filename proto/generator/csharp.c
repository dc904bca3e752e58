/* Printing the generated part of client/csharp. Parameters begin with @, as some are keywords. */
#include "bindings.h"

#include <string.h>

typedef struct spelling {
    const char *type;
    const char *method;        /* Of Writer and Reader, for one value. */
    const char *column_method; /* The same for a column. */
} spelling;

static const spelling spellings[] = {
    [PB__FIELD__TYPE__DOUBLE] = {"double", "Double", "Column"},
    [PB__FIELD__TYPE__FLOAT] = {"float", "Float", "Column"},
    [PB__FIELD__TYPE__UINT64] = {"ulong", "Varint", "VarintColumn"},
    [PB__FIELD__TYPE__FIXED64] = {"ulong", "Fixed64", "Column"},
    [PB__FIELD__TYPE__FIXED32] = {"uint", "Fixed32", "Column"},
    [PB__FIELD__TYPE__BOOL] = {"bool", "Bool", "Column"},
    [PB__FIELD__TYPE__BYTES] = {"byte", NULL, "Column"},
    [PB__FIELD__TYPE__UINT32] = {"uint", "Varint", "VarintColumn"},
    [PB__FIELD__TYPE__ENUM] = {"byte", "Varint", "Column"},
    [PB__FIELD__TYPE__SFIXED32] = {"int", "SFixed32", "Column"},
    [PB__FIELD__TYPE__SINT32] = {"int", "SInt32", "SInt32Column"},
};

static void print_doc(const char *tag, const char *attributes, const char *text) {
    if (!*text) {
        return;
    }
    printf("/// <%s%s>", tag, attributes);
    for (; *text; text++) {
        printf(strchr("<>&", *text) ? "&#%d;" : "%c", *text);
    }
    printf("</%s>\n", tag);
}

static void print_summary(const char *text) {
    print_doc("summary", "", text);
}

static bool is_list(const field *member) {
    return is_repeated(member) || is_column(member);
}

/* C# forbids a member to have its class's name. */
static const char *property_name(const message *owner, const field *member) {
    const char *name = pascal_case(member->name);
    return strcmp(name, owner->name) == 0 ? format("%sList", name) : name;
}

/* Of the field, or of each entry if it is a list. */
static const char *entry_type(const schema *self, const field *member, bool as_input) {
    if (member->message) {
        return as_input ? input_name(self, member->message) : member->message->name;
    }
    return is_text(member)                    ? "string"
           : enum_of(member)                  ? enum_of(member)
           : has(member->comments, "boolean") ? "bool"
                                              : spellings[member->wire->type].type;
}

static void print_constants(const schema *self) {
    for (size_t i = 0; i < self->file->n_enum_type; i++) {
        const Pb__Enum *each = self->file->enum_type[i];
        print_summary(prose(enum_comments(self, i)));
        printf("public enum %s : byte {\n", each->name);
        for (size_t j = 0; j < each->n_value; j++) {
            print_summary(prose(value_comments(self, i, j)));
            printf("    %s = %d,\n", value_name(each, j), each->value[j]->number);
        }
        puts("}\n");
    }
    for (size_t i = 0; i < sizeof flag_sets / sizeof *flag_sets; i++) {
        printf("public static class %s {\n", flag_sets[i].name);
        for (const struct flag *each = flag_sets[i].flags; each->name; each++) {
            print_summary(each->prose);
            printf("    public const uint %s = %u;\n", each->name, each->value);
        }
        puts("}\n");
    }
    puts("public static class Indices {");
    for (size_t i = 0; i < sizeof special_indices / sizeof *special_indices; i++) {
        print_summary(special_indices[i].prose);
        printf("    public const int %s = %d;\n", special_indices[i].name,
               special_indices[i].value);
    }
    puts("}\n");
}

/* Inputs: a query is a method's parameters, and a part of one is a struct. */

static bool is_nullable(const field *member) {
    return !is_list(member) && !is_text(member) &&
           (member->message || member->wire->has_oneof_index);
}

static const char *input_type(const schema *self, const field *member, const char *list) {
    const char *entry = entry_type(self, member, true);
    return is_list(member) ? format("%s<%s>", list, entry)
                           : format("%s%s", entry, is_nullable(member) ? "?" : "");
}

static const char *input_value(const message *owner, const field *member, bool is_parameter) {
    return is_parameter
               ? format("@%s", camel_case(member->name))
               : format("%s%s", property_name(owner, member), is_list(member) ? ".Span" : "");
}

/* The daemon would end the connection for a oneof that is set twice. */
static void print_oneof_checks(const message *type, bool is_parameter) {
    FOR_EACH_FIELD(each, type) {
        for (const field *other = type->fields; other < each; other++) {
            if (each->wire->has_oneof_index && other->wire->has_oneof_index &&
                each->wire->oneof_index == other->wire->oneof_index) {
                printf("        if (%s != null && %s != null) throw new InvalidException("
                       "\"%s takes %s or %s, not both\");\n",
                       input_value(type, other, is_parameter),
                       input_value(type, each, is_parameter), type->name, other->name, each->name);
            }
        }
    }
}

static void print_writes(const message *type, const char *writer, bool is_parameter) {
    print_oneof_checks(type, is_parameter);
    FOR_EACH_FIELD(each, type) {
        const char *value = input_value(type, each, is_parameter);
        const char *method = each->message     ? is_list(each) ? "Messages" : "Message"
                             : is_text(each)   ? is_list(each) ? "Texts" : "Text"
                             : is_column(each) ? spellings[each->wire->type].column_method
                                               : spellings[each->wire->type].method;
        const char *condition = is_list(each)       ? format("!%s.IsEmpty", value)
                                : is_text(each)     ? format("!string.IsNullOrEmpty(%s)", value)
                                : is_nullable(each) ? format("%s.HasValue", value)
                                : each->wire->type == PB__FIELD__TYPE__BOOL
                                    ? value
                                    : format("%s != 0", value);
        printf("        if (%s) %s.%s(%u, %s%s%s);\n", condition, writer, method,
               each->wire->number, enum_of(each) && !is_list(each) ? "(ulong)" : "", value,
               is_nullable(each) ? ".Value" : "");
    }
}

static bool is_part_of_input(const schema *self, const message *type) {
    bool found = is_within(type, find_message(self, "Scene"));
    FOR_EACH_OPERATION(each, self) {
        found = found || (type != each->message && is_within(type, each->message));
    }
    return found;
}

static void print_struct(const schema *self, const message *type) {
    print_summary(prose(type->comments));
    printf("public struct %s : IMessage {\n", input_name(self, type));
    FOR_EACH_FIELD(each, type) {
        print_summary(prose(each->comments));
        printf("    public %s %s { get; set; }\n", input_type(self, each, "ReadOnlyMemory"),
               property_name(type, each));
    }
    puts("    void IMessage.Write(Writer writer) {");
    print_writes(type, "writer", false);
    puts("    }\n}\n");
}

/* Results. A column is kept in a field whose name begins with an underscore. */

static void print_result_member(const schema *self, const message *owner, const field *member) {
    const char *name = property_name(owner, member);
    const char *entry = entry_type(self, member, false);
    const field *offsets = offsets_of(owner, member);
    if (is_list(member)) {
        printf("    internal readonly Column<%s> _%s = new Column<%s>();\n", entry, member->name,
               entry);
    }
    if (divides_a_column(owner, member)) {
        return;
    }
    print_summary(prose(member->comments));
    if (offsets) {
        printf("    public Runs<%s> %s => new Runs<%s>(_%s, _%s, %lu);\n", entry, name, entry,
               offsets->name, member->name, run_width(member));
    } else if (is_list(member)) {
        printf("    public ReadOnlySpan<%s> %s => _%s.Span;\n", entry, name, member->name);
    } else if (member->message) {
        printf("    public %s %s { get; } = new %s();\n", entry, name, entry);
    } else {
        printf("    public %s%s %s { get; private set; }\n", entry, is_nullable(member) ? "?" : "",
               name);
    }
}

static const char *read_statement(const schema *self, const message *owner, const field *member) {
    const char *name = property_name(owner, member);
    const char *entry = entry_type(self, member, false);
    if (is_column(member)) {
        return format("reader.%s(_%s)", spellings[member->wire->type].column_method, member->name);
    }
    const char *value =
        member->message   ? format("reader.Message(new %s())", entry)
        : is_text(member) ? "reader.Text()"
                          : format("(%s)reader.%s()", entry, spellings[member->wire->type].method);
    return is_list(member)   ? format("_%s.Add(%s)", member->name, value)
           : member->message ? format("reader.Message(%s)", name)
                             : format("%s = %s", name, value);
}

static const char *runs_arguments(column_path path) {
    return format("%s_%s, %s_%s", path.prefix, offsets_of(path.owner, path.column)->name,
                  path.prefix, path.column->name);
}

static void print_set_members(set_shape sets) {
    printf("    internal override bool IsValid(int item) => %s_%s.Items[item] != %s.Invalid;\n"
           "    internal override void ReadSets(SetQuery query) {\n",
           sets.statuses.prefix, sets.statuses.column->name, enum_of(sets.statuses.column));
    for (size_t i = 0; i < sets.list_count; i++) {
        printf("        query.ReadList(%zu, %s, %s);\n", i, runs_arguments(sets.entered[i]),
               runs_arguments(sets.left[i]));
    }
    puts("    }");
}

static void print_result(const schema *self, const message *type) {
    print_summary(prose(type->comments));
    printf("public sealed class %s : Result {\n", type->name);
    FOR_EACH_FIELD(each, type) {
        print_result_member(self, type, each);
    }
    puts("    internal override void Reset() {");
    FOR_EACH_FIELD(each, type) {
        if (is_list(each)) {
            printf("        _%s.Count = 0;\n", each->name);
        } else {
            printf("        %s%s;\n", property_name(type, each),
                   each->message   ? ".Reset()"
                   : is_text(each) ? " = \"\""
                                   : " = default");
        }
    }
    puts("    }\n    internal override void ReadField(Reader reader) {\n"
         "        switch (reader.Number) {");
    FOR_EACH_FIELD(each, type) {
        printf("        case %u: %s; break;\n", each->wire->number,
               read_statement(self, type, each));
    }
    puts("        default: reader.Skip(); break;\n        }\n    }");
    FOR_EACH_OPERATION(each, self) {
        set_shape sets = set_shape_of(self, each, pascal_case);
        if (sets.ids && result_of(self, each) == type) {
            print_set_members(sets);
            break;
        }
    }
    puts("}\n");
}

/* Methods. */

/* The items' columns come first. Fields that are added later are optional, so they come last. */
static const char *join_parameters(const schema *self, const message *query, bool with_types) {
    const char *groups[2] = {"", ""};
    FOR_EACH_FIELD(each, query) {
        const char **group = &groups[!is_item_column(each)];
        const char *name = input_value(query, each, true);
        *group = with_types ? format("%s, %s %s = default", *group,
                                     input_type(self, each, "ReadOnlySpan"), name)
                            : format("%s, %s", *group, name);
    }
    const char *all = format("%s%s", groups[0], groups[1]);
    return *all ? all + strlen(", ") : all;
}

static void print_method_doc(const schema *self, const field *operation) {
    print_summary(operation_prose(self, operation));
    FOR_EACH_FIELD(each, operation->message) {
        print_doc("param", format(" name=\"%s\"", camel_case(each->name)), prose(each->comments));
    }
}

static void print_batch_method(const schema *self, const field *operation) {
    const char *name = pascal_case(operation->name);
    const char *result = result_of(self, operation)->name;
    print_method_doc(self, operation);
    printf("    %s Pending<%s> %s(%s) {\n        Begin(Operations.%s);\n",
           has_generated_method(operation) ? "public" : "internal", result, name,
           join_parameters(self, operation->message, true), name);
    print_writes(operation->message, "_writer", true);
    const field *ids = set_shape_of(self, operation, pascal_case).ids;
    printf("        return End<%s>(Operations.%s%s);\n    }\n", result, name,
           ids ? format(", @%s, @forgotten, @whole", camel_case(ids->name)) : "");
}

static void print_client_method(const schema *self, const field *operation) {
    const char *name = pascal_case(operation->name);
    const char *parameters = join_parameters(self, operation->message, true);
    print_method_doc(self, operation);
    printf("    public Task<%s> %sAsync(%s%sCancellationToken cancellationToken = default) =>\n"
           "        AskAsync(new Batch().%s(%s), cancellationToken);\n",
           result_of(self, operation)->name, name, parameters, *parameters ? ", " : "", name,
           join_parameters(self, operation->message, false));
}

static void print_methods(const schema *self) {
    puts("internal static class Operations {");
    FOR_EACH_OPERATION(each, self) {
        printf("    public static readonly Operation %s = new Operation(%u, \"%s\", onlyReads: %s,"
               " isAboutTheDaemon: %s, keepsSets: %s);\n",
               pascal_case(each->name), each->wire->number, each->name,
               has(each->comments, "read") ? "true" : "false",
               is_about_the_daemon(each) ? "true" : "false",
               set_shape_of(self, each, pascal_case).ids ? "true" : "false");
    }
    puts("}\n\npublic sealed partial class Batch {");
    FOR_EACH_OPERATION(each, self) {
        print_batch_method(self, each);
    }
    puts("}\n\npublic sealed partial class Client {");
    FOR_EACH_OPERATION(each, self) {
        if (has_generated_method(each)) {
            print_client_method(self, each);
        }
    }
    puts("}");
}

void print_csharp(const schema *self) {
    puts("// <auto-generated>From sightline.proto.</auto-generated>\n"
         "#pragma warning disable 1573, 1591 // The schema does not comment on everything.\n"
         "using System;\nusing System.Threading;\nusing System.Threading.Tasks;\n\n"
         "namespace Sightline {\n");
    print_constants(self);
    for (const message *each = self->messages; each < self->messages + self->message_count;
         each++) {
        if (is_part_of_input(self, each)) {
            print_struct(self, each);
        }
        if (is_output(self, each)) {
            print_result(self, each);
        }
    }
    print_methods(self);
    puts("}");
}
