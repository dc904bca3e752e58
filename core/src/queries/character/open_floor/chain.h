/* The legs of a walk that meets nothing, and goes from each walkable span straight onto another
 * that is no lower. Then there is no stride, fall or gap to look into. */
#ifndef SL_QUERIES_CHARACTER_OPEN_FLOOR_CHAIN_H
#define SL_QUERIES_CHARACTER_OPEN_FLOOR_CHAIN_H

#include "queries/character/course.h"

enum {
    SL_MAX_CHAIN = 8
};

typedef struct sl_link {
    double from, to;
    const sl_span *span;
} sl_link;

typedef struct sl_chain {
    /* These three are given. Spans that reach the line only with their margins are left out. */
    int span_count;
    double ceiling; /* The lowest that faces down over the start, if that is within a step. */
    sl_span spans[SL_MAX_CHAIN];

    int length;
    sl_link links[SL_MAX_CHAIN];
    sl_face end_face;
    float end[3];
} sl_chain;

/* False if the walk to the line's target is not such a chain. */
bool sl_chain_follow(sl_chain *chain, sl_walker *walker, const sl_line *line,
                     const float target[3]);

/* The same for a step from one face onto the next, with no branch that is hard to predict. There
 * must be two spans. False tells nothing. */
static inline bool sl_chain_join(sl_chain *chain, const sl_walker *walker, const sl_line *line,
                                 const float target[3]) {
    int second = chain->spans[1].first > chain->spans[0].first;
    const sl_span *from = &chain->spans[1 - second];
    const sl_span *onto = &chain->spans[second];
    double tie = walker->skin / 16;
    double change = sl_min(from->padded_last, line->length);
    double height = onto->height - from->height;
    double rise = onto->rise - from->rise;
    sl_triangle floor = sl_face_triangle(onto->face);
    float end_height = sl_floor_height(&floor, walker->axes, target);
    memcpy(chain->end, target, sizeof chain->end);
    chain->end[walker->axes.up] = end_height;
    chain->end_face = onto->face;
    chain->length = 2;
    chain->links[0] = (sl_link){0, change, from};
    chain->links[1] = (sl_link){onto->first, line->length, onto};
    return (from->footing == SL_FOOTING_WALKABLE) & (onto->footing == SL_FOOTING_WALKABLE) &
           (from->first <= 0) & (onto->first > 2 * tie) & (fabs(onto->first - from->last) <= tie) &
           (from->last < line->length - 2 * tie) & (onto->last > line->length) &
           !isnan(end_height) &
           (fabs(from->height - line->origin.z) <= walker->height_tolerance / 2) &
           (fabs(height + rise * from->last) <= tie) &
           (fabs(height + rise * change) < walker->height_tolerance / 2);
}

#endif
