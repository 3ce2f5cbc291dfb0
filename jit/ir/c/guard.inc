@ What lets headers share a file. A second copy of one is skipped, and any other with its prefix is
@ refused; release 0.2.0 marked its prefix with LAB_EXPORT_. No macro outlives its header, so those
@ of other prefixes and releases cannot disagree about one.
#if defined LAB_EXPORT_$ || (defined LAB_HEADER_$ && LAB_HEADER_$ != @FINGERPRINT@)
#error "a different header from lab export has the prefix '$' too; give one of them another --prefix"
#elif __SIZEOF_POINTER__ != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "this header from lab export needs a 64-bit little-endian target, and GCC or clang"
#elif !defined LAB_HEADER_$
#define LAB_HEADER_$ @FINGERPRINT@

@UNDEFINE_MACROS@
@BODY@
@UNDEFINE_MACROS@
#endif
