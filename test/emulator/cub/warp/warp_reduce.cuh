#include "../collective.h"
