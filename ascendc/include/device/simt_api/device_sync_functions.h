#pragma once

#include "aivsim_device/simt/threads.h"
