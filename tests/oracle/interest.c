#include "oracle/interest.h"

#include "oracle/points.h"

enum {
    AIMED_IN_A_ROW = 3,
    INSTANTS = 4,
};

oracle_pair oracle_pair_of(const oracle *reference, const sl_interest_query *query, size_t viewer,
                           const oracle_mover *mover) {
    oracle_point eye = point_at(&query->eyes[3 * viewer]);
    oracle_point margin = {query->margin, query->margin, query->margin};
    oracle_point velocity =
        query->velocities ? point_at(&query->velocities[3 * viewer]) : (oracle_point){0};
    return (oracle_pair){
        {{minus(eye, margin), plus(eye, margin)}, times(query->lookahead, velocity)},
        {oracle_mover_bounds(reference, mover), times(query->lookahead, point_at(mover->velocity))},
        query->lookahead,
        query->layers.set ? query->layers.value : UINT32_MAX,
        {query->viewers[viewer], mover->id}};
}

static oracle_box box_at(const oracle_region *region, double share) {
    oracle_point travel = times(share, region->travel);
    return (oracle_box){plus(region->box.min, travel), plus(region->box.max, travel)};
}

static oracle_point nearest_in(const oracle_box *box, oracle_point p) {
    return least(box->max, greatest(box->min, p));
}

double oracle_pair_distance(const oracle_pair *pair) {
    double squared = INFINITY;
    for (int i = 0; i <= INSTANTS; i++) {
        for (int j = 0; j <= INSTANTS; j++) {
            oracle_box eye = box_at(&pair->eye, (double)i / INSTANTS);
            oracle_box body = box_at(&pair->body, (double)j / INSTANTS);
            oracle_point gap = greatest(
                (oracle_point){0}, greatest(minus(eye.min, body.max), minus(body.min, eye.max)));
            squared = fmin(squared, inner(gap, gap));
        }
    }
    return sqrt(squared);
}

/* From 0 to 1, and three times in four at one of those ends. */
static double share(rng *random) {
    uint64_t bits = rng_next(random);
    return bits % 4 == 0 ? (double)(bits >> 11) * 0x1p-53 : (double)(bits >> 63);
}

static oracle_point point_in(const oracle_box *box, rng *random) {
    oracle_point offset = minus(box->max, box->min);
    offset.x *= share(random);
    offset.y *= share(random);
    offset.z *= share(random);
    return plus(box->min, offset);
}

/* Beside one of the face's edges as the line sees it, by little more than a clear line needs. */
static oracle_point point_past(const oracle_face *face, const oracle_line *line, double seam,
                               rng *random) {
    uint32_t first = rng_below(random, 3);
    oracle_point start = face->corners[first];
    if (face->mover) {
        start = plus(start, times(line->time, point_at(face->mover->velocity)));
    }
    oracle_point edge = minus(face->corners[(first + 1) % 3], face->corners[first]);
    oracle_point inward = minus(face->corners[(first + 2) % 3], face->corners[first]);
    oracle_point along = minus(line->to, line->from);
    oracle_point normal = outer(edge, along);
    double nearest = inner(outer(minus(line->from, start), along), normal) / inner(normal, normal);
    double part = rng_below(random, 4) > 0 ? fmin(1, fmax(0, nearest)) : share(random);
    double gap = 0.51 * seam + 0x1p-30 * sqrt(inner(start, start) + inner(along, along));
    return plus(plus(start, times(part, edge)),
                times(inner(normal, inward) > 0 ? -gap : gap, unit(normal)));
}

/* Moves one end within its box, toward the line from the other end through the target. */
static oracle_point swung(const oracle_box *box, oracle_point end, oracle_point other,
                          oracle_point target) {
    oracle_point direction = minus(target, other);
    for (int pass = 0; pass < 2; pass++) {
        double reach = inner(minus(end, other), direction) / inner(direction, direction);
        end = isfinite(reach) ? nearest_in(box, plus(other, times(reach, direction))) : end;
    }
    return end;
}

bool oracle_find_clear_line(const oracle_occluders *occluders, const oracle_pair *pair, int tries,
                            rng *random, oracle_line *found) {
    *found = (oracle_line){.layers = pair->layers, .ignored = {pair->ids[0], pair->ids[1]}};
    const oracle_face *face = NULL;
    oracle_box eye = pair->eye.box;
    oracle_box body = pair->body.box;
    for (int i = 0; i < tries; i++) {
        if (face && i % (AIMED_IN_A_ROW + 1) > 0) {
            oracle_point target = point_past(face, found, occluders->seam, random);
            for (int pass = 0; pass < 2; pass++) {
                found->to = swung(&body, found->to, found->from, target);
                found->from = swung(&eye, found->from, found->to, target);
            }
        } else {
            eye = box_at(&pair->eye, share(random));
            body = box_at(&pair->body, share(random));
            found->from = point_in(&eye, random);
            found->to = point_in(&body, random);
            found->time = pair->lookahead * share(random);
        }
        if (oracle_line_is_clear(occluders, found, &face)) {
            return true;
        }
    }
    return false;
}
