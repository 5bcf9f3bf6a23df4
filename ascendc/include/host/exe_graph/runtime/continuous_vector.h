#include "runtime_attrs.h"
