/* Reading a command line against tables of long options, and printing their help. */
#ifndef SL_OPTIONS_H
#define SL_OPTIONS_H

#include <sightline/base.h>

#include <getopt.h>

enum {
    SL_MAX_OPTIONS = 64
};

/* A table of options ends with one that has no name. */
typedef struct sl_option {
    const char *name;
    const char *value; /* What help calls its value. NULL for a switch. */
    const char *help;  /* It may have several lines. */
    bool repeats;      /* It may be given with several values. */
} sl_option;

/* Begin with `argc`, `argv` and zeros. getopt has globals, so a program reads one command line. */
typedef struct sl_option_reader {
    int argc;
    char **argv;

    /* Private. */
    bool options_ended;
    size_t count;
    const sl_option *known[SL_MAX_OPTIONS];
    struct option table[SL_MAX_OPTIONS + 1];
} sl_option_reader;

typedef struct sl_argument {
    const sl_option *option; /* NULL for an operand. */
    const char *value;       /* Empty for a switch. NULL when there are no more arguments. */
    size_t position;         /* Of the option, among all that were added. */
} sl_argument;

/* Accepts these options from the next argument on. They must outlive the reader. */
void sl_options_add(sl_option_reader *reader, const sl_option *options);

/* Options must be spelt in full, except that -h is --help. */
sl_status sl_options_read(sl_option_reader *reader, sl_argument *next, sl_error *error);

/* Prints their help, which begins at that column. */
void sl_options_print(const sl_option *options, int help_column);

#endif
