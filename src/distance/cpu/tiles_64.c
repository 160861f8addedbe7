// Stage 4 of the distance transform on the CPU, compiled for 64-bit costs.
#include <stdint.h>

typedef uint64_t cost_t;
#define SOLVE_BAND xa_distance_solve_wide_band

#include "distance/cpu/tiles_template.h"
