/* What nearly every host file includes, and no --with tree has its own version of. */
#pragma once

#include "../graph/utils/type_utils.h"
#include "../platform/platform_info.h"
#include "../register/op_def_registry.h"
#include "../register/op_impl_registry.h"
#include "../register/tilingdata_base.h"
#include "../tiling/platform/platform_ascendc.h"
