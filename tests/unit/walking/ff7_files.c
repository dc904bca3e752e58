#include "ff7_files.h"

#include "support/files.h"

static const char *write_and_free(const char *name, ff7_bytes bytes) {
    const char *path = write_file(name, bytes.data, bytes.size);
    free(bytes.data);
    return path;
}

const char *write_ff7_map(const char *name, const ff7_map *map) {
    return write_and_free(name, ff7_map_file(map));
}

const char *write_packed(const char *name, ff7_bytes content) {
    return write_and_free(name, ff7_pack(content));
}

const char *write_ff7_field(const char *name, bool playstation, const ff7_field_triangle *triangles,
                            int count) {
    ff7_bytes content = ff7_field_content(triangles, count, playstation);
    const char *path = write_packed(name, content);
    free(content.data);
    return path;
}
