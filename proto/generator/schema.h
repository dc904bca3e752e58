/* The schema with its annotations, as the generator sees it. The generator runs once, in the build,
 * so it ends on any error and keeps its memory to the end. */
#ifndef GENERATOR_SCHEMA_H
#define GENERATOR_SCHEMA_H

#include <descriptor.pb-c.h>

#include <stdbool.h>
#include <stdio.h>

typedef struct field {
    Pb__Field *wire;
    const char *name;
    const char *comments;
    struct message *message; /* NULL unless that is its type. */
} field;

typedef struct message {
    const char *name;
    const char *snake_name; /* As sight_query for SightQuery. */
    const char *c_type;     /* Of its public struct. */
    const char *comments;
    field *fields;
    size_t field_count;
    bool in_query; /* It is a query, or a part of one whose codec is generated. */
    bool in_result;
} message;

#define FOR_EACH_FIELD(each, owner)                                                                \
    for (const field *(each) = (owner)->fields; (each) < (owner)->fields + (owner)->field_count;   \
         (each)++)

#define FOR_EACH_OPERATION(each, self) FOR_EACH_FIELD(each, (self)->operations)

typedef struct schema {
    Pb__FileSet *set;
    Pb__File *file;
    message *messages;
    size_t message_count;
    const message *operations; /* A field for each. */
} schema;

/* Reads a descriptor set that has source information. */
schema read_schema(const char *path);

message *find_message(const schema *self, const char *name);
const field *find_field(const message *owner, const char *name);
const message *result_of(const schema *self, const field *operation);

/* Those of one of the file's enums, by index, and of one of its values. */
const char *enum_comments(const schema *self, size_t index);
const char *value_comments(const schema *self, size_t index, size_t value);

/* The nth argument of an annotation. NULL if the annotation is absent, and empty past its last. */
const char *argument(const char *comments, const char *annotation, size_t nth);

static inline bool has(const char *comments, const char *annotation) {
    return argument(comments, annotation, 0) != NULL;
}

__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *pattern, ...);
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);
char *snake_case(const char *camel_case);
char *kebab_case(const char *snake_case); /* Of either letter case. */

/* layouts.c: the tables of proto/layout.h. */
void print_layouts_header(const schema *self);
void print_layouts(const schema *self);

/* operations.c: the table of operations, and the typed functions on either side of it. */
void print_operations_header(const schema *self);
void print_operations(const schema *self);
void print_handlers_header(const schema *self);
void print_handlers(const schema *self);
void print_batch_functions(const schema *self);

/* typescript.c and csharp.c: the types, codecs and methods of those clients. */
void print_typescript_types(const schema *self);
void print_typescript_operations(const schema *self);
void print_csharp(const schema *self);

#endif
