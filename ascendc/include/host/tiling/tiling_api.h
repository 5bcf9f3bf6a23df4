/* The host side of the high-level calls. */
#pragma once

#include "../aivsim_host/high/maths.h"
#include "../aivsim_host/high/normalise.h"
#include "../aivsim_host/high/quantise.h"
#include "../aivsim_host/high/rearrange.h"
#include "../aivsim_host/high/sort.h"
#include "../register/tilingdata_base.h"
#include "platform/platform_ascendc.h"
