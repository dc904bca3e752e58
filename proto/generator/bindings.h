/* What the TypeScript and C# clients make of the schema. The two printers differ only in syntax. */
#ifndef GENERATOR_BINDINGS_H
#define GENERATOR_BINDINGS_H

#include "schema.h"

/* Names and comments. */

char *pascal_case(const char *snake_case); /* Of either letter case. */
char *camel_case(const char *snake_case);

/* "AllPairs" for SIGHT_FORM_ALL_PAIRS. */
char *value_name(const Pb__Enum *owner, size_t value);

/* The comments on one line, without their annotations. */
const char *prose(const char *comments);

const char *operation_prose(const schema *self, const field *operation);

/* Fields. */

bool is_repeated(const field *member);

/* A string, or bytes that are repeated or are called name, source or value. */
bool is_text(const field *member);

/* Numbers that travel together: a repeated field, or the bytes of one `bytes`. */
bool is_column(const field *member);

/* The name of its enum, or of its bytes' enum. Otherwise NULL. */
const char *enum_of(const field *member);

/* The offsets that divide a column into runs, or NULL. */
const field *offsets_of(const message *owner, const field *member);

/* The values in each entry of such a column. */
unsigned long run_width(const field *member);

/* Whether they are offsets that users reach through the runs that they divide. */
bool divides_a_column(const message *owner, const field *member);

/* A column of a query that has an entry for each item, and so cannot be left out. */
bool is_item_column(const field *member);

/* Messages. */

/* Whether it is `root`, or a part of it at any depth. */
bool is_within(const message *type, const message *root);

/* Whether users make it: a query, a scene, or a part of either. */
bool is_input(const schema *self, const message *type);

/* Whether users get it: a result or a part of one. */
bool is_output(const schema *self, const message *type);

/* The name of the type that users make. It has "Input" added if they also get such a message. */
const char *input_name(const schema *self, const message *type);

/* Operations. */

/* `upload` and `unload` name their world themselves, so their methods are handwritten. */
bool has_generated_method(const field *operation);

/* Whether naming a world could only do harm, since the daemon refuses an unknown one. */
bool is_about_the_daemon(const field *operation);

enum {
    MOST_SET_LISTS = 4
};

/* A column within a result. */
typedef struct column_path {
    const char *prefix; /* The fields that lead to its owner, each followed by a dot. */
    const message *owner;
    const field *column;
} column_path;

/* An operation reports changes to sets that the daemon keeps if its query has `forgotten` and
 * `whole`. The query's first column of ids names the sets. Each column of runs in the result's
 * `left` has its counterpart in `entered`. */
typedef struct set_shape {
    const field *ids; /* NULL for any other operation. */
    column_path statuses;
    size_t list_count;
    column_path entered[MOST_SET_LISTS];
    column_path left[MOST_SET_LISTS];
} set_shape;

/* The prefixes are spelled with the function. */
set_shape set_shape_of(const schema *self, const field *operation, char *spell(const char *));

/* The bits of the `flags` columns, which the schema gives only in prose. */
typedef struct flag_set {
    const char *name;
    struct flag {
        const char *name; /* NULL after the last. */
        unsigned value;
        const char *prose;
    } flags[24];
} flag_set;

extern const flag_set flag_sets[3];

/* What stands in place of an index. */
typedef struct special_index {
    const char *name;
    int value;
    const char *prose;
} special_index;

extern const special_index special_indices[5];

#endif
