// Stage 4 of the distance transform on the CPU, compiled for 64-bit costs.
#include <stdint.h>

typedef uint64_t cost_t;
#define FOR_COST(name) name##_64

#include "distance/cpu/tiles_template.h"
