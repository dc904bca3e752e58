/* Describing a world to people, and --check. */
#ifndef SL_CHECK_H
#define SL_CHECK_H

#include "load/child.h"

#include <sightline/world.h>

#include <stdio.h>

enum {
    SL_SUMMARY_BYTES = 512
};

/* Its up axis and its counts, on one line. Returns the text. */
const char *sl_world_summarise(const sl_world *world, char summary[SL_SUMMARY_BYTES]);

/* Reads [NAME=]FILE, and prints its facts and all its problems. Returns whether it would load. */
bool sl_check_world(const char *argument, sl_file_options options, const sl_limits *limits,
                    size_t threads);

/* Prints "label: text: detail". Any bytes are safe in the text. The detail may be NULL. */
void sl_print_line(FILE *stream, const char *label, const char *text, const char *detail);

#endif
