#include "tiling_context.h"
