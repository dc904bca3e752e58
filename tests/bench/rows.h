/* The benchmark's rows. One that does not apply to a level gives zeros. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "bench/level.h"
#include "bench/measure.h"

typedef figures row_function(level *map);

row_function row_sight, row_sight_clear, row_hit, row_ground;
row_function row_socket_sight, row_socket_ground, row_latency, row_crowd, row_matches;
row_function row_visible, row_visible_p99, row_all_round;
row_function row_sweep, row_character;
row_function row_walk, row_ff7_ground;
row_function row_tick, row_tick_parts, row_move_tick;
row_function row_interest, row_interest_soup, row_interest_match, row_interest_p99;
row_function row_interest_tight, row_interest_tight_match, row_interest_range;
row_function row_threads, row_build, row_relink, row_movers, row_growth, row_load;
row_function row_python, row_typescript, row_csharp, row_mono;
row_function row_forest, row_forest_hit, row_forest_ground, row_forest_canopy, row_forest_start;
row_function row_forest_growth;
row_function row_terrain, row_terrain_hit, row_terrain_ground, row_terrain_growth;
row_function row_clip_1k, row_clip_100k, row_billboards_10k, row_billboards_1m;

#endif
