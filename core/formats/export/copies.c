/* Meshes that many objects share. Each is written once, to an OBJ file of its own. Its objects that
 * are alike in all but name and placement are the rows of a table. */
#include "export.h"

#include "common/input.h"
#include "originals.h"
#include "rows/numbers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char mesh_label[] = "mesh";

typedef struct copy {
    const sl_object *object;
    int32_t original;
} copy;

void sl_export_find_copies(sl_export *export) {
    const sl_scene *scene = export->scene;
    size_t count = scene->object_count;
    int32_t *originals = sl_draft_keep(export->draft, sl_find_originals(scene->objects, count));
    if (!sl_allocated(&export->draft->error, originals != NULL) ||
        sl_count_copied_triangles(scene->objects, originals, count) <= SL_MAX_COPIED_TRIANGLES) {
        return;
    }
    export->originals = originals;
    export->is_shared = sl_draft_allocate(export->draft, count, sizeof *export->is_shared);
    for (size_t i = 0; export->is_shared && i < count; i++) {
        if ((size_t)originals[i] != i && !scene->objects[i].height_field) {
            export->is_shared[i] = export->is_shared[originals[i]] = true;
        }
    }
}

static int compare_texts(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "");
}

/* Zero if one entry of the world file can stand for both. */
static int compare_properties(const copy *left, const copy *right) {
    int64_t numbers[2][9];
    for (int i = 0; i < 2; i++) {
        const copy *side = i == 0 ? left : right;
        const sl_object *object = side->object;
        const int64_t own[] = {side->original,
                               object->flags,
                               object->layers,
                               object->system,
                               object->ground_of.set,
                               object->ground_of.set ? object->ground_of.value : 0,
                               (int64_t)object->cluster_count,
                               (int64_t)object->key_count,
                               compare_texts(object->name, "") != 0};
        memcpy(numbers[i], own, sizeof own);
    }
    int order = 0;
    for (int i = 0; order == 0 && i < 9; i++) {
        order = (numbers[0][i] > numbers[1][i]) - (numbers[0][i] < numbers[1][i]);
    }
    const sl_object *a = left->object;
    const sl_object *b = right->object;
    for (size_t i = 0; order == 0 && i < a->cluster_count; i++) {
        order = a->clusters[i] - b->clusters[i];
    }
    for (size_t i = 0; order == 0 && a->keys != b->keys && i < a->key_count; i++) {
        order = compare_texts(a->keys[i].name, b->keys[i].name);
        order = order != 0 ? order : compare_texts(a->keys[i].value, b->keys[i].value);
    }
    return order;
}

static int by_properties(const void *left, const void *right) {
    const copy *a = left;
    const copy *b = right;
    int order = compare_properties(a, b);
    return order != 0 ? order : (a->object > b->object) - (a->object < b->object);
}

/* Whether a table gives it back unchanged, and no spreadsheet takes it for a formula. */
static bool fits_a_cell(const char *name) {
    json_t *string = json_string(name);
    bool fits = string && !strchr("=+-@ ", *name) && name[strlen(name) - 1] != ' ';
    json_decref(string);
    for (; *name; name++) {
        fits &= !iscntrl((unsigned char)*name) && *name != '"' && *name != '#';
    }
    return fits;
}

static void write_row(const sl_export *export, FILE *file, const sl_object *object) {
    static const int order[12] = {3, 7, 11, 0, 1, 2, 4, 5, 6, 8, 9, 10};
    const char *name = object->name ? object->name : "";
    fprintf(file, "\"%s\"",
            !*name || fits_a_cell(name) ? name : export->objects[object - export->scene->objects]);
    sl_placement placement =
        sl_placement_in_world(export->scene, object->system, object->placement);
    for (int i = 0; i < 12; i++) {
        char number[SL_NUMBER_BYTES];
        sl_format_double(number, placement.rows[order[i]]);
        fputc(',', file);
        fputs(number, file);
    }
    fputc('\n', file);
}

/* Returns the file's name, without its folder. */
static const char *write_table(sl_export *export, const copy *copies, size_t count) {
    const char *name;
    FILE *file = sl_export_open(export, json_array_size(export->tables) + 1, ".csv", &name);
    if (file) {
        fputs("name,x,y,z,m11,m12,m13,m21,m22,m23,m31,m32,m33\n", file);
        for (size_t i = 0; i < count; i++) {
            write_row(export, file, copies[i].object);
        }
    }
    sl_export_close(export, file);
    return name;
}

static const char *write_mesh_file(sl_export *export, const sl_object *object) {
    const char *name;
    export->obj = sl_export_open(export, json_array_size(export->tables) + 1, ".obj", &name);
    if (export->obj) {
        sl_export_begin_obj(export);
        sl_export_shared_mesh(export, mesh_label, object);
    }
    sl_export_close(export, export->obj);
    return name;
}

static void write_groups(sl_export *export, const copy *copies, size_t count) {
    sl_draft *draft = export->draft;
    const char *mesh_file = NULL;
    for (size_t first = 0, end = 0; first < count && sl_ok(&draft->error); first = end) {
        while (end < count && compare_properties(&copies[first], &copies[end]) == 0) {
            end++;
        }
        if (json_array_size(export->tables) == SL_MAX_EXPORT_ENTRIES) {
            sl_report(&draft->error, SL_LIMIT, draft->path,
                      "the shared meshes have more than %d different sets of properties",
                      SL_MAX_EXPORT_ENTRIES);
            return;
        }
        if (first == 0 || copies[first].original != copies[first - 1].original) {
            mesh_file = write_mesh_file(export, copies[first].object);
        }
        const char *table = write_table(export, copies + first, end - first);
        size_t index = (size_t)(copies[first].object - export->scene->objects);
        export->objects[index] = mesh_label;
        sl_export_table_entry(export, index, mesh_file, table);
    }
}

void sl_export_copies(sl_export *export) {
    const sl_scene *scene = export->scene;
    copy *copies = export->is_shared
                       ? sl_draft_allocate(export->draft, scene->object_count, sizeof *copies)
                       : NULL;
    if (!copies) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        copies[count] = (copy){&scene->objects[i], export->originals[i]};
        count += export->is_shared[i];
    }
    qsort(copies, count, sizeof *copies, by_properties);
    export->has_walk_meshes = false;
    write_groups(export, copies, count);
}
