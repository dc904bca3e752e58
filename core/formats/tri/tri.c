/* Counter-Strike tools' .tri: nine little-endian floats for each triangle, with no header. */
#include "readers.h"

#include "common/cursor.h"
#include "common/input.h"
#include "common/roles.h"

#include <stdlib.h>

enum {
    TRIANGLE_BYTES = 36,
    MAX_FILE_MEBIBYTES = TRIANGLE_BYTES * (SL_MAX_TRIANGLES >> 20),
};

void sl_tri_read(sl_draft *draft) {
    const char *source = draft->scene.source;
    sl_bytes file = sl_draft_load(draft, MAX_FILE_MEBIBYTES);
    if (file.size == 0 || file.size % TRIANGLE_BYTES != 0) {
        sl_report(&draft->error, SL_INVALID, source,
                  "has %zu byte%s, but a .tri file is one or more triangles of %d bytes each",
                  file.size, sl_plural(file.size), TRIANGLE_BYTES);
    }
    size_t count = sl_ok(&draft->error) ? file.size / TRIANGLE_BYTES : 0;
    float *vertices = sl_draft_allocate(draft, 9 * count, sizeof *vertices);
    sl_cursor cursor = {
        .data = file.data, .size = file.size, .source = source, .error = &draft->error};
    for (size_t i = 0; i < 9 * count && sl_ok(&draft->error); i++) {
        vertices[i] = sl_cursor_f32(&cursor);
    }
    free(file.data);
    sl_role_add_unnamed(draft, &(sl_object){.source = source,
                                            .mesh = {.vertices = vertices,
                                                     .vertex_count = 3 * count,
                                                     .triangle_count = count,
                                                     .clockwise = draft->options.clockwise}});
}
