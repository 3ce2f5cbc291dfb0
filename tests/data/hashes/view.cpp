#include <string_view>

size_t f(std::string_view text, size_t h)
{
    for (unsigned char byte : text)
        h = h * 131 + byte;
    return h;
}
