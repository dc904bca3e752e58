#include "support/every_path.h"

#include "support/check.h"

enum {
    PATH_COUNT = SL_VECTOR_AVX512 - SL_VECTOR_PORTABLE + 1
};

/* Kept for the whole program, since a scratch is meant to be used again. NULL if unsupported. */
static sl_scratch *scratch_of(int index) {
    static sl_scratch *scratches[PATH_COUNT];
    if (!scratches[index]) {
        sl_vector_path path = (sl_vector_path)(SL_VECTOR_PORTABLE + index);
        sl_status status = sl_scratch_create(path, &scratches[index], NULL);
        require(status == SL_OK || (status == SL_UNSUPPORTED && index > 0));
    }
    return scratches[index];
}

#define assert_same_column(a, b, column, count)                                                    \
    do {                                                                                           \
        require(!(a).column == !(b).column);                                                       \
        if ((a).column) {                                                                          \
            assert_memory_equal((a).column, (b).column, (count) * sizeof *(a).column);             \
        }                                                                                          \
    } while (0)

size_t assert_sight_on_every_path(const sl_world *world, const oracle *reference,
                                  const sl_sight_query *query) {
    sl_sight_result first;
    assert_int_equal(sl_world_sight(world, scratch_of(0), query, &first, NULL), SL_OK);
    for (int i = 1; i < PATH_COUNT && scratch_of(i); i++) {
        sl_sight_result other;
        assert_int_equal(sl_world_sight(world, scratch_of(i), query, &other, NULL), SL_OK);
        assert_same_column(first, other, statuses, first.count);
        assert_same_column(first, other, fractions, first.count);
        assert_same_column(first, other, normals, 3 * first.count);
        assert_same_column(first, other, objects, first.count);
        assert_same_column(first, other, triangles, first.count);
        assert_same_column(first, other, surfaces, first.count);
        assert_same_column(first, other, doors, first.count);
        assert_same_column(first, other, matrix, first.count * first.row_bytes);
    }
    return assert_sight_agrees(reference, query, &first);
}

size_t assert_ground_on_every_path(const sl_world *world, const oracle *reference,
                                   const sl_ground_query *query) {
    sl_ground_result first;
    assert_int_equal(sl_world_ground(world, scratch_of(0), query, &first, NULL), SL_OK);
    for (int i = 1; i < PATH_COUNT && scratch_of(i); i++) {
        sl_ground_result other;
        assert_int_equal(sl_world_ground(world, scratch_of(i), query, &other, NULL), SL_OK);
        require(other.floor_count == first.floor_count);
        assert_same_column(first, other, statuses, first.count);
        assert_same_column(first, other, first_floors, first.count + 1);
        assert_same_column(first, other, heights, first.floor_count);
        assert_same_column(first, other, normals, 3 * first.floor_count);
        assert_same_column(first, other, objects, first.floor_count);
        assert_same_column(first, other, triangles, first.floor_count);
        assert_same_column(first, other, surfaces, first.floor_count);
    }
    return assert_ground_agrees(reference, query, &first);
}
