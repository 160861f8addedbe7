// The passes along one axis and the store on the CPU, compiled for 64-bit costs.
#include <stdint.h>

typedef uint64_t cost_t;
#define FOR_COST(name) name##_64

#include "distance/cpu/envelope_template.h"
#include "distance/cpu/store_template.h"
#include "distance/cpu/sweep_template.h"
