/* What a program's environment needs for the recorder to be in it. */
#pragma once

#define PRELOAD_VARIABLE "LD_PRELOAD"
/* A program with AddressSanitizer would refuse to run after another preloaded library. */
#define SANITIZER_VARIABLE "ASAN_OPTIONS"
#define SANITIZER_OPTION "verify_asan_link_order=0"
