#include <stdint.h>

typedef uint64_t cost_t;
#define SOLVE_BAND xa_distance_solve_wide_band

#include "distance/cpu/tiles_template.h"
