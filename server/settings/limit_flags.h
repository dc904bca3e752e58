/* The flags that set limits. */
#ifndef SL_LIMIT_FLAGS_H
#define SL_LIMIT_FLAGS_H

#include "service/limits.h"

#include <sightline/base.h>

#include <stdio.h>

/* Without its dashes. NULL past the last. */
const char *sl_limit_flag_name(size_t index);

sl_status sl_limit_flag_parse(size_t index, const char *text, sl_limits *limits, sl_error *error);

/* A line of help for each, with its default. */
void sl_limit_flags_print(FILE *stream);

#endif
