/* Loading files as the daemon does, and asking the loaded world one thing at a time.
 *
 * One file is loaded at a time. Loading another frees the last, as does the program's exit. */
#ifndef TEST_LOADING_H
#define TEST_LOADING_H

#include "support/check.h"
#include "support/files.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define XYZ(x, y, z) ((const float[3]){(x), (y), (z)})

/* These fail the test if the file does not load. */
const sl_description *load(const char *path);
const sl_description *load_with(const char *path, sl_read_options options);

/* What the reader gave for the loaded file. */
const sl_scene *loaded_scene(void);

/* Like write_text, with each single quote made a double one. */
const char *write_json(const char *name, const char *text);

#define assert_refused(path, status, part)                                                         \
    check_refused((path), (status), (part), __FILE__, __LINE__)
void check_refused(const char *path, sl_status status, const char *part, const char *file,
                   int line);

/* Writes the file cut to every length, and then with seeded damage. Each either loads or is
 * refused with a message that has `reported_name`. `entry` is the file to load, which may be
 * another. Returns how many of the cut files loaded, and leaves the file whole. */
size_t load_damaged(const char *entry, const char *reported_name, const char *name,
                    const void *bytes, size_t size);

void assert_box(sl_box box, const float min[3], const float max[3], double tolerance);

/* The first object of that name. */
const sl_object_info *object_named(const char *name);

/* A result is valid until the next query. */
sl_ground_result ground_with(const float point[3], sl_ground_query query);
sl_walk_result walk_with(const float start[3], const float target[3], sl_walk_query query);
sl_sight_result sight_with(const float from[3], const float to[3], sl_sight_query query);

/* The highest floor no more than 0.5 above the point, or NaN. */
float ground_at(const float point[3]);

/* The names of the volumes that hold the point, with ", " between them. */
const char *volumes_at(const float point[3]);

/* Also checks that the reverse agrees. */
bool is_blocked(const float from[3], const float to[3]);

/* Whether an object of that name is visible with the default camera. `shut_door` may be NULL. */
bool sees(const float eye[3], const float forward[3], const char *shut_door, const char *name);

#endif
