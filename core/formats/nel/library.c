/* Groups were made on Windows, and name their shapes in any letter case. Looking names up in a
 * listing also means that a group cannot reach a file in any other folder. */
#include "shape.h"

#include "common/input.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_BYTES = SL_MAX_NAME_BYTES + sizeof ".shape"
};

static const char *lower_case(char key[KEY_BYTES], const char *name, const char *extension) {
    snprintf(key, KEY_BYTES, "%s%s", name, extension);
    for (char *c = key; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return key;
}

/* A folder that is absent has no shapes. Of names that differ only in case, the first wins. */
static void list_folder(sl_nel_library *library, const char *folder) {
    sl_draft *draft = library->draft;
    struct dirent **entries = NULL;
    int count = scandir(*folder ? folder : ".", &entries, NULL, alphasort);
    if (count < 0 && errno != ENOENT && errno != ENOTDIR && errno != EACCES) {
        sl_input_report(&draft->error, folder);
    }
    for (int i = 0; i < count; i++) {
        char key[KEY_BYTES];
        lower_case(key, entries[i]->d_name, "");
        if (*key != '.' && sl_names_find(&library->names, key) == SL_NONE) {
            sl_nel_shape shape = {.path = sl_draft_text(draft, "%s%s", folder, entries[i]->d_name)};
            if (SL_APPEND(&draft->error, library->shapes, shape)) {
                sl_names_set(&draft->error, &library->names, key,
                             (int32_t)library->shapes.count - 1);
            }
        }
        free(entries[i]);
    }
    free(entries);
}

void sl_nel_library_open(sl_nel_library *library, sl_draft *draft) {
    *library = (sl_nel_library){.draft = draft};
    int length = sl_path_folder_length(draft->path);
    list_folder(library, sl_draft_text(draft, "%.*s", length, draft->path));
    list_folder(library, sl_draft_text(draft, "%.*s../shapes/", length, draft->path));
}

void sl_nel_library_close(sl_nel_library *library) {
    sl_names_clear(&library->names);
    free(library->shapes.items);
}

const sl_nel_shape *sl_nel_library_find(sl_nel_library *library, const char *name) {
    char key[KEY_BYTES];
    int32_t index =
        sl_names_find(&library->names, lower_case(key, name, strchr(name, '.') ? "" : ".shape"));
    if (index == SL_NONE) {
        return NULL;
    }
    sl_nel_shape *shape = &library->shapes.items[index];
    if (shape->kind == SL_NEL_SHAPE_UNREAD) {
        sl_nel_read_shape(library->draft, shape);
    }
    return shape;
}
