/* Puts a source file's text into the program, so that an installed lab needs no checkout. */
#pragma once

/*
 * A zero follows it, at NAME_end. The assembler reports no dependencies, so the build must learn of
 * `path` some other way.
 */
#define EMBED(name, path)                                                   \
    extern const char(name)[], name##_end[];                                \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name \
            "_end: .byte 0\n.popsection")
