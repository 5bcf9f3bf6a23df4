/* Ascend C for aivsim: the header that every kernel includes.
 *
 * These headers are the simulator's own. They turn each call into the simulator's instructions, and
 * what they do not model they do not declare, so that a call of it is an error. */
#pragma once

#include "aivsim_device/allocator.h"
#include "aivsim_device/control.h"
#include "aivsim_device/copies.h"
#include "aivsim_device/copies_layouts.h"
#include "aivsim_device/copies_nd.h"
#include "aivsim_device/cube.h"
#include "aivsim_device/debug.h"
#include "aivsim_device/fill.h"
#include "aivsim_device/high.h"
#include "aivsim_device/intrinsics.h"
#include "aivsim_device/launch.h"
#include "aivsim_device/layout.h"
#include "aivsim_device/pipe.h"
#include "aivsim_device/reg.h"
#include "aivsim_device/scalar.h"
#include "aivsim_device/scalar_memory.h"
#include "aivsim_device/simt.h"
#include "aivsim_device/standard.h"
#include "aivsim_device/sync.h"
#include "aivsim_device/tensor_list.h"
#include "aivsim_device/vector.h"
#include "aivsim_device/vector_interpolation.h"
