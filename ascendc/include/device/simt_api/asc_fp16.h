#pragma once

#include "aivsim_device/simt/c_casts.h"
#include "aivsim_device/simt/c_halves.h"
