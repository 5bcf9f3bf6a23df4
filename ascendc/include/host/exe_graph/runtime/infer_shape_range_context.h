#include "infer_shape_context.h"
