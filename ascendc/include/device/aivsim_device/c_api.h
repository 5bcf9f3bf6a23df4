/* The C API for memory and for the core. */
#pragma once

#include "aivsim_device/c_api/copies.h"
#include "aivsim_device/c_api/core.h"
#include "aivsim_device/c_api/vector.h"
