/* From a hotspot in a source file to its edit, or to the reason why there is none. */
#include "lab/programs/edits.h"
#include "lab/remedies/rewriting/rewriting.h"
#include "tests/support/compilers.h"

/* Each '@' marks a hotspot's column, in the function `f`. */
struct row {
    const char *source;
    const char *outcome; /* a part of the edited file, or of the obstacle */
    const char *value;   /* the divisor or the target that was always seen, or NULL */
    const char *function;
};

#define TABLE "struct t { unsigned n; unsigned bits : 3; int (*p)(int); };\n"
#define TARGET TABLE "static int g(int x) { return x; }\nint (*keep)(int) = g;\n"

static const struct row C_DIVISIONS[] = {
    {"long f(long h, int n) { return h @% n; }", "return LAB_REM(h, n);"},
    {"long f(long h, int n) { return-h@/n; }", "return LAB_DIV_EXPECT(-h, n, 32);", "32"},
    {"long f(register long h, long n) { h @%= n; return h; }", "h = LAB_REM(h, n);"},
    {TABLE "void f(struct t *t, long n) { t->bits @%= n; }",
     "t->bits = (unsigned int)LAB_REM(t->bits, n);"},
    {"void f(int *c, int n) { *c++ @/= n; }", "LAB_DIV_ASSIGN(*c++, n);"},
    {"int f(int a, int b, int c) { return a @/ b @/ c % a; }", "LAB_DIV(LAB_DIV(a, b), c) % a"},
    {"int f(int a, int b) { int x; x @=\n a / b % (b + 1); return x; }", "LAB_REM(a / b, (b + 1))"},
    {"int f(int a, int b) { int q = a @/ b;\n return q + a % b; }", "q + LAB_REM(a, b)"},
    {"int f(int a, int b) { return a /* why */ @% // so\n b; }", "(a, /* why */  // so\n b)"},
    {TABLE "#define N(t) t->n\n#define size n\nunsigned f(struct t *t) { return t->size @% N(t); }",
     "LAB_REM(t->size, N(t));"},
    {"#define TWICE(x) ((x) + (x))\nint f(int h, int n) { return @TWICE(h % n); }",
     "TWICE(LAB_REM(h, n))"},
    {"#define SLOT(h) \\\n ((h) % size)\nint size;\nint f(int h) { return @SLOT(h); }",
     "(LAB_REM((h), size))"},
    {"/* x */\r\n#ifdef A\r\n#include <a.h>\r\n#endif\r\n#include <stdio.h>\r\n#define B\r\n"
     "int f(int h, int n) { return h @% n; }\r\n",
     "<stdio.h>\r\n#include \"lab_reciprocal.h\"\r\n#define B"},
    {"#include <stdio.h>\n#ifdef A\n#include <a.h>\nint a;\n#endif\n"
     "int f(int h, int n) { return h @% n; }",
     "<stdio.h>\n#include \"lab_reciprocal.h\"\n#ifdef A"},

    {"#define SLOT(h) ((h) % n)\nint f(int h, int n) { return @SLOT(h) +\n SLOT(1); }",
     "the macro SLOT, which has other uses"},
    {"#define SIZE n + 1\nint f(int h, int n) { return h @% SIZE; }",
     "only a part of what a macro"},
    {"#define N n\n#define SIZE N + N\nint f(int h, int n) { return h @% SIZE; }", "only a part"},
    {"#define M(x) (h * x + x)\nint f(int h, int n) { return @M(h % n); }", "inside the macro M"},
    {"int f(int h, int n) { return h @%\n#if 1\n n\n#endif\n; }", "a preprocessor directive"},
    {"_Atomic int h; void f(int n) { h @%= n; }", "atomic variable"},
    {TABLE "void f(struct t *t, int n) { t++->bits @%= n; }", "would not compile"},
    {"double f(double a, int b) { return a @/ b + b % 7; }", "finds no division"},
};

static const struct row CXX_DIVISIONS[] = {
    {"template <int, int> int v() { return 1; }\nint f(int h) { return h @% v<1, 2>(); }",
     "LAB_REM(h, (v<1, 2>()))"},
    {"template <class K> struct m { K f(K h, K n) { return h @%= n; } };\n"
     "long use() { return m<int>().f(1, 2) + m<long>().f(3, 4); }",
     "return LAB_REM_ASSIGN(h, n);", NULL, "m<long>::f(long, long)"},
    {"#include <cstdlib>\nint f(int n) { return [=](int h) { return h @% n; }(1); }",
     "return LAB_REM(h, n);", NULL, "operator()"},
    {"struct big { operator int() const; int operator%(int) const; };\n"
     "template <class K> int f(K h, int n) { return h @% n; }\n"
     "int use() { return f(1, 2) + f(big(), 2); }",
     "would not compile"},
};

