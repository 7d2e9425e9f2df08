#include "base/cancel.h"

_Thread_local const volatile int *pxl_cancel_flag;
