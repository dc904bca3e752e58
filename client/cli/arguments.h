/* A command's options: declared in tables, gathered as text, and read as the types they have. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "array.h"
#include "options.h"

/* One filled with zeros is empty. */
typedef struct cli_arguments {
    SL_ARRAY(sl_argument) options;
    SL_ARRAY(const char *) words;
} cli_arguments;

sl_status cli_arguments_add(cli_arguments *arguments, sl_argument given, sl_error *error);
void cli_arguments_free(cli_arguments *arguments);

/* The value of the nth use of an option, "" for a switch, or NULL. */
const char *cli_nth(const cli_arguments *arguments, const char *name, size_t nth);

static inline const char *cli_text(const cli_arguments *arguments, const char *name) {
    return cli_nth(arguments, name, 0);
}

static inline bool cli_has(const cli_arguments *arguments, const char *name) {
    return cli_text(arguments, name) != NULL;
}

/* These leave the output alone when the option was not given. */

/* Exactly `count` numbers, separated by commas. */
sl_status cli_floats(const cli_arguments *arguments, const char *name, float *values, size_t count,
                     sl_error *error);
sl_status cli_optional(const cli_arguments *arguments, const char *name, sl_optional_float *value,
                       sl_error *error);
sl_status cli_count(const cli_arguments *arguments, const char *name, size_t *value,
                    sl_error *error);

/* The position of the value among the option's own, if its table lists them as a|b|c. */
sl_status cli_choice(const cli_arguments *arguments, const char *name, int *position,
                     sl_error *error);

/* Fails with "REASON needs --NAME" unless it was given. */
sl_status cli_require(const cli_arguments *arguments, const char *name, const char *reason,
                      sl_error *error);

/* Fails if `name` was given along with any of the NULL-ended `others`. */
sl_status cli_exclude(const cli_arguments *arguments, const char *name, const char *const *others,
                      sl_error *error);

/* Whether the text is a whole number from 0 to INT32_MAX. */
bool cli_parse_index(const char *text, int32_t *index);

#endif
