/* Loading and checking the worlds that the command line names. */
#ifndef SL_LOAD_H
#define SL_LOAD_H

#include "service/registry.h"

#include <sightline/formats.h>

#include <stdio.h>

/* Reads [NAME=]FILE, builds its world, adds it to the registry and logs that. */
sl_status sl_load_world(sl_registry *registry, const char *argument, const sl_read_options *options,
                        sl_error *error);

/* Reads [NAME=]FILE, and prints its counts and all its problems. Returns whether it would load. */
bool sl_check_world(const char *argument, const sl_read_options *options);

/* Prints "label: text: detail". Any bytes are safe in the text. The detail may be NULL. */
void sl_print_line(FILE *stream, const char *label, const char *text, const char *detail);

#endif
