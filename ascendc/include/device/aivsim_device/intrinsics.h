/* The compiler's intrinsics for memory and for the core, which some kernels call directly. */
#pragma once

#include "aivsim_device/intrinsics/copies.h"
#include "aivsim_device/intrinsics/core.h"
#include "aivsim_device/intrinsics/vector.h"
