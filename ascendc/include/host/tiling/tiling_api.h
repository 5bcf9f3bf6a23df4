/* The host side of the high-level calls. */
#pragma once

#include "../register/tilingdata_base.h"
#include "high_level.h"
#include "platform/platform_ascendc.h"
