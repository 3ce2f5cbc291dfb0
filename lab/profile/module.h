/* The programs and libraries that hold a run's code. An address in one is as its file has it. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct module {
    char *path; /* or, for code that has no file, a name in brackets */
    Elf *elf;   /* NULL if it cannot be read as x86-64 code */
    Dwarf_CFI *frames;
};

struct module *module_open(const char *path);
void module_free(struct module *module);

/* 0 if nothing is loaded from that offset of the file. */
uint64_t module_address_of(const struct module *module, uint64_t offset);
/* The address of its first byte, which is 0 unless its position is fixed. */
uint64_t module_base(const struct module *module);
/* Whether the loader fills the pointer at that address with a function of a shared library. */
bool module_imports_at(const struct module *module, uint64_t address);

/* A segment of machine code. */
struct code_bytes {
    const uint8_t *bytes;
    uint64_t start, end; /* addresses */
};
/* The one that holds the address; it is empty if there is none. */
struct code_bytes module_code_at(const struct module *module, uint64_t address);

/* How to find the caller's frame from one instruction. The return address is just below its top. */
struct frame_rule {
    bool is_from_rbp; /* the frame's top is at an offset from rbp, and otherwise from rsp */
    int64_t top;
    int64_t saved_rbp; /* from the top; 0 while the register still holds the caller's */
    uint64_t since;    /* the address from which this has held */
};
/* False if the module does not say. */
bool module_frame_at(const struct module *module, uint64_t address, struct frame_rule *rule);
bool module_function_begins_at(const struct module *module, uint64_t address);
