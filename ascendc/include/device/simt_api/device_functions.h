#pragma once

#include "aivsim_device/simt/c_casts.h"
