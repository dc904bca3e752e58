/* Sending a walker on random steps through a level, and checking each against the oracle. */
#ifndef TEST_STEPS_H
#define TEST_STEPS_H

#include "support/random.h"

#include <sightline/scene.h>

/* `size` is about a person's height there. SIGHTLINE_TEST_STEPS replaces the count. */
void check_random_steps(const sl_scene *scene, float size, size_t count, rng *random);

void check_random_steps_in_file(const char *path, float size, size_t count);

#endif
