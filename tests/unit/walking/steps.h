/* Property tests of walking in a level. `size` is about a person's height there. */
#ifndef TEST_STEPS_H
#define TEST_STEPS_H

#include "support/random.h"

#include <sightline/scene.h>

/* Takes random steps, and compares each with the oracle's. */
void check_random_steps(const sl_scene *scene, float size, size_t count, rng *random);

/* Sends walkers on long random walks. None may ever be inside a solid, pass through one, stand on
 * ground that it is not allowed, or be unable to leave. */
void check_long_walks(const sl_scene *scene, float size, size_t count, rng *random);

/* Snaps random points. Nothing may lie between a point and its answer, and no ground that is nearer
 * may be in plain view. */
void check_random_snaps(const sl_scene *scene, float size, size_t count, rng *random);

/* All three, with five times the count in long walks and a fifth of it in snaps. */
void check_walking_in_file(const char *path, float size, size_t count);

#endif
