/* Walking on a world map: each frame tries two fans of candidates, with five probes for each. */
#include "games/ff7/rules.h"

enum {
    FANS = 2,
    CANDIDATES = 8,
    FAN_WAIT = 8,         /* Frames between changes of the preferred fan. */
    WIDE_FRAMES = 5,      /* After a move is refused on Wutai's bridges. */
    DEFAULT_STRIDE = 256, /* A little over the fastest frame, the Highwind's. */
};

/* 4096 times the cosine and sine of each multiple of 160/4096 of a turn. */
static const int32_t turns[2 * CANDIDATES - 1][2] = {
    {4096, 0},     {3973, 995},   {3612, 1931}, {3035, 2751},  {2276, 3406},
    {1380, 3857},  {401, 4076},   {-601, 4052}, {-1567, 3784}, {-2440, 3290},
    {-3166, 2598}, {-3703, 1751}, {-4017, 799}, {-4091, -201}, {-3920, -1189},
};

typedef struct candidate {
    sl_whole_point centre;
    sl_found floor;      /* Under the centre. */
    unsigned probed;     /* A bit for each probe. */
    sl_walk_status stop; /* Of the first probe that failed. */
    int32_t cause;
} candidate;

typedef struct frame {
    sl_walker *walker;
    const sl_ff7_rules *rules;
    candidate fans[FANS][CANDIDATES]; /* The preferred one first. */
} frame;

static bool is_good(const candidate *tried) {
    return tried->probed == (1U << SL_PROBE_COUNT) - 1 && tried->stop == SL_WALK_REACHED;
}

