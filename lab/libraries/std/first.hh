/* Read before every source file, C too, where a build must have the stand-ins from its first line.
 */
#if __cplusplus + 0 >= 201103L
#include <unordered_map>
#endif
