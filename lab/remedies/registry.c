#include "lab/remedies/remedy.h"

const struct remedy *remedy_numbered(size_t index)
{
    return swap_numbered(index);
}
