#include "accel/grid_cells.h"

#include "array.h"

#include <stdlib.h>

enum {
    TRIANGLES_PER_CELL = 6,
    FINE_CELLS = 1 << 16,
    MAX_SPLIT_BITS = 11,
    MEMBERS_PER_RANGE = 1 << 13,
};

#define NEXT_MEMBER UINT32_MAX

/* A triangle in the integer plan, relative to a square, with its corners by rising y. */
typedef struct footprint {
    double x[3], y[3];
    double slopes[3]; /* Of the edges 0-1, 0-2 and 1-2, in x for each y. */
} footprint;

/* Covers the rounding of the conversion and of the spans, which is far less. */
static const double margin = 1.0 / 16;

static footprint footprint_of(const sl_grid *grid, const sl_triangle *triangle,
                              sl_grid_square square) {
    const float(*vertices)[3] = triangle->vertices;
    footprint shape;
    for (int i = 0; i < 3; i++) {
        double y = (vertices[i][grid->axes.along] - grid->origin[1]) * grid->scale - square.y;
        int place = i;
        for (; place > 0 && y < shape.y[place - 1]; place--) {
            shape.x[place] = shape.x[place - 1];
            shape.y[place] = shape.y[place - 1];
        }
        shape.x[place] =
            (vertices[i][grid->axes.across] - grid->origin[0]) * grid->scale - square.x;
        shape.y[place] = y;
    }
    for (int edge = 0; edge < 3; edge++) {
        double rise = shape.y[edge == 0 ? 1 : 2] - shape.y[edge / 2];
        shape.slopes[edge] = rise > 0 ? (shape.x[edge == 0 ? 1 : 2] - shape.x[edge / 2]) / rise : 0;
    }
    return shape;
}

typedef struct span {
    int first, last;
} span;

/* The strips, each `step` wide, that an interval touches. */
static inline span strips_between(double low, double high, double step, int count) {
    double first = sl_max(0, (low - margin) * (1 / step));
    double last = sl_min(count - 1, (high + margin) * (1 / step));
    return last < 0 || first >= count ? (span){0, -1} : (span){(int)first, (int)last};
}

static span rows_of(const footprint *shape, double step, int count) {
    return strips_between(shape->y[0], shape->y[2], step, count);
}

static inline span columns_in_row(const footprint *shape, int row, double step, int count) {
    double bottom = row * step - margin;
    double top = (row + 1) * step + margin;
    double low = INFINITY;
    double high = -INFINITY;
    for (int edge = 0; edge < 3; edge++) {
        int a = edge / 2;
        int b = edge == 0 ? 1 : 2;
        if (shape->y[a] > top || shape->y[b] < bottom) {
            continue;
        }
        double slope = shape->slopes[edge];
        double from = shape->x[a] + slope * sl_max(0, bottom - shape->y[a]);
        double to = shape->x[b] - slope * sl_max(0, shape->y[b] - top);
        low = sl_min(low, sl_min(from, to));
        high = sl_max(high, sl_max(from, to));
    }
    return strips_between(low, high, step, count);
}

/* For each member of a range, the parts that it touches and then NEXT_MEMBER. */
typedef SL_ARRAY(uint32_t) touch_list;

/* One way to divide a cell. */
typedef struct trial {
    const sl_grid_source *source;
    const sl_grid_part *whole;
    int split_bits;
    size_t most_entries;
    atomic_size_t entry_count;
    atomic_bool out_of_memory;
    touch_list *lists; /* For each range of members. */
} trial;

static bool list_touches_of(const trial *split, uint32_t triangle, touch_list *list) {
    sl_grid_square square = split->whole->square;
    int side = 1 << split->split_bits;
    double step = (double)(1U << (square.bits - split->split_bits));
    footprint shape =
        footprint_of(split->source->grid, &split->source->triangles[triangle], square);
    span rows = rows_of(&shape, step, side);
    for (int row = rows.first; row <= rows.last; row++) {
        if (!SL_RESERVE(*list, list->count + (size_t)side)) {
            return false;
        }
        span columns = columns_in_row(&shape, row, step, side);
        for (int column = columns.first; column <= columns.last; column++) {
            list->items[list->count++] = (uint32_t)(row * side + column);
        }
    }
    return SL_PUSH(*list, NEXT_MEMBER);
}

/* Gives up once there are too many entries. */
static bool list_touches(void *context, size_t first, size_t end) {
    trial *split = context;
    touch_list list = {0};
    size_t entries = 0;
    bool stored = true;
    for (size_t i = first; stored && i < end && split->entry_count + entries <= split->most_entries;
         i++) {
        stored = list_touches_of(split, split->whole->members[i], &list);
        entries = list.count - (i + 1 - first);
    }
    split->lists[first / MEMBERS_PER_RANGE] = list;
    if (!stored) {
        split->out_of_memory = true;
        return false;
    }
    return atomic_fetch_add(&split->entry_count, entries) + entries <= split->most_entries;
}