static sl_whole_point probe_point(const frame *step, const candidate *tried, int probe) {
    static const int32_t offsets[SL_PROBE_COUNT][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int32_t radius = step->rules->probe_radius;
    return (sl_whole_point){sl_wrap(tried->centre.x + offsets[probe][0] * radius, SL_WORLD_WIDTH),
                            tried->centre.y,
                            sl_wrap(tried->centre.z + offsets[probe][1] * radius, SL_WORLD_DEPTH)};
}

static int32_t cell_of(sl_whole_point point) {
    return (point.z >> SL_CHUNK_BITS) * SL_WORLD_COLUMNS + (point.x >> SL_CHUNK_BITS);
}

static void run_probe(frame *step, candidate *tried, int probe, sl_whole_point point) {
    sl_found found = sl_map_look_up(step->rules, point, &step->walker->memory, NULL);
    sl_walk_status stop = found.status == SL_GROUND_FOUND  ? SL_WALK_REACHED
                          : found.status == SL_GROUND_NONE ? SL_WALK_LEDGE
                                                           : SL_WALK_SURFACE;
    if (stop == SL_WALK_REACHED && step->rules->stays_level &&
        !sl_ff7_is_level(point.y, found.height)) {
        stop = found.height > point.y ? SL_WALK_WALL : SL_WALK_LEDGE;
    }
    tried->probed |= 1U << probe;
    tried->floor = probe == 0 ? found : tried->floor;
    if (tried->stop == SL_WALK_REACHED) {
        tried->stop = stop;
        tried->cause = stop == SL_WALK_LEDGE ? SL_NONE : found.triangle;
    }
}

/* Runs the first probe that is left, and the others in its cell. Their order matters, since each
 * can change the stored triangles. Returns false if none was left. */
static bool probe_cell(frame *step) {
    int32_t cell = SL_NONE;
    for (int fan = 0; fan < FANS; fan++) {
        for (int k = 0; k < CANDIDATES && !is_good(&step->fans[fan][0]); k++) {
            candidate *tried = &step->fans[fan][k];
            for (int probe = 0; probe < SL_PROBE_COUNT; probe++) {
                sl_whole_point point = probe_point(step, tried, probe);
                if (!(tried->probed >> probe & 1) && (cell == SL_NONE || cell == cell_of(point))) {
                    cell = cell_of(point);
                    run_probe(step, tried, probe, point);
                }
            }
        }
    }
    return cell != SL_NONE;
}

static void spread_fans(frame *step, sl_whole_point from, int32_t dx, int32_t dz) {
    bool other = step->walker->memory.game_state & SL_FF7_STATE_OTHER_FAN;
    bool is_wide =
        step->rules->options->wide_fans || (step->walker->memory.game_state & SL_FF7_STATE_WIDE);
    for (int fan = 0; fan < FANS; fan++) {
        for (int k = 0; k < CANDIDATES; k++) {
            const int32_t *turn = turns[is_wide ? 2 * k : k];
            int32_t cosine = turn[0];
            int32_t sine = (fan == 1) != other ? -turn[1] : turn[1];
            sl_whole_point centre = {from.x + ((cosine * dx + sine * dz) >> 12), from.y,
                                     from.z + ((cosine * dz - sine * dx) >> 12)};
            step->fans[fan][k] = (candidate){.centre = centre};
        }
    }
}

static const candidate *first_good(const candidate *fan) {
    for (int k = 0; k < CANDIDATES; k++) {
        if (is_good(&fan[k])) {
            return &fan[k];
        }
    }
    return NULL;
}

/* The candidate that is taken, or NULL. */
static const candidate *run_frame(frame *step, sl_whole_point from, int32_t dx, int32_t dz) {
    spread_fans(step, from, dx, dz);
    while (probe_cell(step)) {
    }
    uint32_t *state = &step->walker->memory.game_state;
    *state -= *state & SL_FF7_STATE_WAIT ? 1 << SL_FF7_STATE_WAIT_SHIFT : 0;
    const candidate *taken = first_good(step->fans[0]);
    if (!taken && !(*state & SL_FF7_STATE_WAIT) && (taken = first_good(step->fans[1]))) {
        *state = (*state ^ SL_FF7_STATE_OTHER_FAN) | FAN_WAIT << SL_FF7_STATE_WAIT_SHIFT;
    }
    *state -= *state & SL_FF7_STATE_WIDE ? 1 << SL_FF7_STATE_WIDE_SHIFT : 0;
    if (!taken && (*state & SL_FF7_STATE_ON_WUTAI_BRIDGE)) {
        *state = (*state & ~(uint32_t)SL_FF7_STATE_WIDE) | WIDE_FRAMES << SL_FF7_STATE_WIDE_SHIFT;
    }
    return taken;
}

static void arrive(sl_walker *walker, sl_walk_end *end, sl_whole_point point, int32_t triangle) {
    end->point[0] = (float)point.x;
    end->point[1] = (float)point.y;
    end->point[2] = (float)point.z;
    end->face = sl_static_face(walker->context->world, triangle);
    sl_walker_add_path_point(walker, end->point);
}

/* The game does not look at where a step starts. This only tells what a refused walker stands on,
 * and whether one with no memory is on a bridge. */
static void find_start(frame *step, sl_whole_point here, sl_walk_end *end) {
    sl_walker *walker = step->walker;
    sl_memory copy = walker->memory;
    sl_found found = sl_map_look_up(step->rules, here, &copy, NULL);
    if (found.triangle != SL_NONE) {
        arrive(walker, end, (sl_whole_point){here.x, found.height, here.z}, found.triangle);
        if (walker->memory.slots[0] == 0) {
            sl_ff7_stand_on(&walker->memory, step->rules->ff7, found.triangle);
        }
    }
}

static int64_t short_way(float from, float to, int32_t period) {
    int32_t difference = sl_wrap(sl_round_down(to), period) - sl_wrap(sl_round_down(from), period);
    return sl_wrap(difference + period / 2, period) - period / 2;
}

sl_walk_end sl_map_walk(sl_walker *walker, size_t item, const void *data) {
    const sl_ff7_rules *rules = data;
    const float *start = &walker->query->starts[3 * item];
    const float *target = &walker->query->targets[3 * item];
    frame step;
    step.walker = walker;
    step.rules = rules;
    sl_walk_end end = sl_walk_end_at(SL_WALK_REACHED, start);
    sl_whole_point here = {sl_wrap(sl_round_down(start[0]), SL_WORLD_WIDTH),
                           sl_round_down(start[1]),
                           sl_wrap(sl_round_down(start[2]), SL_WORLD_DEPTH)};
    find_start(&step, here, &end);
    int64_t dx = short_way(start[0], target[0], SL_WORLD_WIDTH);
    int64_t dz = short_way(start[2], target[2], SL_WORLD_DEPTH);
    double stride = rules->options->stride > 0 ? rules->options->stride : DEFAULT_STRIDE;
    int64_t frames = (int64_t)sl_max(ceil(sqrt((double)(dx * dx + dz * dz)) / stride), 1);
    for (int64_t i = 0; i < frames; i++) {
        if (sl_walker_must_stop(walker)) {
            end.status = SL_WALK_LIMIT;
            break;
        }
        const candidate *taken =
            run_frame(&step, here, (int32_t)(dx * (i + 1) / frames - dx * i / frames),
                      (int32_t)(dz * (i + 1) / frames - dz * i / frames));
        const candidate *straight = &step.fans[0][0];
        if (taken != straight && taken != &step.fans[1][0]) {
            end.status = taken || end.face.triangle != SL_NONE ? straight->stop : SL_WALK_NO_GROUND;
            end.cause = sl_static_face(walker->context->world, straight->cause);
            end.normal = sl_plan_direction((sl_vec3){(double)-dz, (double)-dx, 0});
        }
        if (!taken) {
            break;
        }
        here = probe_point(&step, taken, 0);
        here.y = taken->floor.height;
        sl_ff7_stand_on(&walker->memory, rules->ff7, taken->floor.triangle);
        arrive(walker, &end, here, taken->floor.triangle);
    }
    return end;
}
