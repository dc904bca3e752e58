#include "schema.h"

#include "pool.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Field numbers in the path of a Location. */
enum {
    MESSAGES = 4,
    ENUMS = 5,
    FIELDS = 2,
    VALUES = 2,
    ONEOFS = 8,
};

enum {
    MOST_SET_BYTES = 1 << 20,
    MOST_TEXT_BYTES = 1 << 12,
};

static const char known_annotations[] =
    " read play admin no_world item sliced per runs total else_one in with optional counted enum"
    " boolean of struct items custom option ";

static sl_pool pool;

void die(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fputs("sightline.proto: ", stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void *allocate(void *unused, size_t bytes) {
    (void)unused;
    void *block = sl_pool_allocate(&pool, bytes, 1);
    if (!block) {
        die("out of memory");
    }
    return block;
}

static void leave_allocated(void *unused, void *block) {
    (void)unused, (void)block;
}

char *format(const char *pattern, ...) {
    char text[MOST_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, pattern);
    size_t length = (size_t)vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    if (length >= sizeof text) {
        die("a text is too long: %.60s", text);
    }
    return memcpy(allocate(NULL, length + 1), text, length);
}

char *snake_case(const char *camel_case) {
    char *snake = "";
    for (const char *letter = camel_case; *letter; letter++) {
        snake = format("%s%s%c", snake, *snake && isupper(*letter) ? "_" : "", tolower(*letter));
    }
    return snake;
}

char *kebab_case(const char *snake_case) {
    char *kebab = format("%s", snake_case);
    for (char *letter = kebab; *letter; letter++) {
        *letter = (char)(*letter == '_' ? '-' : tolower(*letter));
    }
    return kebab;
}

static int name_length(const char *text) {
    return (int)strspn(text, "abcdefghijklmnopqrstuvwxyz_");
}

const char *argument(const char *comments, const char *annotation, size_t nth) {
    for (const char *at = comments; (at = strchr(at, '@'));) {
        const char *name = format("%.*s", name_length(at + 1), at + 1);
        at += 1 + strlen(name);
        if (!strstr(known_annotations, format(" %s ", name))) {
            die("there is no annotation @%s", name);
        }
        if (strcmp(name, annotation) != 0) {
            continue;
        }
        for (size_t i = 0; *at == (i == 0 ? '(' : ','); i++) {
            const char *start = at + 1 + strspn(at + 1, " ");
            at = start + strcspn(start, ",)");
            if (i == nth) {
                return format("%.*s", (int)(at - start), start);
            }
        }
        return "";
    }
    return NULL;
}

static const char *comments_at(const Pb__File *file, const int32_t *path, size_t length) {
    for (size_t i = 0; i < file->source_code_info->n_location; i++) {
        const Pb__Location *place = file->source_code_info->location[i];
        if (place->n_path == length && memcmp(place->path, path, length * sizeof *path) == 0) {
            return format("%s%s", place->leading_comments ? place->leading_comments : "",
                          place->trailing_comments ? place->trailing_comments : "");
        }
    }
    return "";
}

const char *enum_comments(const schema *self, size_t index) {
    return comments_at(self->file, (int32_t[]){ENUMS, (int32_t)index}, 2);
}

const char *value_comments(const schema *self, size_t index, size_t value) {
    return comments_at(self->file, (int32_t[]){ENUMS, (int32_t)index, VALUES, (int32_t)value}, 4);
}

static message read_message(const Pb__File *file, int32_t index) {
    const Pb__Message *wire = file->message_type[index];
    message read = {
        .name = wire->name,
        .snake_name = snake_case(wire->name),
        .comments = comments_at(file, (int32_t[]){MESSAGES, index}, 2),
        .fields = allocate(NULL, wire->n_field * sizeof(field)),
        .field_count = wire->n_field,
    };
    const char *stated_type = argument(read.comments, "struct", 0);
    read.c_type = stated_type ? stated_type : format("sl_%s", read.snake_name);
    for (int32_t i = 0; i < (int32_t)wire->n_field; i++) {
        Pb__Field *each = wire->field[i];
        const char *comments = comments_at(file, (int32_t[]){MESSAGES, index, FIELDS, i}, 4);
        /* The comments above a oneof that is written on one line belong to the oneof. */
        if (each->has_oneof_index && !*comments) {
            comments =
                comments_at(file, (int32_t[]){MESSAGES, index, ONEOFS, each->oneof_index}, 4);
        }
        read.fields[i] = (field){.wire = each, .name = each->name, .comments = comments};
    }
    return read;
}

message *find_message(const schema *self, const char *name) {
    for (size_t i = 0; i < self->message_count; i++) {
        if (strcmp(self->messages[i].name, name) == 0) {
            return &self->messages[i];
        }
    }
    die("there is no message %s", name);
}

const field *find_field(const message *owner, const char *name) {
    for (size_t i = 0; i < owner->field_count; i++) {
        if (strcmp(owner->fields[i].name, name) == 0) {
            return &owner->fields[i];
        }
    }
    die("%s has no field %s", owner->name, name);
}

const message *result_of(const schema *self, const field *operation) {
    return find_field(find_message(self, "Result"), operation->name)->message;
}

static void mark_use(message *used, bool in_query) {
    *(in_query ? &used->in_query : &used->in_result) = true;
    const char *custom = argument(used->comments, "custom", 0);
    for (size_t i = 0; i < used->field_count && !(custom && *custom); i++) {
        if (used->fields[i].message) {
            mark_use(used->fields[i].message, in_query);
        }
    }
}

schema read_schema(const char *path) {
    uint8_t *bytes = allocate(NULL, MOST_SET_BYTES);
    FILE *stream = fopen(path, "rb");
    size_t size = stream ? fread(bytes, 1, MOST_SET_BYTES, stream) : 0;
    schema self = {.set = pb__file_set__unpack(
                       &(ProtobufCAllocator){allocate, leave_allocated, NULL}, size, bytes)};
    if (!stream || fclose(stream) != 0 || !self.set || self.set->n_file != 1) {
        die("cannot read the descriptor set %s", path);
    }
    self.file = self.set->file[0];
    self.message_count = self.file->n_message_type;
    self.messages = allocate(NULL, self.message_count * sizeof *self.messages);
    for (size_t i = 0; i < self.message_count; i++) {
        self.messages[i] = read_message(self.file, (int32_t)i);
    }
    for (message *each = self.messages; each < self.messages + self.message_count; each++) {
        for (field *member = each->fields; member < each->fields + each->field_count; member++) {
            if (member->wire->type == PB__FIELD__TYPE__MESSAGE) {
                member->message = find_message(&self, strrchr(member->wire->type_name, '.') + 1);
            }
        }
    }
    self.operations = find_message(&self, "Operation");
    for (size_t i = 0; i < self.operations->field_count; i++) {
        const field *operation = &self.operations->fields[i];
        mark_use(operation->message, true);
        mark_use(find_field(find_message(&self, "Result"), operation->name)->message, false);
    }
    return self;
}
