#include "options.h"

#include "fail.h"

#include <assert.h>
#include <string.h>

enum {
    OPERAND = 1,      /* What getopt returns for an argument that is no option. */
    FIRST_CODE = 256, /* Above every character. */
};

void sl_options_add(sl_option_reader *reader, const sl_option *options) {
    for (; options->name; options++, reader->count++) {
        assert(reader->count < SL_MAX_OPTIONS);
        reader->known[reader->count] = options;
        reader->table[reader->count] =
            (struct option){options->name, options->value ? required_argument : no_argument, NULL,
                            FIRST_CODE + (int)reader->count};
    }
}

static sl_argument help_argument(const sl_option_reader *reader) {
    size_t i = 0;
    while (strcmp(reader->known[i]->name, "help") != 0) {
        i++;
    }
    return (sl_argument){reader->known[i], "", i};
}

sl_status sl_options_read(sl_option_reader *reader, sl_argument *next, sl_error *error) {
    const char *typed = reader->argv[optind];
    int code = reader->options_ended
                   ? -1
                   : getopt_long(reader->argc, reader->argv, "-:h", reader->table, NULL);
    if (code == -1) {
        reader->options_ended = true;
        *next = (sl_argument){.value = optind < reader->argc ? reader->argv[optind++] : NULL};
    } else if (code == OPERAND) {
        *next = (sl_argument){.value = optarg};
    } else if (code == 'h') {
        *next = help_argument(reader);
    } else if (code == ':') {
        return SL_FAIL(error, SL_INVALID, "%s needs a value", typed);
    } else if (code == '?' && typed[1] != '-' && typed[2]) {
        return SL_FAIL(error, SL_INVALID, "unknown option '-%c' in '%s'", optopt, typed);
    } else if (code == '?') {
        return SL_FAIL(error, SL_INVALID, "unknown option '%s'", typed);
    } else {
        size_t position = (size_t)(code - FIRST_CODE);
        *next = (sl_argument){reader->known[position], optarg ? optarg : "", position};
        /* getopt takes any unique prefix, which an option added later could make ambiguous. */
        if (strcspn(typed, "=") != strlen("--") + strlen(next->option->name)) {
            return SL_FAIL(error, SL_INVALID, "unknown option '%s'; did you mean --%s?", typed,
                           next->option->name);
        }
    }
    return SL_OK;
}

void sl_options_print(const sl_option *options, int help_column) {
    for (; options->name; options++) {
        int width = printf("  --%s %s", options->name, options->value ? options->value : "");
        if (width >= help_column) {
            putchar('\n');
            width = 0;
        }
        for (const char *line = options->help; *line; width = 0) {
            int length = (int)strcspn(line, "\n");
            printf("%*s%.*s\n", help_column - width, "", length, line);
            line += length + (line[length] == '\n');
        }
    }
}
