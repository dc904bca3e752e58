/* Writing FF7 files for tests. Each returns the path, as write_file does. */
#ifndef TEST_FF7_FILES_H
#define TEST_FF7_FILES_H

#include "oracle/ff7.h"

const char *write_ff7_map(const char *name, const ff7_map *map);

const char *write_ff7_field(const char *name, bool playstation, const ff7_field_triangle *triangles,
                            int count);

/* Packs a field's content first. */
const char *write_packed(const char *name, ff7_bytes content);

#endif
