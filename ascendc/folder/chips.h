/* The names by which an operator's source knows chips and element types. */
#pragma once

#include "ascendc/include/host/aivsim_host/boundary.h"
#include "sim/chip/chip.h"

#include <aivsim/operator.h>

typedef ChipFamily Family;

bool family_has_config(const Family *family, const char *name);

/* Whether a subfolder's name says that it is for some chips only; and whether for these. */
bool family_names_folder(const char *name);
bool family_has_folder(const Family *family, const char *name);

/* What the tiling is told about the chip. */
AivHostPlatform family_platform(const Chip *chip, int64_t cores);

/* AIV_DTYPE_COUNT for one of the framework's types that the simulator lacks. */
AivDtype element_from_number(int32_t number);
int32_t element_number(AivDtype dtype);

/* "FLOAT16", for DT_FLOAT16; and "ND". NULL if the number stands for none. */
const char *element_macro_name(int32_t number);
const char *format_macro_name(int32_t number);

/* The reverse of that; -1 if no format has the name. */
int32_t format_number(const char *name);

/* The type's name in a kernel, such as "half"; or NULL. */
const char *element_kernel_name(int32_t number);
