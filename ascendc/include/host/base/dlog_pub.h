#include "err_msg.h"
