/* The working memory of walks, and the limit on their work. */
#include "fail.h"
#include "queries/character/walker.h"

#include <stdlib.h>

sl_walking *sl_walking_of(sl_scratch *scratch) {
    if (!scratch->walking) {
        scratch->walking = calloc(1, sizeof *scratch->walking);
    }
    return scratch->walking;
}

static void free_strip(sl_strip *strip) {
    free(strip->spans.items);
    free(strip->obstacles.items);
    free(strip->legs.items);
}

void sl_walking_free(sl_walking *walking) {
    if (walking) {
        free_strip(&walking->way);
        free_strip(&walking->trial);
        free(walking->edges.items);
        free(walking->edge_keys.items);
        free(walking->enclosures.items);
        free(walking->candidates.items);
        free(walking->corners.items);
        sl_sparse_set_free(&walking->ignored_objects);
        free(walking->ignored_movers.items);
        free(walking->points.items);
        free(walking->floors.items);
        free(walking);
    }
}

sl_status sl_check_work(uint64_t work, sl_error *error) {
    return work <= SL_MAX_QUERY_WORK
               ? SL_OK
               : SL_FAIL(error, SL_LIMIT,
                         "the query looks at more than %d triangles, which is the limit; send "
                         "fewer items at once",
                         SL_MAX_QUERY_WORK);
}