/* A counting sort of the members by part. NULL when memory ran out. */
static sl_grid_division *sort_members(const trial *split, size_t list_count, size_t budget) {
    size_t parts = (size_t)1 << 2 * split->split_bits;
    sl_grid_division *made = calloc(1, sizeof *made + parts * sizeof(void *) +
                                           (parts + 2 + split->entry_count) * sizeof(uint32_t));
    if (!made) {
        return NULL;
    }
    uint32_t *starts = (uint32_t *)(made->divisions + parts);
    *made = (sl_grid_division){split->whole->square, split->split_bits, parts, budget, starts,
                               starts + parts + 2};
    for (const touch_list *list = split->lists; list < split->lists + list_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            starts[list->items[i] + 2]++; /* NEXT_MEMBER wraps round to 1. */
        }
    }
    starts[1] = 0;
    for (size_t i = 0; i < parts; i++) {
        starts[i + 2] += starts[i + 1];
    }
    const uint32_t *member = split->whole->members;
    for (const touch_list *list = split->lists; list < split->lists + list_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            if (list->items[i] == NEXT_MEMBER) {
                member++;
            } else {
                made->members[starts[list->items[i] + 1]++] = *member;
            }
        }
    }
    return made;
}

/* Gives the part a division if this one pays. Returns false when memory ran out. */
static bool try_split(const sl_grid_source *source, sl_grid_part *part, int split_bits,
                      size_t budget) {
    /* Stacked floors land in every part, and dividing them gains nothing. */
    size_t worthwhile = (3 * part->count << 2 * split_bits) / 4;
    size_t list_count = (part->count + MEMBERS_PER_RANGE - 1) / MEMBERS_PER_RANGE;
    trial split = {source, part, split_bits, worthwhile < budget ? worthwhile : budget,
                   .lists = calloc(list_count, sizeof *split.lists)};
    if (!split.lists) {
        return false;
    }
    bool pays = sl_parallel_for(source->team, part->count, MEMBERS_PER_RANGE, list_touches, &split);
    part->division = pays ? sort_members(&split, list_count, budget) : NULL;
    for (size_t i = 0; i < list_count; i++) {
        free(split.lists[i].items);
    }
    free(split.lists);
    return pays ? part->division != NULL : !split.out_of_memory;
}

size_t sl_grid_division_grain(const sl_grid_division *whole) {
    return whole->part_count * MEMBERS_PER_RANGE / (whole->starts[whole->part_count] + 1) + 1;
}

typedef struct parts_to_divide {
    const sl_grid_source *source;
    sl_grid_division *whole;
} parts_to_divide;

static bool divide_parts(void *context, size_t first, size_t end) {
    const parts_to_divide *job = context;
    sl_grid_division *whole = job->whole;
    bool divided = true;
    for (size_t i = first; divided && i < end; i++) {
        sl_grid_part part = sl_grid_part_of(whole, i);
        if (part.count > SL_GRID_BLOCK) {
            divided = sl_grid_divide(job->source, &part,
                                     whole->budget * part.count / whole->starts[whole->part_count]);
            whole->divisions[i] = part.division;
        }
    }
    return divided;
}

/* A small level can afford a fine root, which spares most points a nested grid. */
static size_t parts_wanted(sl_grid_square square, size_t count) {
    size_t usual = (count + TRIANGLES_PER_CELL - 1) / TRIANGLES_PER_CELL;
    size_t fine = square.bits < SL_GRID_BITS ? 0
                  : 10 * usual < FINE_CELLS  ? 10 * usual
                                             : FINE_CELLS;
    return fine > usual ? fine : usual;
}

bool sl_grid_divide(const sl_grid_source *source, sl_grid_part *part, size_t budget) {
    int split_bits = 0;
    while (part->count > SL_GRID_BLOCK && split_bits < MAX_SPLIT_BITS &&
           split_bits < part->square.bits - SL_GRID_SUBCELL_BITS &&
           (size_t)1 << 2 * split_bits < parts_wanted(part->square, part->count)) {
        split_bits++;
    }
    for (; split_bits > 0 && !part->division; split_bits--) {
        if (!try_split(source, part, split_bits, budget)) {
            return false;
        }
    }
    sl_grid_division *made = part->division;
    return !made || sl_parallel_for(source->team, made->part_count, sl_grid_division_grain(made),
                                    divide_parts, &(parts_to_divide){source, made});
}

void sl_grid_division_free(sl_grid_division *division) {
    for (size_t i = 0; division && i < division->part_count; i++) {
        sl_grid_division_free(division->divisions[i]);
    }
    free(division);
}
