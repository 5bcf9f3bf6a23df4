#pragma once

#include "aivsim_device/simt/launch.h"
#include "aivsim_device/simt/namespace.h"
