#include "morph.h"

#include "common/numbers.h"
#include "geometry.h"

static const xmlNode *array_of(const sl_collada *document, const xmlNode *morph,
                               const char *semantic, const char *name) {
    const xmlNode *input =
        sl_collada_child_with(sl_collada_child(morph, "targets"), "input", "semantic", semantic);
    return input
               ? sl_collada_child(sl_collada_follow_source(document, input, morph, "source"), name)
               : NULL;
}

/* Adds the weighted positions of the geometry with that id. */
static void add_target(const sl_collada *document, const xmlNode *morph, const char *id,
                       double weight, double *sums, size_t count) {
    sl_nodes target = {.draft = document->draft};
    sl_collada_add_vertices(document, &target,
                            sl_collada_child(sl_collada_find(document, "geometry", id), "mesh"));
    if (target.vertices.count != count) {
        sl_collada_fail(document, morph, "its target \"%.100s\" has %zu vertices, and its base %zu",
                        id, target.vertices.count / 3, count / 3);
    }
    for (size_t i = 0; i < count && i < target.vertices.count; i++) {
        sums[i] += weight * target.vertices.items[i];
    }
    free(target.vertices.items);
}

void sl_collada_apply_morph(const sl_collada *document, const xmlNode *morph, sl_nodes *tree,
                            size_t first_vertex) {
    sl_draft *draft = document->draft;
    size_t count = tree->vertices.count - 3 * first_vertex;
    double *sums = calloc(count + 1, sizeof *sums);
    sl_allocated(&draft->error, sums != NULL);
    sl_collada_numbers weights = {0};
    sl_collada_read_numbers(document, array_of(document, morph, "MORPH_WEIGHT", "float_array"),
                            &weights);
    const char *ids = sl_collada_text(array_of(document, morph, "MORPH_TARGET", "IDREF_array"));
    /* Relative targets are offsets. Others are whole shapes, which take their share from the base.
     */
    bool relative = strcmp(sl_collada_attribute(morph, "method"), "RELATIVE") == 0;
    double base_weight = 1;
    for (size_t i = 0; sums && i < weights.count && *ids && sl_ok(&draft->error); i++) {
        int length = (int)strcspn(ids, " \t\r\n");
        if (weights.items[i] != 0) {
            add_target(document, morph, sl_draft_text(draft, "%.*s", length, ids), weights.items[i],
                       sums, count);
        }
        base_weight -= relative ? 0 : weights.items[i];
        ids = sl_skip_spaces(ids + length);
    }
    for (size_t i = 0; sums && i < count; i++) {
        float *coordinate = &tree->vertices.items[3 * first_vertex + i];
        *coordinate = (float)(base_weight * *coordinate + sums[i]);
    }
    free(weights.items);
    free(sums);
}
