#include "oracle/rational.h"

#include "oracle/points.h"

void rational_init_difference(rational_point *result, const float a[3], const float b[3]) {
    mpq_t other;
    mpq_init(other);
    for (int i = 0; i < 3; i++) {
        mpq_init(result->xyz[i]);
        mpq_set_d(result->xyz[i], a[i]);
        mpq_set_d(other, b[i]);
        mpq_sub(result->xyz[i], result->xyz[i], other);
    }
    mpq_clear(other);
}

void rational_init_cross(rational_point *result, const rational_point *a, const rational_point *b) {
    mpq_t term;
    mpq_init(term);
    for (int i = 0; i < 3; i++) {
        mpq_init(result->xyz[i]);
        mpq_mul(result->xyz[i], a->xyz[(i + 1) % 3], b->xyz[(i + 2) % 3]);
        mpq_mul(term, a->xyz[(i + 2) % 3], b->xyz[(i + 1) % 3]);
        mpq_sub(result->xyz[i], result->xyz[i], term);
    }
    mpq_clear(term);
}

void rational_clear(rational_point *point) {
    mpq_clears(point->xyz[0], point->xyz[1], point->xyz[2], NULL);
}

void rational_init_dot(mpq_t result, const rational_point *a, const rational_point *b) {
    mpq_t term;
    mpq_inits(result, term, NULL);
    for (int i = 0; i < 3; i++) {
        mpq_mul(term, a->xyz[i], b->xyz[i]);
        mpq_add(result, result, term);
    }
    mpq_clear(term);
}

float rational_round(const mpq_t value) {
    return (float)mpq_get_d(value);
}

void rational_init_triangle(rational_triangle *result, const oracle_triangle *triangle) {
    rational_init_difference(&result->edges[0], triangle->vertices[1], triangle->vertices[0]);
    rational_init_difference(&result->edges[1], triangle->vertices[2], triangle->vertices[0]);
    rational_init_cross(&result->normal, &result->edges[0], &result->edges[1]);
}

void rational_clear_triangle(rational_triangle *triangle) {
    rational_clear(&triangle->edges[0]);
    rational_clear(&triangle->edges[1]);
    rational_clear(&triangle->normal);
}

/* Cramer's rule on offset + t * direction = u * edges[0] + v * edges[1]. */
bool rational_meet(mpq_t t, const rational_triangle *triangle, const rational_point *offset,
                   const rational_point *direction) {
    mpq_t determinant;
    mpq_t height;
    mpq_t u;
    mpq_t v;
    rational_point moment;
    rational_init_cross(&moment, direction, offset);
    rational_init_dot(determinant, &triangle->normal, direction);
    rational_init_dot(height, &triangle->normal, offset);
    rational_init_dot(u, &triangle->edges[1], &moment);
    rational_init_dot(v, &triangle->edges[0], &moment);
    bool meets = mpq_sgn(determinant) != 0;
    if (meets) {
        mpq_div(t, height, determinant);
        mpq_neg(t, t);
        mpq_div(u, u, determinant);
        mpq_div(v, v, determinant);
        mpq_neg(v, v);
        meets = mpq_sgn(u) >= 0 && mpq_sgn(v) >= 0;
        mpq_add(u, u, v);
        meets = meets && mpq_cmp_si(u, 1, 1) <= 0;
    }
    mpq_clears(determinant, height, u, v, NULL);
    rational_clear(&moment);
    return meets;
}

oracle_point oracle_normal(const oracle_triangle *triangle) {
    rational_triangle exact;
    rational_init_triangle(&exact, triangle);
    oracle_point normal = {mpq_get_d(exact.normal.xyz[0]), mpq_get_d(exact.normal.xyz[1]),
                           mpq_get_d(exact.normal.xyz[2])};
    rational_clear_triangle(&exact);
    return unit(normal);
}
