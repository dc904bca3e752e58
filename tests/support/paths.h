/* Runs a group of tests once on each vector path that the machine has. */
#ifndef TEST_PATHS_H
#define TEST_PATHS_H

#include "support/check.h"

#include <sightline/sightline.h>

/* On the path being tested. */
extern sl_scratch *scratch;

/* Returns the program's exit status. */
#define run_on_every_path(tests) run_group_on_every_path((tests), COUNT_OF(tests))

int run_group_on_every_path(const struct CMUnitTest *tests, size_t count);

#endif
