#include "materials.h"

#include "common/input.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    MAX_FILE_MEBIBYTES = 16,
    MAX_FILES = 256,
};

static const char blanks[] = " \t";

static bool makes_translucent(const char *keyword, const char *arguments) {
    /* The number may follow an option, as in "d -halo 0.5". */
    const char *digits = strpbrk(arguments, ".0123456789");
    double value = digits ? strtod(digits, NULL) : -1;
    return (strcasecmp(keyword, "d") == 0 && value >= 0 && value < 1) ||
           (strcasecmp(keyword, "Tr") == 0 && value > 0 && value < 1) ||
           strcasecmp(keyword, "map_d") == 0 || strcasecmp(keyword, "map_Tr") == 0;
}

static void read_text(sl_draft *draft, sl_obj_materials *materials, char *text) {
    const char *material = NULL;
    char *rest = NULL;
    for (char *line = strtok_r(text + sl_text_mark_length(text), "\r\n", &rest); line;
         line = strtok_r(NULL, "\r\n", &rest)) {
        for (size_t end = strlen(line); end > 0 && strchr(blanks, line[end - 1]); end--) {
            line[end - 1] = '\0';
        }
        char *arguments = NULL;
        const char *keyword = strtok_r(line, blanks, &arguments);
        if (!keyword) {
            continue;
        }
        arguments += strspn(arguments, blanks);
        if (strcasecmp(keyword, "newmtl") == 0) {
            material = arguments;
        } else if (material && makes_translucent(keyword, arguments)) {
            sl_names_set(&draft->error, &materials->translucent, material, 0);
        }
    }
}

/* Returns whether there is such a file. */
static bool read_file(sl_draft *draft, sl_obj_materials *materials, const char *name) {
    if (sl_names_find(&materials->files, name) != SL_NONE || materials->file_count > MAX_FILES) {
        return true;
    }
    if (++materials->file_count > MAX_FILES) {
        sl_draft_warn(draft, draft->scene.source,
                      "only its first %d material files are read, so the materials of the others "
                      "are opaque",
                      MAX_FILES);
        return true;
    }
    sl_names_set(&draft->error, &materials->files, name, 0);
    sl_error error = {0};
    const char *path = sl_path_beside(draft, name);
    sl_bytes file = sl_input_load(&draft->options, &error, path, path, MAX_FILE_MEBIBYTES);
    if (sl_allocated(&draft->error, error.status != SL_NO_MEMORY) && file.data) {
        read_text(draft, materials, (char *)file.data);
    }
    free(file.data);
    bool exists = access(path, F_OK) == 0;
    if (exists && !sl_ok(&error)) {
        sl_draft_warn(draft, draft->scene.source, "%s; its materials are opaque", error.message);
    }
    return exists;
}

/* Blanks separate several names, but exporters also write one name that has blanks. */
void sl_obj_read_materials(sl_draft *draft, sl_obj_materials *materials, const char *names) {
    char name[PATH_MAX];
    if (strlen(names) >= sizeof name || !*names || read_file(draft, materials, names)) {
        return;
    }
    for (const char *next = names; *(next += strspn(next, " \t\""));) {
        size_t length = strcspn(next, next > names && next[-1] == '"' ? "\"" : blanks);
        snprintf(name, sizeof name, "%.*s", (int)length, next);
        read_file(draft, materials, name);
        next += length;
    }
}

void sl_obj_free_materials(sl_obj_materials *materials) {
    sl_names_clear(&materials->files);
    sl_names_clear(&materials->translucent);
}
