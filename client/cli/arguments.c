#include "arguments.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const sl_argument *find(const cli_arguments *arguments, const char *name, size_t nth) {
    for (size_t i = 0; i < arguments->options.count; i++) {
        const sl_argument *given = &arguments->options.items[i];
        if (strcmp(given->option->name, name) == 0 && nth-- == 0) {
            return given;
        }
    }
    return NULL;
}

sl_status cli_arguments_add(cli_arguments *arguments, sl_argument given, sl_error *error) {
    const sl_option *option = given.option;
    if (option && option->value && !option->repeats && cli_has(arguments, option->name)) {
        return SL_FAIL(error, SL_INVALID, "--%s is given twice", option->name);
    }
    bool added =
        option ? SL_PUSH(arguments->options, given) : SL_PUSH(arguments->words, given.value);
    return added ? SL_OK : SL_FAIL_MEMORY(error);
}

void cli_arguments_free(cli_arguments *arguments) {
    free(arguments->options.items);
    free(arguments->words.items);
}

const char *cli_nth(const cli_arguments *arguments, const char *name, size_t nth) {
    const sl_argument *given = find(arguments, name, nth);
    return given ? given->value : NULL;
}

sl_status cli_floats(const cli_arguments *arguments, const char *name, float *values, size_t count,
                     sl_error *error) {
    const char *text = cli_text(arguments, name);
    const char *next = text;
    for (size_t i = 0; text && i < count; i++) {
        char *end = NULL;
        values[i] = strtof(next, &end);
        bool parsed = end != next;
        end += strspn(end, " ");
        if (parsed && *end == (i + 1 < count ? ',' : '\0')) {
            next = end + 1;
        } else if (count == 1) {
            return SL_FAIL(error, SL_INVALID, "--%s takes a number, not '%s'", name, text);
        } else {
            return SL_FAIL(error, SL_INVALID,
                           "--%s takes %zu numbers with commas between, not '%s'", name, count,
                           text);
        }
    }
    return SL_OK;
}

sl_status cli_optional(const cli_arguments *arguments, const char *name, sl_optional_float *value,
                       sl_error *error) {
    value->set |= cli_has(arguments, name);
    return cli_floats(arguments, name, &value->value, 1, error);
}

bool cli_parse_index(const char *text, int32_t *index) {
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    *index = (int32_t)number;
    return end != text && !*end && number >= 0 && number <= INT32_MAX;
}

sl_status cli_count(const cli_arguments *arguments, const char *name, size_t *value,
                    sl_error *error) {
    const char *text = cli_text(arguments, name);
    int32_t number = 0;
    if (!text) {
        return SL_OK;
    }
    if (!cli_parse_index(text, &number)) {
        return SL_FAIL(error, SL_INVALID, "--%s takes a whole number from 0, not '%s'", name, text);
    }
    *value = (size_t)number;
    return SL_OK;
}

sl_status cli_choice(const cli_arguments *arguments, const char *name, int *position,
                     sl_error *error) {
    const sl_argument *given = find(arguments, name, 0);
    if (!given || !given->option->value || !strchr(given->option->value, '|')) {
        return SL_OK;
    }
    const char *choice = given->option->value;
    for (int i = 0; *choice; i++) {
        size_t length = strcspn(choice, "|");
        if (strlen(given->value) == length && strncasecmp(given->value, choice, length) == 0) {
            *position = i;
            return SL_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return SL_FAIL(error, SL_INVALID, "--%s takes %s, not '%s'", name, given->option->value,
                   given->value);
}

sl_status cli_require(const cli_arguments *arguments, const char *name, const char *reason,
                      sl_error *error) {
    if (!cli_has(arguments, name)) {
        return SL_FAIL(error, SL_INVALID, "%s needs --%s", reason, name);
    }
    return SL_OK;
}

sl_status cli_exclude(const cli_arguments *arguments, const char *name, const char *const *others,
                      sl_error *error) {
    for (; *others && cli_has(arguments, name); others++) {
        if (cli_has(arguments, *others)) {
            return SL_FAIL(error, SL_INVALID, "--%s cannot be used with --%s", *others, name);
        }
    }
    return SL_OK;
}
