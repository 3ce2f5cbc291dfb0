#include "lab/remedies/remedy.h"

const struct remedy *const remedies[] = {
    &boost_remedy,
    &abseil_remedy,
    &boost_node_remedy,
    NULL,
};
