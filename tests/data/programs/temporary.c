/* Uses /tmp by its name, as many programs do. The argument is the start of a name in it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_read_back(const char *path)
{
    char line[8] = "";
    FILE *out = fopen(path, "w");
    if (!out || fputs("kept", out) == EOF || fclose(out) != 0)
        return 0;
    FILE *in = fopen(path, "r");
    return in && fgets(line, sizeof line, in) && strcmp(line, "kept") == 0;
}

int main(int argc, char **argv)
{
    char file[256], folder[256], inner[300];
    if (argc != 2 || access(argv[1], F_OK) == 0)
        return 2;
    snprintf(file, sizeof file, "%s-XXXXXX", argv[1]);
    snprintf(folder, sizeof folder, "%s-XXXXXX", argv[1]);
    if (!tmpfile() || mkstemp(file) < 0 || !mkdtemp(folder))
        return 3;
    snprintf(inner, sizeof inner, "%s/inner", folder);
    if (!is_read_back(file) || rename(file, inner) != 0 || !is_read_back(inner))
        return 4;
    /* It leaves the last one behind. */
    return remove(inner) == 0 && remove(folder) == 0 && is_read_back(argv[1]) ? 0 : 5;
}
