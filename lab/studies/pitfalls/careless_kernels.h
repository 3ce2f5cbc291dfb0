/* The hash kernel as it is often written, in a way that lets the compiler remove the work. */
#pragma once

#include "workloads/workload.h"

extern const struct workload unused_result_workload, constant_key_workload;
