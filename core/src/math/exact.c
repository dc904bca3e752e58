#include "math/exact.h"

/* A sum held without rounding, as doubles that share no bits, smallest first (Shewchuk, "Adaptive
 * Precision Floating-Point Arithmetic"). Products of three floats can neither overflow nor
 * underflow a double. */
enum {
    MAX_TERMS = 48
};

typedef struct exact_sum {
    double parts[MAX_TERMS];
    int count;
} exact_sum;

static void add(exact_sum *sum, double term) {
    if (term == 0) {
        return;
    }
    int kept = 0;
    for (int i = 0; i < sum->count; i++) {
        double part = sum->parts[i];
        double total = term + part;
        double taken = total - term;
        double lost = (term - (total - taken)) + (part - taken);
        sum->parts[kept] = lost;
        kept += lost != 0;
        term = total;
    }
    sum->parts[kept] = term;
    sum->count = kept + (term != 0);
}

static double rounded(const exact_sum *sum) {
    double total = 0;
    for (int i = sum->count; i-- > 0;) {
        total += sum->parts[i];
    }
    return total;
}

static void add_product(exact_sum *sum, double a, float b, float c) {
    /* a * b has 48 bits. Split into halves, each times c fits in a double. */
    double product = a * b;
    double spread = product * (0x1p27 + 1);
    double high = spread - (spread - product);
    add(sum, high * c);
    add(sum, (product - high) * c);
}

static void add_determinant(exact_sum *sum, double sign, const float *a, const float *b,
                            const float *c) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        add_product(sum, sign * a[i], b[j], c[k]);
        add_product(sum, -sign * a[i], b[k], c[j]);
    }
}

double sl_exact_area(float ax, float ay, float bx, float by, float cx, float cy) {
    exact_sum sum = {.count = 0};
    add(&sum, (double)ax * by);
    add(&sum, -(double)ay * bx);
    add(&sum, (double)bx * cy);
    add(&sum, -(double)by * cx);
    add(&sum, (double)cx * ay);
    add(&sum, -(double)cy * ax);
    return rounded(&sum);
}

/* A triangle's normal in doubles, and the sizes of the products that cancel in it. */
typedef struct rough_plane {
    sl_vec3 origin, normal, terms;
} rough_plane;

static inline rough_plane rough_plane_of(const float a[3], const float b[3], const float c[3]) {
    sl_vec3 origin = sl_vec3_load(a);
    sl_vec3 u = sl_sub(sl_vec3_load(b), origin);
    sl_vec3 v = sl_sub(sl_vec3_load(c), origin);
    return (rough_plane){origin,
                         sl_cross(u, v),
                         {fabs(u.y * v.z) + fabs(u.z * v.y), fabs(u.z * v.x) + fabs(u.x * v.z),
                          fabs(u.x * v.y) + fabs(u.y * v.x)}};
}

static double exact_volume(const float a[3], const float b[3], const float c[3], const float d[3]) {
    exact_sum sum = {.count = 0};
    add_determinant(&sum, 1, b, c, d);
    add_determinant(&sum, -1, a, c, d);
    add_determinant(&sum, 1, a, b, d);
    add_determinant(&sum, -1, a, b, c);
    return rounded(&sum);
}

static inline double volume_within(double cancellation_limit, const rough_plane *plane,
                                   const float a[3], const float b[3], const float c[3],
                                   const float d[3]) {
    sl_vec3 w = sl_sub(sl_vec3_load(d), plane->origin);
    double volume = sl_dot(plane->normal, w);
    return fabs(volume) >= cancellation_limit * sl_dot(plane->terms, sl_abs(w))
               ? volume
               : exact_volume(a, b, c, d);
}

int sl_volume_sign(const float a[3], const float b[3], const float c[3], const float d[3]) {
    rough_plane plane = rough_plane_of(a, b, c);
    /* Each term passes through at most 8 roundings of 2^-53. */
    double volume = volume_within(0x1p-49, &plane, a, b, c, d);
    return (volume > 0) - (volume < 0);
}

sl_end_heights sl_heights_over(const sl_triangle *triangle, const float from[3],
                               const float to[3]) {
    const float(*v)[3] = triangle->vertices;
    rough_plane plane = rough_plane_of(v[0], v[1], v[2]);
    return (sl_end_heights){volume_within(SL_CANCELLATION_LIMIT, &plane, v[0], v[1], v[2], from),
                            volume_within(SL_CANCELLATION_LIMIT, &plane, v[0], v[1], v[2], to)};
}

sl_vec3 sl_triangle_facing(const sl_triangle *triangle, const float point[3]) {
    const float(*v)[3] = triangle->vertices;
    rough_plane plane = rough_plane_of(v[0], v[1], v[2]);
    sl_vec3 normal = plane.normal;
    double length = sl_length(normal);
    if (length < SL_CANCELLATION_LIMIT * (plane.terms.x + plane.terms.y + plane.terms.z)) {
        normal = sl_triangle_normal(triangle);
        length = sl_length(normal);
    }
    return sl_scale(normal, copysign(1, sl_dot(normal, sl_sub(sl_vec3_load(point), plane.origin))) /
                                length);
}
