#include "platform_infos_def.h"