static const struct row C_CALLS[] = {
    {TARGET "int f(struct t *t, int x) { return @t->p(x++) + 1; }",
     "return (t->p == g ? g(x++) : t->p(x++)) + 1;", "g"},
    {TARGET "void f(int (**p)(int)) { @(**p)(1); }", "((**p) == g ? g(1) : (**p)(1));", "g"},
    {TARGET "#define call p\nint f(struct t *t) { return @t->call(1); }",
     "(t->call == g ? g(1) : t->call(1))", "g"},
    {TARGET "int f(struct t *t) { return@(*t++->p)(1); }",
     "lab_callee = (*t++->p); lab_callee == g ? g(1) : lab_callee(1); })", "g"},

    {TABLE "int h(int);\nint f(struct t *t) { return @t->p(1); }",
     "does not see the definition of its target, h", "h"},
    {TABLE "int f(struct t *t) { return @t->p(1); }\nint g(int x) { return x; }",
     "undeclared identifier 'g'", "g"},
    {TABLE "int g(long x) { return x > 0; }\nint f(struct t *t) { return @t->p(1); }",
     "distinct pointer types", "g"},
};

static const struct row CXX_CALLS[] = {
    {"namespace a { namespace { int g(int x) { return x; } } int (*p)(int) = g; }\n"
     "int f() { return a::p@(1); }",
     "(a::p == a::g ? a::g(1) : a::p(1))", "a::(anonymous namespace)::g(int)"},
    {"struct b { virtual int g() { return 1; } };\nint f(b *o) { return o->g@(); }", "virtual",
     "b::g()"},
};

static void add_hotspot(struct profile *profile, const struct rewriter *rewriter,
                        const struct row *row, const char *path, const char *mark)
{
    struct hotspot *hotspot = profile_add_hotspot(profile, rewriter->kind);
    struct source_place *place = &hotspot->place;
    *place =
        (struct source_place){g_strdup(row->function ? row->function : "f"), g_strdup(path), 1, 1};
    for (const char *at = row->source; at < mark; at++) {
        place->line += *at == '\n';
        place->column = *at == '\n' ? 1 : place->column + (*at != '@');
    }
    if (!row->value)
        return;
    struct seen_value *value = hotspot_add_value(hotspot);
    value->text = g_strdup(row->value);
    value->frequency = 1;
    value->divisor = g_ascii_strtoull(row->value, NULL, 10);
}

static void check_row(const struct rewriter *rewriter, const struct row *row, bool is_cxx)
{
    g_autoptr(GString) source = g_string_new(row->source);
    g_string_replace(source, "@", "", 0);
    g_autofree char *path = test_file(is_cxx ? "a b.cc" : "a b.c", source->str);
    g_autofree char *folder = g_path_get_dirname(path), *edited = NULL;
    g_autoptr(Profile) profile = profile_new();
    for (const char *mark = row->source; (mark = strchr(mark, '@')); mark++)
        add_hotspot(profile, rewriter, row, path, mark);
    struct compilation compilation = {
        folder, (char *[]){"gcc", "-fonly-gcc-knows", "-MD", "-o", "a.o", NULL}, path, is_cxx};
    g_autoptr(GPtrArray) compilations = g_ptr_array_new(), edits = edits_new();
    g_ptr_array_add(compilations, &compilation);

    g_autoptr(GPtrArray) rewrites = g_ptr_array_new_with_free_func((GDestroyNotify)rewrite_free);
    g_autoptr(GError) error = NULL;
    EACH (const struct hotspot, hotspot, profile->hotspots) {
        struct rewrite *rewrite = rewrite_new(rewriter, hotspot);
        g_ptr_array_add(rewrites, rewrite);
        if (!rewrite_work_out(rewriter, rewrite, compilations, path, folder, &error)) {
            assert_contains(error->message, row->outcome);
            return;
        }
    }
    ck_assert(rewrites_edit(rewriter, rewrites, edits, NULL) && edits_apply(edits, "", NULL));
    ck_assert(g_file_get_contents(path, &edited, NULL, NULL));
    assert_contains(edited, row->outcome);
    g_free(test_compile("gcc", "-c -pedantic", path));
}

START_TEST(a_division_of_c)
{
    check_row(&division_rewriter, &C_DIVISIONS[_i], false);
}

START_TEST(a_division_of_cxx)
{
    check_row(&division_rewriter, &CXX_DIVISIONS[_i], true);
}

START_TEST(a_call_of_c)
{
    check_row(&call_rewriter, &C_CALLS[_i], false);
}

START_TEST(a_call_of_cxx)
{
    check_row(&call_rewriter, &CXX_CALLS[_i], true);
}

START_TEST(a_missing_clang_is_named_with_its_package)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "/nowhere", true);
    check_row(&division_rewriter, &(struct row){C_DIVISIONS[0].source, "install the package clang"},
              false);
    g_setenv("PATH", path, true);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_division_of_c, 0, G_N_ELEMENTS(C_DIVISIONS));
    tcase_add_loop_test(tests, a_division_of_cxx, 0, G_N_ELEMENTS(CXX_DIVISIONS));
    tcase_add_loop_test(tests, a_call_of_c, 0, G_N_ELEMENTS(C_CALLS));
    tcase_add_loop_test(tests, a_call_of_cxx, 0, G_N_ELEMENTS(CXX_CALLS));
    tcase_add_test(tests, a_missing_clang_is_named_with_its_package);
}
