/* Vector operations on tensors, a header for each family. */
#pragma once

#include "aivsim_device/vector_arithmetic.h"
#include "aivsim_device/vector_blocks.h"
#include "aivsim_device/vector_choices.h"
#include "aivsim_device/vector_fused.h"
#include "aivsim_device/vector_moves.h"
#include "aivsim_device/vector_quantising.h"
#include "aivsim_device/vector_reductions.h"
#include "aivsim_device/vector_scalars.h"
#include "aivsim_device/vector_sorts.h"
