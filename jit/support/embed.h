/* Puts a source file's text into the program, so that an installed lab needs no checkout. */
#pragma once

/* The assembler reports no dependencies, so the build must learn of `path` some other way. */
#define EMBED(name, path)      \
    extern const char(name)[]; \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")
