/* Usage: sightline-generator DESCRIPTOR_SET
 * Writes the code that follows from the annotated schema into the current folder. */
#include "schema.h"

#include <stdlib.h>

/* protobuf-c ends a string at a NUL, and keeps no length. Text that the daemon receives is
 * therefore compiled as bytes, which are the same on the wire, so that a NUL can be refused. */
static void retype_strings(const message *received) {
    for (size_t i = 0; i < received->field_count; i++) {
        const field *each = &received->fields[i];
        if (each->message) {
            retype_strings(each->message);
        } else if (each->wire->type == PB__FIELD__TYPE__STRING) {
            each->wire->type = PB__FIELD__TYPE__BYTES;
        }
    }
}

static void print_bytes_fields(const schema *self) {
    puts("#include \"codec.h\"\n\nconst sl_bytes_field sl_bytes_fields[] = {");
    for (const message *owner = self->messages; owner < self->messages + self->message_count;
         owner++) {
        for (size_t i = 0; i < owner->field_count; i++) {
            const field *each = &owner->fields[i];
            const char *words = argument(each->comments, "enum", 0);
            bool is_text = each->wire->type == PB__FIELD__TYPE__STRING;
            if (is_text || words) {
                printf("    {&sightline__v1__%s__descriptor, %u, %d, %s},\n", owner->snake_name,
                       each->wire->number, is_text,
                       words ? format("&sl_%s_words", snake_case(words)) : "NULL");
            }
        }
    }
    puts("    {0},\n};");
}

static void write_bytes(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes) {
    (void)buffer;
    fwrite(bytes, 1, size, stdout);
}

static void print_set_for_protobuf_c(const schema *self) {
    retype_strings(find_message(self, "Request"));
    pb__file_set__pack_to_buffer(self->set, &(ProtobufCBuffer){write_bytes});
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(const schema *self);
    } outputs[] = {
        {"sightline.layouts.h", print_layouts_header},
        {"sightline.layouts.c", print_layouts},
        {"sightline.operations.h", print_operations_header},
        {"sightline.operations.c", print_operations},
        {"sightline.handlers.h", print_handlers_header},
        {"sightline.handlers.c", print_handlers},
        {"sightline.batch.c", print_batch_functions},
        {"sightline.bytes.c", print_bytes_fields},
        {"sightline.types.ts", print_typescript_types},
        {"sightline.operations.ts", print_typescript_operations},
        {"sightline.cs", print_csharp},
        {"sightline.retyped.binpb", print_set_for_protobuf_c}, /* Last, as it changes the schema. */
    };
    if (argc != 2) {
        die("name the descriptor set");
    }
    schema read = read_schema(argv[1]);
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        if (!freopen(outputs[i].name, "wb", stdout)) {
            die("cannot create %s", outputs[i].name);
        }
        outputs[i].print(&read);
        if (fflush(stdout) != 0 || ferror(stdout)) {
            die("cannot write %s", outputs[i].name);
        }
    }
    return EXIT_SUCCESS;
}
