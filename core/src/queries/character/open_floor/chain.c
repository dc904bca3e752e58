/* This takes the full walk's own decisions, and gives up where that would do anything more. */
#include "queries/character/open_floor/chain.h"

#include "queries/character/course_state.h"

/* A span that is really there, and not a tolerance below the feet, wins over any that holds the
 * walker only with its margin. So it is no loss that those were left out. */
static bool is_plain(const sl_course *way, const sl_span *span) {
    return span && span->footing == SL_FOOTING_WALKABLE && sl_span_covers(span, way->distance) &&
           sl_span_height(span, way->distance) >= way->height - 0.9 * way->walker->height_tolerance;
}

bool sl_chain_follow(sl_chain *chain, sl_walker *walker, const sl_line *line,
                     const float target[3]) {
    sl_sort_spans(chain->spans, (size_t)chain->span_count);
    sl_strip strip;
    strip.line = *line;
    strip.spans.items = chain->spans;
    strip.spans.count = (size_t)chain->span_count;
    strip.obstacles.count = 0;
    sl_course way;
    way.walker = walker;
    way.strip = &strip;
    way.distance = way.span.height_error = 0;
    way.height = line->origin.z;
    way.step = walker->query->step;
    way.head = sl_walker_head(walker);
    const sl_span *span = sl_course_choose(&way, walker->drop, way.step);
    /* Whether it steps up at the start depends on what is over it. */
    if (!is_plain(&way, span) ||
        (span->height > way.height + sl_walker_tie(walker) &&
         (chain->ceiling < span->height + sl_walker_tie(walker) || line->length == 0))) {
        return false;
    }
    for (chain->length = 0;;) {
        way.span = *span;
        double to = sl_min(line->length, span->padded_last);
        const sl_span *higher = sl_course_find_higher(&way, span->height, span->rise, &to);
        if (chain->length == SL_MAX_CHAIN || (to == way.distance && line->length > 0)) {
            return false;
        }
        chain->links[chain->length++] = (sl_link){way.distance, to, span};
        if (to == line->length && !higher) {
            break;
        }
        way.distance = to;
        way.height = sl_span_height(span, to);
        span = sl_course_next_span(&way, higher);
        if (!is_plain(&way, span)) {
            return false;
        }
    }
    memcpy(chain->end, target, sizeof chain->end);
    const sl_span *floor = sl_strip_floor_at(&strip, walker, span, line->length, chain->end);
    chain->end_face = floor ? floor->face : SL_NO_FACE;
    return floor && floor->footing == SL_FOOTING_WALKABLE;
}
