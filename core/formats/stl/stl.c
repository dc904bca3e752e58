/* STL, text or binary. A text file may hold several solids, each with a name. */
#include "readers.h"

#include "common/cursor.h"
#include "common/input.h"
#include "common/nodes.h"
#include "common/numbers.h"

#include <strings.h>

enum {
    HEADER_BYTES = 80,
    FACET_BYTES = 50, /* A normal, three corners and two spare bytes. */
};

static void add_facet(sl_nodes *tree, const sl_vec3 corners[3]) {
    uint32_t first = sl_nodes_expect_vertices(tree, 3);
    for (int i = 0; i < 3; i++) {
        sl_vertices_add(&tree->draft->error, &tree->vertices, corners[i]);
    }
    sl_nodes_add_face(tree, (const uint32_t[]){first, first + 1, first + 2}, 3,
                      (sl_node_material){0});
}

static void read_binary(sl_nodes *tree, sl_bytes file) {
    sl_draft *draft = tree->draft;
    sl_cursor cursor = {.data = file.data,
                        .size = file.size,
                        .source = draft->scene.source,
                        .error = &draft->error};
    sl_cursor_take(&cursor, HEADER_BYTES);
    for (size_t left = sl_cursor_count(&cursor, FACET_BYTES); left > 0 && sl_ok(cursor.error);
         left--) {
        sl_vec3 corners[3];
        sl_cursor_take(&cursor, 12);
        for (int i = 0; i < 3; i++) {
            corners[i] = sl_cursor_vec3(&cursor);
        }
        sl_cursor_take(&cursor, 2);
        add_facet(tree, corners);
    }
    sl_nodes_add_part(tree, NULL, NULL, sl_nodes_keep_mesh(tree), NULL);
}

/* Most words are ruled out by their first letter, which is far quicker than a call. */
static bool begins_with(const char *text, const char *keyword) {
    return (*text | ' ') == *keyword && strncasecmp(text, keyword, strlen(keyword)) == 0;
}

static bool take_keyword(const char **text, const char *keyword) {
    size_t length = strlen(keyword);
    if (!begins_with(*text, keyword) ||
        ((*text)[length] && !isspace((unsigned char)(*text)[length]))) {
        return false;
    }
    *text += length;
    return true;
}

static bool take_coordinate(const char **text, double *number) {
    *text = sl_skip_spaces(*text);
    return sl_take_number(text, number);
}

static bool take_vertex(const char **text, sl_vec3 *vertex) {
    return take_coordinate(text, &vertex->x) && take_coordinate(text, &vertex->y) &&
           take_coordinate(text, &vertex->z);
}

static const char *skip_word(const char *text) {
    while (*text && !isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

/* Some writers put a space in it. */
static bool is_end_of_solid(const char *text) {
    return begins_with(text, "end") && begins_with(text + 3 + (text[3] == ' '), "solid");
}

/* A name may have any words, but a file may also be all on one line. */
static const char *skip_name(const char *text) {
    while (*(text += strspn(text, " \t")) && !isspace((unsigned char)*text) &&
           !begins_with(text, "facet") && !is_end_of_solid(text)) {
        text = skip_word(text);
    }
    return text;
}

/* Reads what follows "solid", and returns what follows its end. Only vertices matter. */
static const char *read_solid(sl_nodes *tree, const char *start, const char *text) {
    sl_draft *draft = tree->draft;
    text += strspn(text, " \t");
    const char *name = sl_draft_text(draft, "%.*s", (int)strcspn(text, " \t\r\n"), text);
    text = skip_name(text + strlen(name));
    sl_vec3 corners[3];
    size_t count = 0;
    const char *problem = NULL;
    while (!problem && sl_ok(&draft->error) && !is_end_of_solid(text = sl_skip_spaces(text))) {
        if (take_keyword(&text, "vertex")) {
            problem = count == 3                               ? "a facet has more than 3 vertices"
                      : !take_vertex(&text, &corners[count++]) ? "a vertex needs 3 numbers"
                                                               : NULL;
            if (!problem && count == 3) {
                add_facet(tree, corners);
            }
        } else if (take_keyword(&text, "endloop") || take_keyword(&text, "endfacet") ||
                   take_keyword(&text, "facet")) {
            problem = count % 3 ? "a facet has fewer than 3 vertices" : NULL;
            count = 0;
        } else {
            problem = *text ? NULL : "is cut short: it has no \"endsolid\"";
            text = skip_word(text);
        }
    }
    if (problem) {
        sl_report(&draft->error, SL_INVALID, sl_text_place(draft, start, text), "%s", problem);
    }
    sl_nodes_add_part(tree, name, NULL, sl_nodes_keep_mesh(tree), NULL);
    return text + strcspn(text, "\r\n");
}

static void read_text(sl_nodes *tree, const char *start) {
    const char *text = sl_skip_spaces(start);
    while (sl_ok(&tree->draft->error) && strncasecmp(text, "solid", 5) == 0) {
        text = sl_skip_spaces(read_solid(tree, start, text + 5));
    }
}

void sl_stl_read(sl_draft *draft) {
    sl_nodes tree = {.draft = draft};
    sl_bytes file = sl_draft_load(draft, SL_MAX_MESH_FILE_MEBIBYTES);
    if (file.data) {
        const char *text = (const char *)file.data + sl_text_mark_length((const char *)file.data);
        sl_nodes_material(&tree, NULL, false);
        /* A binary file may begin with "solid" too, but the top byte of its count is no text. */
        if (strncasecmp(sl_skip_spaces(text), "solid", 5) == 0 &&
            (file.size < HEADER_BYTES + 4 || file.data[HEADER_BYTES + 3] >= '\t')) {
            read_text(&tree, text);
        } else {
            read_binary(&tree, file);
        }
    }
    sl_nodes_finish(&tree);
    free(file.data);
}
